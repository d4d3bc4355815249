"""The degree of the gcd of two polynomials over GF(2).

Layout: a polynomial is uint64 words, and bit i of word j is the coefficient of x^(64j + i).
"""

from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from gamesweep_kernels.bits import leading_zeros
from gamesweep_kernels.jit import helper, inline, kernel
from gamesweep_kernels.lights_out.carryless import (
    CARRYLESS_WORDS,
    VECTOR_WORDS,
    even_products,
    odd_products,
    shifted_up,
)
from gamesweep_kernels.simd import aligned_empty, full_like, load, store

Words = NDArray[np.uint64]
WORDS = types.uint64[::1]

_STEPS = 63  # The most whose matrix has one-word entries.
_ZERO, _ONE, _TOP = np.uint64(0), np.uint64(1), np.uint64(63)


def workspace(count: int, degrees: int) -> Words:
    """Zero polynomials, with room for the gcd of two whose degrees sum to at most `degrees`."""
    words = (degrees // (64 * VECTOR_WORDS) + 3) * VECTOR_WORDS
    space = aligned_empty(count * words, np.uint64).reshape(count, words)
    space.fill(0)
    return space


@helper
def degree(f: Words, words: int) -> int:
    """The degree of a polynomial of at most `words` words; −1 for 0."""
    while words > 0 and f[words - 1] == _ZERO:
        words -= 1
    return 64 * words - 1 - leading_zeros(f[words - 1]) if words else -1


@inline
def _word_at(f: Words, bit: int) -> Any:
    word, shift = bit >> 6, np.uint64(bit & 63)
    return f[word] >> shift | f[word + 1] << _ONE << (_TOP - shift)


@inline
def _division_steps(f: Any, g: Any, gap: int) -> Any:
    """Take 63 steps on the lowest words. Returns their matrix times x^63, and the new gap."""
    ff, fg, gf, gg = _ONE, _ZERO, _ZERO, _ONE
    for _ in range(_STEPS):
        odd = _ZERO - (g & _ONE)
        swap = odd & np.uint64(-gap >> 63)
        f, g = f ^ ((f ^ g) & swap), (g ^ (f & odd)) >> _ONE
        ff, gf = (ff ^ ((ff ^ gf) & swap)) << _ONE, gf ^ (ff & odd)
        fg, gg = (fg ^ ((fg ^ gg) & swap)) << _ONE, gg ^ (fg & odd)
        gap = (gap ^ np.int64(swap)) - np.int64(swap) + 1  # type: ignore[assignment]
    return (ff, fg, gf, gg), gap


@inline
def _transform(f: Words, g: Words, matrix: Any, start: int, stop: int) -> None:
    """Multiply (f, g) by a matrix in place. Both are 0 outside the words `start` to `stop` − 1."""
    zero = full_like(load(f, start, VECTOR_WORDS), 0)
    ff, fg = full_like(zero, matrix[0]), full_like(zero, matrix[1])
    gf, gg = full_like(zero, matrix[2]), full_like(zero, matrix[3])
    f_below = g_below = zero
    for word in range(start, stop, VECTOR_WORDS):
        a, b = load(f, word, VECTOR_WORDS), load(g, word, VECTOR_WORDS)
        f_odd = odd_products(a, ff) ^ odd_products(b, fg)
        g_odd = odd_products(a, gf) ^ odd_products(b, gg)
        store(f, word, even_products(a, ff) ^ even_products(b, fg) ^ shifted_up(f_below, f_odd))
        store(g, word, even_products(a, gf) ^ even_products(b, gg) ^ shifted_up(g_below, g_odd))
        f_below, g_below = f_odd, g_odd


@helper
def _by_division_steps(f: Words, g: Words, f_degree: int, g_degree: int) -> int:
    """Cancel from the low end, as in Bernstein and Yang's gcd (2019).

    Recurrence: g becomes (g + g(0) f) / x. If g was odd and the lower in degree, f becomes g.
    Invariant: f is odd, and the degrees are at most (total ± gap) / 2. Each step lowers `total`
        by 1. No word is ever shifted: the arrays hold f and g times x^offset.
    """
    total, gap, offset = f_degree + g_degree, f_degree - g_degree, 0
    words = (max(f_degree, g_degree) >> 6) + 1
    while total >= gap:
        matrix, gap = _division_steps(_word_at(f, offset), _word_at(g, offset), gap)
        start = (offset >> 6) & -VECTOR_WORDS
        total, offset = total - _STEPS, offset + _STEPS
        words = ((offset + ((total + abs(gap)) >> 1)) >> 6) + 1
        _transform(f, g, matrix, start, words)
    return degree(f, words) - offset


@helper
def _by_euclid(f: Words, g: Words, f_degree: int, g_degree: int) -> int:
    """Cancel from the high end by shift and xor, for CPUs with no carry-less multiplication."""
    while g_degree >= 0:
        while f_degree >= g_degree:
            skip, shift = (
                np.uint64((f_degree - g_degree) >> 6),
                np.uint64(f_degree - g_degree) & _TOP,
            )
            f[skip] ^= g[0] << shift
            for index in range((g_degree >> 6) + 1):
                word = np.uint64(index)
                f[skip + word + _ONE] ^= g[word + _ONE] << shift | g[word] >> _ONE >> (_TOP - shift)
            f_degree = degree(f, (f_degree >> 6) + 1)
        f, g, f_degree, g_degree = g, f, g_degree, f_degree
    return f_degree


# Both destroy f and g, which lie in a `workspace`. f must have constant term 1.
gcd_degree_in_place = _by_division_steps if CARRYLESS_WORDS else _by_euclid


@kernel((WORDS, WORDS))
def _gcd_degree(f: Words, g: Words) -> int:
    return gcd_degree_in_place(f, g, degree(f, len(f)), degree(g, len(g)))


def gcd_degree(f: int, g: int) -> int:
    """For nonzero polynomials given as integers, whose bit i is the coefficient of x^i."""
    powers = [(each & -each).bit_length() - 1 for each in (f, g)]
    packed = workspace(2, f.bit_length() + g.bit_length())
    for row, each, power in zip(packed, (f, g), powers, strict=True):
        row[:] = np.frombuffer((each >> power).to_bytes(row.nbytes, "little"), "<u8")
    return min(powers) + _gcd_degree(*packed)
