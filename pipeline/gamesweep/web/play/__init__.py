"""What the page may ask of each game. It holds no rule: those are the games' own."""

from typing import Any

from gamesweep.core.errors import InputError, excerpt, suggest
from gamesweep.web.play.col_snort import ColSnort
from gamesweep.web.play.hackenbush import Hackenbush
from gamesweep.web.play.lights_out import LightsOut
from gamesweep.web.play.match import Match, State
from gamesweep.web.play.roses import Roses
from gamesweep.web.play.sprouts import Sprouts
from gamesweep.web.play.subtraction import Subtraction

_MATCHES: dict[str, type[Match]] = {
    "hackenbush": Hackenbush,
    "lights-out": LightsOut,
    "subtraction": Subtraction,
    "roses": Roses,
    "sprouts": Sprouts,
    "col-snort": ColSnort,
}


def answer(game: str, question: str, state: State, detail: str = "") -> Any:
    """Call one of a match's `QUESTIONS`. A move, and nothing else, comes with a detail."""
    if game not in _MATCHES:
        raise InputError(f"There is no page {excerpt(game)}. {suggest(game, _MATCHES)}")
    match = _MATCHES[game]
    if question not in match.QUESTIONS:
        raise InputError(f"Cannot ask {excerpt(question)}. {suggest(question, match.QUESTIONS)}")
    method = getattr(match(state), question)
    return method(detail) if question in ("move", "route") else method()
