import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamesweep.games.sprouts import plain
from gamesweep.games.sprouts.notation import format_position, parse_notation, parse_position
from tests.reference import sprouts as naive
from tests.support import cases


def lands(text):
    return plain.lands_of(parse_notation(text))


def keys(position):
    return tuple(sorted(map(plain.canonical, position)))


def tree(position, memo):
    if (key := keys(position)) not in memo:
        memo[key] = frozenset(tree(child, memo) for child in plain.children(position))
    return memo[key]


@given(st.integers(2, 4), st.integers(0, 10**6))
def test_game_trees_are_those_of_the_naive_generator(spots, seed):
    drawing = naive.random_drawing(spots, 6, random.Random(seed))
    assert tree(lands(naive.write(drawing)), {}) == naive.tree(drawing)


def test_three_spots_have_the_published_number_of_game_trees():
    assert len(naive.subtrees(tree(lands("0*3"), {}))) == 55


@given(st.sampled_from(cases("sprouts")), st.randoms(use_true_random=False))
def test_the_canonical_form_ignores_every_symmetry(row, generator):
    def shuffled(items):
        return generator.sample(items, len(items))

    def disguised(region):
        sense, turn = generator.choice([1, -1]), generator.randrange(20)
        turned = [b[turn % len(b) :] + b[: turn % len(b)] for b in region.split(".")]
        return ".".join(shuffled([boundary[::sense] for boundary in turned]))

    for land in lands(row["position"]):
        letters = sorted(set(land) - set("012.|"))
        renamed = land.translate(str.maketrans(dict(zip(letters, shuffled(letters), strict=True))))
        other = "|".join(shuffled([disguised(region) for region in renamed.split("|")]))
        assert plain.canonical(other) == plain.canonical(land)
        assert plain.outline(other) == plain.outline(land)


def test_one_boundary_may_not_be_mirrored_alone():
    assert keys(lands("12a2a.12a2a")) != keys(lands("12a2a.1a2a2"))
    assert keys(lands("12a2a.12a2a")) == keys(lands("1a2a2.1a2a2"))


@pytest.mark.parametrize(
    ("typed", "simplified"),
    [("1aa", "12!"), ("2a2a", "222"), ("2.2", "22!"), ("0.A|A", "0.2"), ("0|22|2", "0+22")],
)
def test_simplification(typed, simplified):
    position = plain.position_of(plain.lands_of(parse_position(typed)))
    assert format_position(position) == simplified
