"""Running tasks side by side. With one job, no thread starts and no other library is needed."""

import os
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


def thread_count(n_jobs: int | None) -> int:
    """As scikit-learn counts them: −1 is one for each core, and −2 one fewer."""
    if n_jobs == 0:
        raise ValueError("n_jobs cannot be 0.")
    jobs = n_jobs or 1
    return jobs if jobs > 0 else max(_cores() + 1 + jobs, 1)


def _cores() -> int:
    try:
        from joblib import cpu_count  # noqa: PLC0415 (optional: it knows a container's quota)
    except ImportError:
        return os.cpu_count() or 1
    return int(cpu_count())


def run_all(work: Callable[[Task], Result], tasks: Iterable[Task], threads: int) -> list[Result]:
    """The results, in the order in which they finish. The first error is raised at once."""
    if threads == 1:
        return list(map(work, tasks))
    # Unlike those of concurrent.futures, this pool's threads do not hold up the program's exit.
    from multiprocessing.pool import ThreadPool  # noqa: PLC0415 (a browser has none)

    with ThreadPool(threads) as pool:
        return list(pool.imap_unordered(work, tasks))


def one_blas_thread() -> AbstractContextManager[Any]:
    """For the whole process, lest BLAS's threads compete with ours."""
    controller = _blas_controller()
    return controller.limit(limits=1) if controller else nullcontext()


@cache
def _blas_controller() -> Any:
    """Finding the libraries takes longer than a small search."""
    try:
        from threadpoolctl import ThreadpoolController  # noqa: PLC0415 (optional)
    except ImportError:
        return None
    return ThreadpoolController()
