"""What `sweep` returns: a table, or after a dry run a forecast."""

import html
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from gamesweep.core.errors import InputError, suggest
from gamesweep.core.units import counted, duration, size
from gamesweep.engine.job import Cost, Job
from gamesweep.engine.run import Report

if TYPE_CHECKING:
    import dask.dataframe as dd
    import pandas as pd


class Table:
    """A table in the store, and the run that has just filled it.

    Attributes:
        name: Its name in SQL.
        items: The sets, positions or boards that the request covers.
        shards_run: Shards computed by this run.
        shards_reused: Shards that earlier runs had finished.
        seconds: How long this run took.
    """

    def __init__(self, job: Job, report: Report, seconds: float) -> None:
        self.name = job.table
        self.items = report.items
        self.shards_run = report.shards_run
        self.shards_reused = report.shards_reused
        self.seconds = round(seconds, 3)
        self._job = job

    def to_pandas(self, columns: Sequence[str] | None = None) -> "pd.DataFrame":
        """Every stored row in sweep order, with the columns that a query sees, or those named."""
        from gamesweep.store.sql import identifier

        known = [column.name for column in self._job.manifest.spec.columns]
        for name in set(columns or ()) - set(known):
            raise InputError(f"Table {self.name} has no column {name}. {suggest(name, known)}")
        chosen = ", ".join(map(identifier, columns or known))
        return self._frame(f"select {chosen} from {identifier(self.name)}", packed_lists=True)

    def to_dask(self) -> "dd.DataFrame":
        """The same rows as a lazy Dask DataFrame, for tables that do not fit in memory."""
        from gamesweep.api.frames import dask_frame
        from gamesweep.store.table import open_table

        with self._job.volume.explaining_errors():
            return dask_frame(open_table(self._job.volume, self.name))

    def summary(self) -> "pd.DataFrame":
        """`TABLE_summary`: the columns step, quantity, value, count and example."""
        return self._frame(f"select * from {self.name}_summary")

    def to_dict(self) -> dict[str, Any]:
        """What `sweep --json` prints."""
        counts = ("items", "shards_run", "shards_reused", "seconds")
        return {"table": self.name, **{key: getattr(self, key) for key in counts}}

    def _frame(self, sql: str, packed_lists: bool = False) -> "pd.DataFrame":
        from gamesweep.api.frames import pandas_frame
        from gamesweep.store.query import answer

        with answer(self._job.volume, sql) as found:
            return pandas_frame(found.read_all(), packed_lists=packed_lists)

    def __repr__(self) -> str:
        job = self._job
        table = self.name if job.rows else f"{self.name}_summary"
        return (
            f"{table}: {self.items:,} {job.manifest.spec.items} in {duration(self.seconds)} "
            f"({counted(self.shards_run, 'shard')} run, {self.shards_reused:,} reused)"
        )

    def _repr_html_(self) -> str:
        job = self._job
        source = f'"{self.name}"' if job.rows else f"{self.name}_summary"
        head = self._frame(f"select * from {source} limit 10").to_html(index=False)
        meanings = "".join(
            f"<li><code>{html.escape(column.name)}</code> {html.escape(column.meaning)}</li>"
            for column in job.manifest.spec.columns
        )
        return (
            f"<p><strong>{html.escape(job.manifest.spec.title)}</strong><br>"
            f"{html.escape(repr(self))}</p>{head}"
            f"<details><summary>Columns</summary><ul>{meanings}</ul></details>"
        )


class Forecast:
    """What a sweep would take. Its attributes are the keys of `sweep --dry-run --json`."""

    def __init__(self, job: Job, cost: Cost, threads: int) -> None:
        self.table = job.table
        self.items = cost.items
        self.shards = cost.shards
        self.shards_reused = cost.shards_reused
        self.estimated_seconds = round(cost.core_seconds / min(threads, cost.shards or 1), 3)
        self.estimated_bytes = round(cost.bytes)
        self._job, self._cost, self._threads = job, cost, threads

    def to_dict(self) -> dict[str, Any]:
        public = {key: value for key, value in vars(self).items() if not key.startswith("_")}
        return public | {"shards_run": 0, "seconds": 0}

    def __repr__(self) -> str:
        job, free = self._job, self._cost.free_bytes
        disk = f"{'at most' if job.row_filter else 'about'} {size(self.estimated_bytes)}"
        if not job.rows:
            disk = "the summary only"
        elif free is not None:
            disk += f", of {size(free)} free"
            if self.estimated_bytes > free and not job.row_filter:
                disk += ": it does not fit, so use --summary or --where"
        return (
            f"table   {self.table}\n"
            f"items   {self.items:,} {job.manifest.spec.items}\n"
            f"shards  {self.shards:,} to run, {self.shards_reused:,} to reuse\n"
            f"time    about {duration(self.estimated_seconds)} on "
            f"{counted(self._threads, 'core')}\n"
            f"disk    {disk}"
        )
