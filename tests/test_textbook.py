"""The numbers a textbook prints beside R², and the ways of testing a fit on other points."""

import datetime
import math
import re

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx

import fitwidgets as fw
from fitwidgets.comparison import Comparison
from fitwidgets.presets import FEW_POINTS, WHITE_WIDE
from fitwidgets.regression import sampling, sweep
from tests.test_regression import DATES, DAYS, NIST, NIST_DEGREES, sample

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
WAVE = fw.Simulation(np.sin, (1, 7), n=20, sigma=0.4)


def evaluated(equation, **variables):
    """What a reader gets by typing the right-hand side into a calculator."""
    plain = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−×", "-0123456789-*")
    code = re.sub("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"**\g<0>", equation.partition(" = ")[2]).translate(plain)
    return eval(code.replace("10**", "10.0**"), {"log": np.log, **variables})


def test_a_line_by_the_textbook():
    fit = FEW_POINTS
    found = fit.intercept, fit.slope, fit.r, fit.adjusted_r2, fit.held_out.r2
    assert found == approx((46.4, 3.563636364, 0.897046310, 0.780278592, 0.762495933), abs=1e-9)
    assert fit.equation == "mark = 46.4 + 3.564 × hours studied (made-up data)"
    assert fit.replace(my_line=(10, 1), names=("x", "y")).my_equation == "y = 11 − x"
    with pytest.raises(ValueError, match="straight line"):
        _ = fit.replace(degree=2).slope


@pytest.mark.parametrize("degree", [0, 1, 3])
def test_statsmodels_agrees(degree):
    x, y = sample(2)
    fit, ols = fw.Regression(x, y, degree), sm.OLS(y, np.vander(x, degree + 1, True)).fit()
    assert fit.coefficients == approx(ols.params)
    assert fit.leverage == approx(ols.get_influence().hat_matrix_diag)
    assert (fit.sst, fit.sse, fit.ssr) == approx((ols.centered_tss, ols.ssr, ols.ess))
    assert (fit.adjusted_r2, fit.mae) == approx((ols.rsquared_adj, np.abs(ols.resid).mean()))


@pytest.mark.parametrize(("name", "degree"), NIST_DEGREES.items())
def test_nist_certified_coefficients(name, degree):
    if not NIST.is_dir():
        pytest.skip("NIST's reference sets are not at ../shared/nist")
    lines = (NIST / f"{name}.dat").read_text().splitlines()
    certified = [float(b) for b in re.findall(r"^\s+B\d+\s+(\S+)", "\n".join(lines), re.M)]
    y, x = np.loadtxt(lines[60:]).T
    assert fw.Regression(x, y, degree).coefficients == approx(certified, rel=1e-6)


@pytest.mark.parametrize("degree", [0, 1, 2, 5, 12, 20])
@pytest.mark.parametrize(
    ("start", "width", "lift"),
    [(0, 1, 0), (1990, 30, 0), (1.7e9, 60, 0), (-5, 10, 1e9), (1e-30, 1e-30, 0), (1e80, 1e79, 0)],
)
def test_the_equation_reproduces_the_curve(degree, start, width, lift):
    x = np.linspace(start, start + width, 40)
    fit = fw.Regression(x, lift + sample(5, 40)[1], degree, my_line=(lift + 0.123456, lift - 1))
    allowed = 1.01e-3 * fit.y.std()
    assert np.abs(evaluated(fit.equation, x=x) - fit.predict(x)).max() < allowed
    assert np.abs(evaluated(fit.my_equation, x=x) - fit.my_line_at(x)).max() < allowed


def test_equations_name_dates_years_and_transforms():
    assert fw.Regression(DATES, DAYS).equation == "y = (days since 2024-03-01)"
    years = np.arange(2000, 2021)
    curve = fw.Regression(years, (years - 2010) ** 2 / 3, 2, names=("year", "sales"))
    assert curve.equation == "sales = 0.33333 × (year − 2010)²"
    power = fw.Regression([1, 2, 4], [1, 8, 64], transform=("log", "log"))
    assert power.equation == "log(y) = 3 × log(x)"
    assert fw.Regression([1, 2], [0, 0]).equation == "y = 0"


def test_centuries_of_nanoseconds_do_not_overflow():
    years = [1700, 1850, 2000, 2020]
    dates = np.array([str(year) for year in years], "datetime64[ns]")
    fit = fw.Regression(dates, years)
    assert fit.spectrum.r2 == approx(1, abs=1e-9)
    assert fit.predict(dates) == approx(years, abs=0.01)
    assert (fit.x_at(fit.positions) == dates).all()


def test_durations_are_days_and_booleans_are_0_and_1():
    hours = [datetime.timedelta(hours=h) for h in (6, 12, 24)]
    fit = fw.Regression([*hours, None, hours[0]], [False, True, True, True, None])
    assert (fit.x.tolist(), fit.y.tolist(), fit.dropped) == ([0.25, 0.5, 1], [0, 1, 1], 2)
    assert fit.replace(degree=0).names == ("x (days)", "y")
    assert fit.predict(hours[1]) == fit.predict(0.5)


def test_transforms_mend_the_wrong_model():
    assert WHITE_WIDE.replace(transform=("log", None)).spectrum.r2 == approx(0.997225474, abs=1e-9)
    fit = fw.Regression([1, 4, 9], np.exp([2, 4, 6]), transform=("sqrt", "log"))
    assert (*fit.positions, *fit.heights, *fit.extent) == approx((1, 2, 3, 2, 4, 6, 1, 3))
    assert fit.predict(16) == approx(math.exp(8))
    assert fit.axis_names == ("√x", "log(y)")
    assert fit.to_csv() == fit.replace(transform=None).to_csv()


@pytest.mark.parametrize("value", [FEW_POINTS, fw.Simulation(x_range=(5, 9))])
def test_two_scales_of_y_never_share_a_bar(value):
    logged = value.replace(my_line=(50, 80)).replace(transform=(None, "log"))
    assert logged.my_spectrum.r2 == 0
    for other in (logged, logged.held_out):
        with pytest.raises(ValueError, match="different scales of y"):
            Comparison({"plain": value, "logged": other})
    assert len(Comparison({"a": value, "b": value.replace(transform=("log", None))}).models) == 2


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"transform": ("log", None)}, "cannot be used on x: 0 has no logarithm"),
        ({"transform": (None, "sqrt")}, "cannot be used on y: -1 has no square root"),
        ({"transform": "log"}, "must be a pair"),
        ({"transform": ("ln", None)}, '"log" or "sqrt"'),
        ({"x": DATES, "transform": ("log", None)}, "on dates"),
        ({"x": DATES, "window": (1, 2)}, "two dates"),
        ({"window": (7, 9)}, "No point is left to fit. Widen the window"),
        ({"window": (0.5, 1.5)}, "same x. Widen the window"),
        ({"holdout": 30}, "such as 0.3"),
        ({"holdout": 0.8}, "held back"),
        ({"groups": ["a"]}, "groups has 1"),
        ({"x": range(30), "y": range(30), "groups": range(30)}, "30 groups"),
    ],
)
def test_bad_settings_are_refused_with_the_cause(settings, message):
    with pytest.raises((ValueError, TypeError), match=message):
        fw.Regression(**{"x": [0, 1, 2, 3], "y": [-1, 3, 2, 5], **settings})


@pytest.mark.parametrize("degree", [0, 1, 4, 15, 18])
def test_held_out_is_each_point_predicted_without_itself(degree):
    x, y = WAVE.x, WAVE.y
    without = [fw.Regression(np.delete(x, i), np.delete(y, i), degree) for i in range(20)]
    errors = np.array([(y[i] - f.predict(x[i]), y[i] - f.mean) for i, f in enumerate(without)])
    held_out = WAVE.replace(degree=degree).held_out
    assert [held_out.model, held_out.constant] == approx((errors**2).mean(axis=0), rel=1e-7)


@pytest.mark.parametrize(("x", "degree"), [([1, 1, 1, 5], 1), ([1, 2, 3, 4], 3)])
def test_a_point_of_leverage_one_cannot_be_held_out(x, degree):
    fit = fw.Regression(x, [1, 3, 2, 5], degree)
    assert fit.leverage[-1] == approx(1)
    assert math.isnan(fit.held_out.r2)
    assert "leverage 1" in fit.held_out.note


def test_points_held_back_are_scored_against_the_training_mean():
    x, y = sample(4)
    fit = fw.Regression(x, y, 2, holdout=0.3, seed=1)
    test = fit.held_back
    trained = fw.Regression(x[~test], y[~test], 2)
    wanted = fw.Spectrum.from_predictions(y[test], trained.predict(x[test]), constant=trained.mean)
    assert (test.sum(), fit.spectrum) == (9, trained.spectrum)
    assert fit.test_spectrum.r2 == approx(wanted.r2)
    assert sweep.over_degree(fit, 3)[2]["held out"].r2 == approx(wanted.r2)
    assert (fit.new_sample().held_back != test).any()
    assert fit.replace(holdout=0.5).held_back[test].all()
    scored = fw.Spectrum.from_predictions([7, 8, 9], [6, 7, 8], constant=2.5)
    assert scored.r2 == approx(0.967654987, abs=1e-9)


def test_a_window_refits_on_its_range_and_keeps_every_point():
    fit = FEW_POINTS.replace(window=(7, 3), transform=("log", None))
    inside = fw.Regression(np.log(fit.x[2:7]), fit.y[2:7])
    assert (len(fit.residuals), fit.used.sum(), fit.window) == (10, 5, (3, 7))
    assert (fit.spectrum, fit.held_out, fit.rmse) == (inside.spectrum, inside.held_out, inside.rmse)
    assert fit.window_extent == approx(inside.extent)
    dated = fw.Regression(DATES, [1, 3, 2, 7], window=(DATES[0], "2024-03-04"))
    assert dated.replace(degree=2).used.tolist() == [True, True, True, False]


@pytest.mark.parametrize(("n", "degree"), [(30, 1), (30, 3), (8, 5)])
def test_the_bootstrap_refits_each_resample(n, degree):
    x, y = sample(6, n)
    wanted = []
    for counts in sampling.bootstrap_counts(0, n, 40).astype(int):
        allowed = min(degree, np.count_nonzero(counts) - 1)
        wanted.append(fw.Regression(x.repeat(counts), y.repeat(counts), allowed).spectrum.r2)
    assert fw.Regression(x, y, degree, resamples=40).spread == approx(wanted, abs=1e-7)


def test_each_group_can_slope_against_the_whole():
    x, y = np.array([1, 2, 3, 6, 7, 8, 9, 4]), np.array([3, 2.5, 1, 9, 8, 7.5, np.nan, 5])
    fit = fw.Regression(x, y, groups=[*"aaabbbb", None])
    assert fit.slope > 0
    assert {k: g.slope for k, g in fit.group_fits.items()} == approx(
        {"(blank)": 0, "a": -1, "b": -0.75}
    )
    dummies = np.eye(3)[fit.group_codes]
    ols = sm.OLS(fit.y, np.hstack([dummies, dummies[:, 1:] * fit.x[:, None]])).fit()
    assert fit.models[fit.group_model].r2 == approx(ols.rsquared)


def test_the_penguins_paradox():
    fit = fw.Regression.from_table(
        fw.datasets.penguins(), "bill_length_mm", "bill_depth_mm", by="species"
    )
    assert list(fit.group_fits) == ["Adelie", "Chinstrap", "Gentoo"]
    assert fit.slope < 0 < min(group.slope for group in fit.group_fits.values())
    assert (
        fw.Regression.from_table(fw.read_table(fit.to_csv().encode()), *fit.names, by="group")
        == fit
    )


def test_the_degree_sweep_works_on_real_points():
    assert sweep.highest_degree(FEW_POINTS, 15) == 9
    rows = sweep.over_degree(FEW_POINTS, 9)
    assert [rows[1][k].r2 for k in ("this sample", "held out")] == approx(
        [0.804692082, 0.762495933]
    )
    assert math.isnan(rows[9]["held out"].r2)


def test_bias_is_that_of_the_noise_free_fit():
    sim = WAVE.replace(compare=[5, 15])
    assert [sim.squared_bias[m] for m in sim.models] == approx([0.371798, 0.000173, 0], abs=1e-6)
    assert [sim.variance[m] for m in sim.models] == approx([0.016, 0.048, 0.128])


@pytest.mark.parametrize("transform", [None, ("log", "log")])
def test_bias_variance_and_noise_add_up_to_the_loss_on_new_noise(transform):
    sim = fw.Simulation(np.square, (2, 5), n=12, sigma=0.6, degree=2, transform=transform)
    samples = [sim.replace(seed=seed) for seed in range(800)]
    parts = sim.squared_bias["quadratic"] + sim.variance["quadratic"] + sim.noise_variance
    curve = sim.fit.curve(sim.fit.positions)
    assert np.mean([each.expected.model for each in samples]) == approx(parts, rel=0.03)
    direct = np.mean([(each.fit.heights - curve) ** 2 for each in samples[1:]])
    assert sim.expected.model == approx(direct, rel=0.05)
    averaged = sweep.averaged(sweep.noise_free(sim, [2]), sim.sigma)["quadratic"]
    assert averaged.model == approx(parts - sim.variance["quadratic"])


def test_new_x_shows_the_swings_between_the_points():
    wild = WAVE.replace(degree=15)
    assert (wild.expected.r2, wild.at_new_x.r2) == approx((0.57, -0.39), abs=0.01)
    assert sweep.over_degree(WAVE, 15, "new x")[15]["new x"].r2 == approx(wild.at_new_x.r2)


def test_a_probability_of_zero_for_what_happened_is_off_the_scale():
    spectrum = fw.Spectrum.from_probabilities([0, 1, 1], [0.2, 0, 0.9])
    assert spectrum.r2 == -math.inf
    assert "probability 0 to what happened in one row" in spectrum.note
