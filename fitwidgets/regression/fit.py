"""A least-squares polynomial through points, with its place on the spectrum."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fitwidgets import metrics
from fitwidgets.core import checks
from fitwidgets.core.checks import Floats
from fitwidgets.core.frozen import Value
from fitwidgets.core.limits import MAX_DEGREE, MAX_POINTS
from fitwidgets.metrics import Spectrum
from fitwidgets.regression.polynomial import PolynomialBasis

TrueFunction = Callable[[Any], Any]
MY_LINE = "my line"
_DAY = np.timedelta64(1, "D")


def model_name(degree: int) -> str:
    names = ("constant fit", "line", "quadratic", "cubic")
    return names[degree] if degree < len(names) else f"degree {degree}"


def true_values(truth: TrueFunction, x: NDArray[Any]) -> Floats:
    """The true function at x, with NaN or inf wherever it has no value."""
    with np.errstate(all="ignore"):
        try:
            values = truth(x)
        except (TypeError, ValueError):
            # Such as math.log, or a function with an `if`: it takes one number at a time.
            try:
                values = [truth(each) for each in x]
            except (ArithmeticError, ValueError) as error:
                raise ValueError(f"truth fails between {x.min()} and {x.max()}: {error}") from error
    array = np.asarray(values)
    if array.dtype.kind not in "biuf" or array.shape not in ((), x.shape, (len(x), 1)):
        raise ValueError("truth must return one real number for each x.")
    return np.broadcast_to(array.astype(np.float64, copy=False).ravel(), x.shape)


def finite_true_values(truth: TrueFunction, x: NDArray[Any]) -> Floats:
    values = true_values(truth, x)
    finite = np.isfinite(values)
    if not finite.all():
        raise ValueError(
            f"truth has no finite value at x = {x[finite.argmin()]}. "
            "Keep x (or x_range) where it has one."
        )
    return values


class Regression(Value):
    """The best polynomial of one degree through (x, y). Rows with a gap are left out.

    `truth` is the true function, or "replicates" to estimate the noise from repeated x values.
    `compare` lists other degrees to fit beside it. `my_line` is a student's own line, given by its
    heights at the smallest and the largest x.

    >>> fit = Regression([1, 2, 3, 4], [1, 2, None, 5])
    >>> round(fit.spectrum.r2, 4), fit.dropped
    (0.9918, 1)
    """

    _ARGUMENTS = ("degree", "truth", "compare", "my_line", "names", "dropped", "x", "y")

    x: NDArray[Any]
    y: Floats
    positions: Floats
    """x as numbers: x itself, or for dates the days since the first."""
    degree: int
    truth: TrueFunction | Literal["replicates"] | None
    compare: tuple[int, ...]
    my_line: tuple[float, float] | None
    names: tuple[str, str]
    dropped: int
    spectrum: Spectrum
    _basis: PolynomialBasis
    _centred: Floats
    _coefficients: Floats
    _residuals: dict[str, Floats]

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        degree: int = 1,
        truth: TrueFunction | Literal["replicates"] | None = None,
        *,
        compare: Iterable[int] = (),
        my_line: tuple[float, float] | None = None,
        names: tuple[str, str] = ("x", "y"),
        dropped: int = 0,
    ) -> None:
        degree = checks.whole_number("degree", degree, 0, MAX_DEGREE)
        if not isinstance(compare, Iterable):
            raise TypeError(f"compare must be a list of degrees, such as [2], not {compare!r}.")
        others = tuple(sorted({checks.whole_number("compare", d, 0, MAX_DEGREE) for d in compare}))
        if not (truth is None or callable(truth) or str(truth) == "replicates"):
            raise TypeError(f'truth must be a function, "replicates" or None, not {truth!r}.')
        if my_line is not None:
            left, right = checks.pair("my_line", my_line, "(left height, right height)")
            my_line = (checks.number("my_line", left), checks.number("my_line", right))
        xs, ys, missing = _complete_rows(x, y)
        positions = (xs - xs.min()) / _DAY if xs.dtype.kind == "M" else xs
        self._store(
            x=xs,
            y=ys,
            positions=positions,
            degree=degree,
            truth=truth,
            compare=others,
            my_line=my_line,
            names=tuple(map(str, checks.pair("names", names, "(x name, y name)"))),
            dropped=checks.whole_number("dropped", dropped, 0, 2**53) + missing,
            _basis=PolynomialBasis(positions, max((degree, *others))),
            _centred=metrics.deviations(ys),
        )
        coefficients = self._basis.coefficients(self._centred, max((degree, *others)))
        self._store(_coefficients=coefficients)
        self._store(_residuals=self._all_residuals())
        self._store(spectrum=self.models[self.name])

    @classmethod
    def from_table(
        cls,
        table: Any,
        x: str,
        y: str,
        degree: int = 1,
        truth: TrueFunction | Literal["replicates"] | None = None,
        *,
        count: str | None = None,
    ) -> Regression:
        """Fits two columns of a table or data frame. `count` names a column of repeats."""
        from fitwidgets.tables import regression_columns

        xs, ys = regression_columns(table, x, y, count)
        return cls(xs, ys, degree, truth, names=(x, y))

    def to_csv(self) -> str:
        """The points as CSV text that `read_table` and `from_table` read back."""
        from fitwidgets.tables import write_csv

        x_name, y_name = self.names
        return write_csv({x_name: self.x, y_name + " (y)" * (x_name == y_name): self.y})

    @property
    def name(self) -> str:
        """What the fitted model is called: "line", "quadratic" and so on."""
        return model_name(self.degree)

    @property
    def degrees(self) -> dict[str, int]:
        """The degree of each fitted model by name, the main one first."""
        return {model_name(degree): degree for degree in (self.degree, *self.compare)}

    @property
    def extent(self) -> tuple[float, float]:
        """The smallest and the largest of `positions`."""
        return self._basis.low, self._basis.high

    @property
    def mean(self) -> float:
        """The mean of y: the constant model's one prediction."""
        return float(self.y[0] - self._centred[0])

    @property
    def residuals(self) -> Floats:
        """y minus the fitted values."""
        return self._residuals[self.name]

    @property
    def rmse(self) -> float:
        return metrics.root_mean_square(self.residuals)

    @property
    def mad(self) -> float:
        return metrics.mean_absolute(self.residuals)

    @property
    def my_spectrum(self) -> Spectrum | None:
        """The spectrum of `my_line`, if there is one."""
        return self.models.get(MY_LINE)

    def residuals_of(self, model: str) -> Floats:
        """The residuals of any of `models`, or of "constant"."""
        return self._centred if model == "constant" else self._residuals[model]

    @cached_property
    def models(self) -> dict[str, Spectrum]:
        """The spectrum of each fitted degree and of `my_line`, by name."""
        noise = [self.y - finite_true_values(self.truth, self.x)] if callable(self.truth) else []
        mine = [self._residuals[MY_LINE]] if self.my_line else []
        unit = metrics.unit_for(self._centred, *noise, *mine)
        true, source = None, ""
        if noise:
            true, source = metrics.mean_square(noise[0], unit), "known function"
        elif self.truth:
            true = metrics.pure_error_variance(self.positions, self.y, unit)
            source = "estimated from replicates"
        constant = metrics.mean_square(self._centred, unit)
        spectra = {}
        for name, residuals in self._residuals.items():
            loss = metrics.mean_square(residuals, unit)
            # A least-squares fit includes the constant, so only rounding could put it behind.
            if name != MY_LINE:
                loss = min(loss, constant)
            spectra[name] = Spectrum(constant, loss, true, true_source=source, unit=unit)
        return spectra

    def _all_residuals(self) -> dict[str, Floats]:
        residuals = {}
        for name, degree in self.degrees.items():
            fitted = self._basis.fitted(self._coefficients[:degree])
            residuals[name] = np.subtract(self._centred, fitted, out=fitted)
        if self.my_line:
            # Measured from the mean, so that a line lying on it scores exactly 0.
            residuals[MY_LINE] = self._centred - self.my_line_at(self.positions, above=self.mean)
        for each in residuals.values():
            each.setflags(write=False)
        return residuals

    def predict(self, x: ArrayLike) -> Any:
        """The fitted model at x: a number for a number, an array for an array."""
        single = np.ndim(x) == 0
        new = checks.column("x", [x] if single else x, dates=True)
        if (new.dtype.kind == "M") != (self.x.dtype.kind == "M"):
            kind = "dates" if self.x.dtype.kind == "M" else "numbers"
            raise TypeError(f"x must hold {kind}, like the x of the fit.")
        predicted = self.curve((new - self.x.min()) / _DAY if new.dtype.kind == "M" else new)
        return float(predicted[0]) if single else predicted

    def curve(self, positions: Floats, degree: int | None = None) -> Floats:
        """The fit of `degree` (one of `degrees`; by default the main one) at `positions`."""
        degree = self.degree if degree is None else degree
        return self.mean + self._basis.evaluate(self._coefficients[:degree], positions)

    def my_line_at(self, positions: Floats, above: float = 0.0) -> Floats:
        """The height of `my_line` at `positions`, measured from `above`."""
        assert self.my_line
        (left, right), (low, high) = self.my_line, self.extent
        return (left - above) + (right - left) * ((positions - low) / (high - low or 1.0))

    def x_at(self, positions: Floats) -> NDArray[Any]:
        """`positions` as x values again."""
        if self.x.dtype.kind != "M":
            return positions
        return np.asarray(self.x.min() + np.round(positions * 86_400e6).astype("timedelta64[us]"))

    def __repr__(self) -> str:
        return f"Regression(n={len(self.y)}, degree={self.degree}, r2={self.spectrum.r2:.6g})"


def _complete_rows(x: Any, y: Any) -> tuple[NDArray[Any], Floats, int]:
    checks.require_aligned(x=x, y=y)
    for name, values in (("x", x), ("y", y)):
        if getattr(values, "ndim", 1) and hasattr(values, "__len__") and len(values) > MAX_POINTS:
            raise ValueError(f"{name} has {len(values):,} values; the limit is {MAX_POINTS:,}.")
    xs, ys = checks.column("x", x, dates=True), checks.column("y", y)
    checks.require_same_length(x=xs, y=ys)
    if xs.dtype.kind == "M" and np.datetime_data(xs.dtype)[0] in "YM":
        xs = xs.astype("datetime64[D]")
    missing = np.isnan(xs) | np.isnan(ys)
    dropped = int(np.count_nonzero(missing))
    if dropped:
        xs, ys = xs[~missing], ys[~missing]
    if not len(ys):
        raise ValueError("x and y have no complete row. Give at least one point.")
    return xs, ys, dropped
