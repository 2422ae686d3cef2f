"""How the scores change as one of a value's settings runs over a range."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from typing import Any

import numpy as np

from fitwidgets import metrics
from fitwidgets.core import checks
from fitwidgets.core.checks import Floats
from fitwidgets.metrics import Spectrum
from fitwidgets.regression import transforms
from fitwidgets.regression.fit import Regression
from fitwidgets.regression.least_squares import LeastSquares
from fitwidgets.regression.polynomial import model_name
from fitwidgets.regression.simulation import Simulation

MOST_GRID_POINTS = 2000
Scores = dict[str, Spectrum]


def noise_free(sim: Simulation, degrees: Iterable[int], **changes: Any) -> Simulation:
    """`sim` without noise, so that each model's loss is its bias². A long grid is coarsened."""
    distinct = min(sim.distinct_x, MOST_GRID_POINTS)
    settings = {"truth": sim.truth, "x_range": sim.x_range, "transform": sim.transform, **changes}
    supported = [degree for degree in degrees if degree < distinct]
    return Simulation(n=distinct, sigma=0, degree=0, compare=supported, **settings)


def averaged(clean: Simulation, sigma: float) -> Scores:
    """The constant, each fit and the truth with the noise averaged out: bias² + σ²."""
    scale, degrees = clean.transform[1], {model_name(d): d for d in clean.compare if d}
    if scale:
        centre, variance = transforms.noise_moments(scale, clean.signal, sigma)
        fit = LeastSquares(clean.fit.positions, centre, max(clean.compare, default=0))
        constant, noise = metrics.mean_square(fit.centred), float(variance.mean())
        fits = {name: metrics.mean_square(fit.residuals(d)) for name, d in degrees.items()}
    else:
        constant, noise = clean.spectrum.constant, sigma**2
        fits = {name: clean.models[name].model for name in degrees}
    return {
        name: metrics.expected_spectrum(constant, bias, noise, scale)
        for name, bias in {"constant": constant, **fits, "true": 0.0}.items()
    }


def over_x_max(sim: Simulation, degrees: Iterable[int], x_max: Floats) -> list[Simulation | None]:
    """`noise_free` for each end of the range; None where the truth has no usable value."""

    def at(high: float) -> Simulation | None:
        try:
            return noise_free(sim, degrees, x_range=(sim.x_range[0], high))
        except ValueError:
            return None

    return [at(high) for high in x_max.tolist()]


def highest_degree(value: Regression | Simulation, wanted: int) -> int:
    """`wanted`, or the highest degree below it that the points allow."""
    fit = value.fit if isinstance(value, Simulation) else value
    x, y = fit.positions[fit.used], fit.heights[fit.used]
    return LeastSquares.as_high_as_possible(x, y, wanted).highest


def over_degree(
    value: Regression | Simulation, highest: int, against: str | None = None
) -> list[Scores]:
    """For each degree from 0, the score on "this sample" and the one named by `against`.

    That is "held out": on the points held back if there are any, else leave-one-out. A simulation
    also has "new x" and "fresh data" (new noise at the same x; its default), and adds "true".
    """
    names = [model_name(degree) for degree in range(highest + 1)]
    every: dict[str, Any] = {"compare": range(highest + 1), "resamples": 0, "my_line": None}
    if isinstance(value, Regression):
        against = checks.one_of("score", against or "held out", ["held out"])
        fit = value.replace(**every, groups=None)
        second, ceiling = fit.test_models, {}
    else:
        against = checks.one_of(
            "score", against or "fresh data", ["fresh data", "new x", "held out"]
        )
        sim = value.replace(**every, ceiling="known")
        fit, second, best = sim.fit, {}, sim.spectrum
        if against != "held out":
            second = sim.expected_models if against == "fresh data" else sim.models_at_new_x
            best = second[fit.name]
        assert best.true is not None
        ceiling = {"true": dataclasses.replace(best, model=best.true)}
    return [
        {"this sample": fit.models[name], against: second.get(name) or fit.held_out_of(name)}
        | ceiling
        for name in names
    ]


def peak(positions: Floats, scores: Floats) -> tuple[float, float] | None:
    """The top of a curve that rises and then falls, between evenly spaced samples of it."""
    if np.isnan(scores).all():
        return None
    top = int(np.nanargmax(scores))
    known = scores[np.isfinite(scores)]
    if min(scores[top] - known[0], scores[top] - known[-1]) < 1e-6:
        return None
    before, here, after = scores[top - 1 : top + 2].tolist()
    bend = before - 2 * here + after
    shift = (before - after) / (2 * bend) if bend < 0 else 0.0
    height = here + shift * (after - before) / 4 if shift else here
    return float(positions[top] + shift * (positions[1] - positions[0])), height
