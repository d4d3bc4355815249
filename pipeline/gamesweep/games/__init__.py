"""The registry of games. Other packages add theirs through the entry point `gamesweep.games`."""

from importlib import import_module

from gamesweep.core.errors import InputError, excerpt, suggest
from gamesweep.core.game import Game

_BUILT_IN = {
    "subtraction": "gamesweep.games.subtraction:SUBTRACTION",
    "roses": "gamesweep.games.roses:ROSES",
    "lights-out": "gamesweep.games.lights_out:LIGHTS_OUT",
    "sprouts": "gamesweep.games.sprouts:SPROUTS",
    "brussels": "gamesweep.games.brussels:BRUSSELS",
    "antwerp": "gamesweep.games.antwerp:ANTWERP",
    "hackenbush": "gamesweep.games.hackenbush:HACKENBUSH",
    "col": "gamesweep.games.col_snort:COL",
    "snort": "gamesweep.games.col_snort:SNORT",
}


def _registry() -> dict[str, str]:
    from importlib.metadata import entry_points

    added = {entry.name: entry.value for entry in entry_points(group="gamesweep.games")}
    return _BUILT_IN | {name: home for name, home in added.items() if name not in _BUILT_IN}


def game_names() -> list[str]:
    return list(_registry())


def canonical_name(typed: str) -> str:
    """The registered name for `Lights_Out` and the like."""
    name = str(typed).strip().lower().replace("_", "-").replace(" ", "-")
    if name not in _BUILT_IN and name not in (known := _registry()):
        raise InputError(f"There is no game {excerpt(typed)}. {suggest(name, known)}")
    return name


def find_game(typed: str) -> Game:
    name = canonical_name(typed)
    module, _, attribute = (_BUILT_IN.get(name) or _registry()[name]).partition(":")
    game: Game = getattr(import_module(module), attribute)
    return game
