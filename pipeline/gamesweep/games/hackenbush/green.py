"""Green Hackenbush, by the colon and fusion principles (Winning Ways, chapter 7)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from gamesweep.games.hackenbush.skeleton import Skeleton


def nim_values(skeleton: Skeleton, steps: Sequence[int]) -> defaultdict[str, int]:
    """For each vertex of some whole branches, the nim value of what was met beyond it.

    Branches add. A bridge under *n makes *(n + 1), and every other edge fuses into a loop, worth *.
    """
    values = defaultdict[str, int](int)
    for index in reversed(steps):
        step = skeleton.steps[index]
        above = values[step.end] if step.is_new else 0
        values[step.start] ^= above + 1 if skeleton.is_bridge[index] else above ^ 1
    return values


def nim_values_after_cuts(skeleton: Skeleton, steps: Sequence[int]) -> list[int]:
    """The nim value that each cut leaves, given whole branches from one vertex.

    A cut is first valued at the foot of its bridgeless part, and then carried down each bridge
    below it, together with all the other cuts above that bridge.
    """
    import numpy as np

    values = nim_values(skeleton, steps)
    at_foot = {(root := skeleton.steps[steps[0]].start): values[root]}
    after = np.zeros(len(skeleton.steps), np.int32)
    for index in steps:
        step = skeleton.steps[index]
        after[index] = at_foot[step.start]
        if step.is_new:
            bridge = skeleton.is_bridge[index]
            at_foot[step.end] = values[step.end] if bridge else at_foot[step.start]
    for ring, parts in _rings(skeleton, steps, values):
        change = len(ring) & 1
        for part in parts:
            change ^= part
        for index, one, other in zip(ring, _chains(parts), _chains(parts[::-1])[::-1], strict=True):
            after[index] ^= change ^ one ^ other
    for index in reversed(steps):
        if skeleton.is_bridge[index]:
            step = skeleton.steps[index]
            after[index] ^= values[step.end] + 1 if step.is_new else 1
            if len(above := after[index + 1 : skeleton.stops[index]]):
                above += 1
                above ^= after[index]
    return after[steps].tolist()  # type: ignore[no-any-return]


def _rings(
    skeleton: Skeleton, steps: Sequence[int], values: dict[str, int]
) -> Iterator[tuple[list[int], list[int]]]:
    """Edges that lie on just the same cycles, in order, and the nim values of the parts between.

    A cut in such a ring turns its other edges, and no more, into bridges.
    """
    crossing = defaultdict[str, int](int)  # The cycles that pass from a vertex towards the root.
    rings = defaultdict[int, list[int]](list)
    cycle = 1
    for index in reversed(steps):
        step = skeleton.steps[index]
        if skeleton.is_bridge[index]:
            continue
        if step.is_new:
            cycles = crossing.pop(step.end)
        else:
            cycles, cycle = cycle, cycle << 1
            crossing[step.end] ^= cycles
        crossing[step.start] ^= cycles
        rings[cycles].append(index)
    for ring in rings.values():
        ring.reverse()
        beyond = [values[s.end] if (s := skeleton.steps[index]).is_new else 0 for index in ring]
        yield ring, [near ^ far ^ 1 for near, far in pairwise(beyond)]


def _chains(parts: list[int]) -> list[int]:
    """For each k, the nim value of the first k parts strung on bridges, one above another."""
    import numpy as np

    values = np.zeros(len(parts) + 1, np.int32)
    for place in range(len(parts), 0, -1):
        longer = values[place:]
        longer ^= parts[place - 1]
        longer += 1
    return values.tolist()
