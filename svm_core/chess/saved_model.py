"""A chess model as a zip. It names its split, so that it is tested only on rows it never saw."""

from dataclasses import asdict, replace
from itertools import combinations

from svm_core.chess.experiment import ChessModel, Split
from svm_core.chess.krkopt import krkopt
from svm_core.errors import InputError
from svm_core.formats.bundle import Bundle, bundle_bytes, read_bundle
from svm_core.formats.libsvm_model import LibsvmModel
from svm_core.formats.tables.schema import Feature
from svm_core.models import FittedClassifier, SVCSettings

_PIECES = ("white king", "rook", "black king")
_COORDINATES = [f"{piece} {axis}" for piece in _PIECES for axis in ("file", "rank")]
_DISTANCES = [f"{a} to {b}" for a, b in combinations(_PIECES, 2)]
_CLASSES = {-1: "win", 1: "draw"}


def _features(split: Split) -> tuple[Feature, ...]:
    return tuple(map(Feature, _COORDINATES + _DISTANCES * split.distances))


def save(model: ChessModel) -> bytes:
    split = model.split
    notes = {"krkopt": asdict(split), "C": model.C, "converged": model.svm.converged}
    parts = LibsvmModel.of(model.svm), _features(split), split.scaling, "result", _CLASSES
    return bundle_bytes(Bundle(*parts, notes=notes))


def load(content: bytes) -> ChessModel:
    bundle = read_bundle(content)
    try:
        notes, stored = bundle.notes, bundle.notes["krkopt"]
        split = Split(int(stored["seed"]), int(stored["train_size"]), bool(stored["distances"]))
        C, converged = float(notes["C"]), bool(notes["converged"])
        is_chess = (bundle.features, bundle.class_names) == (_features(split), _CLASSES)
    except (KeyError, TypeError, ValueError):
        is_chess = False
    svm = bundle.fitted
    is_chess = is_chess and bundle.model.svm_type is SVCSettings
    if not (is_chess and isinstance(svm, FittedClassifier) and C > 0 and svm.support.gamma > 0):
        raise InputError("This model was not saved by the chess page.")
    svm = replace(
        svm, settings=SVCSettings.pick(vars(svm.settings) | {"C": C}), converged=converged
    )
    rows = bundle.scaling.apply(krkopt().features(split.distances))
    return ChessModel(split, svm, C, svm.decision_function(rows), is_loaded=True)
