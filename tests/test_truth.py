"""A teacher's true function cannot move the data, or be two different truths."""

import numpy as np
import pytest
from pytest import approx

import fitwidgets as fw

X = np.linspace(1, 5, 30)
MAKERS = [
    lambda truth: fw.Simulation(truth, (1, 5), n=30),
    lambda truth: fw.Regression(X, 2 * X + np.sin(9 * X), truth=truth),
]


@pytest.mark.parametrize("make", MAKERS)
def test_changing_the_argument_in_place_has_no_effect(make):
    def double(x):
        x *= 2
        return x

    assert make(double).x.tolist() == X.tolist()
    assert make(double).spectrum == make(lambda x: 2 * x).spectrum


@pytest.mark.parametrize("make", MAKERS)
def test_changing_the_result_later_has_no_effect(make):
    result = 2 * X
    value = make(lambda x: result)
    result += 100
    assert value.replace(degree=2).spectrum == make(lambda x: 2 * x).replace(degree=2).spectrum
    positions, heights = getattr(value, "fit", value).true_curve(np.linspace(1, 5, 99))
    assert heights == approx(2 * positions)


@pytest.mark.parametrize("make", MAKERS)
@pytest.mark.parametrize(
    ("truth", "message"),
    [
        (lambda x: x + np.random.default_rng().normal(size=len(x)), "different values each time"),
        (lambda x: X + np.random.default_rng().normal(size=30), "different values each time"),
        (lambda x: np.ma.masked_greater(x, 3), "no finite value at x = 3.0"),
    ],
)
def test_a_random_or_masked_truth_is_refused(make, truth, message):
    with pytest.raises(ValueError, match=message):
        make(truth)


def test_the_curve_drawn_is_the_truth_that_was_scored():
    fit = fw.Regression(X**2, X, truth=lambda x: x - x.mean())
    positions, heights = fit.true_curve(np.linspace(1, 25, 200))
    assert heights == approx(positions - (X**2).mean())


def test_a_simulation_evaluates_its_truth_once():
    sizes = []
    sim = fw.Simulation(lambda x: sizes.append(len(x)) or x, n=5000)
    assert sim.replace(sigma=2).expected.r2 < sim.expected.r2
    assert sizes == [5000, 8]
