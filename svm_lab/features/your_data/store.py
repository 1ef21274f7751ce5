"""The one owner of all visitors' tables and models, which keeps them within a budget of bytes."""

import ctypes
import sys
from threading import Lock
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import pyarrow as pa

from svm_core import InputError
from svm_lab.features.your_data.workspace import Workspace

MAX_BYTES = 1024 * 2**20
MAX_ABSENT_BYTES = 64 * 2**20
"""A closed tab looks just like a laptop that sleeps, so those who are away keep some room."""


class _Entry(NamedTuple):
    workspace: Workspace
    size: int
    is_absent: bool


class Store:
    """Workspaces are frozen, so dropping one never disturbs a thread that is still reading it."""

    def __init__(
        self, max_bytes: int = MAX_BYTES, max_absent_bytes: int = MAX_ABSENT_BYTES
    ) -> None:
        self._max_bytes, self._max_absent_bytes = max_bytes, max_absent_bytes
        self._entries: WeakKeyDictionary[object, _Entry] = WeakKeyDictionary()
        self._lock = Lock()

    def get(self, visitor: object) -> Workspace:
        """Asking shows that the visitor is present, and nothing is taken from one who is."""
        with self._lock:
            entry = self._entries.get(visitor) or _Entry(Workspace(), 0, False)
            self._entries[visitor] = entry._replace(is_absent=False)
            return entry.workspace

    def put(self, visitor: object, workspace: Workspace) -> None:
        """If there is no room, the visitor keeps what they had."""
        size = bytes_in(workspace)
        if size > self._max_bytes:
            raise InputError(
                "This table and its models need more than the server's {limit} MB. Use fewer "
                "rows or features.",
                limit=self._max_bytes // 2**20,
            )
        with self._lock:
            others = [entry for who, entry in self._entries.items() if who is not visitor]
            room = self._max_bytes - size - sum(one.size for one in others if not one.is_absent)
            if room < 0:
                raise InputError("The server's memory is full of other people's tables. Try later.")
            self._entries[visitor] = _Entry(workspace, size, False)
            self._clear_absent(min(room, self._max_absent_bytes))

    def leave(self, visitor: object) -> None:
        with self._lock:
            if entry := self._entries.pop(visitor, None):
                self._clear_absent(self._max_absent_bytes)
                # Whatever its size, this one stays for now. The network may only have faltered.
                self._entries[visitor] = entry._replace(is_absent=True)
        _return_free_memory()

    def _clear_absent(self, room: int) -> None:
        """Those who left last keep theirs, as far as they fit."""
        for visitor, entry in reversed(list(self._entries.items())):
            if entry.is_absent and entry.size > room:
                self._entries[visitor] = _Entry(Workspace(was_cleared=True), 0, True)
            elif entry.is_absent:
                room -= entry.size

    @property
    def size(self) -> int:
        with self._lock:
            return sum(entry.size for entry in self._entries.values())


def _return_free_memory() -> None:
    """Linux's C library keeps what each thread has freed, which comes to hundreds of megabytes."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def bytes_in(value: object) -> int:
    """Of everything that it refers to, each counted once. So no new field can escape the budget."""
    seen, pending, total = set(), [value], 0
    while pending:
        item = pending.pop()
        if id(item) not in seen:
            seen.add(id(item))
            size, parts = _own_bytes(item)
            total += size
            pending += parts
    return total


def _own_bytes(item: object) -> tuple[int, list[object]]:
    """Its size, and what else it holds."""
    match item:
        case np.ndarray():
            return (0, [item.base]) if isinstance(item.base, np.ndarray) else (item.nbytes, [])
        case pa.Array():
            return item.get_total_buffer_size(), []
        case pd.DataFrame() | pd.Series():
            return int(np.sum(item.memory_usage(deep=True))), []
        case dict():
            return sys.getsizeof(item), list(item.values())
        case list() | tuple():
            return sys.getsizeof(item), list(item)
    is_ours = type(item).__module__.startswith(("svm_core", "svm_lab")) and hasattr(
        item, "__dict__"
    )
    return sys.getsizeof(item), [vars(item)] if is_ours else []
