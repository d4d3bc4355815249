"""Hackenbush on up to MAX_EDGES edges. A state has bit e set while edge e stands."""

from typing import Any, TypeAlias

import numba
import numpy as np
from numba import types
from numpy.typing import NDArray

from gamesweep_kernels.jit import helper, inline, kernel
from gamesweep_kernels.partizan.graph import (
    EXPANDED,
    FRONTIER_TYPE,
    Frontier,
    add_plus,
    add_term,
    can_expand,
    end_node,
    end_side,
    lowest,
)
from gamesweep_kernels.partizan.slots import EMPTY, KEY, SLOTS_TYPE, VALUE, Slots, find, has_room

MAX_EDGES = 62
UNDECIDED = -1

Picture: TypeAlias = Any  # A Numba record.

_ROOM = MAX_EDGES + 2
PICTURE = np.dtype(
    [
        ("cuttable", np.int64, 2),  # The edges that Left may cut, and Right.
        ("loops", np.int64),
        ("ends", np.int64, _ROOM),  # Of each edge: the XOR of its vertices. The ground is 0.
        ("meeting", np.int64, _ROOM),  # At each vertex: its edges.
        # The rest is scratch. A spanning tree, by the order in which vertices are reached:
        ("vertex", np.int64, _ROOM),
        ("parent", np.int64, _ROOM),
        ("stem", np.int64, _ROOM),  # The edge to the parent.
        ("above", np.int64, _ROOM),  # The edges that touch the subtree.
        ("leaving", np.int64, _ROOM),  # Those that join it to the rest, not to the ground.
        ("severed", np.int64, _ROOM),  # Of each edge: it, and all that a cut parts from the root.
        # The misère search: its stack, and the number of states that it has settled.
        ("states", np.int64, _ROOM),
        ("untried", np.int64, _ROOM),
        ("settled", np.int64),
    ]
)
_PICTURE_TYPE = numba.from_dtype(PICTURE)[::1]


@helper
def _survey(picture: Picture, state: int) -> int:
    """Return the edges of the first branch from the ground, and fill `severed` for them.

    The spanning tree keeps off the ground. One of its edges parts the branch in two when no other
    leaves the subtree above it.
    """
    feet = state & picture.meeting[0]
    first = lowest(feet)
    picture.severed[first] = 1 << first
    if picture.ends[first] == 0:
        return 1 << first
    picture.vertex[0] = picture.ends[first]
    reached, count, place, branch = 1 | 1 << picture.ends[first], 1, 0, 0
    while place < count:
        vertex = picture.vertex[place]
        picture.above[place] = edges = state & picture.meeting[vertex]
        picture.leaving[place] = edges & ~feet & ~picture.loops
        fresh = edges & ~branch
        branch |= edges
        while fresh:
            edge = lowest(fresh)
            fresh &= fresh - 1
            other = picture.ends[edge] ^ vertex
            picture.severed[edge] = 1 << edge
            picture.vertex[count], picture.parent[count], picture.stem[count] = other, place, edge
            count += ~reached >> other & 1
            reached |= 1 << other
        place += 1
    for place in range(count - 1, 0, -1):
        stem = picture.stem[place]
        picture.severed[stem] |= picture.above[place] * (picture.leaving[place] == 1 << stem)
        picture.above[picture.parent[place]] |= picture.above[place]
        picture.leaving[picture.parent[place]] ^= picture.leaving[place]
    return branch


@inline
def _standing(picture: Picture, branch: int, edge: int) -> tuple[int, int]:
    """The two branches, each perhaps empty, that a cut leaves of the one surveyed."""
    near, far = branch & ~picture.severed[edge], picture.severed[edge] ^ 1 << edge
    return near * (near & picture.meeting[0] != 0), far * (far & picture.meeting[0] != 0)


@inline
def _add_cuts(frontier: Frontier, picture: Picture, branch: int, side: int) -> None:
    """Blue-red values are numbers, which every move worsens for the mover. So there a cut that
    brings down another of one's own edges is dominated by cutting that one."""
    untried = own = branch & picture.cuttable[side]
    has_green = own & picture.cuttable[1 - side] != 0
    while untried:
        edge = lowest(untried)
        untried &= untried - 1
        near, far = _standing(picture, branch, edge)
        if has_green or own & ~(near | far) == 1 << edge:
            add_term(frontier, near or far)
            if near and far:
                add_plus(frontier)
                add_term(frontier, far)


@kernel((FRONTIER_TYPE, _PICTURE_TYPE, types.int64))
def expand_cuts(frontier: Frontier, pictures: NDArray[np.void], budget: int) -> None:
    """Give up to `budget` waiting nodes their arcs.

    Recurrence: a state with several branches from the ground is the sum of the first and the rest.
        In any other, each cut is an option: the sum of the branches that it leaves.
    Invariant: every edge of a state is joined to the ground.
    """
    picture = pictures[0]
    while budget and can_expand(frontier):
        budget -= 1
        node = frontier.counts[EXPANDED]
        state = frontier.states[node]
        branch = _survey(picture, state) if state else 0
        frontier.is_sum[node] = branch != state
        if branch != state:
            add_term(frontier, branch)
            add_plus(frontier)
            add_term(frontier, state & ~branch)
        for side in range(2):
            _add_cuts(frontier, picture, branch if branch == state else 0, side)
            end_side(frontier, side)
        end_node(frontier)


@inline
def _after_cut(picture: Picture, state: int, edge: int) -> int:
    unseen, branch = state, 0
    while not branch >> edge & 1:
        unseen &= ~branch
        branch = _survey(picture, unseen)
    near, far = _standing(picture, branch, edge)
    return state & ~branch | near | far


@kernel((_PICTURE_TYPE, SLOTS_TYPE, types.int64, types.int64, types.int64))
def wins_misere(pictures: NDArray[np.void], memo: Slots, root: int, first: int, budget: int) -> int:
    """1 if the player on side `first` wins misère play moving first, else 0.

    Recurrence: a player wins with no cut to make, or with one that leaves the opponent lost.
    Layout: `memo` maps 2·state + side to the answer. Returns UNDECIDED once it is full or `budget`
        cuts are made, and the next call goes on from what it holds.
    """
    picture = pictures[0]
    depth, answer = 0, UNDECIDED
    picture.states[0] = root
    while budget and has_room(memo, picture.settled):
        state, side = picture.states[depth], first ^ depth & 1
        slot = find(memo, 2 * state + side)
        if answer == UNDECIDED:
            picture.untried[depth] = state & picture.cuttable[side]
            answer = 1 if picture.untried[depth] else 0  # As if a cut had failed, or had won.
        if memo[slot, KEY] == EMPTY and answer and picture.untried[depth]:
            edge = lowest(picture.untried[depth])
            picture.untried[depth] ^= 1 << edge
            picture.states[depth + 1] = _after_cut(picture, state, edge)
            depth, answer, budget = depth + 1, UNDECIDED, budget - 1
            continue
        if memo[slot, KEY] == EMPTY:
            memo[slot, KEY], memo[slot, VALUE] = 2 * state + side, 1 - answer
            picture.settled += 1
        depth, answer = depth - 1, memo[slot, VALUE]
        if depth < 0:
            return answer  # type: ignore[no-any-return]
    return UNDECIDED
