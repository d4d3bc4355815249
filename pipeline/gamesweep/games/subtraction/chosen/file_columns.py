"""Which columns of a file hold the set: one for all of it, or one for each move."""

import re
from collections.abc import Sequence
from string import ascii_lowercase
from typing import Any

from gamesweep.core.errors import InputError, excerpt
from gamesweep.core.messages import notice
from gamesweep.core.text import plain

# Where a row is, as in "line 3", and what it holds for `parse_moves`.
Row = tuple[str, Any]

SET_COLUMN = re.compile(r"moves|(subtraction[ _-]?|move[ _-]?)?sets?", re.IGNORECASE)
MOVE_COLUMN = re.compile(r"(move|[a-z])[ _-]?\d+|\d*[a-z]( ?[+-] ?\d*[a-z]?)*", re.IGNORECASE)


def move_columns(names: Sequence[str], where: str) -> list[int]:
    names = [plain(name).lower() for name in names]
    whole = [at for at, name in enumerate(names) if SET_COLUMN.fullmatch(name)]
    if len(whole) > 1:
        whole = [at for at in whole if names[at] == "moves"]
    if len(whole) == 1 or len(names) == 1:
        return whole or [0]
    single = [at for at, name in enumerate(names) if MOVE_COLUMN.fullmatch(name)]
    if whole or not _are_a_series([names[at] for at in single]):
        raise InputError(
            f"{where}: it is not clear which of the columns {excerpt(', '.join(names))} hold the "
            "set. Name one column moves, or name a column for each move: a, b, c or s1, s2, s3."
        )
    if any(name for at, name in enumerate(names) if at not in single):
        notice(f"Reading moves from the columns {', '.join(names[at] for at in single)}.")
    return single


def _are_a_series(names: list[str]) -> bool:
    """In n, a, b, c or s1, s2, p, one of the names is probably no move."""
    letters = "".join(sorted(name for name in names if len(name) == 1))
    stems = {stem[1] for name in names if (stem := re.fullmatch(r"([a-z]+)[ _]?\d+", name))}
    return len(stems) + bool(letters) == 1 and letters in ascii_lowercase


def set_in(cells: Sequence[Any], where: str) -> Any:
    """What the chosen cells of a row hold. Only the last may be empty, for a shorter set."""
    # A missing number is NaN in a frame, and NaN differs from itself.
    filled = [cell for cell in cells if cell is not None and cell == cell and cell != ""]
    if filled != list(cells[: len(filled)]):
        raise InputError(f"{where}: a move is missing before the last. Fill or remove the gap.")
    return filled[0] if len(filled) == 1 else filled
