"""Subtraction games straight from the definition, for small solves and for `verify`."""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple

from gamesweep.games.subtraction.rules import Convention, Cycle

# Work is counted in moves tried. A heap itself costs as much as this many.
_HEAP_COST = 6


class Pattern(NamedTuple):
    """A whole eventually periodic sequence."""

    prefix: list[int]
    cycle: list[int]

    @property
    def lengths(self) -> Cycle:
        return Cycle(len(self.prefix), len(self.cycle))

    def terms(self, start: int, stop: int) -> list[int]:
        skipped = max(start - len(self.prefix), 0) % len(self.cycle)
        head = self.prefix[start:stop]
        rest = stop - start - len(head)
        return head + (self.cycle * ((skipped + rest) // len(self.cycle) + 1))[skipped:][:rest]


def terms(moves: Sequence[int], convention: Convention) -> Iterator[int]:
    """The sequence from the first heap on: nim values, or 0 for P and 1 for N."""
    no_option = -1
    history = convention.history(max(moves, default=1))
    values = [0 if outcome == "P" else no_option for outcome in history]
    for at in count():
        options = {values[-move] for move in moves}
        value = 0
        if convention.misere and (not moves or at < moves[0]):
            value = 1
        elif not convention.nim:
            value = int(0 in options)
        else:
            while value in options:
                value += 1
        values.append(value)
        yield value


def find_pattern(sequence: Iterator[int], window: int, most_terms: int) -> Pattern | None:
    """The least preperiod and period, if `most_terms` terms are enough to prove them.

    Any `window` terms in a row must decide the next, so that a repeated window is a proof.
    """
    values: list[int] = []
    while len(values) < most_terms:
        values += islice(sequence, min(max(len(values), 2 * window + 64), most_terms - len(values)))
        text = "".join(map(chr, values))
        start = text.rfind(text[-window:], 0, -1)
        if start >= 0:
            period = len(text) - window - start
            while start and values[start - 1] == values[start - 1 + period]:
                start -= 1
            return Pattern(values[:start], values[start : start + period])
    return None


def affordable_terms(moves: Sequence[int], work: int) -> int:
    return work // (len(moves) + _HEAP_COST)


def solve(moves: Sequence[int], convention: Convention, work: int) -> Pattern | None:
    """The sequence of a finite set, or None if it takes more than `work` moves tried."""
    most_terms = affordable_terms(moves, work)
    if most_terms <= moves[-1]:
        return None
    return find_pattern(terms(moves, convention), moves[-1], most_terms)


def all_cycles(moves: Sequence[int]) -> list[tuple[int, int]]:
    """The period and the largest window of every cycle. See initial.py."""
    mask = sum(1 << (move - 1) for move in moves)
    windows = 1 << moves[-1]
    seen = bytearray(windows)
    cycles = []
    for window in range(windows):
        path = []
        while not seen[window]:
            seen[window] = True
            path.append(window)
            window = (window << 1 | (window & mask == 0)) % windows
        if window in path:
            cycle = path[path.index(window) :]
            cycles.append((len(cycle), max(cycle)))
    return cycles
