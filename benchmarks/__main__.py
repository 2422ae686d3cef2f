"""Runs the benchmarks, or only those named: `python -m benchmarks [NAME ...]`. Times are in ms."""

import sys
import time
from importlib import import_module

from fitwidgets.core import checks

NAMES = (
    "slider",
    "stages",
    "slow_link",
    "gestures",
    "first_lab",
    "kernel_load",
    "figure",
    "fitting",
    "page_start",
    "ranking",
    "scaling",
    "grading",
)

if __name__ == "__main__":
    chosen = [checks.one_of("benchmark", name, NAMES) for name in sys.argv[1:] or NAMES]
    del sys.argv[1:]
    for name in chosen:
        print(f"## {name}\n", flush=True)
        started = time.perf_counter()
        import_module(f"benchmarks.{name}").main()
        print(f"({time.perf_counter() - started:.0f} s)\n", flush=True)
