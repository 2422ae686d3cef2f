"""Points, the constant, fitted and true curves, and a line of the student's own."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from fitwidgets import metrics, text
from fitwidgets.core import checks
from fitwidgets.core.live import Live
from fitwidgets.regression.fit import MY_LINE, Regression
from fitwidgets.regression.simulation import Simulation
from fitwidgets.views import assets, fields
from fitwidgets.views.axes import Axis
from fitwidgets.views.base import Panel, Scene, as_live
from fitwidgets.views.history import UndoableView
from fitwidgets.views.regression_picture import Band, Picture, SteadyAxis, x_ticks
from fitwidgets.views.regression_strokes import StrokeFigure
from fitwidgets.views.roles import visible_models

MOST_EDITABLE_POINTS = 60
RESIDUAL_STYLES = ("none", "sticks", "squares")
_ALONE, _ABOVE, _BELOW = Band(0, 1), Band(0.36, 1), Band(0, 0.3)


class RegressionPlot(Panel):
    """Draws a Regression or Simulation. On a small Regression, points can be moved and added.

    `residuals` is "none", "sticks" or "squares". `my_line` starts a line of the student's own on
    the flat mean. `hide` keeps "fit" or "truth" back, on the bar too, until it is revealed.
    """

    def __init__(
        self,
        source: Any,
        *,
        residuals: str = "none",
        residual_plot: bool = False,
        my_line: bool = False,
        hide: Iterable[str] = (),
        height: int = 340,
    ) -> None:
        self.live = as_live(source, _Overlay.accepts, "RegressionPlot")
        residuals = checks.one_of("residuals style", residuals, RESIDUAL_STYLES)
        height = checks.whole_number("height", height, 150, 2000)
        if hide:
            self.live.start_hidden(hide)
        if my_line and not self.live.value.my_line:
            self.live.value = _with_flat_line(self.live.value)
            self.live.initial = _with_flat_line(self.live.initial)
        self.figure = StrokeFigure(height)
        self.overlay = _Overlay(self.live, self.figure, residuals, residual_plot, height)
        super().__init__([self.overlay, self.figure], "layered")

    def __repr__(self) -> str:
        return f"RegressionPlot({self.overlay.scene['summary']})"


def _fit_of(value: Regression | Simulation) -> Regression:
    return value.fit if isinstance(value, Simulation) else value


def _with_flat_line(value: Regression | Simulation) -> Regression | Simulation:
    return value.replace(my_line=(_fit_of(value).mean,) * 2)


def _is_small(value: Any) -> bool:
    return len(getattr(value, "y", ())) <= MOST_EDITABLE_POINTS


def _is_editable(value: Any) -> bool:
    return isinstance(value, Regression) and _is_small(value) and value.x.dtype.kind == "f"


class _Overlay(UndoableView):
    """Everything around the bqplot figure: axes, labels, handles, numbers and tools."""

    accepts = (Regression, Simulation)
    _esm = assets.script("regression_plot.js")

    def __init__(
        self, live: Live[Any], figure: StrokeFigure, residuals: str, panel: bool, height: int
    ) -> None:
        self._figure, self._height = figure, height
        self._residual_style, self._residual_panel = residuals, panel
        self._steady = {name: SteadyAxis() for name in ("x", "y", "residual")}
        self._just_edited = False
        super().__init__(live, _is_editable)

    def _redraw(self, error: str = "") -> None:
        super()._redraw(error)
        if self.scene.get("blank"):
            self._figure.show({}, 1)

    def _draw(self, value: Regression | Simulation) -> Scene:
        fit, hidden = _fit_of(value), self.live.hidden
        models = visible_models(value, hidden)
        self._choose_axes(value)
        band = _ABOVE if self._residual_panel else _ALONE
        picture = Picture(fit, self._across, self._up, band)
        for name, (_, role) in models.items():
            if name != MY_LINE:
                picture.add_fit(name, role)
        if callable(value.truth) and "truth" not in hidden:
            picture.add_truth(value.truth)

        focus = next(iter(models), "constant")
        residuals = fit.residuals_of(focus)
        panel = None
        if self._residual_panel:
            reach = max(float(residuals.max()), -float(residuals.min()))
            axis = self._steady["residual"].fit(-reach, reach, 0.08, self._held)
            picture.add_residual_panel(residuals, axis, _BELOW)
            panel = {"band": _BELOW, **axis.titled_ticks("residual", 5)}
        self._figure.show(picture.strokes, _dot_size(len(fit.y)))

        marks = [] if self._residual_style == "none" else picture.residual_marks(residuals)
        numbers = [_numbers(fit, name, role) for name, (_, role) in models.items()]
        scores = [f"{name} R² {text.score(each.r2)}" for name, (each, _) in models.items()]
        return {
            "height": self._height,
            "x": x_ticks(fit, self._across),
            "y": {"band": band, **self._up.titled_ticks(fit.names[1], 6)},
            "panel": panel,
            "line": _line_ends(fit, picture) if fit.my_line else None,
            "labels": picture.labels,
            "residuals": {
                "style": self._residual_style,
                "role": models[focus][1] if models else "constant",
                "marks": marks,
            },
            "points": self._points(fit) if _is_editable(value) else None,
            "numbers": numbers,
            "tools": self._tools(value),
            "caption": _caption(value, len(picture.drawn), len(marks)),
            "csv": True,
            "summary": ", ".join([text.counted(len(fit.y), "point"), *scores]),
        }

    def _choose_axes(self, value: Regression | Simulation) -> None:
        fit = _fit_of(value)
        heights = (float(fit.y.min()), float(fit.y.max()), *(fit.my_line or ()))
        # The student's own edits never shrink an axis, or the plot would shift between clicks.
        held = self._held or self._just_edited
        margin = 0.2 if _is_small(value) else 0.06
        if _is_editable(value):
            self._across = self._steady["x"].fit(*fit.extent, 0.1, held)
        else:
            self._across = Axis.around(*fit.extent, 0.03)
        self._up = self._steady["y"].fit(min(heights), max(heights), margin, held)
        self._just_edited = False

    def _points(self, fit: Regression) -> list[Scene]:
        return [
            {
                "x": self._across.position(x),
                "y": self._up.position(y),
                "typed": {"x": fields.typeable(x), "y": fields.typeable(y)},
            }
            for x, y in zip(fit.x.tolist(), fit.y.tolist(), strict=True)
        ]

    def _tools(self, value: Regression | Simulation) -> list[fields.Field]:
        hidden = self.live.hidden
        tools = [
            fields.check("my_line", "My line", bool(value.my_line)),
            fields.check("reveal", "Best fit", "fit" not in hidden, part="fit"),
        ]
        if value.truth is not None:
            tools.append(fields.check("reveal", "Truth", "truth" not in hidden, part="truth"))
        tools += [
            fields.select("residuals", "Residuals", RESIDUAL_STYLES, self._residual_style),
            fields.check("residual_plot", "Residual plot", self._residual_panel),
        ]
        if _is_editable(value):
            tools.append(self._undo_button())
        elif isinstance(value, Simulation) and _is_small(value):
            tools.append(fields.button("edit_points", "Edit points"))
        if _is_editable(value) or value.my_line:
            tools.append(fields.button("reset", "Reset"))
        return tools

    def _on_residuals(self, value: str) -> None:
        self._residual_style = value

    def _on_residual_plot(self, value: bool) -> None:
        self._residual_panel = value

    def _on_reveal(self, part: str, value: bool) -> None:
        self.live.reveal(part, value)

    def _on_edit_points(self) -> None:
        # Once its points are moved by hand, a sample no longer follows the simulation's settings.
        self.live.value = _fit_of(self.live.value)

    def _on_my_line(self, value: bool) -> None:
        current = self.live.value
        self.live.value = _with_flat_line(current) if value else current.replace(my_line=None)

    def _on_move_end(self, end: int, y: float) -> None:
        self._set_end(end, self._up.value(y))

    def _on_type_end(self, end: int, value: str) -> None:
        self._set_end(end, fields.typed("The line's height", value))

    def _set_end(self, end: int, height: float) -> None:
        heights = list(self.live.value.my_line)
        heights[end] = height
        self._just_edited = True
        self.live.update(my_line=heights)

    def _on_move_point(self, index: int, x: float, y: float) -> None:
        # An axis that the gesture did not move along keeps its exact value.
        was = self._points(self.live.value)[index]
        moved = {"x": (x, self._across), "y": (y, self._up)}
        self._set_point(index, {k: a.value(at) for k, (at, a) in moved.items() if at != was[k]})

    def _on_type_point(self, index: int, name: str, value: str) -> None:
        self._set_point(index, {name: fields.typed(f"The point's {name}", value)})

    def _set_point(self, index: int, coordinates: dict[str, float]) -> None:
        columns = {"x": self.live.value.x.copy(), "y": self.live.value.y.copy()}
        for name, coordinate in coordinates.items():
            columns[name][index] = coordinate
        self._set_points(**columns)

    def _on_add_point(self, x: float, y: float) -> None:
        fit = self.live.value
        if len(fit.y) >= MOST_EDITABLE_POINTS:
            raise ValueError(f"Up to {MOST_EDITABLE_POINTS} points can be edited by hand.")
        self._set_points(
            np.append(fit.x, self._across.value(x)), np.append(fit.y, self._up.value(y))
        )

    def _on_remove_point(self, index: int) -> None:
        self._set_points(np.delete(self.live.value.x, index), np.delete(self.live.value.y, index))

    def _set_points(self, x: Any, y: Any) -> None:
        old = self.live.value
        new = old.replace(x=x, y=y)
        if old.my_line and new.extent != old.extent:
            # The line is stored by its heights at the outermost points, and must not move.
            new = new.replace(my_line=old.my_line_at(np.array(new.extent)))
        self._just_edited = True
        self.live.value = new


def _dot_size(n: int) -> float:
    return 11.0 if n <= MOST_EDITABLE_POINTS else 7.0 if n <= 300 else 4.5


def _line_ends(fit: Regression, picture: Picture) -> list[Scene]:
    assert fit.my_line
    return [
        {**place, "field": fields.number("type_end", label, float(f"{height:.10g}"), end=end)}
        for end, (place, height, label) in enumerate(
            zip(picture.my_line(), fit.my_line, ("Left end", "Right end"), strict=True)
        )
    ]


def _numbers(fit: Regression, name: str, role: str) -> Scene:
    residuals = fit.residuals_of(name)
    return {
        "name": name,
        "role": role,
        "readouts": [
            fields.readout("R²", text.score(fit.models[name].r2)),
            fields.readout("RMSE", text.number(metrics.root_mean_square(residuals), 3)),
            fields.readout("MAD", text.number(metrics.mean_absolute(residuals), 3)),
        ],
    }


def _caption(value: Regression | Simulation, drawn: int, marked: int) -> str:
    fit = _fit_of(value)
    points = text.counted(len(fit.y), "simulated point" if fit is not value else "point")
    return text.sentences(
        f"{drawn:,} of {points} drawn; all are fitted." if drawn < len(fit.y) else f"{points}.",
        f"Residuals drawn for {marked:,}." if 0 < marked < len(fit.y) else "",
        "Drag one, or click to add one." if _is_editable(value) else "",
        text.left_out(fit.dropped),
        "" if fit.spectrum.constant else fit.spectrum.note,
    )
