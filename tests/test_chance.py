import itertools
import math

import mpmath
import numpy as np
import pytest

from fitwidgets import metrics
from fitwidgets.funnel import chance


def expected_gain(sizes, converted):
    return chance.expected_gain(np.array(sizes, np.int64), np.ones(len(sizes), np.int64), converted)


def precise_gain(sizes, converted):
    users = sum(sizes)
    total = mpmath.mpf(0)
    for size in sizes:
        low, high = max(0, converted + size - users), min(size, converted)
        for hits in range(low, high + 1):
            ways = mpmath.binomial(size, hits) * mpmath.binomial(users - size, converted - hits)
            pairs = ((hits, converted), (size - hits, users - converted))
            gain = sum(k * mpmath.log(mpmath.mpf(k * users) / (size * n)) for k, n in pairs if k)
            total += ways / mpmath.binomial(users, converted) * gain
    return float(total)


@pytest.mark.parametrize(
    ("sizes", "converted"),
    [
        ([1, 1], 1),
        ([5] * 200, 200),
        ([500, 500], 200),
        ([990, 10], 999),
        ([1, 2, 3, 50, 944], 1),
        ([1500, 2500, 7], 2000),
        ([10**9, 3 * 10**9, 1], 40),
    ],
)
def test_the_expected_gain_matches_mpmath(sizes, converted):
    with mpmath.workdps(40):
        precise = precise_gain(sizes, converted)
    assert expected_gain(sizes, converted) == pytest.approx(precise, rel=1e-11 + 1e-16 * sum(sizes))


def test_the_expected_gain_matches_scikit_learn():
    from sklearn.metrics import adjusted_mutual_info_score, mutual_info_score

    random = np.random.RandomState(0)
    groups, won = random.zipf(1.5, 3000) % 300, random.rand(3000) < 0.2
    sizes = np.unique(groups, return_counts=True)[1]
    luck = expected_gain(sizes, int(won.sum())) / 3000
    adjusted = (mutual_info_score(groups, won) - luck) / (mutual_info_score(won, won) - luck)
    reference = adjusted_mutual_info_score(groups, won, average_method="min")
    assert adjusted == pytest.approx(reference, abs=1e-10)


def test_huge_groups_gain_half_a_unit_each():
    assert expected_gain([10**11] * 5, 10**11) == pytest.approx(4 / 2, rel=1e-4)
    sizes = np.arange(10**6, 10**6 + 5000)
    luck = expected_gain(sizes, 10**9)
    assert luck == pytest.approx(4999 / 2, rel=1e-4)
    verdicts = [
        chance.beats_luck(luck + deviations * 50, sizes, np.ones(5000, np.int64), 10**9, 0.01)
        for deviations in (2, 4)
    ]
    assert verdicts == [False, True]


@pytest.mark.parametrize("level", [0.02, 0.002])
@pytest.mark.parametrize(
    ("sizes", "converted"),
    [
        ([1, 99], 1),
        ([1, 999], 1),
        ([1, 1, 2, 996], 5),
        ([3, 3, 3, 3, 3], 7),
        ([50, 50], 30),
        ([2, 5, 20, 400], 6),
    ],
)
def test_false_alarms_over_every_possible_shuffle(sizes, converted, level):
    alarms = caught = clear = 0
    tables = [
        [*hits, converted - sum(hits)]
        for hits in itertools.product(*(range(min(size, converted) + 1) for size in sizes[:-1]))
        if 0 <= converted - sum(hits) <= sizes[-1]
    ]
    gains = metrics.log_likelihood_gains(tables, sizes).sum(axis=-1).round(10)
    ways = np.array([float(math.prod(map(math.comb, sizes, hits))) for hits in tables])
    for gain in np.unique(gains):
        share, tail = (ways[chosen].sum() / ways.sum() for chosen in (gains == gain, gains >= gain))
        ones = np.ones(len(sizes), np.int64)
        verdict = chance.beats_luck(gain, np.array(sizes), ones, converted, level)
        alarms += share * verdict
        clear += tail <= level / 3
        caught += verdict and tail <= level / 3
    assert alarms <= 1.5 * level
    assert caught == clear
