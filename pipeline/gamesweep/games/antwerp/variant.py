"""The four ways to play Antwerp Sprouts."""

from typing import Annotated, NamedTuple

from gamesweep.core.errors import InputError
from gamesweep.core.options import Option

Hot = Annotated[bool, Option("A new dot has its maker's colour.")]
Cold = Annotated[bool, Option("A new dot has the opponent's colour.")]
NoLoops = Annotated[bool, Option("No dot may be joined to itself.")]


class Variant(NamedTuple):
    hot: bool
    loops: bool

    @classmethod
    def chosen(cls, hot: bool, cold: bool, no_loops: bool) -> "Variant":
        if hot == cold:
            raise InputError(
                "Antwerp Sprouts needs just one of --hot (a new dot has its maker's colour) "
                "and --cold (the opponent's)."
            )
        return cls(hot, not no_loops)
