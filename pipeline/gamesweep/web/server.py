"""Listening on loopback."""

import contextlib
import socket
from collections.abc import Callable

import uvicorn

from gamesweep.core.errors import InputError
from gamesweep.web.app import create_app
from gamesweep.web.jobs import Pool

_HOST = "127.0.0.1"
_USUAL_PORT = 8765


def serve(store: str, port: int | None, time_limit: float, ready: Callable[[str], None]) -> None:
    """Serve until interrupted. `ready` gets the address, once requests to it will be answered."""
    with _listen(port) as listener, contextlib.closing(Pool(time_limit)) as pool:
        config = uvicorn.Config(
            create_app(store, pool), log_level="warning", lifespan="off", ws="none"
        )
        ready(f"http://{_HOST}:{listener.getsockname()[1]}/")
        uvicorn.Server(config).run(sockets=[listener])


def _listen(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server((_HOST, _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        cause = str(error.strerror).partition(" (")[0].lower()
        raise InputError(f"Cannot listen on port {port}: {cause}. Try another --port.") from None
    # Connections inherit this. Without it each small reply waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
