"""The princess and the roses, straight from the rules."""

from functools import cache
from itertools import combinations, combinations_with_replacement


def naive_options(heaps):
    """The sorted positions that one move can leave."""
    colours = [colour for colour, heap in enumerate(heaps) if heap > 0]
    picks = [*combinations(colours, 1), *combinations(colours, 2)]
    left = ([heap - (colour in pick) for colour, heap in enumerate(heaps)] for pick in picks)
    return {tuple(sorted(each, reverse=True)) for each in left}


def naive_positions(colours, max_heap):
    """Every sorted position, in lexicographic order."""
    return sorted(combinations_with_replacement(range(max_heap, -1, -1), colours))


@cache
def naive_nim(heaps, misere=False):
    """The mex of the options' values. It is 0 exactly at the P positions."""
    if misere and not any(heaps):
        return 1
    reachable = {naive_nim(option, misere) for option in naive_options(heaps)}
    return min(set(range(len(reachable) + 1)) - reachable)


def naive_value(heaps, misere=False, nim=False):
    value = naive_nim(tuple(sorted(heaps, reverse=True)), misere)
    return value if nim else min(value, 1)
