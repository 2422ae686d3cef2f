"""The scales that x and y can be fitted on."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np

from fitwidgets.core import checks
from fitwidgets.core.checks import Floats

Transform = Literal["log", "sqrt"] | None
Transforms = tuple[Transform, Transform]
NONE: Transforms = (None, None)


def checked(transform: Any) -> Transforms:
    if transform is None or transform is NONE:
        return NONE
    of_x, of_y = checks.pair("transform", transform, '(of x, of y), such as ("log", None)')
    for kind in (of_x, of_y):
        if kind is not None and not (isinstance(kind, str) and kind in ("log", "sqrt")):
            raise ValueError(f'Each transform must be None, "log" or "sqrt", not {kind!r}.')
    return of_x, of_y


def unchecked(kind: Transform, values: Floats) -> Floats:
    """The transformed values, with NaN or inf where there is none."""
    if kind is None:
        return values
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.log(values) if kind == "log" else np.sqrt(values)


def apply(kind: Transform, values: Floats, name: str) -> Floats:
    if kind is None:
        return values
    outside = values <= 0 if kind == "log" else values < 0
    if outside.any():
        worst, count = float(values[outside].min()), int(outside.sum())
        what = "logarithm" if kind == "log" else "square root"
        points = "one point" if count == 1 else f"{count:,} points"
        raise ValueError(
            f"The {kind} transform cannot be used on {name}: {worst + 0.0:g} has no {what}. "
            f"{name} is {'zero or below' if kind == 'log' else 'below zero'} at {points}."
        )
    return unchecked(kind, values)


def invert(kind: Transform, values: Floats) -> Floats:
    if kind is None:
        return values
    with np.errstate(over="ignore"):
        return np.exp(values) if kind == "log" else np.square(np.maximum(values, 0))


def named(kind: Transform, name: str) -> str:
    """What a column is called once transformed.

    >>> named("log", "mass"), named("sqrt", "x"), named("sqrt", "body mass")
    ('log(mass)', '√x', '√(body mass)')
    """
    if kind == "sqrt":
        return f"√{name}" if name.isidentifier() else f"√({name})"
    return f"log({name})" if kind else name


def noise_moments(kind: Transform, signal: Floats, sigma: float) -> tuple[Floats, Floats]:
    """The mean and variance of each transformed signal + σ·noise, where the transform exists."""
    if kind is None or sigma == 0:
        return unchecked(kind, signal), np.full(len(signal), sigma**2)
    centre = unchecked(kind, signal)
    total, first, second = np.zeros((3, len(signal)))
    for draw, weight in zip(*np.polynomial.hermite_e.hermegauss(24), strict=True):
        moved = unchecked(kind, signal + sigma * draw) - centre
        exists = np.isfinite(moved)
        moved[~exists] = 0
        total += weight * exists
        first += weight * moved
        second += weight * moved**2
    shift = first / total
    return centre + shift, np.maximum(second / total - shift**2, 0)
