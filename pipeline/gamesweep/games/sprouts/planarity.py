"""Whether a land can be drawn.

Take each boundary as a vertex and each letter as an edge between its two corners. A connected
piece of this graph is a connected part of the drawing, so it meets a region once at most, and
pieces and regions form a forest. Each piece must also be planar, with the edges at a vertex in the
order of the boundary or, since a region may be written mirrored, in the reverse order.
"""

import itertools
from collections.abc import Hashable, Sequence

# The places on each boundary by which a closed walk through the graph enters and leaves it.
_Circuit = dict[int, set[int]]
_End = tuple[int, int]  # A boundary, and a place on it.

_CYCLE = "no drawing has this: separate boundaries of a region cannot be linked outside it"
_CROSSING = "no drawing has this: the lines at this letter and an earlier one would cross"


class _Parities:
    """Union-find that also keeps whether two members of a class are alike or opposite."""

    def __init__(self) -> None:
        self._parent: dict[Hashable, tuple[Hashable, bool]] = {}

    def find(self, member: Hashable) -> tuple[Hashable, bool]:
        parity = False
        while member in self._parent:
            member, step = self._parent[member]
            parity ^= step
        return member, parity

    def join(self, one: Hashable, other: Hashable, opposite: bool = False) -> bool | None:
        """None if they were apart; otherwise whether the relation holds already."""
        (root, parity), (other_root, other_parity) = self.find(one), self.find(other)
        if root == other_root:
            return parity ^ other_parity == opposite
        self._parent[root] = (other_root, parity ^ other_parity ^ opposite)
        return None


def undrawable_corner(land: Sequence[Sequence[Sequence[int]]]) -> tuple[int, str] | None:
    """Given the letters on each boundary of each region, a letter at fault and the cause."""
    boundaries = [letters for region in land for letters in region]
    ends: dict[int, list[_End]] = {}
    for vertex, letters in enumerate(boundaries):
        for place, letter in enumerate(letters):
            ends.setdefault(letter, []).append((vertex, place))

    pieces, chords = _Parities(), []
    tree: dict[int, list[tuple[_End, _End]]] = {vertex: [] for vertex in range(len(boundaries))}
    for letter, (one, other) in ends.items():
        if pieces.join(one[0], other[0]) is None:
            tree[one[0]].append((one, other))
            tree[other[0]].append((other, one))
        else:
            chords.append(letter)

    regions = (("region", number) for number, region in enumerate(land) for _ in region)
    for vertex, region in enumerate(regions):
        if pieces.join(vertex, region) is not None:
            return boundaries[vertex][0], _CYCLE

    mirrored = _Parities()
    circuits = {letter: _circuit(tree, *ends[letter]) for letter in chords}
    for earlier, letter in itertools.combinations(chords, 2):
        if _must_cross(circuits[earlier], circuits[letter], mirrored):
            return letter, _CROSSING
    return None


def _circuit(tree: dict[int, list[tuple[_End, _End]]], one: _End, other: _End) -> _Circuit:
    """The circuit that an edge closes with the spanning tree."""
    walks, seen = [[one]], {one[0]}
    while (walk := walks.pop())[-1][0] != other[0]:
        for leaves, enters in tree[walk[-1][0]]:
            if enters[0] not in seen:
                seen.add(enters[0])
                walks.append([*walk, leaves, enters])
    circuit: _Circuit = {}
    for vertex, place in [*walk, other]:
        circuit.setdefault(vertex, set()).add(place)
    return circuit


def _must_cross(one: _Circuit, other: _Circuit, mirrored: _Parities) -> bool:
    """Circuits that run together must part on the sides that they met on; note what that needs."""
    forks = []
    for vertex in one.keys() & other.keys():
        common = one[vertex] & other[vertex]
        if not common:
            low, high = sorted(one[vertex])
            return sum(low < place < high for place in other[vertex]) == 1
        if len(common) == 1:
            a, b, c = *common, *(one[vertex] - common), *(other[vertex] - common)
            forks.append((vertex, (a < b) + (b < c) + (c < a) == 2))
    if not forks:
        return False
    (meet, clockwise), (part, also_clockwise) = forks
    return mirrored.join(meet, part, opposite=clockwise == also_clockwise) is False
