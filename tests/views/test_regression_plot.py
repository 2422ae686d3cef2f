import numpy as np
import pytest
from pytest import approx

import fitwidgets as fw
from fitwidgets import text
from fitwidgets.presets import FEW_POINTS, WHITE_WIDE
from fitwidgets.views.kit import thinning
from tests.views.gestures import Browser, points


def chart(browser, index=0):
    return browser.part("pictures")[index]


def axes(browser):
    return chart(browser)["x"], chart(browser)["y"]


def shapes(browser, role):
    return [shape for shape in chart(browser)["shapes"] if shape["role"] == role]


def test_points_can_be_moved_added_removed_and_brought_back():
    plot = Browser(fw.RegressionPlot(FEW_POINTS))
    live, before = plot.widget.live, axes(plot)
    for y in (0.4, 0.7, 5):
        plot.move("Point 1", x=None, y=y)
    plot.release()
    assert (plot["Point 1"]["y"], live.value.x[0]) == (approx(1, abs=0.002), 1)
    plot.press("Add point")
    plot.enter("Point to edit", "4")
    plot.send(*[plot.target("Remove point")] * 2)
    assert live.value.x.tolist() == [1, 2, 3, 5, 6, 7, 8, 9, 10, 5.5]
    assert axes(plot) == before
    for _ in range(3):
        plot.press("Undo")
    assert live.value is FEW_POINTS


def test_points_are_dragged_on_the_transformed_scale():
    plot = Browser(fw.RegressionPlot(FEW_POINTS.replace(transform=("log", "sqrt"))))
    plot.drag("Point 4", x=0.5, y=0.25)
    assert (plot["Point 4"]["x"], plot["Point 4"]["y"]) == approx((0.5, 0.25), abs=0.002)


def test_editing_a_simulations_points_keeps_its_sliders_and_can_be_undone():
    start = fw.Simulation(n=12)
    lab = Browser(fw.RegressionLab(start))
    live = lab.widget.live
    lab.press("Edit points")
    lab.press("Remove point")
    assert (len(live.value.y), live.value.truth) == (11, np.log)
    lab.enter("Noise σ", "2")
    assert live.value == start.replace(sigma=2)
    for _ in range(3):
        lab.press("Undo")
    assert live.value is start


def test_the_last_points_a_fit_needs_cannot_be_removed():
    plot = Browser(fw.RegressionPlot(fw.Regression([1, 2], [1, 3])))
    assert "same x" in plot.press("Remove point")
    assert len(plot.widget.live.value.y) == 2


def test_my_line_starts_on_the_mean_and_stays_put_when_points_move():
    plot = Browser(fw.RegressionPlot(FEW_POINTS, my_line=True))
    live, before = plot.widget.live, axes(plot)
    assert live.value.my_spectrum.r2 == 0
    plot.enter("Right end", "84")
    plot.enter("Point to edit", "10")
    plot.enter("Point’s x", "19")
    assert live.value.my_line == approx((66, 102))
    plot.press("Reset")
    assert (live.value.my_line, axes(plot)) == ((66, 66), before)


def test_my_line_keeps_its_equation_when_the_range_changes_and_its_slope_when_lifted():
    lab = Browser(fw.RegressionLab(WHITE_WIDE.replace(x_range=(1, 11), my_line=(0, 2))))
    lab.enter("x to", "21")
    assert lab.widget.live.value.my_line == approx((0, 4))
    lab.drag("My line, middle", 20)
    left, right = lab.widget.live.value.my_line
    assert (right - left, left != 0) == (approx(4), True)


def test_my_line_is_painted_over_the_points_and_each_curve_has_its_own_look():
    plot = Browser(fw.RegressionPlot(WHITE_WIDE.replace(degree=3, compare=[1, 2], my_line=(5, 7))))
    looks = [(shape["role"], shape.get("variant", 0)) for shape in chart(plot)["shapes"]]
    assert len(set(looks)) == len(looks) == 7
    assert looks.index(("mine", 0)) > looks.index(("data", 0))


def test_a_fast_wave_is_not_drawn_as_a_slow_one():
    (true,) = shapes(Browser(fw.RegressionPlot(fw.Simulation(np.sin, (1, 1000)))), "true")
    rises = np.diff(points(true)[1])
    rises = rises[rises != 0]
    assert np.count_nonzero(rises[1:] * rises[:-1] < 0) == approx(999 / np.pi, abs=3)


def test_axes_hold_still_in_a_drag_until_the_data_would_leave_them():
    lab = Browser(fw.RegressionLab(WHITE_WIDE.replace(sigma=3)))
    before, stop = axes(lab), lab["Noise σ"]["stop"]
    lab.move("Noise σ", 0)
    assert axes(lab) == before
    lab.move("Noise σ", stop + 10)
    assert axes(lab) != before
    assert 0 <= points(shapes(lab, "data")[0]).min() < points(shapes(lab, "data")[0]).max() <= 1


def test_the_equations_and_errors_are_shown_with_the_textbooks_names():
    plot = Browser(fw.RegressionPlot(FEW_POINTS.replace(my_line=(50, 77)), correlation=True))
    fit = plot.widget.live.value
    assert [line[0]["text"] for line in plot.part("formulas")] == [fit.my_equation, fit.equation]
    assert [each["name"] for each in plot.part("readouts")] == ["RMSE", "MAE", "r", "r²"]


def test_the_squares_add_up_for_the_best_line_alone():
    sums = Browser(fw.SumsOfSquares(FEW_POINTS))
    assert sums.part("summary") == "SST 1,302 = SSR 1,048 + SSE 254.3"

    def area(shape):
        x, y = points(shape)
        return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1))

    sst, ssr, sse = map(area, chart(sums)["shapes"])
    assert (ssr / sst, sse / sst) == approx((0.8047, 0.1953), abs=0.002)
    sums.widget.live.update(my_line=(60, 70))
    assert "≠" in sums.part("summary")


def test_held_back_points_are_hollow_and_scored_apart():
    lab = Browser(fw.RegressionLab(FEW_POINTS))
    lab.enter("Held back, %", "30%")
    (hollow,) = [shape for shape in chart(lab)["shapes"] if shape.get("hollow")]
    assert points(hollow).shape == (2, 3)
    assert lab.marks["test points"]["detail"] == text.score(lab.widget.live.value.test_spectrum.r2)


def test_years_are_written_as_years():
    plot = Browser(fw.RegressionPlot(fw.Regression([2016, 2018, 2022], [1, 3, 2])))
    assert "2018" in dict(chart(plot)["x"]["ticks"]).values()


@pytest.mark.parametrize(
    ("x", "y"),
    [
        (1.7e9 + np.arange(5), 1e15 + np.array([1, 3, 2, 5, 4])),
        (1e-200 * np.arange(5), 1e200 * np.array([1, 3, 2, 5, 4])),
        (np.arange("2024-01-01", "2024-01-06", dtype="datetime64[D]"), [1, 3, 2, 5, 4]),
    ],
)
def test_any_offset_or_scale_is_drawn_in_place_with_distinct_ticks(x, y):
    plot = Browser(fw.RegressionPlot(fw.Regression(x, y)))
    across, up = points(shapes(plot, "data")[0])
    assert np.diff(across) / np.diff(across)[0] == approx(1, rel=2e-3)
    assert (up - up[0]) / (up[2] - up[0]) == approx([0, 2, 1, 4, 3], abs=3e-3)
    for axis in axes(plot):
        labels = [label for _, label in axis["ticks"]]
        assert len(set(labels)) == len(labels) > 1
        assert max(map(len, labels)) <= 10


def test_the_plot_counts_what_it_draws_and_what_was_left_out():
    y = np.append(np.random.RandomState(0).normal(size=50_000), np.nan)
    plot = Browser(fw.RegressionPlot(fw.Regression(np.arange(len(y)), y)))
    drawn = points(shapes(plot, "data")[0]).shape[1]
    assert plot.part("caption") == f"{drawn:,} of 50,000 points drawn; all are fitted."
    assert plot.part("omitted") == "1 row left out as missing."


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
