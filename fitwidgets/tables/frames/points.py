"""The columns of a model: x and y, or any number of predictors and a yes/no outcome."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitwidgets.core import checks
from fitwidgets.core.checks import Floats
from fitwidgets.core.limits import MAX_POINTS
from fitwidgets.tables import labels
from fitwidgets.tables.column import Column, Kind
from fitwidgets.tables.count.memory import MemoryCounter
from fitwidgets.tables.count.outcomes import Outcome, checked_counts
from fitwidgets.tables.frames.sources import InMemory, data_rows, open_source


def regression_columns(
    table: Any, x: str, y: str, count: str | None = None
) -> tuple[NDArray[Any], NDArray[Any]]:
    """x and y as numbers or dates, NaN or NaT where missing. `count` names a column of repeats.

    >>> regression_columns({"x": [1, 2], "y": [5, None], "n": [2, 1]}, "x", "y", "n")
    (array([1., 1., 2.]), array([ 5.,  5., nan]))
    """
    _, (across, up), repeats = _open(table, [x, y], count)
    xs, ys = _exact(across).positions(), _response(up)
    if repeats is None:
        return xs, ys
    unknown = np.isnan(repeats)
    if unknown.any():
        # A row with no count is left out once, like any other row with a gap.
        ys, repeats = np.where(unknown, np.nan, ys), np.where(unknown, 1, repeats)
    if (points := int(repeats.sum())) > MAX_POINTS:
        raise ValueError(
            f"A regression takes at most {MAX_POINTS:,} points, not {points:,}. Fit a sample."
        )
    return np.repeat(xs, repeats.astype(np.intp)), np.repeat(ys, repeats.astype(np.intp))


@dataclass(frozen=True, eq=False)
class Variable:
    """One column, with NaN in its gaps. Text is each row's place in `labels`; a date is the days
    since `origin`, the earliest."""

    name: str
    kind: Kind
    values: Floats
    labels: tuple[str, ...] = ()
    origin: np.datetime64 | None = None


@dataclass(frozen=True, eq=False)
class ModelColumns:
    """Columns over the same rows, with NaN in their gaps. `notes` say what is left out, and why.

    Row i stands for `users[i]` observations. `y` is their value or, for a yes/no outcome, how many
    of them converted.
    """

    x: Mapping[str, Variable]
    y_name: str
    y: Floats
    users: Floats
    notes: tuple[str, ...]


def model_columns(
    table: Any,
    x: str | Sequence[str],
    y: str,
    *,
    yes_or_no: bool = False,
    success: Any = None,
    users: str | None = None,
    count: str | None = None,
) -> ModelColumns:
    """Predictors `x` and the number `y` or, with `yes_or_no`, the outcome `y` as a funnel reads it.

    >>> found = model_columns({"g": ["b", "a", None], "y": [1, 2, 3]}, ["g"], "y")
    >>> found.x["g"].values, found.x["g"].labels, found.notes
    (array([ 1.,  0., nan]), ('a', 'b'), ("Left out 1 row with no value in 'g'.",))
    """
    source = open_source(table)
    names = [x] if isinstance(x, str) else list(x)
    if yes_or_no:
        outcome = Outcome(y, users, success, count).found_in(source)
        source, (*predictors, response), _ = _open(source, [*names, y], None, outcome.columns)
        ys, sizes = MemoryCounter(source, outcome).by_row()
    else:
        source, (*predictors, response), repeats = _open(source, [*names, y], count)
        ys = checks.column(f"Column {response.name!r}", _response(response))
        sizes = np.ones(len(ys)) if repeats is None else repeats
    variables = {column.name: _variable(column) for column in predictors}
    notes = [*source.notes]
    for column, variable in zip(predictors, variables.values(), strict=False):
        if variable.kind == "date" and column.kind != "date":
            notes.append(f"Read the numbers in {column.name!r} as dates.")
    for column in (*predictors, response):
        if column.holds_durations:
            notes.append(f"Read {column.name!r} as durations, in days.")
    gaps = {name: each.values for name, each in variables.items()} | {response.name: ys}
    kept = np.ones(len(ys), bool)
    for name, values in (gaps | {count or users or "": sizes}).items():
        if rows := int(np.count_nonzero(np.isnan(values) & kept)):
            notes.append(labels.left_out(rows, repr(name)))
            kept &= ~np.isnan(values)
    return ModelColumns(variables, response.name, ys, sizes, tuple(notes))


def _open(
    table: Any, names: list[str], count: str | None, others: Sequence[str] = ()
) -> tuple[InMemory, list[Column], Floats | None]:
    source = open_source(table)
    names, counts = list(map(source.find, names)), [] if count is None else [source.find(count)]
    rows = data_rows(source, [*names, *counts, *others])
    repeats = [checked_counts(column, column.place) for column in map(rows.column, counts)]
    return rows, list(map(rows.column, names)), repeats[0] if repeats else None


def _variable(column: Column) -> Variable:
    if column.kind == "text":
        column.require_settled_case()
        texts = [None if text in column.spelling.missing else text for text in column.levels]
        names = [texts[place] for place in labels.ranks(texts).argsort()]
        places = {name: place for place, name in enumerate(n for n in names if n is not None)}
        codes = np.array([places.get(text or "", np.nan) for text in texts], np.float64)
        return Variable(column.name, "text", column.by_row(codes), tuple(places))
    values = _exact(column).positions()
    if values.dtype.kind != "M":
        return Variable(column.name, "number", checks.column(f"Column {column.name!r}", values))
    values = values.astype(np.promote_types(values.dtype, "datetime64[D]"))
    origin = np.sort(values)[0]
    return Variable(column.name, "date", (values - origin) / np.timedelta64(1, "D"), (), origin)


def _response(column: Column) -> NDArray[Any]:
    values = _exact(column).measures()
    if values.dtype.kind == "M":
        raise ValueError(
            f"y must hold numbers, but column {column.name!r} holds dates. Dates can be x."
        )
    return values


def _exact(column: Column) -> Column:
    """Refuses long whole numbers if rounding them to floats would blur their differences."""
    if column.is_text and column.kind == "text":
        wholes = [int(text) for text in column.levels if re.fullmatch(r"-?\d{1,19}", text or "")]
        if any(float(whole) != whole for whole in wholes) and max(map(abs, wholes)) < 2**63:
            checks.column(f"Column {column.name!r}", np.array(wholes, np.int64))
    return column
