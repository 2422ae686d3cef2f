"""A ranking of groupings, where each row opens its funnel."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from fitwidgets import text
from fitwidgets.core import checks
from fitwidgets.funnel.groups import Funnel
from fitwidgets.funnel.ranking import Grouping, Ranking, rank_groupings
from fitwidgets.views.funnel.editor import EditorView
from fitwidgets.views.funnel.wording import words_for
from fitwidgets.views.host.group import Mount
from fitwidgets.views.host.widget import Host, mounted
from fitwidgets.views.kit import fields
from fitwidgets.views.scene import Row, Scene
from fitwidgets.views.spectrum.bar import BarView
from fitwidgets.views.view import Change, State, View, given

_PAGE = 12
_STATUS = {"suggested": "✓ suggested", "luck": "could be luck", "id": "", "suspect": "set aside"}
_ORDERS = ("score", "raw")


@dataclass(frozen=True)
class BoardView(View):
    """The list of a `GroupingBoard`. `opened` is the name of the grouping last opened."""

    accepts = (Funnel,)

    order: str = "score"
    opened: str | None = None
    listed: int = _PAGE
    ranking: Ranking = given()

    def _open(self, funnel: Funnel) -> Grouping | None:
        """The opened grouping, for as long as the funnel still has its groups."""
        grouping = None if self.opened is None else self.ranking[self.opened]
        return grouping if grouping and grouping.funnel.names == funnel.names else None

    def follow(self, state: State, held: bool) -> Self:
        # Code may open a grouping too. Only a funnel that has been built can be the one.
        names = (each.name for each in self.ranking if vars(each).get("funnel") is state.value)
        return self.replace(opened=next(names, self.opened))

    def rebuilt(self, state: State) -> Funnel | None:
        return None if self.opened is None else self.ranking[self.opened].funnel

    def draw(self, state: State) -> Scene:
        ranking, opened = self.ranking, self._open(state.value)
        ordered = sorted(ranking, key=lambda each: -each.raw) if self.order == "raw" else ranking
        # An ID or a copy of the outcome reaches 100%, and would flatten every other bar.
        honest = [each.raw for each in ranking if each.raw < 1 and not each.leak]
        reach = 1.1 * max(honest, default=0) or 1.0
        unlisted = len(ranking) - self.listed
        untouched = opened is not None and opened.funnel == state.value
        sentence = opened.sentence if opened and untouched else ""
        more = [fields.button("more", f"Show more ({unlisted:,} left)")] if unlisted > 0 else []
        if "fit" in state.sealed:
            return {"caption": f"The columns: {', '.join(sorted(each.name for each in ranking))}."}
        return {
            "pictures": [
                {
                    "kind": "rows",
                    "key": [("chance", {"start": 0, "end": 1, "style": "hatch"})],
                    "headings": ["raw", "chance", "score"],
                    "rows": [_row(each, reach, each is opened) for each in ordered[: self.listed]],
                    "share": 1.7,
                }
            ],
            "fields": [fields.select("order", "Order by", _ORDERS, self.order), *more],
            "caption": text.sentences(
                sentence or ranking.summary,
                "" if untouched else "These counts are edited; the list is of the table.",
            ),
            "omitted": text.sentences(*ranking.notes),
            "more": [fields.note(ranking.summary)],
            "summary": sentence,
        }

    def restarted(self, state: State) -> Change | None:
        """Reset takes back the edits, and leaves the same column open."""
        return None if self.opened is None else self.on_open(state, self.opened)

    def on_open(self, _state: State, name: str) -> Change:
        return Change(self.ranking[name].funnel, self.replace(opened=name))

    def on_order(self, _state: State, value: str) -> Self:
        return self.replace(order=value)

    def on_more(self, _state: State) -> Self:
        return self.replace(listed=self.listed + 2 * _PAGE)


def _row(grouping: Grouping, reach: float, is_open: bool) -> Row:
    chance, raw = (
        0 if math.isnan(s) else min(s / reach, 1) for s in (grouping.chance, grouping.raw)
    )
    remarks = [_STATUS[grouping.status], grouping.note]
    return {
        "name": grouping.name,
        "role": "model" if grouping.suggested else "",
        "remark": "; ".join(filter(None, [*remarks, text.counted(grouping.groups, "group")])),
        "segments": [
            {"start": 0, "end": chance, "style": "hatch"},
            {
                "start": chance,
                "end": max(raw, chance),
                "style": "solid",
                "role": "model" if grouping.suggested else "constant",
            },
        ],
        "numbers": [text.short_percent(v) for v in (grouping.raw, grouping.chance, grouping.score)],
        "action": fields.action("open", name=grouping.name),
        "beyond": grouping.raw > reach,
        "open": is_open,
    }


class GroupingBoard(Host):
    """Lists the columns of a table by how well they group an outcome. A click opens a funnel.

    Parameters
    ----------
    ranking : a Ranking, or a table to rank.
    outcome : with a table, its column of outcomes.
    live : shows the list alone, and opens funnels there for your own views to show.
    order : "score", or "raw" to see what ranking without the correction would do.
    editable : False keeps the opened counts as they are.
    unit, event : who is counted and what a yes means, such as "applicants" and "admitted".
    **options : with a table, those of `rank_groupings`, such as `success`, `users` and `user`.
    """

    def __init__(
        self,
        ranking: Any,
        outcome: str | None = None,
        *,
        live: Any = None,
        order: str = "score",
        editable: bool = True,
        unit: str | None = None,
        event: str | None = None,
        **options: Any,
    ) -> None:
        if not isinstance(ranking, Ranking):
            if outcome is None:
                raise TypeError("GroupingBoard needs a Ranking, or a table and its outcome column.")
            ranking = rank_groupings(ranking, outcome, **options)
        elif options:
            raise TypeError(f"{min(options)}= is for a table. Pass it to rank_groupings instead.")
        self.ranking = ranking
        board = BoardView(checks.one_of("order", order, _ORDERS), ranking=ranking)
        if live is not None:
            self._mount(live, board)
            return
        words = words_for(ranking.outcome, **options)
        editor = EditorView(
            unit or words["unit"], event or words["event"], presets=False, editable=editable
        )
        super().__init__(
            mounted(
                ranking[0].funnel,
                ("GroupingBoard", board.replace(opened=ranking[0].name)),
                ("FunnelEditor", editor),
                ("SpectrumBar", BarView()),
            )
        )

    def _digest(self, company: Sequence[Mount]) -> str:
        if "fit" in self._state(company).hidden:
            return "hidden"
        return f"best {self.ranking[0].name!r}, {text.percent(self.ranking[0].score)}"
