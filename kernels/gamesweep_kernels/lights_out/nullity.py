"""Nullities of a line of boards, from the roots that their sides share (see roots.py).

The adjacency matrix of a side has Jordan blocks that follow from its *period* 2^a b, b odd:

| side | period | at each root of R_b | at 0 |
|---|---|---|---|
| path of n | n + 1 | one of size 2^(a + 1) | one of size 2^a − 1 |
| cycle of n, n odd | n | two of size 1 | one of size 1 |
| cycle of n, n even | n | two of size 2^a | two of size 2^(a − 1) |

A block at α of one side and a block at α + 1 of the other add the smaller size to the nullity.
"""

from typing import NamedTuple

from numba import types

from gamesweep_kernels.jit import inline, kernel
from gamesweep_kernels.lights_out.roots import INTEGERS, Integers


class _Blocks(NamedTuple):
    number: int
    size: int


class _Side(NamedTuple):
    period: int
    at_root: _Blocks
    at_zero: _Blocks


@inline
def _side(cells: int, wraps: bool) -> _Side:
    if not wraps or cells < 3:
        twos = (cells + 1) & -(cells + 1)
        return _Side(cells + 1, _Blocks(1, 2 * twos), _Blocks(1, twos - 1))
    twos = cells & -cells
    return _Side(cells, _Blocks(2, twos), _Blocks(1, 1) if twos == 1 else _Blocks(2, twos >> 1))


@inline
def _paired(one: _Blocks, other: _Blocks) -> int:
    return one.number * other.number * min(one.size, other.size)


@inline
def _nullity(one: _Side, other: _Side, shared: int) -> int:
    nullity = shared * _paired(one.at_root, other.at_root)
    if other.period % 3 == 0:  # 1 is the root of R_3, and pairs with 0.
        nullity += _paired(one.at_zero, other.at_root)
    if one.period % 3 == 0:
        nullity += _paired(one.at_root, other.at_zero)
    return nullity


_FLAGS = types.UniTuple(types.boolean, 2)


@kernel((types.int64[:, ::1], types.int64, types.boolean, _FLAGS, INTEGERS))
def fill_nullities(
    found: Integers, side: int, square: bool, wraps: tuple[bool, bool], nullities: Integers
) -> None:
    """Entry i, from 0, becomes the nullity of the square of `side` + i, or else of side × (i + 1).

    Layout: `found` is from `new_shared_roots`, with every pair that divides these boards' periods.
    A side of 1 or 2 is a path even if it wraps, but shares no root with either period.
    """
    first = side if square else 1
    first_period = first if wraps[1] else first + 1
    own_period = side if wraps[0] else side + 1
    for pair in range(found.shape[1]):
        b, e, count = found[0, pair], found[1, pair], found[2, pair]
        if square or own_period % b == 0:
            for i in range(-first_period % e, len(nullities), e):
                if not square or (own_period + i) % b == 0:
                    nullities[i] += count
    for i in range(len(nullities)):
        one = _side(side + i if square else side, wraps[0])
        nullities[i] = _nullity(one, _side(first + i, wraps[1]), nullities[i])
