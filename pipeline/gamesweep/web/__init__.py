"""The local page: every game to play, and the stored tables to query."""
