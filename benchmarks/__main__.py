"""Runs the benchmarks, or only those named: `python -m benchmarks [NAME ...]`. Times are in ms."""

import sys
from importlib import import_module

from fitwidgets.core import checks

NAMES = ("slider", "stages", "gestures", "slow_link", "fitting", "page_start", "ranking", "scaling")

if __name__ == "__main__":
    chosen = [checks.one_of("benchmark", name, NAMES) for name in sys.argv[1:] or NAMES]
    del sys.argv[1:]
    best_peers = {}
    for name in chosen:
        print(f"## {name}\n", flush=True)
        benchmark = import_module(f"benchmarks.{name}").main
        if name == "slider":
            best_peers = benchmark()
        elif name == "gestures":
            benchmark(best_peers.get(1_000))
        else:
            benchmark()
