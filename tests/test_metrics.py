import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import fitwidgets as fw

losses = st.floats(1e-3, 1e3)


@given(losses, losses, losses)
def test_r2_is_the_ceiling_times_completeness(constant, model, true):
    s = fw.Spectrum(constant + true, model, true)
    assert s.r2 == approx(s.r2_true * (1 - s.e2), rel=1e-9, abs=1e-9)


@pytest.mark.parametrize(
    ("spectrum", "undefined", "reason"),
    [
        ((0, 0, 0), {"r2", "r2_true", "e2", "e2_ratio"}, "outcome is the same"),
        ((4, 2), {"r2_true", "e2", "e2_ratio"}, ""),
        ((4, 2, 4), {"e2"}, "no better than the constant"),
        ((4, 2, 0), {"e2_ratio"}, "no noise"),
        ((4, 5, 1), set(), "loses to the constant"),
        ((4, 0.5, 1), set(), "beats the true one"),
        ((4, 2, 1), set(), ""),
    ],
)
def test_whatever_is_undefined_or_off_the_scale_has_a_reason(spectrum, undefined, reason):
    s = fw.Spectrum(*spectrum)
    assert {
        n for n in ("r2", "r2_true", "e2", "e2_ratio") if math.isnan(getattr(s, n))
    } == undefined
    assert reason in s.note
    assert bool(s.note) == bool(reason)


@pytest.mark.parametrize("bad", [-1, math.nan, math.inf, "1", None, True])
def test_a_loss_must_be_a_number_of_at_least_zero(bad):
    with pytest.raises((ValueError, TypeError), match="model"):
        fw.Spectrum(1, bad)


def test_small_integers_do_not_wrap_round():
    y, predicted = np.array([10, 20, 200], np.uint8), np.array([30, 10, 100], np.uint8)
    assert fw.metrics.r2(y, predicted) == approx(0.540816326531, abs=1e-12)
    assert fw.metrics.mse(y, predicted) == 3500
    assert fw.metrics.mad(y, predicted) == approx(130 / 3)


@pytest.mark.parametrize("scale", [1e-300, 1e-170, 1, 1e160, 1e300])
def test_scores_survive_any_scale(scale):
    y, predicted = scale * np.array([1, 2, 3]), scale * np.array([1, 2, 4])
    assert fw.metrics.r2(y, predicted) == approx(0.5)
    assert fw.metrics.rmse(y, predicted) / scale == approx(3**-0.5)
    assert fw.Regression([1, 2, 3], predicted).spectrum.r2 == approx(27 / 28)


def test_nothing_is_clamped():
    assert fw.metrics.r2([1, 2, 3], [2, 4, 6]) == -6


def test_a_column_of_predictions_is_not_broadcast():
    assert fw.metrics.r2([1, 2, 3], np.array([[1], [2], [4]])) == 0.5


def test_a_constant_outcome_is_undefined_despite_rounding():
    s = fw.Spectrum.from_predictions([0.1] * 3, [0.1, 0.2, 0.3])
    assert math.isnan(s.r2)
    assert "undefined" in s.note


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        ([1, 2], "predicted has 2"),
        ([1, None, 3], "missing at position 1"),
        ([1, math.inf, 3], "infinite at position 1"),
        (["1", "2", "3"], "must hold numbers"),
        ([1j, 2, 3], "must hold numbers"),
        (np.ones((3, 2)), "single column"),
        (2, "list or array"),
        (pd.Series([1, 2, 3], index=[2, 1, 0]), "by order or by index"),
    ],
)
def test_bad_predictions_are_refused_with_the_cause(predicted, message):
    with pytest.raises((ValueError, TypeError), match=message):
        fw.metrics.mse(pd.Series([1, 2, 3]), predicted)


@pytest.mark.parametrize(
    ("y", "predicted", "message"),
    [
        ([0, 2], [0.5, 0.5], "only 0 and 1"),
        ([0, 1], [0.5, 1.5], "probabilities from 0 to 1"),
        ([0, 1], [[0.5, 0.5], [0.5, 0.5]], r"predicted\[:, 1\]"),
    ],
)
def test_bad_probabilities_are_refused_with_the_cause(y, predicted, message):
    with pytest.raises(ValueError, match=message):
        fw.Spectrum.from_probabilities(y, predicted)


def test_other_libraries_models_score_as_those_libraries_say():
    sm = pytest.importorskip("statsmodels.api")
    models = pytest.importorskip("sklearn.linear_model")
    random = np.random.RandomState(0)
    x = random.normal(size=(300, 2))
    amount = x @ [1, 2] + random.normal(size=300)
    ridge, ols = models.Ridge(50).fit(x, amount), sm.OLS(amount, sm.add_constant(x)).fit()
    assert fw.Spectrum.from_predictions(amount, ridge.predict(x)).r2 == approx(
        ridge.score(x, amount)
    )
    assert fw.Spectrum.from_predictions(amount, ols.predict()).r2 == approx(ols.rsquared)

    bought = amount > 1
    logit = sm.Logit(bought, sm.add_constant(x)).fit(disp=False)
    chances = models.LogisticRegression(C=1e9, tol=1e-9).fit(x, bought).predict_proba(x)[:, 1]
    assert fw.Spectrum.from_probabilities(bought, logit.predict()).r2 == approx(logit.prsquared)
    assert fw.Spectrum.from_probabilities(bought, chances).r2 == approx(logit.prsquared)
