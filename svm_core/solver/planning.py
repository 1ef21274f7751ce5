"""How large a working set to take, and how exactly to solve it. This affects speed alone."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from svm_core.arrays import Ints
from svm_core.solver.gram import Gram
from svm_core.solver.problem import State
from svm_core.solver.working_set import select_working_set

SMALL_BLOCK = 256
"""Its kernel values fit in the processor's second-level cache."""
CANDIDATES = 96
MANY_FREE = 500
_PAIR = 2
"""Room for the most violating pair, which joins every working set."""


class Strategy(NamedTuple):
    randomness: float
    """See `select_working_set`."""
    reduction: float
    """Solve a block until its violation is this many times smaller."""
    newton_cost: float
    """As a multiple of the cube of the number of free variables."""
    sweeps: int
    """How many passes over the free variables may go by without halving the violation."""


# Far from the optimum most variables have yet to move, and an exact answer for a few is wasted.
COLD_START = Strategy(randomness=0.9, reduction=10, newton_cost=0.5, sweeps=4)
# Near it, the first working set may be the last, and Newton needs few steps.
WARM_START = Strategy(randomness=0.5, reduction=1000, newton_cost=0.01, sweeps=8)


class Plan(NamedTuple):
    """One round's working set, and how to solve it."""

    chosen: Ints
    reduction: float
    newton_cost: float


@dataclass
class Planner:
    strategy: Strategy
    _swept: int = 0
    _violation_to_beat: float = np.inf

    def plan(self, gram: Gram, state: State, free: int, violation: float, seed: int) -> Plan:
        if violation < self._violation_to_beat:
            self._swept, self._violation_to_beat = 0, violation / 2
        size, strategy = len(state.coef), self.strategy
        # A larger block takes the memory of the row cache and of Newton's factor, so it is used
        # only when the free variables need it.
        is_crowded = free + CANDIDATES > gram.largest_factored_block
        room = gram.largest_block if is_crowded else gram.largest_factored_block
        select = partial(select_working_set, state, seed=seed)

        if size <= room and (size <= SMALL_BLOCK or gram.is_indefinite):
            chosen = np.arange(size)
        elif free > MANY_FREE and self._swept < strategy.sweeps * free:
            # So many free variables suggest a narrow kernel, where each hardly disturbs the
            # others and a few cheap sweeps settle them all.
            self._swept += SMALL_BLOCK
            chosen = select(min(SMALL_BLOCK, room - _PAIR), keep_free=False, randomness=0.0)
            return Plan(chosen, COLD_START.reduction, strategy.newton_cost)
        elif size <= min(room, 2 * free):
            chosen = np.arange(size)
        elif free + CANDIDATES <= room:
            candidates = min(max(CANDIDATES, free // 2), room - free - _PAIR)
            chosen = select(candidates, keep_free=True, randomness=strategy.randomness)
        else:
            # The free variables do not all fit. Always taking the worst would go round in circles.
            chosen = select(room - _PAIR, keep_free=False, randomness=COLD_START.randomness)
        reduction = np.inf if len(chosen) == size else strategy.reduction
        can_factor = len(chosen) <= gram.largest_factored_block
        return Plan(chosen, reduction, strategy.newton_cost if can_factor else np.inf)
