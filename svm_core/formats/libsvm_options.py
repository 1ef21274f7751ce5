"""svm-train's options, and the settings that they describe."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from svm_core.errors import InputError
from svm_core.formats.libsvm_data import NUMBER, exactly
from svm_core.formats.source import excerpt
from svm_core.models import (
    NuSVCSettings,
    NuSVRSettings,
    OneClassSettings,
    SVCSettings,
    SVMSettings,
    SVRSettings,
)
from svm_core.models.parameters import KERNEL_NAMES

SVM_TYPES: tuple[type[SVMSettings], ...] = (
    SVCSettings,
    NuSVCSettings,
    OneClassSettings,
    SVRSettings,
    NuSVRSettings,
)
"""By the value of -s. `KERNEL_NAMES` goes by the value of -t."""


class Flag(NamedTuple):
    parameter: str
    """The name in the settings, if they have one for this."""
    default: float
    is_allowed: Callable[[float], bool]
    allowed: str


FLAGS = {
    "-s": Flag("", 0, lambda v: v in range(5), "0, 1, 2, 3, 4"),
    "-t": Flag("", 2, lambda v: v in range(5), "0, 1, 2, 3, 4"),
    "-c": Flag("C", 1, lambda v: v > 0, "> 0"),
    "-n": Flag("nu", 0.5, lambda v: 0 < v <= 1, "0 < ν ≤ 1"),
    "-p": Flag("epsilon", 0.1, lambda v: v >= 0, "≥ 0"),
    "-g": Flag("gamma", 0, lambda v: v >= 0, "≥ 0"),
    "-d": Flag("degree", 3, lambda v: 0 <= v < 2**31 and v % 1 == 0, "0, 1, 2 …"),
    "-r": Flag("coef0", 0, lambda v: True, "−∞ < r < ∞"),
    "-e": Flag("tol", 0.001, lambda v: v > 0, "> 0"),
    "-m": Flag("cache_size", 100, lambda v: v > 0, "> 0"),
    "-h": Flag("shrinking", 1, lambda v: v in (0, 1), "0, 1"),
    "-b": Flag("probability", 0, lambda v: v in (0, 1), "0, 1"),
    "-v": Flag("", 0, lambda v: v >= 2 and v % 1 == 0, "2, 3, 4 …"),
    "-w": Flag("", 1, lambda v: v > 0, "> 0"),
}
KERNEL_FLAGS = {"poly": ("-g", "-d", "-r"), "rbf": ("-g",), "sigmoid": ("-g", "-r")}
_TYPES = {"degree": int, "shrinking": bool, "probability": bool}


@dataclass
class Options:
    given: dict[str, float] = field(default_factory=dict)
    weights: dict[int, float] = field(default_factory=dict)
    is_quiet: bool = False
    files: Sequence[str] = ()

    def __getitem__(self, flag: str) -> float:
        return self.given.get(flag, FLAGS[flag].default)

    @property
    def svm_type(self) -> type[SVMSettings]:
        return SVM_TYPES[int(self["-s"])]

    @property
    def kernel(self) -> str:
        return KERNEL_NAMES[int(self["-t"])]

    def settings(self, largest_index: int, labels: Sequence[int] = ()) -> SVMSettings:
        """γ defaults to 1 / `largest_index`. Weights go only to the `labels` that occur."""
        values: dict[str, Any] = {
            flag.parameter: _TYPES.get(flag.parameter, float)(self[name])
            for name, flag in FLAGS.items()
        }
        values |= {"kernel": self.kernel, "gamma": self["-g"] or 1 / max(largest_index, 1)}
        if self.weights:
            values["class_weight"] = {label: self.weights.get(label, 1.0) for label in labels}
        values["random_state"] = 0  # svm-train's folds are the same on every run, too.
        return self.svm_type.pick(values)


def parse_options(words: Sequence[str]) -> Options:
    """As svm-train reads them: flags up to the first file name. A repeated flag's last wins."""
    options, rest = Options(), list(words)
    while rest and rest[0].startswith("-"):
        word = rest.pop(0)
        if word == "-q":
            options.is_quiet = True
        elif weighted := re.fullmatch(r"-w([-+]?[0-9]{1,10})", word):
            label = int(weighted[1])
            options.weights[label] = options.weights.get(label, 1) * _value(word, FLAGS["-w"], rest)
        elif word.startswith("-w"):
            raise InputError(
                "{flag} is not a class weight. Put the label right after -w, then a space and "
                "the weight: -w1 5.",
                flag=excerpt(word),
            )
        elif word in FLAGS:
            options.given[word] = _value(word, FLAGS[word], rest)
        else:
            raise InputError(
                "{flag} is not a LIBSVM option. They are {known}, each with a value, and -q.",
                flag=excerpt(word),
                known=" ".join(FLAGS) + "i",
            )
    if options.weights and options.svm_type is not SVCSettings:
        raise InputError("Class weights (-wi) work only with -s 0. The other types ignore them.")
    if late := [word for word in rest if word.startswith("-")]:
        raise InputError(
            "{flag} comes after “{word}”, which counts as a file name. Options must come first.",
            flag=excerpt(late[0]),
            word=excerpt(rest[0]),
        )
    options.files = rest
    return options


def _value(word: str, flag: Flag, rest: list[str]) -> float:
    if not rest:
        raise InputError(
            "{flag} needs a value. Allowed: {allowed}.", flag=word, allowed=flag.allowed
        )
    text = rest.pop(0)
    if re.fullmatch(NUMBER, text) and abs(float(text)) < 1e300 and flag.is_allowed(float(text)):
        return float(text)
    raise InputError(
        "{name} cannot be {value}. Allowed: {allowed}.",
        name=word,
        value=excerpt(text),
        allowed=flag.allowed,
    )


def options_of(settings: SVMSettings) -> list[str]:
    """The flags that make svm-train fit this model. Its γ must be a number."""
    params, kernel = vars(settings), str(settings.kernel)
    words = ["-s", str(SVM_TYPES.index(type(settings))), "-t", str(KERNEL_NAMES.index(kernel))]
    for name in ("-c", "-n", "-p", *KERNEL_FLAGS.get(kernel, ()), "-e"):
        if FLAGS[name].parameter in params:
            words += [name, exactly(params[FLAGS[name].parameter])]
    for label, weight in (params.get("class_weight") or {}).items():
        words += [f"-w{label}", exactly(weight)] * (weight != 1)
    return words + ["-b", "1"] * bool(params.get("probability"))
