"""Running tasks in worker processes, and killing those that take too long or that nobody awaits."""

import math
import multiprocessing
import secrets
import threading
import time
from collections.abc import Iterator

from gamesweep.web.worker import Phase, Reply, Task, work

MAX_JOBS = 8

_SPARE_WORKERS = 3
_TICK = 0.05
# A job that nobody has asked after for this long is abandoned. Killing it loses the worker's loaded
# kernels, so there is no hurry unless jobs pile up.
_PATIENCE, _PATIENCE_IN_A_CROWD = 3.0, 0.3
_KEEP_REPLY = 60.0
_UNCOUNTED_LIMIT = 900.0  # Starting and compiling do not count, but they too must end.


class _Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=work, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()

    def kill(self) -> None:
        self.process.kill()
        self.process.join()


class Job:
    def __init__(self, task: Task, limit: float) -> None:
        self.ticket = secrets.token_urlsafe(12)
        self.phase: Phase | None = None
        self.seconds = 0.0  # Spent working, which is what the limit is for.
        self.asked_at = time.monotonic()
        self.is_in_the_way = False
        self.reply: Reply | None = None
        self._task, self._limit = task, limit
        self._done = threading.Event()

    def wait(self, seconds: float) -> Reply | None:
        self.asked_at = time.monotonic() + seconds
        self._done.wait(seconds)
        return self.reply

    def finish(self, reply: Reply) -> None:
        self.reply = reply
        self._done.set()

    def run_on(self, worker: _Worker) -> Reply:
        """Kills the worker unless it replies in time."""
        try:
            worker.connection.send(self._task)
            for message in self._messages(worker):
                if isinstance(message, Reply):
                    return message
                self.phase = message
            text = f"Stopped at the time limit of {self._limit:g} s."
            reply = Reply(504, {"error": f"{text} `gamesweep serve --time-limit` raises it."})
        except (EOFError, OSError):
            reply = Reply(500, {"error": "The computation died, perhaps for want of memory."})
        worker.kill()
        return reply

    def _messages(self, worker: _Worker) -> Iterator[Phase | Reply]:
        started = now = time.monotonic()
        while self.seconds < self._limit and now - started < self._limit + _UNCOUNTED_LIMIT:
            is_ready = worker.connection.poll(_TICK)
            before, now = now, time.monotonic()
            if self.phase is Phase.WORKING:
                self.seconds += now - before
            if is_ready:
                yield worker.connection.recv()
            elif now - self.asked_at > self._patience():
                return

    def _patience(self) -> float:
        if self.is_in_the_way:
            return _PATIENCE_IN_A_CROWD
        # A compilation is left to finish, as the next question will need it.
        return _PATIENCE if self.phase is Phase.WORKING else math.inf


class Pool:
    """Each job gets a process to itself, so a quick question never waits for a slow one."""

    def __init__(self, limit: float) -> None:
        self.limit = limit
        self._lock = threading.Lock()
        self._jobs: dict[str, Job] = {}
        self._idle = [_Worker()]
        self._busy: set[_Worker] = set()

    def submit(self, task: Task) -> Job | None:
        """None if too many jobs are running."""
        with self._lock:
            if len(self._busy) >= _SPARE_WORKERS:
                self._lose_patience()
            if len(self._busy) >= MAX_JOBS:
                return None
            stale = time.monotonic() - _KEEP_REPLY
            self._jobs = {key: job for key, job in self._jobs.items() if job.asked_at > stale}
            self._idle = [worker for worker in self._idle if worker.process.is_alive()]
            # The worker that was used last has the kernels loaded.
            self._busy.add(worker := self._idle.pop() if self._idle else _Worker())
            if not self._idle and len(self._busy) < _SPARE_WORKERS:
                self._idle.append(_Worker())
            job = Job(task, self.limit)
            self._jobs[job.ticket] = job
        threading.Thread(target=self._run, args=(job, worker), daemon=True).start()
        return job

    def find(self, ticket: str) -> Job | None:
        return self._jobs.get(ticket)

    def forget(self, job: Job) -> None:
        with self._lock:
            self._jobs.pop(job.ticket, None)

    def close(self) -> None:
        with self._lock:
            for worker in [*self._idle, *self._busy]:
                worker.kill()

    def _lose_patience(self) -> None:
        """With all but the first compilation, for which the later ones are probably waiting."""
        running = [job for job in self._jobs.values() if not job.reply]
        first = next((job for job in running if job.phase is Phase.COMPILING), None)
        for job in running:
            job.is_in_the_way = job is not first

    def _run(self, job: Job, worker: _Worker) -> None:
        reply = job.run_on(worker)
        with self._lock:
            self._busy.discard(worker)
            if worker.process.is_alive():
                self._idle.append(worker)
            if len(self._idle) > _SPARE_WORKERS:
                self._idle.pop(0).kill()
        job.finish(reply)
