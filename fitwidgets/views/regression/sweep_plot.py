"""R² or an E² as the range, the noise or the degree changes."""

from __future__ import annotations

import dataclasses
import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from fitwidgets import text
from fitwidgets.core import checks
from fitwidgets.regression.fit import Regression
from fitwidgets.regression.simulation import Simulation
from fitwidgets.regression.sweep import Scores
from fitwidgets.views.host.widget import Host
from fitwidgets.views.kit import fields
from fitwidgets.views.kit.axes import Axis, LogAxis
from fitwidgets.views.kit.chart import Chart
from fitwidgets.views.regression.editing import fit_of
from fitwidgets.views.regression.sweep_axes import SWEEPS, Sweep
from fitwidgets.views.scene import Field, Headline, Picture, Role, Scene
from fitwidgets.views.spectrum.formulas import NAMES
from fitwidgets.views.view import State, View, remembered

_ALONG = Axis(0.0, 1.0)
_SHOWN_AS = {"fresh data": "new noise"}
Looks = dict[str, tuple[Role, int]]


@dataclass(frozen=True)
class SweepView(View):
    """The options of `SweepPlot`."""

    accepts = (Simulation, Regression)

    over: str | None = None
    measure: str = "r2"
    offers_measures: bool = False
    against: str | None = None
    sweep: Sweep = remembered()

    def follow(self, state: State, held: bool) -> Self:
        value = state.value
        kind = SWEEPS[self.over or ("x_range" if isinstance(value, Simulation) else "degree")]
        if not isinstance(value, kind.kinds):
            raise ValueError(f"Real data has no {kind.label} to sweep. It can sweep the degree.")
        old = self.sweep if type(self.sweep) is kind else None
        return self.replace(sweep=kind.of(value, old, self.against))

    def draw(self, state: State) -> Scene:
        value, along = state.value, self.sweep
        looks = _looks(state, next((row for row in along.rows if row), {}))
        here, setting = along.here(value), along.read(value)
        if "true" in looks and "true" not in here:
            here["true"] = dataclasses.replace(value.spectrum, model=value.spectrum.true)
        simulated = isinstance(value, Simulation) and "truth" not in state.hidden
        measure = self.measure if simulated else "r2"
        first, *others = NAMES if measure == "all" else [measure]
        scored = {name: here[name] for name in looks if name in here and name != "true"}
        readings: list[Headline] = [
            {
                "name": _SHOWN_AS.get(name, name),
                "value": text.score(getattr(spectrum, first)),
                "role": looks[name][0],
            }
            for name, spectrum in scored.items()
        ]
        main = next((each for each in readings if each["role"] == "model"), None)
        sweeps = {
            k: s.label for k, s in SWEEPS.items() if isinstance(value, s.kinds) and state.allows(k)
        }
        measures = fields.select(
            "set", "Score", {**NAMES, "all": "all three"}, measure, name="measure"
        )
        more = [fields.box("type", along.field, setting)]
        if len(sweeps) > 1:
            more.append(fields.select("set", "Sweep", sweeps, along.argument, name="over"))
        shown: list[Field] = []
        if simulated:
            (shown if self.offers_measures else more).append(measures)
        return {
            "pictures": [
                self._panel(first, looks, here, setting, with_handle=True),
                *(self._panel(each, looks, here, setting) for each in others),
            ],
            "headline": {**main, "name": f"{NAMES[first]}, {main['name']}"}
            if main
            else {"name": NAMES[first], "value": "?"},
            "readouts": [each for each in readings if each is not main],
            "fields": shown,
            "more": more,
            "caption": along.caption(),
            "summary": ", ".join(
                [
                    f"{along.field} {text.plain(setting)}",
                    *(f"{each['name']} {NAMES[first]} {each['value']}" for each in readings),
                ]
            ),
        }

    def _panel(
        self, measure: str, looks: Looks, here: Scores, setting: float, with_handle: bool = False
    ) -> Picture:
        along = self.sweep
        across = np.linspace(0, 1, len(along.rows))
        scores = {
            name: np.array([getattr(row[name], measure) if row else math.nan for row in along.rows])
            for name in looks
        }
        up = _axis_for(measure, list(scores.values()), logarithmic=along.argument != "degree")
        title = f"{NAMES[measure]}, log scale" if isinstance(up, LogAxis) else NAMES[measure]
        chart = Chart(
            _ALONG, up, {"title": along.title, "ticks": along.ticks()}, up.scale(title, 5)
        )
        at = min(max(along.position(setting), 0), 1)
        chart.shape("thin", (at, at), up, "mine")
        for name, (role, variant) in looks.items():
            named = _SHOWN_AS.get(name, name) if with_handle else ""
            chart.curve(across, scores[name], role, named, variant=variant)
            if name in here:
                hollow = role == "model" and variant > 0
                chart.pin(at, getattr(here[name], measure), role, variant=variant, hollow=hollow)
            top = along.peak(across, scores[name]) if (measure, role) == ("r2", "model") else None
            if top:
                where = text.plain(along.setting(top[0]))
                # Underneath, since better models run just above a peak.
                under = top[1] - 0.2 * (up.high - up.low)
                chart.shape(
                    "thin", (top[0], top[0]), (top[1], under + 0.09 * (up.high - up.low)), role
                )
                chart.label(f"peak {text.score(top[1])} at {where}", top[0], under, role)
        if with_handle:
            label, written = f"Cursor: {along.label}", text.plain(setting)
            look = {"steps": along.steps, "jumps": True, "twin": along.field}
            chart.handle(fields.action("slide"), label, at, up.low, "x", written, **look)
        return {**chart.picture, "small": not with_handle}

    def on_set(self, _state: State, name: str, value: str) -> Self:
        return self.replace(**{name: value})

    def on_slide(self, state: State, stop: int) -> Any:
        return self.sweep.write(state.value, self.sweep.setting(stop / self.sweep.steps))

    def on_type(self, state: State, value: str) -> Any:
        return self.sweep.write(state.value, fields.typed(self.sweep.field, value))


def _looks(state: State, row: Scores) -> Looks:
    """The role and variant of each curve that may be seen. The constant's would say nothing."""
    fits = [] if "fit" in state.hidden else [n for n in row if n not in ("constant", "true")]
    main = fit_of(state.value).name
    looks: Looks = {"true": ("true", 0)} if "true" in row and "truth" not in state.hidden else {}
    if main not in row:
        return looks | {name: ("model", index) for index, name in enumerate(fits)}
    others = [name for name in fits if name != main]
    looks |= {name: ("other", index) for index, name in enumerate(others)}
    return looks | ({main: ("model", 0)} if fits else {})


def _axis_for(measure: str, scores: list[Any], logarithmic: bool) -> Axis | LogAxis:
    known = np.concatenate([[0.0], *scores])
    known = known[np.isfinite(known)]
    if measure != "e2_ratio":
        return Axis(max(min(float(known.min()), 0), -1) - 0.06, 1.12)
    if logarithmic:
        top = 10.0 ** math.ceil(math.log10(min(max(float(known.max()), 1), 1e30)))
        return LogAxis(top * 1e-6, top)
    return Axis.around(float(known.min()), float(known.max()), 0.05)


class SweepPlot(Host):
    """Scores over the whole range of one setting. The cursor follows that setting and sets it.

    Parameters
    ----------
    source : a Live, another view, or a Simulation or Regression.
    over : "x_range" (a Simulation's default), "sigma" or "degree" (the only one for real data).
    measure : "r2", "e2", "e2_ratio" or "all". Naming one also puts their list on show.
    against : what a Simulation's degrees are also scored on: new noise at the same x by default,
        or "new x" or "held out".
    """

    def __init__(
        self,
        source: Any,
        over: str | None = None,
        *,
        measure: str | None = None,
        against: str | None = None,
    ) -> None:
        over = over and checks.one_of("setting to sweep", over, SWEEPS)
        first = checks.one_of("measure", measure or "r2", [*NAMES, "all"])
        self._mount(source, SweepView(over, first, measure is not None, against))
