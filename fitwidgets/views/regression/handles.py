"""What can be dragged on a regression plot, each with its typed twin."""

from __future__ import annotations

from fitwidgets import text
from fitwidgets.regression.fit import Regression
from fitwidgets.views.kit import fields
from fitwidgets.views.kit.chart import Chart
from fitwidgets.views.scene import Field

_ENDS = ("Left end", "Right end")


def add_line_handles(chart: Chart, fit: Regression) -> list[Field]:
    assert fit.my_line
    (low, high), (left, right) = fit.extent, fit.my_line
    across, up = chart.across.position, chart.up.position
    chart.handle(
        fields.action("lift_line"),
        "My line, middle",
        (low + high) / 2,
        (left + right) / 2,
        "y",
        look="line",
        reach=(across(low), up(left), across(high), up(right)),
        twin=_ENDS[0],
    )
    boxes = []
    for end, (label, x, height) in enumerate(zip(_ENDS, fit.extent, fit.my_line, strict=True)):
        action, written = fields.action("move_end", end=end), text.plain(height)
        chart.handle(action, f"My line, {label.lower()}", x, height, "y", written, twin=label)
        boxes.append(fields.box("type_end", label, float(f"{height:.10g}"), end=end))
    return boxes


def add_point_handles(chart: Chart, fit: Regression, chosen: int) -> list[Field]:
    """One point at a time is chosen: it alone is a tab stop, and the boxes show it."""
    chart.picture["click"] = fields.action("add_point")
    for index, (x, y) in enumerate(zip(fit.positions.tolist(), fit.heights.tolist(), strict=True)):
        chart.handle(
            fields.action("move_point", index=index),
            f"Point {index + 1}",
            x,
            y,
            "xy",
            f"x {fields.typeable(fit.x[index])}, y {fields.typeable(fit.y[index])}",
            look="point",
            role="data",
            remove=fields.action("remove_point", index=index, among=len(fit.y)),
            twin="Point’s y",
            **({} if index == chosen else {"choose": fields.action("choose", value=index + 1)}),
        )
    numbers = [str(number + 1) for number in range(len(fit.y))]
    return [
        fields.select("choose", "Point to edit", numbers, numbers[chosen]),
        fields.box("type_point", "Point’s x", float(fit.x[chosen]), index=chosen, name="x"),
        fields.box("type_point", "Point’s y", float(fit.y[chosen]), index=chosen, name="y"),
        fields.button("add_point", "Add point", x=0.5, y=0.5),
        fields.button("remove_point", "Remove point", index=chosen, among=len(fit.y)),
    ]
