"""A time limit for the current thread, which every long loop over values looks at."""

import contextlib
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar

from gamesweep.core.errors import GamesweepError


class OutOfReach(GamesweepError):
    """A calculation ran into a limit of time or size, so its answer is unknown."""


_checks: ContextVar[tuple[Callable[[], None], ...]] = ContextVar("checks", default=())


@contextlib.contextmanager
def checking(check: Callable[[], None]) -> Iterator[None]:
    """Have the calculations inside call a function often. It stops them by raising."""
    token = _checks.set((*_checks.get(), check))
    try:
        yield
    finally:
        _checks.reset(token)


def within(seconds: float) -> contextlib.AbstractContextManager[None]:
    """Raise OutOfReach from the calculations inside, once `seconds` have passed."""
    deadline = time.monotonic() + seconds

    def check() -> None:
        if time.monotonic() > deadline:
            raise OutOfReach(
                f"The time limit of {seconds:g} s ran out. Raise it with --time-limit."
            )

    return checking(check)


def check_time() -> None:
    for check in _checks.get():
        check()
