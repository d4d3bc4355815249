"""A sweep bound to a table: what it may reuse, what it would cost, and whether it may start."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa

from gamesweep.core.errors import InputError
from gamesweep.core.messages import notice
from gamesweep.core.sweep import StagedSweep, Sweep
from gamesweep.core.units import size
from gamesweep.engine.plan import Cutter, Done, count_staged, everything, total
from gamesweep.store.coverage import Coverage
from gamesweep.store.layout import Layout, table_names
from gamesweep.store.ledger import Receipt, Request, read_ledger
from gamesweep.store.manifest import Damaged, Manifest, check_same_sweep, read_manifest
from gamesweep.store.views import unrolled_name
from gamesweep.store.volume import Volume
from gamesweep.store.writer import TableWriter, writing


class Share(NamedTuple):
    shards: int
    items: int  # As counted; or, where shards reach beyond the request, as the sweep gives them.
    core_seconds: float


class Cost(NamedTuple):
    items: int
    shards: int
    shards_reused: int
    core_seconds: float
    bytes: float
    free_bytes: int | None


@dataclass(frozen=True)
class Job:
    volume: Volume
    table: str
    manifest: Manifest
    sweep: Sweep
    command: str  # What to type to go on.
    rows: bool = True
    row_filter: Callable[[pa.Table], pa.Table] | None = None
    shard_seconds: float | None = None

    def share(self, receipts: Iterable[Receipt]) -> Share:
        """What the receipts give of the request."""
        asked = Coverage(self.sweep.spans())
        shards, items, seconds, reach_beyond = 0, 0, 0.0, False
        for receipt in receipts:
            if (receipt.stored if self.rows else receipt.counted) and asked.touches(receipt.span):
                shards, items, seconds = (
                    shards + 1,
                    items + receipt.items,
                    seconds + receipt.seconds,
                )
                reach_beyond |= not asked.covers(receipt.span)
        return Share(
            shards, everything(self.sweep, False).items if reach_beyond else items, seconds
        )

    def forecast(self, threads: int) -> Cost:
        """What a run would take. Changes nothing."""
        with self.volume.explaining_errors():
            self.check()
            stored = read_ledger(self.volume, self.table).receipts
            receipts = [r for r in stored if r.revision not in self.sweep.withdrawn]
            done = Done(receipts, self.rows)
            gaps = list(done.gaps(self.sweep.spans()))
            if isinstance(self.sweep, StagedSweep):
                shards = count_staged(self.sweep, receipts, done) if gaps else 0
            else:
                shards = Cutter(self.sweep, gaps, self.shard_seconds).count(threads)
            return Cost(
                items=everything(self.sweep, self.rows).items,
                shards=shards,
                shards_reused=self.share(receipts).shards,
                core_seconds=total(self.sweep, gaps).seconds,
                bytes=total(self.sweep, gaps).bytes,
                free_bytes=self.volume.free_bytes(),
            )

    def check(self) -> bool:
        """Refuse a table that holds something else. Returns whether the table exists."""
        if stored := read_manifest(self.volume, self.table):
            check_same_sweep(self.table, stored, self.manifest)
            return True
        layout = Layout(self.table)
        if self.volume.sizes(layout.ledger):
            raise Damaged(self.table, "its manifest is missing")
        for folder in (layout.rows, layout.summary):
            if self.volume.sizes(folder):
                raise InputError(
                    f"{self.volume.url(folder)} holds files that gamesweep has no record of. "
                    "Move them, or choose another --name."
                )
        for other in table_names(self.volume):
            spec = self.manifest.spec
            if self.table.startswith(other) and (theirs := read_manifest(self.volume, other)):
                spec = theirs.spec
            if self.table == unrolled_name(other, spec) or other == unrolled_name(self.table, spec):
                raise InputError(f"{self.table} clashes with table {other}. Choose another --name.")
        return False

    @contextlib.contextmanager
    def open(self) -> Iterator[TableWriter]:
        """Become the table's writer, with the request recorded and no receipt that is unfit."""
        if not self.check():
            self._check_room([])
        with writing(self.volume, self.table) as writer:
            layout = writer.layout
            if not self.check():
                content = self.manifest.encode()
                self.volume.write(layout.manifest, content, scratch=layout.incoming, exclusive=True)
            self._discard_unfit(writer)
            self._check_room(writer.ledger.receipts)
            spans = tuple(self.sweep.spans())
            request = Request(spans, everything(self.sweep, self.rows).items, self.command)
            writer.request(request, rows=self.rows)
            if self.rows:
                self.volume.make_folders(layout.rows)
            yield writer

    def _discard_unfit(self, writer: TableWriter) -> None:
        receipts = writer.ledger.receipts
        if withdrawn := [r for r in receipts if r.revision in self.sweep.withdrawn]:
            notice(f"Redoing {len(withdrawn):,} shards of {self.table}: their method was faulty.")
            writer.forget(withdrawn, uncount=any(receipt.counted for receipt in withdrawn))
        sizes = self.volume.sizes(writer.layout.rows) if self.rows else None
        if sizes is not None:
            receipts = writer.ledger.receipts
            if lost := [r for r in receipts if r.file and sizes.get(r.file.name) != r.file.size]:
                notice(
                    f"Redoing {len(lost):,} shards of {self.table}: their files are lost or cut."
                )
                writer.forget(lost, uncount=False)
        summary = writer.ledger.summary
        if summary and self.volume.sizes(writer.layout.summary).get(summary.name) != summary.size:
            writer.forget([], uncount=False)

    def _check_room(self, receipts: Iterable[Receipt]) -> None:
        needed = total(self.sweep, Done(receipts, self.rows).gaps(self.sweep.spans())).bytes
        free = self.volume.free_bytes()
        if free is not None and needed > free and self.row_filter is None:
            raise InputError(
                f"This sweep would write about {size(needed)}, and {self.volume.location} has "
                f"{size(free)} free.\nKeep only the counts with --summary, or fewer rows with "
                "--where and --name."
            )
