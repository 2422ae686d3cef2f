"""A fit for each group of points, which can run against the fit to them all."""

from __future__ import annotations

import numpy as np

from fitwidgets import metrics
from fitwidgets.core.checks import Floats
from fitwidgets.metrics import Spectrum
from fitwidgets.regression.columns import Mask
from fitwidgets.regression.least_squares import LeastSquares
from fitwidgets.regression.points import Points


class GroupFit:
    """One group's polynomial, of a lower degree if the group has too few different x values."""

    def __init__(self, points: Points, members: Mask, degree: int) -> None:
        self.members, self._points = members, points
        used = members & points.used
        self._solved = LeastSquares.as_high_as_possible(
            points.positions[used], points.heights[used], degree
        )
        self.degree = self._solved.highest
        self.extent = self._solved.basis.low, self._solved.basis.high

    def curve(self, positions: Floats) -> Floats:
        return self._solved.mean + self._solved.above_mean(positions, self.degree)

    @property
    def residuals(self) -> Floats:
        """Of every member, used or not."""
        x, y = self._points.positions[self.members], self._points.heights[self.members]
        return self._solved.errors_at(x, y, self.degree)

    @property
    def slope(self) -> float:
        return self._solved.slope(self.degree)

    @property
    def r(self) -> float:
        return metrics.correlation(self._solved.x, self._solved.y)

    @property
    def equation(self) -> str:
        return self._solved.equation(self._points.equation_names, self.degree)

    @property
    def spectrum(self) -> Spectrum:
        """Within the group: against its own mean."""
        return metrics.squared_error_spectrum(
            self._solved.centred,
            self._solved.residuals(self.degree),
            y_transform=self._points.transform[1],
        )

    def __repr__(self) -> str:
        return f"GroupFit({self.equation!r}, n={len(self._solved.y)})"


def fit_each_group(points: Points, degree: int) -> dict[str, GroupFit]:
    members = {name: points.group_codes == code for code, name in enumerate(points.group_names)}
    return {
        name: GroupFit(points, np.asarray(mask), degree)
        for name, mask in members.items()
        if (mask & points.used).any()
    }
