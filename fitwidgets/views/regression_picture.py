"""Where everything in the regression plot goes, as positions from 0 to 1."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from fitwidgets.core.checks import Floats
from fitwidgets.regression.fit import MY_LINE, Regression, true_values
from fitwidgets.views.axes import Axis
from fitwidgets.views.regression_strokes import Stroke, clipped, dots
from fitwidgets.views.thinning import thin

MOST_RESIDUAL_MARKS = 200
_CURVE_POINTS = 120


class Band(NamedTuple):
    """The part of the figure's height that a panel takes."""

    bottom: float
    top: float

    def place(self, stroke: Stroke) -> Stroke:
        return stroke[0], self.bottom + stroke[1] * (self.top - self.bottom)


class SteadyAxis:
    """An axis that moves only when it must, or when it has become far too roomy."""

    def __init__(self) -> None:
        self.axis: Axis | None = None

    def fit(self, low: float, high: float, margin: float, held: bool) -> Axis:
        if self.axis is None or not self.axis.holds(low, high):
            # Outgrown in mid-drag, it will probably be outgrown again.
            self.axis = Axis.around(low, high, margin + 0.15 * held)
        elif not held and high - low < 0.4 * self.axis.length:
            self.axis = Axis.around(low, high, margin)
        return self.axis


class Picture:
    """The strokes and labels of one fit on given axes."""

    def __init__(self, fit: Regression, across: Axis, up: Axis, band: Band) -> None:
        self._fit, self._across, self._up, self._band = fit, across, up, band
        self._x, self._y = across.position(fit.positions), up.position(fit.y)
        self.drawn = thin(self._x, self._y)
        points = band.place(dots(self._x[self.drawn], self._y[self.drawn]))
        self.strokes: dict[str, list[Stroke]] = {"points": [points]}
        self.labels: list[dict[str, Any]] = []
        self._add("constant", "constant", np.array(across), np.full(2, fit.mean))

    def add_fit(self, name: str, role: str) -> None:
        degree = self._fit.degrees[name]
        grid = np.linspace(*self._fit.extent, _CURVE_POINTS)
        self._add(name, role, grid, self._fit.curve(grid, degree))

    def add_truth(self, truth: Any) -> None:
        # Denser towards the ends, where functions such as log x turn fastest.
        low, high = self._fit.extent
        turn = np.cos(np.linspace(np.pi, 0, 2 * _CURVE_POINTS))
        grid = np.clip(low + (high - low) * (1 + turn) / 2, low, high)
        try:
            heights = true_values(truth, self._fit.x_at(grid))
        except (ValueError, LookupError):
            # Some truths, such as a look-up table, exist only at the data's own x.
            at = self.drawn[np.argsort(self._x[self.drawn])]
            grid, heights = self._fit.positions[at], true_values(truth, self._fit.x)[at]
        self._add("true", "true", grid, heights)

    def _add(self, name: str, role: str, grid: Floats, heights: Floats) -> None:
        up = self._up.position(heights)
        stroke = self._band.place(clipped(self._across.position(grid), up))
        self.strokes.setdefault(role, []).append(stroke)
        self.labels.append({"name": name, "role": role, "at": _bounded(up[-1])})

    def my_line(self) -> list[dict[str, float]]:
        assert self._fit.my_line
        ends = [
            {"x": self._across.position(x), "y": self._up.position(y)}
            for x, y in zip(self._fit.extent, self._fit.my_line, strict=True)
        ]
        self.labels.append({"name": MY_LINE, "role": "mine", "at": ends[1]["y"]})
        return ends

    def residual_marks(self, residuals: Floats) -> list[list[float]]:
        """[x, the point's y, the model's y] for as many points as can be told apart."""
        at = self.drawn[:: -(-len(self.drawn) // MOST_RESIDUAL_MARKS)]
        model = np.clip(self._y[at] - residuals[at] / self._up.length, -9, 9)
        return list(np.round(np.column_stack([self._x[at], self._y[at], model]), 4).tolist())

    def add_residual_panel(self, residuals: Floats, axis: Axis, band: Band) -> None:
        up = axis.position(residuals)
        at = thin(self._x, up)
        self.strokes["points"].append(band.place(dots(self._x[at], up[at])))


def _bounded(position: float) -> float:
    return round(min(max(float(np.nan_to_num(position)), 0), 1), 4)


def x_ticks(fit: Regression, axis: Axis) -> dict[str, Any]:
    if fit.x.dtype.kind != "M":
        return axis.titled_ticks(fit.names[0], 7)
    days = axis.tick_values(5)
    step = days[1] - days[0] if len(days) > 1 else axis.length
    unit: Any = "D" if step >= 1 else "m" if step > 1e-3 else "s" if step > 2e-5 else "us"
    labels = np.datetime_as_string(fit.x_at(np.array(days)), unit=unit).tolist()
    ticks = [(axis.position(d), s.replace("T", " ")) for d, s in zip(days, labels, strict=True)]
    return {"title": fit.names[0], "ticks": ticks}
