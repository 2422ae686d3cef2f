"""The statistical sentences of the last two lessons that no cell of theirs prints."""

import numpy as np
from pytest import approx

import fitwidgets as fw
from fitwidgets.presets import EXAM

PENGUINS = fw.datasets.penguins()
LENGTHS = ["flipper_length_mm", "bill_length_mm"]
FEW = {name: column[::11] for name, column in PENGUINS.items()}
SMALL = fw.MultipleRegression.from_table(FEW, LENGTHS[0], "body_mass_g")


def test_a_second_length_adds_next_to_nothing():
    mass = fw.MultipleRegression.from_table(PENGUINS, [*LENGTHS, "sex"], "body_mass_g")
    flipper, bill, both = (mass.replace(use=use).spectrum.r2 for use in (*LENGTHS, LENGTHS))
    assert (len(mass.y), flipper, bill) == approx((333, 0.76, 0.35), abs=0.005)
    assert 0 < both - flipper < 0.001


def test_uncorrelated_predictors_add_up():
    many = fw.MultipleRegression({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]}, [1, 4, 2, 9])
    assert many.spectrum.r2 == approx(sum(many.replace(use=n).spectrum.r2 for n in "ab"))


def test_junk_explains_its_share_and_adjusted_r2_takes_it_back():
    fits = [SMALL.replace(use=[], junk=10, seed=seed) for seed in range(300)]
    assert np.mean([fit.spectrum.r2 for fit in fits]) == approx(10 / 31, abs=0.02)
    assert np.mean([fit.adjusted_r2 for fit in fits]) == approx(0, abs=0.03)


def test_junk_raises_r2_leaves_adjusted_r2_and_lowers_held_out_r2():
    fits = [SMALL.replace(junk=20, seed=seed) for seed in range(200)]
    scores = [(fit.spectrum.r2, fit.adjusted_r2, fit.held_out.r2) for fit in fits]
    assert np.mean(scores, axis=0) == approx([0.92, SMALL.adjusted_r2, 0.08], abs=0.01)


def test_the_luckiest_of_200_junk_columns_improves_the_held_out_score():
    for seeds in np.arange(1000).reshape(5, 200).tolist():
        best = max(SMALL.replace(junk=1, seed=seed).held_out.r2 for seed in seeds)
        assert best > SMALL.held_out.r2


def test_bill_depth_changes_sign_within_species():
    fit = fw.Regression.from_table(PENGUINS, "bill_depth_mm", "body_mass_g", by="species")
    assert fit.slope == approx(-190, abs=5)
    assert all(group.slope > 0 for group in fit.group_fits.values())


def test_the_best_curve_passes_a_ceiling_that_moves_a_lot():
    samples = [EXAM.simulate(*EXAM.truth, n=30, seed=seed) for seed in range(500)]
    ceilings = np.array([each.spectrum.r2_true for each in samples])
    assert np.quantile(ceilings, [0.05, 0.95]) == approx([0.18, 0.66], abs=0.005)
    assert ([each.spectrum.r2 for each in samples] > ceilings).all()
    assert np.mean([each.held_out.r2 for each in samples[:100]] < ceilings[:100]) > 0.8
    assert any(each.separated for each in samples)


def test_only_tjurs_score_rewards_too_steep_a_curve():
    near, steep = (EXAM.replace(my_curve=(6, s)).pseudo_r2_of("my curve") for s in (0.9, 5))
    assert [name for name in near if steep[name] > near[name]] == ["tjur"]
    assert [EXAM.pseudo_r2[n] for n in ("nagelkerke", "mcfadden")] == approx([0.66, 0.5], abs=0.005)


def test_a_bin_each_scores_everything_and_so_does_chance():
    assert (EXAM.funnel(30).spectrum.r2, EXAM.funnel(30).chance) == approx((1, 1))
