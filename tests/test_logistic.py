import math
import pickle

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy.optimize import linprog

import fitwidgets as fw
from fitwidgets.regression import logistic_held_out

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
SPECTOR = sm.datasets.spector.load_pandas()


def test_spector():
    logit = fw.LogisticRegression(SPECTOR.exog, SPECTOR.endog)
    found = logit.coefficients["intercept"], logit.coefficients["GPA"]
    assert found == approx((-13.0213469, 2.8261126), abs=1e-7)
    assert list(logit.pseudo_r2) == ["mcfadden", "cox_snell", "nagelkerke", "tjur", "efron"]
    assert list(logit.pseudo_r2.values()) == approx(
        [0.374038295, 0.382070538, 0.527796460, 0.428594686, 0.425915731], abs=1e-9
    )
    assert logit.losses.sum() == approx(logit.spectrum.model)
    assert logit.predict(SPECTOR.exog) == approx(logit.probabilities)
    assert logit.note == ""


def test_held_out_is_each_person_predicted_without_themselves():
    x, y = sm.add_constant(SPECTOR.exog.to_numpy()), SPECTOR.endog.to_numpy()
    fits = [sm.Logit(np.delete(y, i), np.delete(x, i, 0)).fit(disp=False) for i in range(32)]
    chances = [fit.predict(x[i])[0] for i, fit in enumerate(fits)]
    wanted = [fw.Spectrum.from_probabilities(y, p).model for p in (chances, (y.sum() - y) / 31)]
    held_out = fw.LogisticRegression(SPECTOR.exog, y).held_out
    assert [held_out.model, held_out.constant] == approx(wanted, rel=1e-8)
    assert held_out.note == ""


def test_a_held_out_score_that_is_estimated_says_so(monkeypatch):
    exact = fw.LogisticRegression.simulate(n=600).held_out
    monkeypatch.setattr(logistic_held_out, "MOST_REFITTED_CELLS", 6000)
    estimated = fw.LogisticRegression.simulate(n=600).held_out
    assert ("estimate" in estimated.note, "estimate" in exact.note) == (True, False)
    assert estimated.r2 == approx(exact.r2, abs=1e-4)


def test_rows_and_counts_agree():
    x, yes, users = np.array([1, 2, 4, 7, 9]), np.array([0, 300, 900, 5, 0]), [40, 2000, 1500, 6, 0]
    counts = fw.LogisticRegression(x, yes, users=users)
    outcomes = np.concatenate([np.arange(n) < k for k, n in zip(yes, users, strict=True)])
    rows = fw.LogisticRegression(x.repeat(users), outcomes)
    assert counts.coefficients == approx(rows.coefficients)
    assert counts.pseudo_r2 == approx(rows.pseudo_r2)
    assert (counts.held_out.r2, counts.held_out.note) == (approx(rows.held_out.r2, abs=1e-10), "")
    assert counts.funnel(3) == rows.funnel(3)


def test_a_table_of_rows_or_of_counts():
    survey = fw.datasets.anes96()
    logit = fw.LogisticRegression.from_table(survey, x="age", outcome="vote", success="Dole")
    theirs = sm.Logit(survey["vote"] == "Dole", sm.add_constant(survey["age"])).fit(disp=False)
    assert [logit.coefficients[name] for name in ("intercept", "age")] == approx(theirs.params)
    table = fw.datasets.berkeley()
    counted = fw.LogisticRegression.from_table(table, "department", "admitted", users="applicants")
    funnel = fw.Funnel.from_table(table, "department", "admitted", users="applicants")
    assert counted.spectrum.r2 == approx(funnel.spectrum.r2)


def test_one_category_is_the_funnel():
    logit = fw.LogisticRegression({"device": ["Desktop", "Mobile"]}, [150, 50], users=[500, 500])
    assert logit.spectrum.r2 == approx(0.0648054131827, abs=1e-12)
    assert logit.predict({"device": "Mobile"}) == approx(0.1)
    assert fw.LogisticRegression([0, 1], [1, 5], users=[4, 20]).spectrum.r2 == 0


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("gap", [1, 1e-6])
def test_separation_is_explained(sign, gap):
    logit = fw.LogisticRegression(sign * np.array([0, 1, 2, 2 + gap, 7, 9]), [0, 0, 0, 1, 1, 1])
    assert (logit.spectrum.r2, logit.separated, logit.equation) == (1, 6, None)
    assert "no finite slope exists" in logit.note
    assert all(map(math.isnan, [*logit.coefficients.values(), logit.held_out.r2]))
    assert (logit.midpoint, logit.steepness) == (approx(sign * (2 + gap / 2)), sign * math.inf)
    assert logit.predict([sign * 2, sign * 4]).tolist() == [0, 1]


def test_partial_separation_gives_the_limit():
    tied = fw.LogisticRegression([1, 2, 3, 3, 3, 4], [0, 0, 0, 1, 1, 1])
    assert tied.predict([2.9, 3, 3.1]) == approx([0, 2 / 3, 1])
    assert (tied.midpoint, tied.separated) == (3, 3)
    x = SPECTOR.exog.assign(
        club=np.where((SPECTOR.endog == 1) & (SPECTOR.exog.GPA > 3.6), "y", "n")
    )
    logit, rest = fw.LogisticRegression(x, SPECTOR.endog), x.club == "n"
    without = fw.LogisticRegression(SPECTOR.exog[rest], SPECTOR.endog[rest])
    assert logit.spectrum.model == approx(without.spectrum.model)
    assert logit.coefficients == approx({**without.coefficients, "club[y]": math.nan}, nan_ok=True)
    assert "separated by club, so no finite slope" in logit.note


@pytest.mark.parametrize("seed", range(60))
def test_linear_programming_finds_the_same_people_separated(seed):
    random = np.random.RandomState(seed)
    n, p = random.randint(6, 25), random.randint(1, 5)
    x = random.randint(0, random.randint(2, 6), (n, p)) * 0.1 + 3
    y = (x - x.mean(axis=0)) @ random.normal(0, 20, p) + random.logistic(size=n) > 0
    if y.all() or not y.any():
        y[0] = ~y[0]
    signed = np.column_stack([np.ones(n), x.round(1) * 10 - 30]) * np.where(y, 1, -1)[:, None]
    bounds = [(None, None)] * (p + 1) + [(0, 1)] * n
    costs = np.append(np.zeros(p + 1), -np.ones(n))
    most = linprog(costs, np.hstack([-signed, np.eye(n)]), np.zeros(n), bounds=bounds)
    logit = fw.LogisticRegression(x, y)
    assert logit.separated == round(-most.fun)
    assert logit.predict(x) == approx(logit.probabilities)
    assert math.isfinite(logit.held_out.r2) or logit.held_out.note


@pytest.mark.parametrize("far", [1e3, 999999, 1e9])
def test_a_far_point_on_the_right_side_is_not_separation(far):
    near = fw.LogisticRegression.simulate(n=40)
    logit = fw.LogisticRegression(np.append(near.positions, far), np.append(near.outcome, 1))
    assert (logit.steepness, logit.midpoint) == approx((near.steepness, near.midpoint))
    assert logit.held_out.model == approx(near.held_out.model)


def test_a_fit_that_is_all_but_separated_still_ends():
    near = fw.LogisticRegression.simulate(n=30)
    x = {"x": [*near.positions, 5, 6, 900], "club": [0] * 30 + [1, 1, -1]}
    logit = fw.LogisticRegression(x, [*near.outcome, 1, 1, 1])
    assert logit.spectrum.model == approx(near.spectrum.model, rel=1e-11)


def test_the_one_person_who_prevents_separation_is_off_the_scale_when_held_out():
    held_out = fw.LogisticRegression([1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1]).held_out
    assert held_out.r2 == -math.inf
    assert "probability 0" in held_out.note


def test_one_outcome_for_everybody_is_undefined():
    logit = fw.LogisticRegression([1, 2, 3], [0, 0, 0])
    assert all(map(math.isnan, [*logit.pseudo_r2.values(), logit.held_out.r2, logit.midpoint]))
    assert "same" in logit.spectrum.note
    assert (logit.predict(2), logit.equation) == (0, None)


def test_my_curve_races_the_best_one_and_the_truth():
    logit = fw.LogisticRegression.simulate(4, 0.8, n=200)
    best = logit.replace(my_curve=(logit.midpoint, logit.steepness))
    assert best.my_spectrum.r2 == approx(logit.spectrum.r2)
    assert best.pseudo_r2_of("my curve") == approx(logit.pseudo_r2)
    assert best.replace(my_curve=(4, 0.8)).my_spectrum.r2 == logit.spectrum.r2_true
    assert best.replace(my_curve=(4, -1e6)).my_spectrum.r2 < -1e5
    assert pickle.loads(pickle.dumps(best)) == best != best.new_sample()
    large = fw.LogisticRegression.simulate(4, 0.8, n=20_000)
    assert (large.midpoint, large.steepness) == approx((4, 0.8), rel=0.03)
    bins = large.binned(20)
    assert bins.rates == approx(large.curve(bins.centre, "true"), abs=0.05)


def test_a_copied_predictor_is_named():
    logit = fw.LogisticRegression(SPECTOR.exog.assign(again=2 * SPECTOR.exog.GPA), SPECTOR.endog)
    assert logit.note == "again can be worked out from GPA, so it adds nothing."
    assert logit.spectrum.r2 == approx(0.374038295)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"outcome": [0, 1, 2]}, "only 0 and 1"),
        ({"outcome": [0, 1, 5], "users": [2, 2, 4]}, "5 out of 4 users"),
        ({"users": [2, 2.5, 4]}, "whole numbers"),
        ({"x": np.eye(3)}, "Too few rows"),
        ({"x": ["a", "b", "a"], "my_curve": (1, 1)}, "exactly one predictor"),
        ({"my_curve": (1, math.nan)}, "steepness"),
    ],
)
def test_bad_input_is_refused_with_the_cause(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        fw.LogisticRegression(**{"x": [1, 2, 3], "outcome": [0, 1, 0], **arguments})
