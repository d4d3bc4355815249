"""Run the benchmarks: `python -m tests.benchmarks [NAME…]`. Exits with 1 if a "must" is missed."""

import importlib
import sys
from pathlib import Path


def target(figure, limit):
    return "" if limit is None else f"{limit:g}{figure.unit}"


def main(names):
    known = sorted(path.stem[6:] for path in Path(__file__).parent.glob("bench_*.py"))
    if unknown := set(names) - set(known):
        sys.exit(f"No benchmark {', '.join(unknown)}. Choose from: {', '.join(known)}.")
    print("| measure | result | must | aim | |\n|---|---|---|---|---|")
    missed = 0
    for name in names or known:
        for figure in importlib.import_module(f"tests.benchmarks.bench_{name}").measure():
            missed += not figure.reached
            result = f"{figure.value:.4g}{figure.unit}{'' if figure.reached else ' MISSED'}"
            limits = target(figure, figure.must), target(figure, figure.aim)
            print("|", " | ".join([figure.name, result, *limits, figure.detail]), "|", flush=True)
    return 1 if missed else 0


sys.exit(main(sys.argv[1:]))
