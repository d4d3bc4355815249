"""Bit counts on one 64-bit word, each a single instruction on current CPUs."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.extending import intrinsic


def _word_count(emit: Callable[[Any, Any], Any]) -> Callable[[Any], int]:
    def count(context: Any, word: Any) -> Any:
        return types.int64(types.uint64), lambda _, builder, __, args: emit(builder, args[0])

    return cast(Callable[[Any], int], intrinsic(count))


# Both zero counts give 64 for the word 0.
_DEFINED_AT_ZERO = ir.Constant(ir.IntType(1), 0)

popcount = _word_count(lambda builder, word: builder.ctpop(word))
leading_zeros = _word_count(lambda builder, word: builder.ctlz(word, _DEFINED_AT_ZERO))
trailing_zeros = _word_count(lambda builder, word: builder.cttz(word, _DEFINED_AT_ZERO))
