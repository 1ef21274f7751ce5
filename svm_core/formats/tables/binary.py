"""From XLSX, XLS, ODS and MATLAB files to cells.

Their readers are compiled code. A file of a few kilobytes can make one ask for gigabytes, and a
damaged file can crash it. So they run in a process that can be watched, cancelled and lost.
"""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from svm_core.errors import Answer, Checkpoint, InputError, Question
from svm_core.formats.source import excerpt, listed
from svm_core.formats.tables.cells import Cells
from svm_core.formats.tables.limits import MAX_CELLS, MAX_ROWS, SPARE, require_shape

MAX_WORKER_BYTES = 1500 * 2**20

_WORKER = Path(__file__).with_name("binary_worker.py")


def read_workbook(
    content: bytes, sheet: str | None, checkpoint: Checkpoint
) -> tuple[str, Cells, list[str]]:
    """A sheet's name, its cells, and the names of all the visible sheets.

    By default it is the first that has at least half as many cells as the largest.
    """
    found = _run_worker(content, {"is_matlab": False, "sheet": sheet}, checkpoint)
    return found["sheet"], _cells(found), found["names"]


def read_matlab(content: bytes, checkpoint: Checkpoint) -> tuple[list[str], Cells, list[str]]:
    """The columns' names, the cells of X and y, and the names of the other variables."""
    found = _run_worker(content, {"is_matlab": True}, checkpoint)
    return found["header"], _cells(found), found["names"]


def _cells(found: dict[str, Any]) -> Cells:
    shape = len(found["rows"]), max(map(len, found["types"]), default=0)
    require_shape(*shape, SPARE)
    types = np.frombuffer("".join(found["types"]).encode(), np.uint8).reshape(shape)
    return Cells.of_rows(found["texts"], found["rows"], types)


def _run_worker(content: bytes, request: dict[str, Any], checkpoint: Checkpoint) -> dict[str, Any]:
    message = json.dumps(request | {"most_rows": MAX_ROWS + SPARE}).encode() + b"\n" + content
    pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with (
        subprocess.Popen([sys.executable, "-P", str(_WORKER)], **pipes) as worker,
        ThreadPoolExecutor(1) as thread,
    ):
        output = thread.submit(worker.communicate, message)
        try:
            while not wait([output], 0.02).done:
                checkpoint()
                if _memory_of(worker.pid) > MAX_WORKER_BYTES:
                    raise _refusal({"fault": "too large"})
        finally:
            worker.kill()
    found = json.loads(output.result()[0]) if worker.returncode == 0 else {"fault": "damaged"}
    if "fault" in found:
        raise _refusal(request | found)
    return dict(found)


def _memory_of(pid: int) -> int:
    """With its children, since on Windows an environment's python.exe only starts the real one."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return sum(one.memory_info().rss for one in (process, *process.children()))
    return 0


def _refusal(found: dict[str, Any]) -> InputError:
    match found["fault"]:
        case "no such sheet":
            return Question(
                "There is no sheet called “{name}”. Which one holds the table?",
                [Answer(excerpt(name), "sheet", name) for name in found["names"][:SPARE]],
                name=excerpt(found["sheet"]),
            )
        case "no X and y":
            return InputError(
                "A MATLAB file needs a matrix of numbers called X, and may have a vector y with a "
                "label for each of its rows. This one has: {names}.",
                names=listed(found["names"]),
            )
        case "password":
            return InputError("This workbook is protected by a password. Save it without one.")
        case "too large":
            return InputError(
                "The table has more than {limit} cells, counting empty ones. Look for a stray "
                "cell far from the others.",
                limit=format(MAX_CELLS, ","),
            )
    return InputError("This file is damaged, or is not a spreadsheet or a MATLAB file.")
