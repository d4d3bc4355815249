"""Misère Sprouts: the player who makes the last move loses."""

import itertools
from dataclasses import dataclass

from gamesweep.games.sprouts import plain
from gamesweep.games.sprouts.notation import Position
from gamesweep.games.sprouts.plain_search import PlainSearch, TooLarge

# A plain search of this size takes less time than loading Numba.
_PLAIN_LIVES, _PLAIN_CHILDREN = 18, 8000


@dataclass
class MisereResult:
    """What was found before any limit was reached. None is unknown, or not asked for."""

    outcome: str | None = None
    nim: int | None = None  # The nim heap that makes a P-position beside the position.
    winning_child: Position | None = None
    gave_up: str | None = None


def solve_misere(
    position: Position, nim: bool, seconds: float | None, memory_bytes: int
) -> MisereResult:
    lands = plain.lands_of(position)
    if sum(map(plain.lives, lands)) <= _PLAIN_LIVES:
        try:
            return _by_plain_search(lands, nim)
        except TooLarge:
            pass
    return by_kernels(position, nim, seconds, memory_bytes)


def _by_plain_search(lands: list[str], nim: bool) -> MisereResult:
    search = PlainSearch(_PLAIN_CHILDREN)
    child = search.winning_child(lands, 0, True)
    return MisereResult(
        outcome="P" if lands and child is None else "N",
        nim=search.misere_nim(lands) if nim else None,
        winning_child=None if child is None else plain.position_of(child),
    )


def by_kernels(
    position: Position, nim: bool, seconds: float | None, memory_bytes: int
) -> MisereResult:
    from gamesweep.games.sprouts import generator
    from gamesweep.games.sprouts.misere_search import GaveUp, MisereSearch

    result, lands = MisereResult(), generator.canonical_lands(position)
    try:
        search = MisereSearch(seconds, memory_bytes)
        result.outcome = "P" if search.is_p(lands) else "N"
        if result.outcome == "N" and lands:
            moved, left = search.winning_child()
            result.winning_child = generator.decode(
                b"".join(lands[:moved] + left + lands[moved + 1 :])
            )
        if nim:
            heaps = (heap for heap in itertools.count(1) if search.is_p(lands, heap))
            result.nim = 0 if result.outcome == "P" else next(heaps)
    except GaveUp as limit:
        result.gave_up = str(limit)
    return result
