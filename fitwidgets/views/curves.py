"""Panels of curves that share one cursor, as curves.js draws them."""

from __future__ import annotations

import math
from typing import Any

from fitwidgets.core.checks import Floats
from fitwidgets.views.axes import Axis, LogAxis, polyline
from fitwidgets.views.base import Scene


def curve(name: str, role: str, across: Floats, scores: Floats, axis: Axis | LogAxis) -> Scene:
    return {"name": name, "role": role, "points": polyline(across, axis.position(scores))}


def reading(drawn: Scene, value: float, written: str, axis: Axis | LogAxis) -> Scene:
    """A curve, with its value at the cursor. One that is off the axis gets a label and no dot."""
    at: Any = float(axis.position(value))
    return {
        **drawn,
        "text": written,
        "at": round(min(max(at, -1), 2), 4) if not math.isnan(at) else -1,
    }
