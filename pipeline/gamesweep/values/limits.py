"""A time limit for the current thread, which every long loop over values looks at."""

import contextlib
import math
import time
from collections.abc import Iterator
from contextvars import ContextVar

from gamesweep.core.errors import GamesweepError

_deadline: ContextVar[tuple[float, float]] = ContextVar("deadline", default=(math.inf, math.inf))


class OutOfReach(GamesweepError):
    """A calculation ran into a limit of time or size, so its answer is unknown."""


@contextlib.contextmanager
def within(seconds: float) -> Iterator[None]:
    """Raise OutOfReach from the calculations inside, once `seconds` have passed."""
    token = _deadline.set(min(_deadline.get(), (time.monotonic() + seconds, seconds)))
    try:
        yield
    finally:
        _deadline.reset(token)


def check_time() -> None:
    deadline, seconds = _deadline.get()
    if time.monotonic() > deadline:
        raise OutOfReach(f"The time limit of {seconds:g} s ran out. Raise it with --time-limit.")
