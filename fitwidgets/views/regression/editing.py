"""Changes to a fit's points and to the student's line, each giving a new value."""

from __future__ import annotations

from typing import Any

import numpy as np

from fitwidgets.regression.fit import Regression
from fitwidgets.regression.simulation import Simulation

MOST_EDITABLE_POINTS = 60


def fit_of(value: Regression | Simulation) -> Regression:
    return value.fit if isinstance(value, Simulation) else value


def is_small(value: Regression | Simulation) -> bool:
    return len(value.y) <= MOST_EDITABLE_POINTS


def is_editable(value: Regression | Simulation) -> bool:
    plain = isinstance(value, Regression) and value.x.dtype.kind == "f" and value.groups is None
    return plain and is_small(value)


def with_flat_line(value: Any) -> Any:
    return value.replace(my_line=(fit_of(value).mean,) * 2)


def with_same_line(value: Any, **changes: Any) -> Any:
    """`value.replace`, keeping the slope and intercept of a line that is stored by its two ends."""
    changed = value.replace(**changes)
    old, new = fit_of(value), fit_of(changed)
    if not old.my_line or new.extent == old.extent:
        return changed
    return changed.replace(my_line=old.my_line_at(np.array(new.extent)))


def with_point_moved(fit: Regression, index: int, **coordinates: float) -> Regression:
    columns = {"x": fit.x.copy(), "y": fit.y.copy()}
    for name, coordinate in coordinates.items():
        columns[name][index] = coordinate
    return _with_points(fit, **columns)


def with_point_added(fit: Regression, x: float, y: float) -> Regression:
    if len(fit.y) >= MOST_EDITABLE_POINTS:
        raise ValueError(f"Up to {MOST_EDITABLE_POINTS} points can be edited by hand.")
    return _with_points(fit, np.append(fit.x, x), np.append(fit.y, y))


def without_point(fit: Regression, index: int) -> Regression:
    return _with_points(fit, np.delete(fit.x, index), np.delete(fit.y, index))


def _with_points(fit: Regression, x: Any, y: Any) -> Regression:
    moved: Regression = with_same_line(fit, x=x, y=y)
    return moved
