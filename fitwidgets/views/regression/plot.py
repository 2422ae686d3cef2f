"""Points, the constant, fitted and true curves, and a line of the student's own."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from fitwidgets import text
from fitwidgets.core import checks
from fitwidgets.core.live import checked_parts
from fitwidgets.regression.fit import Regression
from fitwidgets.regression.simulation import Simulation
from fitwidgets.views.host.widget import Host
from fitwidgets.views.kit import fields
from fitwidgets.views.kit.axes import Axis, steady
from fitwidgets.views.kit.chart import Chart
from fitwidgets.views.kit.roles import Model, visible_models
from fitwidgets.views.regression import editing, handles, numbers, picture
from fitwidgets.views.regression.editing import fit_of
from fitwidgets.views.scene import Field, Picture, Scene
from fitwidgets.views.view import Change, Download, State, Terms, View, remembered

RESIDUAL_STYLES = ("none", "sticks", "squares")


class Axes(NamedTuple):
    subject: object
    """What they measure. They are kept only for as long as it stays the same."""
    across: Axis
    up: Axis
    residual: Axis | None


@dataclass(frozen=True)
class PlotView(View):
    """The options of `RegressionPlot`. `chosen` is the point that was last touched."""

    accepts = (Regression, Simulation)

    residuals: str = "none"
    residual_plot: bool = False
    my_line: bool = False
    hide: tuple[str, ...] = ()
    height: int | None = None
    editable: bool = True
    correlation: bool = False
    chosen: int | None = None
    axes: Axes = remembered()

    @classmethod
    def checked(cls, hide: Iterable[str] = (), **options: Any) -> Self:
        view = cls(hide=tuple(sorted(checked_parts(hide))), **options)
        checks.one_of("residuals style", view.residuals, RESIDUAL_STYLES)
        if view.height is None:
            return view
        return view.replace(height=checks.whole_number("height", view.height, 150, 2000))

    def terms(self, value: Any) -> Terms:
        return Terms(hide=frozenset(self.hide))

    def completed(self, value: Any) -> Any:
        return editing.with_flat_line(value) if self.my_line and not value.my_line else value

    def follow(self, state: State, held: bool) -> Self:
        fit, by_hand = fit_of(state.value), editing.is_editable(state.value)
        # When the range itself is moving, there is nothing to hold still.
        subject = (fit.axis_names, None if by_hand else fit.extent)
        old = self.axes if self.axes and self.axes.subject == subject else None
        # Edits by hand seldom shrink an axis, or the plot would shift between clicks.
        fill = 0.2 if by_hand else 0.4
        low, high = float(fit.heights.min()), float(fit.heights.max())
        reach = 3 * (high - low) or np.inf
        line = np.clip(fit.my_line or (), low - reach, high + reach).tolist()
        low, high = min([low, *line]), max([high, *line])
        roomy = Axis.around(low, high, 0.2 if editing.is_small(fit) else 0.06)
        up = steady(old and old.up, low, high, roomy, held, fill)
        roomy = Axis.around(*fit.extent, 0.08 if by_hand else 0.03)
        across = steady(old and old.across, *fit.extent, roomy, held, fill)
        residual = None
        if self.residual_plot:
            models = visible_models(fit, state.hidden)
            misses = fit.residuals_of(models[0].name if models else "constant")
            low, high = min(float(misses.min()), 0), max(float(misses.max()), 0)
            residual = steady(old and old.residual, low, high, Axis.around(low, high, 0.08), held)
        return self.replace(axes=Axes(subject, across, up, residual))

    def draw(self, state: State) -> Scene:
        value, fit = state.value, fit_of(state.value)
        models = visible_models(value, state.hidden)
        focus = models[0] if models else None
        across, up = self.axes.across, self.axes.up
        chart = Chart(across, up, picture.x_scale(fit, across), fit.axis_names[1])
        drawn = picture.add_points(chart, fit, fit.heights)
        marked = 0
        if self.residuals != "none":
            marked = picture.add_residuals(chart, fit, drawn, self.residuals, focus)
        chart.curve(across, (fit.mean, fit.mean), "constant", "constant")
        for model in reversed(models):
            picture.add_model(chart, fit, model)
        if callable(value.truth) and "truth" not in state.hidden:
            known = fit if callable(fit.truth) else value.replace(ceiling="known").fit
            picture.add_truth(chart, known)

        twins, can_edit = [], self._can_edit(state)
        chosen = min(self.chosen or 0, len(fit.y) - 1)
        if fit.my_line and "scores" in state.hidden:
            chart.curve(fit.extent, fit.my_line, "mine", "my line")
        elif fit.my_line and not state.locked:
            twins += handles.add_line_handles(chart, fit)
        if can_edit:
            twins += handles.add_point_handles(chart, fit, chosen)
        readouts = numbers.errors(fit, focus) if focus else []
        if self.correlation and "fit" not in state.hidden:
            readouts += numbers.correlation(fit)
        if can_edit and self.chosen is not None:
            leverage = text.number(float(fit.leverage[chosen]), 2)
            readouts.append({"name": f"Point {chosen + 1}: leverage", "value": leverage})
        if "fit" not in state.hidden and fit.degree > numbers.LONGEST_SHOWN_DEGREE:
            twins.append(fields.note(fit.equation))

        reveals = self._reveals(state)
        scores = [f"{model.name} R² {text.score(model.spectrum.r2)}" for model in models]
        scene: Scene = {
            "pictures": [chart.picture, *self._residual_panel(chart, fit, focus)],
            "formulas": numbers.equations(fit, models),
            "caption": text.sentences(
                numbers.caption(value, len(drawn), marked),
                "Drag one, or click to add one." if can_edit else "",
            ),
            "omitted": text.left_out(fit.dropped),
            "headline": {
                "name": f"R², {focus.name}" if focus else "R²",
                "value": text.score(focus.spectrum.r2) if focus else "?",
                "role": focus.role if focus else "",
            },
            "readouts": readouts,
            "fields": [field for needed, field in reveals if needed],
            "more": [*twins, *(f for needed, f in reveals if not needed), *self._options(state)],
            "saves": [fields.button("save_csv", "Points as CSV")],
            "summary": ", ".join([text.counted(len(fit.y), "point"), *scores]),
        }
        return {**scene, "height": self.height} if self.height else scene

    def _can_edit(self, state: State) -> bool:
        return self.editable and state.allows("y") and editing.is_editable(state.value)

    def _residual_panel(self, above: Chart, fit: Regression, model: Model | None) -> list[Picture]:
        if not self.axes.residual:
            return []
        scale = self.axes.residual.scale("residual", 4)
        panel = Chart(self.axes.across, self.axes.residual, above.picture["x"], scale)
        picture.add_points(panel, fit, fit.residuals_of(model.name if model else "constant"))
        panel.curve(self.axes.across, (0, 0), model.role if model else "constant")
        above.picture["x"] = {
            "title": "",
            "ticks": [(at, "") for at, _ in panel.picture["x"]["ticks"]],
        }
        return [{**panel.picture, "share": 0.95}]

    def _reveals(self, state: State) -> list[tuple[bool, Field]]:
        """Each tick box, and whether the task needs it: it does if that part started hidden."""
        labels = {"fit": "Best fit", **({} if state.value.truth is None else {"truth": "Truth"})}
        return [
            (
                part in state.hidden_at_first,
                fields.check("reveal", label, part not in state.hidden, part=part),
            )
            for part, label in labels.items()
            if part not in state.sealed
        ]

    def _options(self, state: State) -> list[Field]:
        value = state.value
        options = [
            fields.check("my_line", "My line", bool(value.my_line)),
            fields.select("set", "Residuals", RESIDUAL_STYLES, self.residuals, name="residuals"),
            fields.check("set", "Residual plot", self.residual_plot, name="residual_plot"),
            fields.check("set", "Correlation r", self.correlation, name="correlation"),
        ]
        by_hand = isinstance(value, Simulation) and editing.is_editable(value.fit)
        if by_hand and self.editable and state.allows("y"):
            options.append(fields.button("edit_points", "Edit points"))
        return options

    def on_set(self, _state: State, name: str, value: Any) -> Self:
        return self.replace(**{name: value})

    def on_reveal(self, _state: State, part: str, value: bool) -> Change:
        return Change(shown={part: value})

    def on_save_csv(self, state: State) -> Change:
        return Change(download=Download("regression.csv", fit_of(state.value).to_csv()))

    def on_edit_points(self, state: State) -> Change:
        notice = "The points are yours to move. A slider brings the simulation back."
        return Change(fit_of(state.value), notice=notice)

    def on_my_line(self, state: State, value: bool) -> Change:
        line = editing.with_flat_line(state.value) if value else state.value.replace(my_line=None)
        return Change(line, self.replace(my_line=self.my_line and value))

    def on_move_end(self, state: State, end: int, stop: int) -> Any:
        return _with_end(state.value, end, self.axes.up.at_stop(stop))

    def on_type_end(self, state: State, end: int, value: str) -> Any:
        return _with_end(state.value, end, fields.typed("The line’s height", value))

    def on_lift_line(self, state: State, stop: int) -> Any:
        left, right = state.value.my_line
        lift = self.axes.up.at_stop(stop) - (left + right) / 2
        return state.value.replace(my_line=(left + lift, right + lift))

    def on_choose(self, _state: State, value: str) -> Self:
        return self.replace(chosen=int(value) - 1)

    def on_move_point(self, state: State, index: int, x: float | None, y: float | None) -> Change:
        """A coordinate that a key has not moved comes as None, and keeps its exact value."""
        moved = editing.with_point_moved(state.value, index, **self._coordinates(state.value, x, y))
        return Change(moved, self.replace(chosen=index))

    def on_type_point(self, state: State, index: int, name: str, value: str) -> Regression:
        typed = {name: fields.typed(f"The point’s {name}", value)}
        return editing.with_point_moved(state.value, index, **typed)

    def on_add_point(self, state: State, x: float, y: float) -> Change:
        added = editing.with_point_added(state.value, **self._coordinates(state.value, x, y))
        return Change(added, self.replace(chosen=len(added.y) - 1))

    def on_remove_point(self, state: State, index: int, among: int) -> Change:
        # A second press may arrive after its point has gone, and must not take the next one.
        if among != len(state.value.y):
            return Change()
        return Change(editing.without_point(state.value, index))

    def _coordinates(self, fit: Regression, x: float | None, y: float | None) -> dict[str, float]:
        places = {"x": (x, self.axes.across, fit.x_at), "y": (y, self.axes.up, fit.y_at)}
        return {
            name: float(in_own_units(np.array([axis.value(at)]))[0])
            for name, (at, axis, in_own_units) in places.items()
            if at is not None
        }


def _with_end(value: Any, end: int, height: float) -> Any:
    heights = list(value.my_line)
    heights[end] = height
    return value.replace(my_line=heights)


class RegressionPlot(Host):
    """Draws the points and curves of a fit. On a small Regression, points can be moved and added.

    Parameters
    ----------
    source : a Live, another view, or a Regression or Simulation.
    residuals : "none", "sticks" or "squares".
    residual_plot : adds a plot of the residuals.
    my_line : starts a line of the student's own on the flat mean.
    hide : "fit", "truth" or both, to keep back from the whole lab until they are revealed.
    height : of the picture, in pixels.
    editable : False keeps the points where they are.
    correlation : shows r and r².
    """

    def __init__(
        self,
        source: Any,
        *,
        residuals: str = "none",
        residual_plot: bool = False,
        my_line: bool = False,
        hide: Iterable[str] = (),
        height: int | None = None,
        editable: bool = True,
        correlation: bool = False,
    ) -> None:
        view = PlotView.checked(
            hide,
            residuals=residuals,
            residual_plot=residual_plot,
            my_line=my_line,
            height=height,
            editable=editable,
            correlation=correlation,
        )
        self._mount(source, view)
