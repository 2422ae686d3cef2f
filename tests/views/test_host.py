import dataclasses
import re
from pathlib import Path

import ipywidgets
import pytest

import fitwidgets as fw
from fitwidgets.presets import FEW_POINTS, WHITE_WIDE
from fitwidgets.views import scene
from tests.views.gestures import Browser


def open_models():
    return set(ipywidgets.Widget.get_manager_state()["state"])


def test_repeated_messages_lose_no_action_and_repeat_none():
    editor = fw.FunnelEditor()
    add = Browser(editor).target("Add group")
    for first, last in ((1, 1), (1, 3), (3, 4)):
        actions = [{**add, "n": n} for n in range(first, last + 1)]
        editor._handle_custom_msg({"client": "one", "actions": actions}, [])
    assert len(editor.live.value.names) == 2 + 4


def test_a_lab_is_one_widget_and_a_gesture_one_message():
    before, live = open_models(), fw.Live(WHITE_WIDE)
    parts = fw.Controls(live, "sigma"), fw.RegressionPlot(live), fw.SpectrumBar(live)
    lab = fw.Lab(fw.Challenge(live, "wrong but high"), fw.Lab(*parts))
    assert lab.model_id
    assert open_models() - before == {lab.model_id, lab.layout.model_id}
    browser, sent = Browser(lab), []
    lab.observe(lambda change: sent.append(change.name))
    browser.move("Noise σ", 40)
    assert sent == ["screen"]


def test_a_view_goes_into_a_box_and_a_lab_takes_other_widgets():
    bar, note = fw.SpectrumBar(WHITE_WIDE), ipywidgets.HTML("Look:")
    assert ipywidgets.VBox([bar]).get_state()["children"] == [f"IPY_MODEL_{bar.model_id}"]
    lab = fw.Lab(note, fw.RegressionPlot(bar), bar)
    assert (lab.live, len(lab.children)) == (bar.live, 2)
    lab.close()
    assert note.comm is bar.comm is None


def test_making_a_view_leaves_a_shared_live_alone():
    live, funnels, heard = fw.Live(FEW_POINTS), fw.Live(fw.presets.HEAP["Similar rates"]), []
    live.observe(heard.append)
    funnels.observe(heard.append)
    lab = Browser(fw.Lab(fw.RegressionPlot(live, my_line=True, hide="fit"), fw.SpectrumBar(live)))
    fw.LikelihoodCurve(funnels, hide_best=True)
    assert (heard, live.value, live.initial, live.hidden) == ([], FEW_POINTS, FEW_POINTS, set())
    assert set(lab.marks) == {"constant", "my line", "zero loss"}
    live.reveal("fit")
    assert "line" in lab.marks


def test_views_follow_code_and_each_other():
    lab = fw.RegressionLab()
    browser, other = Browser(lab), Browser(fw.SpectrumBar(lab, formula="e2"))
    lab.live.update(degree=2)
    assert browser.headline == "0.898"
    assert not browser.enter("Preset", "White: narrow range")
    assert (browser.headline, other.headline) == ("0.00727", "−0.129")


@pytest.mark.parametrize(("typed", "sigma"), [("0,5", 0.5), ("0.5", 0.5), (" 1e-2 ", 0.01)])
def test_a_comma_is_a_decimal_mark(typed, sigma):
    browser = Browser(fw.RegressionLab())
    assert not browser.enter("Noise σ", typed)
    assert not browser.enter("Points n", "2,000")
    assert (browser.widget.live.value.sigma, browser.widget.live.value.n) == (sigma, 2000)


@pytest.mark.parametrize(
    ("label", "typed", "message"),
    [
        ("Noise σ", "-1", "σ"),
        ("Noise σ", "", "needs a number"),
        ("x to", "2,000", "Which number is 2,000"),
        ("x from", "0", "no finite value"),
        ("Points n", "2.5", "whole"),
    ],
)
def test_a_bad_gesture_shows_a_message_and_keeps_the_last_good_value(label, typed, message):
    browser = Browser(fw.RegressionLab())
    assert message in browser.enter(label, typed)
    assert browser.widget.live.value is WHITE_WIDE
    assert not browser.enter("Noise σ", "1")


def test_a_view_never_passes_off_its_old_picture_for_a_value_it_cannot_show():
    browser = Browser(fw.BiasNoisePlot(WHITE_WIDE))
    browser.widget.live.value = FEW_POINTS
    assert browser.scenes == [{"problem": "BiasNoisePlot shows a Simulation, not a Regression."}]
    browser.widget.live.reset()
    assert browser.part("pictures")


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: fw.FunnelEditor(WHITE_WIDE), "shows a Funnel"),
        (lambda: fw.RegressionPlot(WHITE_WIDE, residual="sticks"), "residual"),
        (lambda: fw.RegressionPlot(WHITE_WIDE, residuals="stick"), "Did you mean 'sticks'"),
        (lambda: fw.RegressionLab(hide=["best"]), "'fit', 'truth'"),
        (lambda: fw.Controls(WHITE_WIDE, "sigm"), "Did you mean 'sigma'"),
        (lambda: fw.Controls(FEW_POINTS, "sigma"), "Regression has no 'sigma'"),
        (lambda: fw.SpectrumBar({"a": 0.5}), "'a' must be"),
        (lambda: fw.SpectrumBar([1, 2]), "not a list"),
        (lambda: fw.SpectrumBar(WHITE_WIDE, also=fw.presets.HEAP), "different losses"),
        (lambda: fw.SpectrumBar(fw.presets.HEAP["Similar rates"], fresh=True), "fresh"),
        (lambda: fw.CompositionMap(fw.presets.FUNNELS["Three groups"]), "exactly two groups"),
        (lambda: fw.SweepPlot(FEW_POINTS, "sigma"), "can sweep the degree"),
        (lambda: fw.Challenge(WHITE_WIDE, "Reach 0.9"), "needs a check"),
        (lambda: fw.Lab(WHITE_WIDE), "takes views"),
    ],
)
def test_a_mistake_in_code_raises(build, message):
    with pytest.raises((ValueError, TypeError), match=message):
        build()


def test_every_stop_of_every_slider_is_reachable_and_stays_put():
    browser = Browser(fw.Controls(WHITE_WIDE, "x_range", "sigma", "n", "degree", "repeats"))
    for label in browser.inputs():
        browser.press("Reset")
        for stop in range(browser[label]["steps"] + 1):
            assert not browser.press(label, stop=stop)
            assert browser[label]["stop"] == stop


def test_a_drag_is_one_step_to_undo_and_to_redo():
    browser = Browser(fw.RegressionLab())
    live = browser.widget.live
    browser.drag("Degree", 2, 3, 1)
    assert not browser.stage["undoable"]
    browser.drag("Degree", 2, 3, 4)
    live.update(sigma=1)
    seen = []
    for command in ("Undo", "Undo", "Undo", "Redo"):
        browser.press(command)
        seen.append((live.value.degree, live.value.sigma))
    assert seen == [(4, 0.05), (1, 0.05), (1, 0.05), (4, 0.05)]


def test_estimating_the_noise_stays_on_however_the_repeats_slide():
    browser = Browser(fw.Controls(fw.Simulation(repeats=5, ceiling="replicates"), "repeats"))
    browser.drag("Repeats of each x", 0)
    assert (browser.widget.live.value.repeats, browser.widget.live.value.ceiling) == (
        2,
        "replicates",
    )


def test_a_view_is_frozen_and_drawing_it_changes_nothing():
    lab = fw.RegressionLab(FEW_POINTS, my_line=True)
    browser, views = Browser(lab), [mount.view for mount in lab.mounts]
    assert Browser(fw.Lab(lab)).scenes == browser.scenes
    assert all(mount.view is view for mount, view in zip(lab.mounts, views, strict=True))
    with pytest.raises(dataclasses.FrozenInstanceError):
        views[1].residuals = "sticks"


def test_python_and_javascript_declare_the_same_scenes():
    declared = (Path(scene.__file__).parent / "web" / "scene.d.ts").read_text("utf-8")
    in_javascript = {
        name: set(re.findall(r"^  (\w+\??):", body, re.MULTILINE))
        for name, body in re.findall(r"interface (\w+) \{(.*?)\n\}", declared, re.DOTALL)
    }
    in_python = {
        name: {
            key + ("" if kind.__total__ or "Required" in str(hint) else "?")
            for key, hint in kind.__annotations__.items()
        }
        for name, kind in vars(scene).items()
        if hasattr(kind, "__total__")
    }
    assert in_python == in_javascript
