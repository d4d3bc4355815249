"""Count how many sets have each value, as fast as the values are found."""

import numpy as np

from gamesweep_kernels.jit import inline, kernel
from gamesweep_kernels.subtraction.arrays import COUNTS, MASKS, Counts, Masks

# Neighbouring sets often share a value, and an increment would wait for the one before it. So sets
# take turns at several counters.
_WAYS = 8


@inline
def _count_one(
    masks: Masks, values: Counts, counts: Masks, firsts: Masks, at: int, way: int
) -> None:
    slot = np.uint64(values[np.uint64(at)] * _WAYS + way)
    count = counts[slot]
    counts[slot] = count + 1
    if not count:
        firsts[slot] = masks[at]


@kernel((MASKS, COUNTS, MASKS, MASKS))
def _count(masks: Masks, values: Counts, counts: Masks, firsts: Masks) -> None:
    whole = len(values) - len(values) % _WAYS
    for first in range(0, whole, _WAYS):
        for way in range(_WAYS):
            _count_one(masks, values, counts, firsts, first + way, way)
    for at in range(whole, len(values)):
        _count_one(masks, values, counts, firsts, at, 0)


class Tally:
    """For each value, the number of sets and the least mask. Masks must come in ascending order."""

    def __init__(self) -> None:
        self._counts = np.zeros(0, np.int64)
        self._firsts = np.zeros(0, np.int64)

    def add(self, masks: Masks, values: Counts) -> None:
        if (lacking := (int(values.max(initial=0)) + 1) * _WAYS - len(self._counts)) > 0:
            self._counts = np.pad(self._counts, (0, lacking))
            self._firsts = np.pad(self._firsts, (0, lacking), constant_values=2**63 - 1)
        _count(masks, values, self._counts, self._firsts)

    def totals(self) -> tuple[Masks, Masks, Masks]:
        """The values seen, with the count and the least mask of each."""
        counts = self._counts.reshape(-1, _WAYS).sum(axis=1)
        values = np.flatnonzero(counts)
        return values, counts[values], self._firsts.reshape(-1, _WAYS)[values].min(axis=1)
