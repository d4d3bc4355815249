"""Polynomials over GF(2) as integers: bit i is the coefficient of x^i."""

from collections.abc import Iterator

Vector = list[int]


def remainder(f: int, g: int) -> int:
    length = g.bit_length()
    while (shift := f.bit_length() - length) >= 0:
        f ^= g << shift
    return f


def gcd_degree(f: int, g: int) -> int:
    while g:
        f, g = g, remainder(f, g)
    return f.bit_length() - 1


def fibonacci(k: int, constant: int = 0) -> tuple[int, int]:
    """F(k) and F(k + 1) at x + `constant`: F(0) = 0, F(1) = 1, F(k + 1) = x F(k) + F(k − 1)."""
    low, high = 0, 1
    for bit in f"{k:b}":
        low, high = _square(low), _square(high)
        even = high if bit == "1" else low
        even = even << 1 ^ even * constant
        low, high = (low ^ high, even) if bit == "1" else (even, low ^ high)
    return low, high


def _square(f: int) -> int:
    return int(f"{f:b}", 4)


def reduced(vector: Vector, pivot: Vector, column: int) -> Vector:
    """Subtract the multiple of `pivot` that leaves a remainder in `column`."""
    length = pivot[column].bit_length()
    while (shift := vector[column].bit_length() - length) >= 0:
        vector = [entry ^ other << shift for entry, other in zip(vector, pivot, strict=True)]
    return vector


def triangulate(vectors: list[Vector], modulus: int) -> Iterator[Vector]:
    """A triangular basis of what the vectors span modulo a polynomial, by Euclid on each column.

    Pivot j is 0 before column j. With the later pivots it spans every such vector.
    """
    columns = len(vectors[0])
    for column in range(columns):
        pivot = [modulus if each == column else 0 for each in range(columns)]
        cleared = []
        for vector in vectors:
            while vector[column]:
                pivot, vector = vector, reduced(pivot, vector, column)
            cleared.append([remainder(entry, modulus) for entry in vector])
        vectors = cleared
        yield pivot
