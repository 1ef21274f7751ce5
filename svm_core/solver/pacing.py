"""How large a working set to take, and how exactly to solve it. This affects speed alone."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svm_core.arrays import Ints
from svm_core.solver.gram import Gram
from svm_core.solver.problem import State
from svm_core.solver.working_set import choose

SMALL_BLOCK = 256
"""Its kernel values fit in the processor's second-level cache."""
CANDIDATES = 96
MANY_FREE = 500


class Style(NamedTuple):
    luck: float
    """See `choose`."""
    gain: float
    """Solve a block until its violation is this many times smaller."""
    newton_cost: float
    """As a multiple of the cube of the number of free variables."""
    sweeps: int
    """How many passes over the free variables may go by without halving the violation."""


# Far from the optimum most variables have yet to move, and an exact answer for a few is wasted.
COLD = Style(luck=0.9, gain=10, newton_cost=0.5, sweeps=4)
# Near it, the first working set may be the last, and Newton needs few jumps.
WARM = Style(luck=0.5, gain=1000, newton_cost=0.01, sweeps=8)


class Round(NamedTuple):
    chosen: Ints
    gain: float
    newton_cost: float


@dataclass
class Pace:
    style: Style
    _swept: int = 0
    _gap_to_beat: float = np.inf

    def plan(self, gram: Gram, state: State, free: int, gap: float, seed: int) -> Round:
        if gap < self._gap_to_beat:
            self._swept, self._gap_to_beat = 0, gap / 2
        size, style = len(state.coef), self.style
        # Only when the free variables need it, give up the row cache and Newton for room.
        is_crowded = free + CANDIDATES > gram.largest_factored_block
        room = gram.largest_block if is_crowded else gram.largest_factored_block

        if size <= room and (size <= SMALL_BLOCK or gram.is_indefinite):
            chosen = np.arange(size)
        elif free > MANY_FREE and self._swept < style.sweeps * free:
            # So many free variables suggest a narrow kernel, where each hardly disturbs the
            # others and a few cheap sweeps settle them all.
            self._swept += SMALL_BLOCK
            chosen = choose(state, min(SMALL_BLOCK, room - 2), False, 0.0, seed)
            return Round(chosen, COLD.gain, style.newton_cost)
        elif size <= min(room, 2 * free):
            chosen = np.arange(size)
        elif free + CANDIDATES <= room:
            candidates = min(max(CANDIDATES, free // 2), room - free - 2)
            chosen = choose(state, candidates, True, style.luck, seed)
        else:
            # The free variables do not all fit. Always taking the worst would go round in circles.
            chosen = choose(state, room - 2, False, COLD.luck, seed)
        gain = np.inf if len(chosen) == size else style.gain
        can_factor = len(chosen) <= gram.largest_factored_block
        return Round(chosen, gain, style.newton_cost if can_factor else np.inf)
