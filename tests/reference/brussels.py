"""Brussels Sprouts played out: a boundary is the list of the free ends met on a walk round it."""

import itertools


def start(crosses):
    return [[[(cross, arm) for arm in range(4)] for cross in range(crosses)]]


def children(regions):
    """Join every pair of ends in a region. The bar on the new line has an end on each side."""
    for at, region in enumerate(regions):
        elsewhere = regions[:at] + regions[at + 1 :]
        ends = [(b, i) for b, boundary in enumerate(region) for i in range(len(boundary))]
        for (b, i), (c, j) in itertools.combinations(ends, 2):
            one, other = region[b], region[c]
            left, right = [(one[i], "left")], [(one[i], "right")]
            rest = [boundary for k, boundary in enumerate(region) if k not in (b, c)]
            if b != c:
                walk = one[:i] + left + other[j + 1 :] + other[:j] + right + one[i + 1 :]
                yield [*elsewhere, [walk, *rest]]
                continue
            for within in itertools.product([False, True], repeat=len(rest)):
                inside = [one[i + 1 : j] + left, *itertools.compress(rest, within)]
                outside = itertools.compress(rest, [not w for w in within])
                yield [*elsewhere, inside, [one[:i] + right + one[j + 1 :], *outside]]


def shape(regions):
    return tuple(sorted(tuple(sorted(map(len, region))) for region in regions))


def lengths(regions, memo):
    """The lengths of all the games that can be played from here."""
    if (key := shape(regions)) not in memo:
        memo[key] = {1 + n for child in children(regions) for n in lengths(child, memo)} or {0}
    return memo[key]
