"""Every polynomial up to one degree through bare arrays, and the refits that test them."""

from __future__ import annotations

import numpy as np

from fitwidgets import metrics
from fitwidgets.core.checks import Floats
from fitwidgets.regression import equation
from fitwidgets.regression.polynomial import PolynomialBasis, UnsupportedDegreeError

# Below this, a shortcut has lost half its digits, and the fit is made again from the start.
FRAGILE = 1e-7


class LeastSquares:
    def __init__(self, x: Floats, y: Floats, highest: int) -> None:
        self.x, self.y = x, y
        self.basis = PolynomialBasis(x, highest)
        self.centred = metrics.deviations(y)
        self.weights = self.basis.coefficients(self.centred, highest)
        self.mean = float(y[0] - self.centred[0])

    @classmethod
    def as_high_as_possible(cls, x: Floats, y: Floats, highest: int) -> LeastSquares:
        try:
            return cls(x, y, highest)
        except UnsupportedDegreeError as refusal:
            return cls.as_high_as_possible(x, y, refusal.supported)

    @property
    def highest(self) -> int:
        return len(self.weights)

    def explained(self, degree: int) -> Floats:
        """The fitted values less the mean."""
        return self.basis.fitted(self.weights[:degree])

    def residuals(self, degree: int) -> Floats:
        fitted = self.explained(degree)
        return np.subtract(self.centred, fitted, out=fitted)

    def above_mean(self, x: Floats, degree: int) -> Floats:
        return self.basis.evaluate(self.weights[:degree], x)

    def errors_at(self, x: Floats, y: Floats, degree: int) -> Floats:
        """y less the fit at any points, keeping the digits of a large offset."""
        return np.asarray((y - self.y[0]) + self.centred[0] - self.above_mean(x, degree))

    def powers_about(self, origin: float, unit: float, degree: int) -> Floats:
        """The coefficient of each power of (x − origin)/unit, the constant first."""
        coefficients = self.basis.powers_about(origin, unit, self.weights[:degree])
        coefficients[0] += self.mean
        return coefficients

    def slope(self, degree: int) -> float:
        if degree > 1:
            raise ValueError(
                f"Only a straight line has one slope, and this fit has degree {degree}. "
                "See its coefficients."
            )
        return float(self.powers_about(0.0, 1.0, 1)[1]) if degree else 0.0

    def equation(self, names: tuple[str, str], degree: int) -> str:
        return equation.polynomial(
            names,
            lambda origin, unit: self.powers_about(origin, unit, degree),
            (self.basis.low, self.basis.high),
            metrics.root_mean_square(self.centred),
        )

    def held_out_errors(self, degree: int) -> Floats:
        """Each point's error when it is left out of the fit; NaN if no such fit exists."""
        free = 1 - self.basis.leverage(degree)
        errors = self.residuals(degree) / np.maximum(free, FRAGILE)
        for point in np.flatnonzero(free < FRAGILE).tolist():
            if len(self.x) <= degree + 1:
                return np.full(len(self.x), np.nan)
            try:
                others = LeastSquares(np.delete(self.x, point), np.delete(self.y, point), degree)
            except UnsupportedDegreeError:
                errors[point] = np.nan
                break
            errors[point] = others.errors_at(self.x[[point]], self.y[[point]], degree)[0]
        return errors

    def refitted_r2(self, counts: Floats, degree: int) -> Floats:
        """The R² of a new fit to each row of `counts`, which says how often each point is used."""
        y = self.centred / metrics.unit_for(self.centred)
        rows = self.basis.orthonormal(degree)
        gram = np.stack([(counts * row) @ rows.T for row in rows], axis=1)
        overlaps, squares = (counts * y) @ rows.T, counts @ y**2
        about_mean = squares - overlaps[:, 0] ** 2
        sound = (np.linalg.eigvalsh(gram)[:, 0] > FRAGILE) & (about_mean > FRAGILE * squares)
        weights = np.linalg.solve(gram[sound], overlaps[sound, :, None])[..., 0]
        left = squares[sound] - (weights * overlaps[sound]).sum(axis=1)
        scores = np.empty(len(counts))
        scores[sound] = np.clip(1 - left / about_mean[sound], 0, 1)
        for sample in np.flatnonzero(~sound).tolist():
            picks = np.repeat(np.arange(len(y)), counts[sample].astype(np.intp))
            fit = self.as_high_as_possible(self.x[picks], self.y[picks], degree)
            scores[sample] = metrics.squared_error_spectrum(fit.centred, fit.residuals(degree)).r2
        return scores
