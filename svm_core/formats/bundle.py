"""A model in one zip with its scaling and names, so that it is never applied to raw rows."""

import io
import json
import re
import zipfile
from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.formats.file_types import ARCHIVE_DAMAGE
from svm_core.formats.libsvm_data import exactly
from svm_core.formats.libsvm_model import LibsvmModel
from svm_core.formats.libsvm_model_file import MAX_MODEL_BYTES, model_text, read_model
from svm_core.formats.source import Source, read_bytes, require_size
from svm_core.formats.tables.limits import MAX_CLASSES, require_shape
from svm_core.formats.tables.missing import MISSING
from svm_core.formats.tables.options import ReadOptions
from svm_core.formats.tables.schema import BOOLEAN, NUMBER, TEXT, Feature, Reading, text_reading
from svm_core.models import FittedSVM
from svm_core.scaling import Scaling

FORMAT, VERSION = "svm-lab model", 2
_MODEL, _RANGE, _MANIFEST = "libsvm.model", "scale.range", "model.json"
_MAX_MANIFEST_BYTES = 8 * 2**20
_BYTES_A_VALUE = 32
"""The longest index:value, with its space."""


@dataclass(frozen=True)
class TrainingTable:
    """What a model keeps of its table besides the features, to read and write later files."""

    columns: tuple[str, ...] = ()
    has_names: bool = True
    separator: str | None = None
    target_reading: Reading = field(default_factory=lambda: text_reading(MISSING))
    target_type: int = TEXT
    """How a workbook stores the classes."""


@dataclass(frozen=True, eq=False)
class Bundle:
    model: LibsvmModel
    features: tuple[Feature, ...]
    scaling: Scaling
    target: str
    class_names: dict[int, str] = field(default_factory=dict)
    """By the model's labels."""
    target_scaling: Scaling = field(default_factory=lambda: Scaling.none(1))
    notes: dict[str, Any] = field(default_factory=dict)
    """How it was trained. Predictions do not depend on these."""
    table: TrainingTable = field(default_factory=TrainingTable)

    @cached_property
    def fitted(self) -> FittedSVM:
        """It takes scaled rows."""
        return self.model.fitted(range(1, len(self.scaling.mean) + 1))

    def predict(self, raw: Floats) -> NDArray[Any]:
        """Class names, or targets in their own units."""
        return self.decode(self.fitted.predict(self.scaling.apply(raw)))

    def decode(self, predicted: NDArray[Any]) -> NDArray[Any]:
        """From the model's labels to class names, or from scaled targets to their own units."""
        if self.class_names:
            return np.array([self.class_names[label] for label in predicted.tolist()], dtype=object)
        return self.target_scaling.undo(predicted)


def bundle_bytes(bundle: Bundle) -> bytes:
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "features": [asdict(feature) for feature in bundle.features],
        "scaling": asdict(bundle.scaling),
        "target": bundle.target,
        "class_names": bundle.class_names,
        "target_scaling": asdict(bundle.target_scaling),
        "notes": bundle.notes,
        "table": asdict(bundle.table),
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_MANIFEST, json.dumps(manifest, ensure_ascii=False, indent=1))
        archive.writestr(_MODEL, model_text(bundle.model))
        archive.writestr(_RANGE, _range_text(bundle))
    return buffer.getvalue()


def _range_text(bundle: Bundle) -> str:
    """For `svm-scale -r`. Mapping mean ± deviation to ±1 is standardisation."""

    def ranges(scaling: Scaling) -> list[str]:
        pairs = zip(scaling.mean, scaling.deviation, strict=True)
        return [f"{exactly(mean - size)} {exactly(mean + size)}" for mean, size in pairs]

    lines = ["x", "-1 1", *(f"{k} {ends}" for k, ends in enumerate(ranges(bundle.scaling), 1))]
    if bundle.target_scaling != Scaling.none(1):
        lines = ["y", "-1 1", *ranges(bundle.target_scaling), *lines]
    return "\n".join(lines) + "\n"


def read_bundle(source: Source) -> Bundle:
    content = read_bytes(source, MAX_MODEL_BYTES)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            manifest = json.loads(_member(archive, _MANIFEST, _MAX_MANIFEST_BYTES))
            if manifest["format"] == FORMAT and manifest["version"] > VERSION:
                raise InputError("This model was saved by a newer SVM Lab. Update to open it.")
            if manifest["version"] == 1:
                manifest = _from_version_1(manifest)
            return _checked(manifest, read_model(_model_member(archive, manifest), require_shape))
    except InputError:
        raise
    except (*ARCHIVE_DAMAGE, *_WRONG_CONTENT) as error:
        raise InputError("This is not a model zip from SVM Lab, or it is damaged.") from error


_WRONG_CONTENT = (StopIteration, ValueError, TypeError, KeyError, AttributeError, OverflowError)


def _info(archive: zipfile.ZipFile, name: str) -> zipfile.ZipInfo:
    """Also inside a folder, where unzipping and zipping again puts it."""
    return next(info for info in archive.infolist() if info.filename.split("/")[-1] == name)


def _member(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    require_size(_info(archive, name).file_size, limit)
    with archive.open(_info(archive, name)) as file:
        return file.read(limit)


def _model_member(archive: zipfile.ZipFile, manifest: dict[str, Any]) -> bytes:
    """A small zip can hold a vast file. So first work out how long its model can be."""
    info = _info(archive, _MODEL)
    with archive.open(info) as file:
        promised = re.findall(rb"total_sv\s+([0-9]{1,9})", file.read(4096))
    total, width = int(next(iter(promised))), len(manifest["scaling"]["mean"])
    classes = min(len(manifest["class_names"]), MAX_CLASSES) + 1
    require_shape(total, width)
    if info.file_size > _BYTES_A_VALUE * (total * (width + classes) + 2 * classes**2) + 4096:
        raise InputError("The model file in this zip is far longer than its model can be.")
    return _member(archive, _MODEL, MAX_MODEL_BYTES)


def _from_version_1(manifest: dict[str, Any]) -> dict[str, Any]:
    """It saved no readings. A missing word that became a category or a class was not missing."""

    def reading(categories: Collection[str]) -> dict[str, Any]:
        words = MISSING - {name.lower() for name in categories if name}
        return asdict(text_reading(words) if categories else Reading())

    features = [
        one | {"reading": reading(one["categories"]), "is_optional": one["fill"] == ""}
        for one in manifest["features"]
    ]
    classes, columns = manifest["class_names"], manifest["notes"].get("columns", [])
    table = {
        "columns": columns,
        "has_names": not columns or not all(re.fullmatch("[A-Z]{1,3}", name) for name in columns),
        "separator": None,
        "target_reading": reading(classes.values()),
        "target_type": NUMBER if all(key == name for key, name in classes.items()) else TEXT,
    }
    return manifest | {"version": 2, "features": features, "table": table}


def _checked(manifest: dict[str, Any], model: LibsvmModel) -> Bundle:
    features = tuple(map(_feature, manifest["features"]))
    width = sum(feature.width for feature in features)
    names = {int(label): str(name) for label, name in manifest["class_names"].items()}
    fits = [
        (manifest["format"], manifest["version"]) == (FORMAT, VERSION),
        model.vectors.shape[1] <= width + 1 and not model.vectors[:, 0].any(),
        names.keys() == set(model.label.tolist()),
        all(f.fill in f.categories if f.categories else np.isfinite(f.fill) for f in features),
        all(f.reading.is_number != bool(f.categories) for f in features),
        0 < len({feature.name for feature in features}) == len(features),
    ]
    if not all(fits):
        raise ValueError("The parts do not belong together.")
    scaling, target_scaling = (
        _scaling(manifest[name], count)
        for name, count in (("scaling", width), ("target_scaling", 1))
    )
    target, notes = str(manifest["target"]), dict(manifest["notes"])
    table = _training_table(manifest["table"], names.values())
    return Bundle(model, features, scaling, target, names, target_scaling, notes, table)


def _feature(stored: dict[str, Any]) -> Feature:
    categories, reading = tuple(map(str, stored["categories"])), _reading(stored["reading"])
    is_optional = bool(stored["is_optional"])
    return Feature(str(stored["name"]), stored["fill"], categories, reading, is_optional)


def _reading(stored: dict[str, Any]) -> Reading:
    decimal = ReadOptions(decimal=stored["decimal"]).decimal
    missing = tuple(map(str, stored["missing"]))
    return Reading(bool(stored["is_number"]), decimal, str(stored["unit"]), missing)


def _training_table(stored: dict[str, Any], classes: Collection[str]) -> TrainingTable:
    stored_as = stored["target_type"]
    if stored_as not in (TEXT, NUMBER, BOOLEAN):
        raise ValueError("The classes have no such type.")
    if stored_as == NUMBER and not np.isfinite(list(map(float, classes))).all():
        raise ValueError("The classes are not numbers.")
    return TrainingTable(
        tuple(map(str, stored["columns"])),
        bool(stored["has_names"]),
        ReadOptions(separator=stored["separator"]).separator,
        _reading(stored["target_reading"]),
        stored_as,
    )


def _scaling(stored: dict[str, Any], columns: int) -> Scaling:
    both = np.array([stored["mean"], stored["deviation"]], dtype=np.float64)
    if both.shape != (2, columns) or not np.isfinite(both).all() or both[1].min() <= 0:
        raise ValueError("The scaling does not fit the features.")
    return Scaling(*map(tuple, both.tolist()))
