"""The two columns of a regression."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitwidgets.core import checks
from fitwidgets.core.limits import MAX_POINTS
from fitwidgets.tables.column import Column
from fitwidgets.tables.outcomes import checked_counts
from fitwidgets.tables.sources import InEngine, InMemory, open_source


def regression_columns(
    table: Any, x: str, y: str, count: str | None = None
) -> tuple[NDArray[Any], NDArray[Any]]:
    """x and y as numbers or dates, NaN or NaT where missing. `count` names a column of repeats.

    >>> regression_columns({"x": [1, 2], "y": [5, None], "n": [2, 1]}, "x", "y", "n")
    (array([1., 1., 2.]), array([ 5.,  5., nan]))
    """
    source = open_source(table)
    x, y = source.find(x), source.find(y)
    count = None if count is None else source.find(count)
    if isinstance(source, InEngine):
        source = _collect(source, [x, y, count or x])
    xs, ys = _measures(source.column(x)), _measures(source.column(y))
    if ys.dtype.kind == "M":
        raise ValueError(f"y must hold numbers, but column {y!r} holds dates. Dates can be x.")
    if count is None:
        return xs, ys
    column = source.column(count)
    repeats = checked_counts(column, column.place)
    unknown = np.isnan(repeats)
    if unknown.any():
        # A row with no count is left out once, like any other row with a gap.
        ys, repeats = np.where(unknown, np.nan, ys), np.where(unknown, 1, repeats)
    _require_few_enough(int(repeats.sum()))
    return np.repeat(xs, repeats.astype(np.intp)), np.repeat(ys, repeats.astype(np.intp))


def _measures(column: Column) -> NDArray[Any]:
    measures = column.measures()
    if column.is_text and column.kind == "text":
        wholes = [int(text) for text in column.levels if re.fullmatch(r"-?\d{1,19}", text or "")]
        if any(float(whole) != whole for whole in wholes) and max(map(abs, wholes)) < 2**63:
            # Refuses them if rounding to floats would blur their differences.
            checks.column(f"Column {column.name!r}", np.array(wholes, np.int64))
    return measures


def _collect(source: InEngine, names: list[str]) -> InMemory:
    import narwhals as nw

    _require_few_enough(source.frame.select(nw.len()).collect().item())
    rows = open_source(source.frame.select(*dict.fromkeys(names)).collect())
    assert isinstance(rows, InMemory)
    return rows


def _require_few_enough(points: int) -> None:
    if points > MAX_POINTS:
        raise ValueError(
            f"A regression takes at most {MAX_POINTS:,} points, not {points:,}. Fit a sample."
        )
