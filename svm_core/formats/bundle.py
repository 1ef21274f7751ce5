"""A model in one zip with its scaling and names, so that it is never applied to raw rows."""

import io
import json
import lzma
import zipfile
import zlib
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.formats.libsvm_data import exactly
from svm_core.formats.libsvm_model import LibsvmModel
from svm_core.formats.libsvm_model_file import MAX_MODEL_BYTES, model_text, read_model
from svm_core.formats.source import MAX_BYTES, Source, read_bytes, require_size
from svm_core.preparation import Feature, Scaling

FORMAT, VERSION = "svm-lab model", 1
_MODEL, _RANGE, _MANIFEST = "libsvm.model", "scale.range", "model.json"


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

    @cached_property
    def estimator(self) -> Any:
        """It takes scaled rows."""
        return self.model.estimator(range(1, len(self.scaling.mean) + 1))

    def predict(self, raw: Floats) -> NDArray[Any]:
        """Class names, or targets in their own units."""
        return self.in_own_terms(self.estimator.predict(self.scaling.apply(raw)))

    def in_own_terms(self, predicted: NDArray[Any]) -> NDArray[Any]:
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
            manifest = json.loads(_member(archive, _MANIFEST, MAX_BYTES))
            if manifest["format"] == FORMAT and manifest["version"] > VERSION:
                raise InputError("This model was saved by a newer SVM Lab. Update to open it.")
            return _checked(manifest, read_model(_member(archive, _MODEL, MAX_MODEL_BYTES)))
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError("This is not a model zip from SVM Lab, or it is damaged.") from error


_DAMAGE = (
    *(
        zipfile.BadZipFile,
        zlib.error,
        lzma.LZMAError,
        OSError,
        EOFError,
        RuntimeError,
        StopIteration,
    ),
    *(ValueError, TypeError, KeyError, AttributeError, OverflowError),
)


def _member(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    """Also inside a folder, where unzipping and zipping again puts it."""
    info = next(info for info in archive.infolist() if info.filename.split("/")[-1] == name)
    require_size(info.file_size, limit)
    with archive.open(info) as file:
        return file.read(limit)


def _checked(manifest: dict[str, Any], model: LibsvmModel) -> Bundle:
    features = tuple(
        Feature(str(f["name"]), f["fill"], tuple(map(str, f["categories"])))
        for f in manifest["features"]
    )
    width = sum(feature.width for feature in features)
    names = {int(label): str(name) for label, name in manifest["class_names"].items()}
    fits = [
        (manifest["format"], manifest["version"]) == (FORMAT, VERSION),
        model.vectors.shape[1] <= width + 1 and not model.vectors[:, 0].any(),
        names.keys() == set(model.label.tolist()),
        all(f.fill in f.categories if f.categories else np.isfinite(f.fill) for f in features),
    ]
    if not all(fits):
        raise ValueError("The parts do not belong together.")
    scaling, target_scaling = (
        _scaling(manifest[name], count)
        for name, count in (("scaling", width), ("target_scaling", 1))
    )
    target, notes = str(manifest["target"]), dict(manifest["notes"])
    return Bundle(model, features, scaling, target, names, target_scaling, notes)


def _scaling(stored: dict[str, Any], columns: int) -> Scaling:
    both = np.array([stored["mean"], stored["deviation"]], dtype=np.float64)
    if both.shape != (2, columns) or not np.isfinite(both).all() or both[1].min() <= 0:
        raise ValueError("The scaling does not fit the features.")
    return Scaling(*map(tuple, both.tolist()))
