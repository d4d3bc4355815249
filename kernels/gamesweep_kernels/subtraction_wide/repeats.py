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
from gamesweep_kernels.subtraction_wide.words import INT, ROW, TAPE, ZERO, Words, at, bits_from

NOT_FOUND = -1
SLOT_BITS = 14

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_PLANE_STEP = np.uint64(0xD1B54A32D192ED02)

Slots = NDArray[np.uint8]
SLOTS = types.uint8[::1]


@inline
def _scramble(word: Any, plane: int) -> Any:
    """Zero stays zero, so that planes not yet in use do not change a hash."""
    word = (word ^ word >> np.uint64(29)) * (_MULTIPLIER + np.uint64(plane) * _PLANE_STEP)
    return word ^ word >> np.uint64(32)


@inline
def _column(tape: Words, planes: int, word: int) -> Any:
    total = _scramble(tape[0, at(word)], 0)
    for plane in range(1, planes):
        total += _scramble(tape[at(plane), at(word)], plane)
    return total


@inline
def _slot(hashed: Any) -> Any:
    return hashed >> np.uint64(64 - SLOT_BITS)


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
    for word in range(end - window, end):
        for plane in range(planes):
            low, high = pattern[plane, word], pattern[plane, word + 1] << np.uint64(1)
            for shift in range(len(hashes)):
                shifted = low >> np.uint64(shift) | high << np.uint64(63 - shift)
                hashes[shift] += _scramble(shifted, plane)
        for shift in range(len(hashes)):
            hashes[shift] *= _MULTIPLIER


@helper
def find_window(
    pattern: Words,
    end: int,
    hashes: Words,
    tape: Words,
    start: int,
    stop: int,
    planes: int,
    window: int,
    slots: Slots,
) -> int:
    """The first bit of the tape where the pattern's window ends again, or NOT_FOUND.

    It tries the len(hashes) bits up to each word boundary from `start` to `stop` − 1.
    `slots` is zeroed scratch, and is left so.
    """
    for hashed in hashes:
        slots[_slot(hashed)] = 1
    rolling, oldest = ZERO, np.uint64(1)
    for word in range(start - window, start):
        rolling = (rolling + _column(tape, planes, word)) * _MULTIPLIER
        oldest *= _MULTIPLIER
    found = NOT_FOUND
    for boundary in range(start, stop):
        if slots[_slot(rolling)]:
            for shift in range(len(hashes) - 1, -1, -1):
                bit = 64 * boundary - shift
                if hashes[shift] == rolling and same_window(
                    pattern, end, tape, bit, planes, window
                ):
                    found = bit
                    break
            if found != NOT_FOUND:
                break
        change = _column(tape, planes, boundary) - _column(tape, planes, boundary - window) * oldest
        rolling = (rolling + change) * _MULTIPLIER
    for hashed in hashes:
        slots[_slot(hashed)] = 0
    return found


@kernel(INT(TAPE, ROW, types.boolean, TAPE, INT, INT, INT, SLOTS))
def find_pattern(
    pattern: Words,
    hashes: Words,
    is_new: bool,
    tape: Words,
    start: int,
    stop: int,
    planes: int,
    slots: Slots,
) -> int:
    """`find_window` for a pattern kept apart. Its hashes are filled in when it `is_new`."""
    window = pattern.shape[1] - 1
    if is_new:
        hash_successors(pattern, window, planes, window, hashes)
    return find_window(pattern, window, hashes, tape, start, stop, planes, window, slots)
