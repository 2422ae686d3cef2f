"""Axes for charts. The browser sees only positions from 0 to 1, and finished labels."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from fitwidgets import text
from fitwidgets.core.checks import Floats

Ticks = list[tuple[float, str]]


def round_step(least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is at least `least`."""
    exponent = math.floor(math.log10(least))
    return next(s for m in (1, 2, 5, 10) if (s := float(f"{m}e{exponent}")) >= least * (1 - 1e-9))


class Axis(NamedTuple):
    """A linear axis."""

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

    def tick_values(self, most: int) -> list[float]:
        step = round_step(self.length / most)
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        return [index * step for index in range(first, last + 1)]

    def ticks(self, most: int = 6, label: Callable[[float], str] = text.plain) -> Ticks:
        return [(round(self.position(v), 4), label(v)) for v in self.tick_values(most)]

    def titled_ticks(self, title: str, most: int) -> dict[str, Any]:
        """Ticks short enough for a margin: a large offset or power of ten moves to the title."""
        offset, unit = 0.0, 1.0
        if max(abs(self.low), abs(self.high)) > 2e3 * self.length:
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

    def ticks(self, most: int = 6) -> Ticks:
        first, last = math.ceil(math.log10(self.low)), math.floor(math.log10(self.high))
        return [
            (
                round(float(self.position(10.0**power)), 4),
                text.plain(10.0**power) if -4 < power < 5 else text.power_of_ten(power),
            )
            for power in range(first, last + 1, max(1, math.ceil((last - first) / most)))
        ]


def polyline(x: Floats, y: Floats) -> str:
    """Positions as "x,y x,y" in ten-thousandths, with "-" where the curve has a gap.

    A string costs far less to send than nested lists.
    """
    present = np.isfinite(y)
    across = np.rint(x * 1e4).astype(np.int64).tolist()
    up = np.rint(np.clip(np.where(present, y, 0), -9, 9) * 1e4).astype(np.int64).tolist()
    return " ".join(
        f"{a},{b}" if here else "-" for a, b, here in zip(across, up, present, strict=True)
    )
