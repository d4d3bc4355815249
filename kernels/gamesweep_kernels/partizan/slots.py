"""Open-addressed hash tables: int64[2^k, 2] arrays of (key, value), never more than 3/4 full."""

from typing import TypeAlias

import numpy as np
from numba import types
from numpy.typing import NDArray

from gamesweep_kernels.jit import inline, kernel

Slots: TypeAlias = NDArray[np.int64]
SLOTS_TYPE = types.int64[:, ::1]

KEY, VALUE = 0, 1
EMPTY = -1  # No key is negative.

_ODD = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


def new_slots(count: int) -> Slots:
    return np.full((count, 2), EMPTY, np.int64)


@inline
def mix(word: int) -> int:
    """A hash that is not negative."""
    product = np.uint64(word)
    for _ in range(2):
        product = (product ^ product >> _HALF) * _ODD
    return np.int64((product ^ product >> _HALF) >> np.uint64(1))  # type: ignore[return-value]


@inline
def find(slots: Slots, key: int) -> int:
    """The slot that holds a key, or else the empty one where it belongs."""
    mask = len(slots) - 1
    slot = mix(key) & mask
    while slots[slot, KEY] != key and slots[slot, KEY] != EMPTY:
        slot = (slot + 1) & mask
    return slot


@inline
def has_room(slots: Slots, entries: int) -> bool:
    return 4 * entries < 3 * len(slots)


@kernel((SLOTS_TYPE, SLOTS_TYPE))
def rehash(old: Slots, new: Slots) -> None:
    """Add the entries of `old` to `new`. Entries with equal keys are all kept."""
    mask = len(new) - 1
    for entry in range(len(old)):
        if old[entry, KEY] != EMPTY:
            slot = mix(old[entry, KEY]) & mask
            while new[slot, KEY] != EMPTY:
                slot = (slot + 1) & mask
            new[slot, KEY], new[slot, VALUE] = old[entry, KEY], old[entry, VALUE]
