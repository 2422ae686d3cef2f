"""A funnel as blocks and table rows, however many groups it has."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from fitwidgets import text
from fitwidgets.funnel.groups import Funnel
from fitwidgets.views import fields
from fitwidgets.views.axes import Axis, polyline

MOST_DRAGGABLE_GROUPS = 16
_LISTED_OF_A_CROWD = 8
_SKYLINE_STEPS = 400

Row = dict[str, Any]


def is_crowded(funnel: Funnel) -> bool:
    return len(funnel.names) > MOST_DRAGGABLE_GROUPS


def rate_axis(funnel: Funnel) -> Axis:
    """0% to 100%, unless that would flatten every block."""
    highest = max([float(np.nanmax(funnel.rates)), *(funnel.true_rates or {}).values()])
    return Axis(0.0, 10.0 ** math.ceil(math.log10(2 * highest)) if 0 < highest < 0.05 else 1.0)


def blocks(funnel: Funnel, axis: Axis) -> list[Row]:
    edges = [0.0, *(np.cumsum(funnel.users) / funnel.total_users).tolist()]
    true_rates = funnel.true_rates or {}
    return [
        {
            "name": name,
            "from": edges[index],
            "to": edges[index + 1],
            "level": axis.position(converted / users) if users else 0,
            "true": axis.position(true_rates[name]) if true_rates else None,
            "step": max(0.01, 1 / (users * axis.high)) if users else 0,
            "detail": f"{text.percent(converted / users)} of {users:,}" if users else "no users",
        }
        for index, (name, (converted, users)) in enumerate(funnel.groups.items())
    ]


def skyline(funnel: Funnel, axis: Axis) -> str:
    """The tops of a crowd of blocks, best rate first, at about the resolution of a screen."""
    rates = np.nan_to_num(funnel.rates)
    order = np.argsort(-rates, kind="stable")
    edges = np.linspace(0, 1, _SKYLINE_STEPS + 1)
    ends = np.cumsum(funnel.users[order]) / funnel.total_users
    levels = rates[order[np.searchsorted(ends, (edges[:-1] + edges[1:]) / 2)]]
    return polyline(np.repeat(edges, 2)[1:-1], np.repeat(axis.position(levels), 2))


def table_rows(funnel: Funnel) -> tuple[list[Row], list[Row]]:
    """Rows to edit, and rows that only sum up. Of a crowd, the groups that matter most are listed.

    A crowd's group of one is never listed: its name and outcome would be one user's record.
    """
    parts = funnel.parts
    listed = np.arange(len(parts))
    if is_crowded(funnel):
        listed = np.flatnonzero(funnel.users > 1)
        listed = listed[np.argsort(-parts[listed], kind="stable")[:_LISTED_OF_A_CROWD]]

    def row(name: str, among: Any) -> Row:
        converted, users = int(funnel.converted[among].sum()), int(funnel.users[among].sum())
        return {
            "name": name,
            "converted": str(converted),
            "users": str(users),
            "rate": fields.typeable(float(f"{100 * converted / users:.4g}")) if users else "",
            "part": text.short_percent(float(parts[among].sum())).replace(text.UNDEFINED, "–"),
        }

    rest = np.ones(len(parts), bool)
    rest[listed] = False
    sums = [row(f"{rest.sum():,} more", rest)] if rest.any() and len(listed) else []
    rows = [{**row(funnel.names[index], index), "index": index} for index in listed.tolist()]
    return rows, [*sums, row("All", slice(None))]
