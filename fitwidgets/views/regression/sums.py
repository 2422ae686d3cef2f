"""SST, SSR and SSE as three squares on a triangle. For the best fit its angle is a right one."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from fitwidgets import metrics, text
from fitwidgets.regression.fit import Regression
from fitwidgets.regression.simulation import Simulation
from fitwidgets.views.host.widget import Host
from fitwidgets.views.kit.axes import Axis, steady
from fitwidgets.views.kit.chart import Chart
from fitwidgets.views.kit.roles import Model, visible_models
from fitwidgets.views.regression.editing import fit_of
from fitwidgets.views.scene import Piece, Role, Scale, Scene
from fitwidgets.views.view import State, View, remembered

_BARE: Scale = {"title": "", "ticks": []}


class Square(NamedTuple):
    name: str
    area: float
    role: Role
    corners: Any
    """As complex numbers, in units of the side of SST."""


def _squares(fit: Regression, model: Model | None) -> list[Square]:
    total = fit.residuals_of("constant")[fit.used]
    missed = fit.residuals_of(model.name)[fit.used] if model else total
    sst, ssr, sse = map(metrics.sum_of_squares, (total, total - missed, missed))
    if not ssr + sse <= 1e12 * sst < math.inf and sst:
        raise ValueError("These squares are too large to draw.")
    if not sst:
        raise ValueError("These points have no spread about their mean to divide up.")
    foot = (sst + ssr - sse) / (2 * sst)
    apex = complex(foot, math.sqrt(max(ssr / sst - foot**2, 0)))

    def on(start: complex, end: complex) -> Any:
        out = 1j * (end - start)
        return np.array([start, end, end + out, start + out])

    return [
        Square("SST", sst, "constant", on(1, 0)),
        Square("SSR", ssr, "other", on(0, apex)),
        Square("SSE", sse, model.role if model else "constant", on(apex, 1)),
    ]


@dataclass(frozen=True)
class SumsView(View):
    accepts = (Regression, Simulation)

    across: Axis = remembered()
    up: Axis = remembered()

    def follow(self, state: State, held: bool) -> Self:
        models = visible_models(state.value, state.hidden)
        squares = _squares(fit_of(state.value), models[0] if models else None)
        corners = np.concatenate([each.corners for each in squares])
        # These bounds hold every least-squares fit, so only a poor line moves the picture.
        left, right = min(corners.real.min(), -0.5), max(corners.real.max(), 1.5)
        top = max(corners.imag.max(), 1.25)
        return self.replace(
            across=steady(self.across, left, right, Axis.around(left, right, 0.02), held, 0.8),
            up=steady(self.up, -1, top, Axis.around(-1, top, 0.02), held, 0.8),
        )

    def draw(self, state: State) -> Scene:
        models = visible_models(state.value, state.hidden)
        squares = _squares(fit_of(state.value), models[0] if models else None)
        chart = Chart(self.across, self.up, _BARE, _BARE)
        chart.picture["aspect"] = self.across.length / self.up.length
        for name, area, role, corners in squares:
            chart.shape("wash", corners.real, corners.imag, role)
            if area > 0.004 * squares[0].area:
                chart.label(name, corners.mean().real, corners.mean().imag - 0.1, role)
        sst, ssr, sse = (each.area for each in squares)
        adds_up = math.isclose(sst, ssr + sse, rel_tol=1e-9)
        pieces: list[Piece] = []
        for square, after in zip(squares, (" = " if adds_up else " ≠ ", " + ", ""), strict=True):
            words = f"{square.name} {text.number(square.area)}"
            pieces += [{"text": words, "role": square.role}, {"text": after, "style": "strong"}]
        return {
            "pictures": [{**chart.picture, "share": 0.6}],
            "formulas": [pieces],
            "summary": "".join(piece["text"] for piece in pieces),
        }


class SumsOfSquares(Host):
    """The total, explained and residual sums of squares as areas, for my line or else the fit.

    Parameters
    ----------
    source : a Live, another view, or a Regression or Simulation.
    """

    def __init__(self, source: Any) -> None:
        self._mount(source, SumsView())
