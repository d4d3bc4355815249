"""The period and preperiod of a sequence too long to keep, by Brent's method."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gamesweep_kernels.subtraction_wide.repeats import NOT_FOUND, SLOT_BITS, find_pattern
from gamesweep_kernels.subtraction_wide.tape import Play, Snapshot, Tape, new_tape
from gamesweep_kernels.subtraction_wide.words import Integers


class Found(NamedTuple):
    """The last two are found for nim sequences only."""

    period: int
    preperiod: int
    max_nim: int
    outcome_period: int


def search(moves: Integers, play: Play, limit: int, tick: Callable[[int], None]) -> Found | None:
    """None exactly when preperiod + period exceeds `limit`."""
    tape = new_tape(moves, play, tick)
    snapshots = [tape.snapshot()]
    period = _period(tape, limit, snapshots)
    if period is None:
        return None
    max_nim = tape.values - 1
    tape.restore(next(each for each in reversed(snapshots) if each.heap <= period))
    tape.seek(period)
    preperiod = _last_difference(new_tape(moves, play, tick), tape) + 1
    if preperiod + period > limit:
        return None
    outcome_period = None
    if play.nim:
        outcome_period = _period(new_tape(moves, play._replace(nim=False), tick), limit, [])
    return Found(period, preperiod, max_nim, outcome_period or 0)


def _period(tape: Tape, limit: int, snapshots: list[Snapshot]) -> int | None:
    """Seek one window further on, and change to a later one whenever the heap has doubled."""
    bits_a_heap = 64 // tape.heaps_a_word
    hashes = np.empty(tape.heaps_a_word, np.uint64)
    slots = np.zeros(1 << SLOT_BITS, np.uint8)
    # A window that ends here or later is in the cycle, if the preperiod is within the limit.
    surely_in_cycle = limit + tape.lead * tape.heaps_a_word
    tape.advance()
    while True:
        snapshots.append(anchor := tape.snapshot())
        pattern = np.zeros((len(tape.words), tape.lead), np.uint64)
        pattern[: len(anchor.words)] = anchor.words
        is_last = anchor.heap >= surely_in_cycle
        until = anchor.heap + limit + 64 if is_last else min(2 * anchor.heap, surely_in_cycle)
        while (start := tape.heap) < until:
            tape.advance()
            chunk = tape.words, tape.lead, tape.stop, tape.planes
            bit = find_pattern(pattern, hashes, start == anchor.heap, *chunk, slots)
            if bit != NOT_FOUND:
                return start - anchor.heap + (bit - 64 * tape.window) // bits_a_heap
        if is_last:
            return None


def _last_difference(behind: Tape, ahead: Tape) -> int:
    """The last heap where two tapes differ, or −1. Once a window agrees, all that follows does."""
    last = -1
    while behind.heap - last <= behind.moves[-1]:
        start = behind.heap
        behind.advance()
        ahead.advance()
        planes, chunk = min(behind.planes, ahead.planes), slice(behind.lead, behind.stop)
        differences = behind.words[:planes, chunk] ^ ahead.words[:planes, chunk]
        differing = np.bitwise_or.reduce(differences) if planes > 1 else differences[0]
        for tape in (behind, ahead):
            for plane in tape.words[planes : tape.planes, chunk]:
                differing |= plane
        if differing.any():
            word = len(differing) - 1 - int(np.argmax(differing[::-1] != 0))
            within = (int(differing[word]).bit_length() - 1) % behind.heaps_a_word
            last = start + word * behind.heaps_a_word + within
    return last
