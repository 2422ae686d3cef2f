"""The main track, which always runs from the constant to zero loss, and its magnified inset."""

from __future__ import annotations

import math
from collections.abc import Iterable

from fitwidgets import text
from fitwidgets.metrics import Spectrum
from fitwidgets.views.kit.axes import Axis, round_step
from fitwidgets.views.scene import Mark, Role, Segment, Track

WHOLE = Axis(0.0, 1.0)
_CROWDED = 0.04


def crowded_part(scores: list[float]) -> Axis | None:
    """The end of the bar where the first score huddles, or several others do."""
    for end in (0, 1):
        near = [score - end for score in scores if 1e-9 < abs(score - end) <= _CROWDED]
        if near and (abs(scores[0] - end) <= _CROWDED or len(near) > 1):
            reach = round_step(1.1 * max(map(abs, near)))
            if end:
                return Axis(1 - reach, 1.0)
            return Axis(math.floor(2 * min(*near, 0) / reach) / 2 * reach, reach)
    return None


def segment(axis: Axis, ends: tuple[float, float], role: Role = "") -> Segment:
    start, end = (round(min(max(axis.position(each), 0), 1), 4) for each in sorted(ends))
    return {"start": start, "end": end, "role": role}


def track(axis: Axis, main: Spectrum, marks: list[Mark], dots: Iterable[float] = ()) -> Track:
    """`marks` and `dots`, given as scores, placed along `axis`. The second mark is filled up to."""
    segments: list[Segment] = []
    if marks[1]["role"] not in ("", "true") and marks[1]["at"] > 0:
        segments.append({**segment(axis, (0, marks[1]["at"]), marks[1]["role"]), "style": "tint"})
    if not math.isnan(main.r2_true):
        segments.append({**segment(axis, (main.r2_true, 1)), "style": "hatch"})
    placed: list[Mark] = []
    for mark in marks:
        at = axis.position(mark["at"])
        if -1e-9 <= at <= 1 + 1e-9 or axis is WHOLE:
            placed.append({**mark, "at": round(min(max(at, 0), 1), 4), "beyond": at < -0.004})
    label = text.percent_tick if main.loss == "log" else lambda value: text.plain(value, 12)
    return {
        "marks": placed,
        "ticks": axis.ticks(5 if axis is WHOLE else 2, label),
        "segments": segments,
        "dots": [round(axis.position(dot), 3) for dot in dots if axis.holds(dot, dot)],
    }


def inset(window: Axis, main: Spectrum, marks: list[Mark], dots: Iterable[float]) -> Track:
    return {
        **track(window, main, marks, dots),
        "title": f"magnified {text.plain(float(f'{1 / window.length:.2g}'), 9)}×",
        "window": (max(window.low, 0), window.high),
    }
