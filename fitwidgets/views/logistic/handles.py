"""The two handles of a student's S-curve: one slides it along, and one tilts it."""

from __future__ import annotations

import math
from typing import NamedTuple

from fitwidgets import text
from fitwidgets.regression.logistic import MY_CURVE, Curve, LogisticRegression
from fitwidgets.views.kit import fields
from fitwidgets.views.kit.axes import Axis
from fitwidgets.views.kit.chart import Chart
from fitwidgets.views.scene import Field

TILT_STEPS = 200
_ABOVE_RING = 0.05
_ARM = 0.12
"""How far apart the handles are, as a share of the axis."""


def _log_odds(chance: float) -> float:
    return math.log(chance / (1 - chance))


class Grip(NamedTuple):
    """Where a curve is held: at the x where its chance is `level`.

    That is the midpoint, unless the best curve's lies outside the data, as for a rare outcome. Then
    it is the overall rate, which the best curve always passes.
    """

    across: Axis
    level: float

    @classmethod
    def of(cls, logit: LogisticRegression, across: Axis) -> Grip:
        low, high = logit.extent
        usual = low <= logit.midpoint <= high or logit.rate in (0, 1)
        return cls(across, 0.5 if usual else logit.rate)

    def place(self, curve: Curve) -> float:
        midpoint, steepness = curve
        x = midpoint + (_log_odds(self.level) / steepness if steepness else 0)
        return min(max(x, self.across.low), self.across.high)

    def arm(self, x: float) -> float:
        """To the right, unless there is no room."""
        length = _ARM * self.across.length
        return length if x + length <= self.across.high else -length

    def through(self, x: float, steepness: float) -> Curve:
        if self.level == 0.5:
            return x, steepness
        # A curve that is quite flat would be at one half everywhere.
        steepness = steepness or 1e-6 / self.across.length
        return x - _log_odds(self.level) / steepness, steepness

    def first_curve(self, logit: LogisticRegression) -> Curve:
        """Gentle and off centre, so that both handles show what they do."""
        low, high = logit.extent
        return self.through(low + 0.3 * (high - low), float(f"{2 / (high - low or 1):.1g}"))

    def slid(self, curve: Curve, stop: int) -> Curve:
        return self.through(self.across.at_stop(stop), curve[1])

    def tilted(self, curve: Curve, stop: int) -> Curve:
        x, chance = self.place(curve), min(max(stop, 0.2), TILT_STEPS - 0.2) / TILT_STEPS
        steepness = (_log_odds(chance) - _log_odds(self.level)) / self.arm(x)
        return self.through(x, float(f"{steepness:.3g}") + 0.0)


def add_handles(chart: Chart, logit: LogisticRegression, grip: Grip) -> list[Field]:
    """Returns their typed twins."""
    assert logit.my_curve
    midpoint, steepness = logit.my_curve
    x = grip.place(logit.my_curve)
    tilt_x = x + grip.arm(x)
    here, there = logit.curve([x, tilt_x], MY_CURVE).tolist()
    name = "midpoint" if grip.level == 0.5 else "position"
    chart.handle(
        fields.action("slide"), f"My curve, {name}", x, here, "x", text.plain(x), twin="Midpoint"
    )
    chart.handle(
        fields.action("tilt"),
        "My curve, steepness",
        tilt_x,
        there,
        "y",
        text.plain(steepness),
        steps=TILT_STEPS,
        span=(chart.up.position(0.0), chart.up.position(1.0)),
        twin="Steepness",
    )
    chart.label("slide", x, here + _ABOVE_RING, "mine")
    chart.label("tilt", tilt_x, there + _ABOVE_RING, "mine")
    return [
        fields.box("type", "Midpoint", float(f"{midpoint:.10g}"), part=0),
        fields.box("type", "Steepness", float(f"{steepness:.10g}"), part=1),
    ]
