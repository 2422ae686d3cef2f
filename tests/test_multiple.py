import math
import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from pytest import approx

import fitwidgets as fw
from tests.test_regression import NIST
from tests.test_textbook import evaluated

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def frame(n=40, seed=0):
    random = np.random.RandomState(seed)
    rows = pd.DataFrame({"a": random.normal(size=n), "b": random.normal(50, 9, n)})
    rows["kind"] = random.choice(["p", "q", "r"], n)
    return rows, rows.a - rows.b / 10 + (rows.kind == "q") + random.normal(size=n)


def test_statsmodels_agrees():
    x, y = frame()
    many, ols = fw.MultipleRegression(x, y), smf.ols("y ~ a + b + kind", x.assign(y=y)).fit()
    named = {k.replace("T.", "").lower(): v for k, v in ols.params.items()}
    assert many.coefficients == approx(named)
    assert (many.spectrum.r2, many.adjusted_r2) == approx((ols.rsquared, ols.rsquared_adj))
    assert many.held_out.model == approx((ols.get_influence().resid_press ** 2).mean())
    assert many.predict(x[:5]) == approx(ols.predict(x[:5]).to_numpy())
    assert many.predict(x.iloc[0].to_dict()) == approx(many.fitted[0])
    numeric = many.replace(use=["a", "b"])
    assert evaluated(numeric.equation, a=x.a, b=x.b).to_numpy() == approx(numeric.fitted, abs=2e-3)


@pytest.mark.parametrize(
    ("also", "scores"),
    [
        ([], (0.758992519, 0.758283674, 0.757704387)),
        (["species"], (0.782647902, 0.780718741, 0.779194178)),
        (["bill_length_mm", "bill_depth_mm"], (0.761470484, 0.759353358, 0.757655068)),
    ],
)
def test_penguins(also, scores):
    x = ["flipper_length_mm", *also]
    many = fw.MultipleRegression.from_table(fw.datasets.penguins(), x=x, y="body_mass_g")
    assert (many.spectrum.r2, many.adjusted_r2, many.held_out.r2) == approx(scores, abs=1e-9)
    assert (len(many.y), many.dropped) == (342, 2)


def test_a_table_gives_labels_dates_and_repeats():
    days = ["2024-01-01", "2024-01-03", "", "2024-02-01", "2024-01-09", "2024-01-20"]
    table = {
        "day": days,
        "gears": [3, 4, 3, 4, 3, 4],
        "y": [1, 5, 2, 9, 4, 6],
        "n": [1, 2, 1, 1, 3, 1],
    }
    many = fw.MultipleRegression.from_table(
        table, ["day", "gears"], "y", categorical="gears", count="n"
    )
    plain = fw.MultipleRegression(
        {"day": [0, 2, 2, 31, 8, 8, 8, 19], "gears": [*"34443334"]}, [1, 5, 5, 9, 4, 4, 4, 6]
    )
    assert (many.coefficients, many.dropped) == (approx(plain.coefficients), 1)
    assert "(day in days since 2024-01-01)" in many.equation
    with pytest.raises(ValueError, match="cannot be a predictor too"):
        fw.MultipleRegression.from_table(table, ["gears", "y"], "y")


def test_longley():
    data = sm.datasets.longley.load_pandas()
    many = fw.MultipleRegression(data.exog, data.endog)
    assert many.spectrum.r2 == approx(0.995479004577296, abs=1e-13)
    found = many.coefficients["intercept"], many.coefficients["GNPDEFL"]
    assert found == approx((-3482258.634596, 15.0618722714), rel=1e-9)


def test_filips_powers_are_not_taken_for_copies():
    if not NIST.is_dir():
        pytest.skip("NIST's reference sets are not at ../shared/nist")
    y, x = np.loadtxt((NIST / "Filip.dat").read_text().splitlines()[60:]).T
    many = fw.MultipleRegression(x[:, None] ** np.arange(1, 11), y)
    assert (many.spectrum.r2, many.note) == (approx(0.996727416185620, abs=1e-9), "")


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        (lambda x: x.a, "from a,"),
        (lambda x: 1.8 * x.b + 1e9, "from b,"),
        (lambda x: x.a + x.b, "from a and b,"),
        (lambda x: (x.a + x.b).astype("float32"), "from a and b,"),
        (lambda x: x.kind == "p", "from kind,"),
        (lambda x: 0.1, "same in every row"),
        (lambda x: "all", "same in every row"),
    ],
)
def test_a_predictor_that_adds_nothing_is_named(extra, cause):
    x, y = frame()
    plain, many = fw.MultipleRegression(x, y), fw.MultipleRegression(x.assign(extra=extra), y)
    assert many.note.startswith("extra")
    assert cause in many.note
    assert many.steps[-1][1:] == approx((plain.spectrum.r2, plain.adjusted_r2, plain.held_out.r2))
    assert many.adds["extra"] == approx(0, abs=1e-8)
    assert sum(map(math.isnan, many.coefficients.values())) == 1


@pytest.mark.parametrize(("scale", "shift"), [(1e-170, 0), (1e160, 0), (1, 1e15)])
def test_scale_and_offset_change_nothing(scale, shift):
    x, y = np.array([[1, 2, 3, 4, 5, 7], [3, 1, 4, 1, 5, 9]]).T, np.array([2, 7, 1, 8, 2, 8])
    plain = fw.MultipleRegression(x, y)
    moved = fw.MultipleRegression(scale * x + shift, scale * y + shift)
    assert (moved.spectrum.r2, moved.held_out.r2) == approx((plain.spectrum.r2, plain.held_out.r2))
    assert moved.adds == approx(plain.adds)


def test_every_choice_of_predictors_has_the_same_rows():
    x, y = frame()
    x.loc[0, "b"], x.loc[1, "kind"] = None, None
    many = fw.MultipleRegression(x, y, use=["a"], junk=2)
    assert (len(many.y), many.dropped, many.replace(use=None).dropped) == (38, 2, 2)
    for name, added in many.adds.items():
        other = many.replace(use={"a"} ^ {name})
        assert added == approx(abs(other.spectrum.r2 - many.spectrum.r2))
    assert pickle.loads(pickle.dumps(many)) == many != many.new_sample()


def test_junk_raises_r2_until_nothing_is_left_to_test_it():
    many = fw.MultipleRegression(*frame(20), junk=15)
    assert (np.diff([step.r2 for step in many.steps]) > 0).all()
    fewer = many.replace(junk=4)
    assert many.steps[6][1:] == approx((fewer.spectrum.r2, fewer.adjusted_r2, fewer.held_out.r2))
    assert many.spectrum.r2 == approx(1)
    assert math.isnan(many.adjusted_r2)
    assert "leverage 1" in many.held_out.note
    assert "junk 15" in many.equation
    nothing = many.replace(use=[], junk=0)
    assert (nothing.spectrum.r2, nothing.held_out.r2) == approx((0, 0))


def test_a_far_outlier_is_held_out_exactly():
    x, y = np.append(np.arange(9.0), 1e7), np.sin(np.arange(10))
    assert fw.MultipleRegression(x, y).held_out.r2 == approx(fw.Regression(x, y).held_out.r2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"junk": 3}, "Too few rows: a model with 5 coefficients"),
        ({"x": {"id": [f"u{k}" for k in range(400)]}, "y": range(400)}, "id has 400 different"),
        ({"x": np.ones((4, 500))}, "1 to 299 predictors"),
        ({"x": {"a": [1, 2, "n/a", 4]}}, "mixes numbers with text"),
        ({"x": {"a": [1, 2]}}, "a has 2, y has 4"),
        ({"x": {"a": [None] * 4}}, "No row is complete"),
        ({"x": {"a": [1, 2, 3, math.inf]}}, "a is infinite"),
        ({"x": {"intercept": [1, 2, 3, 5]}}, "Rename"),
        ({"x": pd.DataFrame({"a": range(4)}), "y": pd.Series(range(4))[::-1]}, "by index"),
        ({"use": ["b"]}, "Unknown predictor 'b'"),
    ],
)
def test_bad_input_is_refused_with_the_cause(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        fw.MultipleRegression(**{"x": {"a": [1, 2, 3, 4]}, "y": [1, 3, 2, 5], **arguments})
