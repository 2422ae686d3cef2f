"""Everything drawn at random. Only RandomState promises the same draws in every numpy."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np

from fitwidgets.core import checks, limits
from fitwidgets.core.checks import Floats
from fitwidgets.regression.columns import Mask

_SEEDS = 2**32
_FURTHER_SAMPLES, _HOLDOUT, _BOOTSTRAP, JUNK, OUTCOMES = range(1, 6)


def stream(seed: int, *purpose: int) -> np.random.RandomState:
    """Draws that no other use of the same seed repeats."""
    return np.random.RandomState(np.array([seed, *purpose], np.uint32))


def checked_seed(seed: Any) -> int:
    return checks.whole_number("seed", seed, 0, _SEEDS - 1)


def next_seed(seed: int) -> int:
    return (seed + 1) % _SEEDS


def checked_holdout(holdout: Any) -> float:
    share = 0.0 if holdout is None else checks.number("holdout", holdout)
    if not 0 <= share < 1:
        raise ValueError(
            f"The share of points held back (holdout) must be at least 0 and below 1, "
            f"such as 0.3, not {share:g}."
        )
    return share


def checked_resamples(resamples: Any, n: int) -> int:
    count = checks.whole_number("resamples", resamples, 0, limits.MAX_RESAMPLES)
    if count * n > limits.MAX_RESAMPLED_POINTS:
        raise ValueError(
            f"{count:,} resamples of {n:,} points pass the limit of "
            f"{limits.MAX_RESAMPLED_POINTS:,} points in all. Use fewer points or fewer resamples."
        )
    return count


@lru_cache(maxsize=4)
def normal_draws(seed: int, n: int, samples: int = 0) -> Floats:
    """Standard normal draws: one sample, or that many further samples as rows."""
    if samples:
        draws = stream(seed, _FURTHER_SAMPLES).standard_normal((samples, n))
    else:
        draws = np.random.RandomState(seed).standard_normal(n)
    draws.setflags(write=False)
    return draws


@lru_cache(maxsize=4)
def held_back(seed: int, n: int, share: float) -> Mask:
    """A larger share holds back the same points and more."""
    mask = np.zeros(n, bool)
    if share:
        order = np.argsort(stream(seed, _HOLDOUT).random_sample(n), kind="stable")
        mask[order[: max(1, round(share * n))]] = True
    return mask


@lru_cache(maxsize=1)
def bootstrap_counts(seed: int, n: int, resamples: int) -> Floats:
    """How often each point (column) is drawn into each resample (row)."""
    picks = (stream(seed, _BOOTSTRAP).random_sample((resamples, n)) * n).astype(np.int64)
    picks += n * np.arange(resamples, dtype=np.int64)[:, None]
    counts = np.bincount(picks.ravel().astype(np.intp), minlength=resamples * n)
    shaped = counts.reshape(resamples, n).astype(np.float64)
    shaped.setflags(write=False)
    return shaped
