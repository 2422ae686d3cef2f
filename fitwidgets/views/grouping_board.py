"""A ranking of groupings, where each row opens its funnel."""

from __future__ import annotations

import math
from typing import Any

from fitwidgets import text
from fitwidgets.core import checks
from fitwidgets.core.live import Live
from fitwidgets.funnel.groups import Funnel
from fitwidgets.funnel.ranking import Grouping, Ranking, rank_groupings
from fitwidgets.views import assets, fields
from fitwidgets.views.base import Panel, Scene, View, as_live
from fitwidgets.views.funnel_editor import FunnelEditor
from fitwidgets.views.spectrum_bar import SpectrumBar

_PAGE = 12
_ORDERS = ("score", "raw")


class GroupingBoard(Panel):
    """Lists a Ranking, or ranks a table by `outcome`. Clicking a row opens that funnel below.

    Given `live`, it shows the list alone and opens funnels there, for your own views to show.
    `order` is "score", or "raw" to see what ranking without the correction would do.
    """

    def __init__(
        self, ranking: Any, outcome: str | None = None, *, live: Any = None, order: str = "score"
    ) -> None:
        if not isinstance(ranking, Ranking):
            if outcome is None:
                raise TypeError("GroupingBoard needs a Ranking, or a table and its outcome column.")
            ranking = rank_groupings(ranking, outcome)
        self.ranking = ranking
        self.live = as_live(ranking[0].funnel if live is None else live, (Funnel,), "GroupingBoard")
        self.rows = _Rows(self.live, ranking, order)
        own = (
            [FunnelEditor(self.live, presets=False), SpectrumBar(self.live)] if live is None else []
        )
        super().__init__([self.rows, *own], "stack")

    def __repr__(self) -> str:
        return (
            f"GroupingBoard(best {self.ranking[0].name!r}, {text.percent(self.ranking[0].score)})"
        )


class _Rows(View):
    accepts = (Funnel,)
    _esm = assets.script("grouping_board.js")

    def __init__(self, live: Live[Any], ranking: Ranking, order: str) -> None:
        self._ranking, self._order = ranking, checks.one_of("order", order, _ORDERS)
        self._listed = _PAGE
        self._opened = [ranking[0]]
        # An ID or a copy of the outcome reaches 100%, and would flatten every other bar.
        honest = [each.raw for each in ranking if each.raw < 1 and not each.restates_outcome]
        self._reach = 1.1 * max(honest, default=0) or 1.0
        super().__init__(live)

    def _draw(self, funnel: Funnel) -> Scene:
        ranking = self._ranking
        places = list(range(len(ranking)))
        if self._order == "raw":
            places.sort(key=lambda place: -ranking[place].raw)
        opened = next((each for each in self._opened if each.funnel is funnel), None)
        sentence = opened.sentence if opened else ""
        unlisted = len(ranking) - self._listed
        return {
            "verdict": ranking.summary,
            "rows": [self._row(place, ranking[place], opened) for place in places[: self._listed]],
            "tools": [
                fields.select("order", "Order by", _ORDERS, self._order),
                *[fields.button("more", f"Show more ({unlisted:,} left)")] * (unlisted > 0),
            ],
            "caption": text.sentences(
                "Score = raw − chance. Hatched: what shuffled outcomes would score.",
                text.left_out(ranking.dropped),
            ),
            "opened": "" if sentence == ranking.summary else sentence,
            "summary": sentence,
        }

    def _row(self, place: int, grouping: Grouping, opened: Grouping | None) -> Scene:
        def length(share: float) -> float:
            return 0 if math.isnan(share) else min(share / self._reach, 1)

        luck = "" if grouping.restates_outcome else "could be luck"
        remarks = [text.counted(grouping.groups, "group"), grouping.note]
        return {
            "place": place,
            "name": grouping.name,
            "status": "suggested" if grouping.suggested else luck or "restates the outcome",
            "suggested": grouping.suggested,
            "remark": "; ".join(r for r in remarks if r and r != "restates the outcome"),
            "lengths": [length(grouping.chance), length(grouping.raw)],
            "beyond": grouping.raw > self._reach,
            "scores": [
                text.short_percent(v) for v in (grouping.score, grouping.raw, grouping.chance)
            ],
            "open": grouping is opened,
        }

    def _on_open(self, place: int) -> None:
        grouping = self._ranking[place]
        self._opened = [grouping, *(each for each in self._opened if each is not grouping)]
        self.live.value = grouping.funnel

    def _on_order(self, value: str) -> None:
        self._order = value

    def _on_more(self) -> None:
        self._listed += 2 * _PAGE
