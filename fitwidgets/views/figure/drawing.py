"""Keeps a bqplot figure in step with a `FigureView`, and reports the gestures made on it."""

from __future__ import annotations

import datetime as dt
import itertools
from typing import Any

import bqplot
import ipywidgets
import numpy as np
from bqplot.traits import date_serialization

from fitwidgets.core.live import CHANGING
from fitwidgets.regression.fit import Regression
from fitwidgets.views.figure import marks, units
from fitwidgets.views.figure.view import Axes, FigureView
from fitwidgets.views.host.group import Mount
from fitwidgets.views.host.stage import Stage
from fitwidgets.views.kit.axes import Axis
from fitwidgets.views.regression import editing
from fitwidgets.views.view import State

# The light colours of web/theme.css. In a dark theme, web/guest.css inverts the whole figure.
_COLOURS = {
    "data": "#7d8792",
    "constant": "#545c66",
    "model": "#0863a6",
    "true": "#007055",
    "mine": "#b54500",
}
_OTHERS = ("#a3307c", "#7a6200", "#5b46c4", "#00707a", "#a3307c", "#7a6200")
_STROKES = {
    "constant": ("dotted", 2),
    "true": ("dashed", 2.5),
    "other": ("dash_dotted", 3),
    "model": ("solid", 3),
    "mine": ("solid", 3),
}
_CHARACTER_PX = 8


def _assign(widget: Any, **traits: Any) -> None:
    """Sends, in one message, those that differ. To bqplot, any array with a NaN has changed."""
    with widget.hold_sync():
        for name, new in traits.items():
            old = getattr(widget, name)
            if not isinstance(new, np.ndarray) or not _same_array(old, new):
                setattr(widget, name, new)


def _same_array(old: Any, new: Any) -> bool:
    return old is not None and old.shape == new.shape and old.tobytes() == new.tobytes()


def _date_scale() -> bqplot.DateScale:
    scale = bqplot.DateScale(allow_padding=False)
    # The scales of bqplot 0.13 write dates without a Z, so the axis shifts by the reader's time
    # zone, and cannot read those that their own pan sends. bqplot's own way with dates does both.
    scale._min_metadata = scale._max_metadata = date_serialization
    return scale


class Parts:
    """All that hangs on the x scale, which is of one kind for dates and another for numbers."""

    def __init__(self, dates: bool, up: bqplot.Scale) -> None:
        self.dates = dates
        across = _date_scale() if dates else bqplot.LinearScale(allow_padding=False)
        self.scales = scales = {"x": across, "y": up}
        self.axis = bqplot.Axis(scale=across, label_offset="36px")
        self.tooltip = bqplot.Tooltip(fields=["x", "y"]).add_class("fw-tooltip")
        self.points = bqplot.Scatter(
            scales=scales, tooltip=self.tooltip, update_on_move=True, drag_size=2
        )
        # A Scatter is a DOM node a point. The cloud is one path, whose round caps are the dots.
        self.cloud = bqplot.Lines(scales=scales, enable_hover=False)
        self.curves = {
            role: bqplot.Lines(scales=scales, line_style=style, stroke_width=width)
            for role, (style, width) in _STROKES.items()
        }
        self.brush = bqplot.interacts.BrushIntervalSelector(scale=across, color=_COLOURS["model"])
        self.pan = bqplot.PanZoom(scales={"x": [across], "y": [up]})
        self.marks = [self.cloud, self.points, *self.curves.values()]

    def close(self) -> None:
        owned = (self.brush, self.pan, self.axis, self.tooltip, self.tooltip.layout)
        for widget in (*self.marks, *owned, self.scales["x"]):
            widget.close()


class Drawing:
    """A mount's `Guest`. It only ever sets the marks that it made."""

    def __init__(self, mount: Mount) -> None:
        self._mount = mount
        self._up = bqplot.LinearScale(allow_padding=False)
        self._up_axis = bqplot.Axis(scale=self._up, side="left")
        self._up_axis.orientation = "vertical"
        self.widget = bqplot.Figure(
            padding_y=0, layout=ipywidgets.Layout(width="auto", min_width="0")
        ).add_class("fw-figure")
        self._owned = [self.widget.layout, self.widget.scale_x, self.widget.scale_y]
        self._up.observe(self._looked, ["min", "max"])
        self._all_parts: dict[bool, Parts] = {}
        self.parts: Parts = None  # type: ignore[assignment]
        self._dots: tuple[Regression, object] | None = None
        self._drags = itertools.count()
        self._drag: int | None = None
        self._held_point: int | None = None
        self._painting = self._closed = False
        self._mode = ""
        self._stage = Stage([mount], lambda: None)
        mount.group.watch(self.paint)
        self.paint()

    def join(self, stage: Stage) -> None:
        """Takes orders from the largest lab that shows it, which may be keeping the fit back."""
        if len(stage.mounts) >= len(self._stage.mounts):
            self._stage = stage
            self.paint()

    def close(self) -> None:
        self._closed = True
        for owned in (self.widget, *self._all_parts.values(), self._up_axis, self._up):
            owned.close()
        for owned in self._owned:
            owned.close()

    # From the value to the figure

    def paint(self) -> None:
        state, view = self._stage.state(), self._mount.view
        drawable = isinstance(state.value, view.accepts) and not self._mount.failure
        if self._closed or not drawable:
            return
        assert isinstance(view, FigureView)
        fit, outer, self._painting = editing.fit_of(state.value), self._painting, True
        try:
            self._use_parts(units.has_dates(fit))
            mode = view.dragging(state)
            self._paint_axes(fit, view.axes)
            if self._held_point is None:
                self._paint_points(fit, view.axes, mode, mode == "points" and view.can_edit(state))
            self._paint_curves(state, view.axes.across)
            if not self.parts.brush.brushing:
                window = units.window(fit)
                _assign(self.parts.brush, selected=window and self._x(window))
            self._offer(mode)
        finally:
            self._painting = outer

    def _x(self, numbers: Any) -> Any:
        return units.as_x(numbers, self.parts.dates)

    def _use_parts(self, dates: bool) -> None:
        old = self.parts
        if old and old.dates == dates:
            return
        if dates not in self._all_parts:
            new = self._all_parts[dates] = Parts(dates, self._up)
            new.scales["x"].observe(self._looked, ["min", "max"])
            new.brush.observe(self._brushed, ["selected", "brushing"])
            new.points.observe(self._point_moved, ["x", "y"])
            new.points.on_drag_start(self._point_grabbed)
            new.points.on_drag_end(self._point_dropped)
        self.parts, self._dots = self._all_parts[dates], None
        theirs = [mark for mark in self.widget.marks if mark not in old.marks] if old else []
        axes = [self.parts.axis, self._up_axis]
        _assign(self.widget, marks=[*self.parts.marks, *theirs], axes=axes, interaction=None)
        self._mode = ""

    def _offer(self, mode: str) -> None:
        """Only when the mode changes, so that an interaction set from code stays."""
        if mode != self._mode:
            self._mode = mode
            self.widget.interaction = {"range": self.parts.brush, "pan": self.parts.pan}.get(mode)

    def _paint_axes(self, fit: Regression, axes: Axes) -> None:
        parts = self.parts
        low, high = self._x(axes.across).tolist()
        _assign(parts.scales["x"], min=low, max=high)
        _assign(self._up, min=axes.up.low, max=axes.up.high)
        below, beside = units.ticks(axes.across, parts.dates, in_a_row=True), units.ticks(axes.up)
        _assign(parts.axis, label=fit.names[0], tick_values=below.values, tick_format=below.format)
        # Never narrower than a few digits, or the plot would shift as the ticks change.
        gap = round(_CHARACTER_PX * max(beside.width, 4)) + 14
        _assign(
            self._up_axis,
            label=fit.names[1],
            label_offset=f"{gap}px",
            tick_values=beside.values,
            tick_format=beside.format,
        )
        self.widget.fig_margin = {"top": 10, "right": 24, "bottom": 44, "left": gap + 16}
        formats = ["%Y-%m-%d %H:%M:%S" if parts.dates else ".12~g", ".12~g"]
        _assign(parts.tooltip, labels=list(fit.names), formats=formats)

    def _paint_points(self, fit: Regression, axes: Axes, mode: str, movable: bool) -> None:
        points, cloud, small = self.parts.points, self.parts.cloud, editing.is_small(fit)
        points.enable_move = movable
        settings = (axes, mode == "points", fit.holdout, fit.seed)
        # A brush changes no point, and thinning a million of them again would slow it.
        if not small and self._dots and self._dots[1] == settings:
            old = self._dots[0]
            if all(np.array_equal(getattr(old, n), getattr(fit, n)) for n in ("y", "x", "groups")):
                return
        self._dots = fit, settings
        if small:
            rows, x = np.arange(len(fit.y)), units.as_numbers(fit.x, self.parts.dates)
        else:
            rows, x = marks.in_view(fit, axes.across, axes.up)
        y = fit.y[rows]
        if fit.group_codes is not None:
            kinds, colours = fit.group_codes[rows] % len(_OTHERS), list(_OTHERS)
        else:
            kinds, colours = fit.held_back[rows].astype(int), [_COLOURS["data"], _COLOURS["model"]]
        diameter = 12 if small else 7 if len(rows) <= 300 else 5
        if small or mode == "points":
            each = [colours[kind] for kind in kinds.tolist()] if kinds.any() else colours[:1]
            _assign(cloud, x=self._x([]), y=np.empty(0))
            _assign(points, x=self._x(x), y=y, colors=each, default_size=diameter**2)
            return
        apart = np.full((kinds.max(initial=0) + 1, 2 * len(rows) + 2), np.nan)
        apart[kinds, 2 * np.arange(len(rows))] = y
        x = self._x(np.repeat([*x, axes.across.low], 2))
        _assign(points, x=self._x([]), y=np.empty(0))
        _assign(cloud, x=x, y=apart.squeeze(), colors=colours, stroke_width=diameter)

    def _paint_curves(self, state: State, across: Axis) -> None:
        curves = marks.curves(state, across)
        for role, lines in self.parts.curves.items():
            own = [curve for curve in curves if curve.role == role]
            _assign(
                lines,
                x=self._x(np.squeeze([curve.x for curve in own])),
                y=np.squeeze([curve.y for curve in own]),
                labels=[curve.name for curve in own],
                colors=[_COLOURS.get(role) or _OTHERS[c.variant % len(_OTHERS)] for c in own]
                or lines.colors,
            )

    # From the figure to the value

    def _report(self, do: str, *, held: bool = False, **arguments: Any) -> None:
        """A drag is one step to undo. What it passes over on its way may be refused in silence."""
        with CHANGING:
            drag = self._drag = next(self._drags) if self._drag is None else self._drag
            self._drag = drag if held else None
            self._stage.report(self._mount, do, arguments, (id(self), drag), held)
            if not held:
                # A refused gesture has changed nothing but the figure, which is put back.
                self.paint()

    def _looked(self, _change: Any) -> None:
        if self._painting:
            return
        across: Any
        across, up = ((scale.min, scale.max) for scale in self.parts.scales.values())
        if None in (*across, *up):
            self._report("zoom_out")
            return
        if self.parts.dates:
            across = tuple(
                min(max(end, dt.datetime(1000, 1, 1)), dt.datetime.max) for end in across
            )
        low, high = units.as_numbers(across, self.parts.dates).tolist()
        self._report("look", across=Axis(low, high), up=Axis(*up))

    def _brushed(self, change: Any) -> None:
        brush = self.parts.brush
        if self._painting or (change["name"] == "brushing" and brush.brushing):
            return
        if brush.selected is None or len(brush.selected) != 2:
            self._report("clear", held=brush.brushing)
        else:
            low, high = units.as_numbers(brush.selected, self.parts.dates).tolist()
            self._report("brush", held=brush.brushing, low=low, high=high)

    def _point_grabbed(self, _mark: Any, event: dict[str, Any]) -> None:
        self._held_point, self._drag = event["index"], None

    def _point_moved(self, _change: Any) -> None:
        points, index = self.parts.points, self._held_point
        if self._painting:
            return
        if index is not None:
            x, y = float(points.x[index]), float(points.y[index])
            self._report("move_point", held=True, index=index, x=x, y=y)
            return
        # Code has moved a point, or the browser held a drag's last move back until after the drop.
        fit, x, y = editing.fit_of(self._stage.state().value), points.x, points.y
        if points.enable_move and x.shape == y.shape == fit.y.shape:
            for moved in np.flatnonzero((x != fit.x) | (y != fit.y)).tolist():
                self._report("move_point", index=moved, x=float(x[moved]), y=float(y[moved]))
        self._dots = None
        self.paint()

    def _point_dropped(self, _mark: Any, event: dict[str, Any]) -> None:
        self._held_point = None
        self._report("move_point", index=event["index"], **event["point"])
