"""Standard error: notices, and one status line that redraws itself on a terminal."""

import contextlib
import logging
import shutil
import sys
import time
from collections.abc import Iterator

from gamesweep.core.messages import NOTICES, PROGRESS

_SECONDS_BETWEEN_LOGGED_LINES = 10


class _Console(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._drawn = False
        self._logged_at = time.monotonic()

    def emit(self, record: logging.LogRecord) -> None:
        text = record.getMessage()
        self.clear()
        if record.name != PROGRESS:
            print(text, file=sys.stderr)
        elif sys.stderr.isatty():
            print(text[: shutil.get_terminal_size().columns - 1], end="", file=sys.stderr)
            self._drawn = True
        elif text and time.monotonic() - self._logged_at > _SECONDS_BETWEEN_LOGGED_LINES:
            print(text, file=sys.stderr)
            self._logged_at = time.monotonic()
        sys.stderr.flush()

    def clear(self) -> None:
        if self._drawn:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._drawn = False


@contextlib.contextmanager
def messages_on_stderr() -> Iterator[None]:
    logger, console = logging.getLogger(NOTICES), _Console()
    level = logger.level
    logger.addHandler(console)
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        console.clear()
        logger.removeHandler(console)
        logger.setLevel(level)


def show(result: str) -> None:
    """Print a result on standard output, once the status line is out of the way."""
    logging.getLogger(PROGRESS).info("")
    print(result, flush=True)
