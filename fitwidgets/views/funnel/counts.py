"""A funnel as a table of counts to type."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from fitwidgets import text
from fitwidgets.funnel.groups import Funnel
from fitwidgets.views.funnel.blocks import is_crowded
from fitwidgets.views.funnel.wording import FunnelView, capitalised
from fitwidgets.views.kit import fields
from fitwidgets.views.scene import Field

_LISTED_OF_A_CROWD = 8


class HalfTyped(NamedTuple):
    """A row with more converted than users so far. It waits for its other number."""

    name: str
    converted: int
    users: int


def table(funnel: Funnel, view: FunnelView, half_typed: HalfTyped | None) -> Field:
    """Of a crowd, the groups that matter most are listed.

    A crowd's group of one is never listed: its name and outcome would be one user's record.
    """
    parts = funnel.parts
    listed = np.arange(len(parts))
    if is_crowded(funnel):
        listed = np.flatnonzero(funnel.users > 1)
        listed = listed[np.argsort(-parts[listed], kind="stable")[:_LISTED_OF_A_CROWD]]

    def numbers(among: Any) -> tuple[int, int, float, Field]:
        converted, users = int(funnel.converted[among].sum()), int(funnel.users[among].sum())
        part = text.short_percent(float(parts[among].sum())).replace(text.UNDEFINED, "–")
        return converted, users, float(f"{100 * converted / (users or 1):.4g}"), fields.note(part)

    def row(index: int) -> list[Field]:
        name, (converted, users, percent, part) = funnel.names[index], numbers(index)
        if half_typed and half_typed.name == name:
            _, converted, users = half_typed
        event = f"{capitalised(view.event)} in {name}"
        return [
            fields.box("rename", f"Name of group {index + 1}", name, index=index),
            fields.box("type_count", event, converted, index=index, column="converted"),
            fields.box("type_count", f"Size of {name}", users, index=index, column="users"),
            fields.box("type_rate", f"Percent in {name}", percent, index=index),
            part,
            {**fields.button("remove", f"Remove {name}", index=index, name=name), "remark": "×"},
        ]

    def total(name: str, among: Any) -> list[Field]:
        *counts, part = numbers(among)
        return [*map(fields.note, [name, *map(fields.typeable, counts)]), part, fields.note("")]

    rest = np.ones(len(parts), bool)
    rest[listed] = False
    rows = [row(index) for index in listed.tolist()]
    if rest.any() and rows:
        rows.append(total(f"{rest.sum():,} more", rest))
    headings = ["Group", capitalised(view.event), capitalised(view.unit), "%", "Part", ""]
    grid = fields.grid("Counts", headings, [*rows, total("All", slice(None))])
    return {**grid, "action": fields.action("paste", listed=listed.tolist())}
