"""Lands solved in searches from random mid-game positions, with their nimbers."""

import random
import time
from typing import NamedTuple

import numpy as np

from gamesweep.games.sprouts import generator, notation
from gamesweep.games.sprouts.knowledge import Knowledge
from gamesweep.games.sprouts.normal_search import lives

CHILDREN_A_SEARCH = 400_000
CHILDREN_A_FOLLOW_UP = 4000


class Sample(NamedTuple):
    land: bytes
    lives: int
    nimber: int


def mid_game_land(chance, spots, moves):
    """The largest land after some random moves."""
    [land] = generator.canonical_lands(notation.start(spots))
    for _ in range(moves):
        land = max(generator.lands(chance.choice(generator.children(land))) or [land], key=lives)
    return land


def search(knowledge, land, land_lives, heap, children):
    """Work on a couple for about so many children, and say whether it is settled."""
    stop = knowledge.state["children"] + children
    while True:
        nimber, refuted = knowledge.about(land, land_lives)
        if nimber is not None or refuted >> heap & 1:
            return True
        if knowledge.state["children"] >= stop:
            return False
        knowledge.work_on(land, land_lives, heap, int(stop - knowledge.state["children"]))


def visited(knowledge):
    """The lands that were searched. One that is not solved has the nimber −1."""
    lands = knowledge.tables.lands[1 : knowledge.state["n_lands"]]
    rows = lands[lands["couples"] > 0][["start", "length", "lives", "nimber"]].tolist()
    text = knowledge.tables.text
    return [Sample(text[at : at + length].tobytes(), *rest) for at, length, *rest in rows]


def samples_of_one_search(chance):
    knowledge = Knowledge(2e8)
    root = mid_game_land(chance, chance.randint(10, 26), chance.randint(1, 7))
    for heap in range(2):
        search(knowledge, root, lives(root), heap, CHILDREN_A_SEARCH // 2)
    # The search solves mostly lands that the guide got right, so solve some of the others too.
    others = [sample for sample in visited(knowledge) if sample.nimber < 0 and sample.lives >= 12]
    stop = 1.7 * knowledge.state["children"]
    for land, land_lives, _ in chance.sample(others, len(others)):
        if knowledge.state["children"] > stop:
            break
        heap = 0
        while knowledge.about(land, land_lives)[0] is None and search(
            knowledge, land, land_lives, heap, CHILDREN_A_FOLLOW_UP
        ):
            heap += 1
    return [sample for sample in visited(knowledge) if sample.nimber >= 0]


def gather(seconds, seed):
    chance, found, stop = random.Random(seed), [], time.process_time() + seconds
    while time.process_time() < stop:
        found += samples_of_one_search(chance)
    return found


def balanced(samples, most_a_size, seed):
    """Shuffled, each land once, and with the many small lands thinned out."""
    distinct = list(dict.fromkeys(samples))
    sizes = np.array([sample.lives for sample in distinct])
    chance = np.random.default_rng(seed)
    kept = chance.random(len(sizes)) * np.bincount(sizes)[sizes] < most_a_size
    return [distinct[index] for index in chance.permutation(np.flatnonzero(kept & (sizes > 4)))]
