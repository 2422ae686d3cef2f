"""The columns of a fit: numbers, dates, durations and labels, checked and lined up."""

from __future__ import annotations

from datetime import timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitwidgets.core import checks
from fitwidgets.core.checks import Floats
from fitwidgets.core.limits import MAX_POINTS

Labels = NDArray[np.str_]
Mask = NDArray[np.bool_]
BLANK = "(blank)"
_DAY = np.timedelta64(1, "D")


def measures(name: str, values: Any, *, dates: bool = False) -> tuple[NDArray[Any], bool]:
    """A private copy as floats (or dates), and whether it held durations, which are now days."""
    if getattr(values, "ndim", 1) and hasattr(values, "__len__") and len(values) > MAX_POINTS:
        raise ValueError(f"{name} has {len(values):,} values; the limit is {MAX_POINTS:,}.")
    durations = _holds_durations(values)
    if durations and np.asarray(values).dtype.kind == "O":
        cells = [None if checks.is_missing(cell) else cell for cell in values]
        values = np.array(cells, dtype="timedelta64[us]")
    column = checks.column(name, values, dates=dates)
    if column.dtype.kind == "M" and np.datetime_data(column.dtype)[0] in ("Y", "M", "W"):
        column = column.astype("datetime64[D]")
    return column, durations


def _holds_durations(values: Any) -> bool:
    kind = getattr(getattr(values, "dtype", None), "kind", "O")
    if kind != "O" or not hasattr(values, "__len__") or not getattr(values, "ndim", 1):
        return kind == "m"
    kinds = (isinstance(c, timedelta | np.timedelta64) for c in values if not checks.is_missing(c))
    return next(kinds, False) and all(kinds)


def labels(name: str, values: Any) -> Labels:
    """A private copy as text, empty where missing."""
    if isinstance(values, np.ndarray) and values.dtype.kind == "U" and not np.ma.isMA(values):
        texts = values.copy()
    elif isinstance(values, str) or not hasattr(values, "__len__"):
        raise TypeError(f"{name} must hold one label for each point, not {values!r}.")
    else:
        texts = np.array(["" if checks.is_missing(cell) else str(cell) for cell in values], str)
    if texts.ndim != 1:
        raise ValueError(f"{name} must be a single column, but its shape is {texts.shape}.")
    return texts


def days_since(origin: np.datetime64, moments: NDArray[Any]) -> Floats:
    """Whole days and the rest go apart, since 292 years of nanoseconds overflow an integer."""
    first_day, days = origin.astype("datetime64[D]"), moments.astype("datetime64[D]")
    rest = (moments - days) - (origin - first_day)
    ticks_a_day = _DAY / np.ones((), rest.dtype)
    return np.asarray((days - first_day) / _DAY + rest.astype(np.float64) / ticks_a_day)


def moments_after(origin: np.datetime64, days: Floats) -> NDArray[Any]:
    elapsed = np.round(np.asarray(days) * 86_400e6).astype("timedelta64[us]")
    return np.asarray(origin.astype("datetime64[us]") + elapsed)


def days_since_name(origin: np.datetime64) -> str:
    return "days since " + str(np.datetime_as_string(origin, unit="auto")).replace("T", " ")
