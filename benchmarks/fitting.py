"""`Regression` with its scores, against statsmodels and numpy with scikit-learn."""

from __future__ import annotations

import timeit
from statistics import median
from typing import Any

import numpy as np
from sklearn.metrics import r2_score
from statsmodels.api import OLS

import fitwidgets as fw
from benchmarks.timing import print_table


def ours(x: Any, y: Any, degree: int) -> float:
    return fw.Regression(x, y, degree).spectrum.r2


def statsmodels(x: Any, y: Any, degree: int) -> float:
    return float(OLS(y, np.vander(x, degree + 1), hasconst=True).fit().rsquared)


def numpy(x: Any, y: Any, degree: int) -> float:
    return float(r2_score(y, np.polynomial.Polynomial.fit(x, y, degree)(x)))


def main(rounds: int = 9) -> None:
    rows = []
    for n in (1_000, 1_000_000):
        random = np.random.RandomState(0)
        x = random.uniform(1, 10, n)
        y = np.log(x) + random.normal(0, 0.05, n)
        for degree in (1, 2, 5):
            fits = [lambda f=f, a=(x, y, degree): f(*a) for f in (ours, statsmodels, numpy)]
            if np.ptp([fit() for fit in fits]) > 1e-9:
                raise AssertionError("The three fits disagree.")
            repeats = max(1, 100_000 // n)
            laps = [[timeit.timeit(fit, number=repeats) for fit in fits] for _ in range(rounds)]
            times = [1000 * median(each) / repeats for each in zip(*laps, strict=True)]
            ratio = f"{min(times[1:]) / times[0]:.1f}×"
            rows.append([f"{n:,}", degree, *(f"{ms:.3g}" for ms in times), ratio])
    head = ["n", "Degree", "fitwidgets", "statsmodels", "numpy + r2_score", "Against the faster"]
    print_table(head, rows)
