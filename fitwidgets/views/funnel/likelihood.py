"""The log-likelihood of one rate for everybody, and four measures that agree with it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from fitwidgets import metrics, text
from fitwidgets.funnel.groups import Funnel
from fitwidgets.views.funnel.wording import FunnelView
from fitwidgets.views.host.widget import Host
from fitwidgets.views.kit import fields
from fitwidgets.views.kit.axes import Axis, round_step, steady
from fitwidgets.views.kit.chart import Chart
from fitwidgets.views.scene import Scale, Scene
from fitwidgets.views.view import NOTHING, Change, State, Terms, remembered

_ACROSS = np.clip(np.linspace(0, 1, 201), 1e-4, 1 - 1e-4)


def _number(value: float) -> str:
    return text.number(value, max(4, len(str(int(abs(value)))) + 1))


class Measure(NamedTuple):
    name: str
    of: Callable[[Any, Funnel], Any]
    write: Callable[[float], str] = _number
    tick: Callable[[float], str] = text.compact

    def at(self, funnel: Funnel, rates: Any) -> Any:
        return self.of(funnel.log_likelihood_at(rates), funnel)


_LOG_LIKELIHOOD = Measure("Log-likelihood", lambda ll, _: ll)
_OTHERS = (
    Measure("Log-loss", lambda ll, f: metrics.log_loss(ll, f.total_users)),
    Measure("Cross-entropy, bits", lambda ll, f: metrics.cross_entropy(ll, f.total_users)),
    Measure("Deviance", lambda ll, _: metrics.deviance(ll)),
    Measure(
        "Pseudo-R²",
        lambda ll, f: metrics.share_removed(f.spectrum.constant, -ll),
        text.percent,
        text.percent_tick,
    ),
)


def _roomy(funnel: Funnel) -> Axis:
    return Axis(0.0, round_step(5 * funnel.rate) if 0 < funnel.rate < 0.05 else 1.0)


@dataclass(frozen=True)
class LikelihoodView(FunnelView):
    """The options of `LikelihoodCurve`."""

    measures: bool = False
    hide_best: bool = False
    rates: Axis = remembered()

    def terms(self, value: Funnel) -> Terms:
        return Terms(hide=frozenset(["fit"]) if self.hide_best else NOTHING)

    def completed(self, value: Funnel) -> Funnel:
        return value if value.my_rate else value.replace(my_rate=_roomy(value).high / 2)

    def follow(self, state: State, held: bool) -> Self:
        old = self.rates if held else None
        axis = steady(old, 0, state.value.rate, _roomy(state.value), held)
        return self.replace(rates=Axis(0.0, min(axis.high, 1.0)))

    def draw(self, state: State) -> Scene:
        funnel, revealed = state.value, "fit" not in state.hidden
        rate = text.percent(funnel.my_rate)
        main = self._chart(_LOG_LIKELIHOOD, funnel, revealed, small=False)
        look = {"jumps": True, "twin": "My rate, %"}
        main.handle(
            fields.action("slide"), "My rate", funnel.my_rate, main.up.low, "x", rate, **look
        )
        others = [
            self._chart(each, funnel, revealed, small=True) for each in _OTHERS if self.measures
        ]
        likelihood = _number(float(funnel.log_likelihood_at(funnel.my_rate)))
        reveal = [fields.check("reveal", "Show the best", revealed)]
        return {
            "pictures": [chart.picture for chart in (main, *others)],
            "height": 520 if others else 420,
            "headline": {"name": "Log-likelihood", "value": likelihood, "role": "mine"},
            "readouts": [{"name": "My rate", "value": rate, "role": "mine"}],
            "fields": [
                *([] if "fit" in state.sealed else reveal),
                fields.check("measures", "Four other measures", self.measures),
            ],
            "more": [fields.box("type", "My rate, %", float(f"{100 * funnel.my_rate:.10g}"))],
            "caption": f"{self.totals(funnel)}.",
            "summary": f"my rate {rate}, log-likelihood {likelihood}",
        }

    def _chart(self, measure: Measure, funnel: Funnel, revealed: bool, small: bool) -> Chart:
        assert funnel.my_rate
        best, mine = (float(measure.at(funnel, rate)) for rate in (funnel.rate, funnel.my_rate))
        # The curve plunges at both ends; the axis covers the part with a shape.
        reach = np.nan_to_num([best, *measure.at(funnel, np.array([0.04, 0.8]) * self.rates.high)])
        up = Axis.around(float(reach.min()), float(reach.max()), 0.14)
        x: Scale = {
            "title": "" if small else "one rate for everybody",
            "ticks": self.rates.ticks(2 if small else 5, text.percent_tick),
        }
        y: Scale = {
            "title": "" if small else measure.name,
            "ticks": up.ticks(3 if small else 5, measure.tick),
        }
        chart = Chart(self.rates, up, x, y)
        if small:
            chart.picture |= {"small": True, "title": f"{measure.name} {measure.write(mine)}"}
        grid = _ACROSS * self.rates.high
        chart.shape("thin", (funnel.my_rate,) * 2, up, "mine")
        chart.curve(grid, measure.at(funnel, grid), "model")
        if revealed and not np.isnan(best):
            chart.pin(funnel.rate, best, "constant")
            if not small:
                words = f"best: {measure.write(best)}, at {text.percent(funnel.rate)}"
                chart.label(words, funnel.rate, best, "constant")
        chart.pin(funnel.my_rate, mine, "mine")
        return chart

    def on_slide(self, state: State, stop: int) -> Any:
        inside = min(max(stop, 0.5), 99.5)
        return state.value.replace(my_rate=float(f"{inside * self.rates.high / 100:.10g}"))

    def on_type(self, state: State, value: str) -> Any:
        rate = fields.typed_percent("My rate", value)
        if rate in (0, 1):
            raise ValueError(f"A rate of {rate:.0%} rules one outcome out. Try one in between.")
        return state.value.replace(my_rate=rate)

    def on_reveal(self, _state: State, value: bool) -> Change:
        return Change(shown={"fit": value})

    def on_measures(self, _state: State, value: bool) -> Self:
        return self.replace(measures=value)


class LikelihoodCurve(Host):
    """Slides the funnel's `my_rate` along the curve of its log-likelihood.

    Parameters
    ----------
    source : a Live, another view or a Funnel. By default, Heap's 200 conversions in 1,000.
    measures : adds log-loss, cross-entropy, deviance and pseudo-R².
    hide_best : keeps the best rate back until it is revealed.
    unit, event : who is counted and what a yes means, such as "applicants" and "admitted".
    """

    def __init__(
        self,
        source: Any = None,
        *,
        measures: bool = False,
        hide_best: bool = False,
        unit: str = "users",
        event: str = "converted",
    ) -> None:
        start = Funnel({"Everybody": (200, 1000)}) if source is None else source
        self._mount(start, LikelihoodView(unit, event, measures, hide_best))
