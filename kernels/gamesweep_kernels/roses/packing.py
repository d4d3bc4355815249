"""Parts of a slice, to and from a stream of bits with no gaps.

`runs` is int64[n, 2]: the first word of each part and the word past it, ascending. They are cut off
at the end of `marks`. `widths[i]` is how many bits of word i are positions, from 1 to 64. A stream
has one spare word at its end.
"""

import numpy as np
from numba import boolean, int32, int64, uint8, uint64
from numpy.typing import NDArray

from gamesweep_kernels.bits import trailing_zeros
from gamesweep_kernels.jit import kernel
from gamesweep_kernels.roses import Integers, Words

Widths = NDArray[np.uint8]

_ALL = np.uint64(2**64 - 1)
_ONE, _TOP_BIT, _WORD = np.uint64(1), np.uint64(63), np.uint64(64)
_PARTS = (uint64[::1], uint8[::1], int64[:, ::1])


@kernel(int64(*_PARTS, uint64[::1], int64))
def pack(marks: Words, widths: Widths, runs: Integers, stream: Words, bit: int) -> int:
    """Append the runs to a stream that is 0 from `bit` on, and return its new length in bits."""
    at, used = uint64(bit) // _WORD, uint64(bit) % _WORD
    pending = stream[at]
    for run in range(len(runs)):
        for i in range(uint64(runs[run, 0]), uint64(min(runs[run, 1], len(marks)))):
            pending |= marks[i] << used
            stream[at] = pending
            spilled = (marks[i] >> _ONE) >> (_TOP_BIT - used)
            used += widths[i]
            pending = spilled if used >= _WORD else pending
            at, used = at + used // _WORD, used % _WORD
    stream[at] = pending
    return int(at * _WORD + used)


@kernel(int64(*_PARTS, uint64[::1], int64))
def unpack(marks: Words, widths: Widths, runs: Integers, stream: Words, bit: int) -> int:
    """Overwrite the runs from a stream, from `bit` on, and return the first bit not read."""
    read = uint64(bit)
    for run in range(len(runs)):
        for i in range(uint64(runs[run, 0]), uint64(min(runs[run, 1], len(marks)))):
            at, used = read // _WORD, read % _WORD
            word = (stream[at] >> used) | ((stream[at + _ONE] << _ONE) << (_TOP_BIT - used))
            marks[i] = word & (_ALL >> (_WORD - widths[i]))
            read += widths[i]
    return int(read)


@kernel(int64(*_PARTS, boolean))
def find_first(marks: Words, widths: Widths, runs: Integers, marked: bool) -> int:
    """The bit of the first position in the runs that is marked, or that is not. -1 if none."""
    for run in range(len(runs)):
        for i in range(runs[run, 0], min(runs[run, 1], len(marks))):
            word = marks[i] if marked else marks[i] ^ (_ALL >> (_WORD - widths[i]))
            if word:
                return 64 * i + trailing_zeros(word)
    return -1


@kernel((int64[::1], int64[::1], int64[::1], int32[:, ::1]))
def list_positions(
    low: Integers, high: Integers, position: Integers, columns: NDArray[np.int32]
) -> None:
    """Fill columns[k] with heap k of successive positions, in the order of a stream.

    They are the sorted positions between `low` and `high`, starting at `position`, which is left
    at the next one.
    """
    for row in range(columns.shape[1]):
        for k in range(len(position)):
            columns[k, row] = position[k]
        k = len(position) - 1
        while k > 0 and position[k] == min(position[k - 1], high[k]):
            position[k] = low[k]
            k -= 1
        position[k] += 1
