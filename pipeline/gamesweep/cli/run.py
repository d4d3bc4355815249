"""`gamesweep run WORKFLOW.toml`."""

from typing import Any

import click

from gamesweep.cli.shared_flags import DRY_RUN, SCHEDULER, STORE, WORKERS


@click.command(params=[STORE, WORKERS, SCHEDULER, DRY_RUN])
@click.argument("workflow", metavar="WORKFLOW.toml")
def command(workflow: str, **options: Any) -> None:
    """Run a workflow file's sweeps, then its queries and exports.

    The whole file is checked first. --workers and --scheduler take the place of its [cluster].
    """
    from gamesweep.api.workflow import run

    run(workflow, **options)
