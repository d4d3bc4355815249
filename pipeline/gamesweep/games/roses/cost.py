"""What the kernel will spend on a box, worked out without running it."""

from math import log10

from gamesweep.games.roses.box import Box
from gamesweep.games.roses.plain import Convention

MEMORY_LIMIT = 4 * 2**30  # For one solve, or one shard.

_SECONDS_A_SLICE = 3e-5
_SECONDS_A_WORD = 4e-9
_SECONDS_A_WORD_AND_COLOUR = 4e-10
_WORKING_SLICES = 2


def _words(box: Box) -> int:
    """About how many words hold a box: one for each row, and more for the long ones."""
    rows = Box(box.low[:-1], box.high[:-1]).count()
    return rows + (box.count() // 64 if box.high[-1] >= 64 else 0)


def _planes(box: Box, convention: Convention) -> int:
    """Nim values have stayed under about three for each size of heap in a position."""
    return min(3 * min(len(box.high), box.high[0]), 24) + 1 if convention.nim else 1


def seconds(box: Box, convention: Convention) -> float:
    a_word = _SECONDS_A_WORD + _SECONDS_A_WORD_AND_COLOUR * len(box.high)
    slices = box.high[0] - box.low[0] + 1
    return _planes(box, convention) * (_words(box) * a_word + slices * _SECONDS_A_SLICE)


def memory(box: Box, convention: Convention) -> int:
    """Bytes for the slices of a box and its halo."""
    last_slice = box.with_halo().with_range(0, box.high[0], box.high[0])
    return 8 * _words(last_slice) * (_planes(box, convention) + _WORKING_SLICES)


def roughly(number: int) -> str:
    """A count of any size, as in `1,234` or `9.9e10`."""
    if number < 10**7:
        return f"{number:,}"
    exponent = int(log10(number) + 0.002)  # 9.96 rounds up to the next power.
    return f"{number / 10**exponent:.1f}e{exponent}"
