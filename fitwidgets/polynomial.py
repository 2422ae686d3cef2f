"""Least-squares polynomials in a basis that is orthogonal on the data's own x values."""

from __future__ import annotations

import math

import numpy as np

from fitwidgets.checks import Floats


class PolynomialBasis:
    """Polynomials of degree 1 to `degree`, orthogonal on x to each other and to a constant.

    Built by the Arnoldi process on x scaled to [−1, 1]. Powers of x never appear, so a high degree
    or a large offset loses no digits, and one basis serves every lower degree.
    """

    def __init__(self, x: Floats, degree: int) -> None:
        self.low, self.high = float(x.min()), float(x.max())
        _require_support(x, degree, varies=self.low < self.high)
        scaled = self._scale(x)
        self._rows = np.empty((degree, len(x)))
        # Per degree: the mean removed, the overlaps with lower degrees removed, and the divisor.
        self._recurrence: list[tuple[float, Floats, float]] = []
        for k, row in enumerate(self._rows):
            np.multiply(scaled, self._rows[k - 1] if k else 1.0, out=row)
            mean, overlaps = 0.0, np.zeros(k)
            before = math.inf
            # A second pass is needed only when the first cancelled most of the row.
            for _ in range(2):
                before = min(before, float(row @ row))
                shift = float(row.sum()) / len(x)
                row -= shift
                mean += shift
                if k:
                    overlap = self._rows[:k] @ row / len(x)
                    row -= overlap @ self._rows[:k]
                    overlaps += overlap
                after = float(row @ row)
                if after > before / 100:
                    break
            size = math.sqrt(after / len(x))
            if size < 1e-13:
                raise ValueError(
                    f"degree is {degree}, but the x values lie so close together that they "
                    f"support degree {k} at most."
                )
            row *= 1 / size
            self._recurrence.append((mean, overlaps, size))

    def _scale(self, x: Floats) -> Floats:
        half_width = self.high / 2 - self.low / 2
        scaled = x - (self.low + half_width)
        scaled /= half_width or 1.0
        return scaled

    def coefficients(self, centred: Floats, degree: int) -> Floats:
        """The least-squares coefficients for y less its mean. Leading axes are samples."""
        return centred @ self._rows[:degree].T / self._rows.shape[1]

    def fitted(self, coefficients: Floats) -> Floats:
        """The polynomial at the x values that the basis was built on."""
        if coefficients.shape == (1,):  # A plain product is several times faster than matmul.
            return np.asarray(coefficients[0] * self._rows[0])
        return coefficients @ self._rows[: coefficients.shape[-1]]

    def evaluate(self, coefficients: Floats, x: Floats) -> Floats:
        """The polynomial at any x."""
        scaled = self._scale(x)
        rows = np.empty((len(coefficients), len(x)))
        for k, (mean, overlaps, size) in enumerate(self._recurrence[: len(coefficients)]):
            rows[k] = (scaled * (rows[k - 1] if k else 1.0) - mean - overlaps @ rows[:k]) / size
        return coefficients @ rows


def _require_support(x: Floats, degree: int, varies: bool) -> None:
    # Sorting all of x would cost more than the fit, and a glance nearly always settles it.
    if degree == 0 or (degree == 1 and varies) or len(set(x[:64].tolist())) > degree:
        return
    distinct = len(np.unique(x))
    if distinct <= degree:
        values = "one distinct x supports" if distinct == 1 else f"{distinct} distinct x support"
        raise ValueError(f"degree is {degree}, but {values} degree {distinct - 1} at most.")
