"""Predictors to tick on and off, with the three scores that they move."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from fitwidgets.core import checks
from fitwidgets.regression.multiple import MultipleRegression
from fitwidgets.views.host.widget import Host, mounted
from fitwidgets.views.predictors.gains import STYLES, GainsView
from fitwidgets.views.predictors.plot import PredictedView, colourable
from fitwidgets.views.spectrum.bar import BarView


def _penguins() -> MultipleRegression:
    from fitwidgets.datasets import penguins

    x = ["flipper_length_mm", "bill_length_mm", "bill_depth_mm", "species", "sex"]
    return MultipleRegression.from_table(penguins(), x, "body_mass_g", use=x[:1])


class PredictorLab(Host):
    """Tick predictors on and off, add junk, and watch R², adjusted R² and held-out R².

    Parameters
    ----------
    source : a Live, another view or a MultipleRegression. By default, the penguins' body mass.
    beside : the second picture. "adds" is what each predictor adds to the others, "steps" is the
        three scores as predictors join one at a time, and "none" leaves it out.
    colour : a categorical predictor to colour the points by.
    junk : False leaves out the button that adds junk columns.
    """

    def __init__(
        self, source: Any = None, *, beside: str = "adds", colour: str = "", junk: bool = True
    ) -> None:
        views = mounted(
            _penguins() if source is None else source,
            ("PredictorLab", PredictedView(colour, junk)),
            ("PredictorLab", GainsView(checks.one_of("picture", beside, STYLES))),
            ("SpectrumBar", BarView.checked(fresh=True, adjusted=True)),
        )
        if colour:
            checks.one_of("predictor to colour by:", colour, colourable(views[0].live.value))
        super().__init__(views)

    @classmethod
    def from_table(cls, table: Any, x: str | Iterable[str], y: str, **options: Any) -> PredictorLab:
        """A lab on these columns of a table, with the first of `x` ticked."""
        many = MultipleRegression.from_table(table, x, y)
        return cls(many.replace(use=many.use[:1]), **options)
