"""What the guide sees of a land: for each region, a list of small local features.

None depends on names, rotation or mirroring. A feature is an index below N_FEATURES, and each
group of them below starts where the last one stops.
"""

from gamesweep_kernels.sprouts.compact import helper, inline
from gamesweep_kernels.sprouts.layout import (
    Boundary,
    Corner,
    Region,
    Text,
    Work,
    signed,
    size,
    span,
)

_ONE, _TWO, _INNER, _OUTER, _N_SORTS = 0, 1, 2, 3, 4
_N_KINDS = _OUTER + 8  # A letter that leads out is told apart by the region beyond it.

UNTOUCHED = 0  # Counts once for each untouched spot, and is never listed.
_ZEROS = UNTOUCHED + 1  # Their number: 0 to 5, or else its remainder mod 3.
_LIVES = _ZEROS + 9  # 2 to 9 or more.
_LENGTH = _LIVES + 8  # Of a boundary: 1 to 6 or more.
_CORNER = _LENGTH + 6  # Its kind, on a boundary of length 1 to 4 or more.
_NEIGHBOURS = _CORNER + 4 * _N_KINDS  # The sorts of two corners in a row.
_PARALLEL = _NEIGHBOURS + _N_SORTS * (_N_SORTS + 1) // 2  # They lead to one region.
N_FEATURES = _PARALLEL + 3


@helper
def classify_regions(work: Work) -> None:
    """Set each parent region's `lives` and, as its `shape`, the kind of the letters into it."""
    parent = work.parent
    for number in range(parent.n_regions):
        region = parent.regions[number]
        lives, exits = 3 * region.zeros, 0
        for boundary in span(region):
            for index in span(parent.boundaries[boundary]):
                corner = parent.corners[index]
                corner.across = parent.corners[corner.twin].region
                exits += corner.across != number
                lives += work.spots[corner.spot].lives * (
                    corner.across != number or corner.twin >= index
                )
        region.lives = lives
        region.shape = _OUTER + _class(lives, exits, region.zeros)


@inline
def _class(lives: int, exits: int, zeros: int) -> int:
    if lives <= 3:
        return 2 * (lives - 2) + exits - 1
    if not zeros:
        return 5
    return 6 if lives == 4 else 7


@inline
def _kind(work: Work, corner: Corner, index: int) -> int:
    if corner.across != corner.region:
        return signed(work.parent.regions[corner.across].shape)
    if corner.twin != index:
        return _INNER
    return _ONE if work.spots[corner.spot].lives == 2 else _TWO


@helper
def list_features(work: Work, region: Region, features: Text) -> int:
    """Fill `features` for a classified region, and return their number."""
    zeros = signed(region.zeros)
    features[0] = _ZEROS + (zeros if zeros < 6 else 6 + zeros % 3)
    features[1] = _LIVES + min(signed(region.lives), 9) - 2
    count = 2
    for index in span(region):
        count = _list_boundary(work, work.parent.boundaries[index], features, count)
    return count


@inline
def _list_boundary(work: Work, boundary: Boundary, features: Text, count: int) -> int:
    corners, length = work.parent.corners, size(boundary)
    features[count] = _LENGTH + min(length, 6) - 1
    count += 1
    previous = corners[boundary.stop - 1]
    previous_sort = min(_kind(work, previous, boundary.stop - 1), _OUTER)
    for index in span(boundary):
        corner = corners[index]
        kind = _kind(work, corner, index)
        features[count] = _CORNER + (min(length, 4) - 1) * _N_KINDS + kind
        low, high = min(previous_sort, kind, _OUTER), max(previous_sort, min(kind, _OUTER))
        features[count + 1] = _NEIGHBOURS + high * (high + 1) // 2 + low
        if low == _OUTER and previous.across == corner.across and length > 1:
            features[count + 1] = _PARALLEL + min(length, 4) - 2
        count += 1 + (length > 1)
        previous, previous_sort = corner, min(kind, _OUTER)
    return count


@helper
def rough_moves(work: Work) -> float:
    """About how many moves the parent has."""
    parent, moves = work.parent, 0.0
    for number in range(parent.n_regions):
        region = parent.regions[number]
        corners = cuts = signed(region.zeros > 0)
        fusions, shares = signed(region.zeros > 1), (region.zeros + 1) / 2
        for index in span(region):
            length = size(parent.boundaries[index])
            fusions += corners * length
            cuts += length * (length + 1) // 2
            corners += length
            shares *= 2
        moves += fusions + shares * cuts
    return moves
