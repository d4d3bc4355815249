"""How Sprouts positions are laid out: as text to keep, and as records to work on.

The text of a position is its lands, one after another; that of the empty position is empty.

    land     = regions, with END_REGION between them and END_LAND after the last
    region   = one byte that counts its untouched spots, then its other boundaries
    boundary = corners, then END_BOUNDARY
    corner   = ONE, TWO or a letter, after COLOUR_MARK + colour if the spot is not white

ONE and TWO are the spots `1` and `2` of the literature, with one corner and 2 lives or 1. A letter
is a spot with 1 life and two corners, and is local to its land. No byte but a land's last is
END_LAND, so a text splits at it.

Invariant: (lives + live spots) / 2 is at most MAX_SPOTS. No move raises that figure, and it bounds
the live spots of every later position, so nothing below can overflow.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numba
import numpy as np
from numba import types
from numpy.typing import NDArray

from gamesweep_kernels.sprouts.compact import inline

ONE, TWO, FIRST_LETTER = 1, 2, 3
COLOUR_MARK, END_BOUNDARY, END_REGION, END_LAND = 250, 253, 254, 255
WHITE, BLUE, RED = 0, 1, 2
EVERY_COLOUR = 1 << WHITE | 1 << BLUE | 1 << RED

MAX_SPOTS = 240
MAX_CORNERS = 512
MAX_TEXT = 4096
MAX_JOINS = MAX_CORNERS**2 // 2
MAX_SHARES = 1 << 30  # A join with more ways than this reports this many, and cannot be played.

# Untouched spots are only counted. A parent keeps two as models for the ends of a move: each has
# the same index as a spot, as a corner and as a boundary.
FIRST_ZERO, SECOND_ZERO, ZERO_MODELS = 0, 1, 2
NEW_SPOT = 2
FIRST_SPOT = 3
NO_SPOT = 255

# Numba records, whose fields are those of the dtypes below.
Boundary: TypeAlias = Any
Corner: TypeAlias = Any
Drawing: TypeAlias = Any
Join: TypeAlias = Any
Region: TypeAlias = Any
Work: TypeAlias = Any
Text: TypeAlias = NDArray[np.uint8]

# Numba's `int` leaves an unsigned field unsigned, and a variable that held both kinds, or a
# comparison between them, would go through floats.
signed: Callable[[Any], int] = np.int64  # type: ignore[assignment]


@inline
def span(part: Any) -> range:
    """The indices that a record with a `start` and a `stop` covers."""
    return range(signed(part.start), signed(part.stop))


@inline
def size(part: Any) -> int:
    return signed(part.stop) - signed(part.start)


def record(*fields: tuple[Any, ...]) -> np.dtype[np.void]:
    return np.dtype(list(fields), align=True)


SPOT = record(
    ("seen", np.int64),  # The serial number of the region that last counted its lives.
    ("corner", np.uint16),  # Its corner met last.
    ("lives", np.uint8),
    ("colour", np.uint8),
)
CORNER = record(
    ("key", np.uint64),  # A hash of its surroundings, or of its name once it has one.
    ("look", np.uint64),  # Equal on corners that a symmetry of the region may exchange.
    ("twin", np.uint16),  # The spot's other corner, or this one again.
    ("boundary", np.uint16),
    ("region", np.uint16),
    ("across", np.uint16),  # The twin's region.
    ("link", np.uint16, 2),  # How it is tied to the corners to come, walking each way.
    ("spot", np.uint8),
    ("token", np.uint8),  # As it is written, or 0 for a letter not yet named.
)
BOUNDARY = record(
    ("shape", np.uint64),  # A hash that ignores names, rotation and direction.
    ("rank", np.uint64, 2),  # Walking each way: the greatest hash of a rotation,
    ("first", np.uint16, 2),  # and the corner where that rotation starts.
    ("start", np.uint16),  # Its corners are start to stop − 1.
    ("stop", np.uint16),
    ("period", np.uint16),  # Turning it by this many corners changes nothing.
    ("axis", np.uint16),  # If it has a mirror, that takes its corner i to its corner axis − i.
    ("copies", np.uint16),  # On the first of a run of equal boundaries, their number; else 0.
    ("side", np.uint8),  # Where the move being played puts it.
)
REGION = record(
    ("shape", np.uint64),
    ("rank", np.uint64),  # A hash of its shape and its neighbours, greater for larger regions.
    ("start", np.uint16),  # Its boundaries, bar untouched spots, are start to stop − 1.
    ("stop", np.uint16),
    ("lives", np.uint16),
    ("zeros", np.uint8),  # Untouched spots.
    ("queued", np.bool_),
)
DRAWING = record(
    ("n_corners", np.int64),
    ("n_boundaries", np.int64),
    ("n_regions", np.int64),
    ("corners", CORNER, MAX_CORNERS),
    ("boundaries", BOUNDARY, MAX_CORNERS),
    ("regions", REGION, MAX_CORNERS),
)
# A line between corners x and y of a region. If it cuts the region, there are `shares` ways to
# deal the other boundaries between its two sides, and each is a move.
JOIN = record(("shares", np.uint32), ("region", np.uint16), ("x", np.uint16), ("y", np.uint16))
LAND = record(
    ("digest", np.uint64), ("start", np.uint16), ("stop", np.uint16), ("lives", np.uint16)
)
WORK = record(
    ("parent", DRAWING),
    ("child", DRAWING),
    ("spots", SPOT, 256),
    ("spot_of", np.uint8, 256),  # While reading: the spot of each letter, or 0.
    ("serial", np.int64),  # Of the region being drawn.
    ("last_spot", np.uint8),  # On the boundary being drawn.
    ("n_letters", np.int64),  # While writing a land: the letters named,
    ("n_queued", np.int64),  # the regions found,
    ("queue", np.uint16, MAX_CORNERS),
    ("order", np.uint16, MAX_CORNERS),  # and the boundaries of one region.
    ("n_lands", np.int64),  # The child as written.
    ("lands", LAND, MAX_SPOTS),
    ("text", np.uint8, MAX_TEXT),
    ("n_joins", np.int64),
    ("joins", JOIN, MAX_JOINS),
)

WORK_TYPE = numba.from_dtype(WORK)[::1]
TEXT_TYPE = types.uint8[::1]


def new_work() -> NDArray[np.void]:
    """Scratch space for one thread: an array whose one record is the `work` that helpers take."""
    return np.zeros(1, WORK)
