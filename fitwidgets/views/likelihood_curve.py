"""The log-likelihood of one rate for everybody, and four measures that agree with it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from fitwidgets import metrics, text
from fitwidgets.funnel.groups import Funnel
from fitwidgets.views import assets, curves, fields
from fitwidgets.views.axes import Axis, round_step
from fitwidgets.views.base import Scene, View, as_live

_STOPS = 200
_ACROSS = np.clip(np.linspace(0, 1, _STOPS + 1), 1e-4, 1 - 1e-4)

_MEASURES: dict[str, Callable[[Any, Funnel], Any]] = {
    "Log-likelihood": lambda ll, _: ll,
    "Log-loss, nats": lambda ll, f: metrics.log_loss(ll, f.total_users),
    "Cross-entropy, bits": lambda ll, f: metrics.cross_entropy(ll, f.total_users),
    "Deviance": lambda ll, _: metrics.deviance(ll),
    "Pseudo-R²": lambda ll, f: metrics.share_removed(f.spectrum.constant, -ll),
}


class LikelihoodCurve(View):
    """Slides the funnel's `my_rate`. By default, Heap's 200 conversions in 1,000.

    `measures` adds log-loss, cross-entropy, deviance and pseudo-R². `hide_best` keeps the best
    rate back until it is revealed.
    """

    accepts = (Funnel,)
    _esm = assets.script("curves.js")

    def __init__(
        self, source: Any = None, *, measures: bool = False, hide_best: bool = False
    ) -> None:
        start = Funnel({"Everybody": (200, 1000)}) if source is None else source
        live = as_live(start, self.accepts, "LikelihoodCurve")
        self._measures = measures
        if live.value.my_rate is None:
            guess = _rate_axis(live.value).high / 2
            live.initial = live.initial.replace(my_rate=guess)
            live.update(my_rate=guess)
        if hide_best:
            live.start_hidden("fit")
        super().__init__(live)

    def _draw(self, funnel: Funnel) -> Scene:
        if not self._held or not hasattr(self, "_rates"):
            self._rates = _rate_axis(funnel)
        rate = funnel.my_rate or self._rates.high / 2
        revealed = "fit" not in self.live.hidden
        names = list(_MEASURES) if self._measures else ["Log-likelihood"]
        panels = [self._panel(name, funnel, rate, revealed) for name in names]
        return {
            "name": "likelihood curve",
            "x": {
                "title": "one rate for everybody",
                "ticks": self._rates.ticks(5, text.percent_tick),
            },
            "panels": panels,
            "cursor": {
                "at": min(self._rates.position(rate), 1),
                "step": 0.01,
                "label": "My rate",
                "text": text.percent(rate),
            },
            "tools": [
                fields.number("typed", "My rate, %", float(f"{100 * rate:.10g}")),
                fields.check("reveal", "Show the best", revealed),
                fields.check("measures", "Four other measures", self._measures),
            ],
            "caption": f"{funnel.total_converted:,} of {funnel.total_users:,} users converted.",
            "summary": f"my rate {text.percent(rate)}, "
            f"log-likelihood {panels[0]['curves'][0]['text']}",
        }

    def _panel(self, name: str, funnel: Funnel, rate: float, revealed: bool) -> Scene:
        def measure(rates: Any) -> Any:
            return _MEASURES[name](funnel.log_likelihood_at(rates), funnel)

        def write(value: float) -> str:
            if name == "Pseudo-R²":
                return text.percent(value)
            return text.number(value, max(4, len(str(int(abs(value)))) + 1))

        best, mine = float(measure(funnel.rate)), float(measure(rate))
        # The curve plunges at both ends; the axis covers the part with a shape.
        reach = np.nan_to_num([best, *measure(np.array([0.04, 0.8]) * self._rates.high)])
        axis = Axis.around(float(reach.min()), float(reach.max()), 0.1)
        drawn = curves.curve("", "model", _ACROSS, measure(_ACROSS * self._rates.high), axis)
        shown = revealed and not np.isnan(best)
        peak = {
            "x": self._rates.position(funnel.rate),
            "y": axis.position(best),
            "role": "constant",
        }
        return {
            "title": name,
            "wide": name == "Log-likelihood",
            "remark": f"◇ best: {write(best)}, at {text.percent(funnel.rate)}" if shown else "",
            "ticks": axis.ticks(5, text.percent_tick if name == "Pseudo-R²" else text.compact),
            "peaks": [peak] if shown else [],
            "curves": [curves.reading(drawn, mine, write(mine), axis)],
        }

    def _on_cursor(self, at: float) -> None:
        stop = min(max(round(at * _STOPS), 1), _STOPS - 1)
        self.live.update(my_rate=float(f"{stop * self._rates.high / _STOPS:.10g}"))

    def _on_typed(self, value: str) -> None:
        rate = fields.typed_percent("My rate", value)
        if rate in (0, 1):
            raise ValueError(f"A rate of {rate:.0%} rules one outcome out. Try one in between.")
        self.live.update(my_rate=rate)

    def _on_reveal(self, value: bool) -> None:
        self.live.reveal("fit", value)

    def _on_measures(self, value: bool) -> None:
        self._measures = value


def _rate_axis(funnel: Funnel) -> Axis:
    return Axis(0.0, round_step(5 * funnel.rate) if 0 < funnel.rate < 0.05 else 1.0)
