"""How the commands read and write: an error names its file, and no output is left half done."""

import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from svm_core import InputError, Question
from svm_core.formats.tables.options import option_text


@contextmanager
def about(path: str | Path) -> Iterator[None]:
    try:
        yield
    except Question as question:
        raise ValueError(f"{path}: {question.with_answers(_as_flag)}") from question
    except InputError as error:
        raise ValueError(f"{path}: {error}") from error


def _as_flag(option: str, value: object) -> str:
    """Ready to be pasted into a shell, whatever a column or a cell is called."""
    text = (
        option_text(value) if option in ("decimal", "header") or isinstance(value, list) else value
    )
    return f"--{option.replace('_', '-')}={shlex.quote(str(text))}"


def require_apart(output: Path, *inputs: Path) -> None:
    if output.is_file() and any(output.samefile(path) for path in inputs):
        raise ValueError(f"{output} is also an input. Give the output another name.")


def write_whole(path: Path, content: bytes) -> None:
    if path.exists() and not path.is_file():  # Such as /dev/stdout, which cannot be replaced.
        path.write_bytes(content)
        return
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        raise OSError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        draft.unlink(missing_ok=True)
