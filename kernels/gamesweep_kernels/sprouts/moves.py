"""Playing a move: from the parent drawing to the child.

A line from corner x to corner y gets a new spot z. With U and V for runs of corners:

- two boundaries xU and yV fuse into x U x z y V y z;
- one boundary xUyV cuts its region in two, one with x U y z and one with y V x z.

Dead spots and doubled corners vanish as they are drawn, so these two rules cover loops too.
"""

from gamesweep_kernels.sprouts.compact import helper, inline
from gamesweep_kernels.sprouts.layout import (
    FIRST_ZERO,
    NEW_SPOT,
    ZERO_MODELS,
    Join,
    Region,
    Work,
    signed,
    span,
)
from gamesweep_kernels.sprouts.simplify import (
    add_corners,
    add_spot,
    close_boundary,
    close_region,
    copy_boundary,
    copy_regions,
)

_INSIDE, _OUTSIDE, _NEITHER = 0, 1, 2


@helper
def play(work: Work, index: int, share: int, colour: int) -> None:
    """Draw the child that `work.joins[index]` leaves, given a share and the new spot's colour."""
    join, corners = work.joins[index], work.parent.corners
    x, y = corners[join.x], corners[join.y]
    work.spots[NEW_SPOT].lives, work.spots[NEW_SPOT].colour = 1, colour
    work.spots[x.spot].lives -= 1
    work.spots[y.spot].lives -= 1
    copy_regions(work, join.region)
    if x.boundary == y.boundary:
        _cut(work, join, share)
    else:
        _fuse(work, join)
    work.spots[x.spot].lives += 1
    work.spots[y.spot].lives += 1


@inline
def _fuse(work: Work, join: Join) -> None:
    parent = work.parent
    region = parent.regions[join.region]
    zeros = signed(region.zeros)
    for index in span(region):
        parent.boundaries[index].side = _INSIDE
    for end in (signed(join.x), signed(join.y)):
        parent.boundaries[parent.corners[end].boundary].side = _NEITHER
        zeros -= end < ZERO_MODELS
        _walk(work, end, end, True)
    _finish_side(work, region, _INSIDE, zeros)


@inline
def _cut(work: Work, join: Join, share: int) -> None:
    region = work.parent.regions[join.region]
    x, y = signed(join.x), signed(join.y)
    zeros = signed(region.zeros) - (x == FIRST_ZERO)
    inside = share % (zeros + 1)
    _deal(work, region, work.parent.corners[x].boundary, share // (zeros + 1))
    _walk(work, x, y, False)
    _finish_side(work, region, _INSIDE, inside)
    _walk(work, y, x, True)
    _finish_side(work, region, _OUTSIDE, zeros - inside)


@inline
def _deal(work: Work, region: Region, cut: int, share: int) -> None:
    """Each digit of `share`, in mixed radix, says how many of a run of equals go inside."""
    inside = 0
    for index in span(region):
        boundary = work.parent.boundaries[index]
        if boundary.copies:
            radix = signed(boundary.copies) + (index != cut)
            share, inside = share // radix, share % radix
        if index == cut:
            boundary.side = _NEITHER
        else:
            boundary.side = _INSIDE if inside > 0 else _OUTSIDE
            inside -= 1


@helper
def _walk(work: Work, first: int, last: int, wraps: bool) -> None:
    """Draw the corners `first` to `last`, by the end of their boundary if `wraps`, and then z."""
    if wraps:
        boundary = work.parent.boundaries[work.parent.corners[first].boundary]
        add_corners(work, first, boundary.stop)
        first = boundary.start
    add_corners(work, first, last + 1)
    add_spot(work, NEW_SPOT)


@helper
def _finish_side(work: Work, region: Region, side: int, zeros: int) -> None:
    close_boundary(work)
    for index in span(region):
        if work.parent.boundaries[index].side == side:
            copy_boundary(work, work.parent.boundaries[index])
    close_region(work, zeros)
