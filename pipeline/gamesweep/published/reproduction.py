"""A published table beside the same figures, computed afresh."""

import csv
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import resources
from typing import Any


@dataclass(frozen=True)
class Comparison:
    """One published figure. It matches when `computed == published`."""

    label: str
    source: str  # A key of data/sources.csv, or a citation such as "OEIS A389689".
    published: Any
    computed: Any  # None if the solver gave up, which is a mismatch.
    corrected: Any = None  # For a known misprint: what `computed` must be instead.


@dataclass(frozen=True)
class Skipped:
    """A published figure that this run does not recompute."""

    label: str
    source: str
    in_full: bool  # Whether `--full` would reach it.


@dataclass(frozen=True)
class Reproduction:
    """`compare(full)` yields one entry for every figure of the table."""

    name: str  # As typed after `reproduce`: "GAME-TOPIC".
    title: str
    reach: str  # How far the default run and `--full` go, in a sentence.
    compare: Callable[[bool], Iterable[Comparison | Skipped]]


def published_rows(file: str) -> list[dict[str, str]]:
    """The rows of a table in data/."""
    text = resources.files("gamesweep.published").joinpath("data", file).read_text("utf-8")
    return list(csv.DictReader(text.splitlines()))
