"""Sets given by formulas in parameters, such as {a, b, a + b}."""

import keyword
import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gamesweep.core.errors import InputError, excerpt
from gamesweep.core.text import plain
from gamesweep.games.subtraction.chosen.expressions import (
    FUNCTIONS,
    Choices,
    Expression,
    parse_expression,
    parse_expressions,
)
from gamesweep.games.subtraction.chosen.source import Description, Listed, Sets
from gamesweep.games.subtraction.notation import LARGEST_MOVE

MOST_CHOICES = 10**9
MOST_MOVES_IN_ALL = 60_000_000

_CHOICES_AT_ONCE = 2**18
_RANGE = re.compile(r"([a-z][a-z0-9_]*)\s*(?:=|\sin\s)(.+?)(?:\.{2,3}(.+))?", re.DOTALL)
_DASHED = re.compile(r"(?<==)\s*(\d+)\s*[-:]\s*(\d+)$")
_SET_NAME = re.compile(r"^[A-Za-z]\w*\s*=\s*(?=[{\[(])")


class _Range(NamedTuple):
    name: str
    first: Expression
    last: Expression


def _parse_range(typed: str, earlier: list[str], reserved: Collection[str]) -> _Range:
    parts = _RANGE.fullmatch(_DASHED.sub(r"\1..\2", plain(typed).lower()))
    if not parts:
        raise InputError(f"--range must look like a=1..50 or d=a+1..2*a-1, not {excerpt(typed)}.")
    name, first, last = parts.groups()
    if name in (*earlier, *reserved, *FUNCTIONS, "mod") or keyword.iskeyword(name):
        raise InputError(
            f"--range cannot name a parameter {name}: that name is taken. Use another."
        )
    return _Range(
        name, *(parse_expression(end, earlier, "--range") for end in (first, last or first))
    )


def _choices(outer: Choices, ranges: Sequence[_Range], visited: list[float]) -> Iterator[Choices]:
    """Nested loops over the ranges, some rows at a time. `visited` counts each loop's turns."""
    if not ranges:
        yield outer
        return
    firsts, lasts = ranges[0].first(outer), ranges[0].last(outer)
    visited[-len(ranges)] += np.maximum(lasts.astype(float) - firsts + 1, 0).sum()
    if max(visited) > MOST_CHOICES:
        raise InputError(f"The ranges give over {MOST_CHOICES:,} choices. Narrow them.")
    ends = np.cumsum(np.where(lasts >= firsts, lasts - firsts + 1, 0))
    for start in range(0, ends[-1], _CHOICES_AT_ONCE):
        turns = np.arange(start, min(start + _CHOICES_AT_ONCE, ends[-1]))
        rows = np.searchsorted(ends, turns, "right")
        inner = {**outer[rows].columns, ranges[0].name: lasts[rows] - (ends[rows] - 1 - turns)}
        yield from _choices(Choices(inner), ranges[1:], visited)


def _sets(formulas: Sequence[Expression], choices: Choices, max_move: int | None) -> Sets:
    rows = np.column_stack([formula(choices) for formula in formulas])
    if max_move is not None:
        kept = rows.max(axis=1) <= max_move
        rows, choices = rows[kept], choices[kept]
    for formula, moves in zip(formulas, rows.T, strict=True):
        if (illegal := (moves < 1) | (moves > LARGEST_MOVE)).any():
            raise InputError(
                f"In --family, the move {excerpt(formula)} is {moves[np.argmax(illegal)]:,}"
                f"{choices.where(illegal)}, but moves run from 1 to {LARGEST_MOVE:,}. "
                "Narrow the ranges, or skip such sets with --if."
            )
    return Sets.from_rows(rows, choices.columns)


def family(
    formulas: str,
    ranges: Sequence[str],
    conditions: Sequence[str],
    max_move: int | None,
    reserved: Collection[str],
) -> Listed:
    """The sets in the order of nested loops. `reserved` names are the table's other columns."""
    if not ranges:
        raise InputError("--family needs a --range for each parameter, such as --range a=1..50.")
    loops: list[_Range] = []
    for typed in ranges:
        loops.append(_parse_range(typed, [loop.name for loop in loops], reserved))
    names = tuple(loop.name for loop in loops)
    moves = parse_expressions(
        _SET_NAME.sub("", plain(formulas)).replace(";", ","), names, "--family"
    )
    if not moves:
        raise InputError("--family is empty. Give formulas for the moves, such as 'a, b, a+b'.")
    tests = [test for typed in conditions for test in parse_expressions(typed, names, "--if")]

    parts: list[Sets] = []
    for choices in _choices(Choices({}), loops, [0.0] * len(loops)):
        for test in tests:
            choices = choices[test(choices) != 0]
        parts.append(_sets(moves, choices, max_move))
        if sum(len(part.moves) for part in parts) > MOST_MOVES_IN_ALL:
            raise InputError(f"The family has over {MOST_MOVES_IN_ALL:,} moves in all. Narrow it.")
    if not any(parts):
        raise InputError("The ranges and conditions leave no set. A range runs upwards: a=1..50.")

    # The end of the first range is the sweep's bound: raising it only appends.
    spelt = [
        f"{loop.name}={loop.first}..{loop.last if at else ''}" for at, loop in enumerate(loops)
    ]
    written = ", ".join(map(str, moves))
    settings = {
        "family": written,
        "range": spelt,
        "if": list(map(str, tests)),
        "max_move": max_move,
    }
    title = f"Subtraction sets {{{written}}}"
    return Listed(
        Description("_family", title, {"sets": "family", **settings}, names), Sets.joined(parts)
    )
