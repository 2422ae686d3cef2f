"""How a simulation's scores change as one of its settings runs over a range."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from fitwidgets import metrics
from fitwidgets.core.checks import Floats
from fitwidgets.metrics import Spectrum
from fitwidgets.regression.fit import model_name
from fitwidgets.regression.simulation import Simulation

MOST_GRID_POINTS = 2000
Scores = dict[str, Spectrum]


def noise_free(sim: Simulation, degrees: Iterable[int], **changes: Any) -> Simulation:
    """`sim` without noise, so that each model's loss is its bias². A long grid is coarsened."""
    distinct = min(sim.distinct_x, MOST_GRID_POINTS)
    settings = {"truth": sim.truth, "x_range": sim.x_range, **changes}
    supported = [degree for degree in degrees if degree < distinct]
    return Simulation(n=distinct, sigma=0, degree=0, compare=supported, **settings)


def averaged(clean: Simulation, sigma: float) -> Scores:
    """The constant, each fit and the truth with the noise averaged out: bias² + σ²."""
    constant = clean.spectrum.constant
    fits = {model_name(d): clean.models[model_name(d)].model for d in clean.compare if d}
    return {
        name: metrics.expected_spectrum(constant, bias, sigma**2)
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


def over_degree(sim: Simulation, highest: int) -> list[Scores]:
    """For each degree from 0, the score on this sample and on fresh data."""
    fits = sim.replace(compare=range(highest + 1), resamples=0, my_line=None, ceiling="known")
    truth = metrics.expected_spectrum(fits.squared_bias["constant"], 0.0, sim.noise_variance)
    return [
        {"this sample": fits.models[name], "fresh data": fits.expected_models[name], "true": truth}
        for name in map(model_name, range(highest + 1))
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
