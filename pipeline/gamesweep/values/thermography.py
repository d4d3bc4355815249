"""Thermographs, exactly.

A wall is a list of corners (t, x), from t = 0 up to where it turns vertical for good. Inside this
module x points outwards, so the right wall is negated and both have slopes 0 and −1. Coordinates
are integers, in units of 2^−exponent.
"""

import functools
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from gamesweep.values.forms import Form
from gamesweep.values.recursion import Recursion, Steps

_Wall = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Thermograph:
    """Each wall lists its corners as (temperature, value), from 0 up to the foot of the mast.

    The mast rises at `mean`. A number m/2^k in lowest terms is all mast, with temperature −1/2^k.
    """

    temperature: Fraction
    mean: Fraction
    left_wall: tuple[tuple[Fraction, Fraction], ...]
    right_wall: tuple[tuple[Fraction, Fraction], ...]


class _Walls(NamedTuple):
    exponent: int
    left: _Wall
    right: _Wall


def thermograph(form: Form) -> Thermograph:
    exponent, left, right = _walls(form)
    unit = Fraction(1, 1 << exponent)
    temperature, mean = left[-1][0] * unit, left[-1][1] * unit
    return Thermograph(
        Fraction(-1, mean.denominator) if form.is_number else temperature,
        mean,
        tuple((t * unit, x * unit) for t, x in left),
        tuple((t * unit, -x * unit) for t, x in right),
    )


@Recursion
def _walls(form: Form) -> Steps[Form, _Walls]:
    if form.upper[0] == form.lower[0]:  # A number, or infinitesimally close to one.
        stop, denominator = form.upper[0].as_integer_ratio()
        return _Walls(denominator.bit_length() - 1, ((0, stop),), ((0, -stop),))
    return _from_options(frozenset((yield form.options[0])), frozenset((yield form.options[1])))


@functools.lru_cache(maxsize=1 << 16)
def _from_options(lefts: frozenset[_Walls], rights: frozenset[_Walls]) -> _Walls:
    # The scaffolds may close at a rate of 2, which takes one more binary place.
    exponent = 1 + max(option.exponent for option in lefts | rights)
    left = functools.reduce(_inner, (_scaled(o.right, exponent - o.exponent) for o in lefts))
    right = functools.reduce(_inner, (_scaled(o.left, exponent - o.exponent) for o in rights))
    temperature = _meeting(left, right)
    walls = _scaffold(left, temperature), _scaffold(right, temperature)
    bits = functools.reduce(int.__or__, (t | x for wall in walls for t, x in wall), 1 << exponent)
    spare = (bits & -bits).bit_length() - 1
    return _Walls(exponent - spare, _scaled(walls[0], -spare), _scaled(walls[1], -spare))


def _scaled(wall: _Wall, shift: int) -> _Wall:
    if shift < 0:
        return tuple((t >> -shift, x >> -shift) for t, x in wall)
    return tuple((t << shift, x << shift) for t, x in wall)


def _at(wall: _Wall, t: int) -> int:
    for (t0, x0), (t1, x1) in pairwise(wall):
        if t < t1:
            return x0 if x0 == x1 else x0 - (t - t0)
    return wall[-1][1]


def _side_by_side(a: _Wall, b: _Wall) -> list[tuple[int, int, int]]:
    return [(t, _at(a, t), _at(b, t)) for t in sorted({t for t, _ in a + b})]


def _inner(a: _Wall, b: _Wall) -> _Wall:
    """The lesser of two walls at every temperature."""
    corners = [(0, min(a[0][1], b[0][1]))]
    for (t0, a0, b0), (t1, a1, b1) in pairwise(_side_by_side(a, b)):
        if (a0 - b0) * (a1 - b1) < 0:  # The outer one slopes across the vertical inner one.
            corners.append((t0 + abs(a0 - b0), min(a0, b0)))
        corners.append((t1, min(a1, b1)))
    return tuple(corners)


def _meeting(left: _Wall, right: _Wall) -> int:
    """The least t at which the scaffolds built on these two walls meet."""
    gaps = [(t, -a - b - 2 * t) for t, a, b in _side_by_side(left, right)]
    for (t0, gap0), (t1, gap1) in pairwise(gaps):
        if gap1 <= 0:
            return t0 + gap0 * (t1 - t0) // (gap0 - gap1)
    return gaps[-1][0] + gaps[-1][1] // 2


def _scaffold(wall: _Wall, top: int) -> _Wall:
    """The options' facing wall, taxed by t and cut off at `top`, with true corners only."""
    points = [(t, -x - t) for t, x in wall if t < top] + [(top, -_at(wall, top) - top)]
    bends = [
        point
        for before, point, after in zip(points, points[1:], points[2:], strict=False)
        if (before[1] == point[1]) != (point[1] == after[1])
    ]
    return points[0], *bends, points[-1]
