"""Times rank_groupings against scikit-learn and against bare counting, on simulated tables.

Run: python benchmarks/ranking.py [ROWS]
"""

import sys
import time
import tracemalloc
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score

import fitwidgets as fw

LEVELS = [2, 3, 4, 5, 7, 10, 12, 15, 20, 30, 40, 50, 75, 100, 150, 200, 300, 500, 700, 900]
KINDS = ("whole numbers", "text", "categoricals", "mixed, with an ID and 4 continuous")


def simulated_table(rows: int, kind: str, seed: int = 0) -> pd.DataFrame:
    """20 columns of unequal groups, three of which affect `converted`."""
    random = np.random.RandomState(seed)
    columns: dict[str, Any] = {}
    rate = np.full(rows, 0.05)
    for place, levels in enumerate(LEVELS):
        codes = (random.rand(rows) ** 2 * levels).astype(np.int64)
        if place % 7 == 0:
            rate += random.uniform(0, 0.04, levels)[codes]
        labels = pd.Categorical.from_codes(codes, [f"level {n}" for n in range(levels)])
        values: Any = codes
        if kind == "categoricals":
            values = labels
        elif kind == KINDS[3] and place % 5 == 4:
            values = random.lognormal(size=rows)
        elif kind == KINDS[3] and place == 2:
            values = "user " + pd.Series(random.permutation(rows)).astype(str)
        elif kind == "text" or (kind == KINDS[3] and place % 2):
            values = pd.Series(labels).astype(str)
        columns[f"column {place}"] = values
    return pd.DataFrame({**columns, "converted": random.rand(rows) < rate})


def seconds(task: Callable[[], object], repeats: int = 3) -> float:
    """The best of some runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        task()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_bytes(task: Callable[[], object]) -> int:
    """What Python and numpy allocate. Arrow's and other engines' own memory is not seen."""
    tracemalloc.start()
    task()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def compare(frame: pd.DataFrame, with_scikit_learn: bool) -> list[str]:
    names = frame.columns[:-1]

    def rank() -> object:
        return fw.rank_groupings(frame, "converted", progress=False)

    def count() -> None:
        for name in names:
            groups = frame.groupby(name, sort=False, observed=True, dropna=False)
            groups["converted"].agg(["sum", "size"])

    def adjust() -> None:
        for name in names:
            adjusted_mutual_info_score(frame["converted"], frame[name])

    ours, counting = seconds(rank), seconds(count)
    return [
        f"{ours:.2f} s",
        f"{seconds(adjust, 1) / ours:.0f}×" if with_scikit_learn else "not run",
        f"{ours / counting:.2f}×",
        f"{peak_bytes(rank) / frame.memory_usage(deep=True).sum():.2f}×",
    ]


def main(rows: int = 1_000_000) -> None:
    print(
        f"| {rows:,} rows × 20 columns of | rank_groupings | Faster than scikit-learn's AMI by "
        "| Time ÷ pandas group-by | Extra memory ÷ table |\n|---|---|---|---|---|"
    )
    for kind in KINDS:
        # Whole numbers are scikit-learn's quickest input; it has no way to bin continuous columns.
        cells = compare(simulated_table(rows, kind), with_scikit_learn=kind == KINDS[0])
        print(f"| {kind} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
