"""Writing an answer as text. Every format streams, a batch of rows at a time."""

import csv
import decimal
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TextIO

from gamesweep.core.errors import InputError

if TYPE_CHECKING:
    import pyarrow as pa

Row = Sequence[Any]
Writer = Callable[[Sequence[str], Iterable[Row], TextIO], None]

_ROWS_THAT_SET_WIDTHS = 10_000
_LATEX = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "\n": " ",
}


def rows_of(batches: Iterable["pa.RecordBatch"]) -> Iterator[Row]:
    for batch in batches:
        try:
            columns = [column.to_pylist() for column in batch.columns]
        except (OverflowError, ValueError) as error:  # Such as the date 'infinity'.
            raise InputError(f"A value cannot be shown ({error}). Cast it to VARCHAR.") from None
        yield from zip(*columns, strict=True)


def plain_value(value: Any) -> Any:
    """A cell as a JSON value. Sums arrive as decimals, and must stay exact."""
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, decimal.Decimal):
        return int(value) if value.as_tuple().exponent == 0 else float(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, list | tuple):
        return [plain_value(item) for item in value]
    if isinstance(value, dict):
        return {key: plain_value(item) for key, item in value.items()}
    return str(value)


def _text(value: Any, null: str = "") -> str:
    if type(value) in (int, str, decimal.Decimal):
        return str(value)
    if value is None:
        return null
    value = plain_value(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _peek(names: Sequence[str], rows: Iterable[Row]) -> tuple[list[Row], Iterator[Row], list[bool]]:
    """The first rows, all the rows, and which columns hold numbers."""
    rest = iter(rows)
    head = list(islice(rest, _ROWS_THAT_SET_WIDTHS))
    numbers = (int, float, decimal.Decimal)
    numeric = [any(type(row[i]) in numbers for row in head) for i in range(len(names))]
    return head, chain(head, rest), numeric


def write_table(names: Sequence[str], rows: Iterable[Row], out: TextIO) -> None:
    head, rows, numeric = _peek(names, rows)
    widths = [
        max([len(name), *(len(_text(row[i], "NULL")) for row in head)])
        for i, name in enumerate(names)
    ]

    def line(cells: Iterable[str]) -> None:
        columns = zip(cells, widths, numeric, strict=True)
        padded = (
            cell.rjust(width) if right else cell.ljust(width) for cell, width, right in columns
        )
        out.write("  ".join(padded).rstrip() + "\n")

    line(names)
    line("-" * width for width in widths)
    for row in rows:
        line(_text(value, "NULL") for value in row)


def _write_csv(names: Sequence[str], rows: Iterable[Row], out: TextIO) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(names)
    writer.writerows(map(_text, row) for row in rows)


def distinct_names(names: Sequence[str]) -> list[str]:
    """A join may give two columns one name, and an object would keep only the last."""
    distinct: list[str] = []
    for name in names:
        candidates = (f"{name}_{n}" if n else name for n in range(2 * len(names)))
        distinct.append(
            next(c for c in candidates if c not in distinct and (c == name or c not in names))
        )
    return distinct


def _write_json(names: Sequence[str], rows: Iterable[Row], out: TextIO) -> None:
    keys, separator = distinct_names(names), ""
    out.write("[")
    for row in rows:
        out.write(separator + json.dumps(dict(zip(keys, map(plain_value, row), strict=True))))
        separator = ",\n "
    out.write("]\n")


def _write_markdown(names: Sequence[str], rows: Iterable[Row], out: TextIO) -> None:
    def line(cells: Row) -> None:
        # An underscore inside a word is no markup, and column names are full of them.
        escaped = (re.sub(r"[\\|*`<&]|\b_|_\b|\](?=\()", r"\\\g<0>", _text(c)) for c in cells)
        out.write("| " + " | ".join(escaped).replace("\n", " ") + " |\n")

    _, rows, numeric = _peek(names, rows)
    line(names)
    out.write("|" + "|".join("---:" if right else "---" for right in numeric) + "|\n")
    for row in rows:
        line(row)


def _write_latex(names: Sequence[str], rows: Iterable[Row], out: TextIO) -> None:
    def line(cells: Row) -> None:
        text = " & ".join("".join(_LATEX.get(c, c) for c in _text(cell)) for cell in cells)
        # The \\ that ends the line before would take a leading [ or * for its own.
        out.write(("{}" if text.startswith(("[", "*")) else "") + text + " \\\\\n")

    _, rows, numeric = _peek(names, rows)
    alignment = "".join("r" if right else "l" for right in numeric)
    out.write(f"\\begin{{tabular}}{{{alignment}}}\n\\hline\n")
    line(names)
    out.write("\\hline\n")
    for row in rows:
        line(row)
    out.write("\\hline\n\\end{tabular}\n")


def _write_bfile(names: Sequence[str], rows: Iterable[Row], out: TextIO) -> None:
    """An OEIS b-file: `n a(n)` on each line. One column is numbered from 1."""
    wanted = "A b-file needs two integer columns, n and a(n), or a(n) alone"
    if len(names) > 2:
        raise InputError(f"{wanted}; this query has {len(names)}.")
    for number, row in enumerate(rows, 1):
        terms = [plain_value(value) for value in ((number, *row) if len(row) == 1 else row)]
        if any(type(term) is not int for term in terms):
            raise InputError(f"{wanted}; row {number} is {json.dumps(plain_value(row))[:60]}.")
        out.write(f"{terms[0]} {terms[1]}\n")


FORMATS: dict[str, Writer] = {
    "table": write_table,
    "csv": _write_csv,
    "json": _write_json,
    "markdown": _write_markdown,
    "latex": _write_latex,
    "bfile": _write_bfile,
}
