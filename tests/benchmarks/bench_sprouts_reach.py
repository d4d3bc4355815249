"""How far normal-play Sprouts gets in ten minutes a start, and what a second worker adds."""

from tests.benchmarks.bench_sprouts import solved
from tests.benchmarks.harness import Figure

_SECONDS_EACH = 600
_MUST = [*range(1, 21), 22, 23]
_AIM = 29
_LONG_SECONDS = 60
_LAST_TRIED = 45


def _reach():
    runs = {}
    for spots in range(1, _AIM + 1):
        workers = ["--workers", 2] if spots > 20 else []
        if run := solved(spots, "--time-limit", _SECONDS_EACH, *workers):
            runs[spots] = run
    name = "sprouts, starts solved within ten minutes on 2 cores, of 1 to 20, 22 and 23"
    yield Figure(name, len(runs.keys() & _MUST), "", len(_MUST))
    detail = ", ".join(f"{spots}: {run.seconds:.1f} s" for spots, run in runs.items() if spots > 15)
    yield Figure(f"sprouts, the same of 1 to {_AIM}", len(runs), "", aim=_AIM, detail=detail)
    peak = max(run.peak_bytes for run in runs.values()) / 1e6
    yield Figure("sprouts, peak memory of those", peak, "MB", lower_is_better=True)


def _two_workers():
    """On the first start that takes one worker a minute or more, and not over ten."""
    for spots in range(24, _LAST_TRIED + 1):
        one = solved(spots, "--time-limit", _SECONDS_EACH, "--workers", 1)
        if one and one.seconds >= _LONG_SECONDS:
            two = solved(spots, "--workers", 2)
            detail = f"{spots} spots: {one.seconds:.0f} s and {two.seconds:.0f} s"
            name = "sprouts, two workers against one"
            yield Figure(name, one.seconds / two.seconds, "×", 1.4, 1.8, detail=detail)
            return


def measure():
    yield from _reach()
    yield from _two_workers()
