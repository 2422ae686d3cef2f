"""Turns a list, an array or a data frame's series into a `Column`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date, timedelta
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitwidgets.core import checks
from fitwidgets.tables.column import Coder, Codes, Column
from fitwidgets.tables.labels import label

_CHUNK = 65_536


def to_column(name: str, values: Any) -> Column:
    if isinstance(values, str | bytes | set | Mapping) or not isinstance(values, Iterable):
        raise TypeError(f"Column {name!r} must be a list or array, not {type(values).__name__}.")
    if isinstance(values, np.ndarray):
        return _from_array(name, values)
    if not isinstance(values, Sequence):
        import narwhals.stable.v2 as nw

        series = nw.from_native(values, series_only=True, pass_through=True)
        if isinstance(series, nw.Series):
            return _from_series(name, series)
    return _from_cells(name, values if isinstance(values, list) else list(values))


def _from_array(name: str, array: NDArray[Any]) -> Column:
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise ValueError(f"Column {name!r} must be flat, but its shape is {array.shape}.")
    if hasattr(array, "_mask"):
        return _from_cells(name, list(array) if array.dtype.kind == "M" else array.tolist())
    if array.dtype.kind == "m":
        return Column(name, checks.column(name, array))
    if array.dtype.kind in "biufM":
        return Column(name, array)
    return _from_cells(name, array.astype(str) if array.dtype.kind == "S" else array)


def _from_cells(name: str, cells: list[Any] | NDArray[Any]) -> Column:
    coder = Coder()
    codes = np.empty(len(cells), np.int32)
    for start in range(0, len(cells), _CHUNK):
        part = cells[start : start + _CHUNK]
        chunk = part if isinstance(part, list) else part.tolist()
        try:
            codes[start : start + _CHUNK] = coder(chunk)
        except TypeError:  # Cells such as lists cannot be hashed.
            codes[start : start + _CHUNK] = coder(list(map(label, chunk)))
    return _from_levels(name, list(coder.seen), codes)


def _from_levels(name: str, levels: list[Any], codes: Codes) -> Column:
    """From distinct Python values of any type."""
    types = set(map(type, levels)) - {type(None)}
    if types <= {str} and "" not in levels:
        return Column(name, np.fromiter(levels, object, len(levels)), codes)
    if types and types <= {int, float}:
        with suppress(OverflowError):
            numbers = np.array(levels, np.float64)
            if int not in types or not (np.abs(numbers) >= checks.LARGEST_EXACT_INTEGER).any():
                return Column(name, numbers, codes)
    present = [level for level in levels if not checks.is_missing(level)]
    if present and all(isinstance(v, timedelta) or hasattr(v, "nanoseconds") for v in present):
        days = [None if checks.is_missing(level) else _days(level) for level in levels]
        return _from_levels(name, days, codes)
    if present and (all(map(_is_exact_float, present)) or all(map(_is_moment, present))):
        return Column(name, checks.from_objects(name, np.fromiter(levels, object)), codes)
    return Column.of_text(name, list(map(label, levels)), codes)


def _days(duration: Any) -> float:
    if isinstance(duration, timedelta):
        return duration / timedelta(1)
    # An Arrow interval, as DuckDB returns. DuckDB counts a month as 30 days.
    return float(duration.months * 30 + duration.days + duration.nanoseconds / 86_400e9)


def _is_exact_float(value: Any) -> bool:
    if isinstance(value, bool | complex) or not isinstance(value, Number):
        return False
    return isinstance(value, float) or abs(value) < checks.LARGEST_EXACT_INTEGER  # type: ignore[arg-type]


def _is_moment(value: Any) -> bool:
    return isinstance(value, date | np.datetime64)


def _is_quicker_to_hash(array: NDArray[Any]) -> bool:
    """Whether a long array seems to hold few values that would otherwise have to be sorted."""
    if len(array) < _CHUNK or array.dtype.kind not in "ifM":
        return False
    sample = np.unique(array[:: len(array) // 4096])
    narrow = array.dtype.kind == "i" and int(sample[-1]) - int(sample[0]) < len(array)
    return len(sample) < 3000 and not narrow


def _from_series(name: str, series: Any) -> Column:
    import narwhals.stable.v2 as nw

    dtype = series.dtype
    complete = (dtype.is_integer() or dtype == nw.Boolean) and not series.null_count()
    if complete or dtype.is_float() or dtype in (nw.Date, nw.Datetime, nw.Duration):
        array = series.to_numpy()
        if series.implementation.is_pandas() and _is_quicker_to_hash(array):
            import pandas as pd

            codes, levels = pd.factorize(array, use_na_sentinel=False)
            return Column(name, levels, codes)
        return _from_array(name, array)
    if dtype in (nw.Object, nw.Unknown) or dtype.is_nested():
        return _from_cells(name, series.to_list())
    # The frame's own library finds distinct values far faster than Python can.
    if series.implementation.is_pandas_like():
        native = series.to_native()
        if native.dtype == "category":
            codes, distinct = native.cat.codes.to_numpy(), native.cat.categories
        else:
            try:
                codes, distinct = native.factorize()
            except TypeError:  # narwhals calls a column text after seeing only its first cells.
                return _from_cells(name, series.to_list())
        # A gap has the code −1, and pandas leaves room in the codes' type for one more.
        column = _from_levels(name, [None, *distinct.tolist()], codes + 1)
        return column.take(slice(None)) if native.dtype == "category" else column
    if dtype in (nw.Categorical, nw.Enum):
        series = series.cast(nw.String)
    distinct = series.drop_nulls().unique(maintain_order=True)
    size = len(distinct)
    if not size or dtype.is_decimal():
        return _from_cells(name, series.to_list())
    levels = distinct.to_list()
    coded = series.replace_strict(levels, list(range(size)), default=size, return_dtype=nw.Int32)
    return _from_levels(name, [*levels, None], coded.fill_null(size).to_numpy())
