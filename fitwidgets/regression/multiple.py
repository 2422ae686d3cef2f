"""Least squares on several predictors, where R² can only rise and the other scores need not."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from fitwidgets import metrics
from fitwidgets.core import checks
from fitwidgets.core.checks import Floats
from fitwidgets.core.frozen import Value
from fitwidgets.metrics import Spectrum
from fitwidgets.regression import predictors, sampling
from fitwidgets.regression.least_squares import FRAGILE
from fitwidgets.regression.predictors import INTERCEPT, Predictors, Term
from fitwidgets.regression.span import Span, by_gram_schmidt, rounding_in

MAX_JUNK = 100


class Step(NamedTuple):
    """The scores once a predictor has joined those before it."""

    predictor: str
    r2: float
    adjusted_r2: float
    held_out_r2: float


class MultipleRegression(Value):
    """The least-squares fit of y to several predictors.

    x: the predictors by name (or a data frame, or a two-dimensional array). Text is categorical.
    use: the predictors in the model; by default all. A row with a gap in any of `x` is left out
        whichever are used, so every choice is scored on the same rows.
    junk: how many columns of random numbers to add, drawn from `seed`.
    y_name: what y is called.

    >>> many = MultipleRegression({"size": [1, 2, 3, 4], "kind": list("abab")}, [3, 8, 7, 12])
    >>> many.equation
    'y = 1 + 2 × size + 3 × [kind is b]'
    """

    _ARGUMENTS = ("use", "junk", "seed", "y_name", "dropped", "x", "y")
    name = "model"

    x: Predictors
    y: Floats
    use: tuple[str, ...]
    junk: int
    seed: int
    y_name: str
    dropped: int
    residuals: Floats
    spectrum: Spectrum
    _terms: list[Term]
    _span: Span
    _centred: Floats
    _weights: Floats

    def __init__(
        self,
        x: Any,
        y: ArrayLike,
        *,
        use: Iterable[str] | None = None,
        junk: int = 0,
        seed: int = 0,
        y_name: str = "y",
        dropped: int = 0,
    ) -> None:
        offered, (ys,), gaps = predictors.complete_rows(x, y=y)
        self._store(
            x=offered,
            y=ys,
            use=offered.chosen(use),
            junk=checks.whole_number("junk", junk, 0, MAX_JUNK),
            seed=sampling.checked_seed(seed),
            y_name=str(y_name),
            dropped=checks.whole_number("dropped", dropped, 0, 2**53) + gaps,
        )
        terms = self._terms_of(self.use)
        predictors.require_room(terms if use is None else self._terms_of(offered), len(ys))
        predictors.require_enough_rows(terms, len(ys))
        span, centred = Span(self._numbers(terms)), metrics.deviations(ys)
        weights = span.rows @ centred
        residuals = centred - weights @ span.rows
        self._store(_terms=terms, _span=span, _centred=centred, _weights=weights)
        self._store(residuals=residuals, spectrum=self._spectrum(residuals))

    @classmethod
    def from_table(
        cls,
        table: Any,
        x: str | Iterable[str],
        y: str,
        *,
        categorical: str | Iterable[str] = (),
        count: str | None = None,
        **settings: Any,
    ) -> Self:
        """Fits columns of a table or data frame.

        `categorical` names those of `x` whose numbers are only labels, and `count` a column of
        repeats. `settings` are the constructor's keywords.
        """
        from fitwidgets.regression import tabular

        found = tabular.read(table, x, y, categorical, count=count).expanded()
        return cls(found.x, found.y, **{"y_name": found.y_name, **settings})

    def new_sample(self) -> Self:
        """The same model with other junk."""
        return self.replace(seed=sampling.next_seed(self.seed))

    @property
    def models(self) -> dict[str, Spectrum]:
        return {self.name: self.spectrum}

    @property
    def junk_names(self) -> list[str]:
        return [f"junk {k + 1}" for k in range(self.junk)]

    @property
    def mean(self) -> float:
        return float(self.y[0] - self._centred[0])

    @property
    def fitted(self) -> Floats:
        return self.y - self.residuals

    @property
    def parameters(self) -> int:
        """How many coefficients were fitted, the intercept included."""
        return len(self._span.kept) + 1

    @property
    def coefficients(self) -> dict[str, float]:
        """By name: "intercept", "size", "kind[b]". One that is `redundant` is NaN."""
        keys = [INTERCEPT, *(term.key for term in self._terms)]
        return dict(zip(keys, self._coefficients.tolist(), strict=True))

    @property
    def equation(self) -> str:
        named = self.x if not self.junk else Predictors({**self.x, **self._junk_columns()})
        spread = metrics.root_mean_square(self._centred)
        return named.equation(self.y_name, self._terms, self._coefficients, spread)

    @property
    def redundant(self) -> dict[str, str]:
        """A sentence on each predictor that is constant, or copies or sums earlier ones."""
        return predictors.redundancy(self._terms, self._span.repeats)

    @property
    def note(self) -> str:
        return " ".join(self.redundant.values())

    @property
    def rmse(self) -> float:
        return metrics.root_mean_square(self.residuals)

    @property
    def mae(self) -> float:
        return metrics.mean_absolute(self.residuals)

    @property
    def adjusted_r2(self) -> float:
        return metrics.adjusted_r2(self.spectrum, len(self.y), self.parameters)

    @cached_property
    def leverage(self) -> Floats:
        rows = self._span.rows
        return np.asarray(np.einsum("ki,ki->i", rows, rows) + 1 / len(self.y))

    @cached_property
    def held_out(self) -> Spectrum:
        """Each row predicted without itself, by the constant too."""
        return self._held_out(self.residuals, self.leverage, len(self._terms))

    @cached_property
    def steps(self) -> list[Step]:
        """The scores as the predictors in use, and then the junk, join one at a time."""
        residuals, leverage = self._centred.copy(), np.full(len(self.y), 1 / len(self.y))
        rows = dict(
            zip(self._span.kept, zip(self._weights, self._span.rows, strict=True), strict=True)
        )
        steps, parameters = {}, 1
        last_terms = {term.predictor: k for k, term in enumerate(self._terms)}
        for k, (name, _) in enumerate(self._terms):
            if k in rows:
                weight, row = rows[k]
                residuals -= weight * row
                leverage += row * row
                parameters += 1
            if k == last_terms[name]:
                spectrum = self._spectrum(residuals)
                adjusted = metrics.adjusted_r2(spectrum, len(self.y), parameters)
                held_out = self._held_out(residuals, leverage, k + 1)
                steps[name] = Step(name, spectrum.r2, adjusted, held_out.r2)
        return list(steps.values())

    @cached_property
    def adds(self) -> dict[str, float]:
        """For each of `x`, used or not: this model's R² with it, less its R² without it."""
        terms = self._terms_of(self.x)
        numbers = self._numbers(terms)
        whole = self._span if len(self.use) == len(self.x) else Span(numbers)
        # In the basis of all the columns, each smaller model is a problem with few rows.
        columns, rounding = metrics.deviations(numbers) @ whole.rows.T, rounding_in(numbers)
        total = metrics.root_mean_square(self._centred) * math.sqrt(len(self.y))
        target = whole.rows @ self._centred / (total or math.nan)

        def r2(names: set[str]) -> float:
            chosen = [k for k, term in enumerate(terms) if term.predictor in names]
            rows = by_gram_schmidt(columns[chosen], rounding[chosen]).rows
            return metrics.sum_of_squares(rows @ target) if total else math.nan

        used = {*self.use, *self.junk_names}
        here = r2(used)
        changes = {name: abs(r2(used ^ {name}) - here) for name in self.x}
        return {name: 0.0 if change < 1e-14 else change for name, change in changes.items()}

    def predict(self, x: Any) -> Any:
        """The fit at new predictors, given by name: a number for one row, else an array."""
        if self.junk:
            raise ValueError("New rows have no junk columns. Take the junk out first.")
        numbers, single = self.x.numbers_at(self._terms, x)
        predicted = self.mean + self._weights @ self._span.coordinates(numbers)
        return float(predicted[0]) if single else predicted

    def to_csv(self) -> str:
        """The rows as CSV text, without the junk."""
        from fitwidgets.tables import write_csv

        y_name = f"{self.y_name} (y)" if self.y_name in self.x else self.y_name
        return write_csv({**self.x, y_name: self.y})

    def __repr__(self) -> str:
        junk = f", junk={self.junk}" if self.junk else ""
        return (
            f"MultipleRegression(n={len(self.y)}, use={list(self.use)}{junk}, "
            f"r2={self.spectrum.r2:.6g})"
        )

    def _terms_of(self, names: Iterable[str]) -> list[Term]:
        return self.x.terms(names) + [Term(name) for name in self.junk_names]

    def _junk_columns(self) -> dict[str, Floats]:
        return {
            name: sampling.stream(self.seed, sampling.JUNK, k).standard_normal(len(self.y))
            for k, name in enumerate(self.junk_names)
        }

    def _numbers(self, terms: list[Term]) -> Floats:
        real = self.x.numbers(terms[: len(terms) - self.junk])
        return np.vstack([real, *self._junk_columns().values()]) if self.junk else real

    @property
    def _coefficients(self) -> Floats:
        slopes = self._weights @ self._span.recipe
        intercept = self.mean - slopes @ self._span.means
        slopes[list(self._span.repeats)] = np.nan
        return np.append(intercept, slopes)

    def _spectrum(self, residuals: Floats) -> Spectrum:
        unit = metrics.unit_for(self._centred)
        constant = metrics.mean_square(self._centred, unit)
        # The fit includes the constant, so only rounding could put it behind.
        return Spectrum(constant, min(metrics.mean_square(residuals, unit), constant), unit=unit)

    def _held_out(self, residuals: Floats, leverage: Floats, terms: int) -> Spectrum:
        """Of the model with the first so many terms."""
        n, free = len(self.y), 1 - leverage
        errors = residuals / np.maximum(free, FRAGILE)
        for row in np.flatnonzero(free < FRAGILE).tolist():
            errors[row] = self._error_without(row, terms) if n > 1 else math.nan
            if math.isnan(errors[row]):
                reason = (
                    "a row has leverage 1 (such as the only one with its label): without it this "
                    "model cannot be fitted, so there is no held-out score"
                )
                return dataclasses.replace(self.spectrum, model=math.nan, reason=reason)
        return metrics.squared_error_spectrum(self._centred * (n / (n - 1)), errors)

    def _error_without(self, row: int, terms: int) -> float:
        numbers, y = self._numbers(self._terms)[:terms], np.delete(self._centred, row)
        others = Span(np.delete(numbers, row, axis=1))
        if len(others.kept) < sum(k < terms for k in self._span.kept):
            return math.nan
        above_mean = (others.rows @ (y - y.mean())) @ others.coordinates(numbers[:, [row]])
        return float(self._centred[row] - y.mean() - above_mean[0])
