"""`gamesweep solve GAME POSITION`."""

import inspect
import json
import re
import sys
from typing import Any

import click

from gamesweep.api.solving import CONVENTIONS, solve
from gamesweep.cli.console import show
from gamesweep.cli.per_game import PerGame, flags, given
from gamesweep.cli.shared_flags import JSON, SCHEDULER, STORE, WORKERS
from gamesweep.core.game import Game
from gamesweep.core.text import decode, read_text


def read_argument(typed: str) -> str:
    """Text given in place, as `@FILE`, or as `-` for standard input."""
    if typed == "-":
        return decode(sys.stdin.buffer.read())
    return read_text(typed[1:]) if typed.startswith("@") and len(typed) > 1 else typed


class TakesMinusSigns(click.Command):
    """Reads `-1,2`, `-{1|0}` or SQL under a `--` comment as an argument, not as a flag."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        signed = re.compile(r"-[^-h]|--[^=]*\n")
        return super().parse_args(ctx, [f" {a}" if signed.match(a) else a for a in args])


def _build(name: str, game: Game) -> click.Command:
    def run(position: tuple[str, ...], as_json: bool, **options: Any) -> None:
        # The shell splits `2 5 7` into words, and expands `{2,5,7}` into the same.
        text = read_argument(" ".join(position)) if position else None
        solution = solve(name, text, **given(options))
        show(json.dumps(solution.to_dict()) if as_json else solution.describe())

    own = flags(game.solve)
    lacking = [key for key in CONVENTIONS if all(flag.name != key for flag in own)]
    return TakesMinusSigns(
        name,
        callback=run,
        help=inspect.getdoc(game.solve),
        epilog="POSITION may be @FILE, or - for standard input.",
        params=[
            click.Argument(["position"], nargs=-1, metavar="POSITION"),
            *own,
            # Taken, so that `solve` can say why the game has none.
            *(click.Option([f"--{key}"], is_flag=True, hidden=True) for key in lacking),
            *([WORKERS, SCHEDULER, STORE] if game.shares_search else []),
            JSON,
        ],
    )


command = PerGame("solve", "Solve one position of a game.", _build)
