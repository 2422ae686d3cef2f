import numpy as np
import pytest
from pytest import approx

import fitwidgets as fw
from fitwidgets import text
from fitwidgets.presets import FEW_POINTS, HEAP, WHITE_NARROW, WHITE_WIDE
from tests.views.gestures import Browser


def formulas(browser):
    return ["".join(piece["text"] for piece in line) for line in browser.part("bar")["formulas"]]


def test_the_formula_being_taught_holds_the_live_numbers_and_the_others_come_on_request():
    bar = Browser(fw.SpectrumBar(fw.Spectrum(4, 1.5, 1)))
    assert formulas(bar) == ["R² = 1 − model’s loss / constant’s loss = 1 − 1.500 / 4.000 = 0.625"]
    assert [mark["at"] for mark in bar.marks.values()] == [0, 0.625, 0.75, 1]
    bar.enter("Formula", "all")
    assert [line.split(" = ", 2)[2] for line in formulas(bar)[1:]] == [
        "(1.500 − 1.000) / (4.000 − 1.000) = 0.167",
        "1.500 / 1.000 − 1 = 0.500",
    ]


@pytest.mark.parametrize("r2", [0.001, 0.065, 0.666, 0.9997])
def test_the_main_bar_always_runs_from_the_constant_to_zero_loss(r2):
    marks = Browser(fw.SpectrumBar(fw.Spectrum(1, 1 - r2))).marks
    assert [mark["at"] for mark in marks.values()] == approx([0, r2, 1], abs=1e-4)


@pytest.mark.parametrize("value", [WHITE_NARROW, fw.Spectrum(1, 2e-5, 1e-5)])
def test_crowded_marks_are_told_apart_in_an_inset(value):
    inset = Browser(fw.SpectrumBar(value)).part("bar")["inset"]
    at = {mark["role"]: mark["at"] for mark in inset["marks"]}
    assert abs(at["model"] - at["true"]) > 0.05
    assert "magnified" in inset["title"]
    assert "inset" not in Browser(fw.SpectrumBar(value, magnify=False)).part("bar")


def test_the_inset_holds_still_until_the_drag_ends():
    lab = Browser(fw.FunnelLab(fw.Funnel({"a": (90, 500), "b": (50, 500)})))
    before = lab.part("bar")["inset"]["ticks"]
    lab.move("Rate of a", 22)
    assert lab.part("bar")["inset"]["ticks"] == before
    lab.release()
    assert lab.part("bar")["inset"]["ticks"] != before


def test_a_model_off_either_end_is_drawn_there_and_explained():
    hopeless = Browser(fw.SpectrumBar(fw.Spectrum(1, 50)))
    assert (hopeless.marks["model"]["beyond"], hopeless.headline) == (True, "−49.000")
    assert "loses to the constant" in hopeless.part("bar")["caption"]
    lucky = Browser(fw.SpectrumBar(fw.Spectrum(4, 1, 2)))
    assert lucky.marks["model"]["at"] > lucky.marks["true"]["at"]
    assert "noise" in lucky.part("summary")
    certain = Browser(fw.SpectrumBar(fw.Spectrum.from_probabilities([1, 0], [0, 0.5])))
    assert (certain.marks["model"]["beyond"], certain.headline) == (True, "−∞")


def test_an_undefined_score_has_a_reason_and_no_mark():
    bar = Browser(fw.SpectrumBar(fw.Funnel({"a": (0, 5)})))
    assert (bar.headline, "by group" in bar.marks) == ("undefined", False)
    assert "every outcome is the same" in bar.part("summary").lower()


def test_several_models_share_a_bar_and_the_chosen_one_stays_chosen():
    sim = WHITE_WIDE.replace(compare=[2], my_line=(5, 7), resamples=100)
    bar = Browser(fw.SpectrumBar(sim, fresh=True, formula="e2_ratio"))
    assert {"my line", "line", "quadratic", "on new noise"} < set(bar.marks)
    assert len(bar.part("bar")["track"]["dots"]) == 100
    bar.enter("Formulas for", "other 0")
    assert bar.headline == "35.727"
    bar.enter("Formulas for", "main")
    bar.widget.live.update(degree=3)
    assert bar.part("headline")["name"] == "first E², cubic"
    details = [Browser(fw.SpectrumBar(HEAP)).marks[name]["detail"] for name in HEAP]
    assert details == ["6.5%", "0%", "0.062%", "0.45%", "100%"]


def test_real_data_has_held_out_adjusted_and_bootstrap_marks():
    lab = Browser(fw.RegressionLab(FEW_POINTS, fresh=True, adjusted=True))
    assert [lab.marks[name]["detail"] for name in ("line", "adjusted", "held out")] == [
        "0.805",
        "0.780",
        "0.762",
    ]
    lab.press("Resample 100 times")
    band = lab.part("bar")["track"]["segments"][-1]
    assert (band["start"], band["end"]) == approx(
        np.quantile(lab.widget.live.value.spread, [0.05, 0.95]), abs=1e-4
    )


def test_chance_is_marked_where_it_matters():
    crowd = fw.Funnel({f"group {n}": (n % 3, 5) for n in range(200)})
    assert Browser(fw.SpectrumBar(crowd)).marks["chance"]["detail"] == text.percent(crowd.chance)
    assert "chance" not in Browser(fw.SpectrumBar(HEAP["30% against 10%"])).marks


def test_any_fitted_model_goes_on_the_bar_in_one_line():
    import statsmodels.api as sm
    from sklearn.linear_model import LinearRegression

    x, y = FEW_POINTS.x[:, None], FEW_POINTS.y
    assert Browser(fw.SpectrumBar(sm.OLS(y, sm.add_constant(x)).fit())).headline == "0.805"
    assert Browser(fw.SpectrumBar(LinearRegression().fit(x, y), x, y)).headline == "0.805"


def test_scores_on_different_scales_of_y_never_share_a_bar():
    bar = Browser(fw.SpectrumBar(FEW_POINTS, also={"plain": FEW_POINTS}))
    bar.widget.live.update(transform=(None, "log"))
    assert "different scales" in bar.part("problem")


def test_the_bar_says_when_its_true_mark_is_an_estimate():
    bar = Browser(fw.SpectrumBar(fw.Simulation(repeats=4, ceiling="replicates")))
    assert "true (estimated)" in bar.marks
    estimate = bar.widget.live.value.spectrum.true
    assert f"{estimate:.5f}; the real σ² is 0.00250" in bar.part("bar")["caption"]


def test_what_the_plot_hides_no_view_gives_away():
    lab = fw.RegressionLab(hide=["fit", "truth"], formula="e2_ratio", correlation=True)
    browser = Browser(fw.Lab(fw.BiasNoisePlot(lab), fw.SweepPlot(lab), lab))
    assert not any(score in browser.words for score in ("0.760", "0.761", "0.997", "4.42"))
    browser.enter("Best fit", True)
    assert browser.headline == "0.760"
    browser.enter("Truth", True)
    assert browser.headline == "85.582"
