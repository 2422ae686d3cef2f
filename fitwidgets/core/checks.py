"""Turns what a user passes into checked numbers, or says what is wrong with it."""

from __future__ import annotations

import difflib
import math
from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

LARGEST_EXACT_INTEGER = 2**53


def number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    """One finite number from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, (float, int, Real, Decimal)):
        raise TypeError(f"{name} must be a number, not {value!r}.")
    try:
        checked = float(value)
    except OverflowError:
        checked = math.inf
    if not (math.isfinite(checked) and low <= checked <= high):
        raise ValueError(f"{name} must be a finite number{_bounds(low, high)}, not {value}.")
    return checked


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    """One whole number from `low` to `high`. 3.0 counts as 3."""
    if type(value) is int and low <= value <= high:
        return value
    checked = number(name, value)
    if not (checked.is_integer() and low <= checked <= high):
        raise ValueError(f"{name} must be a whole number from {low:,} to {high:,}, not {value}.")
    return int(checked)


def _bounds(low: float, high: float) -> str:
    if high == math.inf:
        return "" if low == -math.inf else f" of at least {low:g}"
    return f" from {low:g} to {high:g}"


def pair(name: str, value: Any, meaning: str) -> tuple[Any, Any]:
    """Exactly two things, in order."""
    if not isinstance(value, str | bytes | set | Mapping):
        try:
            first, second = value
        except (TypeError, ValueError):
            pass
        else:
            return first, second
    raise TypeError(f"{name} must be a pair {meaning}, not {value!r}.")


def one_of(what: str, value: Any, accepted: Iterable[str]) -> str:
    """One of the accepted names. A near miss gets a suggestion."""
    names = list(accepted)
    if value in names:
        return str(value)
    near = difflib.get_close_matches(str(value), names, n=1)
    suggestion = f" Did you mean {near[0]!r}?" if near else ""
    listed = ", ".join(map(repr, names[:30])) + (", …" if len(names) > 30 else "")
    raise ValueError(f"Unknown {what} {value!r}.{suggestion} Accepted: {listed}.")


def column(name: str, values: Any, *, dates: bool = False) -> NDArray[Any]:
    """A private one-dimensional copy as floats (or dates), with NaN (or NaT) where missing."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} must be a flat list or array of numbers.") from None
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim == 0:
        raise TypeError(f"{name} must be a list or array of numbers, not {type(values).__name__}.")
    if array.ndim > 1:
        raise ValueError(f"{name} must be a single column, but its shape is {array.shape}.")
    if array.dtype.kind == "O":
        array = from_objects(name, array)
    if array.dtype.kind == "M" and dates:
        array, missing = array.copy(), np.array("NaT", dtype=array.dtype)
    else:
        array, missing = _as_floats(name, array), np.array(np.nan)
    if hasattr(values, "_mask") and isinstance(values, np.ma.MaskedArray):
        array[np.ma.getmaskarray(values).ravel()] = missing
    if array.dtype.kind == "f" and np.isinf(array).any():
        raise ValueError(
            f"{name} is infinite at position {np.isinf(array).argmax()}. Give finite numbers."
        )
    return array


def _as_floats(name: str, array: NDArray[Any]) -> Floats:
    if array.dtype.kind == "m":
        return np.asarray(array / np.timedelta64(1, "D"), dtype=np.float64)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold numbers, but it holds {array[:1].tolist()!r}.")
    if array.dtype.kind in "iu" and array.size:
        _require_distinguishable(name, int(array.min()), int(array.max()))
    return array.astype(np.float64)


def _require_distinguishable(name: str, low: int, high: int) -> None:
    """Rounding whole numbers to floats is harmless only while it is far below their spread."""
    largest = max(high, -low)
    if largest > 2**1000 or (
        largest > LARGEST_EXACT_INTEGER and 0 < high - low < math.ulp(largest) * 1e10
    ):
        raise ValueError(
            f"{name} holds whole numbers too large to tell apart exactly. "
            "Subtract their smallest value first, or give timestamps as dates."
        )


def from_objects(name: str, array: NDArray[Any]) -> NDArray[Any]:
    cells = [None if is_missing(cell) else cell for cell in array]
    present = [cell for cell in cells if cell is not None]
    if present and all(isinstance(cell, date | np.datetime64) for cell in present):
        return np.array([in_utc(cell) for cell in cells], dtype="datetime64[us]")
    for position, cell in enumerate(cells):
        if cell is not None and not isinstance(cell, Real | Decimal | np.bool_):
            raise TypeError(f"{name} must hold numbers, but position {position} is {cell!r}.")
    if present and all(isinstance(cell, Integral) for cell in present):
        _require_distinguishable(name, int(min(present)), int(max(present)))
    return np.array([math.nan if cell is None else float(cell) for cell in cells])


def is_missing(cell: Any) -> bool:
    # pandas' markers go by their type's name, so that pandas need not be loaded.
    if cell is None or type(cell).__name__ in ("NAType", "NaTType", "MaskedConstant"):
        return True
    return isinstance(cell, float) and math.isnan(cell)


def in_utc(moment: Any) -> Any:
    if isinstance(moment, datetime) and moment.tzinfo:
        return moment.astimezone(UTC).replace(tzinfo=None)
    return moment


def require_aligned(**columns: Any) -> None:
    """Refuses pandas objects whose labels and order would pair the rows differently."""
    indexes = [
        (name, values.index)
        for name, values in columns.items()
        if hasattr(getattr(values, "index", None), "equals")
    ]
    for name, index in indexes[1:]:
        if not index.equals(indexes[0][1]):
            raise ValueError(
                f"{indexes[0][0]} and {name} have different indexes: should rows pair by order or "
                "by index? Pass .to_numpy() for order, or .align() them first for index."
            )


def require_same_length(**columns: NDArray[Any]) -> None:
    if len({len(values) for values in columns.values()}) > 1:
        sizes = ", ".join(f"{name} has {len(values):,}" for name, values in columns.items())
        raise ValueError(f"Every column needs the same number of values, but {sizes}.")


def complete_columns(**columns: Any) -> list[Floats]:
    """Columns of one length with nothing missing, in the order given."""
    require_aligned(**columns)
    checked = {name: column(name, values) for name, values in columns.items()}
    require_same_length(**checked)
    for name, values in checked.items():
        if not len(values):
            raise ValueError(f"{name} is empty. Give at least one value.")
        if np.isnan(values).any():
            raise ValueError(
                f"{name} is missing at position {np.isnan(values).argmax()}. "
                "Leave that row out of every column first."
            )
    return list(checked.values())
