"""What benchmarks share. A module `bench_NAME.py` defines `measure()`, which yields Figures."""

import functools
import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from tests.support import GAMESWEEP

_BUILD = tempfile.TemporaryDirectory(prefix="gamesweep-yardsticks-")


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str  # "×" for a ratio to a yardstick.
    must: float | None = None
    aim: float | None = None
    lower_is_better: bool = False
    detail: str = ""  # The raw rates behind a ratio.

    @property
    def reached(self):
        if self.must is None:
            return True
        return self.value <= self.must if self.lower_is_better else self.value >= self.must


@functools.cache
def _compiled(name):
    program = Path(_BUILD.name) / name
    source = Path(__file__).parent / "yardsticks" / f"{name}.c"
    subprocess.run(["cc", "-O3", "-march=native", source, "-o", program], check=True)
    return program


def yardstick(name, *arguments):
    """Run yardsticks/NAME.c on one core, and return the JSON that it prints."""
    return json.loads(subprocess.check_output([_compiled(name), *map(str, arguments)]))


def core_seconds(function, repeats=3):
    """The least CPU time that a call takes on this thread."""
    times = []
    for _ in range(repeats):
        began = time.thread_time()
        function()
        times.append(time.thread_time() - began)
    return min(times)


@dataclass(frozen=True)
class Finished:
    seconds: float
    peak_bytes: int  # Resident, over all its processes.
    stdout: str


def command(*arguments, store=None):
    """Time a whole gamesweep command, on an empty store unless one is given."""
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile("w+") as stdout:
        environment = os.environ | {"GAMESWEEP_STORE": str(store or scratch)}
        words = [*GAMESWEEP, *map(str, arguments)]
        began, peak = time.perf_counter(), 0
        process = psutil.Popen(words, env=environment, stdout=stdout, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            peak = max(peak, _resident(process))
            time.sleep(0.005 if time.perf_counter() - began < 1 else 0.05)
        seconds = time.perf_counter() - began
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, words)
        stdout.seek(0)
        return Finished(seconds, peak, stdout.read())


def _resident(process):
    try:
        return sum(each.memory_info().rss for each in [process, *process.children(recursive=True)])
    except psutil.Error:
        return 0
