"""Normal-play Sprouts: each start is searched afresh, from an empty table."""

from collections.abc import Iterator

from gamesweep.api.solving import solve
from gamesweep.published.reproduction import Comparison, Reproduction, Skipped, published_rows

_SEARCHED, _FULL_SEARCHED = 20, 29


def _compare(full: bool) -> Iterator[Comparison | Skipped]:
    for row in published_rows("sprouts.csv"):
        if row["quantity"] not in ("normal_outcome", "nim"):
            continue
        spots, nim = int(row["spots"]), row["quantity"] == "nim"
        label = f"{'nim value' if nim else 'outcome'} of 0*{spots}"
        if spots > (_FULL_SEARCHED if full else _SEARCHED):
            yield Skipped(label, row["source"], spots <= _FULL_SEARCHED)
        elif nim:
            computed = solve("sprouts", spots, nim=True).nim
            yield Comparison(label, row["source"], int(row["value"]), computed)
        else:
            yield Comparison(label, row["source"], row["value"], solve("sprouts", spots).outcome)


REPRODUCTIONS = [
    Reproduction(
        "sprouts-normal",
        "Sprouts in normal play: outcomes and nim values of the starts",
        f"Up to {_SEARCHED} spots, or {_FULL_SEARCHED} with --full.",
        _compare,
    )
]
