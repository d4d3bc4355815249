"""Sets from a file, one a row: text, CSV, JSON or Parquet."""

import csv
import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from gamesweep.core.errors import InputError, excerpt
from gamesweep.core.messages import notice
from gamesweep.core.text import plain, read_text
from gamesweep.games.subtraction.chosen.source import Description, Listed, Sets
from gamesweep.games.subtraction.notation import Moves, parse_moves

# Where a row is, as in "line 3", and what it holds for `parse_moves`.
Row = tuple[str, Any]

_SET_COLUMN = re.compile(r"moves|(subtraction[ _-]?|move[ _-]?)?sets?", re.IGNORECASE)
_MOVE_COLUMN = re.compile(r"[a-z]|(move|[a-z])[ _-]?\d+", re.IGNORECASE)
_NUMBERS = re.compile(r"[^a-z\d]*\d[^a-z]*|[a-z]\w*\s*=?\s*[{(\[]\s*\d.*", re.IGNORECASE)
_BRACKETED = re.compile(r"[^\d]*[{(\[][^{(\[]*[})\]]\W*")
_SEVERAL = re.compile(r"\d[\s,;|]+\d")
_COMMENT = re.compile(r"(^|\s)#\s.*|^\s*#(?![,;\t|]|N/A|[A-Z/0]+[!?]).*|^sep=.$")
_JSON_GAP = re.compile(r"[\s,]*")
_MOST_TITLE_LINES = 20


def sets_in_file(path: Path, max_move: int | None) -> Listed:
    """The sets in the file's order, less those with a move above `max_move`."""
    sets: list[Moves] = []
    try:
        for where, row in _rows(path.expanduser()):
            try:
                sets.append(parse_moves(row))
            except InputError as error:
                raise InputError(f"{where}: {error}") from None
    except InputError as error:
        raise InputError(f"{path}, {error}") from None
    kept = [moves for moves in sets if max_move is None or moves[-1] <= max_move]
    if not kept:
        bound = " within --max-move" * bool(sets)
        raise InputError(f"{path} holds no set{bound}. Give one a row, such as 2,5,7.")
    listed = Sets.of(kept)
    digest = hashlib.sha256(listed.offsets.tobytes() + listed.moves.tobytes()).hexdigest()[:16]
    name = "_".join(["", *re.findall("[a-z0-9]+", path.stem.lower())])[:30].rstrip("_")
    name = name.replace("_summary", "") or "_file"
    settings = {"sets": "file", "contents": digest}
    return Listed(Description(name, f"Subtraction sets from {path.name}", settings), listed)


def _rows(path: Path) -> Iterator[Row]:
    try:
        with path.open("rb") as file:
            magic = file.read(4) if path.is_file() else b""
    except IsADirectoryError:
        return _parquet_rows(path)
    except OSError as error:
        raise InputError(f"which --from names: {error.strerror}. Check the path.") from None
    if magic == b"PAR1":
        return _parquet_rows(path)
    if magic in (b"PK\3\4", b"\xd0\xcf\x11\xe0") or magic.startswith(b"\x1f\x8b"):
        raise InputError("a workbook or an archive, cannot be read. Save the sets as CSV.")
    text = read_text(path)
    is_json = re.match(r'\s*(\[\s*([\["\]]|\{\s*")|\{\s*"|\[[\d,\s]+\]\s*$)', text)
    return _json_rows(text) if is_json else _text_rows(text)


def _move_columns(names: Sequence[str], where: str) -> list[int]:
    """The columns that hold the set: one for all of it, or one for each move."""
    names = [plain(name) for name in names]
    whole = [at for at, name in enumerate(names) if _SET_COLUMN.fullmatch(name)]
    if len(whole) > 1:
        whole = [at for at in whole if names[at].lower() == "moves"]
    if len(whole) == 1 or len(names) == 1:
        return whole or [0]
    single = [at for at, name in enumerate(names) if _MOVE_COLUMN.fullmatch(name)]
    if not single or whole:
        raise InputError(
            f"{where}: it is not clear which of the columns {excerpt(', '.join(names))} hold the "
            "set. Name one column moves, or name a column for each move: a, b, c or s1, s2, s3."
        )
    if any(name for at, name in enumerate(names) if at not in single):
        notice(f"Reading moves from the columns {', '.join(names[at] for at in single)}.")
    return single


def _from_record(cells: Sequence[Any], columns: list[int]) -> Any:
    chosen = [cells[at] for at in columns]
    # A missing number is NaN in a frame, and NaN differs from itself.
    filled = [cell for cell in chosen if cell is not None and cell == cell and cell != ""]
    return filled[0] if len(filled) == 1 else filled


def _parquet_rows(path: Path) -> Iterator[Row]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        names = pq.ParquetDataset(path).schema.names
        masked = "mask" in names and "moves" not in names
        chosen = ["mask"] if masked else [names[at] for at in _move_columns(names, "its schema")]
        table = pq.read_table(path, columns=chosen)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"as Parquet: {str(error).splitlines()[0]}") from None
    for number, cells in enumerate(zip(*table.to_pydict().values(), strict=True), 1):
        row = _from_record(cells, list(range(len(cells))))
        if masked and isinstance(row, int) and row > 0:
            row = [bit + 1 for bit in range(row.bit_length()) if row >> bit & 1]
        yield f"row {number}", row


def _json_rows(text: str) -> Iterator[Row]:
    """An array of sets, perhaps under the key "sets", or else a set on each line."""
    columns: dict[tuple[str, ...], list[int]] = {}
    line, counted = 1, 0
    for start, item in _json_items(text):
        line, counted = line + text.count("\n", counted, start), start
        if isinstance(item, dict):
            names = tuple(item)
            if names not in columns:
                columns[names] = _move_columns(names, f"line {line}")
            item = _from_record(list(item.values()), columns[names])
        yield f"line {line}", item


def _json_items(text: str) -> list[tuple[int, Any]]:
    try:
        items = list(_json_values(text, 0))
        start, whole = items[0]
        if len(items) == 1 and isinstance(whole, dict):
            nested = [key for key, value in whole.items() if _holds_sets(value)]
            if len(nested) == 1:
                opening = re.search(rf'"{re.escape(nested[0])}"\s*:\s*\[', text)
                return list(_json_values(text, opening.end())) if opening else items
        return (
            list(_json_values(text, start + 1)) if len(items) == 1 and _holds_sets(whole) else items
        )
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: this is not valid JSON. {error.msg}.") from None
    except (RecursionError, ValueError):
        raise InputError("as JSON: it nests too deeply, or has a number far too long.") from None


def _holds_sets(value: Any) -> bool:
    return isinstance(value, list) and (
        not value or any(isinstance(v, list | dict | str) for v in value)
    )


def _json_values(text: str, at: int) -> Iterator[tuple[int, Any]]:
    """Values and where they start, up to the end of the text or of the enclosing array."""
    decoder, enclosed = json.JSONDecoder(), at > 0
    while (gap := _JSON_GAP.match(text, at)) and gap.end() < len(text):
        if enclosed and text[gap.end()] == "]":
            return
        value, at = decoder.raw_decode(text, gap.end())
        yield gap.end(), value


def _text_rows(text: str) -> Iterator[Row]:
    numbered = enumerate((_COMMENT.sub("", line) for line in text.split("\n")), 1)
    lines = [(f"line {n}", line) for n, line in numbered if line.strip(' \t,;|"\xa0\ufeff')]
    top = _lines_above_the_sets([line for _, line in lines[:_MOST_TITLE_LINES]])
    header, delimiter = (
        _header(lines[top - 1][1], lines[top][1]) if 0 < top < len(lines) else ([], "")
    )
    if top > 1 or (top and len(header) < 2 and not _SET_COLUMN.fullmatch("".join(header))):
        notice(f"Skipping the heading {excerpt(lines[0][1])}.")
    if len(header) < 2:
        for where, line in lines[top:]:
            yield where, _whole_line(line, where)
        return
    columns = _move_columns(header, lines[top - 1][0])
    for where, line in lines[top:]:
        cells = _cells(line, delimiter, where)
        if len(cells) > len(header):
            raise InputError(
                f"{where}: {len(cells)} cells stand under {len(header)} column names. "
                'Put a set that has commas in quotes: "2,5,7".'
            )
        if cells != header:
            padded = [cell for cell, _ in zip_longest(cells, header, fillvalue="")]
            chosen = _from_record(padded, columns)
            yield where, chosen if len(columns) == 1 else _one_move_a_cell(chosen, where)


def _lines_above_the_sets(lines: Sequence[str]) -> int:
    """Up to a header that names the set's column, or else up to the first line with numbers."""
    rows = [[cell.strip(' "') for cell in re.split("[,;\t|]", plain(line))] for line in lines]
    numeric = [any(_NUMBERS.fullmatch(cell) for cell in row) for row in rows]
    worded = [bool(re.match(r"\W*[^\W\d]", row[0])) for row in rows]
    for at, row in enumerate(rows):
        if (
            not numeric[at]
            and any(map(_SET_COLUMN.fullmatch, row))
            and any(numeric[at + 1 : at + 2])
        ):
            return at + 1
        if not worded[at] and any(char.isdigit() for char in row[0]):
            break
    starts = (at for at, row in enumerate(rows) if numeric[at] or row[0][:1].isdigit())
    return next(starts, len(rows))


def _header(line: str, first_row: str) -> tuple[list[str], str]:
    """Column names and their delimiter. A title counts as one name."""
    delimiter = max("\t;,|", key=line.count)
    if delimiter in line:
        return _cells(line, delimiter, "the header"), delimiter
    words, cells = line.split(), first_row.split()
    named = sum(bool(_MOVE_COLUMN.fullmatch(word)) for word in words) > 1 or any(
        _SET_COLUMN.fullmatch(word) and _SEVERAL.search(cell)
        for word, cell in zip(words, cells, strict=False)
    )
    return (words, " ") if named and len(words) == len(cells) else ([line.strip(' "')], "")


def _cells(line: str, delimiter: str, where: str) -> list[str]:
    """Without the empty ones at the end."""
    try:
        cells = next(csv.reader([line.strip(" ")], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"{where}: {error}.") from None
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _whole_line(line: str, where: str) -> Any:
    if _BRACKETED.fullmatch(line):
        return line.strip(' \t,;"')
    delimiter = next((mark for mark in "\t;|" if mark in re.sub('".*?"', "", line)), ",")
    cells = (
        [cell for cell in _cells(line, delimiter, where) if cell] if delimiter in line else [line]
    )
    return cells[0] if len(cells) == 1 else _one_move_a_cell(cells, where)


def _one_move_a_cell(cells: list[str] | str, where: str) -> str:
    cells = [cells] if isinstance(cells, str) else cells
    for cell in cells:
        if _SEVERAL.search(cell):
            raise InputError(
                f"{where}: the cell {excerpt(cell)} holds several numbers, beside other cells. "
                "Use one separator, or add a header that names the set's column moves."
            )
    return " ".join(cells)
