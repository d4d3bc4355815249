"""Outcomes by depth-first search on the plain generator, for small positions and for `verify`."""

import functools
import itertools
import operator

from gamesweep.games.sprouts import plain


class TooLarge(Exception):
    """The search has generated all the children that it was allowed."""


class PlainSearch:
    """Solves *couples*: a position beside a nim heap."""

    def __init__(self, most_children: int) -> None:
        self._children_left = most_children
        self._is_p: dict[tuple[object, ...], bool] = {}

    def is_p(self, lands: list[str], heap: int, misere: bool) -> bool:
        key = (misere, heap, *sorted(map(plain.canonical, lands)))
        if key not in self._is_p:
            if not (lands or heap):
                return not misere
            self._is_p[key] = not (
                any(self.is_p(lands, smaller, misere) for smaller in range(heap))
                or self.winning_child(lands, heap, misere) is not None
            )
        return self._is_p[key]

    def winning_child(self, lands: list[str], heap: int, misere: bool) -> list[str] | None:
        children = list(itertools.islice(plain.children(lands), self._children_left + 1))
        self._children_left -= len(children)
        if self._children_left < 0:
            raise TooLarge
        children.sort(key=lambda child: (sum(map(plain.lives, child)), -len(child)))
        return next((child for child in children if self.is_p(child, heap, misere)), None)

    def misere_nim(self, lands: list[str]) -> int:
        return next(heap for heap in itertools.count() if self.is_p(lands, heap, True))

    def nim(self, lands: list[str]) -> int:
        nims = (next(h for h in itertools.count() if self.is_p([x], h, False)) for x in lands)
        return functools.reduce(operator.xor, nims, 0)
