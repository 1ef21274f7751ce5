"""The Playground: the board, with ways to carry a scene in and out."""

from svm_core import InputError, Trace
from svm_core.models import Submodel
from svm_lab.components.board import scene_file, solving
from svm_lab.components.board.board import Board
from svm_lab.components.board.frames import Frame
from svm_lab.components.board.gallery import GALLERY
from svm_lab.components.board.history import History
from svm_lab.components.board.scene import OPTIMUM, Scene
from svm_lab.components.figures.parts import Json
from svm_lab.features.playground import sheets
from svm_lab.features.playground.export import DATA_NAME, Export
from svm_lab.features.playground.nudges import nudged
from svm_lab.features.playground.offline import offline_page
from svm_lab.features.playground.pasted_options import with_options
from svm_lab.features.playground.thumbnails import cards, demonstration
from svm_lab.hosts.streamlit import network as classroom
from svm_lab.runtime import markup
from svm_lab.runtime.i18n import explain, language
from svm_lab.runtime.widget import Op


class Playground(Board):
    _open_dialog = ""
    _explained = ""
    _page = ""
    """The page's address as the browser knows it, without a fragment."""
    _network = 0

    def apply(self, op: Op) -> None:
        self._wanted = None
        if op["type"] == "dialog":
            self._open_dialog, self._page = op["name"], op.get("page", "")
        elif op["type"].startswith("download-"):
            self.offer(*self._file(op["type"].removeprefix("download-")))
        elif op["type"] == "next-network":
            self._network += 1
        elif scene := self._brought_by(op):
            self.history.change(scene)
            self._cuts += 1
        else:
            super().apply(op)

    def _brought_by(self, op: Op) -> Scene | None:
        match op["type"]:
            case "visit" if op["value"].startswith(scene_file.LINK_PREFIX):
                return scene_file.from_fragment(op["value"])
            case "open-scene":
                return scene_file.from_file(self.transfers.uploaded(op))
            case "demonstrate" if op["value"] in GALLERY:
                return demonstration(op["value"]).with_view(presenter=self.scene.view.presenter)
            case "nudge":
                return nudged(self.scene, op["name"], op["by"])
            case "options":
                self._explained = ""
                scene, rows = with_options(self.scene, op["text"])
                self._explained = markup.render("features/playground/explained.html", rows=rows)
                return scene
        return None

    def _file(self, kind: str) -> tuple[str, str | bytes]:
        scene, export = self.scene, Export(self.scene)
        match kind:
            case "scene":
                return "scene.json", scene_file.to_json(scene)
            case "script":
                return "svm_scene.py", export.script()
            case "data":
                return DATA_NAME, export.data()
            case "model":
                return f"{DATA_NAME}.model", export.model()
            case "points":
                return "points.csv", sheets.points_csv(scene, export.solved, self._frame(export))
            case "steps":
                return "steps.csv", sheets.steps_csv(self._run(export)[1], len(scene.points))
        plain = scene.with_view(presenter=False, picked=None)
        return "smo-run.html", offline_page(plain, *self._run(export), self.render)

    def _frame(self, export: Export) -> Frame | None:
        scene, fit = self.scene, solving.submodel_for(export.solved, self.scene.run.versus)
        if fit is None or scene.view.step == OPTIMUM:
            return Frame(scene, fit, None, OPTIMUM) if fit else None
        return Frame(scene, *self._run(export), scene.view.step)

    def _run(self, export: Export) -> tuple[Submodel, Trace]:
        scene, fit = self.scene, solving.submodel_for(export.solved, self.scene.run.versus)
        if fit is None:
            raise InputError("A run belongs to one pair of classes. Choose a pair first.")
        return fit, solving.trace_of(scene, fit)

    def restore(self, memento: str) -> None:
        """If another page has already sent a scene here, the old one is an Undo away."""
        sent = self.scene if self.history.past else None
        self.history = History(scene_file.from_json(memento))
        self.history.change(sent or self.scene)

    def markup(self) -> str:
        return self.render("features/playground/main.html")

    def display(self) -> Json:
        memento = scene_file.to_json(self.scene, brief=True)
        fragment, shown = scene_file.to_fragment(memento), self._open_dialog
        return super().display() | {
            "memento": memento,
            "address": fragment,
            "presenting": self.scene.view.presenter,
            "take": self._take() if shown == "take" else {},
            "share": self._share(fragment) if shown == "share" else {},
            "gallery": {"html": {"cards": cards(language.get())}} if shown == "gallery" else {},
        }

    def _take(self) -> Json:
        export, html = Export(self.scene), {"explained": self._explained}
        try:
            text = {"script": export.script(), "command": export.command(), "note": export.note()}
        except InputError as error:
            return {"text": {"note": explain(error)}, "html": html}
        flags = ["exportable"] + ["named-kernel"] * self.scene.model.has_plain_kernel
        return {"text": text, "flags": flags, "html": html}

    def _share(self, fragment: str) -> Json:
        addresses = classroom.reachable_addresses(self._page)
        page = addresses[self._network % len(addresses)] if addresses else self._page
        presenting = scene_file.to_json(self.scene.with_view(presenter=True), brief=True)
        link = f"{page}#{fragment}"
        is_whole = bool(fragment) and len(link) <= classroom.MOST_QR_CHARACTERS
        flags = {
            "link": fragment,
            "too-large": not fragment,
            "qr": addresses,
            "qr-without-scene": addresses and not is_whole,
            "networks": len(addresses) > 1,
            "local": not addresses,
        }
        return {
            "text": {
                "link": link,
                "page": page,
                "embed": f"{page}#{scene_file.to_fragment(presenting)}",
            },
            "html": {"qr": classroom.qr_code(link if is_whole else page) if addresses else ""},
            "flags": markup.flags(flags),
        }
