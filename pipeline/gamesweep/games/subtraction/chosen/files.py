"""Sets from a file, one a row: text, CSV, JSON or Parquet."""

import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gamesweep.core.errors import InputError
from gamesweep.core.text import read_text
from gamesweep.games.subtraction.chosen.file_columns import SET_COLUMN, Row, move_columns, set_in
from gamesweep.games.subtraction.chosen.source import Description, Listed, Sets
from gamesweep.games.subtraction.chosen.text_files import text_rows
from gamesweep.games.subtraction.notation import Moves, parse_moves

_JSON_START = re.compile(r'\s*(\[\s*([\["\]]|\{\s*")|\{\s*"|\[[\d,\s]+\]\s*$)')
_JSON_GAP = re.compile(r"[\s,]*")
_FENCE_OR_COMMENT = re.compile(r"^[ \t]*(```|//).*", re.MULTILINE)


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
    words = [word for word in re.findall("[a-z0-9]+", path.stem.lower()) if word != "summary"]
    name = "_".join(["_from", *(words or ["file"])])[:30].rstrip("_")
    settings = {"sets": "file", "contents": digest}
    return Listed(Description(name, f"Subtraction sets from {path.name}", settings), listed)


def _rows(path: Path) -> Iterator[Row]:
    try:
        with path.open("rb") as file:
            magic = file.read(4) if path.is_file() else b""
    except IsADirectoryError:
        return _parquet_rows(path)
    except OSError as error:
        raise InputError(f"given to --from: {error.strerror}. Check the path.") from None
    if magic == b"PAR1":
        return _parquet_rows(path)
    if magic in (b"PK\3\4", b"\xd0\xcf\x11\xe0") or magic.startswith(b"\x1f\x8b"):
        raise InputError("a workbook or an archive, cannot be read. Save the sets as CSV.")
    text = _FENCE_OR_COMMENT.sub("", read_text(path))
    return _json_rows(text) if _JSON_START.match(text) else text_rows(text)


def _parquet_rows(path: Path) -> Iterator[Row]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        names = pq.ParquetDataset(path).schema.names
        masked = "mask" in names and "moves" not in names
        chosen = ["mask"] if masked else [names[at] for at in move_columns(names, "its schema")]
        table = pq.read_table(path, columns=chosen)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"as Parquet: {str(error).splitlines()[0]}") from None
    for number, cells in enumerate(zip(*table.to_pydict().values(), strict=True), 1):
        row = set_in(cells, f"row {number}")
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
                columns[names] = move_columns(names, f"line {line}")
            item = set_in([item[names[at]] for at in columns[names]], f"line {line}")
        yield f"line {line}", item


def _json_items(text: str) -> list[tuple[int, Any]]:
    try:
        items = list(_json_values(text, 0))
        inside = _start_of_sets(text, *items[0]) if len(items) == 1 else None
        return items if inside is None else list(_json_values(text, inside))
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: this is not valid JSON. {error.msg}.") from None
    except (RecursionError, ValueError):
        raise InputError("as JSON: it nests too deeply, or has a number far too long.") from None


def _start_of_sets(text: str, start: int, whole: Any) -> int | None:
    """Where a document's array of sets opens, or None if the document is itself one set."""
    if not isinstance(whole, dict):
        return start + 1 if _holds_sets(whole) else None
    named = [key for key in whole if SET_COLUMN.fullmatch(key)] or list(whole)
    keys = [key for key in named if _holds_sets(whole[key])]
    opening = len(keys) == 1 and re.search(rf'"{re.escape(keys[0])}"\s*:\s*\[', text)
    return opening.end() if opening else None


def _holds_sets(value: Any) -> bool:
    def is_set(item: Any) -> bool:
        return isinstance(item, list | dict) or (isinstance(item, str) and not item.isdigit())

    return isinstance(value, list) and (not value or any(map(is_set, value)))


def _json_values(text: str, at: int) -> Iterator[tuple[int, Any]]:
    """Values and where they start, up to the end of the text or of the enclosing array."""
    decoder, enclosed = json.JSONDecoder(), at > 0
    while (gap := _JSON_GAP.match(text, at)) and gap.end() < len(text):
        if enclosed and text[gap.end()] == "]":
            return
        value, at = decoder.raw_decode(text, gap.end())
        yield gap.end(), value
