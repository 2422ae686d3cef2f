"""Chooses which points of a large cloud to draw. The fit always uses them all."""

from __future__ import annotations

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from fitwidgets.core.checks import Floats

DRAW_ALL_UP_TO = 1000
SAMPLE = 400
COLUMNS, ROWS = 40, 20
LONELY = 2
SCOUTS = 5000


@lru_cache(maxsize=4)
def _fair_sample(n: int) -> NDArray[np.intp]:
    # Fixed for each n, so that the same points stay on screen as a slider moves.
    return np.random.RandomState(0).randint(0, n, SAMPLE, dtype=np.int32).astype(np.intp)


def _crowds(cells: NDArray[np.int16]) -> NDArray[np.intp]:
    return np.bincount(cells, minlength=COLUMNS * ROWS)


def thin(across: Floats, up: Floats) -> NDArray[np.intp]:
    """The indices to draw, for positions from 0 to 1.

    A fair sample shows where the cloud is dense. On top of it, every cell of a coarse grid that
    holds a point shows one, a nearly empty cell shows all it has, and so do the four extremes.
    """
    n = len(across)
    if n <= DRAW_ALL_UP_TO:
        return np.arange(n)
    cells = np.multiply(across, COLUMNS - 1e-4, dtype=np.float32).astype(np.int16)
    cells *= ROWS
    cells += np.multiply(up, ROWS - 1e-4, dtype=np.float32).astype(np.int16)
    cells.clip(0, COLUMNS * ROWS - 1, out=cells)
    # A few thousand points show most cells to be crowded, and only the others need a full count.
    scouts, sample = np.arange(0, n, max(n // SCOUTS, 1)), _fair_sample(n)
    uncounted = np.flatnonzero((_crowds(cells[scouts]) <= LONELY).take(cells))
    lonely = uncounted[_crowds(cells[uncounted])[cells[uncounted]] <= LONELY]
    delegates = np.full(COLUMNS * ROWS, -1)
    for known in (scouts, uncounted, sample):
        delegates[cells[known]] = known
    extremes = np.array([across.argmin(), across.argmax(), up.argmin(), up.argmax()])
    return np.unique(np.concatenate([sample, delegates[delegates >= 0], lonely, extremes]))
