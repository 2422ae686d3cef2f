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
from tests.views.gestures import act, spans, views_in

EXTREMES = [
    "",
    "0",
    "-1",
    "1",
    "2",
    "0.5",
    "17",
    "99.99",
    "1e-300",
    "1e300",
    "1e89",
    "-1e89",
    "1e15",
    "1e-9",
]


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


def test_five_thousand_updates_leave_nothing_behind():
    regression, funnel = fw.RegressionLab(fw.Simulation(n=100)), fw.FunnelLab()

    def update(turn):
        if turn % 2:
            act(regression.controls, "set", name="sigma", value=str(0.1 + turn / 1000))
        else:
            act(funnel.editor, "level", index=0, level=turn % 97 / 97)

    widgets, held = growth(update, 400, 5000)
    assert widgets == 0
    assert held < 1000


def test_two_hundred_closed_labs_leave_nothing_behind():
    shared = [fw.Live(fw.presets.FEW_POINTS), fw.Live(fw.presets.HEAP["Similar rates"])]
    widgets, held = growth(
        lambda turn: (fw.RegressionLab, fw.FunnelLab)[turn % 2](shared[turn % 2]).close(), 4, 200
    )
    assert widgets == 0
    assert held < 1000


def fields_in(part):
    if isinstance(part, dict):
        yield from [part] if "do" in part else fields_in(list(part.values()))
    elif isinstance(part, list):
        for each in part:
            yield from fields_in(each)


def possible_gestures(view, chance):
    """What a hand could do to the view as it is drawn now."""

    def place():
        return chance.choice([0, 1, chance.random(), chance.random()])

    def typed():
        return chance.choice(EXTREMES)

    scene = view.scene
    for field in fields_in(scene):
        entered = {
            "button": lambda f: {},
            "check": lambda f: {"value": not f["value"]},
            "select": lambda f: {"value": chance.choice(f["options"])},
            "number": lambda f: {"value": typed()},
            "slider": lambda f: chance.choice(
                [{"stop": round(place() * (f["stops"] - 1))}, {"value": typed()}]
            ),
        }
        yield field["do"], {**field["with"], **entered[field["kind"]](field)}
    if scene.get("points"):
        index = chance.randrange(len(scene["points"]))
        yield "move_point", {"index": index, "x": place(), "y": place()}
        yield "type_point", {"index": index, "name": chance.choice("xy"), "value": typed()}
        yield "add_point", {"x": place(), "y": place()}
        yield "remove_point", {"index": index}
    if scene.get("line"):
        yield "move_end", {"end": chance.randrange(2), "y": place()}
    if scene.get("blocks"):
        index = chance.randrange(len(scene["blocks"]))
        column = chance.choice(["converted", "users"])
        yield "level", {"index": index, "level": place()}
        yield "type_count", {"index": index, "column": column, "value": typed()}
        yield "remove", {"index": index, "name": scene["blocks"][index]["name"]}
        if index:
            yield "divider", {"index": index - 1, "share": place()}
    if "cursor" in scene:
        yield "cursor", {"at": place()}
    if "marker" in scene:
        yield "marker", {"x": place(), "y": place()}


def simulation_lab():
    every = "truth x_range sigma n degree repeats compare ceiling new_sample resamples reset"
    lab = fw.RegressionLab(fw.Simulation(n=60), controls=every.split(), fresh=True)
    challenges = [fw.Challenge(lab, name) for name in ("wrong but high", "overfit")]
    return fw.Lab(lab, fw.SweepPlot(lab), fw.BiasNoisePlot(lab), *challenges), lab.bar


def points_lab():
    lab = fw.RegressionLab(fw.presets.FEW_POINTS, my_line=True, residuals="squares")
    return fw.Lab(lab, fw.Challenge(lab, "match the best line")), lab.bar


def funnel_lab():
    lab = fw.FunnelLab()
    more = (
        fw.LikelihoodCurve(lab),
        fw.CompositionMap(lab),
        fw.Challenge(lab, "big gap, small score"),
    )
    return fw.Lab(lab, *more), lab.bar


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("build", [simulation_lab, points_lab, funnel_lab])
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_random_gestures_never_break_a_view(build, seed):
    chance, (lab, bar) = random.Random(seed), build()
    views, refused = views_in(lab), 0
    for turn in range(300):
        view, (do, arguments) = chance.choice(
            [(v, g) for v in views for g in possible_gestures(v, chance)]
        )
        before = lab.live.value
        error = act(view, do, drag=str(turn), held=chance.random() < 0.3, **arguments)
        story = (turn, do, arguments, before, error)
        refused += bool(error)
        assert not re.match(r"\w+(Error|Warning):", error), story
        assert not error or lab.live.value is before, story
        for each in views:
            assert not each.scene.get("blank") or re.search(
                "two groups|shows a Simulation", each.scene["error"]
            ), (
                *story,
                each.scene,
            )
            assert not re.search(r"\b(nan|inf)\b", json.dumps({**each.scene, "error": ""}), re.I), (
                story
            )
    assert 0 < refused < 150
    lab.live.hidden = ()
    value = lab.live.value
    shown = value.models.get(bar.scene["summary"].partition(":")[0], None) or value.expected
    assert next(iter(spans(bar).values())) == text.share(shown)
