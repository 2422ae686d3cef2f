"""The figure's options, its inputs and numbers, and what each gesture does."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from fitwidgets import text
from fitwidgets.regression.fit import Regression
from fitwidgets.regression.simulation import Simulation
from fitwidgets.views.figure import marks, units
from fitwidgets.views.kit import fields
from fitwidgets.views.kit.axes import Axis, steady
from fitwidgets.views.kit.roles import visible_models
from fitwidgets.views.kit.thinning import DRAW_ALL_UP_TO
from fitwidgets.views.regression import editing, numbers
from fitwidgets.views.regression.editing import fit_of
from fitwidgets.views.scene import Field, Piece, Scene
from fitwidgets.views.view import Change, Download, State, Terms, View, remembered

MODES = ("points", "range", "pan")
_SAMPLES = {"constant": "····", "true": "╍╍", "other": "━·━"}


class Axes(NamedTuple):
    subject: object
    """What they measure. They are kept only for as long as it stays the same."""
    across: Axis
    up: Axis


@dataclass(frozen=True)
class FigureView(View):
    """The options of `RegressionFigure`. `simulation` is the last that it showed."""

    accepts = (Regression, Simulation)

    mode: str | None = None
    hide: tuple[str, ...] = ()
    height: int | None = None
    chosen: int = 0
    whole: Axes = remembered()
    zoom: Axes | None = remembered()
    simulation: Simulation | None = remembered()

    @property
    def axes(self) -> Axes:
        return self.zoom or self.whole

    def can_edit(self, state: State) -> bool:
        value = state.value
        # Or brushing a small simulation would switch the mode under the hand.
        only_cut = self._cut_from(value) and value.window
        return editing.is_editable(value) and not only_cut and state.allows("y")

    def dragging(self, state: State) -> str:
        """The mode in force, which is none while the lab is locked."""
        if state.locked:
            return ""
        mode = self.mode or ("points" if self.can_edit(state) else "range")
        return "points" if mode == "range" and not state.allows("window") else mode

    def terms(self, value: Any) -> Terms:
        return Terms(hide=frozenset(self.hide))

    def follow(self, state: State, held: bool) -> Self:
        fit, by_hand = fit_of(state.value), editing.is_editable(state.value)
        extent, heights = units.extent(fit), Axis(float(fit.y.min()), float(fit.y.max()))
        subject = (fit.names, units.has_dates(fit), None if by_hand else extent)
        old = self.whole if self.whole and self.whole.subject == subject else None
        room, fill = (0.15, 0.2) if by_hand else (0.04, 0.4)
        around = Axis.around(*extent, room)
        if units.has_dates(fit) and not extent.length:
            around = Axis(extent.low - 8.64e7, extent.high + 8.64e7)
        # A point that is dropped on the very edge would be cut in half.
        edge = 0.03 if by_hand and not held else 0
        across, up = (
            steady(
                before,
                data.low - edge * data.length,
                data.high + edge * data.length,
                roomy,
                held,
                fill,
            )
            for before, data, roomy in (
                (old and old.across, extent, around),
                (old and old.up, heights, Axis.around(*heights, room)),
            )
        )
        known = (state.value, self.simulation, state.initial)
        return self.replace(
            whole=Axes(subject, across, up),
            zoom=self.zoom if old else None,
            simulation=next((each for each in known if isinstance(each, Simulation)), None),
        )

    def draw(self, state: State) -> Scene:
        fit, models = fit_of(state.value), visible_models(state.value, state.hidden)
        focus = models[0] if models else None
        scores = [f"{model.name} R² {text.score(model.spectrum.r2)}" for model in models]
        key: list[Piece] = [
            {"text": f"{_SAMPLES.get(role, '━━')} {name}   ", "role": role, "variant": variant}
            for name, role, variant in marks.names(state)
        ]
        scene: Scene = {
            "pictures": [{"kind": "guest"}],
            "formulas": [*numbers.equations(fit, models), key],
            "caption": self._caption(state),
            "omitted": text.left_out(fit.dropped),
            "headline": {
                "name": f"R², {focus.name}" if focus else "R²",
                "value": text.score(focus.spectrum.r2) if focus else "?",
                "role": focus.role if focus else "",
            },
            "readouts": numbers.errors(fit, focus) if focus else [],
            "fields": self._fields(state),
            "more": self._point_fields(fit) if self.can_edit(state) else [],
            "saves": [fields.button("save_csv", "Points as CSV")],
            "summary": ", ".join([self._counted(state.value), *scores]),
        }
        return {**scene, "height": self.height} if self.height else scene

    def _cut_from(self, value: Any) -> Simulation | None:
        """The simulation whose sample `value` still is, apart from its window."""
        if not self.simulation or not isinstance(value, Regression):
            return None
        return self.simulation if np.array_equal(value.y, self.simulation.y) else None

    def _counted(self, value: Any) -> str:
        fit = fit_of(value)
        simulated = fit is not value or self._cut_from(value)
        points = text.counted(len(fit.y), "simulated point" if simulated else "point")
        if not fit.window:
            return points
        return f"{int(np.count_nonzero(fit.in_window)):,} of {points} in the range"

    def _caption(self, state: State) -> str:
        fit = fit_of(state.value)
        advice = {
            "points": "Drag one." if self.can_edit(state) else "Point at one to read it.",
            "range": "" if fit.window else "Drag across to fit a range.",
            "pan": "Drag to pan, scroll to zoom.",
        }
        held_back = "" if fit.groups is not None else ", in blue"
        return text.sentences(
            f"{self._counted(state.value)}.",
            "Not all are drawn." if len(fit.y) > DRAW_ALL_UP_TO else "",
            f"{int(fit.held_back.sum()):,} are held back{held_back}." if fit.holdout else "",
            "" if fit.spectrum.constant else fit.spectrum.note,
            advice.get(self.dragging(state), ""),
        )

    def _fields(self, state: State) -> list[Field]:
        fit, dates = fit_of(state.value), units.has_dates(fit_of(state.value))
        modes = {
            "points": "moves points" if self.can_edit(state) else "off: read points",
            "range": "fits a range",
            "pan": "pans",
        }
        inputs = []
        if state.allows("window"):
            ends = units.window(fit) or units.extent(fit)
            for end, label in enumerate(("From", "To")):
                content = units.written(ends[end], dates) if dates else ends[end]
                inputs.append(fields.box("type_end", label, content, end=end))
            inputs.append({**fields.button("clear", "Whole range"), "enabled": bool(fit.window)})
        else:
            del modes["range"]
        labels = {"fit": "Best fit", **({} if fit.truth is None else {"truth": "Truth"})}
        return [
            fields.select("mode", "Dragging", modes, self.dragging(state)),
            *inputs,
            fields.button("zoom_out", "Zoom out")
            if self.zoom
            else fields.button("zoom_in", "Zoom in"),
            *(
                fields.check("reveal", label, part not in state.hidden, part=part)
                for part, label in labels.items()
                if part in state.hidden_at_first - state.sealed
            ),
        ]

    def _point_fields(self, fit: Regression) -> list[Field]:
        index = min(self.chosen, len(fit.y) - 1)
        listed = [str(number + 1) for number in range(len(fit.y))]
        return [
            fields.select("choose", "Point to edit", listed, listed[index]),
            fields.box("type_point", "Point’s x", float(fit.x[index]), index=index, name="x"),
            fields.box("type_point", "Point’s y", float(fit.y[index]), index=index, name="y"),
        ]

    def on_mode(self, _state: State, value: str) -> Self:
        return self.replace(mode=value)

    def on_reveal(self, _state: State, part: str, value: bool) -> Change:
        return Change(shown={part: value})

    def on_save_csv(self, state: State) -> Change:
        return Change(download=Download("regression.csv", fit_of(state.value).to_csv()))

    # Points

    def on_choose(self, _state: State, value: str) -> Self:
        return self.replace(chosen=int(value) - 1)

    def on_move_point(self, state: State, index: int, x: float, y: float) -> Change:
        """A coordinate that has not moved by a pixel keeps its exact value."""
        fit, (_, across, up) = state.value, self.axes
        moved = {
            name: units.pointed_at(axis, new)
            for name, axis, new, old in (("x", across, x, fit.x), ("y", up, y, fit.y))
            if abs(new - old[index]) > axis.length / 2000
        }
        return Change(editing.with_point_moved(fit, index, **moved), self.replace(chosen=index))

    def on_type_point(self, state: State, index: int, name: str, value: str) -> Regression:
        typed = {name: fields.typed(f"The point’s {name}", value)}
        return editing.with_point_moved(state.value, index, **typed)

    # The range

    def on_brush(self, state: State, low: float, high: float) -> Change:
        """An end that has not moved by a pixel keeps its exact value."""
        fit, axis = fit_of(state.value), self.axes.across
        ends = [
            next(
                (old for old in units.window(fit) or () if abs(new - old) < axis.length / 2000),
                units.pointed_at(axis, new, units.has_dates(fit)),
            )
            for new in (low, high)
        ]
        first, last = units.extent(fit)
        if not units.has_dates(fit) and ends[0] < last and ends[1] > first:
            ends = [max(ends[0], first), min(ends[1], last)]
        return Change(fit.replace(window=tuple(units.as_x(ends, units.has_dates(fit)))))

    def on_type_end(self, state: State, end: int, value: str) -> Change:
        """An empty box stands for the end of the data."""
        fit, label = fit_of(state.value), ("From", "To")[end]
        data_ends = [fit.x.min(), fit.x.max()]
        dates = units.has_dates(fit)
        ends: list[Any] = list(np.array(fit.window, "datetime64[us]" if dates else float).flat)
        ends = ends if fit.window else data_ends.copy()
        if not value.strip():
            ends[end] = data_ends[end]
        else:
            ends[end] = _typed_date(label, value) if dates else fields.typed(label, value)
        # Typing From first must work too when the new range lies past the old one.
        if ends[0] >= ends[1]:
            ends[1 - end] = data_ends[1 - end]
        if ends[0] > ends[1]:
            raise ValueError(f"No point lies {('after', 'before')[end]} {value.strip()}.")
        return self.on_clear(state) if ends == data_ends else Change(fit.replace(window=ends))

    def on_clear(self, state: State) -> Change:
        if not fit_of(state.value).window:
            return Change()
        whole, simulation = state.value.replace(window=None), self._cut_from(state.value)
        return Change(simulation if simulation and simulation.fit == whole else whole)

    # The axes

    def on_look(self, _state: State, across: Axis, up: Axis) -> Self:
        for axis in (across, up):
            if not 1e-12 * max(map(abs, axis)) < axis.length < 1e100:
                raise ValueError("The axes cannot be zoomed any further.")
        return self.replace(zoom=Axes(self.whole.subject, across, up))

    def on_zoom_in(self, state: State) -> Self:
        """To the range, or with none to the middle half of the data."""
        fit = fit_of(state.value)
        x = units.as_numbers(fit.x, units.has_dates(fit))
        low, high = np.quantile(x, [0.25, 0.75], method="nearest")
        rows = fit.in_window if fit.window else (x >= low) & (x <= high)
        across, up = (
            Axis.around(float(each.min()), float(each.max()), 0.15) if np.ptp(each) else old
            for each, old in ((x[rows], self.axes.across), (fit.y[rows], self.axes.up))
        )
        return self.on_look(state, across, up)

    def on_zoom_out(self, _state: State) -> Self:
        return self.replace(zoom=None)


def _typed_date(label: str, value: str) -> np.datetime64:
    written = value.strip()
    try:
        if not re.match(r"\d{4}(-|$)", written):
            raise ValueError
        return np.datetime64(written, "us")
    except ValueError:
        raise ValueError(f"{label} needs a date with the year first, such as 2024-03-31.") from None
