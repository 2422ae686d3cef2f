import pytest
from pytest import approx

import fitwidgets as fw
from fitwidgets.presets import HEAP, WHITE_NARROW, WHITE_WIDE
from tests.views.gestures import act, marks, spans


def test_the_formulas_hold_the_live_numbers():
    bar = fw.SpectrumBar(fw.Spectrum(4, 1.5, 1))
    assert [(span["numbers"], span["result"]) for span in bar.scene["spans"]] == [
        ("1 − 1.500 / 4.000", "0.625"),
        ("(1.500 − 1.000) / (4.000 − 1.000)", "0.167"),
        ("1.500 / 1.000 − 1", "0.500"),
    ]
    assert [mark["at"] for mark in bar.scene["marks"]] == [0, 0.625, 0.75, 1]
    assert bar.scene["noise"] == [0.75, 1]


@pytest.mark.parametrize(
    ("value", "one", "other"),
    [
        (WHITE_NARROW, "line", "true"),
        (HEAP["30% against 10%"], "by group", "constant"),
        (fw.Spectrum(1, 2e-5, 1e-5), "model", "true"),
    ],
)
def test_crowded_marks_are_magnified(value, one, other):
    bar = fw.SpectrumBar(value)
    assert abs(marks(bar)[one]["at"] - marks(bar)[other]["at"]) > 0.05
    assert bar.scene["overview"]["marks"][1]["at"] == approx(
        getattr(value, "spectrum", value).r2, abs=1e-4
    )
    assert fw.SpectrumBar(value, magnify=False).scene["overview"] is None


def test_the_scale_holds_still_until_the_drag_ends():
    lab = fw.FunnelLab()
    before = lab.bar.scene["ticks"]
    act(lab.editor, "level", index=0, level=0.12, drag="a", held=True)
    assert lab.bar.scene["ticks"] == before
    act(lab.editor, "level", index=0, level=0.12, drag="a")
    assert lab.bar.scene["ticks"] != before


def test_a_model_off_either_end_is_drawn_there_and_explained():
    losing, hopeless = (fw.SpectrumBar(fw.Spectrum(1, loss)) for loss in (1.2, 50))
    assert 0 < marks(losing)["model"]["at"] < marks(losing)["constant"]["at"]
    assert (marks(hopeless)["model"]["beyond"], spans(hopeless)) == (-1, {"R²": "−49.000"})
    assert "loses to the constant" in hopeless.scene["caption"]
    overfit = fw.SpectrumBar(fw.Spectrum(4, 1, 2))
    assert marks(overfit)["model"]["at"] > marks(overfit)["true"]["at"]
    assert "noise" in overfit.scene["summary"]


def test_an_undefined_score_has_a_reason_and_no_mark():
    bar = fw.SpectrumBar(fw.Funnel({"a": (0, 5)}))
    assert (spans(bar), marks(bar)) == ({"pseudo-R²": "undefined"}, {})
    assert "every outcome is the same" in bar.scene["summary"].lower()


def test_several_models_share_a_bar():
    bar = fw.SpectrumBar(WHITE_WIDE.replace(compare=[2], my_line=(5, 7), resamples=100), fresh=True)
    assert {"my line", "line", "quadratic", "line, fresh data"} < set(marks(bar))
    assert len(bar.scene["spread"]) == 100
    act(bar, "explain", value="quadratic")
    assert spans(bar)["first E²"] == "35.727"
    details = [marks(fw.SpectrumBar(HEAP))[name]["detail"] for name in HEAP]
    assert details == ["6.5%", "0%", "0.062%", "0.45%", "100%"]


def test_the_bar_says_where_its_true_mark_came_from():
    bar = fw.SpectrumBar(fw.Simulation(repeats=4, ceiling="replicates"))
    assert "true (estimated)" in marks(bar)
    assert "estimated from replicates" in bar.scene["caption"]
    assert f"{bar.live.value.spectrum.true:.5f}; the real σ² is 0.00250" in bar.scene["caption"]


def test_what_the_plot_hides_no_view_gives_away():
    lab = fw.RegressionLab(hide=["fit", "truth"])
    views = [lab.bar, lab.plot.overlay, fw.BiasNoisePlot(lab), fw.SweepPlot(lab)]
    assert not any(score in str(v.scene) for v in views for score in ("0.760", "0.761", "0.997"))
    act(lab.plot.overlay, "reveal", part="fit", value=True)
    assert spans(lab.bar) == {"R²": "0.760"}
    act(lab.plot.overlay, "reveal", part="truth", value=True)
    assert spans(lab.bar)["first E²"] == "85.582"
