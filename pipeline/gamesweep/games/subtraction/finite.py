"""The sequence of one finite set, from plain Python if it is short and from kernels if not."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from gamesweep.games.subtraction import plain
from gamesweep.games.subtraction.notation import Moves
from gamesweep.games.subtraction.rules import (
    MOST_PLAIN_TERMS,
    OUTCOMES,
    Convention,
    Cycle,
    Terms,
    spell,
)

# About a fifth of a second, which is less than loading Numba takes.
PLAIN_WORK = 3_000_000

_ADDABLE_AT_LEAST = 100
_ADDABLE_IN_FULL = 50_000


class FiniteSequence:
    """`cycle` is None exactly when preperiod + period is over the limit."""

    def __init__(self, moves: Moves, convention: Convention, limit: int) -> None:
        self.moves, self.convention, self.limit = moves, convention, limit
        self._pattern = plain.solve(moves, convention, PLAIN_WORK)
        self._windows: dict[int, list[int]] = {}
        self.cycle: Cycle | None
        if self._pattern:
            self.cycle = self._pattern.lengths if sum(self._pattern.lengths) <= limit else None
        else:
            from gamesweep.games.subtraction.search import find_cycle

            self.cycle = find_cycle(moves, convention, limit)

    def spelt(self, start: int, stop: int) -> Terms:
        return spell(self._terms(start, stop), self.convention.nim)

    def _terms(self, start: int, stop: int) -> Sequence[int]:
        """Counted from the first heap."""
        if self._pattern and stop - start <= MOST_PLAIN_TERMS:
            return self._pattern.terms(start, stop)
        from gamesweep.games.subtraction.search import read_terms

        if self.cycle and start > self.cycle.preperiod:
            skipped = start - self.cycle.preperiod
            skipped -= skipped % self.cycle.period
            start, stop = start - skipped, stop - skipped
        terms = read_terms(self.moves, self.convention, start, stop)
        return (terms if self.convention.nim else terms.astype("uint8")).data

    def value(self, heap: int) -> int | None:
        at = heap - self.convention.first_heap
        if at < 0:
            return OUTCOMES.index(self.convention.history(-at)[0])
        return self._window(at)[-1] if self.cycle or at < self.limit else None

    def takes_to(self, heap: int, value: int) -> list[int]:
        legal = self.convention.legal(self.moves, heap)
        window = self._window(heap - self.convention.first_heap) if legal else []
        return [move for move in legal if window[-1 - move] == value]

    def _window(self, at: int) -> list[int]:
        """A term, after all those that a move can reach from it."""
        if at not in self._windows:
            largest = self.moves[-1]
            history = [OUTCOMES.index(outcome) for outcome in self.convention.history(largest)]
            self._windows[at] = [*history, *self._terms(max(at - largest, 0), at + 1)][
                -largest - 1 :
            ]
        return self._windows[at]


class Addable(NamedTuple):
    moves: list[int]
    up_to: int
    repeats: bool  # Whether larger moves follow the pattern of the last period.


def addable_moves(moves: Moves, nim: plain.Pattern) -> Addable:
    """The new moves that join no two heaps of equal nim value, and so change no value.

    From the preperiod on, only a move's remainder by the period matters.
    """
    length = sum(nim.lengths)
    repeats = length + moves[-1] <= _ADDABLE_IN_FULL
    up_to = max(length + moves[-1] if repeats else 0, _ADDABLE_AT_LEAST)
    values = nim.terms(0, length + up_to)
    heaps_ahead: dict[int, int] = defaultdict(int)  # By value: bit d is the heap d further on.
    seen_at: dict[int, int] = {}
    joining, within_reach = 0, (2 << up_to) - 1
    for heap, value in reversed(list(enumerate(values))):
        gap = min(seen_at.get(value, heap) - heap, up_to + 1)
        heaps_ahead[value] = (heaps_ahead[value] << gap | 1) & within_reach
        seen_at[value] = heap
        joining |= heaps_ahead[value]
    bits, present = f"{joining:0{up_to + 1}b}"[::-1], set(moves)
    found = [move for move, bit in enumerate(bits) if bit == "0" and move not in present]
    return Addable(found, up_to, repeats)
