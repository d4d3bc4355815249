"""Looking for regularities in a roses table."""

import os

from gamesweep.core.errors import InputError, excerpt
from gamesweep.core.text import parse_integer
from gamesweep.games.roses.classes import MAX_CLASSES, Classifier, Rules
from gamesweep.store.formats import rows_of
from gamesweep.store.query import answer
from gamesweep.store.row_filter import RowFilter
from gamesweep.store.sql import identifier
from gamesweep.store.table import StoredTable, open_table, resolve_name
from gamesweep.store.volume import Volume, open_volume


def rules(
    table: str,
    *,
    modulus: int | str = 2,
    total: bool = False,
    where: str | None = None,
    store: str | os.PathLike[str] | None = None,
) -> Rules:
    """Sort the positions of a roses table into classes, and see which are all P, all N or mixed.

    Args:
        table: A table of `sweep roses` that has rows.
        modulus: A class is the residues of the sorted heaps mod this.
        total: Take the residue of the total of the heaps instead.
        where: A SQL condition that chooses the positions.
        store: A folder or an `s3://` URL; else `$GAMESWEEP_STORE`, else `./results`.

    Returns:
        The findings. `to_dict()` gives the JSON of `gamesweep rules`, and printing gives its text.

    Raises:
        InputError: The table or an option was refused.

    >>> rules("roses_3").named("P")
    ['EEE', 'OOO']
    """
    divisor = parse_integer(modulus, "--modulus")
    if not 1 <= divisor <= MAX_CLASSES:
        raise InputError(f"--modulus must be from 1 to {MAX_CLASSES:,}, not {excerpt(modulus)}.")
    volume = open_volume(store)
    stored = _open_roses(volume, table)
    spec, source = stored.manifest.spec, identifier(stored.name)
    if where is not None:
        RowFilter(spec, where)  # Refuses all but one condition on a row.
    with answer(volume, f"select max(h1) from {source}", warn=False) as found:
        [(max_heap,)] = rows_of(found.batches)
    if max_heap is None:
        raise InputError(stored.shortfall(rows=True) or f"Table {stored.name} has no rows.")
    classifier = Classifier(spec.settings["colours"], max_heap, divisor, total)
    with answer(volume, classifier.sql(source, where)) as found:
        classes = classifier.classes(rows_of(found.batches))
    if not classes:
        raise InputError(f"No position of {stored.name} has {excerpt(where)}. Widen --where.")
    conditions = [each for each in (stored.manifest.where, where) if each]
    chosen = " and ".join(f"({each})" if len(conditions) > 1 else each for each in conditions)
    return Rules(stored.name, chosen or None, classes, classifier)


def _open_roses(volume: Volume, name: str) -> StoredTable:
    with volume.explaining_errors():
        table = open_table(volume, resolve_name(volume, name))
    if table.manifest.game != "roses":
        raise InputError(
            f"{table.name} is a table of {table.manifest.game}, and `rules` reads tables of roses. "
            "Make one with `gamesweep sweep roses`."
        )
    return table
