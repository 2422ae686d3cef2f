"""Heap's heat map: pseudo-R² over the rates of two groups."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np

from fitwidgets import metrics, text
from fitwidgets.core.checks import Floats
from fitwidgets.funnel import draft
from fitwidgets.funnel.groups import Funnel
from fitwidgets.views.funnel.wording import FunnelView, capitalised, heap_by_default
from fitwidgets.views.host.widget import Host
from fitwidgets.views.kit import fields
from fitwidgets.views.kit.axes import Axis
from fitwidgets.views.kit.chart import Chart
from fitwidgets.views.scene import Scale, Scene
from fitwidgets.views.view import State, remembered

LEVELS = (0.01, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8)
_RATES = Axis(0.0, 1.0)
# Denser towards 0 and 1, where the contours turn fastest.
_GRID = (1 - np.cos(np.linspace(0, np.pi, 61))) / 2


@lru_cache(maxsize=128)
def contours(share: float) -> Floats:
    """For each level, the second rate above each first rate at which pseudo-R² reaches it.

    `share` is the first group's share of users. Swapping converted and not changes no score, so
    the contours below the diagonal are these, turned half a circle.
    """
    first = _GRID[:-1, None]
    second = first + (1 - first) * _GRID
    users = np.array([share, 1 - share])
    converted = np.stack(np.broadcast_arrays(first, second), axis=-1) * users
    scores = np.nan_to_num(metrics.share_removed(*metrics.grouping_losses(converted, users)))
    crossings = [np.interp(LEVELS, s, r) for s, r in zip(scores, second, strict=True)]
    return np.array([*crossings, np.ones(len(LEVELS))]).T


def _rates(name: str) -> Scale:
    return {"title": f"rate of {name}", "ticks": _RATES.ticks(5, text.percent_tick)}


@dataclass(frozen=True)
class MapView(FunnelView):
    rates: Floats = remembered()

    def follow(self, state: State, held: bool) -> Self:
        return self.replace(rates=draft.exact_rates(state.value, self.rates))

    def draw(self, state: State) -> Scene:
        funnel = state.value
        if len(funnel.names) != 2 or not funnel.users.all():
            raise ValueError(
                f"The map needs exactly two groups, both with {self.unit}; this funnel has "
                f"{text.counted(int(np.count_nonzero(funnel.users)), 'group')} with {self.unit}"
                f"{'' if funnel.users.all() else ' and an empty one'}."
            )
        (first, second), rates = funnel.names, funnel.rates.tolist()
        written, hidden = [text.percent(rate) for rate in rates], "fit" in state.hidden
        score = "?" if hidden else text.share(funnel.spectrum)
        chart = Chart(_RATES, _RATES, _rates(first), _rates(second))
        chart.picture |= {"aspect": 1, "share": 1.1}
        if not hidden:
            _add_bands(chart, float(funnel.shares[0]))
        chart.curve((0, 1), (0, 1), "constant")
        twins = [
            fields.box("type_rate", f"Rate of {name}, %", float(f"{100 * rate:.4g}"), index=index)
            for index, (name, rate) in enumerate(zip(funnel.names, rates, strict=True))
        ]
        chart.handle(
            fields.action("marker"),
            "The two rates: left and right for one, up and down for the other",
            rates[0],
            rates[1],
            "xy",
            f"{first} {written[0]}, {second} {written[1]}",
            jumps=True,
            nudge=np.maximum(0.01, 1 / funnel.users).tolist(),
            twin=twins[0]["label"],
        )
        percent = float(f"{100 * funnel.shares[0]:.4g}")
        label, stop = f"{capitalised(self.unit)} in {first}, %", min(max(round(percent), 1), 99) - 1
        return {
            "pictures": [chart.picture],
            "headline": {"name": "pseudo-R², by group", "value": score, "role": "model"},
            "fields": [fields.slider("share", label, percent, stop, 98)],
            "more": twins,
            "caption": "Darker is a higher pseudo-R²: the shades change at "
            f"{', '.join(map(text.percent_tick, LEVELS))}.",
            "summary": f"{written[0]} against {written[1]}, pseudo-R² {score}",
        }

    def on_marker(self, state: State, x: float | None, y: float | None) -> Funnel:
        funnel: Funnel = state.value
        for index, position in enumerate((x, y)):
            if position is not None:
                funnel = draft.set_rate(funnel, index, _RATES.value(position), hold=False)
        return funnel

    def on_type_rate(self, state: State, index: int, value: str) -> Funnel:
        return draft.set_rate(state.value, index, fields.typed_percent("The rate", value), False)

    def on_share(self, state: State, stop: int | None = None, value: str = "") -> Funnel:
        share = fields.typed_percent("The share", value) if stop is None else (stop + 1) / 100
        return draft.move_divider(state.value, self.rates, 0, share, hold=False)


def _add_bands(chart: Chart, share: float) -> None:
    """Stacked washes of one colour. The wider bands are named along the left edge."""
    named_at = -1.0
    for level, second in zip(LEVELS, contours(share), strict=True):
        x, y = np.append(_GRID, 0), np.append(second, 1)
        chart.shape("band", [*x, np.nan, *(1 - x)], [*y, np.nan, *(1 - y)], "model")
        edge = float(np.interp(0.08, _GRID, second))
        if named_at + 0.08 < edge < 0.93:
            chart.label(text.percent_tick(level), 0.08, edge - 0.04)
            named_at = edge


class CompositionMap(Host):
    """Pseudo-R² for every pair of rates at the funnel's composition. The marker is the funnel.

    Parameters
    ----------
    source : a Live, another view or a Funnel of two groups. By default, Heap's 30% against 10%.
    unit : who is counted, such as "applicants".
    """

    def __init__(self, source: Any = None, *, unit: str = "users") -> None:
        self._mount(heap_by_default(source), MapView(unit))
