import pytest

import fitwidgets as fw
from fitwidgets.presets import FEW_POINTS, WHITE_WIDE
from tests.views.gestures import act, spans


def test_merged_updates_lose_no_action_and_repeat_none():
    editor = fw.FunnelEditor()
    for first, last in ((1, 1), (1, 3), (3, 4)):
        actions = [{"n": n, "do": "add"} for n in range(first, last + 1)]
        editor.set_state({"gesture": {"actions": actions}})
    assert len(editor.live.value.names) == 2 + 4


def test_views_follow_code_and_each_other():
    lab = fw.RegressionLab()
    lab.live.update(degree=2)
    assert spans(lab.bar)["R²"] == "0.898"
    assert not act(lab.controls, "set", name="preset", value="White: narrow range")
    assert spans(lab.bar) == {"R²": "0.00727", "revised E²": "−0.129", "first E²": "−0.000833"}


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("sigma", "-1", "sigma"),
        ("sigma", "", "needs a number"),
        ("x_min", "0", "no finite value"),
        ("n", "2.5", "whole"),
    ],
)
def test_a_bad_gesture_shows_a_message_and_keeps_the_last_good_value(name, value, message):
    lab = fw.RegressionLab()
    assert message in act(lab.controls, "set", name=name, value=value)
    assert lab.live.value is WHITE_WIDE
    assert not act(lab.controls, "set", name="sigma", value="1")


def test_a_view_never_passes_off_its_old_picture_for_a_value_it_cannot_show():
    plot = fw.SweepPlot(WHITE_WIDE)
    plot.live.value = FEW_POINTS
    assert plot.scene["blank"]
    assert plot.scene["error"] == "SweepPlot shows a Simulation, not a Regression."
    plot.live.reset()
    assert plot.scene["panels"]


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: fw.FunnelEditor(WHITE_WIDE), "shows a Funnel"),
        (lambda: fw.RegressionPlot(WHITE_WIDE, residual="sticks"), "residual"),
        (lambda: fw.RegressionPlot(WHITE_WIDE, residuals="stick"), "Did you mean 'sticks'"),
        (lambda: fw.RegressionLab(hide=["best"]), "'fit', 'truth'"),
        (lambda: fw.Controls(WHITE_WIDE, "sigm"), "Did you mean 'sigma'"),
        (lambda: fw.Controls(FEW_POINTS, "sigma"), "Regression has no 'sigma'"),
        (lambda: fw.SpectrumBar({"a": 0.5}), "'a' must be a Spectrum"),
        (lambda: fw.SpectrumBar(WHITE_WIDE, also=fw.presets.HEAP), "different losses"),
        (lambda: fw.CompositionMap(fw.presets.FUNNELS["Three groups"]), "exactly two groups"),
        (lambda: fw.Challenge(WHITE_WIDE, "Reach 0.9"), "needs a check"),
        (lambda: fw.Lab(WHITE_WIDE), "takes views"),
    ],
)
def test_a_mistake_in_code_raises(build, message):
    with pytest.raises((ValueError, TypeError), match=message):
        build()


def test_every_stop_of_every_slider_is_reachable_and_stays_put():
    controls = fw.Controls(WHITE_WIDE, "x_range", "sigma", "n", "degree", "repeats")
    for index, field in enumerate(controls.scene["fields"]):
        controls.live.reset()
        for stop in range(field["stops"]):
            assert not act(controls, "set", stop=stop, **field["with"])
            assert controls.scene["fields"][index]["stop"] == stop
