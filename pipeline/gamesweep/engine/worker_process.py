"""One local worker process: `python -m gamesweep.engine.worker_process ADDRESS`."""

import asyncio
import os
import sys
import threading

from distributed import Worker

from gamesweep.engine.local import LOOPBACK, PRIVATE_HTTP, quiet_dask


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


async def _work(address: str) -> None:
    async with Worker(address, host=LOOPBACK, nthreads=1, memory_limit=0, **PRIVATE_HTTP) as worker:
        await worker.finished()


if __name__ == "__main__":
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with quiet_dask():
        asyncio.run(_work(sys.argv[1]))
