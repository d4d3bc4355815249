"""Figures of one subtraction set, and of one value."""

from typing import TYPE_CHECKING, Annotated, Any

from gamesweep.core.errors import InputError
from gamesweep.core.game import Misere
from gamesweep.core.options import Option
from gamesweep.plots.style import BLUE, INK, PALE, RED, canvas, key, whole_ticks

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_TERMS = 10**6
_WIDEST_ROW = 1000
_MOST_LABELLED = 60


def sequence(
    position: Any,
    store: Any,
    *,
    nim: Annotated[bool, Option("Nim values, not outcomes.")] = False,
    misere: Misere = False,
    terms: Annotated[int | None, Option("Heaps to show.", at_least=1, at_most=_MOST_TERMS)] = None,
    width: Annotated[int | None, Option("Heaps in a row; else whole periods.", at_least=1)] = None,
) -> "Figure":
    """One subtraction set's sequence, in rows, so that its period shows as columns.

    SUBJECT is the set, finite or infinite.
    """
    import numpy as np
    from matplotlib.colors import ListedColormap
    from matplotlib.ticker import MaxNLocator

    from gamesweep.api.solving import solve

    found = solve("subtraction", position, nim=nim, misere=misere, terms=1)
    period, preperiod = found.period or _WIDEST_ROW + 1, found.preperiod or 0
    width = width or (period * -(-20 // period) if period <= _WIDEST_ROW else 100)
    terms = terms or min(
        max(preperiod // width + 6, 8 if found.period else 50) * width, _MOST_TERMS
    )
    width = min(width, terms)
    values = solve("subtraction", position, nim=nim, misere=misere, terms=terms).sequence
    cells = np.full(-(-terms // width) * width, np.nan)
    cells[:terms] = [term == "P" for term in values] if isinstance(values, str) else values
    rows = cells.reshape(-1, width)

    moves = found.moves if isinstance(found.moves, str) else f"{{{str(found.moves)[1:-1][:50]}}}"
    title = f"{'Nim values' if nim else 'Outcomes'} of {moves}{', misère' * misere}"
    if found.period:
        title += f": period {period:,}, preperiod {preperiod:,}"
    figure, axes = canvas(title, f"heap modulo {width:,}", "first heap of the row", (7.5, 3.8))
    style = (
        {"cmap": "viridis"} if nim else {"cmap": ListedColormap([PALE, BLUE]), "vmin": 0, "vmax": 1}
    )
    image = axes.imshow(rows, aspect="auto", interpolation="nearest", **style)
    whole_ticks(axes, y=True)
    axes.yaxis.set_major_formatter(lambda row, _: f"{round(row) * width:,}")
    if nim:
        figure.colorbar(image, ticks=MaxNLocator(integer=True), label="nim value")
    else:
        key(figure, {"P": BLUE, "N": PALE})
    if width <= _MOST_LABELLED and len(rows) <= _MOST_LABELLED // 3:
        middle = np.nanmax(rows) / 2
        for heap, term in enumerate(values):
            is_dark = term <= middle if nim else term == "P"
            at = (heap % width, heap // width)
            colour = "white" if is_dark else INK
            axes.text(
                *at, str(term), ha="center", va="center", color=colour, size=min(9, 330 / width)
            )
    return figure


def thermograph(expression: Any, store: Any) -> "Figure":
    """The thermograph of a partizan value, with positive values to the left as is the custom.

    SUBJECT is a value or an expression, such as '{{5|3}|0}'.
    """
    from gamesweep.values import Value

    if expression is None:
        raise InputError("plot thermograph needs a value, such as '{{5|3}|0}'.")
    value = Value.parse(expression)
    graph = value.thermograph
    title = f"{value.abbreviated(44)}: temperature {graph.temperature}, mean {graph.mean}"
    figure, axes = canvas(title, "value", "temperature", (6, 4.6))
    try:
        mean, foot = float(graph.mean), max(float(graph.temperature), 0)
        left, right = (
            [(float(x), float(t)) for t, x in w] for w in (graph.left_wall, graph.right_wall)
        )
    except OverflowError:
        raise InputError("That value is too large to draw.") from None
    top = 1.35 * foot or 1
    axes.fill(*zip(*left, *reversed(right), strict=True), color=PALE)
    axes.plot(*zip(*left, strict=True), color=BLUE, linewidth=2.2, label="Left's wall")
    axes.plot(
        *zip(*right, strict=True), color=RED, linewidth=2.2, linestyle="--", label="Right's wall"
    )
    axes.plot([mean, mean], [foot, top], color=INK, linewidth=2.2, label="mast")
    margin = max(left[0][0] - right[0][0], 1) / 5
    axes.set(xlim=(left[0][0] + margin, right[0][0] - margin), ylim=(0, top))
    axes.grid(color=PALE)
    axes.set_axisbelow(True)
    axes.legend(frameon=False)
    return figure
