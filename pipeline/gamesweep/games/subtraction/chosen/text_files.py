"""The rows of a text or CSV file of sets, with or without titles and a header."""

import csv
import re
from collections.abc import Iterator, Sequence

from gamesweep.core.errors import InputError, excerpt
from gamesweep.core.messages import notice
from gamesweep.core.text import plain
from gamesweep.games.subtraction.chosen.file_columns import (
    MOVE_COLUMN,
    SET_COLUMN,
    Row,
    move_columns,
    set_in,
)

_NUMBERS = re.compile(r"[^a-z\d]*\d[^a-z]*|[a-z]\w*\s*=?\s*[{(\[]\s*\d.*", re.IGNORECASE)
_BRACKETED = re.compile(r"[^\d]*[{(\[][^{(\[]*[})\]]\W*")
_SEVERAL = re.compile(r"\d[\s,;|]+\d")
_QUOTED = re.compile(r'(?:^|(?<=[,;\t|]))"(?:[^"]|"")*"(?=[,;\t|]|$)', re.MULTILINE)
# A spreadsheet's #N/A and #REF! are no comments, nor is a first column named #.
_COMMENT = re.compile(r'(^|\s)#\s[^"]*$|^\s*#(?![,;\t|]|N/A|[A-Z/0]+[!?]).*|^sep=.$')
_MOST_TITLE_LINES = 20


def text_rows(text: str) -> Iterator[Row]:
    lines = _lines(text)
    top = _lines_above_the_sets([line for _, line in lines[:_MOST_TITLE_LINES]])
    header: list[str] = []
    if 0 < top < len(lines):
        header, delimiter = _header(lines[top - 1][1], lines[top][1])
    if top > 1 or (top and len(header) < 2 and not SET_COLUMN.fullmatch("".join(header))):
        notice(f"Skipping the heading {excerpt(lines[0][1])}.")
    if len(header) < 2:
        for where, line in lines[top:]:
            yield where, _whole_line(line, where)
        return
    columns = move_columns(header, lines[top - 1][0])
    for where, line in lines[top:]:
        cells = _cells(line, delimiter, where)
        if len(cells) > len(header):
            raise InputError(
                f"{where}: {len(cells)} cells stand under {len(header)} column names. "
                'Put a set that has commas in quotes: "2,5,7".'
            )
        if cells != header:
            yield where, _joined([cells[at] for at in columns if at < len(cells)], where)


def _lines(text: str) -> list[Row]:
    """Those that hold something, less any empty columns on the left of them all."""
    lines, number = [], 1
    # A line break inside a quoted cell ends no row.
    for line in _QUOTED.sub(lambda cell: cell[0].replace("\n", "\r"), text).split("\n"):
        kept = _COMMENT.sub("", line.replace("\r", " "))
        if kept.strip(' \t,;|"\xa0\ufeff'):
            lines.append((f"line {number}", kept))
        number += 1 + line.count("\r")
    margin = min((len(line) - len(line.lstrip(",;|\t")) for _, line in lines), default=0)
    return [(where, line[margin:]) for where, line in lines]


def _lines_above_the_sets(lines: Sequence[str]) -> int:
    """Up to a header that names the set's columns, or else up to the first line with numbers."""
    rows = [[cell.strip(' "') for cell in re.split("[,;\t|]", plain(line))] for line in lines]
    numeric = [any(map(_NUMBERS.fullmatch, row)) or row[0][:1].isdigit() for row in rows]
    for at, row in enumerate(rows):
        if numeric[at]:
            # A title such as "Year,2024" may still have a header below it.
            if _NUMBERS.fullmatch(row[0]) or not row[0][:1].isalpha():
                break
        elif _names_the_set(row) and (len(row) > 1 or any(numeric[at + 1 : at + 2])):
            return at + 1
    return numeric.index(True) if any(numeric) else len(rows)


def _names_the_set(row: Sequence[str]) -> bool:
    moves = sum(bool(MOVE_COLUMN.fullmatch(name)) for name in row)
    return moves > 1 or any(map(SET_COLUMN.fullmatch, row))


def _header(line: str, first_row: str) -> tuple[list[str], str]:
    """Column names and their delimiter. A title counts as one name."""
    delimiter = max("\t;,|", key=line.count)
    if delimiter in line:
        return _cells(line, delimiter, "the header"), delimiter
    words, cells = line.split(), first_row.split()
    named = sum(bool(MOVE_COLUMN.fullmatch(word)) for word in words) > 1 or any(
        SET_COLUMN.fullmatch(word) and _SEVERAL.search(cell)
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


def _whole_line(line: str, where: str) -> str:
    if _BRACKETED.fullmatch(line):
        return line.strip(' \t,;"')
    line = re.sub(r"\t+", "\t", line.strip())
    delimiter = next((mark for mark in "\t;|" if mark in re.sub('".*?"', "", line)), ",")
    return _joined(_cells(line, delimiter, where), where) if delimiter in line else line


def _joined(cells: list[str], where: str) -> str:
    """One cell that holds a set, or cells that hold a move each."""
    filled = set_in(cells, where)
    if isinstance(filled, str):
        return filled
    for cell in filled:
        if _SEVERAL.search(cell):
            raise InputError(
                f"{where}: the cell {excerpt(cell)} holds several numbers, beside other cells.\n"
                "Write 1000 for 1,000, use one separator, or name the set's column moves."
            )
    return " ".join(filled)
