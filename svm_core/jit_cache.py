"""Compiled code on disk. The cache only saves time: if it fails, the code is compiled again."""

import hashlib
import os
import shutil
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba.core import caching, config
from platformdirs import user_cache_path

_UNUSED_SECONDS = 30 * 24 * 3600


def folder_name(package: Path) -> str:
    """A name that changes with the package's location, and with any edit to its source.

    Numba checks only the file that defines a function, and would miss an edited callee.
    """
    sources = [path.read_bytes() for path in sorted(package.rglob("*.py"))]
    return hashlib.sha256(b"\0".join([bytes(package), *sources])).hexdigest()[:16]


def remove_old_folders(current: Path) -> None:
    """Remove this installation's earlier folders, and any of ours that has long been unused.

    A process that is still running has its code in memory, and compiles whatever else it needs.
    """
    # Numba names a subfolder after the package and its location, which shows whose a folder is.
    this_installation = _Locator.get_suitable_cache_subpath(__file__)
    for folder in current.parent.glob("[0-9a-f]" * 16):
        with suppress(OSError):
            users = [path.name for path in folder.glob("svm_core_" + "[0-9a-f]" * 40)]
            is_unused = time.time() - folder.stat().st_mtime > _UNUSED_SECONDS
            if folder != current and users and (is_unused or users == [this_installation]):
                shutil.rmtree(folder)


_FOLDER_NAME = folder_name(Path(__file__).parent)


@cache
def _folder() -> Path:
    """Find, make and mark the folder. Without a home or the right to write, this raises."""
    folder = Path(config.CACHE_DIR or user_cache_path("svm-lab")) / _FOLDER_NAME
    folder.mkdir(parents=True, exist_ok=True)
    os.utime(folder)  # This tells other installations that the folder is in use.
    remove_old_folders(folder)
    return folder


class _Locator(caching.InTreeCacheLocator):  # type: ignore[misc]
    def get_cache_path(self) -> str:
        return str(_folder() / self.get_suitable_cache_subpath(self._py_file))


class _Storage(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)  # Numba's own fallbacks would not notice an edited callee.


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _Storage

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # Unpickling a damaged file can raise almost anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):  # Saving reads the index first, which may be damaged too.
            super().save_overload(signature, result)


def keep_on_disk(dispatcher: Any) -> Any:
    """Give a Numba function our cache, if the folder can be written."""
    with suppress(RuntimeError, OSError):
        dispatcher._cache = _Cache(dispatcher.__wrapped__)
    return dispatcher
