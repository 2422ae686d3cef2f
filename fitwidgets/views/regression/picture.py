"""The marks of a fit: its points, curves and residuals."""

from __future__ import annotations

from typing import Any

import numpy as np

from fitwidgets.regression.fit import Regression
from fitwidgets.views.kit.axes import Axis
from fitwidgets.views.kit.chart import Chart
from fitwidgets.views.kit.roles import Model
from fitwidgets.views.scene import Role, Scale

MOST_RESIDUAL_MARKS = 200
_EVEN = np.linspace(0, 1, 120)
# Denser towards the ends, where log x turns fastest, and uneven, so that no wave can keep in step
# with it and pass for a slower one.
_UNEVEN = np.sort(
    np.concatenate(
        [(1 - np.cos(np.linspace(0, np.pi, 1001))) / 2, np.random.RandomState(0).rand(1000)]
    )
)
_MOST_SMOOTH_TURNS = 24


def x_scale(fit: Regression, axis: Axis) -> Scale:
    if fit.x.dtype.kind != "M":
        return axis.scale(fit.axis_names[0], 7)
    days = axis.tick_values(5)
    step = days[1] - days[0] if len(days) > 1 else axis.length
    unit: Any = "D" if step >= 1 else "m" if step > 1e-3 else "s" if step > 2e-5 else "us"
    labels = np.datetime_as_string(fit.x_at(np.array(days)), unit=unit).tolist()
    ticks = [(axis.position(d), s.replace("T", " ")) for d, s in zip(days, labels, strict=True)]
    return {"title": fit.names[0], "ticks": ticks}


def add_points(chart: Chart, fit: Regression, heights: Any) -> Any:
    """Colours them by group; those held back are hollow. Returns the indices of those drawn."""
    if fit.groups is None and not fit.holdout and not fit.window:
        return chart.dots(fit.positions, heights)
    drawn = chart.dots(fit.positions, heights)
    size = chart.picture["shapes"].pop()["size"]
    codes = np.zeros(len(drawn), np.intp) if fit.group_codes is None else fit.group_codes[drawn]
    kinds = 4 * codes.astype(np.intp) + 2 * fit.held_back[drawn] + ~fit.in_window[drawn]
    for kind in np.unique(kinds).tolist():
        among, hollow = drawn[kinds == kind], bool(kind & 2)
        role: Role = "other" if fit.groups is not None else "model" if hollow else "data"
        look = {"variant": kind // 4, "hollow": hollow, "faint": bool(kind & 1)}
        size_here = max(size, 8) if hollow else size
        chart.shape("dots", fit.positions[among], heights[among], role, size=size_here, **look)
    return drawn


def add_model(chart: Chart, fit: Regression, model: Model) -> None:
    if model.role == "mine":
        chart.curve(fit.extent, fit.my_line or (), "mine", model.name)
    elif model.name in fit.degrees:
        degree = fit.degrees[model.name]
        grid = _between(fit.window_extent if fit.window else fit.extent, degree)
        chart.curve(grid, fit.curve(grid, degree), model.role, model.name, variant=model.variant)
    else:
        for name, group in fit.group_fits.items():
            grid = _between(group.extent, group.degree)
            chart.curve(grid, group.curve(grid), "other", name, variant=fit.group_names.index(name))


def _between(extent: tuple[float, float], degree: int) -> Any:
    return extent[0] + (extent[1] - extent[0]) * (_EVEN if degree > 1 else _EVEN[[0, -1]])


def add_truth(chart: Chart, fit: Regression) -> None:
    low, high = fit.extent
    grid, heights = fit.true_curve(np.clip(low + (high - low) * _UNEVEN, low, high))
    with np.errstate(invalid="ignore"):
        rises = np.diff(heights)
        turns = np.count_nonzero(rises[1:] * rises[:-1] < 0)
    if turns > _MOST_SMOOTH_TURNS:
        chart.curve(grid, heights, "true", "true", style="thin", faint=True)
    else:
        every = 8 if len(grid) == len(_UNEVEN) else 1
        chart.curve(grid[::every], heights[::every], "true", "true")


def add_residuals(
    chart: Chart, fit: Regression, drawn: Any, style: str, model: Model | None
) -> int:
    """Sticks or squares, under the points, for as many as can be told apart. Returns how many."""
    at = drawn[fit.used[drawn]]
    at = at[:: max(1, -(-len(at) // MOST_RESIDUAL_MARKS))]
    heights, residuals = fit.heights[at], fit.residuals_of(model.name if model else "constant")[at]
    ends = np.column_stack([heights, heights - residuals]).ravel()
    chart.shape(style, np.repeat(fit.positions[at], 2), ends, model.role if model else "constant")
    chart.picture["shapes"].insert(0, chart.picture["shapes"].pop())
    return len(at)
