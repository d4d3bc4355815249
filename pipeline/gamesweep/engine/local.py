"""A Dask cluster on this machine, listening on loopback only."""

import contextlib
import logging
import os
import subprocess
import sys
import threading
import warnings
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

import dask.config
from distributed import Client, Scheduler, Security, SpecCluster, Worker
from distributed.comm.inproc import global_manager
from distributed.utils import format_dashboard_link
from tornado.web import RequestHandler

from gamesweep.core.messages import remark

LOOPBACK = "127.0.0.1"
# Schedulers and workers serve HTTP even without a dashboard, by default on every interface.
PRIVATE_HTTP: dict[str, Any] = {"dashboard": False, "dashboard_address": f"{LOOPBACK}:0"}

_NOISY_LOGGERS = (
    "asyncio",
    "bokeh",
    "distributed",
    "distributed.client",
    "tornado",
    "tornado.application",
)
# The scheduler shares the client's process, so its histories are the client's memory.
_LEAN_SCHEDULER = {
    "distributed.admin.low-level-log-length": 100,
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.worker.profile.enabled": False,
    "distributed.diagnostics.computations.max-history": 1,
    "distributed.diagnostics.computations.nframes": 0,
    "distributed.scheduler.dashboard.tasks.task-stream-length": 1000,
}


@contextlib.contextmanager
def quiet_dask() -> Iterator[None]:
    """Hide Dask's logs, whose tracebacks would bury the one line that says what to do."""
    loggers = [logging.getLogger(name) for name in _NOISY_LOGGERS]
    levels = [logger.level for logger in loggers]
    if not dask.config.get("logging", None):
        for logger in loggers:
            logger.setLevel(logging.CRITICAL + 1)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="distributed")
            yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)


@contextlib.contextmanager
def closing(client: Any, seconds: float = 1) -> Iterator[None]:
    """Close a client or a cluster, without waiting long for a dead scheduler or a busy thread."""
    try:
        yield
    finally:
        with contextlib.suppress(Exception):
            client.close(timeout=seconds)


def announce_dashboard(client: Client, host: str | None = None) -> None:
    """Give `host` for a scheduler whose dashboard listens apart from it."""
    port = client.scheduler_info().get("services", {}).get("dashboard")
    if port and find_spec("bokeh"):
        link = format_dashboard_link(host, port) if host else client.dashboard_link
        remark(f"Dask dashboard: {link}")


@contextlib.contextmanager
def local_workers(count: int, *, processes: bool) -> Iterator[Client]:
    # Dask would name in-process workers after the machine's outward address, and serve HTTP there.
    global_manager._ip = global_manager._ip or LOOPBACK
    with contextlib.ExitStack() as started:
        started.enter_context(quiet_dask())
        started.enter_context(dask.config.set(_LEAN_SCHEDULER))
        cluster = _cluster(count, processes)
        started.enter_context(closing(cluster))
        client = Client(cluster, set_as_default=False)
        started.enter_context(closing(client))
        if find_spec("bokeh"):
            _serve_dashboard_on_demand(cluster.scheduler)
            announce_dashboard(client, LOOPBACK)
        for _ in range(count if processes else 0):
            started.enter_context(_worker_process(cluster.scheduler_address))
        yield client


def _cluster(threads: int, processes: bool) -> SpecCluster:
    """A scheduler, and unless the workers are to be processes one worker that has every thread."""
    protocol = "tls://" if Security().require_encryption else "tcp://"
    on_loopback = {"host": LOOPBACK, "port": 0, "protocol": protocol}
    listening = on_loopback if processes else {"protocol": "inproc://"}
    worker = {"cls": Worker, "options": {"nthreads": threads, "memory_limit": 0, **PRIVATE_HTTP}}
    return SpecCluster(
        scheduler={"cls": Scheduler, "options": listening | PRIVATE_HTTP},
        workers={} if processes else {0: worker},
    )


def _serve_dashboard_on_demand(scheduler: Any) -> None:
    """Load the dashboard when first opened: importing bokeh takes longer than a small sweep."""

    class FirstVisit(RequestHandler):
        def get(self) -> None:
            from distributed.dashboard.scheduler import connect

            routes.rules.pop(0)
            connect(scheduler.http_application, scheduler.http_server, scheduler)
            self.redirect("/status")

    routes = scheduler.http_application.wildcard_router
    routes.add_rules([("/status", FirstVisit)])
    routes.rules.insert(0, routes.rules.pop())


@contextlib.contextmanager
def _worker_process(address: str) -> Iterator[None]:
    """Keep one worker running. Unlike Dask's nanny, this does not import the caller's script."""
    command = [sys.executable, "-m", "gamesweep.engine.worker_process", address]
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
        "DASK_INTERNAL_INHERIT_CONFIG": dask.config.serialize(dask.config.config),
    }
    stopping, running = threading.Lock(), []

    def start() -> None:
        # In a session of its own it misses Ctrl-C. It ends when its standard input does.
        running.append(
            subprocess.Popen(
                command, stdin=subprocess.PIPE, env=environment, start_new_session=True
            )
        )

    def restart_when_killed() -> None:
        while running[-1].wait() < 0:
            with stopping:
                if ended:
                    return
                running[-1].communicate()
                start()

    ended = False
    start()
    threading.Thread(target=restart_when_killed, daemon=True).start()
    try:
        yield
    finally:
        with stopping:
            ended = True
            running[-1].kill()
            running[-1].communicate()
