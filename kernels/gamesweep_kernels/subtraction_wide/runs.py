"""Extending a sequence a heap at a time, for sets with too many moves for planes."""

import numpy as np
from numba import types
from numpy.typing import NDArray

from gamesweep_kernels.bits import trailing_zeros
from gamesweep_kernels.jit import inline, kernel
from gamesweep_kernels.subtraction_wide.words import (
    FULL,
    INT,
    INTEGERS,
    ONE,
    ROW,
    Integers,
    Words,
    signed,
)


@inline
def _tally(counts: NDArray[np.int32], present: Words, entry: int, change: int) -> None:
    counts[entry] += change
    bit = ONE << np.uint64(entry & 63)
    present[entry >> 6] = present[entry >> 6] | bit if counts[entry] else present[entry >> 6] & ~bit


@kernel(INT(ROW, INTEGERS, INTEGERS, INT, INT, INT, types.int32[::1], ROW))
def extend_by_runs(
    row: Words,
    firsts: Integers,
    lasts: Integers,
    start: int,
    stop: int,
    ceiling: int,
    counts: NDArray[np.int32],
    present: Words,
) -> int:
    """Fill entries `start` to `stop` − 1, and return the largest.

    Recurrence: G(n) = min(mex{G(n − s)}, ceiling), so a ceiling of 1 gives outcomes.
    Layout: the moves are the runs firsts[r] to lasts[r]. `row` has a word for each heap, which
        holds G + 1, or 0 where no move may land. `counts` and `present` come in zeroed.
    Invariant: counts[e] moves lead from the current heap to an entry e, and `present` has the bits
        of the entries with a count. From heap to heap, each run gains one option and loses one.
    """
    _tally(counts, present, 0, 1)
    for run in range(len(firsts)):
        for move in range(firsts[run], lasts[run] + 1):
            _tally(counts, present, signed(row[start - move]), 1)
    largest = full_words = 0
    for heap in range(start, stop):
        while present[full_words] == FULL:
            full_words += 1
        entry = min(64 * full_words + trailing_zeros(~present[full_words]), ceiling + 1)
        row[heap] = entry
        largest = max(largest, entry)
        for run in range(len(firsts)):
            lost = signed(row[heap - lasts[run]])
            _tally(counts, present, signed(row[heap + 1 - firsts[run]]), 1)
            _tally(counts, present, lost, -1)
            if counts[lost] == 0:
                full_words = min(full_words, lost >> 6)
    return largest
