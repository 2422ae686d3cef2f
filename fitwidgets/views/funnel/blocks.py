"""A funnel as blocks, however many groups it has."""

from __future__ import annotations

import numpy as np

from fitwidgets import text
from fitwidgets.funnel.groups import Funnel
from fitwidgets.views.kit import fields
from fitwidgets.views.kit.axes import Axis, round_step, steady
from fitwidgets.views.kit.chart import Chart

MOST_DRAGGABLE_GROUPS = 16
_SKYLINE_STEPS = 400
_TOO_NEAR_TO_CATCH = 0.04


def is_crowded(funnel: Funnel) -> bool:
    return len(funnel.names) > MOST_DRAGGABLE_GROUPS


def rate_axis(funnel: Funnel, old: Axis | None, held: bool) -> Axis:
    """0% to 100%, unless that would flatten every block. It grows when a block reaches its top."""
    highest = max([float(np.nanmax(funnel.rates)), *(funnel.true_rates or {}).values()])
    roomy = Axis(0.0, round_step(2.5 * highest) if 0 < highest <= 0.2 else 1.0)
    needed = highest if held else min(1.02 * highest, 1)
    return Axis(0.0, min(steady(old, 0, needed, roomy, held, fill=0.05).high, 1.0))


def level_steps(funnel: Funnel, index: int, axis: Axis) -> int:
    """Every step must gain a whole user, or an arrow key would get nowhere."""
    return max(1, min(100, int(int(funnel.users[index]) * axis.high)))


def divider_steps(funnel: Funnel) -> int:
    return min(100, funnel.total_users)


def _edges(funnel: Funnel) -> list[float]:
    return [0.0, *(np.cumsum(funnel.users) / funnel.total_users).tolist()]


def _detail(funnel: Funnel, index: int) -> str:
    users = int(funnel.users[index])
    return f"{text.percent(funnel.converted[index] / users)} of {users:,}" if users else "nobody"


def add_blocks(chart: Chart, funnel: Funnel, with_parts: bool) -> None:
    edges, rates = _edges(funnel), np.nan_to_num(funnel.rates).tolist()
    for index, name in enumerate(funnel.names):
        left, right = edges[index : index + 2]
        chart.box(left, 0, right, rates[index])
        chart.curve((left, right), (rates[index],) * 2, "model")
        if index:
            chart.shape("thin", (left, left), chart.up)
        if funnel.true_rates:
            named = "true" if index == len(rates) - 1 else ""
            chart.curve((left, right), (funnel.true_rates[name],) * 2, "true", named)
        detail = _detail(funnel, index)
        if with_parts and funnel.spectrum.constant:
            detail += f", part {text.short_percent(float(funnel.parts[index]))}"
        chart.picture["feet"].append(
            {"text": name, "detail": detail, "x": (left + right) / 2, "y": 0}
        )


def add_handles(chart: Chart, funnel: Funnel, axis: Axis) -> None:
    edges, lowered = _edges(funnel), 0
    for index, name in enumerate(funnel.names):
        left, right = edges[index : index + 2]
        if funnel.users[index]:
            rate = float(funnel.rates[index])
            chart.handle(
                fields.action("level", index=index),
                f"Rate of {name}",
                (left + right) / 2,
                rate,
                "y",
                _detail(funnel, index),
                look="level",
                role="model",
                steps=level_steps(funnel, index, axis),
                reach=(left, axis.position(rate), right, axis.position(rate)),
                twin=f"Percent in {name}",
            )
        if index + 1 < len(funnel.names):
            after = funnel.names[index + 1]
            # Dividers that nearly coincide step down, so that each can still be caught.
            lowered = (lowered + 1) % 5 if index and right - left < _TOO_NEAR_TO_CATCH else 0
            chart.handle(
                fields.action("divider", index=index),
                f"Divider between {name} and {after}",
                right,
                axis.high * (0.93 - 0.14 * lowered),
                "x",
                f"{name} {_detail(funnel, index)}; {after} {_detail(funnel, index + 1)}",
                look="wall",
                role="",
                steps=divider_steps(funnel),
                reach=(right, 0, right, 1),
                twin=f"Size of {name}",
            )


def add_skyline(chart: Chart, funnel: Funnel) -> None:
    """The tops of a crowd of blocks, best rate first, at about the resolution of a screen."""
    rates = np.nan_to_num(funnel.rates)
    order = np.argsort(-rates, kind="stable")
    edges = np.linspace(0, 1, _SKYLINE_STEPS + 1)
    ends = np.cumsum(funnel.users[order]) / funnel.total_users
    levels = np.repeat(rates[order[np.searchsorted(ends, (edges[:-1] + edges[1:]) / 2)]], 2)
    chart.shape("tint", np.repeat(edges, 2), np.pad(levels, 1), "model")
    chart.curve(np.repeat(edges, 2)[1:-1], levels, "model")
