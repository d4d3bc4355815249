"""Symmetries of a parent's region that are cheap to see, so that equal moves are tried once.

Each one is found by exact comparison and fixes the rest of the position. Missing one costs time.
"""

from gamesweep_kernels.sprouts.compact import helper, inline
from gamesweep_kernels.sprouts.layout import (
    MAX_CORNERS,
    Boundary,
    Drawing,
    Region,
    Work,
    size,
    span,
)

AHEAD, BEHIND = 0, 1


@helper
def find_symmetries(work: Work, region: Region) -> bool:
    """Set each boundary's `period`, `axis` and `copies`. Say whether all of them have a mirror."""
    parent = work.parent
    mirrored = True
    leader = parent.boundaries[region.start]
    for index in span(region):
        boundary = parent.boundaries[index]
        _describe_corners(work, boundary)
        boundary.period = 1 if _is_lens(work, boundary) else _period(parent, boundary)
        mirrored = mirrored and _find_axis(parent, boundary)
        boundary.copies = 0
        if not _matches(parent, leader, boundary, 0):
            leader = boundary
        leader.copies += 1
    return mirrored


@inline
def _describe_corners(work: Work, boundary: Boundary) -> None:
    """A letter that leads out of the boundary looks like no other corner."""
    corners = work.parent.corners
    length = size(boundary)
    for index in span(boundary):
        corner = corners[index]
        spot = work.spots[corner.spot]
        if corners[corner.twin].boundary == corner.boundary:
            corner.look = MAX_CORNERS + 4 * spot.lives + spot.colour
            corner.link[AHEAD] = (corner.twin + length - index) % length
            corner.link[BEHIND] = (index + length - corner.twin) % length
        else:
            corner.look = index
            corner.link[AHEAD] = corner.link[BEHIND] = 0


@inline
def _is_lens(work: Work, boundary: Boundary) -> bool:
    """Whether it is `AB`, with `AB` for its other side too. Then A and B can change places."""
    parent = work.parent
    if size(boundary) != 2:
        return False
    a, b = parent.corners[boundary.start], parent.corners[boundary.start + 1]
    behind = parent.corners[a.twin].boundary
    return bool(
        behind != a.boundary
        and behind == parent.corners[b.twin].boundary
        and size(parent.boundaries[behind]) == 2
        and work.spots[a.spot].colour == work.spots[b.spot].colour
    )


@inline
def _period(parent: Drawing, boundary: Boundary) -> int:
    length = size(boundary)
    for turn in range(1, length // 2 + 1):
        if _matches(parent, boundary, boundary, turn):
            return turn
    return length


@inline
def _matches(parent: Drawing, boundary: Boundary, other: Boundary, turn: int) -> bool:
    """Whether `other`, turned by so many corners, looks like `boundary`."""
    length = size(boundary)
    if length != size(other):
        return False
    for offset in range(length):
        corner = parent.corners[boundary.start + offset]
        image = parent.corners[other.start + (offset + turn) % length]
        if corner.look != image.look or corner.link[AHEAD] != image.link[AHEAD]:
            return False
    return True


@inline
def _find_axis(parent: Drawing, boundary: Boundary) -> bool:
    length = size(boundary)
    for axis in range(length):
        for offset in range(length):
            corner = parent.corners[boundary.start + offset]
            image = parent.corners[boundary.start + (axis - offset) % length]
            if corner.look != image.look or corner.link[AHEAD] != image.link[BEHIND]:
                break
        else:
            boundary.axis = axis
            return True
    return False


@inline
def mirror_fuses_first(first: Boundary, i: int, second: Boundary, j: int) -> bool:
    """Whether the mirror image of a line between two boundaries, at offsets i and j, is earlier."""
    return bool(((first.axis - i) % first.period, (second.axis - j) % second.period) < (i, j))


@inline
def mirror_cuts_first(boundary: Boundary, i: int, j: int) -> bool:
    """Whether the mirror image of a line between offsets i ≤ j of one boundary is earlier."""
    length = size(boundary)
    a, b = (boundary.axis - i) % length, (boundary.axis - j) % length
    low = min(a, b) % boundary.period
    return bool((low, low + abs(a - b)) < (i, j))
