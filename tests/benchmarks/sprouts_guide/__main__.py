"""Refit the Sprouts guide: `python -m tests.benchmarks.sprouts_guide SECONDS > new.json`.

It searches random mid-game positions for so many seconds with the weights that are installed, fits
the network to what that proved, and prints the new weights, to replace games/sprouts/guide.json.
"""

import json
import sys

import numpy as np

from gamesweep.games.sprouts.knowledge import guide_weights
from tests.benchmarks.sprouts_guide.network import as_batch, fit, loss_and_gradients
from tests.benchmarks.sprouts_guide.samples import balanced, gather

SEED, STEPS, MOST_A_SIZE, HELD_OUT = 1, 12_000, 40_000, 0.1


def main(seconds):
    samples = balanced(gather(seconds, SEED), MOST_A_SIZE, SEED)
    batch, split = as_batch(samples), int(len(samples) * (1 - HELD_OUT))
    old = {name: np.float32(weights) for name, weights in guide_weights().items()}
    new = fit(old, batch.part(0, split), STEPS, SEED)
    before, after = (loss_and_gradients(w, batch.part(split, len(samples)))[0] for w in (old, new))
    print(f"{len(samples):,} samples; held-out loss {before:.3f} → {after:.3f}", file=sys.stderr)
    lines = (
        f'"{name}": {json.dumps(np.float64(each).round(3).tolist())}' for name, each in new.items()
    )
    print("{\n" + ",\n".join(lines).replace("], [", "],\n [") + "\n}")


main(float(sys.argv[1]))
