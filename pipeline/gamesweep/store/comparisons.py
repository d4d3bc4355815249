"""The commonest `--where`, such as `period > 1000 or max_move <= 20`, as NumPy operations.

Handing a batch to DuckDB costs more than a fast kernel spends on solving it.
"""

import functools
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from gamesweep.core.spec import Spec
from gamesweep.store.sql import Node, whole_number

_COMPARISONS = {
    "COMPARE_EQUAL": operator.eq,
    "COMPARE_NOTEQUAL": operator.ne,
    "COMPARE_LESSTHAN": operator.lt,
    "COMPARE_LESSTHANOREQUALTO": operator.le,
    "COMPARE_GREATERTHAN": operator.gt,
    "COMPARE_GREATERTHANOREQUALTO": operator.ge,
}
_JOINS = {"CONJUNCTION_AND": operator.iand, "CONJUNCTION_OR": operator.ior}


class _Comparison(NamedTuple):
    column: str
    compare: Callable[[Any, int], Any]
    constant: int

    def holds(self, rows: pa.Table) -> NDArray[np.bool_]:
        values = np.from_dlpack(rows[self.column].chunk(0))
        return np.asarray(self.compare(values, self.constant))


class _Joined(NamedTuple):
    join: Callable[[Any, Any], NDArray[np.bool_]]
    parts: list["Condition"]

    def holds(self, rows: pa.Table) -> NDArray[np.bool_]:
        return functools.reduce(self.join, (part.holds(rows) for part in self.parts))


Condition = _Comparison | _Joined


def can_test(rows: pa.Table) -> bool:
    """Whether `holds` takes these rows: NumPy has neither chunks nor NULLs."""
    return all(column.num_chunks == 1 and not column.null_count for column in rows.columns)


def translate(node: Node, spec: Spec) -> Condition | None:
    """The condition, if it only compares stored integers with constants, joined by AND and OR."""
    if join := _JOINS.get(node["type"]):
        parts = [part for child in node["children"] if (part := translate(child, spec))]
        return _Joined(join, parts) if len(parts) == len(node["children"]) else None
    if node["class"] != "COMPARISON" or not (compare := _COMPARISONS.get(node["type"])):
        return None
    name = node["left"].get("column_names", [""])[-1].lower()
    is_integer = any(c.name == name and c.type.startswith("int") for c in spec.stored_columns)
    constant = whole_number(node["right"])
    return _Comparison(name, compare, constant) if is_integer and constant is not None else None
