"""The princess and the roses, 64 positions to a word.

Heaps are listed largest first. A *slice* holds the positions with one largest heap, a bit each,
in lexicographic order. A *row* runs along the smallest heap, from 0, and starts a new word. Each
heap in between is a *level*: fixing the heaps above level k leaves a *block* of that level.

Every block of a level has the same layout, and a block under a smaller heap is a prefix of one
under a larger heap. So one table describes them all: `starts[k, v]` is the number of words that a
block of level k spends on heaps less than v. Bits that stand for no position are 0.
"""

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.uint64]
Integers = NDArray[np.int64]
