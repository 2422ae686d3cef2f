"""Points drawn from a known function plus noise, so that the true model can be scored too."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterable
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from fitwidgets import metrics
from fitwidgets.core import checks, limits
from fitwidgets.core.checks import Floats
from fitwidgets.core.frozen import Value
from fitwidgets.metrics import Spectrum
from fitwidgets.regression import sampling, transforms
from fitwidgets.regression.fit import MY_LINE, Regression
from fitwidgets.regression.least_squares import LeastSquares
from fitwidgets.regression.polynomial import PolynomialBasis
from fitwidgets.regression.transforms import Transforms
from fitwidgets.regression.truth import EvaluatedTruth, TrueFunction

_LARGEST = 1e90
_NEW_X = 2000


def _workable(name: str, described: str, value: Any) -> float:
    number = checks.number(name, value)
    if abs(number) > _LARGEST:
        raise ValueError(f"{described} ({name}) is too large to work with. Choose a smaller one.")
    return number


def _of_fit(name: str) -> Any:
    return property(lambda sim: getattr(sim.fit, name), doc=f"`fit.{name}`.")


class Simulation(Value):
    """`n` simulated points y = truth(x) + σ·noise on an even grid, and the fit through them.

    `noise` gives the standard normal draws in place of `seed`. Each x is observed `repeats` times;
    with `ceiling="replicates"` the true loss is estimated from those repeats instead of known.
    `resamples` further samples give `spread`. `transform`, `compare` and `my_line` are as in
    `Regression`; the noise is added before any transform.

    >>> sim = Simulation(truth=np.log, x_range=(1, 1000), n=1000, sigma=0.05, degree=1, seed=0)
    >>> round(sim.spectrum.r2, 2), round(sim.expected.e2, 2)
    (0.76, 0.24)
    """

    _ARGUMENTS = (
        "truth",
        "x_range",
        "n",
        "sigma",
        "degree",
        "seed",
        "noise",
        "repeats",
        "ceiling",
        "resamples",
        "compare",
        "my_line",
        "transform",
    )

    truth: TrueFunction
    x_range: tuple[float, float]
    n: int
    sigma: float
    seed: int
    noise: Floats | None
    repeats: int
    ceiling: Literal["known", "replicates"]
    resamples: int
    degree: int
    compare: tuple[int, ...]
    my_line: tuple[float, float] | None
    transform: Transforms
    x: Floats
    y: Floats
    signal: Floats
    """truth(x), without the noise."""
    fit: Regression
    spectrum: Spectrum
    _truth: EvaluatedTruth

    models, my_spectrum = _of_fit("models"), _of_fit("my_spectrum")
    held_out, adjusted_r2 = _of_fit("held_out"), _of_fit("adjusted_r2")
    coefficients, equation = _of_fit("coefficients"), _of_fit("equation")
    slope, intercept, r = _of_fit("slope"), _of_fit("intercept"), _of_fit("r")

    def __init__(
        self,
        truth: TrueFunction | EvaluatedTruth = np.log,
        x_range: tuple[float, float] = (1, 1000),
        n: int | None = None,
        sigma: float = 0.05,
        degree: int = 1,
        seed: int = 0,
        *,
        noise: ArrayLike | None = None,
        repeats: int = 1,
        ceiling: Literal["known", "replicates"] = "known",
        resamples: int = 0,
        compare: Iterable[int] = (),
        my_line: tuple[float, float] | None = None,
        transform: Transforms | None = transforms.NONE,
    ) -> None:
        if not (callable(truth) or isinstance(truth, EvaluatedTruth)):
            raise TypeError(
                f"truth must be a function of x, such as np.log, not {truth!r}. "
                'To estimate the noise from repeated x, pass repeats=2, ceiling="replicates".'
            )
        low, high = (
            _workable("x_range", "The range of x", end)
            for end in checks.pair("x_range", x_range, "(smallest x, largest x)")
        )
        if low >= high:
            raise ValueError(
                f"The range of x (x_range) must run from low to high, not {low:g} to {high:g}."
            )
        given = None if noise is None else checks.complete_columns(noise=noise)[0]
        if n is None:
            n = 1000 if given is None else len(given)
        n = checks.whole_number("n", n, 2, limits.MAX_POINTS)
        if given is not None and len(given) != n:
            raise ValueError(f"noise must hold n = {n:,} draws, but it holds {len(given):,}.")
        repeats = checks.whole_number("repeats", repeats, 1, n - 1)
        if checks.one_of("ceiling", ceiling, ("known", "replicates")) != "known" and repeats == 1:
            raise ValueError("Estimating the ceiling from replicates needs repeats of at least 2.")
        sigma = _workable("sigma", "The noise σ", sigma)
        if sigma < 0:
            raise ValueError(f"The noise σ (sigma) must be 0 or more, not {sigma:g}.")
        seed, resamples = sampling.checked_seed(seed), sampling.checked_resamples(resamples, n)

        x = np.linspace(low, high, -(-n // repeats))
        if repeats > 1:
            x = np.repeat(x, repeats)[:n]
        known = EvaluatedTruth.at(truth, x)
        signal = known.values
        if max(signal.max(), -signal.min()) > _LARGEST:
            raise ValueError(
                "The true function (truth) grows too large to work with. Narrow the range of x."
            )
        y = sigma * (sampling.normal_draws(seed, n) if given is None else given)
        y += signal
        source: Any = known if ceiling == "known" else "replicates"
        fit = Regression(
            x, y, degree, source, transform=transform, compare=compare, my_line=my_line
        )
        transforms.apply(fit.transform[1], signal, "the true curve")
        for height in fit.my_line or ():
            _workable("my_line", "The height of my line", height)
        self._store(
            truth=known.function,
            _truth=known,
            transform=fit.transform,
            x_range=(low, high),
            n=n,
            sigma=sigma,
            seed=seed,
            noise=given,
            repeats=repeats,
            ceiling=ceiling,
            resamples=resamples,
            degree=fit.degree,
            compare=fit.compare,
            my_line=fit.my_line,
            x=fit.x,
            y=fit.y,
            signal=signal,
            fit=fit,
            spectrum=fit.spectrum,
        )

    def replace(self, **changes: Any) -> Self:
        """A copy with some arguments changed. Only `seed` or `noise` redraws the noise."""
        if changes.get("noise") is not None:
            changes.setdefault("n", None)
        elif "seed" in changes:
            changes["noise"] = None
        elif "n" in changes and "noise" not in changes and self.noise is not None:
            n = checks.whole_number("n", changes["n"], 2, limits.MAX_POINTS)
            further = sampling.normal_draws(self.seed, n)[self.n :]
            changes["noise"] = np.concatenate([self.noise[:n], further])
        changes.setdefault("truth", self._truth)
        rescaled = transforms.checked(changes.get("transform", self.transform))[1]
        if self.my_line and "my_line" not in changes and rescaled != self.transform[1]:
            mean = super().replace(**changes, my_line=None).fit.mean
            changes["my_line"] = (mean, mean)
        return super().replace(**changes)

    def new_sample(self) -> Self:
        """The same simulation with new noise."""
        return self.replace(seed=sampling.next_seed(self.seed))

    @property
    def known_spectrum(self) -> Spectrum:
        """`spectrum` with the real true model, even where `ceiling` estimates it."""
        return self.spectrum if self.ceiling == "known" else self.replace(ceiling="known").spectrum

    @property
    def distinct_x(self) -> int:
        return -(-self.n // self.repeats)

    @property
    def noise_variance(self) -> float:
        """σ², or with y transformed its mean on that scale: the least loss on new noise."""
        return float(self._moments[1].mean()) if self.transform[1] else self.sigma**2

    @property
    def estimated_noise_variance(self) -> float:
        """σ² as the repeats of each x estimate it, without the truth; NaN with no repeats."""
        if self.repeats == 1:
            return math.nan
        return metrics.pure_error_variance(self.x, self.fit.heights)

    @cached_property
    def squared_distance(self) -> dict[str, float]:
        """Each model's mean squared distance from the truth, as fitted to this sample.

        Over many samples it averages `squared_bias` + `variance`.
        """
        noise = self.fit.heights - self._moments[0]
        return {
            name: float(metrics.mean_square(noise - self.fit.residuals_of(name)))
            for name in ("constant", *self.models)
        }

    @cached_property
    def squared_bias(self) -> dict[str, float]:
        """Each model's mean squared distance from the truth when it is fitted without noise."""
        bias = {
            name: float(metrics.mean_square(self._noise_free.residuals(degree)))
            for name, degree in self._degrees.items()
        }
        return bias | ({MY_LINE: self.squared_distance[MY_LINE]} if self.my_line else {})

    @cached_property
    def variance(self) -> dict[str, float]:
        """How far each model's predictions vary between samples: σ² × parameters / n."""
        variance = {
            name: float((self._noise_free.basis.leverage(degree) * self._moments[1]).mean())
            for name, degree in self._degrees.items()
        }
        return variance | ({MY_LINE: 0.0} if self.my_line else {})

    @cached_property
    def expected_models(self) -> dict[str, Spectrum]:
        """`models`, scored on new noise at the same x."""
        return self._expected(self.squared_distance, self.noise_variance)

    @property
    def expected(self) -> Spectrum:
        """This fit's spectrum on new noise at the same x: `squared_distance` + σ²."""
        return self.expected_models[self.fit.name]

    @cached_property
    def models_at_new_x(self) -> dict[str, Spectrum]:
        """`models`, scored on new points whose x may be anywhere in the range."""
        low, high = self.x_range
        x = low + (high - low) * (np.arange(_NEW_X) + 0.5) / _NEW_X
        signal = self._truth.elsewhere(x)
        if signal is None or not np.isfinite(transforms.unchecked(self.transform[1], signal)).all():
            reason = "the true function has no value between these points to score against"
            unknown = dataclasses.replace(self.spectrum, model=math.nan, reason=reason)
            return dict.fromkeys(self.models, unknown)
        centre, variance = transforms.noise_moments(self.transform[1], signal, self.sigma)
        positions = self.fit.positions_of(x)
        curves = {name: self.fit.curve(positions, degree) for name, degree in self._degrees.items()}
        if self.my_line:
            curves[MY_LINE] = self.fit.my_line_at(positions)
        distances = {name: metrics.mean_square(curve - centre) for name, curve in curves.items()}
        return self._expected(distances, float(variance.mean()))

    @property
    def at_new_x(self) -> Spectrum:
        """This fit's spectrum on new points, where its swings between the old x values count."""
        return self.models_at_new_x[self.fit.name]

    @cached_property
    def spread(self) -> Floats:
        """The R² that refitting gives on each of `resamples` further samples.

        A sample that the transform of y cannot take is left out.
        """
        if not self.resamples:
            return np.empty(0)
        draws = sampling.normal_draws(self.seed, self.n, self.resamples)
        heights = transforms.unchecked(self.transform[1], self.signal + self.sigma * draws)
        if self.transform[1]:
            heights = heights[np.isfinite(heights).all(axis=1)]
        centred = metrics.deviations(heights)
        basis = PolynomialBasis(self.fit.positions, self.degree)
        residuals = centred - basis.fitted(basis.coefficients(centred, self.degree))
        return metrics.share_removed(metrics.mean_square(centred), metrics.mean_square(residuals))

    @property
    def _degrees(self) -> dict[str, int]:
        return {"constant": 0, **self.fit.degrees}

    @cached_property
    def _moments(self) -> tuple[Floats, Floats]:
        return transforms.noise_moments(self.transform[1], self.signal, self.sigma)

    @cached_property
    def _noise_free(self) -> LeastSquares:
        return LeastSquares(self.fit.positions, self._moments[0], max(self._degrees.values()))

    def _expected(self, distances: dict[str, float], noise: float) -> dict[str, Spectrum]:
        constant, scale = distances["constant"], self.transform[1]
        return {
            name: metrics.expected_spectrum(constant, distances[name], noise, scale)
            for name in self.models
        }

    def __repr__(self) -> str:
        return (
            f"Simulation(truth={getattr(self.truth, '__name__', 'function')}, "
            f"x_range=({self.x_range[0]:g}, {self.x_range[1]:g}), n={self.n}, "
            f"sigma={self.sigma:g}, degree={self.degree}, seed={self.seed})"
        )
