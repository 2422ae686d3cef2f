"""A bqplot figure that takes the place of a lab's picture."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from fitwidgets.core import checks
from fitwidgets.core.live import checked_parts
from fitwidgets.views.figure.drawing import Drawing
from fitwidgets.views.figure.view import MODES, FigureView
from fitwidgets.views.host.widget import Host, mounted


class RegressionFigure(Host):
    """A fit as a bqplot figure in the data's own units. Brushing a range of x refits on it.

    Parameters
    ----------
    source : a Live, another view, a ColumnPicker, or a Regression or Simulation. A range of a
        Simulation is a Regression on the same sample; **Whole range** brings the simulation back.
    mode : what dragging does at first. "points" moves the points of a small Regression, and shows
        tooltips; "range" brushes; "pan" pans and zooms. By default "points" if they can be moved,
        else "range".
    hide : "fit", "truth" or both, to keep back from the whole lab until they are revealed.
    height : of the picture, in pixels.
    """

    def __init__(
        self,
        source: Any,
        *,
        mode: str | None = None,
        hide: Iterable[str] = (),
        height: int | None = None,
    ) -> None:
        view = FigureView(
            None if mode is None else checks.one_of("mode", mode, MODES),
            tuple(sorted(checked_parts(hide))),
            None if height is None else checks.whole_number("height", height, 150, 2000),
        )
        [mount] = mounted(source, ("RegressionFigure", view))
        mount.guest = self._drawing = Drawing(mount)
        lists = source.mounts if getattr(source, "picks_columns", False) else ()
        super().__init__([*lists, mount])

    @property
    def figure(self) -> Any:
        """The `bqplot.Figure`. Marks that you add to it stay there."""
        # It may be shown by itself, and its style sheet reaches the browser with this widget.
        _ = self.model_id
        return self._drawing.widget

    @property
    def scales(self) -> dict[str, Any]:
        """The figure's "x" and "y" scales, for a mark of your own."""
        return dict(self._drawing.parts.scales)
