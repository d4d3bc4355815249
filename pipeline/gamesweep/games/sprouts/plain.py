"""Sprouts moves in plain Python, with an exact canonical form. It shares no code with the kernels.

A land is a string in SPOTS's notation, except that every `0` is written out and that each letter
is a character of its own from U+0100 up, unique in the land. A position is a list of lands.
Every step here keeps the game tree, so it serves normal and misère play alike.
"""

import functools
import itertools
import re
from collections import Counter
from collections.abc import Iterator

from gamesweep.games.sprouts.notation import FIRST_LETTER, Corner, Position

_FIRST_CODE = 0x100
_NOT_LETTERS = frozenset("012.|")
_LETTER = re.compile(r"[^012.|]")
_DOUBLED = re.compile(r"([^012.|])\1")


def lands_of(position: Position) -> list[str]:
    """The simplified lands of a position."""

    def character(corner: Corner) -> str:
        is_letter = corner.symbol >= FIRST_LETTER
        return chr(_FIRST_CODE + corner.symbol) if is_letter else str(corner.symbol)

    written = (
        "|".join(".".join("".join(map(character, b)) for b in region) for region in land)
        for land in position
    )
    return [part for land in written for part in _simplified(land)]


def position_of(lands: list[str]) -> Position:
    def corner(character: str, land: str) -> Corner:
        return Corner(int(character) if character in "012" else FIRST_LETTER + land.find(character))

    return tuple(
        tuple(
            tuple(tuple(corner(c, land) for c in boundary) for boundary in region.split("."))
            for region in land.split("|")
        )
        for land in lands
    )


def lives(land: str) -> int:
    letters = set(land) - _NOT_LETTERS
    return 3 * land.count("0") + 2 * land.count("1") + land.count("2") + len(letters)


def children(lands: list[str]) -> Iterator[list[str]]:
    """The position after each move. The same one may come several times."""
    for index, land in enumerate(lands):
        others = lands[:index] + lands[index + 1 :]
        regions = land.split("|")
        first_unused = max(ord(max(land)) + 1, _FIRST_CODE)
        x, y, z = (chr(first_unused + k) for k in range(3))
        for at, region in enumerate(regions):
            for replacement, dead in _lines(region.split("."), x, y, z):
                child = "|".join([*regions[:at], replacement, *regions[at + 1 :]])
                for letter in dead:
                    child = child.replace(letter, "")
                yield _simplified(child) + others


def _end(corner: str, fresh: str) -> tuple[str, str]:
    """What stands on each side of a line drawn to a corner, and the letter that dies, if any."""
    if corner == "1":
        return fresh, ""
    return "", "" if corner == "2" else corner


def _lines(boundaries: list[str], x: str, y: str, z: str) -> Iterator[tuple[str, str]]:
    """What each line makes of a region, and the letters that it kills. z is the new spot."""
    stock = Counter(boundaries)
    for one, other in itertools.combinations_with_replacement(stock, 2):
        if one != other or stock[one] > 1:
            rest = list((stock - Counter([one, other])).elements())
            for (u, u_dead), (v, v_dead) in itertools.product(_opened(one, x), _opened(other, y)):
                yield ".".join([u + z + v + z, *rest]), u_dead + v_dead
    for boundary in stock:
        cuts = list(_cuts(boundary, x, y, z))
        for within, without in _shares(stock - Counter([boundary])) if cuts else ():
            for inside, outside, dead in cuts:
                yield f"{inside}{within}|{outside}{without}", dead


def _opened(boundary: str, fresh: str) -> Iterator[tuple[str, str]]:
    """The walk round a boundary from each corner back to it, once a line ends there."""
    if boundary == "0":
        yield "1", ""
        return
    for turned in dict.fromkeys(_rotations(boundary)):
        side, dead = _end(turned[0], fresh)
        yield side + turned[1:] + side, dead


def _cuts(boundary: str, x: str, y: str, z: str) -> Iterator[tuple[str, str, str]]:
    """The two boundaries left by each line from a boundary to itself, and the dead letters."""
    if boundary == "0":
        yield x + z, x + z, ""
        return
    for i, corner in enumerate(boundary):
        if corner == "1":
            yield z, boundary[i + 1 :] + boundary[:i] + z, ""
        for j in range(i + 1, len(boundary)):
            if corner in "12" or corner != boundary[j]:
                (p, p_dead), (q, q_dead) = _end(corner, x), _end(boundary[j], y)
                between, beyond = boundary[i + 1 : j], boundary[j + 1 :] + boundary[:i]
                yield p + between + q + z, q + beyond + p + z, p_dead + q_dead


def _shares(stock: Counter[str]) -> Iterator[tuple[str, str]]:
    """Every way to put boundaries on the two sides of a line."""
    for counts in itertools.product(*(range(count + 1) for count in stock.values())):
        inside = list(zip(stock, counts, strict=True))
        yield (
            "".join(f".{boundary}" * k for boundary, k in inside),
            "".join(f".{boundary}" * (stock[boundary] - k) for boundary, k in inside),
        )


def _rotations(boundary: str) -> list[str]:
    return [boundary[i:] + boundary[:i] for i in range(len(boundary))]


def _simplified(land: str) -> list[str]:
    """Tidy each region, drop those with no move, and split the rest where they share no spot."""
    tidied = [_tidied(region) for region in land.split("|")]
    lone = "".join(exits for region, exits in tidied if not region)
    parts: list[tuple[str, set[str]]] = []
    for region, exits in tidied:
        if region:
            shared = set(exits)
            for letter in lone:
                region = region.replace(letter, "2")
            for part in [part for part in parts if not shared.isdisjoint(part[1])]:
                parts.remove(part)
                region = f"{part[0]}|{region}"
                shared |= part[1]
            parts.append((region, shared))
    return [regions for regions, _ in parts]


@functools.lru_cache(1 << 16)
def _tidied(region: str) -> tuple[str, str]:
    """A region in its simplest form, empty if it has no move, and the letters that lead out."""
    boundaries = []
    for boundary in filter(None, _DOUBLED.sub("2", region).split(".")):
        wraps = len(boundary) > 1 and boundary[0] == boundary[-1] not in _NOT_LETTERS
        boundaries.append(boundary[1:-1] + "2" if wraps else boundary)
    region = ".".join(boundaries)
    exits = "".join(letter for letter in _LETTER.findall(region) if region.count(letter) == 1)
    if (left := lives(region)) < 2:
        return "", exits
    if left <= 3 and region != "0":  # No line can part the rest, so their order is immaterial.
        ones = region.count("1")
        region = "1" * ones + "2" * (left - 2 * ones - len(exits)) + exits
    return region, exits


def outline(land: str) -> str:
    """A quick invariant: lands with one canonical form have one outline."""
    return "|".join(sorted(map(_region_outline, land.split("|"))))


@functools.lru_cache(1 << 16)
def _region_outline(region: str) -> str:
    return ".".join(sorted(map(_boundary_outline, region.split("."))))


@functools.lru_cache(1 << 16)
def _boundary_outline(boundary: str) -> str:
    blank = "".join(c if c in "012" else "Aa"[boundary.count(c) - 1] for c in boundary)
    return min(_rotations(blank) + _rotations(blank[::-1]))


def canonical(land: str) -> str:
    """A key that two lands share exactly when they are the same up to symmetry.

    The symmetries are to rotate a boundary, reorder boundaries and regions, rename letters, and
    mirror all the boundaries of one region together.
    """
    return _Canoniser(land).key()


class _Canoniser:
    """Boundaries that share letters form a piece, and regions and pieces form a tree.

    A region is written as the sorted list of the pieces below it, and a piece one boundary at a
    time, each entered by the earliest letter that leads to it. Every choice that ties for the least
    text is kept. A region's `sense` is 1, or −1 if it is mirrored.
    """

    def __init__(self, land: str) -> None:
        self._texts = land.split("|")
        self._regions = [region.split(".") for region in self._texts]
        self._homes: dict[str, list[tuple[int, str]]] = {}
        for region, boundaries in enumerate(self._regions):
            for boundary in boundaries:
                for letter in _LETTER.findall(boundary):
                    self._homes.setdefault(letter, []).append((region, boundary))
        self._written: dict[tuple[int, int, str], str] = {}

    def key(self) -> str:
        outlines = list(map(_region_outline, self._texts))
        roots = [region for region, each in enumerate(outlines) if each == min(outlines)]
        return min(self._region(root, sense, "") for root in roots for sense in (1, -1))

    def _region(self, region: int, sense: int, entry: str) -> str:
        """All that lies in and beyond a region, but for the boundary that it was entered by."""
        if (region, sense, entry) not in self._written:
            pieces = (self._piece(region, b[::sense]) for b in self._regions[region] if b != entry)
            self._written[region, sense, entry] = f"({'.'.join(sorted(pieces))})"
        return self._written[region, sense, entry]

    def _piece(self, region: int, first: str) -> str:
        if len(first) == 1 and first in "012":
            return first
        steps = [(*_renamed(turned, ""), frozenset([region])) for turned in _rotations(first)]
        written = []
        while steps:
            written.append(least := min(text for text, _, _ in steps))
            ties = {(named, done) for text, named, done in steps if text == least}
            steps = [step for named, done in ties for step in self._next_steps(named, done)]
        return "|".join(written)

    def _next_steps(
        self, named: str, done: frozenset[int]
    ) -> list[tuple[str, str, frozenset[int]]]:
        for letter in named:
            for region, boundary in self._homes[letter]:
                if region not in done:
                    steps = []
                    for sense in (1, -1):
                        before, _, after = boundary[::sense].partition(letter)
                        text, now_named = _renamed(letter + after + before, named)
                        text += self._region(region, sense, boundary)
                        steps.append((text, now_named, done | {region}))
                    return steps
        return []


def _renamed(boundary: str, named: str) -> tuple[str, str]:
    """A boundary with its letters numbered in order of first use, and that order so far."""
    text = ""
    for corner in boundary:
        if corner not in "012":
            named += "" if corner in named else corner
            corner = chr(_FIRST_CODE + named.index(corner))
        text += corner
    return text, named
