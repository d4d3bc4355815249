import numpy as np
import pytest
from numba import from_dtype, uint64

from gamesweep_kernels import simd
from gamesweep_kernels.jit import kernel

LANES = 16


def operations(bits):
    words = from_dtype(np.dtype(f"uint{bits}"))[::1]

    @kernel(uint64(words, words, words))
    def apply(left, right, results):
        a, b = simd.load(left, 0, LANES), simd.load(right, 0, LANES)
        found = (
            a + b, a - 1, a & b, a | b, a ^ b, ~a, a << (b & 127), a >> (b & 127),
            simd.minimum(a, b), simd.where(a > b, a, 7), simd.reverse_bits(a),
            simd.leading_ones(a | ~(simd.full_like(a, -1) >> 1)),
            simd.convert(simd.convert(a, 8), bits),
            simd.lanes_from(a, 3, LANES), simd.tile(simd.lanes_from(a, 0, 4), 4),
        )  # fmt: skip
        for row, vector in enumerate(found):
            simd.store(results, row * LANES, vector)
        return simd.bitmask(a < b)

    return apply


def by_definition(left, right, bits):
    def leading_ones(word):
        return bits - len(f"{word | 1 << (bits - 1):b}".lstrip("1"))

    lanes = [
        (
            a + b, a - 1, a & b, a | b, a ^ b, ~a, a << (b & 127), a >> (b & 127),
            min(a, b), a if a > b else 7, int(f"{a:0{bits}b}"[::-1], 2), leading_ones(a), a % 256,
        )
        for a, b in zip(left, right, strict=True)
    ]  # fmt: skip
    rows = [*zip(*lanes, strict=True), [*left[3:], 0, 0, 0], left[:4] * 4]
    return [word % 2**bits for row in rows for word in row]


def check_operations(bits):
    apply, random, word = operations(bits), np.random.default_rng(bits), f"uint{bits}"
    for ones in range(bits + 1):
        left, right = random.integers(0, 2**bits, (2, LANES), dtype=word)
        left[0] = 2**bits - 2 ** (bits - ones)  # Long runs are where a float would round.
        left[1], right[1] = left[0] | 1, ones
        results = np.empty(15 * LANES, word)
        below = apply(left, right, results)
        assert results.tolist() == by_definition(left.tolist(), right.tolist(), bits)
        assert below == sum(1 << int(lane) for lane in np.flatnonzero(left < right))


@pytest.mark.parametrize("bits", [32, 64])
def test_operations_work_lane_by_lane(bits):
    check_operations(bits)


@pytest.mark.parametrize("size", [0, 1, 1000])
def test_aligned_arrays_start_a_cache_line(size):
    array = simd.aligned_empty(size, np.uint16)
    assert (array.shape, array.dtype) == ((size,), np.uint16)
    assert not size or array.ctypes.data % 64 == 0
