"""Flags that several commands have."""

import click

STORE = click.Option(
    ["--store"],
    metavar="DIR|URL",
    help="Where tables live.  [default: $GAMESWEEP_STORE, or results]",
)
JSON = click.Option(["--json", "as_json"], is_flag=True, help="Print JSON.")
WORKERS = click.Option(
    ["--workers"], metavar="N", help="Workers to start on this machine.  [default: its cores]"
)
SCHEDULER = click.Option(
    ["--scheduler"], metavar="ADDRESS|FILE", help="Use a Dask cluster that is already running."
)
DRY_RUN = click.Option(
    ["--dry-run"], is_flag=True, help="Print items, shards, time and disk, and compute nothing."
)
