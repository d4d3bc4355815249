"""The look that all figures share. Colours are Okabe and Ito's, which stay distinct to all eyes."""

import textwrap
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

BLUE, RED, GREEN = "#0072b2", "#d55e00", "#009e73"
INK, PALE = "#222222", "#e4e8ec"


def canvas(
    title: str, x: str = "", y: str = "", size: tuple[float, float] = (7.5, 4.6)
) -> tuple["Figure", "Axes"]:
    from gamesweep.plots.figure import NotebookFigure

    figure = NotebookFigure(figsize=size, dpi=150, layout="constrained")
    axes = figure.subplots()
    # Titles quote what users typed, and a dollar sign there is no formula.
    shortened = textwrap.fill(title, int(size[0] * 10), max_lines=2, placeholder="…")
    axes.set_title(shortened, loc="left", fontsize=11, color=INK, parse_math=False)
    axes.set_xlabel(x, parse_math=False)
    axes.set_ylabel(y, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def whole_ticks(axes: "Axes", *, y: bool = False) -> None:
    from matplotlib.ticker import MaxNLocator, StrMethodFormatter

    for axis in [axes.xaxis, axes.yaxis][: 1 + y]:
        axis.set_major_locator(
            MaxNLocator(nbins=8, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10])
        )
        axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))


def key(figure: "Figure", colours: dict[str, str]) -> None:
    """A legend of plain swatches, beside the axes."""
    from matplotlib.patches import Patch

    swatches = [Patch(facecolor=colour, label=label) for label, colour in colours.items()]
    figure.legend(handles=swatches, loc="outside right center", frameon=False)
