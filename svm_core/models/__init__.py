"""The five SVMs and kernel LDA, on NumPy alone: frozen settings go in, a fitted model comes out.

>>> from svm_core.models import SVCSettings, fit
>>> model = fit(SVCSettings(kernel="linear", C=10), [[0], [2]], ["no", "yes"])
>>> model.predict([[0.5], [3]]).tolist()
['no', 'yes']
"""

from svm_core.models.classifier import FittedClassifier
from svm_core.models.fitted import FittedOneClass, FittedRegressor, FittedSVM
from svm_core.models.fitting import fit
from svm_core.models.lda import FittedLDA, LDASettings, fit_lda
from svm_core.models.settings import (
    NuSVCSettings,
    NuSVRSettings,
    OneClassSettings,
    SVCSettings,
    SVMSettings,
    SVRSettings,
)
from svm_core.models.submodel import Submodel

__all__ = [
    "FittedClassifier",
    "FittedLDA",
    "FittedOneClass",
    "FittedRegressor",
    "FittedSVM",
    "LDASettings",
    "NuSVCSettings",
    "NuSVRSettings",
    "OneClassSettings",
    "SVCSettings",
    "SVMSettings",
    "SVRSettings",
    "Submodel",
    "fit",
    "fit_lda",
]
