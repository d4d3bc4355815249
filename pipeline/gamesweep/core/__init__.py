"""Errors, and the protocols that join a game to the engine and the store."""
