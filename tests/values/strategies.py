"""Random games, as nested pairs of option tuples."""

import functools

from hypothesis import strategies as st

from gamesweep.values import Value

ZERO = ((), ())
ONE, MINUS_ONE, STAR = ((ZERO,), ()), ((), (ZERO,)), ((ZERO,), (ZERO,))
SEEDS = [ZERO, ONE, MINUS_ONE, STAR, ((ONE,), ()), ((), (MINUS_ONE,)), ((ZERO,), (ONE,))]


def _game(options):
    side = st.lists(options, max_size=3).map(tuple)
    full = st.lists(options, min_size=1, max_size=2).map(tuple)
    return st.tuples(side, side) | st.tuples(full, full)


trees = st.recursive(st.sampled_from(SEEDS), _game, max_leaves=10)


@functools.cache
def value_of(tree):
    return Value(map(value_of, tree[0]), map(value_of, tree[1]))


values = trees.map(value_of)
