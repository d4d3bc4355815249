"""Solving a board by chasing its lights, a row at a time. A row is one integer.

A row's lights force the presses in the row below, so a *start* decides everything: the presses in
the first row and, if the rows wrap, in the last. What stays lit is the *leftover*: the last row
and, if the rows wrap, the first. It is M·start + r, where r is the leftover of the empty start.

Rows are polynomials modulo one of the width's degree, and M commutes with multiplying by x. So M
is a polynomial (a 2 × 2 matrix of them if the rows wrap), and Euclid's algorithm solves the system.
"""

import functools
from collections.abc import Iterable, Iterator
from itertools import repeat

from gamesweep.games.lights_out.board import Side
from gamesweep.games.lights_out.polynomials import (
    Vector,
    fibonacci,
    reduced,
    remainder,
    triangulate,
)

Rows = list[int]


def weight(rows: Rows) -> int:
    return sum(map(int.bit_count, rows))


class _PathRows:
    """x takes each cell to its neighbours. Cell j is then F(j + 1), modulo F(width + 1)."""

    def __init__(self, width: int) -> None:
        self.modulus = fibonacci(width)[1]
        self._full = (1 << width) - 1

    def times_x(self, row: int) -> int:
        return row << 1 & self._full ^ row >> 1

    def polynomial(self, row: int) -> int:
        total = previous = 0
        for cell in f"{row:b}":  # Clenshaw's recurrence.
            total, previous = total << 1 ^ previous ^ (cell == "1"), total
        return total

    def row(self, polynomial: int) -> int:
        row = 0
        for coefficient in f"{remainder(polynomial, self.modulus):b}":
            row = self.times_x(row) ^ (coefficient == "1")
        return row


class _CycleRows:
    """x turns a row by one cell. Cell j is then x^j, modulo x^width + 1."""

    def __init__(self, width: int) -> None:
        self.modulus = 1 << width | 1

    def times_x(self, row: int) -> int:
        return remainder(row << 1, self.modulus)

    def polynomial(self, row: int) -> int:
        return row

    def row(self, polynomial: int) -> int:
        return remainder(polynomial, self.modulus)


class Chaser:
    """The solver for boards of one shape and size. It is quickest when the width is the shorter."""

    def __init__(self, down: Side, across: Side) -> None:
        self.down, self.across = down, across
        self._rows = (_CycleRows if across.wraps else _PathRows)(across.cells)
        self._unknowns = unknowns = 2 if down.wraps else 1
        units = [[int(i == j) for j in range(unknowns)] for i in range(unknowns)]
        # Each vector is a leftover followed by the start that leaves it on a dark board.
        vectors = [self._polynomials(self._chase(self._dark(), unit)[1]) + unit for unit in units]
        self._pivots = list(triangulate(vectors, self._rows.modulus))
        self.nullity = sum(count for _, count in self._quiet_generators())

    def presses(self, lights: Rows) -> tuple[Rows, Rows]:
        """Presses, linear in the lights, and their leftover. It is 0 if anything solves them."""
        nothing = [0] * self._unknowns
        vector = self._polynomials(self._chase(lights, nothing)[1]) + nothing
        for column in range(self._unknowns):
            vector = reduced(vector, self._pivots[column], column)
        return self._chase(lights, self._start(vector))

    def witness(self, leftover: Rows) -> Rows:
        """A quiet pattern that overlaps an unsolvable board oddly, given what `presses` left.

        Presses keep that parity. A quiet pattern is still one upside down, and then its start
        lies on the leftover.
        """
        start = next(
            start
            for start in self.quiet_starts()
            if sum((row & lit).bit_count() for row, lit in zip(start, leftover, strict=True)) & 1
        )
        return self.quiet_pattern(start)[::-1]

    def quiet_starts(self) -> Iterator[Rows]:
        """The starts of a basis of the quiet patterns."""
        for generator, count in self._quiet_generators():
            start = self._start(generator)
            for _ in range(count):
                yield start
                start = [self._rows.times_x(row) for row in start]

    def quiet_pattern(self, start: Rows) -> Rows:
        return self._chase(self._dark(), start)[0]

    def _quiet_generators(self) -> Iterator[tuple[Vector, int]]:
        """The pivots with no leftover, and how many of their multiples by x are independent."""
        for column in range(self._unknowns, 2 * self._unknowns):
            pivot = self._pivots[column]
            if count := self._rows.modulus.bit_length() - pivot[column].bit_length():
                yield pivot, count

    def _dark(self) -> Iterable[int]:
        return repeat(0, self.down.cells)

    def _polynomials(self, rows: Rows) -> Vector:
        return [self._rows.polynomial(row) for row in rows]

    def _start(self, vector: Vector) -> Rows:
        return [self._rows.row(polynomial) for polynomial in vector[self._unknowns :]]

    def _chase(self, lights: Iterable[int], start: Rows) -> tuple[Rows, Rows]:
        """The presses that a start forces, and their leftover."""
        row, above = start[0], start[1] if self.down.wraps else 0
        full, last = (1 << self.across.cells) - 1, self.across.cells - 1
        presses = []
        wraps = self.across.wraps
        for lit in lights:
            presses.append(row)
            below = lit ^ above ^ row ^ row >> 1 ^ row << 1
            if wraps:
                below ^= row >> last ^ (row & 1) << last
            row, above = below & full, row
        return presses, [row ^ start[0], above ^ start[1]] if self.down.wraps else [row]


@functools.lru_cache(maxsize=16)
def chaser_for(down: Side, across: Side) -> Chaser:
    return Chaser(down, across)
