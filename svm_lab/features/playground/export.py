"""Take it with you: the scene as a scikit-learn script, and as an svm-train command with data."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svm_core.formats.libsvm_data import data_text
from svm_core.formats.libsvm_model import LibsvmModel
from svm_core.formats.libsvm_model_file import model_text
from svm_core.formats.libsvm_options import FLAGS, KERNEL_FLAGS, options_of
from svm_core.models import FittedSVM, SVMSettings
from svm_lab.components.board import solving
from svm_lab.components.board.kernel_recipe import kernel_of, kernel_source
from svm_lab.components.board.scene import Scene
from svm_lab.components.figures.parts import round_up
from svm_lab.runtime.i18n import _

DATA_NAME = "points.txt"

_SCRIPT = """\
import numpy as np
{imports}from sklearn.svm import {estimator}
{kernel}
model = {estimator}({arguments})

points = np.array([
{points}
])
{unpack}

model.fit({data})
print("Support vectors:", len(model.support_))
print({report})
{calibration}"""

_CALIBRATION = """
# CalibratedClassifierCV needs classes with weights to be numbered from 0.
codes = np.searchsorted(model.classes_, y)
twin = {estimator}(**model.get_params() | {{"class_weight": dict(enumerate(model.class_weight_))}})
calibrated = CalibratedClassifierCV(twin, method="sigmoid", cv={folds}, ensemble=False)
calibrated.fit(X, codes)
print("Probabilities of the first rows:", calibrated.predict_proba(X[:3]))
"""


@dataclass
class Export:
    scene: Scene

    @cached_property
    def fitted(self) -> FittedSVM:
        scene = self.scene
        return solving.required(solving.solve(scene.points, scene.model, scene.wants_probability))

    @cached_property
    def _settings(self) -> SVMSettings:
        """The board's, with the C and the tolerance that the other libraries need for its model."""
        model, fits = self.scene.model, self.fitted.submodels
        C = model.bound * min(fit.bound_share for fit in fits)
        if np.isinf(C):  # Any C above every α gives the hard margin.
            C = round_up(10 * max(fit.readings.alpha.max() for fit in fits))
        tol = float(f"{min(fit.readings.tol for fit in fits):.0e}")
        kernel = model.kernel if model.has_plain_kernel else "precomputed"
        changes = {"C": C, "tol": tol, "kernel": kernel, "probability": self._has_probability}
        return solving.settings_of(self.scene.points, model, **changes)

    @property
    def _has_probability(self) -> bool:
        return self.scene.wants_probability

    def script(self) -> str:
        scene, model = self.scene, self.scene.model
        columns, unpack, data, report = model.kind.task.script
        cells = [f"{list(row[:columns])}," for row in scene.points.rows]
        arguments = self._arguments()
        folds = min(5, *(int((scene.points.y == label).sum()) for label in scene.points.labels))
        calibrates = self._has_probability and folds >= 2
        calibration = _CALIBRATION.format(folds=folds, estimator=model.kind.sklearn_name)
        return _SCRIPT.format(
            imports="from sklearn.calibration import CalibratedClassifierCV\n"
            if calibrates
            else "",
            estimator=model.kind.sklearn_name,
            points="\n".join("    " + " ".join(cells[k : k + 2]) for k in range(0, len(cells), 2)),
            unpack=unpack,
            kernel="" if model.has_plain_kernel else f"\n\n{kernel_source(model)}\n\n",
            arguments=", ".join(arguments),
            data=data,
            report=report,
            calibration=calibration if calibrates else "",
        )

    def _arguments(self) -> list[str]:
        params, model = vars(self._settings), self.scene.model
        flags = ("-c", "-n", "-p", *KERNEL_FLAGS.get(params["kernel"], ()), "-e")
        names = [FLAGS[flag].parameter for flag in flags]
        if set((params.get("class_weight") or {}).values()) - {1}:
            names.append("class_weight")
        kernel = f'kernel="{model.kernel}"' if model.has_plain_kernel else "kernel=kernel"
        return [kernel, *(f"{name}={params[name]}" for name in names if name in params)]

    def command(self) -> str:
        return " ".join(["svm-train", *options_of(self._settings), DATA_NAME])

    def data(self) -> str:
        model = self.scene.model
        X, y = solving.data_of(self.scene.points, model)
        if len(self.fitted.submodels) > 1:
            # LIBSVM gives a tied vote to the class that it met first.
            X, y = X[np.argsort(y, kind="stable")], np.sort(y)
        if model.has_plain_kernel:
            return data_text(X, y)
        table = np.column_stack((np.arange(len(X)) + 1, kernel_of(model)(X, X)))
        return data_text(table, y, first_index=0)

    def model(self) -> str:
        return model_text(LibsvmModel.of(self.fitted))

    def note(self) -> str:
        model, fits = self.scene.model, self.fitted.submodels
        notes = {
            _("Any C above every α gives the hard margin."): np.isinf(model.bound),
            _("With this indefinite kernel they may end at another local optimum."): any(
                fit.is_indefinite for fit in fits
            ),
            _("Their probabilities differ a little, since each draws its own folds."): (
                self._has_probability
            ),
        }
        general = [note for note, applies in notes.items() if applies]
        return " ".join([model.kind.export_note(fits[0].readings), *general]).strip()
