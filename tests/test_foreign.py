import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from pytest import approx
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

import fitwidgets as fw
from fitwidgets.comparison import Comparison
from fitwidgets.foreign import spectrum_of

RANDOM = np.random.RandomState(0)
X = RANDOM.normal(size=(80, 2))
Y = 20 + X @ [1, 2] + RANDOM.normal(size=80)
YES, DESIGN = Y > 20, sm.add_constant(X)
WORDS = np.where(YES, "bought", "left")


def test_statsmodels_results_score_as_they_say():
    for result in (sm.OLS(Y, DESIGN).fit(), sm.WLS(Y, DESIGN, np.arange(1, 81)).fit()):
        assert spectrum_of(result).r2 == approx(result.rsquared)
    for result in (sm.Logit(YES, DESIGN).fit(disp=False), sm.Probit(YES, DESIGN).fit(disp=False)):
        assert spectrum_of(result).r2 == approx(result.prsquared)
    assert spectrum_of(sm.GLM(Y, DESIGN).fit()).r2 == approx(sm.OLS(Y, DESIGN).fit().rsquared)


def test_a_model_with_no_constant_is_still_measured_against_the_mean():
    result = sm.OLS(Y, X).fit()
    assert spectrum_of(result).r2 == approx(fw.metrics.r2(Y, result.predict()))
    assert "no constant term" in spectrum_of(result).note


@pytest.mark.parametrize(
    ("outcome", "x", "weights"),
    [
        ([[150, 350], [50, 450]], [0, 1], {}),
        ([0.3, 0.1], [0, 1], {"var_weights": np.array([500, 500])}),
        ([1, 0, 1, 0], [0, 0, 1, 1], {"freq_weights": np.array([150, 350, 50, 450])}),
    ],
)
@pytest.mark.filterwarnings("ignore")
def test_a_binomial_model_is_scored_per_person(outcome, x, weights):
    result = sm.GLM(np.array(outcome), sm.add_constant(x), sm.families.Binomial(), **weights).fit()
    assert spectrum_of(result).r2 == approx(0.0648054131827)


def test_new_rows_are_scored_against_the_training_mean():
    result = sm.OLS(Y[:60], DESIGN[:60]).fit()
    wanted = fw.Spectrum.from_predictions(
        Y[60:], result.predict(DESIGN[60:]), constant=Y[:60].mean()
    )
    assert spectrum_of(result, DESIGN[60:], Y[60:]).r2 == approx(wanted.r2)


def test_estimators_and_pipelines():
    ridge = make_pipeline(StandardScaler(), Ridge(9)).fit(X, Y)
    both = Comparison({"ridge": ridge, "line": fw.Regression(X[:, 0], Y)}, X, Y)
    assert both.spectrum.r2 == approx(ridge.score(X, Y))
    logit = LogisticRegression(C=1e9, tol=1e-9).fit(X, WORDS)
    assert spectrum_of(logit, X, WORDS).r2 == approx(fw.LogisticRegression(X, YES).spectrum.r2)
    certain = spectrum_of(DecisionTreeClassifier(random_state=0).fit(X[:20], YES[:20]), X, YES)
    assert certain.r2 == -math.inf
    assert "probability 0" in certain.note


def test_a_formula_with_a_logged_outcome_is_on_its_own_scale():
    rows = pd.DataFrame({"x": X[:, 0], "y": Y})
    fits = {formula: smf.ols(formula, rows).fit() for formula in ("y ~ x", "np.log(y) ~ x")}
    with pytest.raises(ValueError, match="different scales of y"):
        Comparison(fits)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (lambda: [sm.OLS(Y, DESIGN)], "not fitted yet"),
        (lambda: [sm.GLM(Y.round(), DESIGN, sm.families.Poisson()).fit()], "Poisson GLM"),
        (lambda: [sm.GLM(Y / 40, DESIGN, sm.families.Binomial()).fit()], "holds shares"),
        (lambda: [Ridge().fit(X, Y)], "Give X and y"),
        (lambda: [Ridge(), X, Y], "not fitted"),
        (lambda: [KMeans(2), X, Y], "neither a number nor a class"),
        (lambda: [LinearSVC().fit(X, YES), X, YES], "no probabilities"),
        (lambda: [LogisticRegression().fit(X, np.arange(80) % 3), X, YES], "3 classes"),
        (lambda: [LogisticRegression().fit(X, YES), X, WORDS], "knows only False and True"),
        (lambda: ["ridge"], "neither a statsmodels result"),
    ],
)
def test_what_does_not_fit_is_refused_with_the_cause(arguments, message):
    given = arguments()
    with pytest.raises((ValueError, TypeError), match=message):
        spectrum_of(*given)
