"""512-bit vectors of integers. LLVM splits them to suit a CPU with narrower registers."""

import operator
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from gamesweep_kernels.jit import cpu_has

VECTOR_BITS = 512
VECTOR_WORDS = VECTOR_BITS // 64


def _carryless_words() -> int:
    if cpu_has("vpclmulqdq") and cpu_has("avx2"):
        return 8 if cpu_has("avx512f") else 4
    return 2 if cpu_has("pclmul") else 0


# The words that one carry-less multiplication takes on this CPU, or 0 if it has none.
CARRYLESS_WORDS = _carryless_words()


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, lane: Any) -> None:
        self.ir_type = ir.VectorType(ir.IntType(lane.bitwidth), VECTOR_BITS // lane.bitwidth)
        super().__init__(f"lanes({lane})")


register_model(_Lanes)(
    lambda manager, vector: models.PrimitiveModel(manager, vector, vector.ir_type)
)


def _primitive(typer: Callable[..., Any]) -> Callable[..., Any]:
    return cast(Callable[..., Any], intrinsic(typer))


def _shuffle(builder: Any, low: Any, high: Any, picks: Any) -> Any:
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(picks)), list(picks))
    return builder.shuffle_vector(low, high, mask)


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    first = builder.gep(context.make_array(array_type)(context, builder, array).data, [index])
    return builder.bitcast(first, _Lanes(array_type.dtype).ir_type.as_pointer())


@_primitive
def load(typing: Any, array: Any, index: Any) -> Any:
    """The vector that starts at `array[index]`."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, array, *args), align=1)

    return _Lanes(array.dtype)(array, types.int64), emit


@_primitive
def store(typing: Any, array: Any, index: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, array, *args[:2]), align=1)

    return types.void(array, types.int64, vector), emit


@_primitive
def splat(typing: Any, array: Any, value: Any) -> Any:
    """`value` in every lane of a vector like those of `array`."""
    lanes = _Lanes(array.dtype)

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        vector = builder.insert_element(lanes.ir_type(None), args[1], ir.IntType(32)(0))
        return _shuffle(builder, vector, vector, [0] * lanes.ir_type.count)

    return lanes(array, array.dtype), emit


@_primitive
def shifted_up(typing: Any, below: Any, vector: Any) -> Any:
    """`vector` moved up a lane, with the top lane of `below` coming in."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        count = vector.ir_type.count
        return _shuffle(builder, args[0], args[1], range(count - 1, 2 * count - 1))

    return vector(below, vector), emit


def _carryless(selector: int) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        words = CARRYLESS_WORDS
        piece, byte = ir.VectorType(ir.IntType(64), words), ir.IntType(8)
        name = "llvm.x86.pclmulqdq" + ("" if words == 2 else f".{64 * words}")
        signature = ir.FunctionType(piece, [piece, piece, byte])
        multiply = cgutils.get_or_insert_function(builder.module, signature, name)
        pieces = []
        for first in range(0, VECTOR_WORDS, words):
            factors = [_shuffle(builder, each, each, range(first, first + words)) for each in args]
            pieces.append(builder.call(multiply, [*factors, byte(selector)]))
        while len(pieces) > 1:
            words *= 2
            pairs = zip(pieces[::2], pieces[1::2], strict=True)
            pieces = [_shuffle(builder, low, high, range(words)) for low, high in pairs]
        return pieces[0]

    return _primitive(lambda typing, left, right: (left(left, right), emit))


# The carry-less products of the even words, or of the odd ones. Each fills two words.
even_products = _carryless(0x00)
odd_products = _carryless(0x11)


def _define(operation: Callable[[Any, Any], Any], instruction: str) -> None:
    @_primitive
    def lanewise(typing: Any, left: Any, right: Any) -> Any:
        return left(left, right), lambda _, builder, __, args: getattr(builder, instruction)(*args)

    overload(operation)(
        lambda a, b: (lambda a, b: lanewise(a, b)) if isinstance(a, _Lanes) and a == b else None
    )


_define(operator.add, "add")
_define(operator.sub, "sub")
_define(operator.mul, "mul")
_define(operator.xor, "xor")


def aligned_zeros(count: int, dtype: Any) -> Any:
    """Zeros that start on a cache line, so that no vector straddles two."""
    size, line = count * np.dtype(dtype).itemsize, VECTOR_BITS // 8
    raw = np.zeros(size + line, np.uint8)
    start = -raw.ctypes.data % line
    return raw[start : start + size].view(dtype)
