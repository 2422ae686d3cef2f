"""R² and both E² as the range, the noise or the degree changes."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from fitwidgets import text
from fitwidgets.core import checks
from fitwidgets.core.checks import Floats
from fitwidgets.regression.simulation import Simulation
from fitwidgets.regression.sweep import Scores
from fitwidgets.views import assets, curves, fields
from fitwidgets.views.axes import Axis, LogAxis
from fitwidgets.views.base import Scene, View
from fitwidgets.views.sweep_axes import SWEEPS, Sweep

_MEASURES = {
    "r2": ("R²", "higher is better"),
    "e2": ("Revised E²", "lower is better"),
    "e2_ratio": ("First E²", "lower is better"),
}


class _Panel(NamedTuple):
    measure: str
    axis: Axis | LogAxis
    scene: Scene


class SweepPlot(View):
    """Sweeps one setting of a Simulation: `over` is "x_range", "sigma" or "degree".

    The cursor follows that setting and sets it. The sweep is computed again only when another
    setting changes.
    """

    accepts = (Simulation,)
    _esm = assets.script("curves.js")

    def __init__(self, source: Any, over: str = "x_range") -> None:
        self._choose(checks.one_of("setting to sweep", over, SWEEPS))
        super().__init__(source)

    def _choose(self, over: str) -> None:
        self._sweep: Sweep = SWEEPS[over]()
        self._panels: list[_Panel] = []
        self._drawn_rows: list[Scores] = []
        self._drawn_roles: dict[str, str] = {}

    def _draw(self, sim: Simulation) -> Scene:
        along = self._sweep
        rows = along.rows(sim)
        roles = self._roles(sim, next((row for row in rows if row), {}))
        if rows is not self._drawn_rows or roles != self._drawn_roles:
            self._drawn_rows, self._drawn_roles = rows, roles
            self._panels = [self._panel(measure, rows, roles) for measure in _MEASURES]
        here, setting = along.at(sim), along.read(sim)
        scores = [
            f"{n} R² {text.score(here[n].r2)}" for n in roles if n not in ("constant", "true")
        ]
        labels = {each.label: name for name, each in SWEEPS.items()}
        return {
            "name": "sweep",
            "x": {"title": along.title, "ticks": along.ticks()},
            "panels": [_with_readings(panel, here) for panel in self._panels],
            "cursor": {
                "at": min(max(along.position(setting), 0), 1),
                "step": along.step,
                "label": f"Cursor: {along.label}",
                "text": text.plain(setting),
            },
            "tools": [
                fields.select("over", "Sweep", labels, along.label),
                fields.number("typed", along.field, setting),
            ],
            "caption": along.caption,
            "summary": ", ".join([f"{along.field} {text.plain(setting)}", *scores]),
        }

    def _roles(self, sim: Simulation, row: Scores) -> dict[str, str]:
        fixed = {"constant": "constant", "true": "true"}
        main = sim.fit.name if sim.fit.name in row else "this sample"
        hidden = self.live.hidden
        return {
            name: fixed.get(name, "model" if name == main else "other")
            for name in row
            if name == "constant" or ("truth" if name == "true" else "fit") not in hidden
        }

    def _panel(self, measure: str, rows: list[Scores], roles: dict[str, str]) -> _Panel:
        across = np.linspace(0, 1, len(rows))
        scores = {
            name: np.array([getattr(row[name], measure) if row else math.nan for row in rows])
            for name in roles
        }
        axis = _axis_for(measure, scores, self._sweep.averaged)
        title, remark = _MEASURES[measure]
        peaks = []
        for name, role in roles.items() if measure == "r2" else ():
            if top := self._sweep.peak(across, scores[name]):
                peaks.append({"x": top[0], "y": float(axis.position(top[1])), "role": role})
                if role == "model" or len(peaks) == 1:
                    where = text.plain(self._sweep.value(top[0]))
                    remark = f"◇ {name}: peak {text.score(top[1])} at {where}"
        scene = {
            "title": title + ", log scale" * isinstance(axis, LogAxis),
            "remark": remark,
            "ticks": axis.ticks(5),
            "peaks": peaks,
            "curves": [curves.curve(n, role, across, scores[n], axis) for n, role in roles.items()],
        }
        return _Panel(measure, axis, scene)

    def _on_over(self, value: str) -> None:
        self._choose(next(name for name, each in SWEEPS.items() if each.label == value))

    def _on_cursor(self, at: float) -> None:
        self.live.value = self._sweep.write(self.live.value, self._sweep.value(at))

    def _on_typed(self, value: str) -> None:
        self.live.value = self._sweep.write(self.live.value, fields.typed(self._sweep.field, value))


def _axis_for(measure: str, scores: dict[str, Floats], averaged: bool) -> Axis | LogAxis:
    known = np.concatenate([[0.0], *scores.values()])
    known = known[np.isfinite(known)]
    if measure != "e2_ratio":
        return Axis(max(min(float(known.min()), 0), -1) - 0.04, 1.04)
    if averaged:
        top = 10.0 ** math.ceil(math.log10(min(max(float(known.max()), 1), 1e30)))
        return LogAxis(top * 1e-6, top)
    return Axis.around(float(known.min()), float(known.max()), 0.05)


def _with_readings(panel: _Panel, here: Scores) -> Scene:
    values = [getattr(here[each["name"]], panel.measure) for each in panel.scene["curves"]]
    read = [
        curves.reading(each, value, text.score(value), panel.axis)
        for each, value in zip(panel.scene["curves"], values, strict=True)
    ]
    return {**panel.scene, "curves": read}
