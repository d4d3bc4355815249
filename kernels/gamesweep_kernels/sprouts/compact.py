"""`@helper` and `@inline` for code whose loops run about three times each, as those here do.

They differ from the usual ones in three ways, which save a tenth of the running time and nearly
half of the compile time:

- loops are not unrolled, and a helper is not copied into its callers;
- **no array index may be negative**, so none is tested for counting from the end;
- integer arguments, bar uint64, are passed as int64, so a function is compiled only once.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import types
from numba.core import compiler, lowering, typed_passes
from numba.core.compiler_machinery import register_pass

from gamesweep_kernels import jit

F = TypeVar("F", bound=Callable[..., Any])


class _Lower(lowering.Lower):  # type: ignore[misc]
    def pre_lower(self) -> None:
        super().pre_lower()
        self.function.attributes.add("optsize")
        if "alwaysinline" not in self.function.attributes:
            self.function.attributes.add("noinline")

    def lower_getitem(self, result: Any, expression: Any, array: Any, index: Any, call: Any) -> Any:
        self._assume_not_negative(array, index)
        return super().lower_getitem(result, expression, array, index, call)

    def lower_setitem(self, array: Any, index: Any, value: Any, call: Any) -> Any:
        self._assume_not_negative(array, index)
        return super().lower_setitem(array, index, value, call)

    def _assume_not_negative(self, array: Any, index: Any) -> None:
        indexes_array = isinstance(self.typeof(array.name), types.Array)
        if indexes_array and self.typeof(index.name) == types.int64 and not self.flags.boundscheck:
            value = self.loadvar(index.name)
            self.builder.assume(self.builder.icmp_signed(">=", value, value.type(0)))


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "compact_lowering"
    lowering_class = _Lower


class _Compiler(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [
            (_Lowering if step is typed_passes.NativeLowering else step, title)
            for step, title in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]


def _widened(kind: Any) -> Any:
    kind = types.unliteral(kind)
    return types.int64 if isinstance(kind, types.Integer) and kind != types.uint64 else kind


def _compact(dispatcher: Any, inlined: bool) -> Any:
    dispatcher.targetoptions["forceinline"] = inlined  # Else it is inherited from the caller.
    dispatcher._compiler.pipeline_class = _Compiler
    template = dispatcher.get_call_template
    dispatcher.get_call_template = lambda args, names: template(tuple(map(_widened, args)), names)
    return dispatcher


def helper(function: F) -> F:
    return cast(F, _compact(jit.helper(function), inlined=False))


def inline(function: F) -> F:
    return cast(F, _compact(jit.inline(function), inlined=True))
