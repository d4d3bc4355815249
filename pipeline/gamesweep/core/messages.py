"""What a running solver says besides its result: notices, and a status line.

Both are log records, so a program can route them. `shown` puts them on standard error.
"""

import contextlib
import logging
import shutil
import sys
import time
from collections.abc import Iterator

NOTICES = "gamesweep"
PROGRESS = "gamesweep.progress"

_SECONDS_BETWEEN_LOGGED_LINES = 10


def notice(text: str) -> None:
    """Say something that the user should read, such as that loose edges fell."""
    logging.getLogger(NOTICES).warning("%s", text)


def remark(text: str) -> None:
    """Say something worth a line on the command line, but no warning in a program."""
    logging.getLogger(NOTICES).info("%s", text)


def progress(text: str) -> None:
    """Replace the status line of a long computation. Call it a few times a second at most."""
    logging.getLogger(PROGRESS).info("%s", text)


def _is_watched() -> bool:
    return sys.stderr.isatty() or "ipykernel" in sys.modules


class _Console(logging.Handler):
    """Redraws the status line on a terminal or in a notebook; elsewhere logs it now and then."""

    def __init__(self) -> None:
        super().__init__()
        self._drawn = 0
        self._logged_at = time.monotonic()

    def emit(self, record: logging.LogRecord) -> None:
        text = record.getMessage()
        erase = f"\r{' ' * self._drawn}\r" if self._drawn else ""
        self._drawn = 0
        if record.name != PROGRESS:
            text += "\n"
        elif _is_watched():
            text = text[: shutil.get_terminal_size((120, 24)).columns - 1]
            self._drawn = len(text)
        elif text and time.monotonic() - self._logged_at > _SECONDS_BETWEEN_LOGGED_LINES:
            text, self._logged_at = text + "\n", time.monotonic()
        else:
            return
        with contextlib.suppress(OSError):  # A full disk or a closed terminal must not end a run.
            print(erase + text, end="", file=sys.stderr, flush=True)


@contextlib.contextmanager
def shown(*, always: bool = False) -> Iterator[None]:
    """Show messages on standard error, if somebody is watching and has not routed them."""
    logger, console = logging.getLogger(NOTICES), _Console()
    if not always and (logger.hasHandlers() or not _is_watched()):
        yield
        return
    level = logger.level
    logger.addHandler(console)
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        progress("")
        logger.removeHandler(console)
        logger.setLevel(level)
