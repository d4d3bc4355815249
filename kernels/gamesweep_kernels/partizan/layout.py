"""How values are laid out.

A value is one int64: a number in the high bits, plus a form's index in the low FORM_BITS. Forms are
translated to have Left stop 0, so adding a number to a value is adding integers, and form 0 makes
it a number. Equal values are equal integers within one table, and mean nothing outside it.

Numbers are multiples of GRID. A *bound* may lie a HAIR to either side of one: G ≤ x exactly when
upper(G) ≤ x, and x ≤ G exactly when x ≤ lower(G).

Invariant: a game lasts at most MAX_MOVES moves, so no number or difference of numbers overflows.
"""

from typing import Any, NamedTuple, TypeAlias

import numba
import numpy as np
from numpy.typing import NDArray

from gamesweep_kernels.jit import inline
from gamesweep_kernels.partizan.slots import Slots, new_slots

FORM_BITS = 26
FORM_MASK = (1 << FORM_BITS) - 1
HAIR = 1 << FORM_BITS
GRID = 4 * HAIR
ONE = 1 << 54
INFINITY = 256 * ONE
UNKNOWN = -(1 << 63)

MAX_MOVES = 100
MAX_OPTIONS = 1 << 13  # For one player, before any is dropped.
MAX_DEPTH = 8 * MAX_MOVES
MAX_PENDING = 1 << 16

LEFT, RIGHT = 0, 1

Work: TypeAlias = Any  # A Numba record.

FORM = np.dtype(
    [
        ("upper", np.int64),
        ("lower", np.int64),
        ("negative", np.int64),  # A value.
        ("start", np.int64),  # In `options`: Left's, then Right's, each ascending.
        ("counts", np.int16, 2),
        ("canonical", np.int32),  # Itself, unless it has reversible options.
    ],
    align=True,
)
COMPARISON = np.dtype([("g", np.int64), ("h", np.int64), ("next", np.int64)])
VISIT = np.dtype([("node", np.int64), ("arc", np.int64)])
WORK = np.dtype(
    [
        ("n_forms", np.int64),
        ("n_options", np.int64),
        ("n_sums", np.int64),
        ("effort", np.int64),  # Steps taken in this call.
        ("n_pending", np.int64),
        ("overflow", np.int64),  # Set when a number is finer than GRID, or options too many.
        ("counts", np.int64, 2),  # The game being reduced: each player's options.
        ("sides", np.int64, (2, MAX_OPTIONS)),
        ("spare", np.int64, MAX_OPTIONS),
        ("comparisons", COMPARISON, MAX_DEPTH),  # The stacks of three recursions.
        ("visits", VISIT, MAX_DEPTH),
        ("pending", np.int64, MAX_PENDING),  # Sums to find, each as a pair of forms.
    ],
    align=True,
)


class Table(NamedTuple):
    work: NDArray[np.void]  # One WORK record.
    forms: NDArray[np.void]
    options: NDArray[np.int64]
    lookup: Slots  # From a hash of the options to the form.
    sums: Slots  # From two forms to their sum.
    order: Slots  # Past comparisons. A new one overwrites its slot.


def new_table() -> Table:
    work = np.zeros(1, WORK)
    work["n_forms"] = 1
    options = np.empty(16 * MAX_OPTIONS, np.int64)
    slots = (new_slots(1 << bits) for bits in (13, 13, 16))
    return Table(work, np.zeros(1 << 12, FORM), options, *slots)


TABLE_TYPE = numba.typeof(new_table())


@inline
def number_of(value: int) -> int:
    return value & ~FORM_MASK


@inline
def form_of(table: Table, value: int) -> Any:
    return table.forms[value & FORM_MASK]


@inline
def upper(table: Table, value: int) -> int:
    return number_of(value) + form_of(table, value).upper  # type: ignore[no-any-return]


@inline
def lower(table: Table, value: int) -> int:
    return number_of(value) + form_of(table, value).lower  # type: ignore[no-any-return]


@inline
def negative(table: Table, value: int) -> int:
    return form_of(table, value).negative - number_of(value)  # type: ignore[no-any-return]


@inline
def option(table: Table, value: int, side: int, place: int) -> int:
    form = form_of(table, value)
    at = form.start + side * form.counts[LEFT] + place
    return number_of(value) + table.options[at]  # type: ignore[no-any-return]
