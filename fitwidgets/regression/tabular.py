"""A table's columns, in the form that the regressions take."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fitwidgets.core import checks
from fitwidgets.core.checks import Floats
from fitwidgets.core.limits import MAX_POINTS
from fitwidgets.regression import columns
from fitwidgets.tables import model_columns
from fitwidgets.tables.frames.points import Variable


class Found(NamedTuple):
    x: dict[str, NDArray[Any]]
    y_name: str
    y: Floats
    users: Floats
    """How many observations each row stands for."""

    def expanded(self) -> Found:
        """A row for each observation. A row with no count is left out once, like any with a gap."""
        if (self.users == 1).all():
            return self
        unknown = np.isnan(self.users)
        repeats = np.where(unknown, 1, self.users)
        if repeats.sum() > MAX_POINTS:
            raise ValueError(
                f"A regression takes at most {MAX_POINTS:,} points, not {repeats.sum():,.0f}. "
                "Fit a sample."
            )
        rows = np.repeat(np.arange(len(repeats)), repeats.astype(np.intp))
        y = np.where(unknown, np.nan, self.y)[rows]
        return Found({k: v[rows] for k, v in self.x.items()}, self.y_name, y, np.ones(len(y)))


def names_in(x: str | Iterable[str]) -> list[str]:
    return [x] if isinstance(x, str) else list(x)


def read(
    table: Any,
    x: str | Iterable[str],
    y: str,
    categorical: str | Iterable[str] = (),
    **reading: Any,
) -> Found:
    """`categorical` names those of `x` whose numbers are only labels."""
    names = names_in(x)
    found = model_columns(table, names, y, **reading)
    if len(found.x) < len(names):
        raise ValueError("A column is listed twice. Give each one once.")
    if found.y_name in found.x:
        raise ValueError(f"{found.y_name} is what is predicted, so it cannot be a predictor too.")
    labelled = {checks.one_of("predictor", name, names) for name in names_in(categorical)}
    arrays = {
        variable.name: _labels(variable) if name in labelled else _values(variable)
        for name, variable in zip(names, found.x.values(), strict=True)
    }
    return Found(arrays, found.y_name, found.y, found.users)


def reopened(old: Any, table: Any) -> Any:
    """A model like `old` from the table of its `to_csv`: the predictors, then what is predicted."""
    names, settings = list(table), {}
    if hasattr(old, "users") and len(names) > 2 and names[-1] in ("users", "users (count)"):
        settings["users"] = names.pop()
    if len(names) < 2:
        raise ValueError("A saved file has a column for each predictor, and then the outcome.")
    *x, y = names
    labelled = [name for name in x if name in old.x and old.x[name].dtype.kind == "U"]
    if hasattr(old, "use") and x == list(old.x):
        settings["use"] = old.use
    return type(old).from_table(table, x, y, categorical=labelled, **settings)


def _values(variable: Variable) -> NDArray[Any]:
    if variable.kind == "text":
        places = np.nan_to_num(variable.values, nan=-1).astype(np.intp)
        return np.array([*variable.labels, ""])[places]
    if variable.origin is not None:
        return columns.moments_after(variable.origin, variable.values)
    return variable.values


def _labels(variable: Variable) -> NDArray[Any]:
    values = _values(variable)
    if variable.kind == "text":
        return values
    if variable.kind == "date":
        return np.where(np.isnan(values), "", np.datetime_as_string(values, unit="auto"))
    levels, places = np.unique(values, return_inverse=True)
    return np.array(["" if np.isnan(each) else f"{each:.15g}" for each in levels])[places]
