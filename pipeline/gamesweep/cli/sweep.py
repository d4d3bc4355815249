"""`gamesweep sweep GAME`."""

import inspect
import json
import shlex
from typing import TYPE_CHECKING, Any

import click

from gamesweep.api.sweeping import Shared, execute, forecast, prepare
from gamesweep.cli.console import show, show_table
from gamesweep.cli.per_game import PerGame, flags, given
from gamesweep.cli.shared_flags import DRY_RUN, JSON, SCHEDULER, STORE, WORKERS
from gamesweep.core.errors import InputError
from gamesweep.core.game import Game

if TYPE_CHECKING:
    from gamesweep.engine.job import Job


def _build(game_name: str, game: Game) -> click.Command:
    if game.sweep is None:
        raise InputError(f"{game_name} has no sweep. Try `gamesweep solve {game_name} --help`.")

    def run(
        store: str | None,
        workers: str | None,
        scheduler: str | None,
        dry_run: bool,
        as_json: bool,
        **options: Any,
    ) -> None:
        from gamesweep.engine.cluster import Workers
        from gamesweep.store.volume import open_volume

        with Workers(workers, scheduler) as cluster:
            job = prepare(game_name, given(options), open_volume(store))
            result = forecast(job, cluster) if dry_run else execute(job, cluster)
        show(json.dumps(result.to_dict()) if as_json else repr(result))
        if not as_json and not dry_run:
            _show_what_next(job, store)

    params = [*flags(game.sweep), *flags(Shared), STORE, WORKERS, SCHEDULER, DRY_RUN, JSON]
    return click.Command(game_name, callback=run, help=inspect.getdoc(game.sweep), params=params)


def _show_what_next(job: "Job", store: str | None) -> None:
    from gamesweep.store.formats import rows_of
    from gamesweep.store.query import answer
    from gamesweep.store.sql import bare_or_quoted

    if highlights := job.sweep.highlights(job.table):
        with answer(job.volume, highlights, warn=False) as found:
            show("")
            show_table(found.schema.names, rows_of(found.batches))
    query = f"select * from {job.table}_summary order by step desc, value desc limit 10"
    if job.rows:
        query = job.sweep.next_query(bare_or_quoted(job.table))
    quoted = shlex.quote(query) if set(query) & set('"$`\\!') else f'"{query}"'
    in_store = f" --store {shlex.quote(store)}" if store else ""
    show(f"\nTry next:\n  gamesweep query {quoted}{in_store}")


command = PerGame("sweep", "Solve every position up to a bound, into a table.", _build)
