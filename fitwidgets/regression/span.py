"""What a set of predictor columns can express, and which of them repeat the others."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from fitwidgets import metrics
from fitwidgets.core.checks import Floats

# Up to this sum of variance inflation factors, the normal equations keep eleven digits.
_WELL_CONDITIONED = 1e5


class Basis(NamedTuple):
    rows: Floats
    """Orthonormal, one for each column that is kept, in the columns' order."""
    recipe: Floats
    """rows = recipe @ columns"""
    kept: list[int]
    repeats: dict[int, Floats]
    """Each other column as a weighted sum of earlier ones."""


class Span:
    """An orthonormal basis for columns (given as rows) less their means."""

    def __init__(self, columns: Floats) -> None:
        centred = metrics.deviations(columns, "A predictor")
        self.means = columns[:, 0] - centred[:, 0]
        basis = _by_cholesky(centred) or by_gram_schmidt(centred, rounding_in(columns))
        self.rows, self.recipe, self.kept, self.repeats = basis

    def coordinates(self, columns: Floats) -> Floats:
        """What `rows` would hold for other points."""
        return self.recipe @ (columns - self.means[:, None])

    def departures(self, columns: Floats) -> Floats:
        """How far other points break each of the `repeats`; exactly 0 where they keep it."""
        relations = np.eye(len(columns))[list(self.repeats)] - list(self.repeats.values())
        centred, sizes = columns - self.means[:, None], np.abs(relations)
        departures = relations @ centred
        rounding = 1e-9 * sizes @ np.abs(centred) + 1e-13 * (sizes @ np.abs(self.means))[:, None]
        return np.where(np.abs(departures) > rounding, departures, 0.0)


def rounding_in(columns: Floats) -> Floats:
    """The length of the error that storing each column as floats may have left in it."""
    lengths = np.empty(len(columns))
    for k, column in enumerate(columns):
        with np.errstate(over="ignore"):
            single = (column.astype(np.float32) == column).all() and (column % 2**-8).any()
        lengths[k] = (2**-24 if single else 2**-53) * _length(column)
    return lengths


def _length(vector: Floats) -> float:
    return metrics.root_mean_square(vector) * math.sqrt(len(vector))


def _by_cholesky(columns: Floats) -> Basis | None:
    """The quick way, for columns that are clearly independent."""
    with np.errstate(all="ignore"):
        gram = columns @ columns.T
        squares = gram.diagonal()
        try:
            recipe = np.linalg.inv(np.linalg.cholesky(gram))
        except np.linalg.LinAlgError:
            return None
        inflation = (recipe * recipe).sum(axis=0) @ squares
    if not (inflation < _WELL_CONDITIONED and (squares > 1e-200).all()):
        return None
    return Basis(recipe @ columns, recipe, list(range(len(columns))), {})


def by_gram_schmidt(columns: Floats, rounding: Floats) -> Basis:
    """The careful way. A column repeats earlier ones if only `rounding` could tell them apart."""
    count, n = columns.shape
    rows, recipe = np.empty((min(count, n), n)), np.zeros((min(count, n), count))
    lengths = np.array([_length(column) if n else 0.0 for column in columns])
    kept: list[int] = []
    repeats = {}
    for k, column in enumerate(columns):
        rank, rest, weights = len(kept), column.copy(), np.zeros(count)
        for _ in range(2):
            overlaps = rows[:rank] @ rest
            rest -= overlaps @ rows[:rank]
            weights += overlaps @ recipe[:rank]
        length = _length(rest) if rank < len(rows) else 0.0
        # Capped, so that a large offset cannot make a column that varies pass for a repeat.
        blur = min(8 * (rounding[k] + np.abs(weights) @ rounding), 1e-3 * lengths[k])
        if length <= 1e-12 * lengths[k] + blur:
            matters = np.abs(weights) * lengths > 1e-9 * lengths[k] + blur
            repeats[k] = np.where(matters, weights, 0.0)
        else:
            weights[k] = -1
            rows[rank], recipe[rank] = rest / length, -weights / length
            kept.append(k)
    return Basis(rows[: len(kept)], recipe[: len(kept)], kept, repeats)
