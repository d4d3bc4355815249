"""Weighing the options of a couple.

Its proof number is the least disproof number of an option, and its disproof number the sum of their
proof numbers. Options that are known N-positions drop out.
"""

from typing import NamedTuple

import numpy as np

from gamesweep_kernels.bits import trailing_zeros
from gamesweep_kernels.sprouts.compact import helper, inline
from gamesweep_kernels.sprouts.layout import signed
from gamesweep_kernels.sprouts.search.guide import appraise, start_values
from gamesweep_kernels.sprouts.search.tables import (
    GUESSES,
    NONE,
    UNKNOWN,
    Couple,
    Land,
    Tables,
    find_couple,
)

CEILING = 1 << 40  # Of a couple's numbers, so that no sum of them overflows.
INFINITY = 1 << 61


class Option(NamedTuple):
    """An open option, and the couple to work on for it."""

    proof: int
    disproof: int
    land: int
    heap: int
    is_sum: bool  # Several lands are unsolved, and the couple is a step to the nimber of the least.


class Survey(NamedTuple):
    best: Option  # Of least disproof number. Its land is NONE if no option is open.
    runner_up: int  # The next least.
    total: int  # Of the proof numbers.


@inline
def numbers(tables: Tables, land: Land, heap: int) -> tuple[int, int]:
    """The proof and disproof numbers of an unsettled couple."""
    couple = tables.couples[find_couple(tables, land, heap)]
    if couple.proof:
        return couple.proof, couple.disproof
    return start_values(tables, land, heap)


@inline
def least_unrefuted(land: Land) -> int:
    return trailing_zeros(~np.uint64(land.refuted))


@inline
def _closed() -> Option:
    return Option(0, INFINITY, NONE, 0, False)


@inline
def _single(tables: Tables, index: int, heap: int) -> Option:
    land = tables.lands[index]
    if land.refuted >> heap & 1:
        return _closed()
    proof, disproof = numbers(tables, land, heap)
    return Option(proof, disproof, index, heap, False)


@helper
def _sum(tables: Tables, first: int, heap: int) -> Option:
    """All the lands but one need their nimbers, whatever the outcome."""
    p = tables.state[0].p
    cost, least, last = 0, NONE, NONE
    last_min = last_proof = last_disproof = 0
    for edge in range(first, first + tables.edges[first].run):
        index = signed(tables.edges[edge].land)
        land = tables.lands[index]
        if land.nimber == UNKNOWN:
            least, last = least or index, index
            last_proof, last_disproof = numbers(tables, land, least_unrefuted(land))
            last_min = min(last_proof, last_disproof)
            cost += last_min

    cost -= last_min
    big = tables.lands[last]
    guess = 0
    for edge in range(first, first + tables.edges[first].run):
        land = tables.lands[tables.edges[edge].land]
        if land.nimber != UNKNOWN:
            guess ^= land.nimber
        elif tables.edges[edge].land != last:
            if not land.proof_cost:
                appraise(tables, land)
            g = GUESSES - 1
            for k in range(GUESSES - 1):
                if not land.refuted >> k & 1 and land.chances[k] > land.chances[g]:
                    g = k
            guess ^= g
    guess ^= heap ^ tables.edges[first].heap
    bp, bd = 0, INFINITY
    if not big.refuted >> guess & 1:
        bp, bd = numbers(tables, big, guess)
    bd = min(bd, signed(p[7] * big.disproof_cost))
    proof = 1 + signed(p[4] * cost + p[13] * bp)
    disproof = 1 + signed(p[5] * cost + p[6] * bd)
    return Option(proof, disproof, least, least_unrefuted(tables.lands[least]), True)


@inline
def _child(tables: Tables, parent: Land, first: int, heap: int) -> Option:
    """The option for the child that starts at an edge. A solved child refutes its value."""
    value, unsolved, index = signed(tables.edges[first].heap), 0, NONE
    for edge in range(first, first + tables.edges[first].run):
        nimber = tables.lands[tables.edges[edge].land].nimber
        if nimber == UNKNOWN:
            unsolved, index = unsolved + 1, signed(tables.edges[edge].land)
        else:
            value ^= nimber
    if unsolved == 1:
        return _single(tables, index, heap ^ value)
    if unsolved:
        return _sum(tables, first, heap)
    parent.refuted |= 1 << value
    return _closed()


@inline
def _with(survey: Survey, option: Option) -> Survey:
    total = survey.total + option.proof
    if option.disproof < survey.best.disproof:
        return Survey(option, survey.best.disproof, total)
    return Survey(survey.best, min(survey.runner_up, option.disproof), total)


@helper
def survey_options(tables: Tables, couple: Couple) -> Survey:
    """Weigh the options of a couple whose land is expanded, and bring `refuted` up to date."""
    land, heap = tables.lands[couple.land], signed(couple.heap)
    survey = Survey(_closed(), INFINITY, 0)
    edge = signed(land.edges)
    while tables.edges[edge].land != NONE:
        survey = _with(survey, _child(tables, land, edge, heap))
        edge += tables.edges[edge].run
    for smaller in range(heap):
        survey = _with(survey, _single(tables, couple.land, smaller))
    tables.state[0].scanned += 1 + edge - land.edges
    return survey
