"""A least-squares polynomial through points, with its place on the spectrum."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterable
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from fitwidgets import metrics
from fitwidgets.core import checks
from fitwidgets.core.checks import Floats
from fitwidgets.core.limits import MAX_DEGREE
from fitwidgets.metrics import Spectrum
from fitwidgets.regression import equation, sampling, transforms
from fitwidgets.regression.by_group import GroupFit, fit_each_group
from fitwidgets.regression.least_squares import LeastSquares
from fitwidgets.regression.points import Points
from fitwidgets.regression.polynomial import UnsupportedDegreeError, model_name
from fitwidgets.regression.transforms import Transforms
from fitwidgets.regression.truth import EvaluatedTruth, TrueFunction

MY_LINE = "my line"


class Regression(Points):
    """The best polynomial of one degree through (x, y). Rows with a gap are left out.

    truth: the true function, or "replicates" to estimate the noise from repeated x values.
    transform: of x and of y, each None, "log" or "sqrt". The fit is made and scored on that scale.
    compare: other degrees to fit beside it.
    my_line: a student's own line, as its heights at the smallest and the largest x.
    window: (low, high). Only points with x in this range are fitted and scored.
    holdout: the share of points kept out of the fit, for `test_spectrum`.
    resamples: how many bootstrap samples to refit, for `spread`.
    seed: chooses the points held back, and the bootstrap samples.
    groups: a label for each point. Each group gets a fit of its own as well.

    >>> fit = Regression([1, 2, 3, 4], [1, 2, None, 5])
    >>> round(fit.spectrum.r2, 4), fit.dropped, fit.equation
    (0.9918, 1, 'y = −0.5 + 1.3571 × x')
    """

    _ARGUMENTS = ("degree", "truth", "compare", "my_line", "resamples", *Points._ARGUMENTS)

    degree: int
    truth: TrueFunction | Literal["replicates"] | None
    true_heights: Floats | None
    """The true function at each point, on the scale of `heights`."""
    compare: tuple[int, ...]
    my_line: tuple[float, float] | None
    resamples: int
    spectrum: Spectrum
    _truth: EvaluatedTruth | None
    _solved: LeastSquares
    _residuals: dict[str, Floats]

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        degree: int = 1,
        truth: TrueFunction | EvaluatedTruth | Literal["replicates"] | None = None,
        *,
        transform: Transforms | None = transforms.NONE,
        compare: Iterable[int] = (),
        my_line: tuple[float, float] | None = None,
        window: Any = None,
        holdout: float = 0.0,
        resamples: int = 0,
        seed: int = 0,
        groups: Any = None,
        names: tuple[str, str] = ("x", "y"),
        dropped: int = 0,
    ) -> None:
        degree = checks.whole_number("degree", degree, 0, MAX_DEGREE)
        if not isinstance(compare, Iterable):
            raise TypeError(f"compare must be a list of degrees, such as [2], not {compare!r}.")
        others = tuple(sorted({checks.whole_number("compare", d, 0, MAX_DEGREE) for d in compare}))
        if my_line is not None:
            left, right = checks.pair("my_line", my_line, "(left height, right height)")
            my_line = (checks.number("my_line", left), checks.number("my_line", right))
        super().__init__(
            x,
            y,
            transform=transform,
            holdout=holdout,
            seed=seed,
            window=window,
            groups=groups,
            names=names,
            dropped=dropped,
        )
        self._store(
            degree=degree,
            compare=others,
            my_line=my_line,
            resamples=sampling.checked_resamples(resamples, len(self.y)),
            _solved=self._solve(max((degree, *others))),
            **self._checked_truth(truth),
        )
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
        by: str | None = None,
        **settings: Any,
    ) -> Regression:
        """Fits two columns of a table or data frame.

        `count` names a column of repeats, and `by` one of groups that each get a fit as well.
        `settings` are the constructor's keywords.
        """
        from fitwidgets.regression import tabular
        from fitwidgets.tables import regression_columns

        xs, ys = regression_columns(table, x, y, count)
        if by is not None:
            found = tabular.read(table, [x, by], y, categorical=by, count=count).expanded()
            (xs, settings["groups"]), ys = found.x.values(), found.y
        return cls(xs, ys, degree, truth, **{"names": (x, y), **settings})

    def replace(self, **changes: Any) -> Self:
        """A copy with some arguments changed. A new scale of y lays `my_line` on the new mean."""
        if self._truth:
            changes.setdefault("truth", self._truth)
        rescaled = transforms.checked(changes.get("transform", self.transform))[1]
        if self.my_line and "my_line" not in changes and rescaled != self.transform[1]:
            moved = super().replace(**changes, my_line=None)
            return moved.replace(my_line=(moved.mean, moved.mean))
        return super().replace(**changes)

    def new_sample(self) -> Self:
        """The same points, with others held back and other bootstrap samples."""
        return self.replace(seed=sampling.next_seed(self.seed))

    # The models

    @property
    def name(self) -> str:
        """What the fitted model is called: "line", "quadratic" and so on."""
        return model_name(self.degree)

    @property
    def degrees(self) -> dict[str, int]:
        """The degree of each fitted model by name, the main one first."""
        return {model_name(degree): degree for degree in (self.degree, *self.compare)}

    @property
    def group_model(self) -> str | None:
        """The name in `models` of all the `group_fits` taken together."""
        return None if self.groups is None else f"{self.name} for each group"

    @cached_property
    def group_fits(self) -> dict[str, GroupFit]:
        """Each group's own fit, by label, if any of its points are used."""
        return fit_each_group(self, self.degree)

    @property
    def mean(self) -> float:
        """The mean height of the points used: the constant model's one prediction."""
        return self._solved.mean

    def predict(self, x: ArrayLike) -> Any:
        """The fit at x, both in the data's own units: a number for a number, else an array."""
        single = np.ndim(x) == 0
        predicted = self.y_at(self.curve(self.positions_of([x] if single else x)))  # type: ignore[arg-type]
        return float(predicted[0]) if single else predicted

    def curve(self, positions: Floats, degree: int | None = None) -> Floats:
        """The fit of `degree` (one of `degrees`; by default the main one) at `positions`."""
        degree = self.degree if degree is None else degree
        return self.mean + self._solved.above_mean(positions, degree)

    def my_line_at(self, positions: Floats, above: float = 0.0) -> Floats:
        """The height of `my_line` at `positions`, measured from `above`."""
        assert self.my_line
        (left, right), (low, high) = self.my_line, self.extent
        return (left - above) + (right - left) * ((positions - low) / (high - low or 1.0))

    def true_curve(self, positions: Floats) -> tuple[Floats, Floats]:
        """Positions and heights of the truth that was scored.

        They are the positions asked for, unless the truth exists only at the data's own x.
        """
        assert self._truth and self.true_heights is not None
        values = self._truth.elsewhere(self.x_at(positions))
        if values is not None:
            return positions, transforms.unchecked(self.transform[1], values)
        order = np.argsort(self.positions)
        count = min(len(order), max(len(positions), 2))
        shown = order[np.linspace(0, len(order) - 1, count).round().astype(np.intp)]
        return self.positions[shown], self.true_heights[shown]

    # The textbook's numbers

    @property
    def coefficients(self) -> Floats:
        """Of each power of `positions`, the constant first."""
        return self._solved.powers_about(0.0, 1.0, self.degree)

    @property
    def intercept(self) -> float:
        return float(self.coefficients[0])

    @property
    def slope(self) -> float:
        return self._solved.slope(self.degree)

    @property
    def r(self) -> float:
        """The correlation of the points used. Only for the best line is R² its square."""
        return metrics.correlation(self._solved.x, self._solved.y)

    @property
    def equation(self) -> str:
        """The fit in the columns' own names, with enough digits to reproduce it."""
        return self._solved.equation(self.equation_names, self.degree)

    @property
    def my_equation(self) -> str | None:
        if not self.my_line:
            return None
        (left, right), (low, high) = self.my_line, self.extent
        slope = (right - left) / (high - low or 1.0)
        return equation.polynomial(
            self.equation_names,
            lambda origin, unit: np.array([left + slope * (origin - low), slope * unit]),
            self.extent,
            metrics.root_mean_square(self._solved.centred) or abs(right - left),
        )

    @property
    def residuals(self) -> Floats:
        """`heights` minus the fitted values, for every point."""
        return self._residuals[self.name]

    def residuals_of(self, model: str) -> Floats:
        """The residuals of any of `models`, or of "constant"."""
        return self._residuals[model]

    @property
    def leverage(self) -> Floats:
        """How far each fitted value follows its own point, from 0 (not used) to 1."""
        leverage = np.zeros(len(self.y))
        leverage[self._rows] = self._solved.basis.leverage(self.degree)
        return leverage

    @property
    def sst(self) -> float:
        """The total sum of squares, about the mean: `sse` + `ssr`."""
        return metrics.sum_of_squares(self._solved.centred)

    @property
    def sse(self) -> float:
        """The sum of squared residuals."""
        return metrics.sum_of_squares(self.residuals[self._rows])

    @property
    def ssr(self) -> float:
        """The regression sum of squares: of the fitted values about the mean."""
        return metrics.sum_of_squares(self._solved.explained(self.degree))

    @property
    def rmse(self) -> float:
        return metrics.root_mean_square(self.residuals[self._rows])

    @property
    def mae(self) -> float:
        return metrics.mean_absolute(self.residuals[self._rows])

    mad = mae

    @property
    def adjusted_r2(self) -> float:
        return metrics.adjusted_r2(self.spectrum, len(self._solved.y), self.degree + 1)

    # Scores

    @cached_property
    def models(self) -> dict[str, Spectrum]:
        """The spectrum of each fitted degree, of the groups' fits and of `my_line`, by name."""
        spectra = self._spectra({k: each[self._rows] for k, each in self._residuals.items()})
        for name, spectrum in spectra.items():
            # A least-squares fit includes the constant, so only rounding could put it behind.
            if name != MY_LINE and spectrum.model > spectrum.constant:
                spectra[name] = dataclasses.replace(spectrum, model=spectrum.constant)
        return spectra

    @property
    def my_spectrum(self) -> Spectrum | None:
        """The spectrum of `my_line`, if there is one."""
        return self.models.get(MY_LINE)

    @cached_property
    def held_out(self) -> Spectrum:
        """Each point predicted without itself, by the constant too."""
        return self.held_out_of(self.name)

    def held_out_of(self, model: str) -> Spectrum:
        """`held_out` for any of `degrees`."""
        errors = self._solved.held_out_errors(self.degrees[model])
        if np.isnan(errors).any():
            x = self.x[self._rows][np.isnan(errors).argmax()]
            return self._undefined(
                f"the point at x = {x} has leverage 1: without it this model cannot be fitted, "
                "so there is no held-out score"
            )
        return self._spectra({"constant": self._solved.held_out_errors(0), model: errors})[model]

    @cached_property
    def test_models(self) -> dict[str, Spectrum]:
        """`models` on the points held back, against the mean of the points used."""
        if not self.holdout:
            return {}
        tested = self.held_back & self.in_window
        if not tested.any():
            return dict.fromkeys(
                self.models, self._undefined("no point in this range is held back")
            )
        return self._spectra({k: each[tested] for k, each in self._residuals.items()}, tested)

    @property
    def test_spectrum(self) -> Spectrum | None:
        """The fit's spectrum on the points held back, if `holdout` holds any."""
        return self.test_models.get(self.name)

    @cached_property
    def spread(self) -> Floats:
        """The R² that refitting gives on each bootstrap sample in which it is defined."""
        if not self.resamples:
            return np.empty(0)
        counts = sampling.bootstrap_counts(self.seed, len(self._solved.y), self.resamples)
        scores = self._solved.refitted_r2(counts, self.degree)
        return scores[~np.isnan(scores)]

    def __repr__(self) -> str:
        return f"Regression(n={len(self.y)}, degree={self.degree}, r2={self.spectrum.r2:.6g})"

    @property
    def _rows(self) -> Any:
        """`used` as an index that copies nothing when every point is."""
        return self.used if self.holdout or self.window else slice(None)

    def _solve(self, highest: int) -> LeastSquares:
        x, y = self.positions[self._rows], self.heights[self._rows]
        remedies = ["Widen the window."] if self.window else []
        remedies += ["Lower the share held back (holdout)."] if self.holdout else []
        if not len(y):
            raise ValueError(" ".join(["No point is left to fit.", *remedies]))
        try:
            return LeastSquares(x, y, highest)
        except UnsupportedDegreeError as refusal:
            raise ValueError(" ".join([str(refusal), *remedies])) from None

    def _checked_truth(self, truth: Any) -> dict[str, Any]:
        if truth is None or (isinstance(truth, str) and truth == "replicates"):
            return {"truth": truth, "_truth": None, "true_heights": None}
        if not (callable(truth) or isinstance(truth, EvaluatedTruth)):
            raise TypeError(f'truth must be a function, "replicates" or None, not {truth!r}.')
        known = EvaluatedTruth.at(truth, self.x)
        heights = transforms.apply(self.transform[1], known.values, "the true curve")
        return {"truth": known.function, "_truth": known, "true_heights": heights}

    def _all_residuals(self) -> dict[str, Floats]:
        solved, everywhere = self._solved, isinstance(self._rows, slice)
        residuals = {}
        for name, degree in {"constant": 0, **self.degrees}.items():
            at_used = solved.residuals(degree) if degree else solved.centred
            if everywhere:
                residuals[name] = at_used
            else:
                residuals[name] = solved.errors_at(self.positions, self.heights, degree)
                residuals[name][self.used] = at_used
        if self.group_model:
            # A group with no point in the fit is predicted by the fit to everybody.
            each = residuals[self.group_model] = residuals[self.name].copy()
            for group in self.group_fits.values():
                each[group.members] = group.residuals
        if self.my_line:
            # Measured from the mean, so that a line lying on it scores exactly 0.
            mine = self.my_line_at(self.positions, above=self.mean)
            residuals[MY_LINE] = residuals["constant"] - mine
        for each in residuals.values():
            each.setflags(write=False)
        return residuals

    def _spectra(self, errors: dict[str, Floats], rows: Any = None) -> dict[str, Spectrum]:
        """The spectrum of each model but "constant", from its errors at `rows` (those used)."""
        rows = self._rows if rows is None else rows
        noise = [] if self.true_heights is None else [(self.heights - self.true_heights)[rows]]
        unit = metrics.unit_for(
            *(e for k, e in errors.items() if k in ("constant", MY_LINE)), *noise
        )
        true, source = None, ""
        if noise:
            true, source = metrics.mean_square(noise[0], unit), "known function"
        elif self.truth:
            true = metrics.pure_error_variance(self.positions, self.heights, unit)
            source = "estimated from replicates"
        losses = {name: metrics.mean_square(each, unit) for name, each in errors.items()}
        constant, scale = losses.pop("constant"), self.transform[1]
        return {
            name: Spectrum(
                constant,
                loss,
                true,
                true_source=source,
                unit=unit,
                y_transform=scale,
                reason="" if loss < math.inf else "the errors are too large to measure",
            )
            for name, loss in losses.items()
        }

    def _undefined(self, reason: str) -> Spectrum:
        return dataclasses.replace(self.spectrum, model=math.nan, reason=reason)
