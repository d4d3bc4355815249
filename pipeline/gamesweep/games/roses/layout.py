"""Where the positions of a box lie in a slice. `gamesweep_kernels.roses` describes the layout."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gamesweep.games.roses.box import Box, Heaps
from gamesweep_kernels.roses import Integers


class Layout:
    """The layout that all slices of a box share. The box has two colours or more."""

    def __init__(self, box: Box) -> None:
        self.box = box
        heaps = np.arange(box.high[1] + 1)
        self.starts = np.zeros((len(box.low) - 2, len(heaps) + 1), np.int64)
        sizes = np.minimum(heaps, box.high[-1]) // 64 + 1
        for level in reversed(range(len(self.starts))):
            inside = (heaps >= box.low[level + 1]) & (heaps <= box.high[level + 1])
            sizes = self.starts[level, 1:] = np.cumsum(sizes * inside)
        self._sizes = sizes

    def words(self, largest: int) -> int:
        """The size of a slice."""
        return int(self._sizes[min(largest, self.box.high[1])])

    def bit_of(self, position: Heaps) -> int:
        word = sum(int(self.starts[level, heap]) for level, heap in enumerate(position[1:-1]))
        return 64 * word + position[-1]

    def position_at(self, largest: int, bit: int) -> Heaps:
        heaps = [largest]
        for starts in self.starts:
            heaps.append(int(starts.searchsorted(bit // 64, "right")) - 1)
            bit -= 64 * int(starts[heaps[-1]])
        return (*heaps, bit)

    def runs(self, part: Box) -> Integers:
        """The runs of words that hold a part of the box, which must be made of whole rows."""
        narrowed = [
            level
            for level in range(len(self.starts))
            if part.low[level + 1] > self.box.low[level + 1]
            or part.high[level + 1] < min(self.box.high[level + 1], part.high[level])
        ]
        if not narrowed:
            return np.array([[0, self.words(part.high[0])]])
        blocks, heaps = np.zeros(1, np.int64), np.array([part.high[0]])
        for level in range(narrowed[-1]):
            parts = np.minimum(heaps, part.high[level + 1]) - part.low[level + 1] + 1
            within = np.arange(parts.sum()) - np.repeat(parts.cumsum() - parts, parts)
            heaps = part.low[level + 1] + within
            blocks = np.repeat(blocks, parts) + self.starts[level, heaps]
        starts, k = self.starts[narrowed[-1]], narrowed[-1] + 1
        ends = starts[np.minimum(heaps, part.high[k]) + 1]
        return np.column_stack([blocks + starts[part.low[k]], blocks + ends])

    def widths(self, largest: int) -> NDArray[np.uint8]:
        """How many positions each word of a slice holds."""
        return self._shared_widths if len(self.starts) else self._row_widths(largest)

    def _row_widths(self, heap: int) -> NDArray[np.uint8]:
        full, rest = divmod(min(heap, self.box.high[-1]), 64)
        widths = np.full(full + 1, 64, np.uint8)
        widths[full] = rest + 1
        return widths

    @cached_property
    def _shared_widths(self) -> NDArray[np.uint8]:
        ranges = [
            range(low, high + 1) for low, high in zip(self.box.low, self.box.high, strict=True)
        ]
        block = np.concatenate([self._row_widths(heap) for heap in ranges[-2]])
        for level in reversed(range(1, len(self.starts))):
            block = np.concatenate(
                [block[: self.starts[level, heap + 1]] for heap in ranges[level]]
            )
        return block
