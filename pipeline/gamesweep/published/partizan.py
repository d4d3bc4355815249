"""Published values of Hackenbush and Snort positions."""

from collections.abc import Iterator

from gamesweep.api.solving import solve
from gamesweep.published.reproduction import Comparison, Reproduction, published_rows
from gamesweep.values import Value

_SECONDS_EACH = 600


def _values(full: bool) -> Iterator[Comparison]:
    for row in published_rows("partizan.csv"):
        solution = solve(row["game"], row["position"], time_limit=_SECONDS_EACH)
        label = f"{row['game']} {row['note'] or row['position']}: {row['quantity']}"
        # Equal values print alike, whatever style the source used.
        published = str(Value.parse(row["value"]))
        yield Comparison(label, row["source"], published, getattr(solution, row["quantity"]))


REPRODUCTIONS = (
    Reproduction(
        "partizan-values",
        "Hackenbush and Snort: values and temperatures",
        "Every row, the bed of 30 edges included.",
        _values,
    ),
)
