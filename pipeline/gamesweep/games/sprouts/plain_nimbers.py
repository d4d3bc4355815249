"""Normal play by depth-first search with lands and nimbers, for positions too small for Numba."""

import functools
import itertools

from gamesweep.games.sprouts import plain
from gamesweep.games.sprouts.plain_search import TooLarge


class PlainNimbers:
    """Solves *couples*: some lands beside a nim heap. Raises TooLarge past its allowance."""

    def __init__(self, most_children: int) -> None:
        self._children_left = most_children
        self._key = functools.cache(plain.canonical)
        self._nimbers: dict[str, int] = {}
        self._refuted: set[tuple[str, int]] = set()

    def nim(self, lands: list[str]) -> int:
        return next(heap for heap in itertools.count() if self._is_p(lands, heap))

    def winning_child(self, lands: list[str], heap: int = 0) -> list[str] | None:
        children = []
        for child in plain.children(lands):
            self._children_left -= 1
            if self._children_left < 0:
                raise TooLarge
            unsolved, rest = self._fold(child, heap)
            if not (unsolved or rest):
                return child
            children.append((sum(map(_roughly_moves, unsolved)) + rest, child))
        return next((child for _, child in sorted(children) if self._is_p(child, heap)), None)

    def _fold(self, lands: list[str], heap: int) -> tuple[list[str], int]:
        """Move the solved lands into the heap."""
        for land in lands:
            heap ^= self._nimbers.get(self._key(land), 0)
        return [land for land in lands if self._key(land) not in self._nimbers], heap

    def _is_p(self, lands: list[str], heap: int) -> bool:
        unsolved, heap = self._fold(lands, heap)
        if not unsolved:
            return heap == 0
        if len(unsolved) > 1:
            self.nim([min(unsolved, key=plain.lives)])
            return self._is_p(unsolved, heap)
        key = self._key(unsolved[0])
        if (key, heap) in self._refuted:
            return False
        if self.winning_child(unsolved, heap) is not None or any(
            self._is_p(unsolved, smaller) for smaller in range(heap)
        ):
            self._refuted.add((key, heap))
            return False
        self._nimbers[key] = heap
        return True


def _roughly_moves(land: str) -> int:
    return sum(len(region) ** 2 << region.count(".") for region in land.split("|"))
