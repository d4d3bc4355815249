"""The fewest presses for every start of a small board."""

import numpy as np
from numba import types
from numpy.typing import NDArray

from gamesweep_kernels.bits import popcount, trailing_zeros
from gamesweep_kernels.jit import kernel
from gamesweep_kernels.lights_out.roots import INTEGERS, Integers

UNSOLVABLE = -1


@kernel((INTEGERS, INTEGERS, types.int64, types.int8[::1], INTEGERS, INTEGERS))
def fill_min_presses(
    answers: Integers,
    quiet: Integers,
    first: int,
    fewest: NDArray[np.int8],
    counts: Integers,
    examples: Integers,
) -> None:
    """Solve the boards from mask `first` on, into `fewest`.

    Layout: a board's *answer* has presses in its low bits, one a cell, and above them a syndrome
        that is 0 exactly when they solve it. `answers[i]` is for the board with cells 0 to i lit.
        `quiet` lists every quiet pattern. Entry p of `counts` counts the boards that take p
        presses and that of `examples` gets the first; their last entries are for UNSOLVABLE.
    Recurrence: answers are linear, and masks m − 1 and m differ in the cells 0 to ctz(m).
    """
    cells = len(answers)
    answer = 0
    for cell in range(cells):
        if (first ^ first >> 1) >> cell & 1:
            answer ^= answers[cell]
    for index in range(len(fewest)):
        if index:
            answer ^= answers[trailing_zeros(first + index)]
        least = UNSOLVABLE
        if answer >> cells == 0:
            least = cells
            for pattern in quiet:
                least = min(least, popcount(answer ^ pattern))
        fewest[index] = least
        if counts[least] == 0:
            examples[least] = first + index
        counts[least] += 1
