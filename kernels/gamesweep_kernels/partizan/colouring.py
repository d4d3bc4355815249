"""Col and Snort on up to MAX_VERTICES vertices.

A state holds two sets of vertices: those that Left may colour in its low bits, and Right's above.
"""

from typing import Any, TypeAlias

import numba
import numpy as np
from numba import types
from numpy.typing import NDArray

from gamesweep_kernels.bits import popcount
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

MAX_VERTICES = 31
MAX_SYMMETRIES = 24
_EVERY_VERTEX = (1 << MAX_VERTICES) - 1

Board: TypeAlias = Any  # A Numba record.

BOARD = np.dtype(
    [
        ("is_snort", np.int64),
        ("neighbours", np.int64, MAX_VERTICES),
        # Runs of vertices that may be exchanged freely, since they have the same other neighbours.
        ("n_runs", np.int64),
        ("runs", np.int64, MAX_VERTICES),
        # Other automorphisms: the image of each value of each byte of a set.
        ("n_symmetries", np.int64),
        ("images", np.int32, (MAX_SYMMETRIES, 4, 256)),
    ],
    align=True,
)


@inline
def _first_component(board: Board, left: int, right: int) -> int:
    """The vertices that the lowest one reaches, along edges by which a move can still matter."""
    live = left | right
    found = waiting = live & -live
    by_left, by_right = (right, left) if board.is_snort else (left, right)
    while waiting:
        vertex = lowest(waiting)
        affected = by_left * (left >> vertex & 1) | by_right * (right >> vertex & 1)
        fresh = board.neighbours[vertex] & affected & ~found
        found |= fresh
        waiting = waiting & (waiting - 1) | fresh
    return found


@inline
def _image(board: Board, symmetry: int, vertices: int) -> int:
    image = 0
    for byte in range(4):
        image |= board.images[symmetry, byte, vertices >> 8 * byte & 255]
    return image


@inline
def _packed(board: Board, left: int, right: int) -> int:
    """The state, with each run sorted: open to both players, to Left, to Right, to neither."""
    for index in range(board.n_runs):
        run = board.runs[index]
        both = popcount(np.uint64(left & right & run))
        lefts, rights = popcount(np.uint64(left & run)), popcount(np.uint64(right & run))
        unit = run & -run
        left = left & ~run | unit * ((1 << lefts) - 1)
        right = right & ~run | unit * ((1 << both) - 1 | ((1 << rights - both) - 1) << lefts)
    return left | right << MAX_VERTICES


@inline
def _add_least(frontier: Frontier, board: Board, left: int, right: int) -> None:
    """Add a term: the least state that is the same game, or its negative."""
    same, opposite = _packed(board, left, right), _packed(board, right, left)
    for symmetry in range(board.n_symmetries):
        lefts, rights = _image(board, symmetry, left), _image(board, symmetry, right)
        same = min(same, _packed(board, lefts, rights))
        opposite = min(opposite, _packed(board, rights, lefts))
    add_term(frontier, same if same <= opposite else ~opposite)


@helper
def _add_components(frontier: Frontier, board: Board, left: int, right: int) -> None:
    while True:
        component = _first_component(board, left, right)
        _add_least(frontier, board, left & component, right & component)
        left, right = left & ~component, right & ~component
        if not left | right:
            return
        add_plus(frontier)


@kernel((FRONTIER_TYPE, numba.from_dtype(BOARD)[::1], types.int64))
def expand_colourings(frontier: Frontier, boards: NDArray[np.void], budget: int) -> None:
    """Give up to `budget` waiting nodes their arcs.

    Recurrence: a state with several components is their sum. In any other,
        a move takes its vertex from both sets, and its neighbours from the mover's set in Col or
        the opponent's in Snort. Exchanging the two sets negates the value.
    """
    board = boards[0]
    while budget and can_expand(frontier):
        budget -= 1
        node = frontier.counts[EXPANDED]
        left, right = frontier.states[node] & _EVERY_VERTEX, frontier.states[node] >> MAX_VERTICES
        splits = frontier.is_sum[node] = _first_component(board, left, right) != left | right
        if splits:
            _add_components(frontier, board, left, right)
        for side in range(2):
            moves = 0 if splits else right if side else left
            while moves:
                vertex = lowest(moves)
                moves &= moves - 1
                to_left = board.neighbours[vertex] * (side == board.is_snort) | 1 << vertex
                to_right = board.neighbours[vertex] * (side != board.is_snort) | 1 << vertex
                _add_components(frontier, board, left & ~to_left, right & ~to_right)
            end_side(frontier, side)
        end_node(frontier)
