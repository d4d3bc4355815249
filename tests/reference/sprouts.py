"""Sprouts by the rules, for tests: every spot has a name, and nothing is merged or mirrored.

A drawing is a tuple of regions, a region a tuple of boundaries, and a boundary the tuple of live
spots met on a walk round it. Whole game trees are practical up to about 10 lives.
"""

import functools
import itertools
import re
from typing import NamedTuple


class Spot(NamedTuple):
    lives: int
    colour: str  # W, B or R.
    name: int


def start(spots):
    return (tuple((Spot(3, "W", name),) for name in range(spots)),)


def read(text):
    """A drawing from well-formed SPOTS notation, with colour marks on every corner."""
    text = re.sub(r"0\*(\d+)", lambda found: ".".join("0" * int(found[1])), text.rstrip("!"))
    names, fresh = {}, itertools.count()

    def boundary(written, land):
        here, spots = next(fresh), []
        for symbol, colour in re.findall(r"([mn]\(\d+\)|\w)(?::(\w))?", written):
            if symbol.isdigit():
                lives, key = 3 - int(symbol), next(fresh)
            else:
                lives, key = 1, (symbol, land, None if symbol[0] < "a" or "n" in symbol else here)
            spots.append(Spot(lives, colour or "W", names.setdefault(key, len(names))))
        return tuple(spots)

    return tidy(
        [boundary(written, number) for written in region.split(".")]
        for number, land in enumerate(text.split("+"))
        for region in land.split("|")
    )


def write(drawing):
    """SPOTS notation, as one land and not simplified. The final ! marks it as no number."""
    met = [spot for region in drawing for boundary in region for spot in boundary]

    def corner(spot, boundary):
        mark = "" if spot.colour == "W" else ":" + spot.colour
        if met.count(spot) == 1:
            return f"{3 - spot.lives}{mark}"
        return f"{'m' if boundary.count(spot) == 2 else 'n'}({spot.name + 1}){mark}"

    regions = (".".join("".join(corner(s, b) for s in b) for b in region) for region in drawing)
    return "|".join(regions) + "!"


def spots_of(regions):
    return {spot for region in regions for boundary in region for spot in boundary}


def lives(drawing):
    return sum(spot.lives for spot in spots_of(drawing))


def tidy(regions):
    """Drop dead spots and regions with no move; sort and rename, so that the memo finds more."""

    def look(boundary):
        return [spot[:2] for spot in boundary]

    kept = []
    for region in regions:
        alive = [[spot for spot in boundary if spot.lives] for boundary in region]
        turned = [min((b[i:] + b[:i] for i in range(len(b))), key=look) for b in alive if b]
        if lives([turned]) >= 2:
            kept.append(sorted(turned, key=look))
    kept.sort(key=lambda region: list(map(look, region)))
    names = {}
    return tuple(
        tuple(tuple(s._replace(name=names.setdefault(s.name, len(names))) for s in b) for b in r)
        for r in kept
    )


def children(drawing, usable="WBR", new_colour="W", loops=True):
    """The drawings after one line between spots of the `usable` colours."""
    new = Spot(1, new_colour, -1)
    found = set()
    for index, region in enumerate(drawing):
        elsewhere = drawing[:index] + drawing[index + 1 :]
        ends = [(b, i) for b, boundary in enumerate(region) for i in range(len(boundary))]
        for (b, i), (c, j) in itertools.combinations_with_replacement(ends, 2):
            x, y = region[b][i], region[c][j]
            if x.colour not in usable or y.colour not in usable:
                continue
            if x == y and (x.lives < 2 or not loops):
                continue
            others = [boundary for k, boundary in enumerate(region) if k not in (b, c)]
            if b != c:
                fused = (*_round(region[b], i), new, *_round(region[c], j), new)
                outcomes = [[[fused, *others]]]
            else:
                inside = (*region[b][i : j + 1], new)
                outside = (x, new) if x.lives == 3 else (*region[b][j:], *region[b][: i + 1], new)
                outcomes = [
                    [
                        [inside, *itertools.compress(others, within)],
                        [outside, *itertools.compress(others, [not w for w in within])],
                    ]
                    for within in itertools.product([False, True], repeat=len(others))
                ]
            for regions in outcomes:
                found.add(tidy(_spend([*elsewhere, *regions], x, y)))
    return found


def _round(boundary, i):
    """The walk from corner i back to it. A bare spot has one side only."""
    return boundary if boundary[i].lives == 3 else boundary[i:] + boundary[: i + 1]


def _spend(regions, x, y):
    def after(spot):
        return spot._replace(lives=spot.lives - (spot == x) - (spot == y))

    return [[[after(spot) for spot in boundary] for boundary in region] for region in regions]


def lands(drawing):
    """The parts that share no spot."""
    parts = []
    for region in drawing:
        touching = [part for part in parts if spots_of(part) & spots_of([region])]
        parts = [part for part in parts if part not in touching]
        parts.append([region, *itertools.chain(*touching)])
    return [tidy(part) for part in parts]


def random_drawing(spots, at_most_lives, generator):
    """Play at random from the start until that few lives are left."""
    drawing = start(spots)
    while lives(drawing) > at_most_lives:
        drawing = generator.choice(sorted(children(drawing)))
    return drawing


_trees = {}


@functools.cache
def tree(drawing):
    """The game tree, as the frozenset of its options' trees. Equal trees are one object."""
    options = frozenset(tree(child) for child in children(drawing))
    return _trees.setdefault(options, options)


@functools.cache
def tree_nim(options, misere=False):
    """The least heap that makes a P-position beside the tree."""
    if not options:
        return int(misere)
    values = {tree_nim(option, misere) for option in options}
    return min(set(range(len(values) + 1)) - values)


def nim(drawing):
    return functools.reduce(int.__xor__, (tree_nim(tree(land)) for land in lands(drawing)), 0)


def misere_nim(drawing):
    return tree_nim(tree(drawing), True)


def misere_outcome(drawing):
    return "N" if misere_nim(drawing) else "P"


@functools.cache
def reduced(options):
    """Conway's misère simplification of a tree."""
    options = frozenset(reduced(option) for option in options)
    for simpler in frozenset().union(*options):
        reverses = simpler <= options and all(simpler in extra for extra in options - simpler)
        if reverses and (simpler or tree_nim(options, True)):
            return simpler
    return _trees.setdefault(options, options)


def subtrees(options):
    found, unseen = {options}, [options]
    while unseen:
        fresh = unseen.pop() - found
        found |= fresh
        unseen += fresh
    return found
