"""The files that the Playground can save."""

from dataclasses import dataclass

from svm_core.errors import InputError
from svm_core.models import Submodel
from svm_core.trace import Trace
from svm_lab.components.board import scene_file, solving
from svm_lab.components.board.board import Board, frame_of
from svm_lab.components.board.frames import Frame
from svm_lab.features.playground import sheets
from svm_lab.features.playground.export import DATA_NAME, Export
from svm_lab.features.playground.offline import offline_page
from svm_lab.runtime.actions import action
from svm_lab.runtime.transfers import Transfers


@dataclass
class Downloads:
    board: Board
    transfers: Transfers

    @action
    def download_scene(self) -> None:
        self.transfers.download("scene.json", scene_file.to_json(self.board.scene))

    @action
    def download_script(self) -> None:
        self.transfers.download("svm_scene.py", Export(self.board.scene).script())

    @action
    def download_data(self) -> None:
        self.transfers.download(DATA_NAME, Export(self.board.scene).data())

    @action
    def download_model(self) -> None:
        self.transfers.download(f"{DATA_NAME}.model", Export(self.board.scene).model())

    @action
    def download_points(self) -> None:
        scene, frame = self.board.scene, frame_of(self.board.scene)
        one_pair = frame if isinstance(frame, Frame) else None
        content = sheets.points_csv(scene, Export(scene).fitted, one_pair)
        self.transfers.download("points.csv", content)

    @action
    def download_steps(self) -> None:
        _fit, trace = self._run()
        self.transfers.download("steps.csv", sheets.steps_csv(trace, len(self.board.scene.points)))

    @action
    def download_run(self) -> None:
        plain = self.board.scene.with_view(presenter=False, picked=None)
        self.transfers.download("smo-run.html", offline_page(plain, *self._run()))

    def _run(self) -> tuple[Submodel, Trace]:
        scene = self.board.scene
        fit = solving.submodel_for(Export(scene).fitted, scene.run.versus)
        if fit is None:
            raise InputError("A run belongs to one pair of classes. Choose a pair first.")
        return fit, solving.trace_of(scene, fit)
