"""The period and preperiod of the P/N sequence in normal play, for many sets at once.

Recurrence: a heap is P unless a smaller P heap marks it, and a P heap n marks n + s for each move
    s. So a walk goes from one P heap to the next, in one step however many moves there are.
Layout: a lane's `marks` has the current P heap in its top bit, and the coming heaps below it, set
    where marked. `moves` is the set in the same order, with the top bit set.
Invariant: `marks` decides all that follows, and is decided by the last max(S) outcomes. So its
    first repeat proves the period, and that period is the least.
"""

import functools
from typing import NamedTuple

import numpy as np
from numba import int64, uint32, void
from numpy.typing import NDArray

from gamesweep_kernels.bits import trailing_zeros
from gamesweep_kernels.jit import Kernel, helper, inline, kernel
from gamesweep_kernels.subtraction import simd
from gamesweep_kernels.subtraction.arrays import COUNTS, MASKS, Counts, Masks, without_lowest
from gamesweep_kernels.subtraction.simd import Vector

_REGISTERS = 4  # Walks side by side, to hide the latency of a step.
_MOST_LANES = _REGISTERS * simd.REGISTER_BITS // 32
_FIRST_STEPS = 8  # Enough for most sets.
_MOST_STEPS = 1 << 24  # A step is at most 64 heaps, so counts of heaps fit 31 bits.


class Outcomes(NamedTuple):
    period: Counts
    preperiod: Counts


@inline
def _step(marks: Vector, moves: Vector, gap: Vector) -> Vector:
    return marks << gap | moves


@inline
def _find_lap(moves: Vector, steps: int) -> tuple[Vector, Vector]:
    """Walk `steps` steps, then as many again at most, until `marks` is back where it was.

    Returns the length of that lap in steps and in heaps. A lane that is not back has 0 heaps.
    """
    anchor = moves
    for _ in range(steps):
        anchor = _step(anchor, moves, simd.leading_ones(anchor))
    lap_steps = simd.full_like(moves, 1)
    lap_heaps = simd.leading_ones(anchor)
    marks = _step(anchor, moves, lap_heaps)
    for _ in range(steps - 1):
        away = marks != anchor
        gap = simd.where(away, simd.leading_ones(marks), 0)
        marks = _step(marks, moves, gap)
        lap_steps = simd.where(away, lap_steps + 1, lap_steps)
        lap_heaps += gap
    return lap_steps, simd.where(marks == anchor, lap_heaps, 0)


@inline
def _find_preperiod(moves: Vector, lap_steps: Vector, steps: int) -> Vector:
    """Compare two walks one lap apart, which have met after `steps` steps.

    Where their gaps last differ, the outcomes agree again one heap after the shorter gap's start.
    """
    ahead = moves
    for taken in range(steps):
        ahead = _step(ahead, moves, simd.where(lap_steps > taken, simd.leading_ones(ahead), 0))
    behind = moves
    preperiod, next_heap = simd.full_like(moves, 0), simd.full_like(moves, 1)
    for _ in range(steps):
        gap, gap_ahead = simd.leading_ones(behind), simd.leading_ones(ahead)
        behind, ahead = _step(behind, moves, gap), _step(ahead, moves, gap_ahead)
        next_heap += gap
        agreeing = next_heap - simd.minimum(gap, gap_ahead)
        preperiod = simd.where(gap != gap_ahead, agreeing, preperiod)
    return preperiod


@functools.cache
def outcome_kernel(bits: int) -> Kernel[..., int]:
    """The kernel for lanes of 32 or 64 bits, which hold moves up to 31 or 63."""
    lanes = _REGISTERS * simd.REGISTER_BITS // bits

    @helper
    def solve_vector(masks: Masks, at: int, steps: int, period: Counts, preperiod: Counts) -> int:
        """Try the sets at `masks[at:]`. Returns a bitmask of those that need more steps."""
        moves = simd.reverse_bits(simd.convert(simd.load(masks, at, lanes), bits) << 1 | 1)
        lap_steps, lap_heaps = _find_lap(moves, steps)
        simd.store(period, at, lap_heaps)
        simd.store(preperiod, at, _find_preperiod(moves, lap_steps, steps))
        return simd.bitmask(lap_heaps == 0)

    @kernel(int64(MASKS, COUNTS, COUNTS, uint32[::1], MASKS, COUNTS, COUNTS))
    def solve(
        masks: Masks,
        period: Counts,
        preperiod: Counts,
        waiting: NDArray[np.uint32],
        batch: Masks,
        batch_period: Counts,
        batch_preperiod: Counts,
    ) -> int:
        """Fill `period` and `preperiod`, and return how many sets were too long to solve.

        Most sets end in a few steps and a few take thousands. So each round packs the sets that are
        `waiting` into full batches, and tries them again with twice the steps.
        """
        n_waiting, whole = 0, len(masks) - len(masks) % lanes
        for at in range(0, whole, lanes):
            unsolved = solve_vector(masks, at, _FIRST_STEPS, period, preperiod)
            while unsolved:
                waiting[n_waiting] = at + trailing_zeros(unsolved)
                n_waiting += 1
                unsolved = without_lowest(unsolved)
        for at in range(whole, len(masks)):
            waiting[n_waiting] = at
            n_waiting += 1

        steps = 2 * _FIRST_STEPS
        while n_waiting and steps <= _MOST_STEPS:
            tried, n_waiting = waiting[:n_waiting], 0
            for at in range(0, len(tried), lanes):
                members = tried[at : at + lanes]
                for lane in range(len(members)):
                    batch[lane] = masks[members[lane]]
                solve_vector(batch, 0, steps, batch_period, batch_preperiod)
                for lane in range(len(members)):
                    member = members[lane]
                    period[member], preperiod[member] = batch_period[lane], batch_preperiod[lane]
                    waiting[np.uint64(n_waiting)] = member
                    n_waiting += batch_period[lane] == 0
            steps *= 2
        return n_waiting

    return solve


@kernel(void(MASKS, COUNTS))
def _delay(masks: Masks, preperiod: Counts) -> None:
    """The misère sequence is min(S) N heaps, then the normal one (Ferguson, 1974).

    A normal cycle that starts at heap 0 ends in min(S) N heaps, so that one stays purely periodic.
    """
    for at in range(len(masks)):
        least_move = trailing_zeros(np.uint64(masks[at])) + 1
        preperiod[at] += least_move if preperiod[at] else 0


def outcome_periods(masks: Masks, *, misere: bool = False) -> Outcomes:
    """Solve each of a contiguous array of positive masks. About 2¹⁶ a call is quickest."""
    found = Outcomes(*np.empty((2, len(masks)), np.int32))
    solve = outcome_kernel(64 if masks.max(initial=0) >> 31 else 32)
    batch = np.zeros(_MOST_LANES, np.int64), *np.empty((2, _MOST_LANES), np.int32)
    if solve(masks, *found, np.empty(len(masks), np.uint32), *batch):
        raise OverflowError(
            f"The set with mask {masks[found.period.argmin()]} is too slow to repeat."
        )
    if misere:
        _delay(masks, found.preperiod)
    return found
