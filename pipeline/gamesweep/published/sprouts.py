"""Normal-play Sprouts: each start is searched afresh, from an empty table."""

from collections.abc import Iterator

from gamesweep.api.solving import solve
from gamesweep.published.reproduction import Comparison, Reproduction, Skipped, published_rows

_BY_DEFAULT = range(21)
_IN_FULL = {*range(27), 28, 29, 34, 35}  # Each takes seconds; 27 takes minutes.


def _compare(full: bool) -> Iterator[Comparison | Skipped]:
    for row in published_rows("sprouts.csv"):
        if row["quantity"] not in ("normal_outcome", "nim"):
            continue
        spots, nim = int(row["spots"]), row["quantity"] == "nim"
        label = f"{'nim value' if nim else 'outcome'} of 0*{spots}"
        if spots not in (_IN_FULL if full else _BY_DEFAULT):
            yield Skipped(label, row["source"], spots in _IN_FULL)
        elif nim:
            computed = solve("sprouts", spots, nim=True).nim
            yield Comparison(label, row["source"], int(row["value"]), computed)
        else:
            yield Comparison(label, row["source"], row["value"], solve("sprouts", spots).outcome)


REPRODUCTIONS = [
    Reproduction(
        "sprouts-normal",
        "Sprouts in normal play: outcomes and nim values of the starts",
        "Up to 20 spots; with --full up to 26, and 28, 29, 34 and 35.",
        _compare,
    )
]
