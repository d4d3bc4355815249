"""Drawing the child, a corner at a time, and simplifying it on the way.

Each step keeps the whole game tree, so all hold in misère and partizan play too:

1. dead spots are erased, and so are the boundaries that this empties;
2. two neighbouring corners of one spot fold into one;
3. a region with fewer than 2 lives goes;
4. a region with at most 3 lives gets one boundary, with each spot on it once.

A letter left with one corner is then a `2`, with no more ado.
"""

from gamesweep_kernels.sprouts.compact import helper, inline
from gamesweep_kernels.sprouts.layout import NO_SPOT, Boundary, Region, Work, signed, span


@inline
def clear_child(work: Work) -> None:
    child = work.child
    child.n_corners = child.n_boundaries = child.n_regions = 0
    child.regions[0].start = child.boundaries[0].start = 0
    work.last_spot = NO_SPOT


@inline
def add_spot(work: Work, spot: int) -> None:
    """Add a corner to the open boundary."""
    child = work.child
    lives, corner = work.spots[spot].lives, child.corners[child.n_corners]
    corner.spot, corner.token = spot, 3 - lives
    child.n_corners += (lives > 0) & (spot != work.last_spot)
    work.last_spot = spot if lives else work.last_spot


@inline
def add_corners(work: Work, start: int, stop: int) -> None:
    """Add the parent's corners start to stop − 1 to the open boundary."""
    for index in range(start, stop):
        add_spot(work, work.parent.corners[index].spot)


@inline
def close_boundary(work: Work) -> None:
    child = work.child
    boundary = child.boundaries[child.n_boundaries]
    start, stop = signed(boundary.start), child.n_corners
    if stop == start:
        return
    stop -= (stop - start > 1) & (child.corners[start].spot == work.last_spot)
    work.last_spot = NO_SPOT
    child.n_boundaries += 1
    child.n_corners = boundary.stop = child.boundaries[child.n_boundaries].start = stop


@inline
def copy_boundary(work: Work, boundary: Boundary) -> None:
    add_corners(work, boundary.start, boundary.stop)
    close_boundary(work)


@helper
def close_region(work: Work, zeros: int) -> None:
    """The boundaries closed since the last region make a new one, with so many untouched spots."""
    child = work.child
    region = child.regions[child.n_regions]
    first = child.boundaries[region.start].start
    lives = 3 * zeros + _count_lives(work, first)
    if lives < 2:
        child.n_corners, child.n_boundaries = first, region.start
        return
    if lives <= 3 and not zeros:
        _gather(work, region, first)
    child.n_regions += 1
    region.stop = child.regions[child.n_regions].start = child.n_boundaries
    region.lives, region.zeros = lives, zeros


@inline
def _next_serial(work: Work) -> int:
    work.serial += 1
    return signed(work.serial)


@inline
def _count_lives(work: Work, first: int) -> int:
    """The lives of the spots from corner `first` on, each counted once."""
    serial, lives = _next_serial(work), 0
    for index in range(first, work.child.n_corners):
        spot = work.spots[work.child.corners[index].spot]
        lives += spot.lives * (spot.seen != serial)
        spot.seen = serial
    return lives


@inline
def _gather(work: Work, region: Region, first: int) -> None:
    child = work.child
    serial, stop = _next_serial(work), first
    for index in range(first, child.n_corners):
        number = child.corners[index].spot
        child.corners[stop].spot, child.corners[stop].token = number, child.corners[index].token
        stop += work.spots[number].seen != serial
        work.spots[number].seen = serial
    child.n_boundaries = region.start + 1
    child.boundaries[region.start].stop = child.boundaries[child.n_boundaries].start = stop
    child.n_corners = stop


@helper
def copy_regions(work: Work, but: int) -> None:
    """Start the child with all the parent's regions but one, or with all if `but` is −1."""
    parent = work.parent
    clear_child(work)
    for index in range(parent.n_regions):
        if index != but:
            region = parent.regions[index]
            for boundary in span(region):
                copy_boundary(work, parent.boundaries[boundary])
            close_region(work, region.zeros)
