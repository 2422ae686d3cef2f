import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import fitwidgets as fw
from fitwidgets.presets import WHITE_NARROW, WHITE_WIDE
from fitwidgets.regression import sweep


@pytest.mark.parametrize(
    ("sim", "scores"),
    [
        (WHITE_NARROW, (0.00726594, 0.00643782, -0.00083349, -0.128634)),
        (WHITE_WIDE, (0.759707, 0.997225, 85.5819, 0.238178)),
        (WHITE_WIDE.replace(degree=2), (0.898070, 0.997225, 35.7274, 0.0994309)),
    ],
)
def test_whites_figures(sim, scores):
    s = sim.spectrum
    assert (s.r2, s.r2_true, s.e2_ratio, s.e2) == approx(scores, rel=3e-6)


def test_whites_sweep():
    ends = 1 + np.geomspace(0.1, 999, 81)
    rows = [sweep.averaged(clean, 0.05) for clean in sweep.over_x_max(WHITE_WIDE, (1, 2), ends)]

    def curve(name, score):
        return np.array([getattr(row[name], score) for row in rows])

    line = curve("line", "r2")
    where, height = sweep.peak(np.log(ends - 1), line)
    assert (line[0], height, line[-1]) == approx((0.233, 0.956, 0.761), abs=5e-4)
    assert 1 + np.exp(where) == approx(3.3, abs=0.06)
    assert sweep.peak(np.log(ends - 1), curve("quadratic", "r2"))[0] > where
    assert sweep.peak(np.log(ends - 1), curve("true", "r2")) is None
    for rising in (curve("true", "r2"), curve("line", "e2_ratio"), curve("line", "e2")):
        assert (np.diff(rising) > 0).all()


def test_a_seed_gives_the_same_sample_everywhere():
    sim = fw.Simulation(lambda x: 0 * x, n=3, sigma=1, seed=0)
    assert sim.y.tolist() == approx([1.764052345967664, 0.4001572083672233, 0.9787379841057392])


@pytest.mark.parametrize("sim", [WHITE_WIDE, fw.Simulation(seed=7)])
def test_only_a_new_sample_changes_the_draws(sim):
    def draws(s):
        return ((s.y - s.signal) / s.sigma)[:500]

    for changes in ({"sigma": 3}, {"x_range": (2, 5)}, {"n": 500}, {"n": 2000}, {"degree": 3}):
        assert draws(sim.replace(**changes)) == approx(draws(sim), abs=1e-9)
    assert abs(np.corrcoef(draws(sim.new_sample()), draws(sim))[0, 1]) < 0.2


def test_expected_losses_are_the_average_on_fresh_noise():
    sim = fw.Simulation(np.sin, (1, 7), n=20, sigma=0.4, degree=12)
    fresh = sim.signal + 0.4 * np.random.RandomState(1).standard_normal((50_000, 20))
    losses = [((fresh - p) ** 2).mean() for p in (sim.y.mean(), sim.fit.predict(sim.x), sim.signal)]
    assert [sim.expected.constant, sim.expected.model, sim.expected.true] == approx(
        losses, rel=0.01
    )
    assert sim.spectrum.r2 > sim.expected.r2_true > sim.expected.r2


@given(st.integers(0, 1000), st.floats(0, 10), st.integers(0, 5))
def test_noise_cancels_from_the_expected_revised_e2(seed, sigma, degree):
    sim = fw.Simulation(n=50, sigma=sigma, degree=degree, seed=seed)
    bias = sim.squared_distance
    assert sim.expected.e2 == approx(bias[sim.fit.name] / bias["constant"])
    assert sim.expected.e2 >= 0


def test_the_spread_matches_that_of_separate_samples():
    sim = fw.Simulation(n=40, sigma=1, degree=3, resamples=1000)
    separate = [sim.replace(seed=seed, resamples=0).spectrum.r2 for seed in range(1000)]
    assert sim.spread.mean() == approx(np.mean(separate), abs=0.01)
    assert sim.spread.std() == approx(np.std(separate), rel=0.1)


def test_repeats_estimate_the_real_variance():
    sim = fw.Simulation(n=20_000, sigma=0.5, repeats=4, ceiling="replicates")
    assert len(np.unique(sim.x)) == sim.distinct_x == 5000
    assert sim.spectrum.true == sim.estimated_noise_variance == approx(0.25, rel=0.03)
    assert sim.known_spectrum.true != sim.spectrum.true


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"sigma": -1}, "sigma"),
        ({"x_range": (2, 1)}, "x_range"),
        ({"x_range": (0, 1)}, "no finite value at x = 0"),
        ({"x_range": 5}, "x_range must be a pair"),
        ({"truth": np.exp}, "truth"),
        ({"truth": "replicates"}, "ceiling="),
        ({"n": 10**9}, "n must be a whole number from 2 to 10,000,000"),
        ({"n": 3, "degree": 5}, "degree 2 at most"),
        ({"n": 5, "noise": [1, 2]}, "noise must hold n = 5"),
        ({"seed": -1}, "seed"),
        ({"ceiling": "replicates"}, "repeats"),
        ({"n": 10**6, "resamples": 100}, "limit"),
        ({"sigmaa": 1}, "Did you mean 'sigma'"),
    ],
)
def test_a_refused_update_publishes_nothing(changes, message):
    live, seen = fw.Live(WHITE_WIDE), []
    live.observe(seen.append)
    with pytest.raises((ValueError, TypeError), match=message):
        live.update(**changes)
    assert live.value is WHITE_WIDE
    assert not seen
