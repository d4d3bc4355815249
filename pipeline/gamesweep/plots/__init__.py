"""Figures of tables and positions. Tables are aggregated in SQL, so their size hardly matters."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gamesweep.core.errors import GamesweepError, InputError, excerpt, suggest
from gamesweep.core.options import bind
from gamesweep.plots import grids, hackenbush, periods, positions

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FILE_TYPES = (".png", ".svg", ".pdf")

# Each takes its subject and the store, then its options.
KINDS: dict[str, Callable[..., "Figure"]] = {
    "records": periods.records,
    "periods": periods.distribution,
    "heatmap": grids.heatmap,
    "sequence": positions.sequence,
    "roses": grids.roses,
    "nullities": grids.nullities,
    "thermograph": positions.thermograph,
    "hackenbush": hackenbush.hackenbush,
}


def plot(
    kind: str,
    subject: Any = None,
    *,
    store: str | os.PathLike[str] | None = None,
    output: str | os.PathLike[str] | None = None,
    **options: Any,
) -> "Figure":
    """Draw a table, a position or a value.

    Args:
        kind: `records`, `periods`, `heatmap`, `roses` or `nullities` for a table; `sequence` for a
            subtraction set; `thermograph` for a value; `hackenbush` for a position.
        subject: The table's name, the set, the value or the position.
        store: As in `sweep`.
        output: A `.png`, `.svg` or `.pdf` file to save it to.
        **options: The flags of `gamesweep plot KIND`.

    Returns:
        A Matplotlib figure, which a notebook displays.

    >>> plot("thermograph", "{{5|3}|0}").axes[0].get_ylabel()
    'temperature'
    """
    draw = find_kind(kind)
    path = None if output is None else Path(output).expanduser()
    if path is not None and path.suffix.lower() not in FILE_TYPES:
        raise InputError(f"--output must end in .png, .svg or .pdf, and {excerpt(path)} does not.")
    figure = draw(subject, store, **bind(draw, options, f"plot {kind}"))
    if path is not None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            figure.savefig(path)
        except OSError as error:
            raise GamesweepError(f"Cannot write {path}: {error.strerror}.") from None
    return figure


def find_kind(kind: str) -> Callable[..., "Figure"]:
    if kind.lower() not in KINDS:
        raise InputError(f"There is no plot {excerpt(kind)}. {suggest(kind, KINDS)}")
    return KINDS[kind.lower()]


def kinds_for(description: Mapping[str, Any]) -> list[str]:
    """The plots that suit a table without options, given what `tables TABLE --json` says of it."""
    name, listed = description["table"], description["columns"]
    columns = set(listed) if isinstance(listed, Mapping) else {each["name"] for each in listed}
    has_rows = not description.get("summary_only")
    counts_periods = any(each["name"] == "period" for each in description.get("quantities", ()))
    if counts_periods or (name.startswith("records.subtraction") and name.endswith("_summary")):
        is_family = has_rows and len(grids.parameters(description)) == 2
        return ["records", "periods"] + ["heatmap"] * is_family
    suits = {"roses": {"h1", "h2", "outcome"}, "nullities": {"height", "nullity"}}
    return [kind for kind, needed in suits.items() if has_rows and needed <= columns]
