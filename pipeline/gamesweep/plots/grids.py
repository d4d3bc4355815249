"""Figures that colour the plane of two integer columns."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

from gamesweep.core.errors import InputError, excerpt
from gamesweep.core.options import Option
from gamesweep.core.text import parse_integer, split_list
from gamesweep.plots.source import Source
from gamesweep.plots.style import BLUE, PALE, canvas, key, whole_ticks

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.image import AxesImage

_MOST_CELLS_ACROSS = 1000
_SQUARE = (6.6, 5.4)


def _paint(
    axes: "Axes", source: Source, x: str, y: str, value: str, where: str = "true", **style: Any
) -> "AxesImage":
    """Draw a cell for each (x, y). Where rows share a cell, it shows their greatest value."""
    import numpy as np

    rows = f"from {source.rows} where {where}"
    [(left, right, bottom, top)] = source.select(
        f"select min({x}), max({x}), min({y}), max({y}) {rows}"
    )
    if not all(isinstance(edge, int) for edge in (left, right, bottom, top)):
        raise InputError(f"The axes {x} and {y} must be integer columns.")
    wide, high = (span // _MOST_CELLS_ACROSS + 1 for span in (right - left, top - bottom))
    cells = source.select(
        f"select ({x} - {left}) // {wide}, ({y} - {bottom}) // {high}, max({value})::double {rows} "
        f"and {x} is not null and {y} is not null group by 1, 2"
    )
    image = np.full(((top - bottom) // high + 1, (right - left) // wide + 1), np.nan)
    columns, lines, values = np.array(cells, float).T
    image[lines.astype(int), columns.astype(int)] = values
    extent = (
        left - 0.5,
        left + wide * image.shape[1] - 0.5,
        bottom - 0.5,
        bottom + high * len(image) - 0.5,
    )
    whole_ticks(axes, y=True)
    return axes.imshow(
        image, origin="lower", extent=extent, aspect="auto", interpolation="nearest", **style
    )


def _colour_bar(figure: "Figure", image: "AxesImage", label: str) -> None:
    """Turn to a logarithmic scale where a few large values would drown the rest."""
    import numpy as np
    from matplotlib.colors import SymLogNorm
    from matplotlib.ticker import MaxNLocator

    values = np.ma.compressed(image.get_array())  # type: ignore[arg-type]
    skewed = len(values) > 0 and values.max() > 20 * max(np.median(values), 1)
    if skewed:
        image.set_norm(SymLogNorm(1, linscale=0.3, vmin=values.min(), vmax=values.max()))
    ticks = None if skewed else MaxNLocator(integer=True)
    figure.colorbar(image, ticks=ticks, format="{x:,.0f}").set_label(label, parse_math=False)


def parameters(description: Mapping[str, Any]) -> list[str]:
    """The columns that are the parameters of a family."""
    return [loop.partition("=")[0] for loop in description.get("settings", {}).get("range", ())]


def heatmap(
    table: Any,
    store: Any,
    *,
    x: Annotated[str | None, Option("Across; else the first parameter.", "COLUMN")] = None,
    y: Annotated[str | None, Option("Up; else the second parameter.", "COLUMN")] = None,
    value: Annotated[str, Option("The column to colour by.", "COLUMN")] = "period",
) -> "Figure":
    """A two-parameter family, or any two integer columns, as a heat map.

    SUBJECT is the table. Where rows share a cell, it shows their greatest value.
    """
    source = Source(table, store, "subtraction_family")
    free = [name for name in parameters(source.description) if name not in (x, y)]
    x, y = (axis or (free.pop(0) if free else None) for axis in (x, y))
    if x is None or y is None:
        raise InputError(f"Table {source.name} is no family of two parameters. Give --x and --y.")
    source.require(x, y, value)
    figure, axes = canvas(source.title, x, y, _SQUARE)
    _colour_bar(figure, _paint(axes, source, f'"{x}"', f'"{y}"', f'"{value}"'), value)
    return figure


def roses(
    table: Any,
    store: Any,
    *,
    heaps: Annotated[
        Any, Option("The smaller heaps; else each a third of the bound.", "H3,H4,…")
    ] = None,
    nim: Annotated[bool, Option("Colour by nim value, in a table that has it.")] = False,
) -> "Figure":
    """A slice of a roses table: the two largest heaps, with the others fixed.

    SUBJECT is the table.
    """
    from matplotlib.colors import ListedColormap

    source = Source(table, store, "roses_6")
    source.require("h1", "h2", "nim" if nim else "outcome")
    smaller = [column for column in source.columns if re.fullmatch(r"h\d+", column)][2:]
    if heaps is None:
        [(bound,)] = source.select(f"select max(h1) from {source.rows}")
        fixed = [bound // 3] * len(smaller)
    else:
        typed = heaps if isinstance(heaps, list | tuple) else split_list(str(heaps))
        fixed = sorted((parse_integer(heap, "--heaps") for heap in typed), reverse=True)
    if len(fixed) != len(smaller):
        raise InputError(
            f"--heaps needs {len(smaller)} heaps for {source.name}, not {excerpt(heaps)}."
        )
    where = " and ".join(["true", *(f"{c} = {h}" for c, h in zip(smaller, fixed, strict=True))])
    others = f", the others {', '.join(map(str, fixed))}" if fixed else ""
    figure, axes = canvas(f"{source.name}: the two largest heaps{others}", "h1", "h2", _SQUARE)
    if nim:
        _colour_bar(figure, _paint(axes, source, "h1", "h2", "nim", where), "nim value")
    else:
        style = {"cmap": ListedColormap([PALE, BLUE]), "vmin": 0, "vmax": 1}
        _paint(axes, source, "h1", "h2", "(outcome = 'P')::int", where, **style)
        key(figure, {"P": BLUE, "N": PALE})
    return figure


def nullities(table: Any, store: Any) -> "Figure":
    """Lights Out nullities: of squares against the side, or of rectangles as a heat map.

    SUBJECT is the table: by default yours of grids, or else the shipped records.
    """
    defaults = ("lights_out_grid", "lights_out_grid_square", "records.lights_out_grid_square")
    source = Source(table, store, *defaults)
    source.require("height", "width", "nullity")
    [(side, is_square)] = source.select(
        f"select max(height), bool_and(height = width) from {source.rows}"
    )
    if not is_square:
        figure, axes = canvas(source.title, "width", "height", _SQUARE)
        _colour_bar(figure, _paint(axes, source, "width", "height", "nullity"), "nullity")
        return figure
    # Boards that would fall on one pixel are drawn once.
    points = source.select(
        f"select min(height), nullity from {source.rows} "
        f"group by (200 * ln(height))::int, nullity order by 1"
    )
    figure, axes = canvas(source.title, "side", "nullity")
    many = len(points) > 2000
    sides, values = zip(*points, strict=True)
    axes.scatter(sides, values, s=2 if many else 12, color=BLUE, linewidths=0, rasterized=many)
    whole_ticks(axes, y=True)
    if side > 200:
        axes.set_xscale("log")
        axes.set_yscale("symlog", linthresh=1, linscale=0.3)
        axes.set_ylim(bottom=-0.3)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter("{x:,.0f}")
    return figure
