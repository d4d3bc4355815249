"""The descent."""

from numba import types

from gamesweep_kernels.jit import kernel
from gamesweep_kernels.sprouts.compact import helper, inline
from gamesweep_kernels.sprouts.layout import signed
from gamesweep_kernels.sprouts.search.expand import DONE, FULL, expand
from gamesweep_kernels.sprouts.search.options import (
    CEILING,
    INFINITY,
    Survey,
    numbers,
    survey_options,
)
from gamesweep_kernels.sprouts.search.tables import (
    HEAP_LIMIT,
    NONE,
    TABLES_TYPE,
    Couple,
    Frame,
    Tables,
    add_couple,
    find_couple,
    has_room,
    is_settled,
)

PAUSED, NIMBER_TOO_LARGE = 3, 4

_SCANS_A_CHILD = 32
_MAX_EFFORT = 2**32 - 1


@inline
def _spent(tables: Tables) -> int:
    state = tables.state[0]
    return signed(state.children + state.scanned // _SCANS_A_CHILD)


@helper
def _push(tables: Tables, land: int, heap: int, proof_limit: int, disproof_limit: int) -> None:
    state = tables.state[0]
    frame = state.stack[state.depth]
    frame.couple = find_couple(tables, tables.lands[land], heap) or add_couple(tables, land, heap)
    frame.proof_limit, frame.disproof_limit = proof_limit, disproof_limit
    frame.spent = _spent(tables)
    state.depth += 1


@inline
def _charge(tables: Tables, frame: Frame) -> None:
    couple, spent = tables.couples[frame.couple], _spent(tables)
    couple.effort = min(couple.effort + spent - frame.spent, _MAX_EFFORT)
    couple.news, frame.spent = True, spent


@inline
def _descend(tables: Tables, frame: Frame, couple: Couple, survey: Survey) -> None:
    best = survey.best
    proof_limit = frame.disproof_limit - couple.disproof + best.proof
    p = tables.state[0].p
    disproof_limit = min(frame.proof_limit, survey.runner_up + signed(survey.runner_up * p[0]) + 1)
    if best.is_sum:
        slack = min(proof_limit - best.proof, disproof_limit - best.disproof)
        proof, disproof = numbers(tables, tables.lands[best.land], best.heap)
        proof_limit = proof + slack if proof <= disproof else INFINITY
        disproof_limit = INFINITY if proof <= disproof else disproof + slack
    _push(tables, best.land, best.heap, proof_limit, disproof_limit)


@inline
def _visit(tables: Tables, frame: Frame) -> bool:
    """Weigh the options of an expanded couple, and say whether it went down to the best of them."""
    couple = tables.couples[frame.couple]
    land = tables.lands[couple.land]
    survey = survey_options(tables, couple)
    if is_settled(land, couple.heap):
        return False
    if survey.best.land == NONE:
        land.nimber = couple.heap
        tables.state[0].nimbers += 1
        return False
    couple.proof, couple.disproof = min(survey.best.disproof, CEILING), min(survey.total, CEILING)
    if couple.proof >= frame.proof_limit or couple.disproof >= frame.disproof_limit:
        return False
    _descend(tables, frame, couple, survey)
    return True


@kernel((TABLES_TYPE, types.int64, types.int64, types.int64))
def settle(tables: Tables, root: int, root_heap: int, budget: int) -> int:
    state = tables.state[0]
    stop = _spent(tables) + budget
    if not has_room(tables):
        return FULL
    if not state.depth:
        _push(tables, root, root_heap, INFINITY, INFINITY)
    while state.depth:
        frame = state.stack[state.depth - 1]
        couple = tables.couples[frame.couple]
        land, heap = tables.lands[couple.land], signed(couple.heap)
        if heap >= HEAP_LIMIT:
            return NIMBER_TOO_LARGE
        if _spent(tables) >= stop:
            return PAUSED
        if land.edges == NONE and not is_settled(land, heap):
            status = expand(tables, land, heap)
            if status != DONE:
                return status
        if not has_room(tables):
            return FULL
        _charge(tables, frame)
        if is_settled(land, heap) or not _visit(tables, frame):
            state.depth -= 1
    return DONE
