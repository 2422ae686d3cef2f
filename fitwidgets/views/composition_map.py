"""Heap's heat map: pseudo-R² over the rates of two groups."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np

from fitwidgets import metrics, text
from fitwidgets.funnel.draft import FunnelDraft
from fitwidgets.funnel.groups import Funnel
from fitwidgets.views import assets, fields
from fitwidgets.views.axes import Axis, polyline
from fitwidgets.views.base import Scene, View, as_live
from fitwidgets.views.funnel_editor import default_funnel

LEVELS = (0.01, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8)
_THUMBNAILS = (1, 10, 50, 90, 99)
_RATES = Axis(0.0, 1.0)
# Denser towards 0 and 1, where the contours turn fastest.
_GRID = (1 - np.cos(np.linspace(0, np.pi, 61))) / 2


@lru_cache(maxsize=128)
def contours(share: float, every: int = 1) -> tuple[str, ...]:
    """For each level, the second rate above the first at which pseudo-R² reaches it.

    `share` is the first group's share of users. Swapping converted and not changes no score, so
    the contours below the diagonal are these, turned half a circle.
    """
    first = _GRID[:-1, None]
    second = first + (1 - first) * _GRID
    users = np.array([share, 1 - share])
    converted = np.stack(np.broadcast_arrays(first, second), axis=-1) * users
    scores = np.nan_to_num(metrics.share_removed(*metrics.grouping_losses(converted, users)))
    crossings = np.array([np.interp(LEVELS, s, r) for s, r in zip(scores, second, strict=True)])
    return tuple(polyline(_GRID[::every], np.append(level, 1.0)[::every]) for level in crossings.T)


class CompositionMap(View):
    """Pseudo-R² for every pair of rates at the funnel's composition. The marker is the funnel."""

    accepts = (Funnel,)
    _esm = assets.script("composition_map.js")

    def __init__(self, source: Any = None) -> None:
        live = as_live(default_funnel(source), self.accepts, "CompositionMap")
        self._draft = FunnelDraft(live.value)
        super().__init__(live)

    def _draw(self, funnel: Funnel) -> Scene:
        if len(funnel.names) != 2 or not funnel.users.all():
            raise ValueError(
                "The map needs exactly two groups, both with users; this funnel has "
                f"{text.counted(int(np.count_nonzero(funnel.users)), 'group')} with users"
                f"{'' if funnel.users.all() else ' and an empty one'}."
            )
        first, second = funnel.names
        share, rates = float(funnel.shares[0]), funnel.rates.tolist()
        written = [text.percent(rate) for rate in rates]
        score = text.share(funnel.spectrum)
        percent = float(f"{100 * share:.4g}")
        return {
            "contours": contours(share),
            "thumbnails": [
                {"name": f"{n} : {100 - n}", "stop": n - 1, "contours": contours(n / 100, every=4)}
                for n in _THUMBNAILS
            ],
            "levels": [text.percent_tick(level) for level in (0, *LEVELS, 1)],
            "x": {"title": f"rate of {first}", "ticks": _RATES.ticks(5, text.percent_tick)},
            "y": {"title": f"rate of {second}", "ticks": _RATES.ticks(5, text.percent_tick)},
            "marker": {
                "x": rates[0],
                "y": rates[1],
                "steps": np.maximum(0.01, 1 / funnel.users).tolist(),
                "text": f"{first} {written[0]}, {second} {written[1]}",
                "score": score,
            },
            "tools": [
                fields.slider(
                    "share",
                    f"Users in {first}, %",
                    percent,
                    min(max(round(percent), 1), 99) - 1,
                    99,
                ),
                *(
                    fields.number(
                        "typed", f"Rate of {name}, %", float(f"{100 * rate:.4g}"), index=i
                    )
                    for i, (name, rate) in enumerate(zip(funnel.names, rates, strict=True))
                ),
            ],
            "caption": text.sentences(
                f"Composition {text.plain(percent, 4)} : {text.plain(100 - percent, 4)}.",
                "The colour bands have unequal widths; the key gives their edges.",
                funnel.spectrum.note if not funnel.spectrum.constant else "",
            ),
            "summary": f"{written[0]} against {written[1]}, pseudo-R² {score}",
        }

    def _on_marker(self, x: float, y: float) -> None:
        draft = self._draft.of(self.live.value)
        draft.set_rate(0, _RATES.value(x), hold=False)
        self.live.value = draft.set_rate(1, _RATES.value(y), hold=False)

    def _on_typed(self, index: int, value: str) -> None:
        rate = fields.typed_percent("The rate", value)
        self.live.value = self._draft.of(self.live.value).set_rate(index, rate, hold=False)

    def _on_share(self, stop: int | None = None, value: str = "") -> None:
        share = fields.typed_percent("The share", value) if stop is None else (stop + 1) / 100
        self.live.value = self._draft.of(self.live.value).move_divider(0, share, hold=False)
