"""The arrays that these kernels pass, as Python and as Numba types."""

from typing import Any

import numpy as np
from numba import int32, int64
from numpy.typing import DTypeLike, NDArray

from gamesweep_kernels.jit import inline
from gamesweep_kernels.simd import aligned_empty

Masks = NDArray[np.int64]
Counts = NDArray[np.int32]

MASKS = int64[::1]
COUNTS = int32[::1]


class Workspace:
    """Memory that one batch leaves to the next. Fresh pages cost more than solving the batch.

    Results live in it too, so they last only until the workspace is used again.
    """

    def __init__(self) -> None:
        self._arrays: dict[tuple[str, DTypeLike], NDArray[Any]] = {}

    def empty(self, name: str, size: int, dtype: DTypeLike) -> NDArray[Any]:
        array = self._arrays.get((name, dtype))
        if array is None or len(array) < size:
            array = self._arrays[name, dtype] = aligned_empty(size, dtype)
        return array[:size]


@inline
def without_lowest(word: Any) -> Any:
    return word & (word - np.uint64(1))
