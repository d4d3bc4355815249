"""A bounded window of calls on a Dask cluster."""

import contextlib
import itertools
import pickle
import queue
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import cloudpickle
import dask.config
import dask.utils
from distributed import Client, Future, KilledWorker

from gamesweep.core.errors import GamesweepError
from gamesweep.core.version import __version__
from gamesweep.store.volume import random_name

T = TypeVar("T")

# Dask gives up on a task once a few workers have died under it, which pre-emption can do by chance.
_RESUBMISSIONS = 3
_SECONDS_BETWEEN_HEAD_COUNTS = 1.0


def _doorman() -> Callable[[str, bytes], tuple[str, Any]]:
    """A function that Dask ships by value, so it runs whatever gamesweep a worker has."""

    def enter(version: str, call: bytes) -> tuple[str, Any]:
        import pickle
        import socket

        try:
            import gamesweep

            found = f"gamesweep {gamesweep.__version__}"
        except (ImportError, AttributeError):
            found = "no gamesweep"
        if found != f"gamesweep {version}":
            return "stranger", f"A worker on {socket.gethostname()} has {found}"
        try:
            function, arguments = pickle.loads(call)
        except (ImportError, AttributeError) as error:
            return "stranger", f"A worker on {socket.gethostname()} cannot load the work ({error})"
        try:
            return "done", pickle.dumps(function(*arguments))
        except gamesweep.GamesweepError as error:  # Expected, so no traceback in the worker's log.
            return "failed", pickle.dumps(error)

    return enter


@dataclass
class _Call(Generic[T]):
    tag: T
    payload: bytes
    worker: str | None
    attempts: int = 0


class Pool(Generic[T]):
    """Runs functions on the workers, and hands back each result with the tag that it was given."""

    def __init__(self, client: Client, label: str) -> None:
        self._client: Any = client
        self._label = f"{label}-{random_name()}"
        self._enter = _doorman()
        self._flying: dict[Future[Any], _Call[T]] = {}
        self._landed: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
        self._serial = itertools.count()
        self._threads: dict[str, int] = {}
        self._counted_at = -_SECONDS_BETWEEN_HEAD_COUNTS

    def __len__(self) -> int:
        return len(self._flying)

    def threads(self) -> dict[str, int]:
        """The workers' addresses and thread counts, lately."""
        patience = _SECONDS_BETWEEN_HEAD_COUNTS if self._threads else 0.1
        if time.monotonic() - self._counted_at > patience:
            with self._noticing_loss():
                self._threads = self._client.sync(
                    self._client.scheduler.ncores, callback_timeout=_patience()
                )
            self._counted_at = time.monotonic()
        return self._threads

    def submit(
        self, tag: T, function: Callable[..., Any], *arguments: Any, worker: str | None = None
    ) -> None:
        """Calls start in the order submitted. `worker` is a preference, not a demand."""
        self._send(_Call(tag, cloudpickle.dumps((function, arguments)), worker))

    def _send(self, call: _Call[T]) -> None:
        serial = next(self._serial)
        if serial % 4096 == 4095:  # Dask would remember the last 100,000 keys.
            dask.utils.key_split.cache_clear()
        placement = {"workers": [call.worker], "allow_other_workers": True} if call.worker else {}
        with self._noticing_loss():
            future = self._client.submit(
                self._enter,
                __version__,
                call.payload,
                key=f"{self._label}-{serial}",
                priority=-serial,
                **placement,
            )
        self._flying[future] = call
        future.add_done_callback(self._landed.put)

    def results(self, timeout: float) -> Iterator[tuple[T, Any]]:
        """What has finished, waiting up to `timeout` for the first. A failure is raised last."""
        landed: list[Future[Any]] = []
        with contextlib.suppress(queue.Empty):
            landed.append(self._landed.get(timeout=timeout))
            while True:
                landed.append(self._landed.get_nowait())
        if self._client.status != "running":
            raise self._lost()
        failures = []
        for future, reply in self._fetch(landed):
            call = self._flying.pop(future)
            future.release()
            if isinstance(reply, KilledWorker) and call.attempts < _RESUBMISSIONS:
                call.attempts += 1
                self._send(call)
            elif isinstance(reply, tuple) and reply[0] == "done":
                yield call.tag, pickle.loads(reply[1])
            else:
                failures.append(self._failure(reply))
        if failures:
            raise failures[0]

    def _fetch(self, landed: list[Future[Any]]) -> Iterator[tuple[Future[Any], Any]]:
        for future in landed:
            if future.status in ("error", "cancelled"):
                yield future, future.exception() if future.status == "error" else self._lost()
        others = [future for future in landed if future in self._flying]
        if not others:
            return

        async def gather() -> Any:
            return await self._client.gather(others, asynchronous=True)

        try:
            # A result that died with its worker is computed again, so do not wait for it here.
            replies = self._client.sync(gather, callback_timeout=2)
        except Exception:
            for future in others:
                future.add_done_callback(self._landed.put)
        else:
            yield from zip(others, replies, strict=True)

    def _failure(self, reply: Any) -> BaseException:
        if isinstance(reply, KilledWorker):
            return GamesweepError(
                "Every worker that took one shard died, perhaps for want of memory.\n"
                "Give the workers more, or lower --shard-seconds, and run the same command again."
            )
        if isinstance(reply, BaseException):
            return reply
        if reply[0] == "stranger":
            return GamesweepError(
                f"{reply[1]}, and this is gamesweep {__version__}.\n"
                "Install the same version on every worker, and restart them."
            )
        failure: BaseException = pickle.loads(reply[1])
        return failure

    def cancel(self) -> None:
        """Give up what is in flight, without a request that a dead scheduler could hang."""
        for future in self._flying:
            future.release()
        self._flying.clear()

    @contextlib.contextmanager
    def _noticing_loss(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, OSError):
                raise
            raise self._lost() from error

    def _lost(self) -> GamesweepError:
        return GamesweepError(
            "The connection to the Dask scheduler was lost. Finished shards are safe: "
            "start it again, and run the same command."
        )


def _patience() -> float:
    """Seconds that a scheduler may stay silent before it counts as lost."""
    return 2 * float(dask.utils.parse_timedelta(dask.config.get("distributed.comm.timeouts.tcp")))
