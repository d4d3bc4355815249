"""The rules, and a solver that looks at one position at a time."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from gamesweep.games.roses.box import Box, Heaps


class Convention(NamedTuple):
    """Which *value* a position is given. It is 0 exactly where the position is P.

    With `nim` it is the mex of the options' values, and otherwise 1 for every N position. In
    misère play the empty garden has value 1.
    """

    misere: bool = False
    nim: bool = False


def outcome_of(value: int) -> str:
    return "N" if value else "P"


def canonical(heaps: Heaps) -> Heaps:
    """The heaps largest first, without empty ones."""
    return tuple(sorted(filter(None, heaps), reverse=True))


def options(heaps: Heaps) -> Iterator[Heaps]:
    """Where each move leads. Of equal heaps the last is taken from, so sorted heaps stay sorted."""
    colours_of: dict[int, list[int]] = {}
    for colour, heap in enumerate(heaps):
        if heap:
            colours_of.setdefault(heap, []).append(colour)
    groups = list(colours_of.values())
    for index, group in enumerate(groups):
        once = _take(heaps, group[-1])
        yield once
        if len(group) > 1:
            yield _take(once, group[-2])
        for other in groups[index + 1 :]:
            yield _take(once, other[-1])


def _take(heaps: Heaps, colour: int) -> Heaps:
    return (*heaps[:colour], heaps[colour] - 1, *heaps[colour + 1 :])


def seconds_below(position: Heaps) -> float:
    """Roughly how long `values_below` takes."""
    sizes = min(len(position), position[0])
    return min(Box.below(position).count(), 10**18) * (2 + sizes * (sizes + 1) / 8) * 1e-6


def values_below(position: Heaps, convention: Convention) -> dict[Heaps, int]:
    """The value of a sorted position, and of all that play can reach from it."""
    values: dict[Heaps, int] = {}
    for heaps in Box.below(position).positions():
        reachable = (values[option] for option in options(heaps))
        if heaps[0] == 0:
            values[heaps] = int(convention.misere)
        elif convention.nim:
            seen = set(reachable)
            values[heaps] = next(value for value in count() if value not in seen)
        else:
            values[heaps] = int(0 in reachable)
    return values
