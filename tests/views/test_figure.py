import json
import subprocess
import sys
from pathlib import Path

import bqplot
import ipywidgets
import numpy as np
import pytest

import fitwidgets as fw
from tests.views.gestures import Browser

SMALL = fw.Regression([1, 2, 3, 4, 5], [2.123456, 1, 4, 3, 6])
DAYS = np.datetime64("2020-01-01") + np.arange(400)
DATED = fw.Regression(DAYS, np.sqrt(np.arange(400)))


def points(figure):
    return next(mark for mark in figure.figure.marks if isinstance(mark, bqplot.Scatter))


def curve(figure, name):
    return next((mark for mark in figure.figure.marks if name in mark.labels), None)


def cloud(figure):
    mark = figure.figure.marks[0]
    drawn = ~np.isnan(mark.y)
    return mark.x[drawn], mark.y[drawn]


def brush(figure, *ranges):
    selector = figure.figure.interaction
    selector.brushing = True
    for each in ranges:
        selector.selected = None if each is None else np.array(each)
    selector.brushing = False


def drag_point(figure, index, *places):
    mark = points(figure)
    mark._handle_custom_msg({"event": "drag_start", "index": index}, [])
    for x, y in places:
        xs, ys = mark.x.copy(), mark.y.copy()
        xs[index], ys[index] = x, y
        with mark.hold_trait_notifications():
            mark.x, mark.y = xs, ys
    mark._handle_custom_msg({"event": "drag_end", "index": index, "point": {"x": x, "y": y}}, [])


def test_it_is_a_plain_bqplot_figure_in_the_datas_own_units():
    x = 1.7e9 + np.arange(5)
    figure = fw.RegressionFigure(fw.Regression(x, np.exp(x - 1.7e9), transform=(None, "log")))
    assert type(figure.figure) is bqplot.Figure
    assert all(type(mark).__module__ == "bqplot.marks" for mark in figure.figure.marks)
    assert points(figure).x.tolist() == x.tolist()
    line = curve(figure, "line")
    assert line.y == pytest.approx(np.exp(line.x - 1.7e9), rel=1e-5)
    axis = figure.figure.axes[0]
    assert len({format(tick, axis.tick_format) for tick in axis.tick_values}) > 1


def test_code_moves_the_figure_and_a_teachers_mark_stays():
    figure = fw.RegressionFigure(SMALL)
    own = bqplot.Lines(x=[1.0, 5.0], y=[3.0, 3.0], scales=figure.scales)
    figure.figure.marks = [*figure.figure.marks, own]
    figure.live.update(y=[10, 20, 30, 40, 50])
    assert points(figure).y.tolist() == [10, 20, 30, 40, 50]
    assert curve(figure, "line").y[[0, -1]] == pytest.approx([10, 50])
    assert figure.scales["y"].max > 50
    figure.live.value = DATED
    assert isinstance(figure.scales["x"], bqplot.DateScale)
    assert figure.figure.marks[-1] is own
    assert own.y.tolist() == [3, 3]


def test_a_dragged_point_stays_on_the_axes_and_is_one_step_to_undo():
    figure = fw.RegressionFigure(SMALL)
    browser, top = Browser(figure), figure.scales["y"].max
    drag_point(figure, 2, (3.2, 4.5), (3.5, 1000))
    assert figure.live.value.x[2] == 3.5
    assert figure.live.value.y[2] == points(figure).y[2] == pytest.approx(top, abs=0.01)
    assert figure.scales["y"].max > top
    browser.press("Undo")
    assert figure.live.value == SMALL
    assert points(figure).y.tolist() == SMALL.y.tolist()


def test_a_click_on_a_point_does_not_round_it():
    figure = fw.RegressionFigure(SMALL)
    drag_point(figure, 0, (1 + 1e-12, 2.123456 - 1e-12))
    assert figure.live.value == SMALL
    assert points(figure).y.tolist() == SMALL.y.tolist()


def test_a_point_moved_by_its_trait_moves_the_value_and_a_late_move_adds_no_step():
    figure = fw.RegressionFigure(SMALL)
    browser, heights = Browser(figure), [3.0004, *SMALL.y[1:]]
    points(figure).y = np.array(heights)
    assert figure.live.value.y.tolist() == [3, *SMALL.y[1:]]
    points(figure).y = np.array(heights)
    browser.press("Undo")
    assert figure.live.value == SMALL


def test_a_brush_refits_a_simulations_own_sample_and_whole_range_brings_it_back():
    wide = fw.presets.WHITE_WIDE
    figure = fw.RegressionFigure(wide)
    browser = Browser(fw.Lab(figure, fw.SpectrumBar(figure)))
    brush(figure, (500.2, 500.3), (500.2, 600), (500.2, 799.9))
    inside = (wide.x >= 500) & (wide.x <= 800)
    r2 = np.corrcoef(wide.x[inside], wide.y[inside])[0, 1] ** 2
    assert figure.live.value.spectrum.r2 == pytest.approx(r2)
    assert figure.live.value.spectrum.true is not None
    assert (browser.headline, browser.stage["error"]) == (f"{r2:.3f}", "")
    assert (browser["From"]["value"], browser["To"]["value"]) == ("500", "800")
    assert curve(figure, "line").x[[0, -1]].tolist() == [500, 800]
    browser.press("Whole range")
    assert figure.live.value is wide
    assert figure.figure.interaction.selected is None
    browser.press("Undo")
    assert figure.figure.interaction.selected.tolist() == [500, 800]
    browser.press("Undo")
    assert figure.live.value is wide


def test_a_brush_over_no_points_says_so_and_is_put_back():
    figure = fw.RegressionFigure(SMALL.replace(window=(1, 4)), mode="range")
    browser = Browser(figure)
    brush(figure, (2.2, 2.8))
    assert "No point is left" in browser.stage["error"]
    assert figure.figure.interaction.selected.tolist() == [1, 4]
    brush(figure, (2.5, 99))
    assert figure.live.value.window == (2.5, 5)
    brush(figure, None)
    assert figure.live.value == SMALL


@pytest.mark.parametrize(
    ("fit", "typed", "window"),
    [
        (SMALL, [("From", "1,5"), ("To", "4")], (1.5, 4)),
        (SMALL, [("To", "2"), ("From", "3")], (3, 5)),
        (SMALL, [("From", "2"), ("From", " ")], None),
        (
            DATED,
            [("From", "2020-03"), ("To", "2020-06-30 12:00")],
            ("2020-03-01", "2020-06-30T12:00"),
        ),
    ],
)
def test_the_range_can_be_typed(fit, typed, window):
    figure = fw.RegressionFigure(fit)
    browser = Browser(figure)
    assert [browser.enter(*each) for each in typed] == ["", ""]
    assert figure.live.value.window == window


@pytest.mark.parametrize(
    ("fit", "typed", "reason"),
    [
        (SMALL, "abc", "needs a number"),
        (SMALL, "9", "No point lies after 9"),
        (DATED, "3/4/2020", "year first"),
        (DATED, "12", "year first"),
    ],
)
def test_a_bad_end_is_refused_with_its_reason(fit, typed, reason):
    figure = fw.RegressionFigure(fit)
    assert reason in Browser(figure).enter("From", typed)
    assert figure.live.value is fit


def test_dates_are_brushed_as_dates():
    figure = fw.RegressionFigure(DATED)
    brush(figure, np.array(["2020-02-01T03:00", "2020-04-30T22:00"], "datetime64[ms]"))
    assert figure.live.value.window == ("2020-02-01", "2020-05-01")
    assert cloud(figure)[0].tolist() == DAYS.astype("datetime64[ms]").tolist()


def test_a_pan_over_dates_is_read_as_the_browser_writes_it():
    figure = fw.RegressionFigure(DATED, mode="pan")
    assert figure.scales["x"].get_state()["min"].endswith("Z")
    panned = {"min": "2020-01-28T09:59:00.595Z", "max": "2020-02-03T08:03:48.595Z"}
    figure.scales["x"].set_state(panned)
    assert cloud(figure)[0].tolist() == DAYS[28:34].astype("datetime64[ms]").tolist()


def test_zooming_draws_the_points_that_were_thinned_out_and_changes_no_fit():
    large = fw.Simulation(n=50_000)
    figure = fw.RegressionFigure(large, mode="pan")
    browser = Browser(figure)
    assert len(cloud(figure)[0]) < 1500
    figure.scales["x"].min, figure.scales["x"].max = 100, 110
    assert cloud(figure)[0].tolist() == large.x[(large.x >= 100) & (large.x <= 110)].tolist()
    assert figure.live.value is large
    figure.scales["x"].min, figure.scales["x"].max = -20, -10
    assert not len(cloud(figure)[0])
    browser.press("Zoom out")
    assert figure.scales["x"].max > 1000


def test_a_fit_that_the_lab_hides_is_not_sent():
    figure = fw.RegressionFigure(fw.Live(SMALL))
    browser = Browser(fw.Lab(figure, fw.RegressionPlot(figure, hide="fit")))
    assert curve(figure, "line") is None
    assert "R², line" not in json.dumps(browser.scenes, ensure_ascii=False)
    browser.enter("Best fit", True)
    assert curve(figure, "line") is not None


@pytest.mark.parametrize(
    "fit",
    [
        fw.Regression([3], [0], degree=0),
        fw.Regression(DAYS[:1], [1], degree=0),
        fw.Regression([1e-200, 2e-200, 3e-200], [1e80, 3e80, 2e80]),
        DATED.replace(groups=np.arange(400) % 3, compare=[2], my_line=(0, 1), holdout=0.2),
        fw.Simulation(sigma=0, x_range=(2, 9), transform=("log", "sqrt"), compare=[0, 3]),
    ],
)
def test_odd_fits_can_be_drawn_and_zoomed_in_every_mode(fit):
    figure = fw.RegressionFigure(fit)
    browser = Browser(figure)
    for mode in ("range", "pan", "points"):
        assert browser.enter("Dragging", mode) == ""
    assert len(points(figure).y) == len(fit.y)
    assert browser.press("Zoom in") == ""


def test_closing_it_closes_all_that_it_made():
    def open_widgets():
        module = ipywidgets.widgets.widget
        return set(module._instances if hasattr(module, "_instances") else module.Widget.widgets)

    before = open_widgets()
    figure = fw.RegressionFigure(SMALL)
    lab = fw.Lab(figure, fw.SpectrumBar(figure))
    assert lab.model_id and figure.figure
    figure.live.value = DATED
    lab.close()
    figure.live.value = SMALL
    assert open_widgets() <= before


def test_nothing_else_imports_bqplot():
    program = """
import sys, fitwidgets as fw
[getattr(fw, name) for name in fw.__all__ if name != "RegressionFigure"]
fw.RegressionLab().get_state(), fw.FunnelLab().get_state()
print("bqplot" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"
    sources = Path(fw.__file__).parent.rglob("*.py")
    assert [p.name for p in sources if "import bqplot" in p.read_text("utf-8")] == ["drawing.py"]


def test_copy_as_python_makes_the_figure_again():
    figure = fw.RegressionFigure(SMALL, mode="range")
    browser = Browser(figure)
    brush(figure, (1.5, 4.5))
    browser.press("Copy as Python")
    exec(browser.messages[-1]["download"]["text"], made := {})
    assert made["lab"].live.value == figure.live.value
    assert made["lab"].guests[0].interaction.selected.tolist() == [1.5, 4.5]


def test_a_prediction_keeps_the_fit_back_and_the_points_still_until_it_is_made():
    figure = fw.RegressionFigure(SMALL)
    prediction = fw.Prediction(figure, "Which way?", ["Up", "Down"])
    assert curve(figure, "line") is None
    drag_point(figure, 2, (3.2, 4.5))
    assert figure.live.value == SMALL
    assert points(figure).y.tolist() == SMALL.y.tolist()
    prediction.close()
