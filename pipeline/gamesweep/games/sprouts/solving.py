"""`solve sprouts`."""

import math
import os
import time
from pathlib import Path
from typing import Annotated

from gamesweep.core.errors import InputError
from gamesweep.core.game import Misere
from gamesweep.core.messages import notice
from gamesweep.core.options import Option
from gamesweep.core.search import Runner
from gamesweep.games.sprouts import normal
from gamesweep.games.sprouts.misere import solve_misere
from gamesweep.games.sprouts.notation import format_position, parse_position
from gamesweep.games.sprouts.playing import move_to
from gamesweep.games.sprouts.result import SproutsSolution

_PROOF = Option("Write a certificate, in SPOTS's form if FILE ends in .spr.", "FILE")
_TIME_LIMIT = Option("Give up after this long. The answer is then unknown.", "SECONDS", at_least=0)
_MEMORY = Option("The most that the tables of each worker may take.", "GB", 0.01, 1024)


def solve(
    position: object,
    runner: Runner | None = None,
    *,
    misere: Misere = False,
    nim: Annotated[bool, Option("Give the nim value too.")] = False,
    proof: Annotated[Path | None, _PROOF] = None,
    time_limit: Annotated[float | None, _TIME_LIMIT] = None,
    memory: Annotated[float, _MEMORY] = 2.0,
) -> SproutsSolution:
    """Solve Sprouts: who wins, and a winning move.

    POSITION is a number of spots, or a position in SPOTS's or GLOP's notation, as in '0*3.AB|AB'.

    With --workers, --scheduler or --store, workers share the search and save the nimbers that they
    prove in a table. The same command then goes on from there.
    """
    deadline = math.inf if time_limit is None else time.monotonic() + time_limit
    parsed = parse_position(position)
    if proof is not None:
        if misere:
            raise InputError("Certificates are for normal play. Leave out --proof or --misere.")
        _check_writable(proof)
    if misere:
        if runner is not None:
            notice("A misère search is not shared or saved: it runs here, on one core.")
        result = solve_misere(parsed, nim, deadline, memory * 1e9)
    else:
        quick = None if proof or runner else normal.by_plain_search(parsed, nim)
        result = quick or normal.by_kernels(parsed, nim, deadline, memory * 1e9, proof, runner)
    if proof is not None and result.outcome is None:
        notice(f"Nothing was proved, so {proof} was not written.")
    winning = [] if result.winning_child is None else [move_to(result.winning_child)]
    return SproutsSolution(
        format_position(parsed), result.outcome, result.nim, winning, nim, result.gave_up
    )


def _check_writable(file: Path) -> None:
    """Refuse now what would otherwise fail after the search."""
    path = file.expanduser()
    if os.path.isdir(path):
        raise InputError(f"--proof {file} is a folder. Name a file.")
    if not os.path.isdir(path.parent):
        raise InputError(f"Cannot write {file}: there is no folder {path.parent}.")
    if not os.access(path if os.path.exists(path) else path.parent, os.W_OK):
        raise InputError(f"Cannot write {file}: permission denied. Choose another place.")
