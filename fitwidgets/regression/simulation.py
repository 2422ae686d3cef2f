"""Points drawn from a known function plus noise, so that the true model can be scored too."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from fitwidgets import metrics
from fitwidgets.core import checks, limits
from fitwidgets.core.checks import Floats
from fitwidgets.core.frozen import Value
from fitwidgets.metrics import Spectrum
from fitwidgets.regression.fit import Regression, TrueFunction, finite_true_values
from fitwidgets.regression.polynomial import PolynomialBasis

_SEEDS = 2**32
_LARGEST = 1e90


@lru_cache(maxsize=4)
def _draws(seed: int, n: int, samples: int = 0) -> Floats:
    """Standard normal draws: one sample, or that many further samples as rows."""
    # Only RandomState promises the same draws in every version of numpy.
    if samples:
        draws = np.random.RandomState(np.array([seed, 1], np.uint32)).standard_normal((samples, n))
    else:
        draws = np.random.RandomState(seed).standard_normal(n)
    draws.setflags(write=False)
    return draws


class Simulation(Value):
    """`n` simulated points y = truth(x) + σ·noise on an even grid, and the fit through them.

    `noise` gives the standard normal draws in place of `seed`. Each x is observed `repeats` times;
    with `ceiling="replicates"` the true loss is estimated from those repeats instead of known.
    `resamples` further samples give `spread`. `compare` and `my_line` are as in `Regression`.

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
    x: Floats
    y: Floats
    signal: Floats
    """truth(x), without the noise."""
    fit: Regression
    spectrum: Spectrum

    def __init__(
        self,
        truth: TrueFunction = np.log,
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
    ) -> None:
        if not callable(truth):
            raise TypeError(
                f"truth must be a function of x, such as np.log, not {truth!r}. "
                'To estimate the noise from repeated x, pass repeats=2, ceiling="replicates".'
            )
        low, high = (
            checks.number("x_range", end, -_LARGEST, _LARGEST)
            for end in checks.pair("x_range", x_range, "(smallest x, largest x)")
        )
        if low >= high:
            raise ValueError(f"x_range must run from smaller to larger, not {low:g} to {high:g}.")
        given = None if noise is None else checks.complete_columns(noise=noise)[0]
        if n is None:
            n = 1000 if given is None else len(given)
        n = checks.whole_number("n", n, 2, limits.MAX_POINTS)
        if given is not None and len(given) != n:
            raise ValueError(f"noise must hold n = {n:,} draws, but it holds {len(given):,}.")
        repeats = checks.whole_number("repeats", repeats, 1, n - 1)
        if checks.one_of("ceiling", ceiling, ("known", "replicates")) != "known" and repeats == 1:
            raise ValueError('ceiling="replicates" needs repeats of at least 2.')
        sigma = checks.number("sigma", sigma, 0, _LARGEST)
        seed = checks.whole_number("seed", seed, 0, _SEEDS - 1)
        resamples = checks.whole_number("resamples", resamples, 0, limits.MAX_RESAMPLES)
        if resamples * n > limits.MAX_RESAMPLED_POINTS:
            raise ValueError(
                f"resamples × n is {resamples * n:,}; the limit is "
                f"{limits.MAX_RESAMPLED_POINTS:,}. Lower n, or put the other samples away."
            )

        x = np.linspace(low, high, -(-n // repeats))
        if repeats > 1:
            x = np.repeat(x, repeats)[:n]
        signal = finite_true_values(truth, x)
        if max(signal.max(), -signal.min()) > _LARGEST:
            raise ValueError(f"truth exceeds {_LARGEST:g} on this x_range. Narrow the range.")
        y = sigma * (_draws(seed, n) if given is None else given)
        y += signal
        source: Any = truth if ceiling == "known" else "replicates"
        fit = Regression(x, y, degree, source, compare=compare, my_line=my_line)
        for height in fit.my_line or ():
            checks.number("my_line", height, -_LARGEST, _LARGEST)
        self._store(
            truth=truth,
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
            changes["noise"] = np.concatenate([self.noise[:n], _draws(self.seed, n)[self.n :]])
        return super().replace(**changes)

    def new_sample(self) -> Self:
        """The same simulation with new noise."""
        return self.replace(seed=(self.seed + 1) % _SEEDS)

    @property
    def models(self) -> dict[str, Spectrum]:
        """The sample spectrum of each fitted degree and of `my_line`, by name."""
        return self.fit.models

    @property
    def my_spectrum(self) -> Spectrum | None:
        """The sample spectrum of `my_line`, if there is one."""
        return self.fit.my_spectrum

    @property
    def known_spectrum(self) -> Spectrum:
        """`spectrum` with the real true model, even where `ceiling` estimates it."""
        return self.spectrum if self.ceiling == "known" else self.replace(ceiling="known").spectrum

    @property
    def distinct_x(self) -> int:
        return -(-self.n // self.repeats)

    @property
    def noise_variance(self) -> float:
        """σ²: the true model's expected loss."""
        return self.sigma**2

    @property
    def estimated_noise_variance(self) -> float:
        """σ² as the repeats of each x estimate it, without the truth; NaN with no repeats."""
        return metrics.pure_error_variance(self.x, self.y) if self.repeats > 1 else math.nan

    @cached_property
    def squared_bias(self) -> dict[str, float]:
        """Each model's mean squared distance from the truth, as fitted to this sample."""
        noise = self.y - self.signal
        return {
            name: float(metrics.mean_square(noise - self.fit.residuals_of(name)))
            for name in ("constant", *self.models)
        }

    @cached_property
    def expected_models(self) -> dict[str, Spectrum]:
        """`models`, scored on fresh noise at the same x."""
        bias = self.squared_bias
        return {
            name: metrics.expected_spectrum(bias["constant"], bias[name], self.noise_variance)
            for name in self.models
        }

    @property
    def expected(self) -> Spectrum:
        """This fit's spectrum on fresh noise at the same x: each loss is bias² + σ²."""
        return self.expected_models[self.fit.name]

    @cached_property
    def spread(self) -> Floats:
        """The R² that refitting gives on each of `resamples` further samples."""
        if not self.resamples:
            return np.empty(0)
        centred = metrics.deviations(
            self.signal + self.sigma * _draws(self.seed, self.n, self.resamples)
        )
        basis = PolynomialBasis(self.x, self.degree)
        residuals = centred - basis.fitted(basis.coefficients(centred, self.degree))
        return metrics.share_removed(metrics.mean_square(centred), metrics.mean_square(residuals))

    def __repr__(self) -> str:
        return (
            f"Simulation(truth={getattr(self.truth, '__name__', 'function')}, "
            f"x_range=({self.x_range[0]:g}, {self.x_range[1]:g}), n={self.n}, "
            f"sigma={self.sigma:g}, degree={self.degree}, seed={self.seed})"
        )
