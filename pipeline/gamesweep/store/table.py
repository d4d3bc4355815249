"""A stored table as of one moment: its manifest, its ledger and its files."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from gamesweep.core.errors import InputError, excerpt, suggest
from gamesweep.store.layout import SUMMARY, Layout, table_names
from gamesweep.store.ledger import DataFile, Ledger, entry_numbers, read_ledger
from gamesweep.store.manifest import Damaged, Manifest, existing_manifest
from gamesweep.store.views import unrolled_name
from gamesweep.store.volume import Volume, checksum


@dataclass(frozen=True)
class StoredTable:
    volume: Volume
    layout: Layout
    manifest: Manifest
    ledger: Ledger

    @property
    def name(self) -> str:
        return self.layout.table

    def is_outdated(self) -> bool:
        return self.ledger.number != max(entry_numbers(self.volume, self.layout), default=0)

    def items_done(self, *, rows: bool) -> int:
        return sum(r.items for r in self.ledger.receipts if (r.stored if rows else r.counted))

    def shortfall(self, *, rows: bool) -> str | None:
        """A sentence on what the rows, or the summary, still lack."""
        ledger = self.ledger
        name = self.name if rows else self.layout.summary
        request = ledger.rows_request if rows else ledger.summary_request
        if request is None and rows and ledger.summary_request:
            return (
                f"Table {name} has no rows, as it was swept with --summary. "
                f"Query {self.layout.summary}, or sweep again without --summary."
            )
        if request is None:
            return f"Table {name} is unfinished: its sweep has not begun."
        done = ledger.stored() if rows else ledger.counted()
        if all(map(done.covers, request.spans)):
            return None
        out_of = f" of {request.items:,}" if request.items else ""  # A search cannot foretell it.
        return (
            f"Table {name} is unfinished: {self.items_done(rows=rows):,}{out_of} "
            f"{self.manifest.spec.items} are in it. To finish it: {request.command}"
        )

    def locate(self, folder: str, files: Sequence[DataFile]) -> list[str]:
        """The paths of committed files. A killed writer may have left some among the incoming."""
        for _ in range(20):
            arrived = self.volume.sizes(self.layout.incoming)
            if not any(file.name in arrived for file in files):
                break
            time.sleep(0.01)  # A live writer is about to move them.
        return [f"{self.layout.incoming if f.name in arrived else folder}/{f.name}" for f in files]

    def faults(self, paths: Sequence[str], files: Sequence[DataFile]) -> dict[DataFile, str]:
        """Hash whole files: DuckDB and pandas read most flipped bits without complaint."""
        with ThreadPoolExecutor(4) as pool:
            batches = [range(at, min(at + 8, len(files))) for at in range(0, len(files), 8)]
            found = pool.map(lambda some: [self.fault(paths[i], files[i]) for i in some], batches)
            flat = [fault for batch in found for fault in batch]
        return {file: fault for file, fault in zip(files, flat, strict=True) if fault}

    def fault(self, path: str, file: DataFile) -> str | None:
        try:
            with self.volume.open(path) as stream:
                size, crc = checksum(stream)
        except (FileNotFoundError, IsADirectoryError):
            return f"{path} is missing"
        if size != file.size:
            change = "truncated" if size < file.size else "too long"
            return f"{path} is {change}: {size:,} bytes, not {file.size:,}"
        return f"{path} is altered: its checksum is wrong" if crc != file.crc32 else None

    def urls(self, *, rows: bool, check: bool = True) -> list[str]:
        """Where to read the rows, or the summary. Raises Damaged rather than name a bad file."""
        summary = [self.ledger.summary] if self.ledger.summary else []
        files = self.ledger.files() if rows else summary
        paths = self.locate(self.layout.rows if rows else self.layout.summary, files)
        if check and (faults := self.faults(paths, files)):
            raise Damaged(self.name, next(iter(faults.values())))
        return [self.volume.url(path) for path in paths]


def resolve_name(volume: Volume, typed: str) -> str:
    """The stored table that a name stands for; `TABLE_summary` stands for TABLE."""
    name, known = typed.strip().rstrip("/").lower().removesuffix(SUMMARY), table_names(volume)
    # The name of a view, such as TABLE_heaps, stands for its table too.
    if name not in known and (owner := name.rpartition("_")[0]) in known:
        name = (
            owner if unrolled_name(owner, existing_manifest(volume, owner).spec) == name else name
        )
    if name not in known:
        raise InputError(
            f"There is no table {excerpt(typed)} in {volume.location}. {suggest(name, known)}"
        )
    return name


def chosen_tables(volume: Volume, typed: str | None) -> list[str]:
    """The table named, or else all of them."""
    with volume.explaining_errors():
        names = table_names(volume) if typed is None else [resolve_name(volume, typed)]
    if not names:
        raise InputError(f"There are no tables in {volume.location}. Check --store.")
    return names


def open_table(volume: Volume, name: str, *, salvage: bool = False) -> StoredTable:
    manifest = existing_manifest(volume, name)
    return StoredTable(volume, Layout(name), manifest, read_ledger(volume, name, salvage=salvage))
