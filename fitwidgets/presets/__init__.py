"""Ready-made values: the examples of both articles, and true functions to choose from.

The regression examples are from John Myles White, "Why I'm Not a Fan of R-Squared" (2016). They
are simulated: white_noise.csv holds the first 2,000 standard normal draws of R's `set.seed(1)`,
which with σ = 0.05 give every figure he prints. The funnels follow David Robinson, "Pseudo-R²: A
Metric for Quantifying Interestingness" (Heap, 2021); `FUNNEL_SOURCES` says which counts are ours.
"""

from __future__ import annotations

from importlib.resources import files

import numpy as np

from fitwidgets.core.checks import Floats
from fitwidgets.funnel.groups import Funnel
from fitwidgets.regression.fit import Regression
from fitwidgets.regression.logistic import LogisticRegression
from fitwidgets.regression.simulation import Simulation
from fitwidgets.regression.truth import TrueFunction


def straight(x: Floats) -> Floats:
    return 1 + x / 2


def flat(x: Floats) -> Floats:
    return np.ones_like(x)


TRUTHS: dict[str, TrueFunction] = {
    "log x": np.log,
    "√x": np.sqrt,
    "1 + x/2": straight,
    "x²": np.square,
    "sin x": np.sin,
    "flat": flat,
}

_NARROW_NOISE, _WIDE_NOISE = np.loadtxt(
    files(__name__).joinpath("white_noise.csv").read_text("utf-8").splitlines()[1:], delimiter=","
).T

WHITE_NARROW = Simulation(np.log, (0.99, 1.01), sigma=0.05, noise=_NARROW_NOISE)
WHITE_WIDE = Simulation(np.log, (1, 1000), sigma=0.05, noise=_WIDE_NOISE)
FEW_POINTS = Regression(
    x=[1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
    y=[48, 58, 51, 63, 70, 61, 76, 69, 85, 79],
    names=("hours studied (made-up data)", "mark"),
)
EXAM = LogisticRegression.simulate(5, 0.8, n=30, names=("hours studied", "pass"))

REGRESSIONS: dict[str, Simulation | Regression] = {
    "White: narrow range": WHITE_NARROW,
    "White: wide range": WHITE_WIDE,
    "A true line": Simulation(straight, (1, 10), n=50, sigma=1),
    "Overfitting": Simulation(np.sin, (1, 7), n=20, sigma=0.4, degree=12),
    "Ten points to drag": FEW_POINTS,
}

HEAP = {
    "30% against 10%": Funnel({"Desktop": (150, 500), "Mobile": (50, 500)}),
    "No difference": Funnel({"Desktop": (100, 500), "Mobile": (100, 500)}),
    "Similar rates": Funnel({"Desktop": (95, 500), "Mobile": (105, 500)}),
    "Lopsided sizes": Funnel({"Desktop": (200, 990), "Mobile": (0, 10)}),
    "Perfect split": Funnel({"Desktop": (200, 200), "Mobile": (0, 800)}),
}
FUNNELS = {
    **HEAP,
    "Three groups": Funnel({"Desktop": (94, 480), "Mobile": (90, 480), "Tablet": (16, 40)}),
}
FUNNEL_SOURCES = {
    "30% against 10%": "Counts from Heap's article.",
    "No difference": "Heap's 200 of 1,000; we chose the even split.",
    "Similar rates": "Heap's 19% and 21%; we chose the group sizes.",
    "Lopsided sizes": "After Heap's example; we chose the counts.",
    "Perfect split": "Counts from Heap's article.",
    "Three groups": "After Heap's example; we chose the counts.",
}
