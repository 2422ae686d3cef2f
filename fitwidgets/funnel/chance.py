"""What a grouping gains by luck alone, when outcomes are shuffled over the same group sizes.

A gain is the log-likelihood that a rate for each group adds to one rate for all. Groups are
given as `sizes`, with `repeats` groups of each size.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from fitwidgets import metrics
from fitwidgets.core.checks import Floats, Ints

_SIZES_AT_ONCE = 2_000
_SHUFFLED_GROUPS = 2_000_000
"""The most work spent on a borderline case: groups × shuffles."""
_LUCKY_SHUFFLES = 10
"""There are enough shuffles for this many to be expected beyond the threshold."""
_SMALL_REMAINDERS = np.array([math.lgamma(k + 1) - k * math.log(k or 1) + k for k in range(64)])


def expected_gain(sizes: Ints, repeats: Ints, converted: int) -> float:
    """The mean gain over all shuffles: a hypergeometric sum, exact to rounding.

    Divided by the constant model's loss, it is the pseudo-R² of chance.

    >>> round(expected_gain(np.array([2]), np.array([2]), converted=2), 4)    # 4·ln 2 in 1 of 3
    0.9242
    """
    users = int(sizes @ repeats)
    sizes, repeats = _merged(sizes, repeats)
    total = 0.0
    for start in range(0, len(sizes), _SIZES_AT_ONCE):
        size = sizes[start : start + _SIZES_AT_ONCE, None].astype(np.float64)
        rest = users - size
        variance = size * converted / users * (1 - converted / users) * rest / users
        low, high = np.maximum(converted - rest, 0), np.minimum(size, converted)
        hits, possible = _likely_counts(size * converted / users, variance, low, high)
        own, others = _gains(hits, size, converted, users)
        # A hypergeometric chance is proportional to the product of two binomial ones.
        logs = _log_peak(hits, size) - own + _log_peak(converted - hits, rest) - others
        chances = _normalised(np.where(possible, logs, -np.inf))[0]
        total += float(np.vecdot(chances, own) @ repeats[start : start + _SIZES_AT_ONCE])
    return total


def beats_luck(gain: float, sizes: Ints, repeats: Ints, converted: int, level: float) -> bool:
    """Whether at most the share `level` of shuffles gain as much.

    The usual χ² test is far too eager when groups are small or conversions rare. A Chernoff
    bound settles the clear cases, and seeded shuffles the borderline ones. Where those would take
    too long the bound decides, and it errs towards no.
    """
    sizes, repeats = _merged(sizes, repeats)
    bound = _tail_bound(gain, sizes, repeats, converted, enough=level / 20)
    shuffles = math.ceil(_LUCKY_SHUFFLES / level)
    # Drawing needs counts that fit the browser's 32-bit integers.
    affordable = int(repeats.sum()) * shuffles <= _SHUFFLED_GROUPS and sizes @ repeats < 2**31
    if not (affordable and level / 20 < bound < level * 40):
        return bound <= level
    every_size = np.repeat(sizes, repeats.astype(np.intp))
    random = np.random.RandomState(0)
    batch = math.ceil(shuffles / 8)
    lucky = 0
    for _ in range(8):
        hits = _shuffled(every_size, converted, batch, random)
        gains = metrics.log_likelihood_gains(hits, every_size).sum(axis=-1)
        lucky += int(np.count_nonzero(gains >= gain * (1 - 1e-9)))
        if lucky >= _LUCKY_SHUFFLES:
            return False
    return True


def _merged(sizes: Ints, repeats: Ints) -> tuple[Ints, Ints]:
    distinct, codes = np.unique(sizes, return_inverse=True)
    return distinct, np.bincount(codes, repeats).astype(np.int64)


def _likely_counts(mean: Floats, variance: Floats, low: Any, high: Floats) -> tuple[Floats, Any]:
    """A row of counts around each mean, and which of them are possible.

    Counts more than nine deviations away add nothing to a sum of floats. Nor does stepping by a
    third of a deviation lose anything: the error of that rule on a bell curve is about e⁻¹⁷⁷.
    """
    deviation = np.sqrt(variance)
    step = np.maximum(deviation // 3, 1)
    reach = 9 * deviation + 14
    first = np.maximum(np.floor(mean - reach), low)
    last = np.minimum(np.ceil(mean + reach), high)
    counts = first + step * np.arange(int(((last - first) / step).max()) + 1)
    return np.minimum(counts, last), counts <= last


def _gains(hits: Floats, size: Floats, converted: float, users: float) -> tuple[Floats, Floats]:
    """The gains of a group and of everyone else."""
    both = metrics.log_likelihood_gains(
        np.stack([hits, converted - hits], axis=-1), np.stack([size, users - size], axis=-1)
    )
    return both[..., 0], both[..., 1]


def _log_peak(hits: Floats, size: Floats) -> Floats:
    """ln of the binomial chance of `hits` at the rate hits/size. Less the gain, at the overall."""
    return _remainder(size) - _remainder(hits) - _remainder(size - hits)


def _remainder(k: Floats) -> Floats:
    """ln k! − k·ln k + k by Stirling's series, which keeps its digits where ln k! is huge."""
    small = len(_SMALL_REMAINDERS)
    inverse = 1 / np.maximum(k, small)
    square = inverse * inverse
    series = (
        inverse * (1 / 12 - square * (1 / 360 - square / 1260)) - np.log(inverse / math.tau) / 2
    )
    return np.where(k < small, _SMALL_REMAINDERS[np.clip(k, 0, small - 1).astype(np.intp)], series)


def _normalised(logs: Floats) -> tuple[Floats, Floats]:
    """Each row as chances that sum to 1, and the logarithm of what it summed to."""
    peak = logs.max(axis=-1, keepdims=True)
    weights = np.exp(logs - peak)
    totals = weights.sum(axis=-1, keepdims=True)
    return weights / totals, (np.log(totals) + peak)[:, 0]


def _tail_bound(gain: float, sizes: Ints, repeats: Ints, converted: int, enough: float) -> float:
    """About the most that the chance of such a gain can be. Stops once it is below `enough`.

    A shuffle is a set of independent binomial groups, given that their hits add up to
    `converted`. Newton's method finds the exponential tilt of (gain, hits) that makes the
    observed pair typical; the price of that tilt bounds the chance.
    """
    users = int(sizes @ repeats)
    rate = converted / users
    if len(sizes) > _SIZES_AT_ONCE:
        # Large groups of nearly one size have the same luck.
        unit = 10 ** np.maximum(np.log10(sizes).astype(np.int64) - 2, 0)
        sizes, repeats = _merged(sizes // unit * unit, repeats)
    size = sizes[:, None].astype(np.float64)
    hits, possible = _likely_counts(size * rate, size * rate * (1 - rate), 0, size)
    # The other group only sets the overall rate, so it may be any multiple of the table.
    copies = 2 * math.ceil(float(hits.max()) / converted + float(size.max()) / (users - converted))
    own = _gains(hits, size, float(copies) * converted, float(copies) * users)[0]
    logs = np.where(possible, _log_peak(hits, size) - own, -np.inf)
    logs -= _normalised(logs)[1][:, None]
    spread = math.sqrt(users * rate * (1 - rate))
    features = np.stack([own, (hits - size * rate) / spread])
    observed = np.array([gain, 0.0])
    chance_of_total = math.exp(_log_peak(np.array(converted * 1.0), np.array(users * 1.0)))

    def tilted(tilt: Floats) -> tuple[float, Floats, Floats]:
        chances, log_totals = _normalised(logs + np.tensordot(tilt, features, 1))
        means = np.vecdot(features, chances)
        centred = (features - means[..., None]).reshape(2, -1)
        curvature = (centred * (chances * repeats[:, None]).ravel()) @ centred.T
        return float(log_totals @ repeats - tilt @ observed), means @ repeats - observed, curvature

    tilt = np.zeros(2)
    price, slope, curvature = tilted(tilt)
    for _ in range(60):
        if price < math.log(enough * chance_of_total):
            return enough
        step = -np.linalg.solve(curvature + 1e-10 * np.eye(2), slope)
        if -slope @ step < 1e-3:
            break
        step /= max(1, 2 * abs(step[0]) / (1 + abs(tilt[0])))
        while (trial := tilted(tilt + step))[0] > price and np.abs(step).max() > 1e-9:
            step /= 2
        tilt += step
        price, slope, curvature = trial
    if tilt[0] <= 0:
        return 1.0
    tilted_chance_of_total = 1 / max(1, spread * math.sqrt(math.tau * curvature[1, 1]))
    return min(1.0, math.exp(price) * tilted_chance_of_total / chance_of_total)


def _shuffled(sizes: Ints, converted: int, shuffles: int, random: np.random.RandomState) -> Ints:
    """Each group's hits in each shuffle, dealt by halving the groups again and again."""
    depth = (len(sizes) - 1).bit_length()
    padded = np.pad(sizes, (0, 2**depth - len(sizes)))
    hits = np.full((shuffles, 1), converted, np.int32)
    for done in range(depth):
        halves = padded.reshape(2**done, 2, -1).sum(axis=-1).astype(np.int32)
        left, right = (np.broadcast_to(half, hits.shape) for half in halves.T)
        some = hits > 0
        to_left = np.zeros_like(hits)
        to_left[some] = random.hypergeometric(left[some], right[some], hits[some])
        hits = np.stack([to_left, hits - to_left], axis=-1).reshape(shuffles, -1)
    return hits[:, : len(sizes)].astype(np.int64)
