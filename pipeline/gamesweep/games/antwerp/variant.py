"""The four ways to play Antwerp Sprouts."""

from typing import Annotated, NamedTuple

from gamesweep.core.errors import InputError
from gamesweep.core.options import Option
from gamesweep.games.sprouts.notation import Colour

Hot = Annotated[bool, Option("A new dot has its maker's colour.")]
Cold = Annotated[bool, Option("A new dot has the opponent's colour.")]
NoLoops = Annotated[bool, Option("No dot may be joined to itself.")]

_OWN_COLOURS = Colour.BLUE, Colour.RED  # Left's, and Right's.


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

    def usable(self, side: int) -> tuple[Colour, Colour]:
        """The colours of the dots that a player may join."""
        return Colour.WHITE, _OWN_COLOURS[side]

    def new_colour(self, side: int) -> Colour:
        return _OWN_COLOURS[side if self.hot else 1 - side]
