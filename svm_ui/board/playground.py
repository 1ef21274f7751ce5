"""The Playground: the board, with ways to carry a scene in and out."""

from svm_core import InputError
from svm_ui import markup
from svm_ui.board.export import DATA_NAME, Export
from svm_ui.board.pasted_options import with_options
from svm_ui.board.widget import Board
from svm_ui.figures.parts import Json
from svm_ui.i18n import explain
from svm_ui.live.widget import Op


class Playground(Board):
    _open_dialog = ""
    _explained = ""

    def apply(self, op: Op) -> None:
        match op["type"]:
            case "dialog":
                self._open_dialog = op["name"]
            case "options":
                self._explained = ""
                scene, rows = with_options(self.scene, op["text"])
                self.history.change(scene)
                self._explained = markup.render("board/explained.html", rows=rows)
            case "download-script":
                self.offer("svm_scene.py", Export(self.scene).script())
            case "download-data":
                self.offer(DATA_NAME, Export(self.scene).data())
            case "download-model":
                self.offer(f"{DATA_NAME}.model", Export(self.scene).model())
            case _:
                super().apply(op)

    def markup(self) -> str:
        return self.render("playground.html")

    def display(self) -> Json:
        return super().display() | {"take": self._take()}

    def _take(self) -> Json:
        if self._open_dialog != "take":
            return {}
        export, html = Export(self.scene), {"explained": self._explained}
        try:
            text = {"script": export.script(), "command": export.command(), "note": export.note()}
        except InputError as error:
            return {"text": {"note": explain(error)}, "html": html}
        flags = ["exportable"] + ["named-kernel"] * self.scene.model.has_plain_kernel
        return {"text": text, "flags": flags, "html": html}
