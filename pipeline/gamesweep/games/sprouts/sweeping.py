"""`sweep sprouts`, and how `verify` rechecks its rows."""

import contextlib
from collections.abc import Mapping
from typing import Annotated, Any

from gamesweep.core.options import Option
from gamesweep.core.sweep import Sweep
from gamesweep.games.sprouts import plain
from gamesweep.games.sprouts.notation import parse_notation
from gamesweep.games.sprouts.plain_search import PlainSearch, TooLarge

MAX_SWEPT_SPOTS = 8
_CHILDREN_A_RECHECK = 20_000


def sweep(
    *,
    spots: Annotated[int, Option("Spots at the start.", at_least=1, at_most=MAX_SWEPT_SPOTS)],
) -> Sweep:
    """Find and solve every position that can arise in Sprouts, and count the game trees."""
    from gamesweep.games.sprouts.census import Census

    return Census(spots)


def recheck(settings: Mapping[str, Any], item: Mapping[str, Any] | str) -> dict[str, Any] | None:
    """The columns that a plain search reaches in its time; None if not even the nim value."""
    lands = plain.lands_of(parse_notation(item if isinstance(item, str) else item["position"]))
    search = PlainSearch(_CHILDREN_A_RECHECK)
    found: dict[str, Any] = {}
    with contextlib.suppress(TooLarge):
        found["nim"] = search.nim(lands)
        found["lives"] = sum(map(plain.lives, lands))
        found["misere_outcome"] = "P" if search.is_p(lands, 0, True) else "N"
        found["misere_nim"] = search.misere_nim(lands)
    return found or None
