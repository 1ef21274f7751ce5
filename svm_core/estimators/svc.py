"""The support vector classifiers, with scikit-learn's parameters and attributes.

After `fit`, `converged_` says whether it reached `tol`, and `gamma_` is the γ that was used.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.estimators import checks
from svm_core.estimators.classifier import Classifier
from svm_core.estimators.machine import KernelFunction
from svm_core.estimators.svm import costs_of
from svm_core.formulations import Formulation, c_svc, largest_nu, nu_svc


class SVC(Classifier):
    """C is the price of slack. `C=inf` asks for the hard margin."""

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: str | KernelFunction = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool = False,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: Mapping[Any, float] | str | None = None,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: Any = None,
    ) -> None:
        self._remember(locals())

    def weigh_classes(self, codes: Ints, weights: Floats) -> Floats:
        totals = np.bincount(codes, weights).astype(np.float64)
        return checks.class_weights(self.class_weight, self.classes_, totals)

    def formulate(self, targets: Floats, weights: Floats) -> Formulation:
        return c_svc(targets, costs_of(float(self.C), weights))


class NuSVC(Classifier):
    """At most a share ν of the rows have slack, and at least that share are support vectors.

    It has no `class_weight`, which ν-SVC would ignore.
    """

    nu: float

    def __init__(
        self,
        *,
        nu: float = 0.5,
        kernel: str | KernelFunction = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool = False,
        tol: float = 1e-3,
        cache_size: float = 200,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: Any = None,
    ) -> None:
        self._remember(locals())

    def formulate(self, targets: Floats, weights: Floats) -> Formulation:
        return nu_svc(targets, weights, float(self.nu))

    def _formulate_fold(self, signs: Floats, weights: Floats) -> Formulation:
        # A fold's classes can be a row less even than the whole's, and allow a little less.
        return nu_svc(signs, weights, min(float(self.nu), largest_nu(signs, weights)))
