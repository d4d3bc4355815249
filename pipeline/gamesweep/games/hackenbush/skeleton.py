"""One depth-first search of a drawing, from which its branches and bridges can be read."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gamesweep.games.hackenbush.notation import Edge


class Step(NamedTuple):
    """An edge as the search met it: up to a new vertex, or back to one on the way from the root."""

    edge: int  # Its place in the drawing.
    colour: str
    start: str
    end: str
    is_new: bool


class Skeleton:
    """The edges that are joined to a root, as `steps` in the order met.

    Step i and all that was met beyond it are steps i to `stops[i]` − 1. `is_bridge[i]` says that
    these fall when step i is cut, which holds for a loop too.
    """

    def __init__(self, edges: Sequence[Edge], root: str) -> None:
        self.steps: list[Step] = []
        self.stops: list[int] = []
        self.is_bridge: list[bool] = []
        meeting: dict[str, list[int]] = {root: []}
        for index, (one, other, _) in enumerate(edges):
            meeting.setdefault(one, []).append(index)
            meeting.setdefault(other, []).append(index)
        depths, met = {root: 0}, [False] * len(edges)
        path = [(root, iter(meeting[root]), -1)]
        lowest = [0]  # For each vertex of the path: the least depth reached from it or beyond.
        while path:
            vertex, unmet, arrival = path[-1]
            for index in unmet:
                if met[index]:
                    continue
                met[index] = True
                one, other, colour = edges[index]
                end = other if one == vertex else one
                self._add(Step(index, colour, vertex, end, end not in depths))
                if end not in depths:
                    depths[end] = len(path)
                    lowest.append(len(path))
                    path.append((end, iter(meeting[end]), len(self.steps) - 1))
                    break
                lowest[-1] = min(lowest[-1], depths[end])
            else:
                path.pop()
                if path:
                    reached = lowest.pop()
                    lowest[-1] = min(lowest[-1], reached)
                    self.stops[arrival] = len(self.steps)
                    self.is_bridge[arrival] = reached == len(path)

    def _add(self, step: Step) -> None:
        self.steps.append(step)
        self.stops.append(len(self.steps))
        self.is_bridge.append(step.start == step.end)

    def leaving(self, arrival: int) -> Iterator[int]:
        """The steps that start where step `arrival` ends, or at the root for −1."""
        step, stop = arrival + 1, self.stops[arrival] if arrival >= 0 else len(self.steps)
        while step < stop:
            yield step
            step = self.stops[step]

    def beyond(self, step: int) -> range:
        return range(step, self.stops[step])
