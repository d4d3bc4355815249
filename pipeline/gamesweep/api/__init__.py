"""Joins a game to the engine and the store. `gamesweep` re-exports what is public."""
