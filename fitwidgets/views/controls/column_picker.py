"""Lists that choose which columns of a table a live value shows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from fitwidgets.funnel.groups import Funnel
from fitwidgets.regression.fit import Regression
from fitwidgets.tables import describe_columns
from fitwidgets.views.host.widget import Host
from fitwidgets.views.kit import fields
from fitwidgets.views.scene import Scene
from fitwidgets.views.view import Change, State, View, given, remembered


@dataclass(frozen=True)
class PickerView(View):
    accepts = (Regression, Funnel)

    chosen: tuple[str, ...] = ()
    table: Any = given()
    kinds: Mapping[str, str] = given()
    counting: Mapping[str, Any] | None = given()
    names: tuple[str, ...] = remembered(())

    def build(self, chosen: Sequence[str], degree: int = 1) -> Any:
        if self.counting is None:
            return Regression.from_table(self.table, chosen[0], chosen[1], degree)
        return Funnel.from_table(self.table, list(chosen), **self.counting)

    def options(self, *kinds: str) -> list[str]:
        return [name for name, kind in self.kinds.items() if kind in kinds or not kinds]

    def draw(self, state: State) -> Scene:
        chosen = self.chosen if state.value.names == self.names else ()
        if self.counting is None:
            lists = [("x", self.options("number", "date")), ("y", self.options("number"))]
        else:
            lists = [("Group by", self.options()), ("and by", ["", *self.options()])]
        padded = [*chosen, *["" if chosen else None] * 2]
        return {
            "fields": [
                fields.select("choose", label, options, padded[place], place=place)
                for place, (label, options) in enumerate(lists)
            ]
        }

    def on_choose(self, state: State, place: int, value: str) -> Change:
        chosen = list(self.chosen)
        chosen[place : place + 1] = [value] if value else []
        made = self.build(chosen, getattr(state.value, "degree", 1))
        return Change(made, self.replace(chosen=tuple(chosen), names=made.names))

    def digest(self, state: State) -> str:
        return ", ".join(self.chosen)


class ColumnPicker(Host):
    """Chooses x and y for a Regression or, given `outcome`, the grouping for a Funnel."""

    picks_columns = True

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
        view = PickerView(
            table=table,
            kinds=describe_columns(table),
            counting={"outcome": outcome, "users": users, "success": success} if outcome else None,
        )
        chosen = (
            ([by] if isinstance(by, str) else by or view.options("text")[:1])
            if outcome
            else [x or view.options("number")[0], y or view.options("number")[1]]
        )
        made = view.build(chosen)
        self._mount(made, view.replace(chosen=tuple(chosen), names=made.names))
