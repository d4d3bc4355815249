"""Lights Out on grids, rings and tori.

Pressing a light toggles it and its four neighbours, and the aim is to turn every light off. That
is a linear system over GF(2): see Anderson and Feil, "Turning Lights Out with linear algebra".
"""

from gamesweep.core.game import Game
from gamesweep.games.lights_out.solving import moves, solve
from gamesweep.games.lights_out.sweeping import recheck, sweep

__all__ = ["LIGHTS_OUT", "moves"]

LIGHTS_OUT = Game(
    rules="Pressing a light toggles it and its four neighbours. Turn every light off.",
    solve=solve,
    sweep=sweep,
    recheck=recheck,
    default_position="5x5",
)
