"""Finding a window again, at any bit of a tape, for a few cycles a word.

A *pattern* is a window and the word that follows it. That holds the window's 64 successors, and
wherever the window recurs, one of those recurs at a word boundary. So only windows that end at word
boundaries are hashed, with a rolling hash. A hash only proposes: every match is compared in full.
"""

from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from gamesweep_kernels.jit import helper, inline, kernel
from gamesweep_kernels.subtraction_wide.words import (
    FLAG,
    INT,
    INTEGERS,
    ONE,
    TAPE,
    ZERO,
    Integers,
    Words,
    at,
    bits_from,
    spliced,
)

NOT_FOUND = -1
SLOT_BITS = 14

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_PLANE_MULTIPLIER = np.uint64(0xD1B54A32D192ED03)

Slots = NDArray[np.uint8]
SLOTS = types.uint8[::1]


@inline
def _folded(word: Any) -> Any:
    """Multiplying carries a difference upwards only, so copy the high half down first."""
    return word ^ word >> np.uint64(32)


@inline
def _column(tape: Words, planes: int, word: int) -> Any:
    """All the planes at one word. Empty ones add nothing, so more may come into use."""
    total, weight = _folded(tape[0, at(word)]), ONE
    for plane in range(1, planes):
        weight *= _PLANE_MULTIPLIER
        total += weight * _folded(tape[at(plane), at(word)])
    return total


@inline
def _slot(hashed: Any) -> Any:
    return hashed >> np.uint64(64 - SLOT_BITS)


@helper
def _mark(slots: Slots, hashes: Words, flag: int) -> None:
    for which in range(len(hashes)):
        for hashed in hashes[which]:
            slots[_slot(hashed)] = flag


@helper
def same_window(
    one: Words, one_end: int, other: Words, other_end: int, planes: int, window: int
) -> bool:
    """Whether the windows that end at a word of `one` and at a bit of `other` are equal."""
    for plane in range(planes):
        row = other[plane]
        for back in range(1, window + 1):
            if one[plane, at(one_end - back)] != bits_from(row, other_end - 64 * back):
                return False
    return True


@helper
def hash_successors(pattern: Words, end: int, planes: int, window: int, hashes: Words) -> None:
    """hashes[s] gets the hash of the window that ends s bits after word boundary `end`."""
    for shift in range(len(hashes)):
        hashes[shift] = ZERO
    by_word = ONE
    for word in range(end - 1, end - window - 1, -1):
        weight = by_word = by_word * _MULTIPLIER
        for plane in range(planes):
            low, high = pattern[plane, word], pattern[plane, word + 1]
            for shift in range(len(hashes)):
                hashes[shift] += weight * _folded(spliced(low, high, shift))
            weight *= _PLANE_MULTIPLIER


@helper
def find_window(
    patterns: Words,
    ends: Integers,
    hashes: Words,
    tape: Words,
    start: int,
    stop: int,
    planes: int,
    window: int,
    slots: Slots,
) -> tuple[int, int]:
    """Which pattern's window is the first to end again on the tape, and at which bit.

    Pattern p ends at word boundary ends[p] of `patterns`, and has the hashes of row p. It is tried
    at as many bits as it has hashes, up to each word boundary from `start` to `stop` − 1.
    `slots` is zeroed scratch, and is left so.
    """
    _mark(slots, hashes, 1)
    rolling, oldest = ZERO, ONE
    for word in range(start - window, start):
        rolling = (rolling + _column(tape, planes, word)) * _MULTIPLIER
        oldest *= _MULTIPLIER
    for boundary in range(start, stop):
        if slots[_slot(rolling)]:
            for which in range(len(ends)):
                for shift in range(hashes.shape[1] - 1, -1, -1):
                    bit = 64 * boundary - shift
                    if hashes[which, at(shift)] == rolling and same_window(
                        patterns, ends[which], tape, bit, planes, window
                    ):
                        _mark(slots, hashes, 0)
                        return which, bit
        change = _column(tape, planes, boundary) - _column(tape, planes, boundary - window) * oldest
        rolling = (rolling + change) * _MULTIPLIER
    _mark(slots, hashes, 0)
    return NOT_FOUND, 0


@kernel(types.UniTuple(INT, 2)(TAPE, INTEGERS, TAPE, FLAG, TAPE, INT, INT, SLOTS))
def find_patterns(
    patterns: Words,
    ends: Integers,
    hashes: Words,
    are_new: bool,
    tape: Words,
    stop: int,
    planes: int,
    slots: Slots,
) -> tuple[int, int]:
    """`find_window` in a tape's latest chunk. New patterns are hashed first."""
    window = ends[0]
    for which in range(len(ends) * are_new):
        hash_successors(patterns, ends[which], planes, window, hashes[which])
    return find_window(patterns, ends, hashes, tape, window + 1, stop, planes, window, slots)
