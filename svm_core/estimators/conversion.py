"""From settings, or from a fitted model, to the scikit-learn estimator for it."""

from typing import Any

from svm_core.estimators.one_class import OneClassSVM
from svm_core.estimators.svc import SVC, NuSVC
from svm_core.estimators.svm import SVMAdapter
from svm_core.estimators.svr import SVR, NuSVR
from svm_core.models import FittedSVM, SVMSettings

_ESTIMATORS: dict[type, type[SVMAdapter]] = {
    one.settings_class: one for one in (SVC, NuSVC, SVR, NuSVR, OneClassSVM)
}


def estimator_for(settings: SVMSettings) -> SVMAdapter:
    return _ESTIMATORS[type(settings)](**vars(settings))


def fitted_estimator(model: FittedSVM) -> Any:
    estimator = estimator_for(model.settings)
    estimator._adopt(model.without_submodels())
    return estimator
