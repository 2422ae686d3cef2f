import numpy as np
import pytest

import fitwidgets as fw
from fitwidgets import text
from fitwidgets.presets import WHITE_WIDE
from fitwidgets.regression import sweep
from tests.views.gestures import act


def readings(plot, panel=0):
    return {curve["name"]: curve["text"] for curve in plot.scene["panels"][panel]["curves"]}


def test_the_cursor_sets_and_follows_the_range():
    plot = fw.SweepPlot(WHITE_WIDE)
    assert readings(plot) == {
        "constant": "0",
        "line": "0.761",
        "quadratic": "0.899",
        "true": "0.997",
    }
    assert plot.scene["panels"][0]["remark"] == "◇ line: peak 0.956 at 3.25"
    act(plot, "cursor", at=0)
    assert (plot.live.value.x_range, readings(plot)["line"]) == ((1, 1.1), "0.233")
    plot.live.update(x_range=(1, 1000))
    assert plot.scene["cursor"]["at"] == 1


@pytest.mark.parametrize("over", ["x_range", "sigma", "degree"])
def test_moving_the_cursor_does_not_sweep_again(over, monkeypatch):
    plot, calls = fw.SweepPlot(WHITE_WIDE, over), []
    for name in ("averaged", "over_degree"):
        original = getattr(sweep, name)
        monkeypatch.setattr(sweep, name, lambda *a, f=original: calls.append(f.__name__) or f(*a))
    seen = set()
    for at in (0, 0.3, 0.7, 1):
        assert not act(plot, "cursor", at=at)
        seen.add(plot.scene["summary"])
    assert len(seen) == 4
    assert calls == ([] if over == "degree" else ["averaged"] * 4)
    plot.live.update(truth=np.sqrt)
    assert len(calls) > (0 if over == "degree" else 80)


def test_a_truth_that_overflows_leaves_a_gap_in_the_sweep():
    plot = fw.SweepPlot(fw.Simulation(np.exp, (0, 2)))
    assert plot.scene["panels"][0]["curves"][1]["points"].endswith("-")
    assert "truth" in act(plot, "cursor", at=1)


def test_bias_and_noise_show_the_sample_beside_fresh_data():
    sim = fw.Simulation(np.sin, (1, 7), n=40, sigma=0.4, degree=12, repeats=2)
    scene = fw.BiasNoisePlot(sim).scene
    row = scene["rows"][1]
    assert (row["sample"], row["fresh"]) == tuple(
        text.score(s.r2) for s in (sim.spectrum, sim.expected)
    )
    assert row["length"] / scene["noise"]["length"] == pytest.approx(sim.expected.e2_ratio)
