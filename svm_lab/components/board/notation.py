"""The symbols in which each kind of SVM states its margin."""

from typing import NamedTuple

from svm_core import SVC, SVR, NuSVC, NuSVR, OneClassSVM


class Notation(NamedTuple):
    position: str
    level: str
    limit: str
    error: str
    is_tube: bool = False

    @property
    def conditions(self) -> dict[str, str]:
        """For a point that is clear of its margin, on it, or short of it."""
        left = f"|{self.position}|" if self.is_tube else self.position
        signs = zip(("clear", "on", "short"), "≤=≥" if self.is_tube else "≥=≤", strict=True)
        return {name: f"{left} {sign} {self.level}" for name, sign in signs} | {"C": self.limit}


_TUBE = Notation("y − f", "ε", "C", "f(x) − (y ∓ ε)", is_tube=True)

NOTATIONS: dict[type, Notation] = {
    SVC: Notation("y·f", "1", "C", "f(x) − y"),
    NuSVC: Notation("y·f", "ρ", "1", "f(x) − ρy"),
    OneClassSVM: Notation("f", "0", "1", "f(x)"),
    SVR: _TUBE,
    NuSVR: _TUBE,
}
