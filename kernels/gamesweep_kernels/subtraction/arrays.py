"""The arrays that these kernels pass, as Python and as Numba types."""

from typing import Any

import numpy as np
from numba import int32, int64
from numpy.typing import NDArray

from gamesweep_kernels.jit import inline

Masks = NDArray[np.int64]
Counts = NDArray[np.int32]

MASKS = int64[::1]
COUNTS = int32[::1]


@inline
def without_lowest(word: Any) -> Any:
    return word & (word - np.uint64(1))
