"""The guide's network in NumPy, with its gradients. The kernels' `guide` describes it."""

from typing import NamedTuple

import numba
import numpy as np

from gamesweep.games.sprouts.generator import Texts
from gamesweep_kernels.sprouts.layout import END_REGION, MAX_TEXT, new_work
from gamesweep_kernels.sprouts.reading import read_position
from gamesweep_kernels.sprouts.search import features
from gamesweep_kernels.sprouts.search.tables import GUESSES

LENGTH, WILDNESS, CLARITY = range(3)
RATES = {"embedding": 0.006, "readout": 0.002, "bias": 0.003, "mixing": 0.01}


class Batch(NamedTuple):
    counts: np.ndarray  # [region, feature]
    firsts: np.ndarray  # Land i has regions firsts[i] to firsts[i + 1] − 1.
    lives: np.ndarray
    nimbers: np.ndarray

    def part(self, start, stop):
        counts = self.counts[self.firsts[start] : self.firsts[stop]].astype(np.float32)
        firsts = self.firsts[start : stop + 1] - self.firsts[start]
        return Batch(counts, firsts, self.lives[start:stop], self.nimbers[start:stop])


@numba.njit
def _count_features(scratch, text, offsets, counts, firsts):
    work, listed = scratch[0], np.zeros(MAX_TEXT, np.uint8)
    for land in range(len(offsets) - 1):
        read_position(work, text, offsets[land], offsets[land + 1])
        features.classify_regions(work)
        firsts[land + 1] = firsts[land] + work.parent.n_regions
        for number in range(work.parent.n_regions):
            region, row = work.parent.regions[number], counts[firsts[land] + number]
            row[features.UNTOUCHED] = region.zeros
            for feature in listed[: features.list_features(work, region, listed)]:
                row[feature] += 1


def as_batch(samples):
    lands, lives, nimbers = zip(*samples, strict=True)
    texts = Texts.pack(lands)
    counts = np.zeros(((texts.text >= END_REGION).sum(), features.N_FEATURES), np.uint8)
    firsts = np.zeros(len(lands) + 1, np.int64)
    _count_features(new_work(), *texts, counts, firsts)
    return Batch(counts, firsts, np.float32(lives), np.minimum(nimbers, GUESSES - 1))


def loss_and_gradients(weights, batch):
    """The cross-entropy of the guesses."""
    hidden = batch.counts @ weights["embedding"]
    passes = hidden > 0
    passes[:, 0] = True
    pooled = np.add.reduceat(hidden * passes, batch.firsts[:-1])
    read = pooled @ weights["readout"] + weights["bias"]
    cos, sin = np.cos(np.pi * read[:, LENGTH]), np.sin(np.pi * read[:, LENGTH])
    one, small, clarity = np.ones_like(cos), 4 / np.sqrt(batch.lives), read[:, CLARITY]
    waves = [one, small, read[:, WILDNESS], cos, sin, small * cos, small * sin]
    waves = np.stack([*waves, clarity * cos, clarity * sin, cos**2 - sin**2, 2 * cos * sin], 1)
    odds = np.exp(np.clip(waves @ weights["mixing"], -30, 30))
    chances = odds / odds.sum(1, keepdims=True)
    truth = batch.nimbers[:, None] == np.arange(GUESSES)
    by_logit = chances - truth

    d = (by_logit @ weights["mixing"].T).T
    by_cos = d[3] + small * d[5] + clarity * d[7] + 2 * (cos * d[9] + sin * d[10])
    by_sin = d[4] + small * d[6] + clarity * d[8] + 2 * (cos * d[10] - sin * d[9])
    by_length = np.pi * (cos * by_sin - sin * by_cos)
    by_read = np.column_stack([by_length, d[2], cos * d[7] + sin * d[8]])
    by_hidden = np.repeat(by_read @ weights["readout"].T, np.diff(batch.firsts), 0) * passes
    return -np.log(chances[truth]).mean(), {
        "embedding": batch.counts.T @ by_hidden,
        "readout": pooled.T @ by_read,
        "bias": by_read.sum(0),
        "mixing": waves.T @ by_logit,
    }


def fit(weights, batch, steps, seed, size=512):
    """Adam, from the weights given: the length is periodic, so a random start seldom finds it."""
    chance = np.random.default_rng(seed)
    weights = {name: np.array(weights[name], np.float32) for name in RATES}
    means, squares = ({name: 0 * weights[name] for name in RATES} for _ in range(2))
    for step in range(steps):
        start = chance.integers(len(batch.lives) - size)
        _, gradients = loss_and_gradients(weights, batch.part(start, start + size))
        pace = min(1, (step + 1) / 200) * (1 - step / steps)
        for name, gradient in gradients.items():
            means[name] += 0.1 * (gradient - means[name])
            squares[name] += 0.01 * (gradient**2 - squares[name])
            change = pace * RATES[name] * means[name] / (np.sqrt(squares[name]) + 1e-6)
            if name == "embedding":  # These multiply large counts.
                change[:, 0] *= 0.3
                change[features.UNTOUCHED] *= 0.3
            weights[name] -= change
    return weights
