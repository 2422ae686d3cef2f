"""Lists that choose which columns of a table a live value shows."""

from __future__ import annotations

import weakref
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from fitwidgets.core.live import Live
from fitwidgets.funnel.groups import Funnel
from fitwidgets.regression.fit import Regression
from fitwidgets.tables import describe_columns
from fitwidgets.tables.frames.sources import open_source
from fitwidgets.views import assets, fields
from fitwidgets.views.base import Scene, View

_NOTHING = "(nothing else)"


class ColumnPicker(View):
    """Chooses x and y for a Regression or, given `outcome`, the grouping for a Funnel.

    Its `.live` holds the result. The table stays in Python; the browser gets only column names.
    `users` and `success` are as in `Funnel.from_table`.
    """

    accepts = (Regression, Funnel)
    _esm = assets.script("controls.js")

    def __init__(
        self,
        table: Any,
        *,
        x: str | None = None,
        y: str | None = None,
        outcome: str | None = None,
        by: str | Sequence[str] | None = None,
        users: str | None = None,
        success: Any = None,
    ) -> None:
        find = open_source(table).find
        x, y, outcome, users = (None if n is None else find(n) for n in (x, y, outcome, users))
        self._table, self._outcome = table, outcome
        self._counting = {"users": users, "success": success}
        self._kinds = describe_columns(table)
        if outcome is None:
            if by is not None:
                raise TypeError("A grouping needs an outcome column too: add outcome=.")
            self._chosen = [x, y] if x and y else self._first_pair(x, y)
        else:
            by = by or self._groupings(prefer="text")[0]
            self._chosen = [find(name) for name in ([by] if isinstance(by, str) else by)]
        self._lists = max(2, len(self._chosen))
        # Undo and Reset bring back earlier funnels, and the lists must then go back too.
        self._made: list[tuple[weakref.ref[Funnel], list[str]]] = []
        super().__init__(Live(self._build(self._chosen)))

    def _first_pair(self, x: str | None, y: str | None) -> list[str]:
        """The leftmost columns that can be fitted, passing over constant and empty ones."""
        xs, ys = (
            [x] if x else self._of_kind(("number", "date")),
            [y] if y else self._of_kind(("number",)),
        )
        pairs = [[across, up] for across in xs[:8] for up in ys[:8] if across != up]
        if not pairs:
            found = ", ".join(f"{name} ({kind})" for name, kind in list(self._kinds.items())[:30])
            raise ValueError(f"A fit needs two columns of numbers. The table has: {found}.")
        for pair in pairs:
            with suppress(ValueError):
                if self._build(pair).spectrum.constant:
                    return pair
        return pairs[0]

    def _of_kind(self, kinds: tuple[str, ...]) -> list[str]:
        return [name for name, kind in self._kinds.items() if kind in kinds]

    def _groupings(self, prefer: str = "") -> list[str]:
        names = [n for n in self._kinds if n not in (self._outcome, self._counting["users"])]
        if not names:
            raise ValueError("The table has no column to group by besides its counts.")
        return sorted(names, key=lambda name: self._kinds[name] != prefer)

    def _build(self, chosen: list[str], degree: int = 1) -> Regression | Funnel:
        if self._outcome is None:
            return Regression.from_table(self._table, chosen[0], chosen[1], degree)
        funnel = Funnel.from_table(self._table, chosen, self._outcome, **self._counting)
        self._made = [(made, by) for made, by in self._made if made()]
        self._made.append((weakref.ref(funnel), chosen))
        return funnel

    def _draw(self, value: Regression | Funnel) -> Scene:
        self._chosen = next((by for made, by in self._made if made() is value), self._chosen)
        if self._outcome is None:
            lists = [("x", self._of_kind(("number", "date"))), ("y", self._of_kind(("number",)))]
            chosen = list(value.names) if isinstance(value, Regression) else ["", ""]
        else:
            more = ("and by", [_NOTHING, *self._groupings()])
            lists = [("Group by", self._groupings()), *[more] * (self._lists - 1)]
            chosen = [*self._chosen, *[_NOTHING] * len(lists)]
        shown = [
            fields.select("choose", label, options, chosen[place], place=place)
            for place, (label, options) in enumerate(lists)
        ]
        return {"fields": shown, "summary": ""}

    def _on_choose(self, place: int, value: str) -> None:
        current = self.live.value
        chosen = list(current.names) if isinstance(current, Regression) else list(self._chosen)
        chosen[place : place + 1] = [] if value == _NOTHING else [value]
        if isinstance(current, Regression):
            self.live.value = self._build(chosen, current.degree).replace(compare=current.compare)
        else:
            chosen = list(dict.fromkeys(chosen))
            self.live.value = self._build(chosen)
        self._chosen = chosen

    def _headline(self) -> str:
        return ", ".join(self._chosen)
