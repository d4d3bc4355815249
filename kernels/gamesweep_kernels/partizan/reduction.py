"""From the options in `work.sides` to a canonical form."""

import numpy as np

from gamesweep_kernels.jit import helper, inline
from gamesweep_kernels.partizan.layout import (
    FORM_MASK,
    GRID,
    HAIR,
    INFINITY,
    LEFT,
    MAX_OPTIONS,
    ONE,
    RIGHT,
    UNKNOWN,
    Table,
    Work,
    form_of,
    lower,
    negative,
    number_of,
    option,
    upper,
)
from gamesweep_kernels.partizan.order import no_better
from gamesweep_kernels.partizan.slots import EMPTY, KEY, VALUE, mix

# The most that one call of `reduced` adds to a table.
NEW_FORMS = 3
NEW_OPTIONS = NEW_FORMS * 2 * MAX_OPTIONS

# Not literals, for each of which Numba would compile the callee again.
_PRUNE, _KEEP_ALL = np.bool_(True), np.bool_(False)


@inline
def add_option(work: Work, side: int, value: int) -> None:
    if work.counts[side] == MAX_OPTIONS:
        work.overflow = True
    else:
        work.sides[side, work.counts[side]] = value
        work.counts[side] += 1


@helper
def reduced(table: Table) -> int:
    """The value of the game whose options are in `work.sides`, which it overwrites.

    A game with no dominated option is kept as a form even if it has reversible ones, so that it can
    be compared like any other, and is reduced only once.
    """
    work = table.work[0]
    above, below = _bounds(table)
    number = _simplest_between(work, above, below)
    if number != UNKNOWN:
        return number
    known = work.n_forms
    game = _interned(table, _PRUNE)
    if game & FORM_MASK >= known:
        value = game
        if _bypass(table, game):
            known = work.n_forms
            value = _interned(table, _PRUNE)
            form_of(table, game).canonical = value & FORM_MASK
        if value & FORM_MASK >= known:
            _add_negative(table, value)
    return number_of(game) + form_of(table, game).canonical  # type: ignore[no-any-return]


@helper
def _bounds(table: Table) -> tuple[int, int]:
    """The numbers that fit between the options are those strictly between these two."""
    work = table.work[0]
    above, below = -INFINITY, INFINITY
    for place in range(work.counts[LEFT]):
        above = max(above, lower(table, work.sides[LEFT, place]))
    for place in range(work.counts[RIGHT]):
        below = min(below, upper(table, work.sides[RIGHT, place]))
    return above, below


@inline
def _simplest_between(work: Work, above: int, below: int) -> int:
    if above < 0 < below:
        return 0
    sign, near, far = (1, above, below) if above >= 0 else (-1, -below, -above)
    step = ONE
    while step >= GRID and near < far:
        first = (near & -step) + step
        if first < far:
            return sign * first
        step >>= 1
    if far - near > 2 * HAIR:  # The stops differ by one step of the grid.
        work.overflow = True
        return 0
    return UNKNOWN


@helper
def _sort(work: Work, side: int) -> None:
    """Put one side in ascending order, without repeats."""
    options, count = work.sides[side], 0
    for place in range(work.counts[side]):
        value, at = options[place], count
        while at and options[at - 1] > value:
            at -= 1
        if not (at and options[at - 1] == value):
            for later in range(count, at, -1):
                options[later] = options[later - 1]
            options[at] = value
            count += 1
    work.counts[side] = count
    work.effort += count


@inline
def _drop_dominated(table: Table, side: int) -> None:
    """Keep the best of one sorted side. Those with the best stops are tried first."""
    work = table.work[0]
    options, count = work.sides[side], work.counts[side]
    kept = 0
    for place in range(count):
        value = options[place if side else count - 1 - place]
        for rival in range(kept):
            if no_better(table, side, value, work.spare[rival]):
                break
        else:
            rivals, kept = kept, 0
            for rival in range(rivals):
                work.spare[kept] = work.spare[rival]
                kept += not no_better(table, side, work.spare[rival], value)
            work.spare[kept] = value
            kept += 1
    for place in range(kept):
        options[place] = work.spare[place if side else kept - 1 - place]
    work.counts[side] = kept


@helper
def _interned(table: Table, prune: np.bool_) -> int:
    """Find or add the form with the options in `work.sides`, which make no number."""
    work = table.work[0]
    above, below = _bounds(table)
    stop = (above + HAIR) & -GRID
    digest = 0
    for side in range(2):
        _sort(work, side)
        if prune:
            _drop_dominated(table, side)
        for place in range(work.counts[side]):
            work.sides[side, place] -= stop
            digest = mix(digest + work.sides[side, place] + side)
    mask = len(table.lookup) - 1
    slot = mix(digest) & mask
    while table.lookup[slot, KEY] != EMPTY:
        if table.lookup[slot, KEY] == digest and _has_these_options(
            table, table.lookup[slot, VALUE]
        ):
            return stop + table.lookup[slot, VALUE]  # type: ignore[no-any-return]
        slot = (slot + 1) & mask
    table.lookup[slot, KEY], table.lookup[slot, VALUE] = digest, work.n_forms
    form = table.forms[work.n_forms]
    form.upper, form.lower = above + HAIR - stop, below - HAIR - stop
    form.start, form.canonical = work.n_options, work.n_forms
    for side in range(2):
        form.counts[side] = work.counts[side]
        for place in range(work.counts[side]):
            table.options[work.n_options] = work.sides[side, place]
            work.n_options += 1
    work.n_forms += 1
    return stop + form.canonical  # type: ignore[no-any-return]


@inline
def _has_these_options(table: Table, form: int) -> bool:
    work = table.work[0]
    for side in range(2):
        if form_of(table, form).counts[side] != work.counts[side]:
            return False
        for place in range(work.counts[side]):
            if option(table, form, side, place) != work.sides[side, place]:
                return False
    return True


@inline
def _bypass(table: Table, game: int) -> bool:
    """Put a game's options in `work.sides`, reversible ones bypassed. Returns whether any were.

    The options of numbers are left out: any that came in would be dominated, by the stops.
    """
    work = table.work[0]
    changed = False
    for side in range(2):
        work.counts[side] = 0
        for place in range(form_of(table, game).counts[side]):
            add_option(work, side, option(table, game, side, place))
        seen = kept = 0
        while seen < work.counts[side]:
            value = work.sides[side, seen]
            seen += 1
            for place in range(form_of(table, value).counts[1 - side]):
                reply = option(table, value, 1 - side, place)
                if no_better(table, side, reply, game):
                    _add_onward(table, side, reply)
                    changed = True
                    break
            else:
                work.spare[kept] = value
                kept += 1
        for place in range(kept):
            work.sides[side, place] = work.spare[place]
        work.counts[side] = kept
    return changed


@inline
def _add_onward(table: Table, side: int, reply: int) -> None:
    work = table.work[0]
    for place in range(form_of(table, reply).counts[side]):
        onward = option(table, reply, side, place)
        for earlier in range(work.counts[side]):
            if work.sides[side, earlier] == onward:
                break
        else:
            add_option(work, side, onward)


@inline
def _add_negative(table: Table, value: int) -> None:
    """Every canonical form is made together with its negative, so negation is a look-up."""
    work = table.work[0]
    for side in range(2):
        work.counts[1 - side] = 0
        for place in range(form_of(table, value).counts[side]):
            add_option(work, 1 - side, negative(table, option(table, value, side, place)))
    opposite = _interned(table, _KEEP_ALL)
    form_of(table, value).negative = opposite + number_of(value)
    form_of(table, opposite).negative = value + number_of(opposite)
