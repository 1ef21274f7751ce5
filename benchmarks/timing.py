"""What the benchmarks share."""

import time
from collections.abc import Callable


def best_seconds(work: Callable[[], object], budget: float = 1.0) -> float:
    """The quickest of as many runs as start within the budget."""
    times: list[float] = []
    while sum(times) < budget:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)
