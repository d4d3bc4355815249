"""Published Lights Out tables: single boards, and the square grids' nullities by thousands."""

import functools
from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

from gamesweep.api.solving import solve
from gamesweep.games.lights_out.board import Shape
from gamesweep.published.reproduction import Comparison, Reproduction, published_rows

if TYPE_CHECKING:
    from gamesweep_kernels.lights_out.roots import Integers

_TOTALS = "{} singular, sum {}, max {}"


def _boards(full: bool) -> Iterator[Comparison]:
    from gamesweep.games.lights_out.nullities import rectangle_nullities

    rows = published_rows("lights_out.csv")
    sides = range(1, 1 + max(int(row[side]) for row in rows for side in ("rows", "cols")))

    @functools.cache
    def nullities(shape: Shape) -> "list[Integers]":
        return list(rectangle_nullities(shape, sides))

    for row in rows:
        shape, height, width = cast(Shape, row["shape"]), int(row["rows"]), int(row["cols"])
        size, quantity = f"{height}x{width}", row["quantity"]
        if quantity == "all_on_min_presses":
            computed = solve("lights-out", size, shape=shape).min_presses
        elif quantity == "all_on_solutions":
            computed = solve("lights-out", size, shape=shape, max_nullity=0).solutions
        else:
            line = nullities(shape)[max(height, width) - 1]
            nullity = int(line[height - 1 if height < width else height + width - 2])
            computed = {"nullity": nullity, "singular": int(nullity > 0)}[quantity]
        yield Comparison(f"{size} {shape}: {quantity}", row["source"], int(row["value"]), computed)


def _thousands(full: bool) -> Iterator[Comparison]:
    from gamesweep.games.lights_out.nullities import square_nullities

    for row in published_rows("lights_out_nullity_by_thousand.csv"):
        first, last = int(row["first_side"]), int(row["last_side"])
        nullities = square_nullities("grid", range(first, last + 1)).tolist()
        singular = sum(nullity > 0 for nullity in nullities)
        computed = _TOTALS.format(singular, sum(nullities), max(nullities))
        published = _TOTALS.format(row["singular_boards"], row["sum_nullity"], row["max_nullity"])
        yield Comparison(f"sides {first} to {last}", row["source"], published, computed)


REPRODUCTIONS = (
    Reproduction(
        "lights-out-boards",
        "Lights Out: nullities, and solutions with every light on",
        "Every row.",
        _boards,
    ),
    Reproduction(
        "lights-out-thousands",
        "Lights Out: nullities of square grids, a thousand sides at a time",
        "Every row, to side 25,000.",
        _thousands,
    ),
)
