"""Subtraction games in other conventions, and their sums, straight from the definitions."""

from functools import cache
from itertools import count, islice, product


def mex(values):
    return next(value for value in count() if value not in values)


def sink_values(moves):
    """Nim values from heap 1, where every heap ≤ 0 has value 0."""
    values = {}
    for heap in count(1):
        values[heap] = mex({values.get(heap - move, 0) for move in moves})
        yield values[heap]


def outcomes_after(moves, initial):
    """Outcomes from heap 0, given those of the heaps just below it."""
    known = dict(zip(range(-len(initial), 0), initial, strict=True))
    for heap in count():
        known[heap] = "N" if any(known.get(heap - move) == "P" for move in moves) else "P"
        yield known[heap]


def prefix_and_cycle(sequence, width):
    """The shortest of each, for a sequence where `width` terms decide the next."""
    terms, starts = list(islice(sequence, width)), {}
    while (window := tuple(terms[-width:])) not in starts:
        starts[window] = len(terms) - width
        terms.append(next(sequence))
    return terms[: starts[window]], terms[starts[window] : -width]


def every_cycle(moves):
    """The cycles that initial outcomes lead to, each as its last rotation in dictionary order."""
    found = set()
    for initial in product("PN", repeat=max(moves)):
        _, cycle = prefix_and_cycle(outcomes_after(moves, initial), max(moves))
        found.add(max("".join(cycle[at:] + cycle[:at]) for at in range(len(cycle))))
    return found


def sum_options(moves, heaps, sink=False):
    for which, heap in enumerate(heaps):
        for move in moves:
            if move <= heap or (sink and heap > 0):
                yield (*heaps[:which], max(heap - move, 0), *heaps[which + 1 :])


@cache
def sum_value(moves, heaps, misere=False, sink=False):
    """The nim value of several heaps, by playing out the whole sum."""
    values = {sum_value(moves, left, misere, sink) for left in sum_options(moves, heaps, sink)}
    return 1 if misere and not values else mex(values)


def partizan_outcomes(left, right):
    left_wins, right_wins = [], []
    for heap in count():
        left_wins.append(any(not right_wins[heap - move] for move in left if move <= heap))
        right_wins.append(any(not left_wins[heap - move] for move in right if move <= heap))
        if left_wins[heap]:
            yield "N" if right_wins[heap] else "L"
        else:
            yield "R" if right_wins[heap] else "P"
