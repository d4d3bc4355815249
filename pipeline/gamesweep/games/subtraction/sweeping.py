"""`sweep subtraction`: its options, and which sweep they ask for."""

from typing import Annotated

from gamesweep.core.options import Option
from gamesweep.core.sweep import Sweep
from gamesweep.games.subtraction.solving import MISERE, NIM


def sweep(
    *,
    max_move: Annotated[int, Option("The largest move.", at_least=1, at_most=63)],
    nim: Annotated[bool, NIM] = False,
    misere: Annotated[bool, MISERE] = False,
) -> Sweep:
    """Find the period and preperiod of every subtraction set up to a largest move."""
    from gamesweep.games.subtraction.all_sets import AllSets

    return AllSets(max_move, misere, nim)
