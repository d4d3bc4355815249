"""Depth-first proof-number search over sums of lands and trees.

Recurrence: a node's `proof` number, the work to show it N, is the least `disproof` number of its
children; its `disproof` number grows with the sum of their `proof` numbers. A node with no move is
N. A frame stays on the path until one of its numbers reaches its limit.
"""

from numba import types

from gamesweep_kernels.jit import kernel
from gamesweep_kernels.sprouts.compact import helper, inline
from gamesweep_kernels.sprouts.layout import MAX_SPOTS, TEXT_TYPE, Text, signed
from gamesweep_kernels.sprouts.misere.lands import end_of_child, land_at, list_children, store_child
from gamesweep_kernels.sprouts.misere.tables import (
    CHILDREN,
    EDGES,
    FRAMES,
    INFINITE,
    NODES,
    NONE,
    OPTIONS,
    PARTS,
    TABLES_TYPE,
    TASKS,
    Array,
    Record,
    Tables,
    clear_seen,
    find_node,
    has_room,
    is_new,
    take,
)
from gamesweep_kernels.sprouts.misere.tally import (
    Tally,
    company,
    first_numbers,
    key_of,
    nothing,
    plus_land,
    plus_part,
    plus_tree,
)
from gamesweep_kernels.sprouts.misere.trees import (
    has_tree_room,
    set_task,
    tree_of_options,
    try_task,
)
from gamesweep_kernels.sprouts.reading import read_position
from gamesweep_kernels.sprouts.simplify import copy_regions

# The children share much of their proofs, so all but the hardest count for less.
_SHARE_OF_THE_REST = 0.3
# A child keeps the turn a little longer than it deserves, to save coming back to it.
_PROOF_SLACK, _DISPROOF_SLACK = 1.5, 1.25


@helper
def _tally(t: Tables, first: int, end: int, but: int) -> Tally:
    tally = nothing()
    for at in range(first, end):
        if at != but:
            tally = plus_part(t, tally, signed(t.parts[at]))
    return tally


@inline
def _describe(t: Tables, child: Record, tally: Tally) -> None:
    child.high, child.low = key_of(tally)
    child.proof, child.disproof = first_numbers(t, tally)


@inline
def _moves_of(t: Tables, part: int) -> tuple[int, int]:
    if part >= 0:
        first, count = t.lands[part].first_edge, t.lands[part].n_edges
    else:
        first, count = t.trees[~part].first_option, t.trees[~part].n_options
    return signed(first), signed(first + count)


@helper
def _expand(t: Tables, frame: Record) -> None:
    """List the distinct children of a frame, if there is room."""
    most = 0
    for at in range(frame.first_part, frame.end_part):
        if t.parts[at] >= 0 and not list_children(t, signed(t.parts[at])):
            return
        move, end = _moves_of(t, signed(t.parts[at]))
        most += end - move
    mask = clear_seen(t, most)
    if not (mask and has_room(t, CHILDREN, most, len(t.children))):
        return
    t.state[0].budget -= most
    for at in range(frame.first_part, frame.end_part):
        part, rest = signed(t.parts[at]), _tally(t, frame.first_part, frame.end_part, at)
        move, end = _moves_of(t, part)
        while move < end:
            child = t.children[t.used[CHILDREN]]
            child.part, child.move = at, move
            if part >= 0:
                tally, first, move = rest, move, end_of_child(t, move)
                for edge in range(first, move):
                    tally = plus_land(t, tally, land_at(t, edge))
            else:
                tally, move = plus_tree(t, rest, signed(t.options[move])), move + 1
            if is_new(t, key_of(tally), mask):
                _describe(t, child, tally)
                t.used[CHILDREN] += 1
    frame.end_child = t.used[CHILDREN]


@inline
def _review(t: Tables, frame: Record) -> tuple[int, int, int, int]:
    """Reread the open children. Returns the frame's numbers, its best child and the next best's."""
    proof, runner_up, disproof, best, kept = INFINITE, INFINITE, 0, NONE, frame.first_child
    hardest = 0
    for at in range(frame.first_child, frame.end_child):
        child = t.children[at]
        if child.proof and child.disproof:
            node = find_node(t.nodes, (child.high, child.low))
            if node.proof | node.disproof:
                child.proof, child.disproof = node.proof, node.disproof
        if not child.disproof:
            t.state[0].winning_part, t.state[0].winning_move = child.part, child.move
            return 0, INFINITE, NONE, INFINITE
        if child.proof:
            disproof += child.proof
            hardest = max(hardest, child.proof)
            runner_up = min(runner_up, max(proof, child.disproof))
            if child.disproof < proof:
                proof, best = child.disproof, kept
            t.children[kept] = child
            kept += 1
    t.state[0].budget -= 1 + (kept - frame.first_child) // 4
    t.used[CHILDREN] = frame.end_child = kept
    disproof = hardest + int((disproof - hardest) * _SHARE_OF_THE_REST)
    return proof, min(disproof, INFINITE - 1), best, runner_up


@inline
def _add_part(t: Tables, part: int, end: int) -> int:
    """Write a part at parts[end], as an even tree if it has one, and return the new end."""
    if part >= 0 and t.lands[part].tree != NONE:
        part = ~signed(t.lands[part].tree)
    if part >= 0 and t.lands[part].lives <= t.state[0].small:
        set_task(t, part, NONE)
    t.parts[end] = part if part >= 0 else ~(~part & ~1)
    return end + signed(t.parts[end] != ~0)


@helper
def _write_parts(t: Tables, frame: Record, child: Record) -> tuple[int, Tally]:
    """Write the parts of a child after its parent's, and set tasks for its small lands."""
    end, tally = frame.end_part, _tally(t, frame.first_part, frame.end_part, signed(child.part))
    for at in range(frame.first_part, frame.end_part):
        if at != child.part:
            end = _add_part(t, signed(t.parts[at]), end)
    if t.parts[child.part] >= 0:
        for edge in range(child.move, end_of_child(t, signed(child.move))):
            end = _add_part(t, land_at(t, edge), end)
            tally = plus_land(t, tally, land_at(t, edge))
    else:
        end = _add_part(t, ~signed(t.options[child.move]), end)
        tally = plus_tree(t, tally, signed(t.options[child.move]))
    t.parts[end] = ~1
    return end + tally.odd, tally


@inline
def _enter(t: Tables, frame: Record, child: Record, limits: tuple[int, int]) -> None:
    """Put a child on the path, unless it turns out to have another name by now."""
    most_parts = frame.end_part - frame.first_part + MAX_SPOTS
    if not (
        has_room(t, PARTS, frame.end_part + most_parts, len(t.parts))
        and has_room(t, TASKS, most_parts, len(t.tasks))
        and has_room(t, FRAMES, 1, len(t.frames))
    ):
        return
    end, tally = _write_parts(t, frame, child)
    if key_of(tally) != (child.high, child.low):
        _describe(t, child, tally)
    elif not t.used[TASKS]:
        entered = t.frames[take(t, FRAMES)]
        entered.high, entered.low = child.high, child.low
        entered.proof_limit, entered.disproof_limit = limits
        entered.first_part, entered.end_part = frame.end_part, end
        entered.first_child, entered.end_child = frame.end_child, NONE


@inline
def _leave(t: Tables, frame: Record, proof: int, disproof: int) -> None:
    if not has_room(t, NODES, 1, len(t.nodes) * 2 // 3):
        return
    node = find_node(t.nodes, (frame.high, frame.low))
    t.used[NODES] += not node.proof | node.disproof
    node.high, node.low, node.proof, node.disproof = frame.high, frame.low, proof, disproof
    tally = _tally(t, frame.first_part, frame.end_part, NONE)
    if tally.n_lands == 1:
        t.lands[tally.land].losing |= company(tally) * (disproof == 0)
        t.lands[tally.land].winning |= company(tally) * (proof == 0)
    t.used[FRAMES] -= 1
    t.used[CHILDREN] = frame.first_child


@inline
def _step(t: Tables, frame: Record) -> None:
    proof, disproof, best, runner_up = _review(t, frame)
    frame.proof, frame.disproof = proof, disproof
    if proof >= frame.proof_limit or disproof >= frame.disproof_limit:
        _leave(t, frame, proof, disproof)
    else:
        child = t.children[best]
        proof_limit = min(
            int((frame.disproof_limit - disproof) * _PROOF_SLACK) + child.proof, INFINITE
        )
        disproof_limit = min(frame.proof_limit, int(runner_up * _DISPROOF_SLACK) + 1)
        _enter(t, frame, child, (proof_limit, disproof_limit))


@kernel((TABLES_TYPE,))
def advance(t: Tables) -> None:
    """Do tasks, then search, until both are done, the budget is spent or an array is short.

    Layout: see `tables`. The root is frames[0], which Python sets up, and must have a move.
    """
    state = t.state[0]
    while state.budget > 0 and state.short == NONE and (t.used[TASKS] or t.used[FRAMES]):
        frame = t.frames[max(t.used[FRAMES] - 1, 0)]
        if t.used[TASKS]:
            try_task(t)
        elif frame.end_child == NONE:
            _expand(t, frame)
        else:
            _step(t, frame)


@kernel((TABLES_TYPE, TEXT_TYPE))
def add_land(t: Tables, text: Text) -> int:
    """The number of a land, given a canonical text; NONE if there is no room."""
    read_position(t.work[0], text, 0, len(text))
    copy_regions(t.work[0], NONE)
    end = store_child(t, signed(t.used[EDGES]))
    return NONE if end == NONE else land_at(t, end - 1)


@kernel((TABLES_TYPE, types.int32[::1]))
def add_tree(t: Tables, options: Array) -> int:
    """The reduced tree with some options, which ascend; NONE if there is no room."""
    if not has_tree_room(t, len(options)):
        return NONE
    for offset in range(len(options)):
        t.options[t.used[OPTIONS] + offset] = options[offset]
    return tree_of_options(t, len(options))
