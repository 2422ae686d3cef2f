"""The figure's axes are in the data's own units. As in bqplot, a date is ms since 1970."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from fitwidgets.core.checks import Floats
from fitwidgets.regression.fit import Regression
from fitwidgets.views.kit.axes import Axis, round_step

# The longest span of each calendar unit in ms, the steps that read well, and how it is written.
_CALENDAR = (
    ("ms", 1, (1, 2, 5, 10, 20, 50, 100, 200, 500), "%S.%L s"),
    ("s", 1e3, (1, 2, 5, 10, 15, 30), "%H:%M:%S"),
    ("m", 6e4, (1, 2, 5, 10, 15, 30), "%H:%M"),
    ("h", 3.6e6, (1, 2, 3, 6, 12), "%H:%M"),
    ("D", 8.64e7, (1, 2, 7, 14), "%-d %b"),
    ("M", 2.68e9, (1, 2, 3, 6), "%b %Y"),
    ("Y", 3.16e10, (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000), "%Y"),
)
_WIDEST_ROW = 36
"""Characters of tick labels that fit side by side on a phone."""


class Ticks(NamedTuple):
    values: Any
    format: str
    """As d3 takes it."""
    width: int
    """Of the longest label, in characters."""


def has_dates(fit: Regression) -> bool:
    return bool(fit.x.dtype.kind == "M")


def as_numbers(x: Any, dates: bool) -> Floats:
    return np.asarray(x, "datetime64[ms]").astype(float) if dates else np.asarray(x, float)


def as_x(numbers: Any, dates: bool) -> Any:
    plain = np.asarray(numbers, float)
    return plain.round().astype(np.int64).astype("datetime64[ms]") if dates else plain


def span(fit: Regression, positions: tuple[float, float]) -> Axis:
    """Two of the fit's `positions`, in the figure's units."""
    return Axis(*as_numbers(fit.x_at(np.array(positions)), has_dates(fit)).tolist())


def extent(fit: Regression) -> Axis:
    if fit.transform[0]:
        # Going there and back through a logarithm would change the last digits.
        return Axis(float(fit.x.min()), float(fit.x.max()))
    return span(fit, fit.extent)


def window(fit: Regression) -> Axis | None:
    return Axis(*as_numbers(fit.window, has_dates(fit)).tolist()) if fit.window else None


def written(number: float, dates: bool) -> str:
    if dates:
        return str(np.datetime_as_string(as_x(number, True), unit="auto")).replace("T", " ")
    return f"{number + 0.0:.15g}"


def pointed_at(axis: Axis, number: float, dates: bool = False) -> float:
    """`number` kept on the axis, and rounded to what a pointer can mean."""
    if not dates:
        return axis.value(axis.position(number))
    unit = max(length for _, length, _, _ in _CALENDAR[:5] if length <= max(axis.length / 150, 1))
    return round(min(max(number, axis.low), axis.high) / unit) * unit


def ticks(axis: Axis, dates: bool = False, in_a_row: bool = False) -> Ticks:
    """Round values with all the digits that tell them apart, however far they are from zero."""
    if dates:
        return _calendar_ticks(axis)
    found = _number_ticks(axis, 8)
    fitting = max(_WIDEST_ROW // (found.width + 1), 3)
    return _number_ticks(axis, fitting) if in_a_row and fitting < len(found.values) else found


def _number_ticks(axis: Axis, most: int) -> Ticks:
    values, largest = axis.tick_values(most), max(abs(axis.low), abs(axis.high))
    last = math.floor(math.log10(round_step(axis.length / most)) + 1e-9)
    digits = min(max(math.floor(math.log10(largest)) - last, 0), 16)
    if last > 5 + digits or last < -5 - digits:
        form = f".{digits}e"
    else:
        # With no comma in four digits, so that a year reads as one.
        form = f"{',' if largest >= 1e4 else ''}.{min(max(-last, 0), 20)}f"
    return Ticks(np.array(values), form, max((len(format(v, form)) for v in values), default=1))


def _calendar_ticks(axis: Axis) -> Ticks:
    choices = [(unit, ms, step, form) for unit, ms, steps, form in _CALENDAR for step in steps]
    unit, _, step, form = next(
        (
            each
            for each in choices
            if axis.length <= (6 if each[0] == "Y" else 4.5) * each[1] * each[2]
        ),
        choices[-1],
    )
    first, last = as_x(axis, True).astype(f"datetime64[{unit}]").astype(np.int64).tolist()
    origin = 1970 if unit == "Y" else 0
    counts = np.arange(first - (first + origin) % step, last + 1, step, dtype=np.int64)
    moments = counts.astype(f"datetime64[{unit}]").astype("datetime64[ms]")
    return Ticks(moments[moments.astype(float) >= axis.low], form, 10)
