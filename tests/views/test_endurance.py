"""A whole class's worth of use."""

import gc
import json
import random
import re
import sys

import ipywidgets
import pytest

import fitwidgets as fw
from fitwidgets import text
from tests.views.gestures import Browser, random_entry


def live_widgets():
    gc.collect()
    return sum(isinstance(each, ipywidgets.Widget) for each in gc.get_objects())


def growth(work, warm_up, times):
    """The widgets and memory blocks still held after `times` more runs of `work`."""
    for turn in range(warm_up):
        work(turn)
    widgets = live_widgets()
    blocks = sys.getallocatedblocks()
    for turn in range(times):
        work(turn)
    return live_widgets() - widgets, sys.getallocatedblocks() - blocks


def test_two_thousand_updates_leave_nothing_behind():
    regression, funnel = Browser(fw.RegressionLab(fw.Simulation(n=100))), Browser(fw.FunnelLab())

    def update(turn):
        if turn % 2:
            regression.enter("Noise σ", str(0.1 + turn / 1000))
        else:
            funnel.press("Rate of Desktop", stop=turn % 97)

    widgets, held = growth(update, 400, 2000)
    assert widgets == 0
    assert held < 1000


def test_two_hundred_closed_labs_leave_nothing_behind():
    shared = [fw.Live(fw.presets.FEW_POINTS), fw.Live(fw.presets.HEAP["Similar rates"])]

    def show_and_close(turn):
        lab = (fw.RegressionLab, fw.FunnelLab)[turn % 2](shared[turn % 2])
        assert lab.model_id
        lab.close()
        shared[turn % 2].reset()

    widgets, held = growth(show_and_close, 4, 200)
    assert widgets == 0
    assert held < 1000


def simulation_lab():
    lab = fw.RegressionLab(fw.Simulation(n=60), fresh=True)
    return fw.Lab(fw.SweepPlot(lab), fw.BiasNoisePlot(lab), lab)


def points_lab():
    lab = fw.RegressionLab(fw.presets.FEW_POINTS, my_line=True, residuals="squares", fresh=True)
    return fw.Lab(fw.SumsOfSquares(lab), fw.SweepPlot(lab), lab)


def table_lab():
    return fw.RegressionLab.from_table(fw.datasets.penguins(), upload=True)


def funnel_lab():
    lab = fw.FunnelLab()
    return fw.Lab(fw.LikelihoodCurve(lab), fw.CompositionMap(lab), lab)


CANNOT_SHOW = (
    "two groups|shows a Simulation|no spread|too large to draw|can sweep the degree|true function"
    "|true curve"
)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("build", [simulation_lab, points_lab, table_lab, funnel_lab])
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_random_gestures_never_break_a_view(build, seed):
    chance, lab = random.Random(seed), build()
    browser, refused = Browser(lab), 0
    for turn in range(200):
        if chance.random() < 0.08:
            assert not browser.press(chance.choice(["Undo", "Undo", "Reset"]))
        label, (_, field) = chance.choice(list(browser.inputs().items()))
        before, entry = lab.live.value, random_entry(field, chance)
        error = browser.press(label, **entry)
        story = (turn, label, entry, before, error)
        refused += bool(error)
        assert not re.match(r"\w+(Error|Warning):", error), story
        assert not error or lab.live.value is before, story
        for scene in browser.scenes:
            assert re.search(CANNOT_SHOW, scene.get("problem", "two groups")), (*story, scene)
        shown = re.sub(r'"points": "[^"]*"', "", json.dumps(browser.scenes))
        assert not re.search(r"\b(nan|inf)\b", shown, re.IGNORECASE), story
    assert refused < 100
    lab.live.hidden = ()
    for name, spectrum in lab.live.value.models.items():
        assert not spectrum.constant or browser.marks[name]["detail"] == text.share(spectrum)
