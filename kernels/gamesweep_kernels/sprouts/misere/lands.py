"""Lands, each stored once, and their children, each generated once."""

import numpy as np

from gamesweep_kernels.sprouts.canonize import canonize
from gamesweep_kernels.sprouts.children import MAX_MOVES
from gamesweep_kernels.sprouts.compact import helper, inline
from gamesweep_kernels.sprouts.hashing import ODD, Hash, copy_bytes, mix
from gamesweep_kernels.sprouts.joins import count_moves, list_joins
from gamesweep_kernels.sprouts.layout import (
    END_BOUNDARY,
    END_REGION,
    EVERY_COLOUR,
    MAX_SPOTS,
    MAX_TEXT,
    WHITE,
    Text,
    signed,
)
from gamesweep_kernels.sprouts.misere.tables import (
    EDGES,
    LANDS,
    NONE,
    TEXT,
    TOO_MANY_MOVES,
    Record,
    Tables,
    clear_seen,
    enter,
    following,
    has_room,
    home,
    is_new,
    next_match,
    take,
)
from gamesweep_kernels.sprouts.moves import play
from gamesweep_kernels.sprouts.reading import end_of_land, read_position

NO_LAND = 0  # Stands for the empty position. Its tree is 0.
_GENERATING_COST = 8  # Against looking at a child that is stored.
_WEIGHTS = np.random.PCG64(1967).random_raw(MAX_TEXT)


@inline
def _second_digest(text: Text, start: int, stop: int) -> Hash:
    total = np.uint64(0)
    for offset in range(stop - start):
        total += _WEIGHTS[offset] * np.uint64(text[np.uint64(start + offset)])
    return mix(mix(total) + ODD)


@inline
def _estimate_moves(text: Text, start: int, stop: int) -> int:
    """Lines between boundaries, plus lines within one times the ways to share out the others."""
    total, at = 0, start
    while at < stop:
        zeros = signed(text[at])
        corners = cuts = min(zeros, 1)
        total += zeros > 1
        shares = zeros + 1
        at += 1
        while text[at] < END_REGION:
            first = at
            while text[at] != END_BOUNDARY:
                at += 1
            length = at - first
            total += corners * length
            corners += length
            cuts += length * (length + 1) // 2
            shares = min(2 * shares, MAX_MOVES)
            at += 1
        total += shares * cuts // 2
        at += 1
    return min(total, MAX_MOVES)


@inline
def _find_or_add(t: Tables, written: Record) -> int:
    """The number of a land that `canonize` has just written."""
    text, start, stop = t.work[0].text, signed(written.start), signed(written.stop)
    high, low = mix(written.digest), _second_digest(text, start, stop)
    slot, number = next_match(t.lands_index, high, home(high, t.lands_index))
    while number != NONE:
        if t.lands[number].high == high and t.lands[number].low == low:
            return number
        slot, number = next_match(t.lands_index, high, following(slot, t.lands_index))
    number = take(t, LANDS)
    enter(t.lands_index, slot, high, number)
    land = t.lands[number]
    land.high, land.low, land.start, land.lives = high, low, t.used[TEXT], written.lives
    land.first_edge = land.tree = NONE
    land.losing = land.winning = 0
    land.moves = _estimate_moves(text, start, stop)
    copy_bytes(text, start, t.text, t.used[TEXT], stop - start)
    t.used[TEXT] += stop - start
    return number


@helper
def store_child(t: Tables, at: int) -> int:
    """Name the child drawing, and list its lands from edges[at] on. Returns the end, or NONE."""
    work = t.work[0]
    if not (
        has_room(t, TEXT, MAX_TEXT, len(t.text))
        and has_room(t, LANDS, MAX_SPOTS, len(t.lands))
        and has_room(t, EDGES, at - t.used[EDGES] + MAX_SPOTS, len(t.edges))
    ):
        return NONE
    canonize(work)
    t.edges[at] = NO_LAND
    for index in range(work.n_lands):
        t.edges[at + index] = _find_or_add(t, work.lands[index])
    end = at + max(work.n_lands, 1)
    t.edges[end - 1] = ~t.edges[end - 1]
    return end


@inline
def land_at(t: Tables, edge: int) -> int:
    return signed(max(t.edges[edge], ~t.edges[edge]))


@inline
def end_of_child(t: Tables, edge: int) -> int:
    while t.edges[edge] >= 0:
        edge += 1
    return edge + 1


@helper
def list_children(t: Tables, number: int) -> bool:
    """Store the distinct children of a land, unless that is done. False if there is no room."""
    work, land = t.work[0], t.lands[number]
    if land.first_edge != NONE:
        return True
    read_position(work, t.text, land.start, end_of_land(t.text, land.start))
    list_joins(work, EVERY_COLOUR, True)
    if count_moves(work) > MAX_MOVES:
        t.state[0].short = TOO_MANY_MOVES
        return False
    mask = clear_seen(t, count_moves(work))
    if not mask:
        return False
    t.state[0].budget -= _GENERATING_COST * count_moves(work)
    t.state[0].generated += count_moves(work)
    at = signed(t.used[EDGES])
    for index in range(work.n_joins):
        for share in range(signed(work.joins[index].shares)):
            play(work, index, share, WHITE)
            end = store_child(t, at)
            if end == NONE:
                return False
            high = low = np.uint64(0)
            for edge in range(at, end):
                high += t.lands[land_at(t, edge)].high
                low += t.lands[land_at(t, edge)].low
            if is_new(t, (high, low), mask):
                at = end
    land.first_edge, land.n_edges = t.used[EDGES], at - t.used[EDGES]
    t.used[EDGES] = at
    return True
