"""Views composed on one Live value, ready to teach with."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import ipywidgets

from fitwidgets import presets
from fitwidgets.core.live import Live
from fitwidgets.funnel.groups import Funnel
from fitwidgets.regression.fit import Regression
from fitwidgets.regression.simulation import Simulation
from fitwidgets.views.base import Panel, as_live
from fitwidgets.views.column_picker import ColumnPicker
from fitwidgets.views.controls import Controls
from fitwidgets.views.funnel_editor import FunnelEditor, default_funnel
from fitwidgets.views.regression_plot import RegressionPlot
from fitwidgets.views.spectrum_bar import SpectrumBar


class Lab(Panel):
    """Stacks views. `.live` is that of the first view that has one."""

    def __init__(self, *views: ipywidgets.Widget) -> None:
        lives = [view.live for view in views if hasattr(view, "live")]
        if not lives or not all(isinstance(view, ipywidgets.Widget) for view in views):
            raise TypeError("Lab takes views, as in Lab(Controls(live), SpectrumBar(live)).")
        self.live: Live[Any] = lives[0]
        self._views = views
        super().__init__(self._arranged(), "stack")

    def _arranged(self) -> Sequence[ipywidgets.Widget]:
        return self._views

    def __repr__(self) -> str:
        bars = [view for view in self._views if isinstance(view, SpectrumBar)]
        return f"{type(self).__name__}({(bars or self._views)[-1]!r})"


class RegressionLab(Lab):
    """Controls, plot and bar. With no arguments, White's wide example.

    `controls` lists the names to show (see `Controls`); the rest is as in `RegressionPlot` and
    `SpectrumBar`.
    """

    def __init__(
        self,
        source: Any = None,
        *,
        controls: Iterable[str] | None = None,
        residuals: str = "none",
        residual_plot: bool = False,
        my_line: bool = False,
        hide: Iterable[str] = (),
        fresh: bool = False,
    ) -> None:
        start = presets.WHITE_WIDE if source is None else source
        live = as_live(start, (Simulation, Regression), "RegressionLab")
        self.picker = source if isinstance(source, ColumnPicker) else None
        if controls is None:
            own_data = isinstance(live.value, Regression)
            self.controls: Any = Controls(live, *(("degree", "compare") if own_data else ()))
        else:
            names = [controls] if isinstance(controls, str) else list(controls)
            self.controls = Controls(live, *names) if names else None
        self.plot = RegressionPlot(
            live,
            residuals=residuals,
            residual_plot=residual_plot,
            my_line=my_line,
            hide=hide,
            height=330 if residual_plot else 256,
        )
        self.bar = SpectrumBar(live, fresh=fresh)
        super().__init__(self.plot, self.bar)

    def _arranged(self) -> Sequence[ipywidgets.Widget]:
        side = [view for view in (self.picker, self.controls) if view is not None]
        if not side:
            return self._views
        return [Panel([Panel(side, "stack"), Panel(self._views, "stack")], "beside")]

    @classmethod
    def from_table(cls, table: Any, x: str | None = None, y: str | None = None) -> RegressionLab:
        """A lab with lists to choose x and y from the table's columns."""
        return cls(ColumnPicker(table, x=x, y=y))


class FunnelLab(Lab):
    """Editor and bar. With no arguments, Heap's funnel of 30% against 10%."""

    def __init__(
        self, source: Any = None, *, hold_rate: bool = False, also: dict[str, Any] | None = None
    ) -> None:
        live = as_live(default_funnel(source), (Funnel,), "FunnelLab")
        picker = [source] if isinstance(source, ColumnPicker) else []
        self.editor = FunnelEditor(live, hold_rate=hold_rate, presets=not picker)
        self.bar = SpectrumBar(live, also=also)
        super().__init__(*picker, self.editor, self.bar)

    @classmethod
    def from_table(
        cls,
        table: Any,
        by: str | Sequence[str] | None = None,
        outcome: str | None = None,
        *,
        users: str | None = None,
        success: Any = None,
    ) -> FunnelLab:
        """A lab with lists to choose the grouping from the table's columns."""
        if outcome is None:
            raise TypeError("outcome must name the column that says who converted.")
        return cls(ColumnPicker(table, outcome=outcome, by=by, users=users, success=success))
