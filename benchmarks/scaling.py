"""Shows how time and memory grow with ten times the rows, through each kind of table.

Run: python benchmarks/scaling.py [ROWS]
"""

import io
import runpy
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd
import polars as pl

import fitwidgets as fw
from fitwidgets.tables import write_csv

_shared = runpy.run_path(str(Path(__file__).with_name("ranking.py")))
seconds, peak_bytes = _shared["seconds"], _shared["peak_bytes"]


def simulated_columns(rows: int) -> dict[str, Any]:
    random = np.random.RandomState(0)
    age = random.randint(18, 90, rows)
    return {
        "user_id": random.permutation(rows),
        "device": random.choice(["Desktop", "Mobile", "Tablet"], rows),
        "city": random.choice([f"City {n}" for n in range(500)], rows),
        "age": age,
        "spend": np.round(age * random.lognormal(size=rows), 2),
        "converted": (random.rand(rows) < age / 500).astype(np.int64),
    }


def tasks(rows: int) -> dict[str, Callable[[], object]]:
    columns = simulated_columns(rows)
    data = write_csv(columns).encode()
    polars_frame = pl.DataFrame(columns)
    database = duckdb.connect()
    database.from_arrow(polars_frame.to_arrow()).create("users")
    tables = {
        "Table": fw.read_table(io.BytesIO(data)),
        "mapping": columns,
        "pandas": pd.DataFrame(columns),
        "Polars": polars_frame,
        "Polars lazy": polars_frame.lazy(),
        "DuckDB": database.table("users"),
    }
    calls = {
        "Regression.from_table": partial(fw.Regression.from_table, x="age", y="spend"),
        "Funnel.from_table": partial(fw.Funnel.from_table, by="city", outcome="converted"),
        "rank_groupings": partial(fw.rank_groupings, outcome="converted", progress=False),
    }
    return {
        "read_table | CSV": lambda: fw.read_table(io.BytesIO(data)),
        "write_csv | mapping": partial(write_csv, columns),
        **{
            f"{name} | {kind}": partial(call, table)
            for name, call in calls.items()
            for kind, table in tables.items()
        },
    }


def main(rows: int = 1_000_000) -> None:
    print(
        f"| Call, on 6 columns | Input | {rows // 10:,} rows | {rows:,} rows | Time grows "
        "| Python's peak memory | Memory grows |\n|---|---|---|---|---|---|---|"
    )
    small, large = tasks(rows // 10), tasks(rows)
    for name in small:
        times = [seconds(each[name], 2) for each in (small, large)]
        peaks = [peak_bytes(each[name]) for each in (small, large)]
        print(
            f"| {name} | {times[0]:.3f} s | {times[1]:.3f} s | {times[1] / times[0]:.1f}× "
            f"| {peaks[1] / 1e6:.0f} MB | {peaks[1] / peaks[0]:.1f}× |",
            flush=True,
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
