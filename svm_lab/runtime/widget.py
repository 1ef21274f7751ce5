"""What all widgets share. Actions change a widget's state, and its view only reads that state."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, TypedDict

from svm_core.errors import InputError
from svm_lab.runtime.actions import Action, BadAction, action, actions_of, automatic_action
from svm_lab.runtime.host import Host
from svm_lab.runtime.i18n import _, explain
from svm_lab.runtime.jobs import JobTracker, unexpected_failure
from svm_lab.runtime.transfers import Transfers
from svm_lab.runtime.views import View


class Refusal(TypedDict):
    action: int
    """The action's number, which tells a second refusal from the first."""
    text: str
    fault: str
    """For developers, if the browser's code was wrong and not the user's input."""


class Widget(ABC):
    """A feature's Python half. A `Channel` connects it to its other half in the browser."""

    feature: ClassVar[str]
    """Its folder in features/, which holds its main.js and main.css."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.jobs = JobTracker(host.jobs)
        self.transfers = Transfers()
        self.refusal: Refusal | None = None
        self.refused_last_action = False

    @abstractmethod
    def markup(self) -> str:
        """The HTML that the view fills in."""

    def markup_key(self) -> str:
        """The markup is rendered again when this changes, or when the language does."""
        return ""

    @abstractmethod
    def view(self) -> View:
        """What the browser should show now. This must change nothing."""

    def components(self) -> Sequence[object]:
        """The objects whose actions this widget offers too. Its own go first."""
        return ()

    def before_action(self, is_deliberate: bool) -> None:
        """Drop whatever should last only until the next action."""

    def update(self) -> None:
        """Bring the state up to date after a request's actions, and before the view."""
        self.jobs.collect()

    def restore(self, saved: str) -> None:
        """Go on from the "saved" part of an earlier view, or raise InputError."""

    def on_disconnect(self) -> None:
        """The tab was closed or reloaded. Stop any work that was for it alone."""
        self.jobs.cancel_all()

    @automatic_action
    def refresh(self) -> None:
        """Do nothing. The reply brings whatever has changed meanwhile, such as a job's progress."""

    @action
    def open_address(self, fragment: str) -> None:
        """The user has followed a link that ends in this. See the view's "address" part."""

    def actions(self) -> dict[str, tuple[object, Action]]:
        """By name, each with the object that it belongs to."""
        owners = reversed([self, *self.components(), self.transfers])
        return {
            name: (owner, found) for owner in owners for name, found in actions_of(owner).items()
        }

    def handle(self, number: int, fields: Mapping[str, Any]) -> None:
        """Carry out one action. Whatever goes wrong becomes a refusal, and the widget goes on."""
        try:
            self._call(**fields)
            self.refused_last_action = False
        except Exception as error:
            self.refuse(number, error)

    def _call(self, /, type: object = None, **arguments: object) -> None:
        if not (known := self.actions().get(str(type))):
            raise BadAction(f"The feature {self.feature} has no action {type!r}.")
        owner, found = known
        checked = found.checked(arguments)
        # A plain button keeps the message, since its click may have sent the refused value.
        if found.is_deliberate and checked:
            self.refusal = None
        self.before_action(found.is_deliberate)
        found.method(owner, **checked)

    def refuse(self, number: int, error: Exception) -> None:
        """Tell the user why nothing happened."""
        if isinstance(error, BadAction):
            text = _("The app did not understand that. If it happens again, reload the page.")
        elif isinstance(error, InputError):
            text = explain(error)
        else:
            logging.getLogger(__name__).error("A widget failed.", exc_info=error)
            text = explain(unexpected_failure())
        fault = str(error) if isinstance(error, BadAction) else ""
        self.refusal = {"action": number, "text": text, "fault": fault}
        self.refused_last_action = True
