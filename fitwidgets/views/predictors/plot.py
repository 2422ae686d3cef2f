"""Observed against predicted, with the tick boxes that choose the model."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

import numpy as np

from fitwidgets import text
from fitwidgets.regression.multiple import MAX_JUNK, MultipleRegression
from fitwidgets.views.kit import fields
from fitwidgets.views.kit.axes import Axis, steady
from fitwidgets.views.kit.chart import Chart
from fitwidgets.views.scene import Field, Scene
from fitwidgets.views.view import Change, Download, State, View, remembered

MOST_COLOURS = 6
_LONGEST_SHOWN_EQUATION = 80


@dataclass(frozen=True)
class PredictedView(View):
    """`colour` is the categorical predictor that colours the points, if any. `junk` offers junk."""

    accepts = (MultipleRegression,)

    colour: str = ""
    junk: bool = True
    axis: Axis = remembered()

    def follow(self, state: State, held: bool) -> Self:
        many = state.value
        both = np.concatenate([many.y, many.fitted])
        low, high = float(both.min()), float(both.max())
        return self.replace(axis=steady(self.axis, low, high, Axis.around(low, high, 0.08), held))

    def draw(self, state: State) -> Scene:
        many: MultipleRegression = state.value
        chart = Chart(self.axis, self.axis, f"predicted {many.y_name}", "observed")
        if "fit" in state.hidden:
            return _without_fit(chart, state)
        chart.curve(self.axis, self.axis, "model", style="thin")
        drawn = self._add_points(chart, many)
        rows = text.counted(len(many.y), "row")
        equation = many.equation
        short = len(equation) <= _LONGEST_SHOWN_EQUATION
        return {
            "pictures": [chart.picture],
            "formulas": [[{"text": equation, "role": "model"}]] if short else [],
            "caption": text.sentences(
                f"{drawn:,} of {rows} drawn." if drawn < len(many.y) else f"{rows}.",
                "A point on the diagonal is predicted exactly.",
                text.left_out(many.dropped),
                many.note,
                many.held_out.reason and many.held_out.note,
            ),
            "readouts": [
                {"name": "adjusted", "value": text.score(many.adjusted_r2), "role": "other"},
                {"name": "held out", "value": text.score(many.held_out.r2), "role": "model"},
            ],
            "fields": [*_ticks(state), *(_junk_buttons(state) if self.junk else ())],
            "more": [*self._options(state), *([] if short else [fields.note(equation)])],
            "saves": [fields.button("save_csv", "Rows as CSV")],
            "summary": f"Observed against predicted {many.y_name} for {rows}.",
        }

    def _add_points(self, chart: Chart, many: MultipleRegression) -> int:
        fitted = many.fitted
        drawn = chart.dots(fitted, many.y)
        if self.colour in colourable(many):
            size, codes = chart.picture["shapes"].pop()["size"], many.x.codes[self.colour][drawn]
            for code, level in enumerate(many.x.levels[self.colour]):
                if len(among := drawn[codes == code]):
                    x, y = fitted[among], many.y[among]
                    chart.shape("dots", x, y, "other", variant=code, size=size)
                    chart.label(level, float(np.median(x)), float(y.max()), "other")
                    chart.picture["labels"][-1]["variant"] = code
        return len(drawn)

    def _options(self, state: State) -> list[Field]:
        many, options = state.value, []
        if self.junk and state.allows("junk"):
            options.append(fields.box("type_junk", "Junk columns", many.junk))
        if state.allows("seed") and many.junk:
            options.append({**fields.button("new_junk", "Draw other junk"), "repeats": True})
        if names := colourable(many):
            choices = {"": "nothing", **{name: name for name in names}}
            options.append(fields.select("colour", "Colour by", choices, self.colour))
        return options

    def on_use(self, state: State, name: str, value: bool) -> MultipleRegression:
        many: MultipleRegression = state.value
        return many.replace(use={*many.use, name} if value else set(many.use) - {name})

    def on_add_junk(self, state: State) -> Change:
        many = state.value
        if many.parameters >= len(many.y):
            return Change(notice="There is now a coefficient for every row, so the fit is exact.")
        if many.junk == MAX_JUNK:
            return Change(notice=f"{MAX_JUNK} junk columns are the most that can be added.")
        return Change(many.replace(junk=many.junk + 1))

    def on_type_junk(self, state: State, value: str) -> Change:
        return Change(state.value.replace(junk=fields.typed("Junk columns", value, count=True)))

    def on_new_junk(self, state: State) -> Change:
        return Change(state.value.new_sample())

    def on_reveal(self, _state: State) -> Change:
        return Change(shown={"fit": True})

    def on_colour(self, _state: State, value: str) -> Self:
        return self.replace(colour=value)

    def on_save_csv(self, state: State) -> Change:
        return Change(download=Download("predictors.csv", state.value.to_csv()))


def _without_fit(chart: Chart, state: State) -> Scene:
    """The constant's predictions stand in, since the model's would give its score away."""
    many = state.value
    chart.curve(chart.across, chart.across, "constant", style="thin")
    chart.dots(np.full(len(many.y), many.mean), many.y)
    caption = f"{text.counted(len(many.y), 'row')}, each predicted by the constant for now."
    reveal = [] if "fit" in state.sealed else [fields.button("reveal", "Show the fit")]
    return {"pictures": [chart.picture], "caption": caption, "summary": caption, "fields": reveal}


def colourable(many: MultipleRegression) -> list[str]:
    return [name for name, levels in many.x.levels.items() if len(levels) <= MOST_COLOURS]


def _ticks(state: State) -> list[Field]:
    many = state.value
    offered = many.x if state.allows("use") else ()
    return [fields.check("use", name, name in many.use, name=name) for name in offered]


def _junk_buttons(state: State) -> list[Field]:
    if not state.allows("junk"):
        return []
    add: Field = {**fields.button("add_junk", "Add a junk column"), "repeats": True}
    remove = fields.button("type_junk", f"Remove the junk ({state.value.junk})", value="0")
    return [add, remove] if state.value.junk else [add]
