"""Hashes that are the same in every process."""

from typing import Any, TypeAlias

import numpy as np

from gamesweep_kernels.sprouts.compact import inline
from gamesweep_kernels.sprouts.layout import MAX_TEXT, Text

Hash: TypeAlias = Any  # uint64. Mixed with a signed integer it would turn into a float.

ODD = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


def _weights() -> Any:
    words = np.arange(1, MAX_TEXT + 1, dtype=np.uint64)
    for _ in range(3):
        words *= ODD
        words ^= words >> _HALF
    return words


_WEIGHTS = _weights()


@inline
def mix(word: Hash) -> Hash:
    product = np.uint64(word) * ODD
    return product ^ (product >> _HALF)


@inline
def digest(text: Text, start: int, stop: int) -> Hash:
    """Hash a text of at most MAX_TEXT bytes. Equal digests suggest equal texts, and no more."""
    total = np.uint64(0)
    for offset in range(stop - start):
        total += _WEIGHTS[offset] * np.uint64(text[start + offset])
    return mix(total)


@inline
def same_bytes(text: Text, start: int, other: Text, other_start: int, length: int) -> bool:
    difference = 0
    for offset in range(length):
        difference |= text[start + offset] ^ other[other_start + offset]
    return difference == 0


@inline
def copy_bytes(text: Text, start: int, target: Text, target_start: int, length: int) -> None:
    for offset in range(length):
        target[target_start + offset] = text[start + offset]
