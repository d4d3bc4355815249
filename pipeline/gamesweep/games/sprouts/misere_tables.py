"""The memory of a misère search: its arrays grow on demand, and are thinned at the limit."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamesweep_kernels.sprouts.misere import tables as layout
from gamesweep_kernels.sprouts.misere.tables import NONE, Tables, copy_index, copy_nodes

_FIRST_SIZE = 1 << 13
_SLOTS_A_CALL = 1 << 22
_LEAST_GAIN = 1.01
_INDEXED = ("lands", "trees", "sums")


class Memory:
    def __init__(self, limit_bytes: float) -> None:
        sizes = dict.fromkeys(Tables._fields, _FIRST_SIZE) | {"state": 1, "work": 1}
        sizes |= {f"{name}_index": 2 * _FIRST_SIZE for name in _INDEXED}
        self.tables = Tables(*(np.zeros(sizes[name], layout.DTYPES[name]) for name in sizes))
        self.state = self.tables.state[0]
        self.state["short"] = NONE
        self._limit_bytes = limit_bytes
        self._facts_when_thinned = 0
        self.tables.used[layout.LANDS] = 1  # The empty position, whose record is all zeros.

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self.tables)

    def grow(self) -> bool:
        """Enlarge the array that a kernel found short. False if the limit does not allow it."""
        which, self.state["short"] = int(self.state["short"]), NONE
        name, old = Tables._fields[which], self.tables[which]
        index = getattr(self.tables, f"{name}_index", old[:0])
        # The old array and the new are both held for a moment.
        affordable = (self._limit_bytes - self.nbytes) / (old.nbytes + index.nbytes)
        size = min(int(len(old) * min(affordable, 2)), layout.MAX_RECORDS)
        if size < 1.2 * len(old):
            return False
        new = _enlarged(old[:0] if name == "nodes" else old, size)
        if name == "nodes":
            _in_slices(copy_nodes, old, new)
        self.tables = self.tables._replace(**{name: new})
        if len(index):
            new_index = np.zeros(2 * size, np.uint64)
            _in_slices(copy_index, index, new_index)
            self.tables = self.tables._replace(**{f"{name}_index": new_index})
        return True

    def thin(self) -> bool:
        """Forget the path and most of what can be generated again. Lands get new numbers.

        False if so little was proved since the last time that the search would only go in circles.
        """
        self._drop_lands()
        nodes, used = self.tables.nodes, self.tables.used
        solved = (nodes["proof"] == 0) != (nodes["disproof"] == 0)
        if nodes.nbytes > self._limit_bytes / 4:
            kept = nodes[solved]
            nodes.view(np.uint8).fill(0)
            _in_slices(copy_nodes, kept, nodes)
            used[layout.NODES] = len(kept)
        used[[layout.EDGES, layout.TASKS, layout.FRAMES, layout.CHILDREN]] = 0
        before = self._facts_when_thinned
        self._facts_when_thinned = int(np.count_nonzero(solved) + used[layout.LANDS])
        return self._facts_when_thinned > _LEAST_GAIN * before

    def _drop_lands(self) -> None:
        """Keep those of which something is known."""
        used = self.tables.used
        text, lands = self.tables.text[: used[layout.TEXT]], self.tables.lands[: used[layout.LANDS]]
        self.tables = self.tables._replace(
            edges=np.zeros(_FIRST_SIZE, np.int32), lands_index=np.zeros(0, np.uint64)
        )
        known = (lands["tree"] != NONE) | (lands["losing"] != 0)
        lengths = np.diff(lands["start"], append=len(text))
        text, lands, lengths = text[np.repeat(known, lengths)], lands[known], lengths[known]
        lands["start"], lands["first_edge"] = np.cumsum(lengths) - lengths, NONE
        used[layout.TEXT], used[layout.LANDS] = len(text), len(lands)
        entries = lands["high"] & ~layout.LOW_HALF | np.arange(1, len(lands) + 1, dtype=np.uint64)
        text, lands = (_enlarged(kept, len(kept) + _FIRST_SIZE) for kept in (text, lands))
        index = np.zeros(2 * len(lands), np.uint64)
        _in_slices(copy_index, entries, index)
        self.tables = self.tables._replace(text=text, lands=lands, lands_index=index)


def _enlarged(old: NDArray[Any], size: int) -> NDArray[Any]:
    new = np.zeros(size, old.dtype)
    new.view(np.uint8)[: old.nbytes] = old.view(np.uint8)
    return new


def _in_slices(copy: Callable[[Any, Any], None], old: NDArray[Any], new: NDArray[Any]) -> None:
    for start in range(0, len(old), _SLOTS_A_CALL):
        copy(old[start : start + _SLOTS_A_CALL], new)
