"""The Playground: the board, with ways to carry a scene in and out."""

from collections.abc import Sequence
from typing import Annotated, Literal
from urllib.parse import urlsplit

from msgspec import Meta

from svm_core.errors import InputError
from svm_lab.components.board import scene_file
from svm_lab.components.board.board import Board, Playback, render_with_board
from svm_lab.components.board.gallery import GALLERY
from svm_lab.components.board.history import History
from svm_lab.components.board.scene import Scene, Source
from svm_lab.features.playground.downloads import Downloads
from svm_lab.features.playground.export import Export
from svm_lab.features.playground.nudges import nudged
from svm_lab.features.playground.pasted_options import with_options
from svm_lab.features.playground.share import share_view
from svm_lab.features.playground.thumbnails import cards, demonstration
from svm_lab.runtime import markup
from svm_lab.runtime.actions import BadAction, action, one_of
from svm_lab.runtime.host import Host
from svm_lab.runtime.i18n import explain, language
from svm_lab.runtime.transfers import Piece
from svm_lab.runtime.views import Section, View
from svm_lab.runtime.widget import Widget

PageAddress = Annotated[str, Meta(max_length=1000)]
"""As the browser knows it, without a fragment. It must fit in a QR code."""


class PlaygroundView(View):
    playback: Playback
    presenting: bool
    take: Section
    share: Section
    gallery: Section


class Playground(Widget):
    feature = "playground"

    def __init__(self, host: Host, scene: Scene | None = None) -> None:
        super().__init__(host)
        self.board = Board(scene or Scene().generated(Source()))
        self._downloads = Downloads(self.board, self.transfers)
        self._dialog = ""
        self._explained_options = ""
        self._own_address = ""
        self._public_addresses: list[str] = []

    @property
    def scene(self) -> Scene:
        return self.board.scene

    def components(self) -> Sequence[object]:
        return self.board, self._downloads

    def before_action(self, is_deliberate: bool) -> None:
        self.board.wanted_steps = None

    @action
    def open_dialog(self, name: Literal["take", "share", "gallery"], page: PageAddress) -> None:
        if name == "share":
            try:
                _port = urlsplit(page).port
            except ValueError as error:
                raise BadAction(f"The page's address is not one: {error}") from error
            self._own_address, self._public_addresses = page, self.host.public_addresses(page)
        self._dialog = name

    @action
    def close_dialog(self) -> None:
        self._dialog = ""

    @action
    def next_network(self) -> None:
        self._public_addresses = self._public_addresses[1:] + self._public_addresses[:1]

    @action
    def open_address(self, fragment: str) -> None:
        if fragment.startswith(scene_file.LINK_PREFIX):
            self.board.jump_to(scene_file.from_fragment(fragment))

    @action
    def open_scene(self, file: Piece) -> None:
        self.board.jump_to(scene_file.from_file(self.transfers.uploaded(file)))

    @action
    def demonstrate(self, name: Annotated[str, one_of(GALLERY)]) -> None:
        presenter = self.scene.view.presenter
        self.board.jump_to(demonstration(name).with_view(presenter=presenter))

    @action
    def nudge(self, name: Literal["strength", "gamma", "kernel"], by: Literal[-1, 1]) -> None:
        self.board.jump_to(nudged(self.scene, name, by))

    @action
    def apply_options(self, text: str) -> None:
        """Set the board as svm-train would be set by these options."""
        self._explained_options = ""
        scene, rows = with_options(self.scene, text)
        self._explained_options = markup.render("features/playground/explained.html", rows=rows)
        self.board.jump_to(scene)

    def restore(self, saved: str) -> None:
        """If another page has already sent a scene here, the old one is an Undo away."""
        board = self.board
        sent = board.scene if board.history.past else None
        board.history = History(scene_file.from_json(saved))
        board.history.change(sent or board.scene)

    def markup(self) -> str:
        return render_with_board("features/playground/main.html")

    def view(self) -> PlaygroundView:
        """Only the open dialog is filled."""
        scene, dialog = self.scene, self._dialog
        saved = scene_file.to_json(scene, brief=True)
        fragment = scene_file.to_fragment(saved)
        addresses = self._own_address, self._public_addresses
        return {
            "playback": self.board.playback(),
            "controls": self.board.controls(),
            "saved": saved,
            "address": fragment,
            "presenting": scene.view.presenter,
            "take": self._take_view() if dialog == "take" else {},
            "share": share_view(scene, fragment, *addresses) if dialog == "share" else {},
            "gallery": {"html": {"cards": cards(language.get())}} if dialog == "gallery" else {},
        }

    def _take_view(self) -> Section:
        scene = self.scene
        export, html = Export(scene), {"explained": self._explained_options}
        try:
            text = {"script": export.script(), "command": export.command(), "note": export.note()}
        except InputError as error:
            return {"text": {"note": explain(error)}, "html": html}
        flags = ["exportable"] + ["named-kernel"] * scene.model.has_plain_kernel
        return {"text": text, "flags": flags, "html": html}
