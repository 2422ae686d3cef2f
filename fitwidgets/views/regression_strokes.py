"""The bqplot layer of the regression plot: points and curves, as one mark in one message."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import bqplot
import ipywidgets
import numpy as np
import traitlets
from bqplot.traits import array_to_json

from fitwidgets.core.checks import Floats

Stroke = tuple[Floats, Floats]
# style.css gives each of these its colour and dashes, by its place in the list.
LAYERS = ("points", "constant", "model", "other", "true")
_NOTHING = (np.array([-1.0]), np.array([-1.0]))


def _rows_to_json(rows: Any, _widget: Any) -> Any:
    return [array_to_json(np.asarray(row, dtype=np.float32)) for row in rows]


class _RaggedLines(bqplot.Lines):
    """Lines whose rows differ in length, which the browser half supports and `Array` does not."""

    x = traitlets.Any(()).tag(sync=True, to_json=_rows_to_json)
    y = traitlets.Any(()).tag(sync=True, to_json=_rows_to_json)


class StrokeFigure(bqplot.Figure):
    """Draws strokes on the unit square.

    The scales never change, so an update is a single message and a single redraw, and float32 is
    precise enough whatever the data's offset.
    """

    def __init__(self, height: int) -> None:
        across, up = (bqplot.LinearScale(min=0, max=1, allow_padding=False) for _ in range(2))
        self._lines = _RaggedLines(
            scales={"x": across, "y": up}, preserve_domain={"x": True, "y": True}
        )
        super().__init__(
            marks=[self._lines],
            scale_x=across,
            scale_y=up,
            fig_margin={"top": 0, "right": 0, "bottom": 0, "left": 0},
            padding_y=0,
            layout=ipywidgets.Layout(height=f"calc({height}px - var(--fw-top) - var(--fw-bottom))"),
        )

    def show(self, strokes: dict[str, list[Stroke]], dot_size: float) -> None:
        rows = [_joined(strokes.get(layer, ())) for layer in LAYERS]
        with self._lines.hold_sync():
            self._lines.x, self._lines.y = zip(*rows, strict=True)
            self._lines.stroke_width = dot_size

    def close(self) -> None:
        if getattr(self, "comm", None) is not None:
            super().close()
            for owned in (self._lines, self.scale_x, self.scale_y, self.layout):
                owned.close()


def dots(across: Floats, up: Floats) -> Stroke:
    """Points with a gap after each: round line caps draw them, with no DOM node a point."""
    x, y = np.zeros(2 * len(across) - 1), np.full(2 * len(across) - 1, np.nan)
    x[::2], y[::2] = across, up
    return x, y


def clipped(across: Floats, up: Floats) -> Stroke:
    """A curve that stops at the top and bottom of its panel."""
    inside = (up >= 0) & (up <= 1)
    if inside.all():
        return across, up
    beside = np.convolve(inside, [1, 1, 1])[1:-1] > 0
    return across, np.where(beside & np.isfinite(up), np.clip(up, 0, 1), np.nan)


def _joined(strokes: Sequence[Stroke]) -> Stroke:
    parts = [part for x, y in strokes for part in ((x, y), (np.zeros(1), np.full(1, np.nan)))]
    # bqplot needs the last point to be a number, so every row ends out of sight.
    x, y = (np.concatenate(column) for column in zip(*parts, _NOTHING, strict=True))
    return x, y
