"""Each kind of regression with its scores, against statsmodels and numpy with scikit-learn."""

from __future__ import annotations

import timeit
import tracemalloc
from collections.abc import Callable
from statistics import median
from typing import Any

import numpy as np
from sklearn.metrics import r2_score
from statsmodels.api import OLS, Logit, add_constant

import fitwidgets as fw
from benchmarks.timing import print_table


def ours(x: Any, y: Any, degree: int) -> float:
    return fw.Regression(x, y, degree).spectrum.r2


def statsmodels(x: Any, y: Any, degree: int) -> float:
    return float(OLS(y, np.vander(x, degree + 1), hasconst=True).fit().rsquared)


def numpy(x: Any, y: Any, degree: int) -> float:
    return float(r2_score(y, np.polynomial.Polynomial.fit(x, y, degree)(x)))


def milliseconds(fits: list[Callable[[], Any]], n: int, rounds: int) -> list[float]:
    """The median time of each, taking turns."""
    if np.ptp([fit() for fit in fits], axis=0).max() > 1e-9:
        raise AssertionError("The fits disagree.")
    repeats = max(1, 100_000 // n)
    laps = [[timeit.timeit(fit, number=repeats) for fit in fits] for _ in range(rounds)]
    return [1000 * median(each) / repeats for each in zip(*laps, strict=True)]


def our_multiple(x: Any, y: Any) -> list[float]:
    fit = fw.MultipleRegression(x, y)
    return [fit.spectrum.r2, fit.adjusted_r2, fit.held_out.model]


def their_multiple(x: Any, y: Any) -> list[float]:
    fit = OLS(y, add_constant(x)).fit()
    return [fit.rsquared, fit.rsquared_adj, np.mean(fit.get_influence().resid_press ** 2)]


def our_r2_alone(x: Any, y: Any) -> list[float]:
    fit = fw.MultipleRegression(x, y)
    return [fit.spectrum.r2, fit.adjusted_r2]


def their_r2_alone(x: Any, y: Any) -> list[float]:
    fit = OLS(y, add_constant(x)).fit()
    return [fit.rsquared, fit.rsquared_adj]


def our_logistic(x: Any, y: Any) -> list[float]:
    return [fw.LogisticRegression(x, y > 0).pseudo_r2["mcfadden"]]


def their_logistic(x: Any, y: Any) -> list[float]:
    return [Logit(y > 0, add_constant(x)).fit(disp=False).prsquared]


def peak_memory(fit: Callable[[], Any]) -> int:
    tracemalloc.start()
    fit()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def several_predictors(rounds: int) -> None:
    pairs = {
        "Linear: R², adjusted, held-out": (our_multiple, their_multiple),
        "Linear: R², adjusted": (our_r2_alone, their_r2_alone),
        "Logistic: pseudo-R²": (our_logistic, their_logistic),
    }
    rows = []
    for n, predictors in ((1_000, 5), (200_000, 20)):
        random = np.random.RandomState(0)
        x = random.normal(size=(n, predictors)) + random.normal(size=(n, 1))
        y = x @ random.normal(0, 0.3, predictors) + random.logistic(size=n)
        for name, pair in pairs.items():
            fits = [lambda f=f, a=(x, y): f(*a) for f in pair]
            mine, theirs = milliseconds(fits, n, rounds)
            memory = (f"{peak_memory(fit) / x.nbytes:.1f}×" for fit in fits)
            times = (f"{mine:.3g}", f"{theirs:.3g}", f"{theirs / mine:.1f}×")
            rows.append([f"{n:,} × {predictors}", name, *times, *memory])
    head = ["Table", "Fit", "fitwidgets", "statsmodels", "Faster by", "Memory / table", "Theirs"]
    print_table(head, rows)


def main(rounds: int = 9) -> None:
    polynomials(rounds)
    several_predictors(rounds)


def polynomials(rounds: int) -> None:
    rows = []
    for n in (1_000, 1_000_000):
        random = np.random.RandomState(0)
        x = random.uniform(1, 10, n)
        y = np.log(x) + random.normal(0, 0.05, n)
        for degree in (1, 2, 5):
            fits = [lambda f=f, a=(x, y, degree): f(*a) for f in (ours, statsmodels, numpy)]
            times = milliseconds(fits, n, rounds)
            ratio = f"{min(times[1:]) / times[0]:.1f}×"
            rows.append([f"{n:,}", degree, *(f"{ms:.3g}" for ms in times), ratio])
    head = ["n", "Degree", "fitwidgets", "statsmodels", "numpy + r2_score", "Against the faster"]
    print_table(head, rows)
