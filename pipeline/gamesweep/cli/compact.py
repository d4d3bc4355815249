"""`gamesweep compact [TABLE]`."""

import click

from gamesweep.cli.console import show
from gamesweep.cli.shared_flags import STORE
from gamesweep.core.units import counted


@click.command(params=[STORE])
@click.argument("table", required=False)
def command(table: str | None, store: str | None) -> None:
    """Merge the small files of TABLE, or of every table, into few. It is safe to kill."""
    from gamesweep.store.compaction import compact
    from gamesweep.store.table import chosen_tables
    from gamesweep.store.volume import open_volume

    volume = open_volume(store)
    for name in chosen_tables(volume, table):
        before, after = compact(volume, name)
        change = f"merged into {after:,}" if after < before else "with nothing to merge"
        show(f"{name}: {counted(before, 'file')}, {change}")
