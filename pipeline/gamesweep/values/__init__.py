"""Values of short partizan games, in normal play. Left is positive.

The theory is that of Winning Ways, and of Siegel's Combinatorial Game Theory, chapter II.
"""

from gamesweep.values.thermography import Thermograph
from gamesweep.values.value import Value

__all__ = ["Thermograph", "Value"]
