"""Partizan games by their rules, for tests. Values come from pycgt, and nothing is split."""

import functools

import pycgt

from tests.reference import sprouts


@functools.cache
def as_pycgt(value):
    """A gamesweep value, handed over by its options alone."""
    return pycgt.game(map(as_pycgt, value.left), map(as_pycgt, value.right))


def evaluator(options):
    """`options(state, side)` lists the states that Left (0) or Right (1) can move to."""

    @functools.cache
    def value(state):
        return pycgt.game(map(value, options(state, 0)), map(value, options(state, 1)))

    return value


def is_winning(side, value):
    """Whether a player wins by moving to a value."""
    return pycgt.leq(value, pycgt.ZERO) if side else pycgt.geq(value, pycgt.ZERO)


def standing(edges):
    """Those of some (u, v, colour) that are joined to vertex 0."""
    reached = {0}
    for _ in edges:
        reached |= {w for u, v, _ in edges if {u, v} & reached for w in (u, v)}
    return tuple(edge for edge in edges if edge[0] in reached)


def cuts(edges, side):
    """(edge, what is left) for each cut."""
    return [
        (edge, standing(edges[:at] + edges[at + 1 :]))
        for at, edge in enumerate(edges)
        if edge[2] in ("BG", "RG")[side]
    ]


hackenbush = evaluator(lambda edges, side: [left for _, left in cuts(edges, side)])


@functools.cache
def wins_misere(edges, side):
    options = cuts(edges, side)
    return not options or any(not wins_misere(left, 1 - side) for _, left in options)


def colourings(state, side):
    """(vertex, state) for each move. A state is (rule, edges, marks), with a mark for each vertex.

    Marks are W (free), B and R (kept for Left, for Right), and b and r (coloured).
    """
    rule, edges, marks = state
    own = "br"[side]
    forbidden = own if rule == "col" else "rb"[side]
    return [
        (vertex, (rule, edges, marks[:vertex] + own + marks[vertex + 1 :]))
        for vertex, mark in enumerate(marks)
        if mark in ("W", own.upper())
        and not any(marks[u + v - vertex] == forbidden for u, v in edges if vertex in (u, v))
    ]


colouring = evaluator(lambda state, side: [after for _, after in colourings(state, side)])


@functools.cache
def antwerp(hot, loops):
    """The value of a drawing of tests.reference.sprouts."""

    def options(drawing, side):
        return sprouts.children(drawing, ("WB", "WR")[side], "BR"[side if hot else 1 - side], loops)

    return evaluator(options)
