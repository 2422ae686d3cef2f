import numpy as np
import pytest
from pytest import approx

import fitwidgets as fw
from fitwidgets.presets import FEW_POINTS
from fitwidgets.views import thinning
from tests.views.gestures import act


def test_points_can_be_moved_added_removed_and_brought_back():
    plot = fw.RegressionPlot(FEW_POINTS)
    view, axes = plot.overlay, (plot.overlay.scene["x"], plot.overlay.scene["y"])
    for y in (0.4, 0.7, 5):
        act(view, "move_point", index=0, x=view.scene["points"][0]["x"], y=y, drag="a", held=y < 1)
    assert (view.scene["points"][0]["y"], plot.live.value.x[0]) == (approx(1, abs=0.002), 1)
    act(view, "add_point", x=0.5, y=0.5)
    act(view, "remove_point", index=3)
    assert plot.live.value.x.tolist() == [1, 2, 3, 5, 6, 7, 8, 9, 10, 5.5]
    assert (view.scene["x"], view.scene["y"]) == axes
    for _ in range(3):
        act(view, "undo")
    assert plot.live.value is FEW_POINTS


def test_a_small_simulation_can_be_edited_and_keeps_its_truth():
    lab = fw.RegressionLab(fw.Simulation(n=12))
    act(lab.plot.overlay, "edit_points")
    act(lab.plot.overlay, "remove_point", index=0)
    assert (len(lab.live.value.y), lab.live.value.truth) == (11, np.log)
    act(lab.controls, "reset")
    assert lab.live.value == fw.Simulation(n=12)


def test_the_last_points_a_fit_needs_cannot_be_removed():
    plot = fw.RegressionPlot(fw.Regression([1, 2], [1, 3]))
    assert "degree 0 at most" in act(plot.overlay, "remove_point", index=0)
    assert len(plot.live.value.y) == 2


def test_my_line_starts_on_the_mean_and_stays_put_when_points_move():
    plot = fw.RegressionPlot(FEW_POINTS, my_line=True)
    assert plot.live.value.my_spectrum.r2 == 0
    act(plot.overlay, "type_end", end=1, value="84")
    act(plot.overlay, "type_point", index=9, name="x", value="19")
    assert plot.live.value.my_line == approx((66, 102))
    act(plot.overlay, "reset")
    assert plot.live.value.my_line == (66, 66)


@pytest.mark.parametrize(
    ("x", "y"),
    [
        (1.7e9 + np.arange(5), 1e15 + np.array([1, 3, 2, 5, 4])),
        (1e-200 * np.arange(5), 1e200 * np.array([1, 3, 2, 5, 4])),
        (np.arange("2024-01-01", "2024-01-06", dtype="datetime64[D]"), [1, 3, 2, 5, 4]),
    ],
)
def test_any_offset_or_scale_is_drawn_in_place_with_distinct_ticks(x, y):
    plot = fw.RegressionPlot(fw.Regression(x, y))
    across, up = (
        np.float32(rows[0][:9:2]) for rows in (plot.figure.marks[0].x, plot.figure.marks[0].y)
    )
    assert np.diff(across) / np.diff(across)[0] == approx(1, rel=1e-4)
    assert (up - up[0]) / (up[2] - up[0]) == approx([0, 2, 1, 4, 3], abs=1e-4)
    for axis in ("x", "y"):
        labels = [label for _, label in plot.overlay.scene[axis]["ticks"]]
        assert len(set(labels)) == len(labels) > 1
        assert max(map(len, labels)) <= 10


def test_the_plot_counts_what_it_draws_and_what_was_left_out():
    y = np.append(np.random.RandomState(0).normal(size=50_000), np.nan)
    plot = fw.RegressionPlot(fw.Regression(np.arange(len(y)), y))
    drawn = np.isfinite(plot.figure.marks[0].y[0]).sum() - 1
    assert plot.overlay.scene["caption"] == (
        f"{drawn:,} of 50,000 points drawn; all are fitted. 1 row left out as missing."
    )


@pytest.mark.parametrize("n", [2000, 100_000])
def test_thinning_keeps_the_shape_and_every_outlier(n):
    random = np.random.RandomState(0)
    x, y = random.uniform(size=n), np.clip(random.normal(0.3, 0.03, n), 0, 1)
    outliers = random.choice(n, 25, replace=False)
    y[outliers] = random.uniform(0.6, 1, 25)
    drawn = thinning.thin(x, y)
    assert set(outliers) <= set(drawn)
    assert len(drawn) < 1000
    cells = np.floor(x * thinning.COLUMNS) * 1000 + np.floor(y * thinning.ROWS)
    assert set(cells[drawn]) == set(cells)
    assert np.mean(abs(y[drawn] - 0.3) < 0.03) > 0.4
