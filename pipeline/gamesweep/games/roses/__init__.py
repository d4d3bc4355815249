"""The princess and the roses.

A garden has heaps of roses, a heap for each colour. A move takes one rose, or two of different
colours, and whoever takes the last rose wins. Colours are interchangeable, so a position is its
heaps in descending order. Normal play is solved up to five colours, and open from six.
"""

from gamesweep.core.game import Game
from gamesweep.games.roses.solving import moves, recheck, solve
from gamesweep.games.roses.sweeping import sweep

__all__ = ["ROSES", "moves"]

ROSES = Game(
    rules="Take one rose, or two roses of different colours. Whoever takes the last rose wins.",
    solve=solve,
    sweep=sweep,
    recheck=recheck,
)
