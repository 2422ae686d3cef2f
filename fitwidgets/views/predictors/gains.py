"""What each predictor adds: against the present model, or one after another."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from fitwidgets import text
from fitwidgets.regression.multiple import MultipleRegression, Step
from fitwidgets.views.kit import fields
from fitwidgets.views.kit.axes import Axis
from fitwidgets.views.kit.chart import Chart
from fitwidgets.views.scene import Picture, Row, Rows, Scene, Segment
from fitwidgets.views.view import State, View

STYLES = {"adds": "what each adds", "steps": "scores step by step", "none": "nothing"}
MOST_ROWS = 7
_LOWEST_SCORE = -0.25
_LOOKS: dict[str, tuple[str, dict[str, Any]]] = {
    "r2": ("R²", {"role": "model"}),
    "adjusted_r2": ("adjusted", {"role": "other"}),
    "held_out_r2": ("held out", {"role": "model", "variant": 1}),
}


@dataclass(frozen=True)
class GainsView(View):
    accepts = (MultipleRegression,)

    style: str = "adds"

    def draw(self, state: State) -> Scene:
        if "fit" in state.hidden:
            return {}
        many = state.value
        scene: Scene = {"more": [fields.select("style", "Beside the plot", STYLES, self.style)]}
        if self.style == "none":
            return scene
        if self.style == "steps":
            summary = "R², adjusted R² and held-out R² as each predictor joins the model."
            return {**scene, "pictures": [_steps(many)], "summary": summary}
        rows = _adds(many)
        listed = "; ".join(f"{row['name']} {row['numbers'][0]}" for row in rows["rows"])
        return {**scene, "pictures": [rows], "summary": f"What each adds to R²: {listed}."}

    def on_style(self, _state: State, value: str) -> Self:
        return self.replace(style=value)


def _adds(many: MultipleRegression) -> Rows:
    """Each row is the bar again, with the stretch that this one predictor is worth."""
    adds, r2 = many.adds, many.spectrum.r2
    largest = sorted(adds, key=lambda name: -adds[name])[:MOST_ROWS]
    ticked: Segment = {"start": 0, "end": 1, "role": "model", "style": "solid"}
    unticked: Segment = {**ticked, "role": "data"}
    rows: list[Row] = []
    for name in (name for name in adds if name in largest):
        used = name in many.use
        segments: list[Segment] = []
        if not math.isnan(r2):
            without = max(r2 - adds[name], 0.0) if used else r2
            segments = [
                {**ticked, "end": without, "style": "tint"},
                {**(ticked if used else unticked), "start": without, "end": without + adds[name]},
            ]
        rows.append(
            {
                "name": name,
                "role": "model" if used else "",
                "segments": segments,
                "numbers": [_gain(adds[name])],
            }
        )
    shown = f": top {MOST_ROWS} of {len(adds)}" if len(adds) > MOST_ROWS else ", given the others"
    return {
        "kind": "rows",
        "title": f"What each adds{shown}",
        "headings": ["to R²"],
        "key": [("adds", ticked), ("would add", unticked)],
        "rows": rows,
        "share": 0.8,
    }


def _gain(gain: float) -> str:
    if math.isnan(gain):
        return text.UNDEFINED
    return "0" if gain == 0 else "<0.001" if gain < 5e-4 else f"+{gain:.3f}"


def _steps(many: MultipleRegression) -> Picture:
    steps = [Step("", 0.0, 0.0, 0.0), *many.steps]
    # Room for several more presses of the button, so that the axis seldom moves.
    across = Axis(0, 10 * math.ceil(len(steps) / 10))
    chart = Chart(across, Axis(_LOWEST_SCORE, 1.05), "predictors in the model", "score")
    chart.curve(across, (0, 0), "constant")
    if many.junk:
        real = len(many.use)
        chart.shape("wash", [real, real, across.high, across.high], [-1, 2, 2, -1], "constant")
        chart.label("junk", (real + across.high) / 2, _LOWEST_SCORE + 0.03)
    for score, (name, look) in _LOOKS.items():
        scores = np.array([getattr(step, score) for step in steps])
        known = np.flatnonzero(~np.isnan(scores))
        if len(known):
            last = int(known[-1])
            chart.curve(np.arange(last + 1), scores[: last + 1], name=name, **look)
            chart.pin(last, scores[last], hollow=score != "r2", **look)
    return {**chart.picture, "share": 1.2}
