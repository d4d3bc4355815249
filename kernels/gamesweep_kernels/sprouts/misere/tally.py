"""What can be told of a sum from its parts: its key, and its first proof numbers."""

from typing import NamedTuple

import numpy as np

from gamesweep_kernels.sprouts.compact import inline
from gamesweep_kernels.sprouts.hashing import ODD, Hash, mix
from gamesweep_kernels.sprouts.layout import signed
from gamesweep_kernels.sprouts.misere.lands import NO_LAND
from gamesweep_kernels.sprouts.misere.tables import INFINITE, NONE, Key, Tables

# These steer the search and cannot change its answer. They were tuned on starts and mid-games.
_LIVES_A_MOVE = 1.3
_LEAST_PROOF = 15
_NO_LEANING, _LIKELY_P, _LIKELY_N = (1.0, 1.0), (2.0, 0.5), (0.4, 4.0)

# Kinds of company with nim value 0 or 1. A land can be P beside one fickle kind and one firm.
_FICKLE, _FIRM_LOW = 0b0011, 0b1100


class Tally(NamedTuple):
    """Totals over the parts of a sum. A heap of one is split off each odd tree, into `odd`."""

    high: Hash
    low: Hash
    size: float  # In lives.
    moves: int
    n_lands: int
    land: int  # The last one, or NO_LAND.
    n_trees: int
    tree: int
    odd: int
    nim: int  # Of the trees, in normal play.
    firm: bool  # Not every tree is fickle, with nim value 0 in one play and 1 in the other.
    wild: bool


@inline
def nothing() -> Tally:
    return Tally(np.uint64(0), np.uint64(0), 0.0, 0, 0, NO_LAND, 0, 0, 0, 0, False, False)


@inline
def _scrambled(word: Hash) -> Hash:
    return mix(mix(mix(word)))


@inline
def plus_tree(t: Tables, tally: Tally, number: int) -> Tally:
    even = number & ~1
    tree = t.trees[even]
    return Tally(
        tally.high + _scrambled(np.uint64(even)),
        tally.low + _scrambled(np.uint64(even << 32)),
        tally.size + tree.depth * _LIVES_A_MOVE,
        tally.moves + tree.n_options,
        tally.n_lands,
        tally.land,
        tally.n_trees + (even != 0),
        max(tally.tree, even),
        tally.odd ^ (number & 1),
        tally.nim ^ signed(tree.nim) ^ (number & 1),
        tally.firm or tree.nim + tree.misere_nim != 1,
        tally.wild or tree.wild,
    )


@inline
def plus_land(t: Tables, tally: Tally, number: int) -> Tally:
    land = t.lands[number]
    if land.tree != NONE:
        return plus_tree(t, tally, signed(land.tree))
    return Tally(
        tally.high + land.high,
        tally.low + land.low,
        tally.size + land.lives,
        tally.moves + land.moves,
        tally.n_lands + 1,
        number,
        tally.n_trees,
        tally.tree,
        tally.odd,
        tally.nim,
        tally.firm,
        tally.wild,
    )


@inline
def plus_part(t: Tables, tally: Tally, part: int) -> Tally:
    return plus_land(t, tally, part) if part >= 0 else plus_tree(t, tally, ~part)


@inline
def key_of(tally: Tally) -> Key:
    return tally.high + ODD * np.uint64(tally.odd), tally.low + np.uint64(tally.odd)


@inline
def company(tally: Tally) -> int:
    """The kind of the trees in a sum, as a bit: the position of Nim that they are most like."""
    return 1 << (2 + min(tally.nim, 13) if tally.firm else tally.nim)


@inline
def _plays_like_p(tally: Tally) -> bool:
    """Bouton's rule for misère Nim. It holds for any sum of tame trees (Conway, chapter 12)."""
    return tally.nim == (0 if tally.firm else 1)


@inline
def _leaning(t: Tables, tally: Tally) -> tuple[float, float]:
    """Most sums play like Nim, so a land is likely to do as it did in like company."""
    if tally.n_lands == 0:
        return _LIKELY_P if _plays_like_p(tally) else _LIKELY_N
    land, kind = t.lands[tally.land], company(tally)
    if tally.n_lands > 1 or land.losing & land.winning & kind:
        return _NO_LEANING
    if land.losing & kind:
        return _LIKELY_P
    also_p = _FIRM_LOW if kind & _FICKLE else _FICKLE if kind & _FIRM_LOW else 0
    return _LIKELY_N if land.winning & kind or land.losing & ~also_p else _NO_LEANING


@inline
def first_numbers(t: Tables, tally: Tally) -> tuple[int, int]:
    """The proof and disproof numbers of a sum that has not been searched."""
    if tally.n_lands == 0 and (tally.n_trees <= 1 or not tally.wild):
        is_p = t.trees[tally.tree ^ tally.odd].misere_nim == 0
        is_p = is_p if tally.n_trees <= 1 else _plays_like_p(tally)
        return (INFINITE, 0) if is_p else (0, INFINITE)
    for_proof, for_disproof = _leaning(t, tally)
    proof = (_LEAST_PROOF + tally.size) * for_proof
    disproof = (1 + tally.size * (tally.moves + tally.odd + 1) / 8) * for_disproof
    return 1 + int(proof), 1 + int(min(disproof, INFINITE // 2))
