"""The values of a graph's nodes."""

import numpy as np
from numba import types
from numpy.typing import NDArray

from gamesweep_kernels.jit import helper, inline, kernel
from gamesweep_kernels.partizan.graph import GRAPH_TYPE, PLUS, Graph
from gamesweep_kernels.partizan.layout import (
    FORM_BITS,
    FORM_MASK,
    LEFT,
    MAX_DEPTH,
    MAX_PENDING,
    TABLE_TYPE,
    UNKNOWN,
    Table,
    Work,
    form_of,
    negative,
    number_of,
    option,
)
from gamesweep_kernels.partizan.reduction import NEW_FORMS, NEW_OPTIONS, add_option, reduced
from gamesweep_kernels.partizan.slots import EMPTY, KEY, VALUE, find, has_room

Values = NDArray[np.int64]


@kernel((TABLE_TYPE, GRAPH_TYPE, types.int64[::1], types.int64, types.int64))
def evaluate(table: Table, graph: Graph, values: Values, root: int, budget: int) -> None:
    """Work towards the value of node `root`, depth first, and note that of each node on the way.

    Recurrence: a node's value is the canonical form of its options' values, and
        g + h = {g^L + h, g + h^L | g^R + h, g + h^R}. Pending sums come before nodes.
    Layout: `values` has an entry for each node, UNKNOWN at first.
    Invariant: whatever is stored is final, unless `work.overflow` is set. So a call may stop, as
        it does once the table is full or its effort passes `budget`, and the next goes on.
    """
    work = table.work[0]
    work.effort = work.n_pending = 0
    work.visits[0].node, work.visits[0].arc = root, graph.starts[2 * root]
    depth = int(values[root] == UNKNOWN)
    while depth and _may_go_on(table, budget):
        work.effort += 1
        waiting, node = work.n_pending, work.visits[depth - 1].node
        if waiting:
            pair = work.pending[waiting - 1]
            slot = find(table.sums, pair)
            if table.sums[slot, KEY] != EMPTY:
                work.n_pending -= 1
                continue
            _gather_sum(table, pair)
        elif _descend(work, graph, values, depth):
            depth += 1
            continue
        else:
            _gather_node(table, graph, values, node)
        if work.n_pending > waiting:
            continue
        value = work.sides[LEFT, 0] if graph.is_sum[node] and not waiting else reduced(table)
        if waiting:
            table.sums[slot, KEY], table.sums[slot, VALUE] = pair, value
            work.n_sums += 1
        else:
            values[node] = value
            depth -= 1


@inline
def _may_go_on(table: Table, budget: int) -> bool:
    work = table.work[0]
    return bool(
        work.effort < budget
        and not work.overflow
        and work.n_forms + NEW_FORMS <= len(table.forms)
        and work.n_options + NEW_OPTIONS <= len(table.options)
        and has_room(table.sums, work.n_sums)
    )


@inline
def _descend(work: Work, graph: Graph, values: Values, depth: int) -> bool:
    """Stack the next child of the top node that has no value yet, if there is one."""
    visit = work.visits[depth - 1]
    while visit.arc < graph.starts[2 * visit.node + 2]:
        term = graph.arcs[visit.arc]
        visit.arc += 1
        child = max(term, ~term)
        if term != PLUS and values[child] == UNKNOWN:
            work.visits[depth].node, work.visits[depth].arc = child, graph.starts[2 * child]
            return True
    return False


@inline
def _sum(table: Table, g: int, h: int, waiting: int) -> int:
    """g + h if that is known. If not it becomes pending, bar want of room, and 0 stands in."""
    first, second = min(g & FORM_MASK, h & FORM_MASK), max(g & FORM_MASK, h & FORM_MASK)
    if first == 0:
        return g + h
    work, pair = table.work[0], first << FORM_BITS | second
    slot = find(table.sums, pair)
    if table.sums[slot, KEY] != EMPTY:
        return table.sums[slot, VALUE] + number_of(g) + number_of(h)  # type: ignore[no-any-return]
    if work.n_pending == waiting or work.n_pending < MAX_PENDING - MAX_DEPTH:
        work.pending[work.n_pending] = pair
        work.n_pending += 1
    return 0


@helper
def _gather_node(table: Table, graph: Graph, values: Values, node: int) -> None:
    """Put a node's options in `work.sides`. They hold only if no sum became pending."""
    work = table.work[0]
    for side in range(2):
        work.counts[side] = total = 0
        stop = graph.starts[2 * node + side + 1]
        for arc in range(graph.starts[2 * node + side], stop):
            term = graph.arcs[arc]
            if term != PLUS:
                value = values[term] if term >= 0 else negative(table, values[~term])
                total = _sum(table, total, value, 0)
                if arc + 1 == stop or graph.arcs[arc + 1] != PLUS:
                    add_option(work, side, total)
                    total = 0


@helper
def _gather_sum(table: Table, pair: int) -> None:
    """Put a sum's options in `work.sides`. They hold only if no other sum became pending."""
    work = table.work[0]
    waiting, moving, still = work.n_pending, pair >> FORM_BITS, pair & FORM_MASK
    for side in range(2):
        work.counts[side] = 0
        for _ in range(2):
            for place in range(form_of(table, moving).counts[side]):
                moved = option(table, moving, side, place)
                add_option(work, side, _sum(table, moved, still, waiting))
            moving, still = still, moving
        work.effort += work.counts[side]
