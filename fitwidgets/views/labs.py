"""Views composed on one Live value, ready to teach with."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from fitwidgets import presets
from fitwidgets.views.controls.panel import ControlsView
from fitwidgets.views.funnel.editor import EditorView
from fitwidgets.views.funnel.wording import heap_by_default, words_for
from fitwidgets.views.host.group import Mount
from fitwidgets.views.host.widget import Host, mounted
from fitwidgets.views.regression.plot import PlotView
from fitwidgets.views.spectrum.bar import BarView


def _lists_of(source: Any) -> Sequence[Mount]:
    """A ColumnPicker's lists, which go into the lab that it is passed to."""
    return source.mounts if getattr(source, "picks_columns", False) else ()


class RegressionLab(Host):
    """Controls, plot and bar.

    Parameters
    ----------
    source : a Live, another view, a ColumnPicker, or a Regression or Simulation. By default,
        White's wide example.
    controls : the names of the settings to show, as in `Controls`.
    residuals, residual_plot, my_line, hide, editable, correlation : as in `RegressionPlot`.
    fresh, adjusted, formula : as in `SpectrumBar`.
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
        editable: bool = True,
        correlation: bool = False,
        fresh: bool | str = False,
        adjusted: bool = False,
        formula: str = "r2",
    ) -> None:
        panel = ControlsView.checked([controls] if isinstance(controls, str) else controls)
        plot = PlotView.checked(
            hide,
            residuals=residuals,
            residual_plot=residual_plot,
            my_line=my_line,
            editable=editable,
            correlation=correlation,
        )
        bar = BarView.checked(fresh=fresh, adjusted=adjusted, formula=formula)
        start = presets.WHITE_WIDE if source is None else source
        views = mounted(start, ("Controls", panel), ("RegressionPlot", plot), ("SpectrumBar", bar))
        super().__init__([*_lists_of(source), *views])
        panel.require_offered(self.live.value)

    @classmethod
    def from_table(
        cls,
        table: Any,
        x: str | None = None,
        y: str | None = None,
        *,
        by: str | None = None,
        count: str | None = None,
        upload: bool = False,
        **options: Any,
    ) -> RegressionLab:
        """A lab with the lists of a `ColumnPicker`. `options` are the lab's own."""
        from fitwidgets.views.controls.column_picker import ColumnPicker

        return cls(ColumnPicker(table, x=x, y=y, by=by, count=count, upload=upload), **options)


class FunnelLab(Host):
    """Editor and bar.

    Parameters
    ----------
    source : a Live, another view, a ColumnPicker or a Funnel. By default, Heap's 30% against 10%.
    hold_rate, parts, editable, unit, event : as in `FunnelEditor`.
    also, formula : as in `SpectrumBar`.
    """

    def __init__(
        self,
        source: Any = None,
        *,
        hold_rate: bool = False,
        parts: bool = False,
        editable: bool = True,
        unit: str = "users",
        event: str = "converted",
        also: Mapping[str, Any] | None = None,
        formula: str = "r2",
    ) -> None:
        lists = _lists_of(source)
        editor = EditorView(
            unit, event, hold_rate, presets=not lists, parts=parts, editable=editable
        )
        bar = BarView.checked(also, formula=formula)
        views = mounted(heap_by_default(source), ("FunnelEditor", editor), ("SpectrumBar", bar))
        super().__init__([*lists, *views])

    @classmethod
    def from_table(
        cls,
        table: Any,
        by: str | Sequence[str] | None = None,
        outcome: str | None = None,
        *,
        users: str | None = None,
        success: Any = None,
        count: str | bool | None = None,
        user: str | None = None,
        upload: bool = False,
        **options: Any,
    ) -> FunnelLab:
        """A lab with the lists of a `ColumnPicker`. `options` are the lab's own."""
        from fitwidgets.views.controls.column_picker import ColumnPicker

        if outcome is None:
            raise TypeError("outcome must name the column that says who converted.")
        counting: Any = {"users": users, "success": success, "count": count, "user": user}
        picker = ColumnPicker(table, outcome=outcome, by=by, upload=upload, **counting)
        # The words of this table would be wrong for a student's own.
        words = {"unit": "cases", "event": "yes"} if upload else words_for(outcome, **counting)
        return cls(picker, **{**words, **options})
