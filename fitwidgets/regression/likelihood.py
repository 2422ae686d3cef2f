"""The logistic fit with the least log loss, or its limit where the outcomes are separated.

Columns are given as rows. Each point stands for `yes` people who said yes and `no` who said no.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fitwidgets.core.checks import Floats
from fitwidgets.regression.columns import Mask
from fitwidgets.regression.span import Span

_MOST_STEPS = 300
# Enough to get past a far point that holds the fit back while the loss hardly moves.
_MOST_IDLE_STEPS = 40
_ALL_BUT_CERTAIN = 10.0
_CACHED_CELLS = 2**16


class Solution(NamedTuple):
    log_odds: Floats
    """Of each point: infinite where it is separated."""
    log_odds_at: Callable[[Floats], Floats]
    coefficients: Floats
    """The intercept first. NaN for one that has no finite or no single value."""
    span: Span

    @property
    def separated(self) -> Mask:
        return np.asarray(np.isinf(self.log_odds))


def probability(log_odds: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(-log_odds)))


def losses(log_odds: Floats, yes: Floats, no: Floats) -> Floats:
    """−log-likelihood of each point, exact however near 0 or 1 its probability is."""
    size = np.abs(log_odds)
    surprised = np.where(log_odds > 0, no, yes)
    return np.asarray(
        (yes + no) * np.log1p(np.exp(-size)) + surprised * np.where(surprised > 0, size, 0)
    )


def solve(columns: Floats, yes: Floats, no: Floats) -> Solution:
    span = Span(columns)
    if not (yes.any() and no.any()):
        return _complete(span, 1.0 if yes.any() else -1.0, np.zeros(len(span.rows)))
    constant, weights = math.log(yes.sum() / no.sum()), np.zeros(len(span.rows))
    log_odds = np.full(len(yes), constant)
    loss, idle = float(losses(log_odds, yes, no).sum()), 0
    for _ in range(_MOST_STEPS):
        shift, step, gain = _newton_step(span.rows, log_odds, yes, no)
        change = shift + step @ span.rows
        # Halve a step that overshoots. The last halving leaves next to no step at all.
        for share in 0.5 ** np.arange(60):
            moved = log_odds + share * change
            new_loss = float(losses(moved, yes, no).sum())
            if new_loss <= loss * (1 + 1e-13):
                break
        constant, weights = constant + share * shift, weights + share * step
        idle = idle + 1 if new_loss > loss * (1 - 1e-13) else 0
        log_odds, loss = moved, new_loss
        # One person on the wrong side of even odds would cost this much alone.
        if loss < math.log(2):
            return _complete(span, constant, weights)
        if gain < 1e-6:
            if limit := _partly_separated(columns, yes, no, log_odds):
                return limit._replace(span=span)
            if idle > _MOST_IDLE_STEPS or (np.abs(change) < 1e-6 * (1 + np.abs(log_odds))).all():
                break
    else:
        raise ValueError(
            "The best S-curve cannot be found: the predictors are too extreme or too alike. "
            "Look for a value far from all the others."
        )
    slopes = weights @ span.recipe
    coefficients = np.append(constant - slopes @ span.means, slopes)
    coefficients[[k + 1 for k in span.repeats]] = np.nan
    return Solution(
        log_odds, lambda new: constant + weights @ span.coordinates(new), coefficients, span
    )


def curvature(rows: Floats, variance: Floats) -> tuple[Floats, Floats]:
    """The rows' weighted means, and the loss's second derivatives with those means taken out."""
    means, root = rows @ variance / variance.sum(), np.sqrt(variance)
    second = np.zeros((len(rows), len(rows)))
    width = max(_CACHED_CELLS // max(len(rows), 1), 1024)
    for start in range(0, len(variance), width):
        part = rows[:, start : start + width] - means[:, None]
        part *= root[start : start + width]
        second += part @ part.T
    return means, second


def _newton_step(
    rows: Floats, log_odds: Floats, yes: Floats, no: Floats
) -> tuple[float, Floats, float]:
    """The change in the constant and in each row's weight, and twice the fall in loss expected."""
    p, q = probability(log_odds), probability(-log_odds)
    errors, variance = yes * q - no * p, (yes + no) * p * q
    means, second = curvature(rows, variance)
    total = float(errors.sum())
    slope = rows @ errors - means * total
    # The small ridge keeps a direction in which the loss has gone flat from running away.
    second.flat[:: len(rows) + 1] = second.diagonal() * (1 + 1e-13) + 1e-300
    step = np.asarray(np.linalg.solve(second, slope), np.float64)
    level = total / float(variance.sum())
    return level - float(means @ step), step, float(slope @ step) + level * total


def _complete(span: Span, constant: float, weights: Floats) -> Solution:
    def certain(coordinates: Floats) -> Floats:
        side = constant + weights @ coordinates
        return np.where(side == 0, 0.0, np.copysign(np.inf, side))

    unknown = np.full(len(span.means) + 1, np.nan)
    return Solution(certain(span.rows), lambda new: certain(span.coordinates(new)), unknown, span)


def _partly_separated(
    columns: Floats, yes: Floats, no: Floats, log_odds: Floats
) -> Solution | None:
    """The limit, if some direction makes some points certain and leaves all the others alone.

    Such a direction is a relation that the uncertain points' columns keep, and the others break.
    """
    side = np.sign(log_odds)
    far = (np.abs(log_odds) > _ALL_BUT_CERTAIN) & (np.where(side > 0, no, yes) == 0)
    if not far.any() or far.all():
        return None
    near = Span(columns[:, ~far])
    if not near.repeats:
        return None
    departures = near.departures(columns) * side
    far &= departures.any(axis=0)
    if not far.any():
        return None
    # Mirrored, the points that one direction helps together are the ones it separates.
    ones, zeros = np.ones(int(far.sum())), np.zeros(int(far.sum()))
    mirrored = np.hstack([departures[:, far], -departures[:, far]])
    direction = solve(mirrored, np.append(ones, zeros), np.append(zeros, ones))
    far[far] = direction.separated[: len(ones)]
    if not far.any():
        return None
    rest = solve(columns[:, ~far], yes[~far], no[~far])
    limit = np.copysign(np.inf, side)
    limit[~far] = rest.log_odds

    def log_odds_at(new: Floats) -> Floats:
        broken = near.departures(new)
        pushed = direction.log_odds_at(broken)
        return np.where(broken.any(axis=0) & np.isinf(pushed), pushed, rest.log_odds_at(new))

    coefficients = rest.coefficients.copy()
    for k, weights in rest.span.repeats.items():
        if (rest.span.departures(columns)[list(rest.span.repeats).index(k)]).any():
            coefficients[1:][weights != 0] = np.nan
            offset = rest.span.means[k] - weights @ rest.span.means
            if abs(offset) > 1e-9 * np.abs(weights) @ np.abs(rest.span.means):
                coefficients[0] = np.nan
    return Solution(limit, log_odds_at, coefficients, rest.span)
