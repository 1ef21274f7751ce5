"""Actions: the methods that the browser may call, and the check of their arguments.

The browser sends `{"type": "download-scene", ...}` to call the method `download_scene`. The other
fields are its arguments, and must match the method's annotations.
"""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, TypeVar, cast, get_type_hints

import msgspec
from msgspec import Meta

Method = TypeVar("Method", bound=Callable[..., None])

Finite = Annotated[float, Meta(ge=-1e300, le=1e300)]
Position = Annotated[int, Meta(ge=0)]
"""A place in a list, counted from 0."""
Spot = tuple[Finite, Finite]
"""A place in a figure, in the units of its axes."""
ControlValue = bool | int | float | str
"""What a control holds. The `Parameter` of its name checks it further."""


class BadAction(Exception):
    """The browser sent an action that does not exist, or arguments that do not fit it."""


def one_of(names: Iterable[str]) -> Meta:
    """For an argument that must be a key of a table: `Annotated[str, one_of(TABLE)]`."""
    return Meta(pattern=rf"^(?:{'|'.join(map(re.escape, names))})\Z")


def action(method: Method) -> Method:
    """Let the browser call this method when the user does something."""
    vars(method)["is_deliberate"] = True
    return method


def automatic_action(method: Method) -> Method:
    """The same, for what the browser sends by itself or as the rest of a gesture.

    Messages stay on the screen through these, since the user has not turned to anything new.
    """
    vars(method)["is_deliberate"] = False
    return method


@dataclass(frozen=True)
class Action:
    method: Callable[..., None]
    arguments: type[msgspec.Struct]
    is_deliberate: bool

    def checked(self, fields: Mapping[str, object]) -> dict[str, Any]:
        """The method's arguments, each converted to its annotated type."""
        try:
            return msgspec.structs.asdict(msgspec.convert(fields, self.arguments))
        except (msgspec.ValidationError, UnicodeError) as error:
            raise BadAction(f"{self.method.__qualname__}: {error}") from error


def actions_of(owner: object) -> dict[str, Action]:
    """By the names that the browser uses."""
    return _actions_of_class(cast(type, type(owner)))


@cache
def _actions_of_class(owner: type) -> dict[str, Action]:
    return {
        name.replace("_", "-"): Action(method, _arguments_of(method), vars(method)["is_deliberate"])
        for name, method in inspect.getmembers(owner, inspect.isfunction)
        if "is_deliberate" in vars(method)
    }


def _arguments_of(method: Callable[..., None]) -> type[msgspec.Struct]:
    types = get_type_hints(method, include_extras=True)
    _self, *parameters = inspect.signature(method).parameters.values()
    fields = [
        (one.name, types[one.name], msgspec.NODEFAULT if one.default is one.empty else one.default)
        for one in parameters
    ]
    return msgspec.defstruct(method.__name__, fields, forbid_unknown_fields=True)
