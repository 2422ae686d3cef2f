"""Least-squares polynomials in a basis that is orthogonal on the data's own x values."""

from __future__ import annotations

import math

import numpy as np

from fitwidgets.core.checks import Floats

# How far rounding errors may have been magnified before they must be cleaned out.
_TOLERABLE_GROWTH = 1e4


def model_name(degree: int) -> str:
    names = ("constant fit", "line", "quadratic", "cubic")
    return names[degree] if degree < len(names) else f"degree {degree}"


class UnsupportedDegreeError(ValueError):
    """The x values allow no polynomial above degree `supported`."""

    supported: int


def _unsupported(degree: int, supported: int, cause: str) -> UnsupportedDegreeError:
    curve = "A line (degree 1)" if degree == 1 else f"A curve of degree {degree}"
    advice = f" They allow degree {supported} at most." if supported else ""
    error = UnsupportedDegreeError(
        f"{curve} needs {degree + 1} different x values, but {cause}.{advice}"
    )
    error.supported = supported
    return error


class PolynomialBasis:
    """Polynomials of degree 1 to `degree`, orthogonal on x to each other and to a constant.

    Each is x times the last, less its overlap with the earlier ones, on x scaled to [−1, 1]. Powers
    of x never appear, so a high degree or a large offset loses no digits, and one basis serves
    every lower degree.
    """

    def __init__(self, x: Floats, degree: int) -> None:
        self.low, self.high = float(x.min()), float(x.max())
        _require_support(x, degree, varies=self.low < self.high)
        scaled = self._scale(x)
        # The rows are left unnormalised, which saves a pass over the data for each.
        self._rows, self._squares = np.empty((degree, len(x))), np.empty(degree)
        # Per degree, how much of the constant and of each lower degree was removed.
        self._removed = np.zeros((degree, degree))
        scratch, growth, last_square = np.empty(len(x) * (degree > 1)), 1.0, float(len(x))
        for k, row in enumerate(self._rows):
            np.multiply(scaled, self._rows[k - 1] if k else 1.0, out=row)
            # In exact arithmetic only the last two overlap, and the earlier by a known amount.
            if k:
                self._remove(k, k, np.einsum("i,i", row, self._rows[k - 1]) / last_square, scratch)
                self._remove(
                    k, k - 1, last_square / (self._squares[k - 2] if k > 1 else len(x)), scratch
                )
            else:
                self._remove(k, 0, float(row.sum()) / len(x), scratch)
            square = float(np.einsum("i,i", row, row))
            growth *= 2 * math.sqrt(last_square / square) if square else math.inf
            if growth > _TOLERABLE_GROWTH:
                square = self._remove_rounding(k, scratch)
            if square < 1e-26 * last_square or square < 1e-290:
                raise _unsupported(degree, k, "these lie so close together that some count as one")
            self._squares[k] = last_square = square
        self._fragile_x = x if growth > _TOLERABLE_GROWTH else None

    def _remove(self, k: int, lower_degree: int, amount: float, scratch: Floats) -> None:
        row = self._rows[k]
        row -= (
            np.multiply(self._rows[lower_degree - 1], amount, out=scratch)
            if lower_degree
            else amount
        )
        self._removed[k, lower_degree] += amount

    def _remove_rounding(self, k: int, scratch: Floats) -> float:
        """Takes out every overlap that rounding has let in, twice. Returns the sum of squares."""
        row = self._rows[k]
        for _ in range(2):
            self._remove(k, 0, float(row.sum()) / len(row), scratch)
            if k:
                overlaps = self.coefficients(row, k)
                row -= np.einsum("k,ki->i", overlaps, self._rows[:k], out=scratch)
                self._removed[k, 1 : k + 1] += overlaps
        return float(np.einsum("i,i", row, row))

    def _scale(self, x: Floats) -> Floats:
        half_width = self.high / 2 - self.low / 2
        scaled = x - (self.low + half_width)
        scaled /= half_width or 1.0
        return scaled

    def coefficients(self, centred: Floats, degree: int) -> Floats:
        """The least-squares coefficients for y less its mean. Leading axes are samples."""
        return np.asarray(
            np.einsum("...i,ki->...k", centred, self._rows[:degree]) / self._squares[:degree]
        )

    def fitted(self, coefficients: Floats) -> Floats:
        """The polynomial at the x values that the basis was built on."""
        return np.asarray(
            np.einsum("...k,ki->...i", coefficients, self._rows[: coefficients.shape[-1]])
        )

    def orthonormal(self, degree: int) -> Floats:
        """The constant and each polynomial as rows of length 1."""
        n = self._rows.shape[1]
        scaled = self._rows[:degree] / np.sqrt(self._squares[:degree, None])
        return np.vstack([np.full(n, n**-0.5), scaled])

    def leverage(self, degree: int) -> Floats:
        rows = self._rows[:degree]
        total = np.einsum("ki,ki,k->i", rows, rows, 1 / self._squares[:degree])
        return np.asarray(np.minimum(total + 1 / rows.shape[1], 1))

    def powers_about(self, origin: float, unit: float, coefficients: Floats) -> Floats:
        """The same polynomial in powers of (x − origin)/unit, the constant first."""
        shift = self._scale(np.array([origin]))[0]
        stretch = unit / (self.high / 2 - self.low / 2 or 1.0)
        rows = np.zeros((len(coefficients) + 1,) * 2)
        rows[0, 0] = 1
        for k in range(len(coefficients)):
            rows[k + 1] = shift * rows[k] - self._removed[k, : k + 1] @ rows[: k + 1]
            rows[k + 1, 1:] += stretch * rows[k, :-1]
        return coefficients @ rows[1:]

    def evaluate(self, coefficients: Floats, x: Floats) -> Floats:
        """The polynomial at any x."""
        scaled, rows = self._scale(x), np.ones((len(coefficients) + 1, len(x)))
        for k in range(len(coefficients)):
            rows[k + 1] = scaled * rows[k] - self._removed[k, : k + 1] @ rows[: k + 1]
        heights = coefficients @ rows[1:]
        if self._fragile_x is not None:
            # At a far outlier the recurrence cancels huge terms, but there the answer is known.
            order = np.argsort(self._fragile_x)
            nearest = order[
                np.searchsorted(self._fragile_x, x, sorter=order).clip(max=len(order) - 1)
            ]
            known = self._fragile_x[nearest] == x
            heights[known] = coefficients @ self._rows[: len(coefficients), nearest[known]]
        return heights


def _require_support(x: Floats, degree: int, varies: bool) -> None:
    # Sorting all of x would cost more than the fit, and a glance nearly always settles it.
    if degree == 0 or (degree == 1 and varies) or len(set(x[:64].tolist())) > degree:
        return
    distinct = len(np.unique(x))
    if distinct <= degree:
        have = "all have the same x" if distinct == 1 else f"have only {distinct}"
        raise _unsupported(degree, distinct - 1, f"these points {have}")
