"""The partial order on values."""

from gamesweep_kernels.jit import helper, inline
from gamesweep_kernels.partizan.layout import (
    FORM_BITS,
    FORM_MASK,
    GRID,
    LEFT,
    RIGHT,
    Table,
    form_of,
    lower,
    number_of,
    option,
    upper,
)
from gamesweep_kernels.partizan.slots import KEY, VALUE, mix

_NO, _YES, _OPEN = 0, 1, 2
_PRIME = 0x2545F491


@inline
def _slot(table: Table, g: int, h: int) -> int:
    """g ≤ h and h ≤ g are often asked in turn, so their slots are neighbours."""
    first, second = g & FORM_MASK, h & FORM_MASK
    pair = min(first, second) << FORM_BITS | max(first, second)
    spread = mix(pair + (number_of(h) - number_of(g)) // GRID * _PRIME)
    return (spread << 1 | (first > second)) & (len(table.order) - 1)


@inline
def _at_a_glance(table: Table, g: int, h: int) -> int:
    if number_of(g) > number_of(h):
        return _NO
    if (g ^ h) & FORM_MASK == 0 or upper(table, g) <= lower(table, h):
        return _YES
    if upper(table, g) > upper(table, h) or lower(table, g) > lower(table, h):
        return _NO
    slot = _slot(table, g, h)
    entry = table.order[slot, KEY]
    if entry >> 1 == g & FORM_MASK and table.order[slot, VALUE] == h - number_of(g):
        return entry & 1  # type: ignore[no-any-return]
    return _OPEN


@inline
def _objection(table: Table, g: int, h: int, place: int) -> tuple[int, int]:
    lefts = form_of(table, g).counts[LEFT]
    if place < lefts:
        return h, option(table, g, LEFT, lefts - 1 - place)
    return option(table, h, RIGHT, place - lefts), g


@helper
def _search(table: Table, g: int, h: int) -> bool:
    """Whether g ≤ h, where a glance does not tell: no objection, h ≤ g^L or h^R ≤ g, holds."""
    work = table.work[0]
    depth, answer = 0, _OPEN
    while True:
        if answer == _OPEN:
            work.comparisons[depth].g, work.comparisons[depth].h = g, h
            work.comparisons[depth].next = 0
            depth += 1
        elif depth == 0:
            return answer == _YES
        top = work.comparisons[depth - 1]
        objections = form_of(table, top.g).counts[LEFT] + form_of(table, top.h).counts[RIGHT]
        if answer == _YES or top.next == objections:
            answer = _NO if answer == _YES else _YES
            slot = _slot(table, top.g, top.h)
            table.order[slot, KEY] = (top.g & FORM_MASK) << 1 | answer
            table.order[slot, VALUE] = top.h - number_of(top.g)
            depth -= 1
        else:
            g, h = _objection(table, top.g, top.h, top.next)
            top.next += 1
            work.effort += 1
            answer = _at_a_glance(table, g, h)


@inline
def no_better(table: Table, side: int, g: int, h: int) -> bool:
    """Whether the player on that side likes g at most as well as h."""
    less, more = (h, g) if side else (g, h)
    answer = _at_a_glance(table, less, more)  # Most end here, and spare a call.
    return _search(table, less, more) if answer == _OPEN else answer == _YES
