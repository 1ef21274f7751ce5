"""Every user-facing string passes through here. docs/development.md explains the catalogues."""

from contextvars import ContextVar
from functools import cache
from pathlib import Path

from babel.messages.pofile import read_po

from svm_core.errors import Remark

LOCALE_FOLDER = Path(__file__).parent / "locale"

LANGUAGES = {"en": "EN", "zh": "中文"}

language: ContextVar[str] = ContextVar("language", default="en")


@cache
def catalogue(code: str) -> dict[str, str]:
    """English messages to their translations. Reading .po directly leaves nothing to compile."""
    if code == "en":
        return {}
    with (LOCALE_FOLDER / f"{code}.po").open("rb") as file:
        return {
            str(m.id): str(m.string) for m in read_po(file) if m.id and m.string and not m.fuzzy
        }


def _(message: str, **values: object) -> str:
    """Translate a message, then fill its {placeholders}."""
    translated = catalogue(language.get()).get(message, message)
    return translated.format(**values) if values else translated


def N_(message: str) -> str:
    """Mark a message for the catalogue, to be translated when it is shown."""
    return message


def explain(remark: Remark) -> str:
    return _(remark.template, **remark.values)
