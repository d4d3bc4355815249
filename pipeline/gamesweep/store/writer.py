"""Changing a table. Workers only leave files in its incoming folder; its one writer commits them.

A commit creates the next ledger entry, then puts the files in place. After a kill the next writer
finishes that, and deletes whatever else has come in, so a late write does no harm.
"""

import contextlib
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence

import pyarrow as pa

from gamesweep.store import summary
from gamesweep.store.layout import Layout
from gamesweep.store.ledger import (
    DataFile,
    Ledger,
    Receipt,
    Receipts,
    Request,
    entry_name,
    entry_numbers,
    read_ledger,
)
from gamesweep.store.locks import Busy, sole_writer
from gamesweep.store.manifest import Damaged
from gamesweep.store.volume import Volume, random_name

# Readers open every entry since the base, and a base costs a line a receipt.
_ENTRIES_BETWEEN_BASES = 32
_RECEIPTS_WORTH_AN_ENTRY = 200


@contextlib.contextmanager
def writing(volume: Volume, table: str, *, salvage: bool = False) -> Iterator["TableWriter"]:
    layout = Layout(table)
    volume.make_folders(layout.ledger, layout.incoming, layout.tally, layout.state)
    with sole_writer(volume, layout):
        writer = TableWriter(volume, layout, read_ledger(volume, table, salvage=salvage))
        writer.recover()
        try:
            yield writer
        except Busy:  # The files now belong to the other run.
            raise
        except BaseException:
            # The ledger on disk, not the one in memory, says how far a broken commit got.
            with contextlib.suppress(Exception):
                on_disk = read_ledger(volume, table)
                if on_disk.number <= writer.ledger.number + 1:
                    TableWriter(volume, layout, on_disk).recover()
            raise
        writer.recover()


class TableWriter:
    def __init__(self, volume: Volume, layout: Layout, ledger: Ledger) -> None:
        self.volume, self.layout, self.ledger = volume, layout, ledger
        self._tally: pa.Table | None = None

    def recover(self) -> None:
        """Finish the last commit, and clear the incoming folder."""
        self.volume.delete(self.ledger.retired)
        if arrived := self.volume.sizes(self.layout.incoming):
            due = [r for r in self.ledger.receipts if r.file and r.file.name in arrived]
            self._place(due, only=arrived)
            self.volume.delete(f"{self.layout.incoming}/{name}" for name in arrived)

    def request(self, request: Request, *, rows: bool) -> None:
        """Record what is being asked for, so that readers can tell how complete the table is."""
        ledger = self.ledger
        before = ledger.summary_request, ledger.rows_request
        ledger.summary_request = _larger(ledger.summary_request, request)
        if rows:
            ledger.rows_request = _larger(ledger.rows_request, request)
        if before != (ledger.summary_request, ledger.rows_request):
            self.commit([], [])

    def commit(self, receipts: Sequence[Receipt], tallies: Sequence[pa.Table]) -> None:
        """Add finished shards, with the tallies of those that are `counted`."""
        ledger = self.ledger
        changed = any(map(len, tallies)) or ledger.tally is None
        ledger.retired = (
            self._stage_summary(summary.merge([self.tally(), *tallies])) if changed else []
        )
        ledger.receipts.extend(receipts)
        allowed = _ENTRIES_BETWEEN_BASES + len(ledger.receipts) // _RECEIPTS_WORTH_AN_ENTRY
        self._append(receipts, base=not ledger.base or ledger.number - ledger.base >= allowed)
        self._place(receipts, with_summary=changed)

    def replace_files(self, merged: dict[DataFile, DataFile]) -> None:
        """Commit new files, each holding the rows of the old files that map to it."""
        ledger = self.ledger
        moved = [r._replace(file=merged[r.file]) for r in ledger.receipts if r.file in merged]
        ledger.receipts = Receipts(r for r in ledger.receipts if r.file not in merged)
        ledger.receipts.extend(moved)
        ledger.retired = [f"{self.layout.rows}/{file.name}" for file in merged]
        self._append([], base=True)
        self._place(moved, with_summary=False)

    def forget(self, unstored: Iterable[Receipt], *, uncount: bool) -> None:
        """Give up some shards' rows and perhaps the summary, for the next run to redo.

        Their files are set aside first: a kill in between leaves missing files, not wrong ones.
        """
        ledger, layout = self.ledger, self.layout
        gone = set(unstored)
        files = {receipt.file for receipt in gone if receipt.file}
        paths = [f"{layout.rows}/{file.name}" for file in files]
        if uncount:
            paths += self._summary_paths()
            ledger.summary = ledger.tally = self._tally = None
        self.set_aside(paths)
        kept = []
        for receipt in ledger.receipts:
            if receipt in gone or receipt.file in files:
                receipt = receipt._replace(stored=False, file=None)
            if receipt.stored or (receipt.counted and not uncount):
                kept.append(receipt._replace(counted=False) if uncount else receipt)
        ledger.receipts = Receipts(kept)
        ledger.retired = self._stage_summary(self.tally())
        self._append([], base=True)
        self._place([])

    def set_aside(self, paths: Sequence[str]) -> None:
        if present := [path for path in paths if self.volume.exists(path)]:
            folder = f"{self.layout.set_aside}/{random_name()}"
            self.volume.make_folders(folder)
            self.volume.move((path, f"{folder}/{path.replace('/', '.')}") for path in present)

    def set_all_aside(self) -> None:
        """Give the table up, as when its manifest is lost."""
        layout = self.layout
        folders = (layout.rows, layout.summary, layout.tally, layout.state, layout.ledger)
        paths = [f"{folder}/{name}" for folder in folders for name in self.volume.sizes(folder)]
        self.set_aside([*paths, layout.manifest])

    def tally(self) -> pa.Table:
        if self._tally is None:
            self._tally = summary.merge([])
            if file := self.ledger.tally:
                try:
                    content = self.volume.read(f"{self.layout.tally}/{file.name}")
                except FileNotFoundError:
                    content = b""
                if (len(content), zlib.crc32(content)) != (file.size, file.crc32):
                    self._tally = None
                    raise Damaged(self.layout.table, "its tally is missing or altered")
                self._tally = summary.decode(content)
        return self._tally

    def _summary_files(self) -> list[tuple[str, DataFile]]:
        both = [(self.layout.summary, self.ledger.summary), (self.layout.tally, self.ledger.tally)]
        return [(folder, file) for folder, file in both if file]

    def _summary_paths(self) -> list[str]:
        return [f"{folder}/{file.name}" for folder, file in self._summary_files()]

    def _stage_summary(self, tally: pa.Table) -> list[str]:
        """Write a new summary into the incoming folder, and return the paths that it replaces."""
        replaced = self._summary_paths()
        self.ledger.tally = self._stage("tally", tally)
        self.ledger.summary = self._stage("summary", tally.select(summary.COLUMNS))
        self._tally = tally
        return replaced

    def _stage(self, kind: str, table: pa.Table) -> DataFile:
        name, content = f"{kind}-{random_name()}.parquet", summary.encode(table)
        with self.volume.staging(f"{self.layout.incoming}/{name}") as local:
            local.write_bytes(content)
        return DataFile(name, len(content), zlib.crc32(content), len(table))

    def _append(self, receipts: Sequence[Receipt], *, base: bool) -> None:
        ledger, folder = self.ledger, self.layout.ledger
        entry = ledger.encode(ledger.receipts if base else receipts, base)
        path = f"{folder}/{entry_name(ledger.number + 1)}"
        try:
            self.volume.write(path, entry, scratch=self.layout.incoming, exclusive=True)
        except FileExistsError:
            raise Busy.table(self.layout.table) from None
        # The number may be free only because another writer has long since moved on.
        if ledger.base and not self.volume.exists(f"{folder}/{entry_name(ledger.base)}"):
            self.volume.delete([path])
            raise Busy.table(self.layout.table)
        ledger.number += 1
        if base:
            ledger.base = ledger.number
            older = [n for n in entry_numbers(self.volume, self.layout) if n < ledger.base]
            self.volume.delete(f"{folder}/{entry_name(number)}" for number in older)

    def _place(
        self,
        receipts: Sequence[Receipt],
        *,
        with_summary: bool = True,
        only: Collection[str] | None = None,
    ) -> None:
        """Delete, then move: a reader of the bare folder may miss rows, but sees none twice."""
        self.volume.delete(self.ledger.retired)
        homes = {receipt.file.name: self.layout.rows for receipt in receipts if receipt.file}
        if with_summary:
            homes |= {file.name: folder for folder, file in self._summary_files()}
        if only is not None:
            homes = {name: folder for name, folder in homes.items() if name in only}
        self.volume.make_folders(*set(homes.values()))
        self.volume.move(
            (f"{self.layout.incoming}/{name}", f"{folder}/{name}") for name, folder in homes.items()
        )


def _larger(stored: Request | None, asked: Request) -> Request:
    def units(request: Request) -> int:
        return sum(span.stop - span.start for span in request.spans)

    return stored if stored and units(stored) >= units(asked) else asked
