"""What a running solver says besides its result. The command line shows both on standard error."""

import logging

NOTICES = "gamesweep"
PROGRESS = "gamesweep.progress"


def notice(text: str) -> None:
    """Say something that the user should read, such as that loose edges fell."""
    logging.getLogger(NOTICES).warning("%s", text)


def progress(text: str) -> None:
    """Replace the status line of a long computation. Call it a few times a second at most."""
    logging.getLogger(PROGRESS).info("%s", text)
