"""Axes for charts. The browser sees only positions from 0 to 1, and finished labels."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from fitwidgets import text
from fitwidgets.views.scene import Scale, Ticks


def round_step(least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is at least `least`."""
    exponent = math.floor(math.log10(least))
    return next(s for m in (1, 2, 5, 10) if (s := float(f"{m}e{exponent}")) >= least * (1 - 1e-9))


def tick(value: float) -> str:
    """With no comma in four digits, so that a year reads as one."""
    written = text.plain(value, 9)
    return written.replace(",", "") if abs(value) < 1e4 else written


class Axis(NamedTuple):
    """A linear axis from `low` to `high`."""

    low: float
    high: float

    @classmethod
    def around(cls, low: float, high: float, margin: float) -> Axis:
        """An axis with room to spare on both sides, even if `low` equals `high`."""
        spare = (high - low) * margin or abs(low) * 0.1 or 1.0
        spare = max(spare, 4 * math.ulp(max(abs(low), abs(high))), 1e-300)
        return cls(low - spare, high + spare)

    @property
    def length(self) -> float:
        return self.high - self.low

    def holds(self, low: float, high: float) -> bool:
        return self.low <= low and high <= self.high

    def position(self, value: Any) -> Any:
        return (value - self.low) / self.length

    def value(self, position: float) -> float:
        """The value at a position, kept on the axis and rounded to what a pointer can mean."""
        exact = self.low + min(max(position, 0), 1) * self.length
        rounded = round(exact, 3 - math.ceil(math.log10(self.length) - 0.3))
        return min(max(rounded, self.low), self.high)

    def at_stop(self, stop: int, steps: int = 100) -> float:
        """The value where a handle that runs the length of this axis has stopped."""
        return self.value(stop / steps)

    def tick_values(self, most: int) -> list[float]:
        step = round_step(self.length / most)
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        return [index * step for index in range(first, last + 1)]

    def ticks(self, most: int = 6, label: Callable[[float], str] = tick) -> Ticks:
        return [(round(self.position(v), 4), label(v)) for v in self.tick_values(most)]

    def scale(self, title: str, most: int = 6) -> Scale:
        """Ticks short enough for a margin: a large offset or power of ten moves to the title."""
        offset, unit = 0.0, 1.0
        if max(abs(self.low), abs(self.high)) > 2e4 * self.length:
            offset = self.tick_values(most)[0]
            title += f" {'−' if offset > 0 else '+'} {text.plain(abs(offset), 16)}"
        largest = max(abs(self.low - offset), abs(self.high - offset))
        if largest >= 1e5 or self.length < 1e-3:
            exponent = math.floor(math.log10(largest))
            unit, title = 10.0**exponent, f"{title}, in {text.power_of_ten(exponent)}"
        shown = Axis((self.low - offset) / unit, (self.high - offset) / unit)
        return {"title": title, "ticks": shown.ticks(most)}


class LogAxis(NamedTuple):
    """A logarithmic axis."""

    low: float
    high: float

    def position(self, value: Any) -> Any:
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.log(np.divide(value, self.low)) / math.log(self.high / self.low)

    def value(self, position: float) -> float:
        exact = self.low * (self.high / self.low) ** min(max(position, 0), 1)
        return min(max(float(f"{exact:.3g}"), self.low), self.high)

    def scale(self, title: str, most: int = 6) -> Scale:
        return {"title": title, "ticks": self.ticks(most)}

    def ticks(self, most: int = 6) -> Ticks:
        first, last = math.ceil(math.log10(self.low)), math.floor(math.log10(self.high))
        return [
            (
                round(float(self.position(10.0**power)), 4),
                text.plain(10.0**power) if -4 < power < 5 else text.power_of_ten(power),
            )
            for power in range(first, last + 1, max(1, math.ceil((last - first) / most)))
        ]


def steady(
    old: Axis | None, low: float, high: float, roomy: Axis, held: bool, fill: float = 0.4
) -> Axis:
    """The axis to use next for data from `low` to `high`. It moves as little as it can.

    In mid-drag the old axis only ever grows, and in big steps. At rest it gives way to `roomy`
    once the data leave it, or take less than `fill` of its length.
    """
    if old is not None and old.holds(low, high) and (held or high - low >= fill * old.length):
        return old
    if old is None or not held:
        return roomy
    below, above = (
        old.length * (1.6 ** math.ceil(math.log1p(max(beyond, 0) / old.length) / math.log(1.6)) - 1)
        for beyond in (old.low - low, high - old.high)
    )
    return Axis(old.low - below, old.high + above)
