"""From the child drawing to text: split it into lands, and give each a canonical name.

The name does not depend on the order of regions and boundaries, on where a boundary starts, on the
letters, or on which way round each *region* is read. (Mirroring one boundary alone would change the
game.) Every choice among those goes to the greatest hash of what the corners see around them. Where
unlike choices tie, a land can get two names: that costs time, and never a wrong answer.
"""

import numpy as np

from gamesweep_kernels.sprouts.compact import helper, inline
from gamesweep_kernels.sprouts.hashing import ODD, Hash, digest, mix
from gamesweep_kernels.sprouts.layout import (
    COLOUR_MARK,
    END_BOUNDARY,
    END_LAND,
    END_REGION,
    FIRST_LETTER,
    WHITE,
    Boundary,
    Corner,
    Drawing,
    Region,
    Work,
    signed,
    size,
    span,
)
from gamesweep_kernels.sprouts.symmetry import AHEAD, BEHIND

_RANK_BITS = np.uint64(54)
_RANK_NOISE = np.uint64(20)  # Leaves room for one term from each corner.


@helper
def canonize(work: Work) -> None:
    """Write the child into `work.text`, as the lands `work.lands[: work.n_lands]`.

    A land starts at its region of highest rank. Letters are named as they are written, and the
    regions behind them join a queue; the land ends when that is empty.
    """
    child = work.child
    _place_corners(work)
    for index in range(child.n_regions):
        _shape_region(work, child.regions[index])
    for index in range(child.n_boundaries):
        _key_corners(child, child.boundaries[index])
    work.n_lands = at = written = 0
    while written < child.n_regions:
        at = _write_land(work, _highest_region(child), at)
        written += work.n_queued


@inline
def _place_corners(work: Work) -> None:
    child = work.child
    for number in range(child.n_regions):
        region = child.regions[number]
        for boundary in span(region):
            for index in span(child.boundaries[boundary]):
                corner = child.corners[index]
                corner.region, corner.boundary = number, boundary
                work.spots[corner.spot].corner = index


@inline
def _shape_region(work: Work, region: Region) -> None:
    shape, n_corners = np.uint64(region.zeros), 0
    for index in span(region):
        boundary = work.child.boundaries[index]
        _shape_boundary(work, boundary)
        shape += boundary.shape
        n_corners += size(boundary)
    region.shape = mix(shape)
    region.rank = np.uint64(n_corners) << _RANK_BITS | region.shape >> _RANK_NOISE
    region.queued = False


@inline
def _shape_boundary(work: Work, boundary: Boundary) -> None:
    """Pair the corners. Taken in ascending order, each finds its twin in its spot's `corner`."""
    corners = work.child.corners
    length, shape = size(boundary), np.uint64(0)
    for index in span(boundary):
        corner = corners[index]
        spot = work.spots[corner.spot]
        twin = signed(spot.corner)
        spot.corner, corner.twin, corner.across = index, twin, corners[twin].region
        within = corners[twin].boundary == corner.boundary
        gap = (twin - index + (twin < index) * length) * within
        corner.link[AHEAD], corner.link[BEHIND] = 2 * gap, 2 * (length - gap) * (gap > 0)
        corner.token *= twin == index
        corner.look = mix(1 + corner.token + 4 * spot.colour + 16 * gap * (length - gap))
        shape += corner.look
    boundary.shape = mix(shape)


@inline
def _key_corners(child: Drawing, boundary: Boundary) -> None:
    """A corner's key covers its neighbours, its boundary and its region. Ranks gain the keys."""
    corners = child.corners
    previous = corners[boundary.stop - 1]
    surroundings = boundary.shape + child.regions[previous.region].shape
    for index in span(boundary):
        corner = corners[index]
        following = corners[index + 1 if index + 1 < boundary.stop else signed(boundary.start)]
        corner.key = mix(surroundings + corner.look * ODD + previous.look + following.look)
        child.regions[corner.across].rank += corner.key >> _RANK_NOISE
        parallel = previous.across == corner.across
        previous.link[AHEAD] += parallel
        corner.link[BEHIND] += parallel
        previous = corner


@inline
def _highest_region(child: Drawing) -> int:
    best, best_rank = 0, np.uint64(0)
    for index in range(child.n_regions):
        region = child.regions[index]
        if not region.queued and region.rank >= best_rank:
            best, best_rank = index, region.rank
    return best


@inline
def _write_land(work: Work, first_region: int, at: int) -> int:
    land = work.lands[work.n_lands]
    land.start = at
    work.n_letters = work.n_queued = lives = done = 0
    _enqueue(work, first_region)
    while done < work.n_queued:
        region = work.child.regions[work.queue[done]]
        done += 1
        lives += region.lives
        way = _arrange(work, region)
        work.text[at] = region.zeros
        at += 1
        for place in range(size(region)):
            at, shared = _write_boundary(work, work.child.boundaries[work.order[place]], way, at)
            lives -= shared
        work.text[at] = END_REGION
        at += 1
    work.text[at - 1] = END_LAND
    land.stop, land.lives, land.digest = at, lives, digest(work.text, land.start, at)
    work.n_lands += 1
    return at


@inline
def _enqueue(work: Work, index: int) -> None:
    region = work.child.regions[index]
    work.queue[work.n_queued] = index
    work.n_queued += not region.queued
    region.queued = True


@inline
def _arrange(work: Work, region: Region) -> int:
    """Choose the way to read a region, and sort its boundaries into `work.order`."""
    boundaries = work.child.boundaries
    ahead = behind = np.uint64(0)
    for index in span(region):
        _choose_rotations(work.child, boundaries[index])
        ahead += boundaries[index].rank[AHEAD]
        behind += boundaries[index].rank[BEHIND]
    way = AHEAD if ahead >= behind else BEHIND
    for index in span(region):
        place = index - signed(region.start)
        while place and boundaries[work.order[place - 1]].rank[way] < boundaries[index].rank[way]:
            work.order[place] = work.order[place - 1]
            place -= 1
        work.order[place] = index
    return way


@inline
def _seen_from(child: Drawing, corner: Corner, way: int) -> Hash:
    beyond = child.corners[corner.twin].key + child.regions[corner.across].rank
    return beyond + np.uint64(corner.link[way]) * ODD


@inline
def _choose_rotations(child: Drawing, boundary: Boundary) -> None:
    """Roll a polynomial hash round the boundary, both ways at once, and keep the greatest."""
    start, last = signed(boundary.start), signed(boundary.stop) - 1
    ahead = behind = np.uint64(0)
    power = np.uint64(1)
    for step in range(last - start + 1):
        ahead = ahead * ODD + _seen_from(child, child.corners[start + step], AHEAD)
        behind = behind * ODD + _seen_from(child, child.corners[last - step], BEHIND)
        power *= ODD
    best_ahead, best_behind = (ahead, start), (behind, last)
    to_the_back = np.uint64(1) - power
    for step in range(last - start):
        ahead = ahead * ODD + to_the_back * _seen_from(child, child.corners[start + step], AHEAD)
        behind = behind * ODD + to_the_back * _seen_from(child, child.corners[last - step], BEHIND)
        if ahead > best_ahead[0]:
            best_ahead = (ahead, start + step + 1)
        if behind > best_behind[0]:
            best_behind = (behind, last - step - 1)
    boundary.rank[AHEAD], boundary.first[AHEAD] = mix(best_ahead[0]), best_ahead[1]
    boundary.rank[BEHIND], boundary.first[BEHIND] = mix(best_behind[0]), best_behind[1]


@inline
def _write_boundary(work: Work, boundary: Boundary, way: int, at: int) -> tuple[int, int]:
    """Returns where the text stops, and how many new letters lead to another region."""
    corners = work.child.corners
    start, length = signed(boundary.start), size(boundary)
    offset, step = boundary.first[way] - start, 1 if way == AHEAD else length - 1
    shared = 0
    for _ in range(length):
        corner = corners[start + offset]
        if not corner.token:
            corner.token = corners[corner.twin].token = FIRST_LETTER + work.n_letters
            corner.key = mix(corner.token)
            work.n_letters += 1
            shared += corner.across != corner.region
            _enqueue(work, corner.across)
        colour = work.spots[corner.spot].colour
        if colour != WHITE:
            work.text[at] = COLOUR_MARK + colour
            at += 1
        work.text[at] = corner.token
        at += 1
        offset += step - length * (offset + step >= length)
    work.text[at] = END_BOUNDARY
    return at + 1, shared
