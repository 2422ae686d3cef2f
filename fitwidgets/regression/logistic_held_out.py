"""Leave-one-out log loss: each person predicted by a fit to everybody else."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from fitwidgets.core.checks import Floats
from fitwidgets.regression import likelihood
from fitwidgets.regression.likelihood import Solution, probability

# Refits × distinct rows. Past it, only the most influential people get a refit of their own.
MOST_REFITTED_CELLS = 2_000_000
_CACHED_CELLS = 2**15
_MOST_CORRECTIONS = 25
_MOST_WORK_FROM_SCRATCH = 2e8


def constant_loss(yes: float, no: float) -> float:
    """Needs two of each outcome: the others give a lone one no chance."""
    return -sum(count * math.log((count - 1) / (yes + no - 1)) for count in (yes, no))


def model_loss(solution: Solution, columns: Floats, yes: Floats, no: Floats) -> tuple[float, bool]:
    """The total loss, and whether every part of it is exact. `solution` must be finite."""
    first, alike = _distinct(solution.span.rows, columns)
    yes, no = (np.bincount(alike, each).astype(np.float64) for each in (yes, no))
    log_odds = solution.log_odds[first]
    refits = _Refits(solution.span.rows[:, first], log_odds, yes, no)

    # People alike in predictors and outcome share one refit.
    row = np.concatenate([np.flatnonzero(yes), np.flatnonzero(no)])
    outcome = (np.arange(len(row)) < np.count_nonzero(yes)).astype(np.float64)
    change = refits.one_step(row, outcome)
    held_out = log_odds[row] + change
    chosen = np.argsort(-np.abs(change), kind="stable")[: MOST_REFITTED_CELLS // len(yes)]
    exact, work = len(chosen) == len(row), 0.0
    at_once = max(_CACHED_CELLS // len(yes), 1)
    for batch in (chosen[start : start + at_once] for start in range(0, len(chosen), at_once)):
        settled = refits.corrected(row[batch], outcome[batch])
        held_out[batch] = np.where(np.isnan(settled), held_out[batch], settled)
        for person in batch[np.isnan(settled)].tolist():
            work += len(yes) * (len(columns) + 5) ** 2
            if work > _MOST_WORK_FROM_SCRATCH:
                exact = False
                break
            held_out[person] = _from_scratch(
                columns[:, first], yes, no, row[person], outcome[person]
            )
            if math.isinf(held_out[person]):
                return math.inf, True
    each = likelihood.losses(held_out, outcome * yes[row], (1 - outcome) * no[row])
    return float(each.sum()), exact


def _distinct(rows: Floats, columns: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first of each set of equal points, and each point's set."""
    key = np.zeros(rows.shape[1])
    for k, column in enumerate(columns):
        key += (column - column[0]) * (math.sin(k + 1) / (np.ptp(column) or 1.0))
    _, first, alike = np.unique(key, return_index=True, return_inverse=True)
    if len(first) < len(key) and any((column[first][alike] != column).any() for column in columns):
        first = alike = np.arange(len(key))
    return first, alike


def _from_scratch(columns: Floats, yes: Floats, no: Floats, row: int, outcome: float) -> float:
    yes, no = yes.copy(), no.copy()
    (yes if outcome else no)[row] -= 1
    left = yes + no > 0
    refit = likelihood.solve(columns[:, left], yes[left], no[left])
    if refit.separated.any():
        # This person alone spoilt the separation, and so lies on its wrong side.
        return -math.inf if outcome else math.inf
    return float(refit.log_odds_at(columns[:, [row]])[0])


class _Refits:
    """Fits without one person, in coordinates where the full fit's curvature is the identity."""

    def __init__(self, rows: Floats, log_odds: Floats, yes: Floats, no: Floats) -> None:
        self._log_odds, self._yes, self._people = log_odds, yes, yes + no
        self._p = probability(log_odds)
        self._variance = self._p * probability(-log_odds)
        variance = self._people * self._variance
        means, second = likelihood.curvature(rows, variance)
        second.flat[:: len(rows) + 1] = second.diagonal() * (1 + 1e-13) + 1e-300
        whiten = np.linalg.inv(np.linalg.cholesky(second))
        self._rows = np.empty((len(rows) + 1, len(yes)))
        self._rows[0] = variance.sum() ** -0.5
        np.matmul(whiten, rows, out=self._rows[1:])
        self._rows[1:] -= (whiten @ means)[:, None]
        self._reach = np.einsum("ki,ki->i", self._rows, self._rows)
        self._free = np.maximum(1 - self._variance * self._reach, 1e-12)

    def one_step(self, row: NDArray[np.intp], outcome: Floats) -> Floats:
        """How one Newton step from the full fit moves each person's own log-odds."""
        return np.asarray((self._p[row] - outcome) * self._reach[row] / self._free[row])

    def corrected(self, row: NDArray[np.intp], outcome: Floats) -> Floats:
        """Each person's log-odds once such steps have converged; NaN where they do not."""
        own, settled = self._rows[:, row].T, np.full(len(row), np.nan)
        moves = own * ((self._p[row] - outcome) / self._free[row])[:, None]
        active = np.arange(len(row))
        for _ in range(_MOST_CORRECTIONS):
            at, mine = row[active], own[active]
            p = probability(self._log_odds + moves[active] @ self._rows)
            errors = self._yes - self._people * p
            index = np.arange(len(active))
            errors[index, at] -= outcome[active] - p[index, at]
            step = errors @ self._rows.T
            step += (
                mine * ((step * mine).sum(axis=1) * self._variance[at] / self._free[at])[:, None]
            )
            moves[active] += step
            done = np.abs(step).max(axis=1) * np.sqrt(self._reach[at]) < 1e-9
            finished, active = active[done], active[~done]
            moved = (moves[finished] * own[finished]).sum(axis=1)
            settled[finished] = self._log_odds[row[finished]] + moved
            if not len(active):
                break
        # Far along a separating direction the steps also vanish, though no fit exists.
        return np.where(np.abs(moves).max(axis=1) < 3, settled, np.nan)
