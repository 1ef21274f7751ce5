"""An exercise's checks, such as "support >= 3 : too-few". The first to fail gives feedback."""

import math
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

RIGHT = "right"


def _is_near(a: float, b: float) -> bool:
    """Near enough for a result worked out from numbers that were shown to three digits."""
    return math.isclose(a, b, rel_tol=0.02, abs_tol=0.006)


_RELATIONS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
    "~": _is_near,
    "!~": lambda a, b: not _is_near(a, b),
}


class Check(NamedTuple):
    left: str
    relation: str
    right: str
    verdict: str

    @classmethod
    def parse(cls, text: str) -> "Check":
        found = re.fullmatch(r"(\w+) (\S+) (\S+) : ([\w-]+)", text)
        if not found or found[2] not in _RELATIONS:
            raise ValueError(f"“{text}” is not a check, such as “support >= 3 : too-few”.")
        return cls(*found.groups())

    def holds(self, facts: Mapping[str, float]) -> bool:
        right = facts[self.right] if self.right.isidentifier() else float(self.right)
        return _RELATIONS[self.relation](facts[self.left], right)


def verdict_of(checks: Sequence[Check], facts: Mapping[str, float]) -> str:
    return next((check.verdict for check in checks if not check.holds(facts)), RIGHT)
