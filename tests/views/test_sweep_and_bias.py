import numpy as np
import pytest
from pytest import approx

import fitwidgets as fw
from fitwidgets import text
from fitwidgets.presets import FEW_POINTS, WHITE_WIDE
from fitwidgets.regression import sweep
from tests.views.gestures import Browser, points


def cursor(browser):
    return next(label for label in browser.inputs() if label.startswith("Cursor"))


def test_the_cursor_sets_and_follows_the_range_and_reads_the_samples_own_score():
    plot = Browser(fw.SweepPlot(WHITE_WIDE))
    live = plot.widget.live
    assert plot.headline == "0.760"
    assert plot.part("pictures")[0]["labels"][0]["text"] == "peak 0.956 at 3.25"
    plot.drag(cursor(plot), 0)
    assert (live.value.x_range, plot.headline) == ((1, 1.1), text.score(live.value.spectrum.r2))
    live.update(x_range=(1, 1000))
    assert plot[cursor(plot)]["stop"] == 100


@pytest.mark.parametrize("over", ["x_range", "sigma", "degree"])
def test_moving_the_cursor_does_not_sweep_again(over, monkeypatch):
    plot, calls = Browser(fw.SweepPlot(WHITE_WIDE, over)), []
    for name in ("averaged", "over_degree"):
        original = getattr(sweep, name)
        monkeypatch.setattr(sweep, name, lambda *a, f=original: calls.append(f.__name__) or f(*a))
    seen = set()
    for at in (0, 0.3, 0.7, 1):
        assert not plot.drag(cursor(plot), round(at * plot[cursor(plot)]["steps"]))
        seen.add(plot.part("summary"))
    assert (len(seen), calls) == (4, [])
    plot.widget.live.update(truth=np.sqrt)
    assert calls


def test_a_truth_that_overflows_leaves_a_gap_in_the_sweep():
    plot = Browser(fw.SweepPlot(fw.Simulation(np.exp, (0, 2))))
    curves = [shape for shape in plot.part("pictures")[0]["shapes"] if shape["style"] == "stroke"]
    assert np.isnan([points(curve)[1, -1] for curve in curves]).all()
    assert "true function" in plot.press(cursor(plot), stop=100)


def test_real_data_sweeps_the_degree_against_its_held_out_score():
    plot = Browser(fw.SweepPlot(FEW_POINTS))
    assert plot.part("summary") == "Degree 1, this sample R² 0.805, held out R² 0.762"


@pytest.mark.parametrize(
    ("degree", "bias", "variance"), [(1, 0.371798, 0.016), (5, 0.000173, 0.048), (15, 0, 0.128)]
)
def test_the_loss_splits_into_noise_bias_and_variance(degree, bias, variance):
    sim = fw.Simulation(np.sin, (1, 7), n=20, sigma=0.4, degree=degree)
    row = Browser(fw.BiasNoisePlot(sim)).part("pictures")[0]["rows"][1]
    lengths = np.array([part["end"] - part["start"] for part in row["segments"]])
    assert lengths / lengths[0] * 0.16 == approx([0.16, bias, variance], abs=1e-6)
