"""The lines that can be drawn in the parent, bar those that a symmetry makes repeats."""

from gamesweep_kernels.sprouts.compact import helper, inline
from gamesweep_kernels.sprouts.layout import (
    FIRST_ZERO,
    MAX_SHARES,
    SECOND_ZERO,
    Boundary,
    Region,
    Work,
    signed,
    size,
    span,
)
from gamesweep_kernels.sprouts.symmetry import (
    find_symmetries,
    mirror_cuts_first,
    mirror_fuses_first,
)


@helper
def list_joins(work: Work, usable: int, loops: bool) -> int:
    """Fill `work.joins`, and return their number.

    Bit c of `usable` says that the player may use spots of colour c. Without `loops` no line may
    have both ends at one spot. Equal boundaries are dealt by count, never by subset.
    """
    parent = work.parent
    work.n_joins = 0
    for index in range(parent.n_regions):
        region = parent.regions[index]
        _list_region(work, index, find_symmetries(work, region))
    kept = 0
    for index in range(work.n_joins):
        join = work.joins[index]
        x, y = parent.corners[join.x].spot, parent.corners[join.y].spot
        allowed = usable >> work.spots[x].colour & usable >> work.spots[y].colour & 1
        if allowed and (x != y or (loops and work.spots[x].lives > 1)):
            work.joins[kept] = join
            kept += 1
    work.n_joins = kept
    return kept


@inline
def _list_region(work: Work, index: int, mirrored: bool) -> None:
    parent = work.parent
    region = parent.regions[index]
    for first in span(region):
        boundary = parent.boundaries[first]
        if boundary.copies:
            _list_cuts(work, index, first, mirrored)
            for second in range(first + 1, region.stop):
                if second == first + 1 or parent.boundaries[second].copies:
                    _list_fusions(work, index, boundary, parent.boundaries[second], mirrored)
            if region.zeros:
                _list_fusions(work, index, boundary, parent.boundaries[FIRST_ZERO], mirrored)
    if region.zeros:
        _list_cuts(work, index, FIRST_ZERO, False)
    if region.zeros > 1:
        _add(work, index, FIRST_ZERO, SECOND_ZERO, 1)


@helper
def _list_fusions(
    work: Work, region: int, first: Boundary, second: Boundary, mirrored: bool
) -> None:
    for i in range(signed(first.period)):
        for j in range(signed(second.period)):
            if not (mirrored and mirror_fuses_first(first, i, second, j)):
                _add(work, region, first.start + i, second.start + j, 1)


@helper
def _list_cuts(work: Work, region: int, cut: int, mirrored: bool) -> None:
    parent = work.parent
    boundary = parent.boundaries[cut]
    length = size(boundary)
    shares = _count_shares(work, parent.regions[region], cut)
    for i in range(signed(boundary.period)):
        for j in range(i, length):
            if not (mirrored and mirror_cuts_first(boundary, i, j)):
                x, y = boundary.start + i, boundary.start + j
                # Shares k and shares − 1 − k are complements: one will do if the sides are alike.
                alike = length == 1 or (length == 2 and x != y and _one_dies(work, x, y))
                _add(work, region, x, y, (shares + 1) // 2 if alike else shares)


@inline
def _one_dies(work: Work, x: int, y: int) -> bool:
    corners = work.parent.corners
    return bool(min(work.spots[corners[x].spot].lives, work.spots[corners[y].spot].lives) == 1)


@inline
def _count_shares(work: Work, region: Region, cut: int) -> int:
    shares = 1 + signed(region.zeros) - (cut == FIRST_ZERO)
    for index in span(region):
        others = signed(work.parent.boundaries[index].copies) - (index == cut)
        shares = min(shares * (others + 1), 2 * MAX_SHARES)
    return shares


@inline
def _add(work: Work, region: int, x: int, y: int, shares: int) -> None:
    join = work.joins[work.n_joins]
    join.region, join.x, join.y, join.shares = region, x, y, min(shares, MAX_SHARES)
    work.n_joins += 1


@inline
def count_moves(work: Work) -> int:
    """The number of moves listed. If it reaches MAX_SHARES, it may be too low."""
    total = 0
    for index in range(work.n_joins):
        total += work.joins[index].shares
    return total
