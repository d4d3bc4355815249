"""Start values for couples, from a guess at a land's nimber. A bad guess costs time, and no more.

Play in a land lasts about so many moves: an untouched spot adds 7/3, whence the period of 6 in the
outcomes of the starts. The nimber tends to be 0 or 1 as that *length* is even or odd, and 2 or 3
in between. A small network estimates the length, region by region:

    pooled = sum over regions of ramp(sum of embedding[feature]), with no ramp on lane 0
    length, wildness, clarity = pooled · readout + bias
    chances of nimber 0, 1, 2, 3 or more = softmax(waves of the length · mixing)

The constants below were tuned together, on the children made in solving some forty positions.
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
    CEILING,
    CERTAIN,
    GUESSES,
    LANES,
    N_WAVES,
    Guide,
    Land,
    Tables,
)

# The logarithm of a cost is linear in: 1, log(lives / 16), log(moves / 40), lives − 16, and the
# number of untouched spots.
_PROOF_COST = (5.75, 1.11, 0.949, 0.018, -0.015)
_DISPROOF_COST = (7.93, 1.12, 1.7, -0.01, 0.068)
# A cost rises with the odds against the outcome sought: by so much, and for odds up to so high.
_PROOF_RISK, _PROOF_ODDS = 6.19, 2.51
_DISPROOF_RISK, _DISPROOF_ODDS = 0.559, 45.0
_HEAP_COST = 0.256
_MOST_LOGIT = 30.0


@jit.helper  # These loops are worth unrolling.
def _pool_region(guide: Guide, zeros: int, n_features: int) -> None:
    embedding = guide.weights.embedding
    for lane in range(LANES):
        guide.hidden[lane] = np.float32(zeros) * embedding[UNTOUCHED, lane]
    for index in range(n_features):
        row = embedding[guide.features[index]]
        for lane in range(LANES):
            guide.hidden[lane] += row[lane]
    straight = guide.pooled[0] + guide.hidden[0]
    for lane in range(LANES):
        guide.pooled[lane] += guide.hidden[lane] if guide.hidden[lane] > 0 else np.float32(0)
    guide.pooled[0] = straight


@inline
def _set_waves(guide: Guide, lives: int) -> None:
    weights, waves = guide.weights, guide.waves
    length, wildness, clarity = weights.bias[0], weights.bias[1], weights.bias[2]
    for lane in range(LANES):
        length += guide.pooled[lane] * weights.readout[lane, 0]
        wildness += guide.pooled[lane] * weights.readout[lane, 1]
        clarity += guide.pooled[lane] * weights.readout[lane, 2]
        guide.pooled[lane] = 0
    cos, sin, small = math.cos(math.pi * length), math.sin(math.pi * length), 4 / math.sqrt(lives)
    waves[0], waves[1], waves[2], waves[3], waves[4] = 1, small, wildness, cos, sin
    waves[5], waves[6], waves[7], waves[8] = small * cos, small * sin, clarity * cos, clarity * sin
    waves[9], waves[10] = cos * cos - sin * sin, 2 * cos * sin


@inline
def _set_chances(guide: Guide, land: Land) -> None:
    total = 0.0
    for nimber in range(GUESSES):
        logit = 0.0
        for wave in range(N_WAVES):
            logit += guide.waves[wave] * guide.weights.mixing[wave, nimber]
        guide.odds[nimber] = math.exp(min(max(logit, -_MOST_LOGIT), _MOST_LOGIT))
        total += guide.odds[nimber]
    for nimber in range(GUESSES):
        land.chances[nimber] = 1 + signed((CERTAIN - GUESSES) * guide.odds[nimber] / total)


@inline
def _cost(weights: tuple[float, ...], sizes: tuple[float, ...]) -> float:
    logarithm = 0.0
    for index in range(len(sizes)):
        logarithm += weights[index] * sizes[index]
    return min(math.exp(logarithm), CEILING)


@helper
def _appraise(tables: Tables, land: Land) -> None:
    """Set a land's `chances` and costs."""
    work, guide = tables.state[0].work, tables.state[0].guide
    read_position(work, tables.text, land.start, signed(land.start) + land.length)
    classify_regions(work)
    zeros, lives = 0.0, float(land.lives)
    for index in range(work.parent.n_regions):
        region = work.parent.regions[index]
        zeros += region.zeros
        _pool_region(guide, signed(region.zeros), list_features(work, region, guide.features))
    _set_waves(guide, land.lives)
    _set_chances(guide, land)
    sizes = 1.0, math.log(lives / 16), math.log((rough_moves(work) + 2) / 40), lives - 16, zeros
    land.proof_cost = _cost(_PROOF_COST, sizes)
    land.disproof_cost = _cost(_DISPROOF_COST, sizes)


@inline
def appraised(tables: Tables, index: int) -> Land:
    land = tables.lands[index]
    if not land.proof_cost:
        _appraise(tables, land)
    return land


@inline
def as_number(cost: float) -> int:
    """A proof or disproof number: from 1 to CEILING."""
    return signed(min(1 + cost, CEILING))


@inline
def start_values(land: Land, heap: int) -> tuple[int, int]:
    """The proof and disproof numbers of a new couple, whose land is appraised."""
    total = CERTAIN
    if land.refuted:
        for nimber in range(GUESSES - 1):
            total -= land.chances[nimber] * (land.refuted >> nimber & 1)
    p_chance = signed(land.chances[min(heap, GUESSES - 1)])
    n_chance = total - p_chance
    proof_risk = _PROOF_RISK * p_chance / (n_chance + total / _PROOF_ODDS)
    disproof_risk = _DISPROOF_RISK * n_chance / (p_chance + total / _DISPROOF_ODDS)
    disproof = land.disproof_cost * (1 + disproof_risk) * (1 + _HEAP_COST * heap)
    return as_number(land.proof_cost * (1 + proof_risk)), as_number(disproof)


@inline
def likeliest_nimber(land: Land) -> int:
    """Of an appraised land."""
    best = GUESSES - 1
    for nimber in range(GUESSES - 1):
        if not land.refuted >> nimber & 1 and land.chances[nimber] > land.chances[best]:
            best = nimber
    return best
