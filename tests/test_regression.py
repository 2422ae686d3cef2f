import copy
import datetime
import math
import pickle
import re
from pathlib import Path

import mpmath
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import fitwidgets as fw

NIST = Path(__file__).parents[2] / "shared" / "nist"
NIST_DEGREES = {"Norris": 1, "Pontius": 2, "Filip": 10, **{f"Wampler{k}": 5 for k in range(1, 6)}}
seeds = st.integers(0, 2**31)


def sample(seed, n=30):
    random = np.random.RandomState(seed)
    x = random.uniform(-3, 3, n)
    return x, np.sin(x) + random.normal(size=n)


def exact_r2(x, y, degree):
    with mpmath.workdps(300):
        powers = mpmath.matrix([[mpmath.mpf(v) ** k for k in range(degree + 1)] for v in x])
        outcome = mpmath.matrix(list(y))
        fitted = powers * mpmath.lu_solve(powers.T * powers, powers.T * outcome)
        constant = mpmath.norm(outcome - sum(outcome) / len(y)) ** 2
        return float(1 - mpmath.norm(outcome - fitted) ** 2 / constant)


@pytest.mark.parametrize(("name", "degree"), NIST_DEGREES.items())
def test_nist_certified_values(name, degree):
    if not NIST.is_dir():
        pytest.skip("NIST's reference sets are not at ../shared/nist")
    lines = (NIST / f"{name}.dat").read_text().splitlines()
    certified = float(re.search(r"R-Squared\s+(\S+)", "\n".join(lines))[1])
    y, x = np.loadtxt(lines[60:]).T
    assert fw.Regression(x, y, degree).spectrum.r2 == approx(certified, abs=1e-10)


@pytest.mark.parametrize(("degree", "r2"), [(3, 0.904974822981), (5, 0.955342609296)])
def test_high_degrees_on_a_wide_range(degree, r2):
    x = np.linspace(1, 1000, 100)
    assert fw.Regression(x, np.log(x), degree).spectrum.r2 == approx(r2, abs=1e-12)


@pytest.mark.parametrize("degree", [1, 4, 9, 20])
@pytest.mark.parametrize(
    "x", [np.linspace(0, 1, 40), np.geomspace(1, 1e4, 40), np.append(np.arange(39.0), 1e4)]
)
def test_awkward_x_agrees_with_exact_arithmetic(x, degree):
    _, y = sample(1, 40)
    fit = fw.Regression(x, y, degree)
    assert fit.spectrum.r2 == approx(exact_r2(x, y, degree), abs=1e-9)
    assert fit.predict(x) == approx(y - fit.residuals, abs=1e-9)


def test_large_offsets_lose_nothing():
    x = 1.7e9 + np.arange(5)
    fit = fw.Regression(x, [0, 1, 4, 9, 16], degree=2)
    assert fit.spectrum.r2 == 1
    assert fit.predict(x) == approx([0, 1, 4, 9, 16], abs=1e-12)
    assert fit.predict(1.7e9 + 6) == approx(36)
    high = fw.Regression([1, 2, 3, 4, 5], 1e15 + np.array([1, 3, 2, 5, 4]))
    assert high.spectrum.r2 == approx(0.64, abs=1e-14)


@given(
    seeds, st.integers(0, 6), st.floats(-1e4, 1e4), st.floats(1e-2, 1e6), st.sampled_from([1, -1])
)
def test_shifting_and_scaling_change_no_score(seed, degree, shift, scale, sign):
    x, y = sample(seed)
    moved = fw.Regression(sign * scale * x + shift, scale * y - shift, degree)
    assert moved.spectrum.r2 == approx(fw.Regression(x, y, degree).spectrum.r2, abs=1e-8)


@given(seeds, st.integers(0, 8))
def test_predictions_residuals_and_scores_agree(seed, degree):
    x, y = sample(seed)
    fit = fw.Regression(x, y, degree, np.sin)
    assert y - fit.predict(x) == approx(fit.residuals, abs=1e-10)
    scored = fw.Spectrum.from_predictions(y, fit.predict(x), np.sin(x))
    assert (scored.r2, scored.e2_ratio) == approx((fit.spectrum.r2, fit.spectrum.e2_ratio))
    assert (fit.rmse**2, fit.mad) == approx((scored.model, fw.metrics.mad(y, fit.predict(x))))
    assert fit.replace(degree=degree + 1).spectrum.r2 >= fit.spectrum.r2 - 1e-14 >= -1e-14


def test_constant_y_is_undefined_with_a_reason():
    spectrum = fw.Regression([1, 2, 3], [0.1, 0.1, 0.1]).spectrum
    assert math.isnan(spectrum.r2)
    assert "same" in spectrum.note


@pytest.mark.parametrize(
    "y",
    [
        [1, 2, math.nan, 5],
        [1, 2, None, 5],
        [1, 2, pd.NA, 5],
        np.ma.array([1, 2, 99, 5], mask=[0, 0, 1, 0]),
        np.ma.masked_invalid([1, 2, math.inf, 5]),
        pd.Series([1, 2, None, 5], dtype="Int64"),
    ],
)
def test_missing_rows_are_left_out_and_counted(y):
    fit = fw.Regression([1, 2, 3, 4], y)
    assert (fit.spectrum.r2, fit.dropped) == (approx(0.991758241758), 1)
    assert fit.replace(degree=2).dropped == 1


DAYS = [0, 1, 3, 40]
DATES = np.datetime64("2024-03-01") + np.array(DAYS, "timedelta64[D]")


@pytest.mark.parametrize(
    "x",
    [
        DATES,
        DATES.tolist(),
        DATES - DATES[0],
        pd.Series(DATES).dt.tz_localize("UTC").dt.tz_convert("Europe/Paris"),
        np.datetime64("2024-03-01T00:00:00", "ns") + np.array(DAYS, "timedelta64[ns]"),
    ],
)
def test_dates_score_as_elapsed_time(x):
    fit, elapsed = fw.Regression(x, [1, 3, 2, 7]), fw.Regression(DAYS, [1, 3, 2, 7])
    assert fit.spectrum.r2 == approx(elapsed.spectrum.r2)
    assert fit.predict(x) == approx(elapsed.predict(DAYS))


def test_a_fit_on_dates_predicts_only_dates():
    fit = fw.Regression(DATES, DAYS)
    assert fit.predict(datetime.date(2024, 3, 11)) == approx(10)
    with pytest.raises(TypeError, match="dates"):
        fit.predict([10])


def test_replicates_estimate_the_pure_error():
    fit = fw.Regression([1, 1, 2, 2, 2, 3], [1, 3, 4, 5, 9, 7], truth="replicates")
    assert fit.spectrum.true == approx((2 + 14) / (6 - 3))
    assert "replicates" in fit.spectrum.true_source


@pytest.mark.parametrize("truth", [math.log, lambda x: math.log(x) if x > 0 else 0])
def test_a_truth_may_take_one_number_at_a_time(truth):
    x, y = [1, 2, 3], [0, 1, 1]
    assert fw.Regression(x, y, 1, truth).spectrum == fw.Regression(x, y, 1, np.log).spectrum


def test_a_line_on_the_mean_scores_exactly_zero():
    fit = fw.Regression(*sample(3))
    assert fit.replace(my_line=(fit.mean, fit.mean)).my_spectrum.r2 == 0
    assert fit.replace(my_line=fit.predict(fit.extent)).my_spectrum.r2 == approx(fit.spectrum.r2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"x": [1, 1, 2, 2], "degree": 3}, "have only 2. They allow degree 1 at most"),
        ({"x": [1, 1, 1, 1]}, "all have the same x"),
        ({"x": [0, 1e-20, 2e-20, 1], "degree": 3}, "so close together"),
        ({"x": 2**60 + np.arange(4) * 1000}, "too large to tell apart"),
        ({"x": [2**60, 2**60 + 1000, 2**60 + 2000, None]}, "too large to tell apart"),
        ({"x": pd.Series([1, 2, 3, 4]), "y": pd.Series([1, 2, 3, 4], [4, 5, 6, 7])}, "index"),
        ({"x": [1, 2]}, "x has 2, y has 4"),
        ({"y": [None] * 4}, "no complete row"),
        ({"y": [1, 2, 3, math.inf]}, "y is infinite at position 3"),
        ({"y": [1e308, -1e308, 1, 2]}, "too large"),
        ({"y": list("abcd")}, "y must hold numbers"),
        ({"x": range(10**9)}, "limit is 10,000,000"),
        ({"degree": 21}, "degree must be a whole number from 0 to 20"),
        ({"degree": 1.5}, "degree"),
        ({"truth": "replicates"}, "every x is different"),
        ({"truth": "log"}, "truth must be a function"),
        ({"truth": lambda x: np.log(x - 1)}, "no finite value at x = 1"),
        ({"truth": lambda x: x[:2]}, "one real number for each x"),
        ({"my_line": 3}, "my_line must be a pair"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_bad_input_is_refused_with_the_cause(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        fw.Regression(**{"x": [1, 2, 3, 4], "y": [1, 3, 2, 5], **arguments})


def test_a_value_is_frozen_and_owns_its_data():
    y = np.array([1.0, 3, 2])
    fit = fw.Regression([1, 2, 3], y)
    y[0] = 99
    assert fit.y[0] == 1
    with pytest.raises(ValueError, match="read-only"):
        fit.y[0] = 5
    with pytest.raises(AttributeError, match="replace"):
        fit.degree = 2


@pytest.mark.parametrize(
    "value",
    [fw.presets.FEW_POINTS, fw.presets.WHITE_WIDE, fw.Funnel({"a": (1, 2)}, true_rates={"a": 0.4})],
)
def test_values_can_be_copied_and_compared(value):
    assert pickle.loads(pickle.dumps(value)) == copy.deepcopy(value) == value
    assert value != value.replace(**({"my_rate": 0.1} if hasattr(value, "rate") else {"degree": 2}))
