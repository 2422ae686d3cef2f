"""What the figure draws, as arrays in its units."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from fitwidgets.core.checks import Floats
from fitwidgets.regression.fit import MY_LINE, Regression
from fitwidgets.views.figure import units
from fitwidgets.views.kit.axes import Axis
from fitwidgets.views.kit.roles import visible_models
from fitwidgets.views.kit.thinning import thin
from fitwidgets.views.regression.editing import fit_of
from fitwidgets.views.scene import Role
from fitwidgets.views.view import State

_FIT_GRID = np.linspace(0, 1, 160)
# Uneven, so that no wave can keep in step with it and pass for a slower one.
_TRUE_GRID = (1 - np.cos(np.linspace(0, np.pi, 1001))) / 2


class Curve(NamedTuple):
    name: str
    role: Role
    variant: int
    x: Floats
    y: Floats


def in_view(fit: Regression, across: Axis, up: Axis) -> tuple[Any, Floats]:
    """The rows to draw and their x: those inside the axes, thinned if there are thousands."""
    x, y, rows = units.as_numbers(fit.x, units.has_dates(fit)), fit.y, None
    inside = (x >= across.low) & (x <= across.high) & (y >= up.low) & (y <= up.high)
    if not inside.all():
        rows = np.flatnonzero(inside)
        x, y = x[rows], y[rows]
    drawn = thin(across.position(x), up.position(y))
    return (drawn if rows is None else rows[drawn]), x[drawn]


def names(state: State) -> list[tuple[str, Role, int]]:
    """The name, role and variant of each curve that may be seen."""
    fit = fit_of(state.value)
    found: list[tuple[str, Role, int]] = []
    for model in visible_models(state.value, state.hidden):
        if model.name == fit.group_model:
            found += [(name, "other", fit.group_names.index(name)) for name in fit.group_fits]
        else:
            found.append((model.name, model.role, model.variant))
    if fit.my_line and "scores" in state.hidden:
        found.append((MY_LINE, "mine", 0))
    found.append(("constant", "constant", 0))
    if callable(fit.truth) and "truth" not in state.hidden:
        found.append(("true", "true", 0))
    return found


def curves(state: State, across: Axis) -> list[Curve]:
    """Each over the x that it was fitted to, as far as that is in view."""
    fit, drawn = fit_of(state.value), []
    dates = units.has_dates(fit)
    for name, role, variant in names(state):
        group = role == "other" and name not in fit.degrees and fit.group_fits[name]
        whole = role in ("true", "mine")
        ends = group.extent if group else fit.extent if whole else fit.window_extent
        low, high = np.clip(across, *units.span(fit, ends))
        first, last = fit.positions_of(units.as_x([low, high], dates))
        at = first + (last - first) * (_TRUE_GRID if role == "true" else _FIT_GRID)
        if role == "true":
            at, heights = fit.true_curve(at.clip(*fit.extent))
        elif role == "mine":
            heights = fit.my_line_at(at)
        elif role == "constant":
            heights = np.full(len(at), fit.mean)
        else:
            heights = group.curve(at) if group else fit.curve(at, fit.degrees[name])
        y = fit.y_at(heights)
        x = units.as_numbers(fit.x_at(at), dates)
        drawn.append(Curve(name, role, variant, x, np.where(np.isfinite(y), y, np.nan)))
    return drawn
