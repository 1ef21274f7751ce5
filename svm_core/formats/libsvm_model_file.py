"""The text of a LIBSVM model file: a header of keywords, then the support vectors."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice, takewhile
from typing import Any

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.formats.libsvm_data import (
    MAX_MODEL_CLASSES,
    NUMBER,
    Line,
    ShapeCheck,
    content_lines,
    exactly,
    format_rows,
    parse_rows,
    require_room,
)
from svm_core.formats.libsvm_model import LibsvmModel
from svm_core.formats.libsvm_options import FLAGS, KERNEL_FLAGS, SVM_TYPES
from svm_core.formats.source import Source, decode, excerpt, read_bytes
from svm_core.models.parameters import KERNEL_NAMES, check_parameters
from svm_core.models.settings import ClassifierSettings

MAX_MODEL_BYTES = 400 * 2**20
"""More than data may take: a model spells its vectors out in full."""

_TYPE_NAMES = ("c_svc", "nu_svc", "one_class", "epsilon_svr", "nu_svr")
_KERNEL_TYPE_NAMES = ("linear", "polynomial", "rbf", "sigmoid", "precomputed")
_LISTS = ("rho", "label", "probA", "probB", "prob_density_marks", "nr_sv")
_KEYWORDS = ("svm_type", "kernel_type", "degree", "gamma", "coef0", "nr_class", "total_sv", *_LISTS)


def _kernel_keywords(kernel: str) -> list[str]:
    used = [FLAGS[flag].parameter for flag in KERNEL_FLAGS.get(kernel, ())]
    return [keyword for keyword in _KEYWORDS if keyword in used]


def model_text(model: LibsvmModel) -> str:
    """The model file that svm-predict reads.

    Parameters
    ----------
    model : LibsvmModel
        From `LibsvmModel.of` or `read_model`.

    Examples
    --------
    >>> from svm_core import SVC
    >>> from svm_core.formats.libsvm_model import LibsvmModel
    >>> model = SVC(kernel="linear").fit([[0], [2]], [-1, 1])
    >>> model_text(LibsvmModel.of(model)).splitlines()[:2]
    ['svm_type c_svc', 'kernel_type linear']
    """
    kernel = model.kernel["kernel"]
    header = {
        "svm_type": _TYPE_NAMES[SVM_TYPES.index(model.svm_type)],
        "kernel_type": _KERNEL_TYPE_NAMES[KERNEL_NAMES.index(kernel)],
        **{name: exactly(model.kernel[name]) for name in _kernel_keywords(kernel)},
        "nr_class": model.coef.shape[1] + 1,
        "total_sv": len(model.coef),
        **{name: " ".join(map(exactly, getattr(model, name))) for name in _LISTS},
    }
    lines = "".join(f"{name} {value}\n" for name, value in header.items() if value != "")
    return lines + "SV\n" + format_rows(model.coef, model.vectors, first_index=0)


class _Header:
    def __init__(self, lines: Iterable[Line]) -> None:
        self._lines: dict[str, tuple[int, list[str]]] = {}
        for number, text in lines:
            keyword, *words = text.split()
            if keyword not in _KEYWORDS or keyword in self._lines:
                raise InputError(
                    "Line {line}: “{word}” is unknown or repeated. Is this a LIBSVM model file?",
                    line=number,
                    word=excerpt(keyword),
                )
            self._lines[keyword] = number, words

    def _words(self, keyword: str) -> list[str]:
        if keyword not in self._lines:
            raise InputError("The model file has no {keyword} line.", keyword=keyword)
        return self._lines[keyword][1]

    def require(self, keyword: str, is_right: Any, expected: str) -> None:
        if not is_right:
            raise InputError(
                "Line {line}: {keyword} cannot be “{value}”. Expected: {expected}.",
                line=self._lines[keyword][0],
                keyword=keyword,
                value=excerpt(" ".join(self._words(keyword))),
                expected=expected,
            )

    def choice(self, keyword: str, names: Sequence[str]) -> int:
        name = " ".join(self._words(keyword))
        self.require(keyword, name in names, ", ".join(names))
        return names.index(name)

    def numbers(self, keyword: str, count: int, is_optional: bool = False) -> Floats:
        if (is_optional or count == 0) and keyword not in self._lines:
            return np.empty(0)
        words = self._words(keyword)
        values = np.array([float(w) if re.fullmatch(NUMBER, w) else np.nan for w in words])
        self.require(keyword, len(words) == count and np.isfinite(values).all(), f"{count} × ℝ")
        return values

    def integers(self, keyword: str, count: int, low: int = 0, high: int = 2**31 - 1) -> Ints:
        values = self.numbers(keyword, count)
        is_right = (values % 1 == 0) & (low <= values) & (values <= high)
        self.require(keyword, is_right.all(), f"{low}, {low + 1} … {high}")
        return values.astype(np.int64)


def read_model(source: Source, require_shape: ShapeCheck = require_room) -> LibsvmModel:
    r"""Read a model file of svm-train's.

    Parameters
    ----------
    source : path, bytes or open file
    require_shape : function, optional
        Given the support vectors' number and largest index, it raises if they are too many.

    Examples
    --------
    >>> header = "svm_type epsilon_svr\nkernel_type linear\nnr_class 2\ntotal_sv 1\nrho -1\n"
    >>> read_model(f"{header}SV\n0.5 1:4\n".encode()).estimator().predict([[3]])
    array([7.])
    """
    lines = content_lines(decode(read_bytes(source, MAX_MODEL_BYTES)).text)
    header = _Header(takewhile(lambda line: line.text != "SV", lines))
    svm_type = SVM_TYPES[header.choice("svm_type", _TYPE_NAMES)]
    is_classifier = issubclass(svm_type, ClassifierSettings)
    limits = (1, MAX_MODEL_CLASSES) if is_classifier else (2, 2)
    classes = int(header.integers("nr_class", 1, *limits)[0])
    kernel, total = _kernel(header), int(header.integers("total_sv", 1)[0])
    require_shape(total, 1)
    rows = list(islice(lines, total))
    if surplus := next(lines, None):
        raise InputError(
            "Line {line}: the model file goes on after the {promised} support vectors that it "
            "promises.",
            line=surplus.number,
            promised=total,
        )
    coef, vectors = parse_rows(rows, classes - 1, require_shape)
    if len(coef) != total:
        raise InputError(
            "The model file promises {promised} support vectors after its SV line, but has "
            "{found}. Was it cut short?",
            promised=total,
            found=len(coef),
        )
    if kernel["kernel"] == "precomputed":
        _require_serials(vectors[:, 0], rows)
    pairs = classes * (classes - 1) // 2
    lists: dict[str, Any] = {
        "rho": header.numbers("rho", pairs),
        "probA": header.numbers("probA", pairs, is_optional=True),
        "prob_density_marks": header.numbers("prob_density_marks", 10, is_optional=True),
    }
    if is_classifier:
        lists |= _class_lists(header, classes, total)
        lists["probB"] = header.numbers("probB", len(lists["probA"]))
    return LibsvmModel(svm_type, kernel, coef, vectors, **lists)


def _kernel(header: _Header) -> dict[str, Any]:
    name = KERNEL_NAMES[header.choice("kernel_type", _KERNEL_TYPE_NAMES)]
    kernel: dict[str, Any] = {"kernel": name, "degree": 3, "gamma": 0.0, "coef0": 0.0}
    for keyword in _kernel_keywords(name):
        read = header.integers if keyword == "degree" else header.numbers
        kernel[keyword] = read(keyword, 1).item()
    check_parameters(kernel)
    return kernel


def _class_lists(header: _Header, classes: int, total: int) -> dict[str, Ints]:
    label, nr_sv = header.integers("label", classes, -(2**31)), header.integers("nr_sv", classes)
    header.require("label", len(set(label)) == classes, "a ≠ b ≠ …")
    header.require("nr_sv", nr_sv.sum() == total, f"Σ = {total}")
    return {"label": label, "nr_sv": nr_sv}


def _require_serials(serials: Floats, lines: Sequence[Line]) -> None:
    wrong = np.flatnonzero((serials < 1) | (serials > 10**6) | (serials % 1 != 0))
    if len(wrong):
        raise InputError(
            "Line {line}: with a precomputed kernel, a row starts with 0: and its serial number.",
            line=lines[wrong[0]].number,
        )
