"""What the lessons say in words, checked over many samples and not only on the one on screen."""

import itertools

import numpy as np
import pytest
from pytest import approx

import fitwidgets as fw
from fitwidgets.presets import FEW_POINTS, HEAP, WHITE_NARROW, WHITE_WIDE

SEEDS = range(100)
WAVE = fw.Simulation(np.sin, x_range=(1, 7), n=20, sigma=0.4)
PENGUINS = fw.datasets.penguins()
MASS = fw.Regression.from_table(PENGUINS, "flipper_length_mm", "body_mass_g")


def samples(sim):
    return [sim.replace(noise=None, seed=seed) for seed in SEEDS]


def two_groups(first, second, sizes=(500, 500)):
    counts = [(round(rate * size), size) for rate, size in zip((first, second), sizes, strict=True)]
    return fw.Funnel(dict(zip("AB", counts, strict=True)))


def test_1_only_the_best_line_reaches_r_squared():
    lines = np.random.RandomState(0).uniform(40, 90, (200, 2))
    assert max(FEW_POINTS.replace(my_line=ends).my_spectrum.r2 for ends in lines) < FEW_POINTS.r**2
    assert FEW_POINTS.spectrum.r2 == approx(FEW_POINTS.r**2)
    assert FEW_POINTS.spectrum.r2 == approx(FEW_POINTS.ssr / FEW_POINTS.sst)


def test_1_a_far_point_has_leverage_and_raises_r2_without_shrinking_the_errors():
    wider = fw.Regression([*FEW_POINTS.x, 15], [*FEW_POINTS.y, 100])
    assert (FEW_POINTS.spectrum.r2, wider.spectrum.r2) == approx((0.805, 0.892), abs=5e-4)
    assert (FEW_POINTS.rmse, wider.rmse) == approx((5.0, 4.8), abs=0.05)
    assert wider.leverage.argmax() == 10

    def lowered(index):
        return wider.replace(y=wider.y - 30 * (np.arange(11) == index))

    far, middle = lowered(10), lowered(5)
    assert abs(far.slope - wider.slope) > 10 * abs(middle.slope - wider.slope)
    assert middle.rmse / wider.rmse > middle.mae / wider.mae


def test_2_the_narrow_example_scores_near_zero_and_its_revised_e2_is_erratic():
    spectra = [each.spectrum for each in samples(WHITE_NARROW)]
    assert max(each.r2 for each in spectra) < 0.05
    assert not any(0 <= each.e2 <= 1 for each in spectra)


def test_2_log_x_mends_the_line():
    mended = WHITE_WIDE.replace(transform=("log", None))
    assert (mended.spectrum.r2, mended.spectrum.r2_true) == approx((0.997, 0.997), abs=5e-4)


def test_2_log_mass_scores_lower_on_its_own_scale_and_higher_in_grams():
    logged = MASS.replace(transform=(None, "log"))
    in_grams = fw.metrics.r2(MASS.y, logged.predict(MASS.x))
    scores = (logged.spectrum.r2, MASS.spectrum.r2, in_grams)
    assert scores == approx((0.743, 0.759, 0.770), abs=5e-4)


@pytest.mark.parametrize("seed", range(10))
def test_3_the_lines_r2_rises_and_falls_while_the_ceiling_only_rises(seed):
    sim = WHITE_WIDE.replace(noise=None, seed=seed)
    short, peak, long = (sim.replace(x_range=(1, end)).spectrum for end in (1.1, 3.3, 1000))
    assert short.r2 < long.r2 < peak.r2 == approx(0.956, abs=0.01)
    assert short.r2_true < peak.r2_true < long.r2_true
    assert short.e2_ratio < peak.e2_ratio < long.e2_ratio


def test_3_a_short_range_of_penguins_keeps_its_errors_and_loses_its_r2():
    short = MASS.replace(window=(185, 205))
    assert (short.spectrum.r2, short.rmse, MASS.rmse) == approx((0.21, 382, 393), rel=0.015)
    for low in range(175, 215, 5):
        part = MASS.replace(window=(low, low + 20))
        assert part.spectrum.r2 < 0.65
        assert part.rmse == approx(MASS.rmse, rel=0.15)


def test_3_one_point_supplies_the_whole_r2_of_anscombes_fourth_set():
    fourth = fw.Regression.from_table(fw.datasets.anscombe()["IV"], "x", "y")
    assert fourth.leverage.max() == approx(1)
    assert fourth.replace(y=np.where(fourth.x == 19, 7, fourth.y)).spectrum.r2 < 1e-6


def test_4_loss_on_new_noise_averages_bias_variance_and_noise():
    sim = fw.Simulation(np.log, (1, 30), n=20, sigma=0.4, degree=10)
    name, fits = sim.fit.name, samples(sim)
    curves = np.array([each.fit.predict(sim.x) for each in fits])
    assert curves.var(axis=0).mean() == approx(sim.variance[name], rel=0.1)
    assert np.mean((curves.mean(axis=0) - sim.signal) ** 2) < 0.002
    whole = sim.squared_bias[name] + sim.variance[name] + 0.4**2
    assert np.mean([each.expected.model for each in fits]) == approx(whole, rel=0.05)


def test_4_a_true_line_always_passes_the_ceiling_on_its_sample_and_never_on_new_noise():
    for each in samples(fw.Simulation(fw.presets.straight, (1, 10), n=20, sigma=1)):
        assert each.spectrum.r2 > each.spectrum.r2_true
        assert each.expected.r2 < each.expected.r2_true


def test_4_the_score_on_new_noise_peaks_at_a_middling_degree():
    fits = [WAVE.replace(degree=degree) for degree in range(16)]
    assert (np.diff([each.spectrum.r2 for each in fits]) >= 0).all()
    assert np.argmax([each.expected.r2 for each in fits]) in (4, 5, 6)
    assert (fits[15].expected.r2, fits[15].at_new_x.r2) == approx((0.57, -0.39), abs=0.005)
    assert fits[2].spectrum.r2 > fits[2].spectrum.r2_true
    assert fits[2].expected.r2 < fits[3].expected.r2


def test_4_sixty_points_estimate_the_noise_to_about_a_third():
    sim = fw.Simulation(np.log, (1, 100), n=60, sigma=0.5, repeats=5, ceiling="replicates")
    errors = np.array([each.estimated_noise_variance / 0.25 - 1 for each in samples(sim)])
    assert abs(errors.mean()) < 0.05
    assert np.quantile(np.abs(errors), 0.9) == approx(1 / 3, abs=0.06)


def test_5_ten_times_the_users_change_the_evidence_and_not_the_score():
    few, many = HEAP["30% against 10%"], two_groups(0.3, 0.1, (5000, 5000))
    assert many.spectrum.r2 == approx(few.spectrum.r2)
    assert many.log_likelihood_ratio == approx(10 * few.log_likelihood_ratio)


def test_5_the_best_rate_still_makes_the_data_improbable():
    assert fw.Funnel({"Everybody": (87, 250)}).log_likelihood / np.log(10) == approx(-70, abs=0.5)


def test_6_one_percent_on_mobile_nearly_removes_the_score():
    assert two_groups(0.3, 0.1, (990, 10)).spectrum.r2 == approx(0.002, abs=2e-4)


def test_6_a_small_gap_counts_squared():
    scores = [two_groups(0.2 - half, 0.2 + half).spectrum.r2 for half in (0.02, 0.04, 0.06)]
    assert scores == approx([0.0025, 0.0100, 0.0228], abs=1e-4)
    assert two_groups(0.15, 0.25).spectrum.r2 == approx(0.016, abs=5e-4)


def test_6_splitting_a_group_never_lowers_the_score():
    whole = fw.Funnel({"A": (3, 8), "B": (1, 10)}).spectrum.r2
    for yes, no in itertools.product(range(4), range(6)):
        split = {"A1": (yes, yes + no), "A2": (3 - yes, 8 - yes - no), "B": (1, 10)}
        assert fw.Funnel(split).spectrum.r2 >= whole - 1e-12


def test_7_random_groups_of_five_score_about_a_quarter():
    for seed in range(30):
        dealt = np.random.RandomState(seed).binomial(5, 0.2, size=200)
        funnel = fw.Funnel({f"Group {i}": (yes, 5) for i, yes in enumerate(dealt)})
        assert (funnel.spectrum.r2, funnel.chance) == approx((0.24, 0.24), abs=0.06)


def test_7_women_did_worse_in_two_of_berkeleys_departments():
    table = fw.datasets.berkeley()
    funnel = fw.Funnel.from_table(table, ["department", "gender"], "admitted", users="applicants")
    men, women = funnel.rates.reshape(6, 2).T
    assert np.flatnonzero(women < men).tolist() == [2, 4]
    assert (men - women).max() < 0.04


def test_8_a_lines_test_score_falls_on_either_side_of_its_training_score():
    splits = [MASS.replace(holdout=0.3, seed=seed) for seed in SEEDS]
    gaps = np.array([each.test_spectrum.r2 - each.spectrum.r2 for each in splits])
    assert 0.3 < (gaps > 0).mean() < 0.6
    assert 0.03 < gaps.std() < 0.06


def test_8_the_held_out_score_peaks_at_degree_four():
    scores = [MASS.replace(degree=degree).held_out.r2 for degree in range(16)]
    assert np.argmax(scores) == 4
    assert (scores[1], scores[4], scores[15]) == approx((0.758, 0.778, 0.524), abs=5e-4)


def test_8_leaving_out_the_low_marks_flattens_the_slope_and_lowers_r2():
    for each in samples(fw.Simulation(fw.presets.straight, (1, 10), n=200, sigma=1)):
        passed = each.y > np.quantile(each.y, 0.3)
        cut = fw.Regression(each.x[passed], each.y[passed])
        assert cut.slope < each.slope and cut.spectrum.r2 < each.spectrum.r2


def test_8_every_species_slopes_against_the_whole():
    fit = fw.Regression.from_table(PENGUINS, "bill_length_mm", "bill_depth_mm", by="species")
    assert fit.slope < 0 < min(group.slope for group in fit.group_fits.values())
