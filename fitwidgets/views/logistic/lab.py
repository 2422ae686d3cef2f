"""An S-curve to drag over yes/no points, with its place on the bar."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from fitwidgets import presets
from fitwidgets.core import checks
from fitwidgets.core.live import checked_parts
from fitwidgets.views.host.widget import Host, mounted
from fitwidgets.views.logistic.measures import MeasuresView
from fitwidgets.views.logistic.plot import MOST_BINS, CurveView
from fitwidgets.views.spectrum.bar import BarView


class LogisticLab(Host):
    """Drag an S-curve's midpoint and steepness, and race the best fit.

    With several predictors, or a categorical one, the points are placed by the model's log-odds,
    and there is no curve to drag.

    Parameters
    ----------
    source : a Live, another view or a LogisticRegression. By default, `presets.EXAM`.
    my_curve : starts a curve of the student's own.
    hide : "fit", "truth" or both, to keep back until they are revealed.
    losses : draws each person's miss, and under the plot their loss.
    bins : draws the observed rate in this many ranges of x.
    measures : lists five kinds of pseudo-R² beside the plot.
    fresh : adds the held-out score to the bar.
    """

    def __init__(
        self,
        source: Any = None,
        *,
        my_curve: bool = True,
        hide: Iterable[str] = (),
        losses: bool = True,
        bins: int = 0,
        measures: bool = False,
        fresh: bool = False,
    ) -> None:
        hidden = tuple(sorted(checked_parts(hide)))
        plot = CurveView(my_curve, hidden, losses, checks.whole_number("bins", bins, 0, MOST_BINS))
        super().__init__(
            mounted(
                presets.EXAM if source is None else source,
                ("LogisticLab", plot),
                ("LogisticLab", MeasuresView(measures)),
                ("SpectrumBar", BarView.checked(fresh=bool(fresh))),
            )
        )
