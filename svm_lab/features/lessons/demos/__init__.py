"""The demos that a step can name in its steps.toml."""

from svm_lab.features.lessons.demos.base import Demo
from svm_lab.features.lessons.demos.beyond import NuBounds, TubeLoss
from svm_lab.features.lessons.demos.duality import Biases, HandAlphas
from svm_lab.features.lessons.demos.judging import Probe, Threshold
from svm_lab.features.lessons.demos.kernels import Mercer, Profile, Trick
from svm_lab.features.lessons.demos.lift import Lift
from svm_lab.features.lessons.demos.methods import Bumps, Discriminants
from svm_lab.features.lessons.demos.smo import NextPair, Race, Working
from svm_lab.features.lessons.demos.soft_margin import FirstPoint, Losses, Norms, Tradeoff
from svm_lab.features.lessons.demos.street import OwnLine, Projection, Pruning, Rescale

DEMOS: dict[str, type[Demo]] = {
    "plain": Demo,
    "own-line": OwnLine,
    "rescale": Rescale,
    "projection": Projection,
    "pruning": Pruning,
    "first-point": FirstPoint,
    "tradeoff": Tradeoff,
    "losses": Losses,
    "norms": Norms,
    "lift": Lift,
    "trick": Trick,
    "profile": Profile,
    "mercer": Mercer,
    "hand-alphas": HandAlphas,
    "biases": Biases,
    "working": Working,
    "next-pair": NextPair,
    "race": Race,
    "tube-loss": TubeLoss,
    "nu-bounds": NuBounds,
    "bumps": Bumps,
    "discriminants": Discriminants,
    "threshold": Threshold,
    "probe": Probe,
}
