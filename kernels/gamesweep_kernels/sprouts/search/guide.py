"""Start values for couples, from a guess at a land's nimber. A bad guess costs time, and no more.

Play in a land lasts about so many moves: an untouched spot adds 7/3, whence the period of 6 in the
outcomes of the starts. The nimber tends to be 0 or 1 as that *length* is even or odd, and 2 or 3
in between. A small network estimates the length, region by region:

    pooled = sum over regions of ramp(sum of embedding[feature]), with no ramp on lane 0
    length, wildness, clarity = readout · pooled + bias
    chances of nimber 0, 1, 2, 3, more = softmax(mixing · waves of the length)
"""

import math

import numpy as np

from gamesweep_kernels import jit
from gamesweep_kernels.sprouts.compact import helper, inline
from gamesweep_kernels.sprouts.layout import signed
from gamesweep_kernels.sprouts.reading import read_position
from gamesweep_kernels.sprouts.search.features import (
    UNTOUCHED,
    classify_regions,
    list_features,
    rough_moves,
)
from gamesweep_kernels.sprouts.search.tables import (
    CERTAIN,
    GUESSES,
    LANES,
    N_WAVES,
    Guide,
    Land,
    Tables,
)


@jit.helper  # Its loops are worth unrolling.
def _pool_region(guide: Guide, zeros: int, n_features: int) -> None:
    weights = guide.weights
    for lane in range(LANES):
        guide.hidden[lane] = np.float32(zeros) * weights.embedding[UNTOUCHED, lane]
    for index in range(n_features):
        row = weights.embedding[guide.features[index]]
        for lane in range(LANES):
            guide.hidden[lane] += row[lane]
    straight = guide.pooled[0] + guide.hidden[0]
    for lane in range(LANES):
        guide.pooled[lane] += guide.hidden[lane] if guide.hidden[lane] > 0 else np.float32(0)
    guide.pooled[0] = straight


@inline
def _set_waves(guide: Guide, lives: int) -> None:
    weights = guide.weights
    length, wildness, clarity = weights.bias[0], weights.bias[1], weights.bias[2]
    for lane in range(LANES):
        length += guide.pooled[lane] * weights.readout[lane, 0]
        wildness += guide.pooled[lane] * weights.readout[lane, 1]
        clarity += guide.pooled[lane] * weights.readout[lane, 2]
        guide.pooled[lane] = 0
    angle = np.float32(math.pi) * length
    cos, sin, small = math.cos(angle), math.sin(angle), 4 / math.sqrt(lives)
    waves = guide.waves
    waves[0], waves[1], waves[2], waves[3], waves[4] = 1, small, wildness, cos, sin
    waves[5], waves[6], waves[7], waves[8] = small * cos, small * sin, clarity * cos, clarity * sin
    waves[9], waves[10] = cos * cos - sin * sin, 2 * cos * sin


@inline
def _set_chances(guide: Guide, land: Land, p: Guide) -> None:
    total = 0.0
    for nimber in range(GUESSES):
        logit = np.float32(0)
        for wave in range(N_WAVES):
            logit += guide.waves[wave] * guide.weights.mixing[wave, nimber]
        guide.odds[nimber] = math.exp(
            min(max(logit * np.float32(p[1]), np.float32(-30)), np.float32(30))
        )
        total += guide.odds[nimber]
    for nimber in range(GUESSES):
        land.chances[nimber] = 1 + signed((CERTAIN - 1) * guide.odds[nimber] / total)


@helper
def appraise(tables: Tables, land: Land) -> None:
    """Set a land's `chances`, and what its couples cost."""
    state = tables.state[0]
    work, guide, p = state.work, state.guide, state.p
    read_position(work, tables.text, land.start, signed(land.start) + land.length)
    classify_regions(work)
    zeros = 0
    for index in range(work.parent.n_regions):
        region = work.parent.regions[index]
        zeros += region.zeros
        _pool_region(guide, signed(region.zeros), list_features(work, region, guide.features))
    _set_waves(guide, land.lives)
    _set_chances(guide, land, p)
    a, b, r = (
        math.log(land.lives / 16),
        math.log((rough_moves(work) + 2) / 40),
        work.parent.n_regions - 4,
    )
    land.proof_cost = math.exp(
        p[32] + p[33] * a + p[34] * b + p[35] * zeros + p[36] * r + p[37] * (land.lives - 16)
    )
    land.disproof_cost = math.exp(
        p[40] + p[41] * a + p[42] * b + p[43] * zeros + p[44] * r + p[45] * (land.lives - 16)
    )


@inline
def start_values(tables: Tables, land: Land, heap: int) -> tuple[int, int]:
    if not land.proof_cost:
        appraise(tables, land)
    p = tables.state[0].p
    chance = signed(land.chances[min(heap, GUESSES - 1)])
    rest = signed(CERTAIN + GUESSES) - chance
    if land.refuted:
        for nimber in range(GUESSES - 1):
            rest -= land.chances[nimber] * (land.refuted >> nimber & 1)
    total = chance + rest
    proof = land.proof_cost * (1 + p[8] * chance / (rest + p[9] * total))
    disproof = (
        land.disproof_cost * (1 + p[10] * rest / (chance + p[11] * total)) * (1 + p[12] * heap)
    )
    return 1 + signed(min(proof, 1e12)), 1 + signed(min(disproof, 1e12))
