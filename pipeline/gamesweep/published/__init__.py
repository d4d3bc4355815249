"""Published tables, and how each is recomputed. They are compared against, never answered from.

Every module here that defines `REPRODUCTIONS` takes part in `gamesweep reproduce`.
"""
