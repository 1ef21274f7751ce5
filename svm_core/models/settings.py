"""What to fit: a frozen record for each kind of SVM, which knows its dual problem."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from svm_core import formulations, kernels
from svm_core.arrays import Floats, Ints
from svm_core.errors import Checkpoint, InputError
from svm_core.formulations import Formulation
from svm_core.models.checks import class_weights
from svm_core.models.parameters import check_parameters, document_parameters
from svm_core.training import SolverOptions

KernelFunction = Callable[[Floats, Floats], Floats]


@dataclass(frozen=True, kw_only=True)
class KernelSettings:
    """What every kernel model is given. A value that is not allowed raises `InputError`."""

    kernel: str | KernelFunction = "rbf"
    degree: int = 3
    gamma: float | str = "scale"
    coef0: float = 0.0

    shiftable_kernels: ClassVar[tuple[str, ...]] = ("linear", "rbf")
    """Those with which the model does not depend on where the origin is."""

    def __post_init__(self) -> None:
        check_parameters(vars(self))

    @classmethod
    @cache
    def parameter_names(cls) -> tuple[str, ...]:
        return tuple(field.name for field in fields(cls))

    @classmethod
    def pick(cls, values: Mapping[str, Any]) -> Self:
        """Settings from those of the values that this kind of model takes."""
        return cls(**{name: values[name] for name in cls.parameter_names() if name in values})

    def make_kernel(self, gamma: float) -> kernels.Kernel:
        """The kernel, with this γ if it has one. A precomputed one has no formula."""
        if isinstance(self.kernel, str):
            return kernels.by_name(self.kernel, gamma, float(self.coef0), int(self.degree))
        is_built = isinstance(self.kernel, kernels.Kernel)
        return self.kernel if is_built else kernels.Custom(self.kernel)  # type: ignore[return-value]


@dataclass(frozen=True, kw_only=True)
class SVMSettings(KernelSettings):
    """The base of the five SVMs' settings, which `fit`, `trace_smo` and `grid_search` take.

    Examples
    --------
    >>> from svm_core.models import SVRSettings
    >>> SVRSettings.pick({"C": 10, "nu": 0.2}) == SVRSettings(C=10)
    True
    """

    tol: float = 1e-3
    max_iter: int = -1
    cache_size: float = 200
    shrinking: bool = True

    def formulate(self, targets: Floats, weights: Floats) -> Formulation:
        """The dual problem for rows with these targets."""
        raise NotImplementedError

    def solver_options(self, checkpoint: Checkpoint = lambda: None) -> SolverOptions:
        return SolverOptions(float(self.tol), int(self.max_iter), self.shrinking, checkpoint)


@dataclass(frozen=True, kw_only=True)
class ClassifierSettings(SVMSettings):
    probability: bool = False
    random_state: Any = None
    break_ties: bool = False

    def weigh_classes(self, classes: NDArray[Any], codes: Ints, weights: Floats) -> Floats:
        """Each class's multiple of C, given the rows that will train."""
        return np.ones(len(classes))

    def formulate_fold(self, signs: Floats, weights: Floats) -> Formulation:
        """The dual problem for one of the folds that probabilities are fitted on."""
        return self.formulate(signs, weights)


@document_parameters
@dataclass(frozen=True, kw_only=True)
class SVCSettings(ClassifierSettings):
    """C-SVC: the widest margin between classes, less C times the slack.

    Examples
    --------
    >>> from svm_core.models import SVCSettings, fit
    >>> fit(SVCSettings(kernel="linear", C=10), [[0], [2]], [-1, 1]).w
    array([[1.]])
    """

    C: float = 1.0
    class_weight: Mapping[Any, float] | str | None = None

    def weigh_classes(self, classes: NDArray[Any], codes: Ints, weights: Floats) -> Floats:
        if self.class_weight is None:
            return np.ones(len(classes))
        totals = np.bincount(codes, weights).astype(np.float64)
        return class_weights(self.class_weight, classes, totals)

    def formulate(self, targets: Floats, weights: Floats) -> Formulation:
        return formulations.c_svc(targets, _costs(float(self.C), weights))


@document_parameters
@dataclass(frozen=True, kw_only=True)
class NuSVCSettings(ClassifierSettings):
    """ν-SVC: a classifier with a share ν in place of C.

    Examples
    --------
    >>> from svm_core.models import NuSVCSettings, fit
    >>> len(fit(NuSVCSettings(nu=1), [[0], [1], [4], [5]], [0, 0, 1, 1]).support)
    4
    """

    nu: float = 0.5

    def formulate(self, targets: Floats, weights: Floats) -> Formulation:
        return formulations.nu_svc(targets, weights, float(self.nu))

    def formulate_fold(self, signs: Floats, weights: Floats) -> Formulation:
        # A fold's classes can be a row less even than the whole's, and allow a little less.
        nu = min(float(self.nu), formulations.largest_nu(signs, weights))
        return formulations.nu_svc(signs, weights, nu)


@dataclass(frozen=True, kw_only=True)
class RegressorSettings(SVMSettings):
    C: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if math.isinf(self.C):
            raise InputError("Regression needs a finite C.")


@document_parameters
@dataclass(frozen=True, kw_only=True)
class SVRSettings(RegressorSettings):
    """ε-SVR: errors within ε cost nothing, and beyond it they cost C a unit.

    Examples
    --------
    >>> from svm_core.models import SVRSettings, fit
    >>> fit(SVRSettings(kernel="linear", epsilon=0.5), [[0], [1], [2]], [0, 2, 4]).w
    array([[1.5]])
    """

    epsilon: float = 0.1

    def formulate(self, targets: Floats, weights: Floats) -> Formulation:
        costs = _costs(float(self.C), weights)
        return formulations.epsilon_svr(targets, costs, float(self.epsilon))


@document_parameters
@dataclass(frozen=True, kw_only=True)
class NuSVRSettings(RegressorSettings):
    """ν-SVR: it finds the ε that leaves at most a share ν of the rows outside the tube.

    Examples
    --------
    >>> from svm_core.models import NuSVRSettings, fit
    >>> round(fit(NuSVRSettings(kernel="linear"), [[0], [1], [2]], [0, 1, 0]).epsilon, 2)
    0.5
    """

    nu: float = 0.5

    def formulate(self, targets: Floats, weights: Floats) -> Formulation:
        return formulations.nu_svr(targets, _costs(float(self.C), weights), float(self.nu))


@document_parameters
@dataclass(frozen=True, kw_only=True)
class OneClassSettings(SVMSettings):
    """Separates the rows from the origin of feature space, leaving at most a share ν outside.

    Examples
    --------
    >>> from svm_core.models import OneClassSettings, fit
    >>> fit(OneClassSettings(gamma=0.1), [[0], [1], [2]]).predict([[1], [9]]).tolist()
    [1, -1]
    """

    nu: float = 0.5

    shiftable_kernels = ("rbf",)  # With the linear kernel, the origin is the other class.

    def formulate(self, targets: Floats, weights: Floats) -> Formulation:
        return formulations.one_class(weights, float(self.nu))


def _costs(C: float, weights: Floats) -> Floats:
    """Each row's bound. Overflow must not turn a finite C into a hard margin."""
    if math.isinf(C):
        return np.where(weights > 0, np.inf, 0.0)
    return np.minimum(weights, 1e300 / max(C, 1)) * C
