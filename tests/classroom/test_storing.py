import dataclasses
import json
import math
import random

import numpy as np
import pytest

import fitwidgets as fw
from fitwidgets import presets
from fitwidgets.comparison import Comparison
from fitwidgets.storing import arguments_of, restored, stored
from fitwidgets.storing.things import KINDS, alike
from fitwidgets.views.host.moment import Moment
from fitwidgets.views.view import View
from tests.classroom.homework import upload
from tests.views.gestures import Browser

PENGUINS = fw.datasets.penguins()
DAYS = np.arange("2024-01-01", "2024-01-13", dtype="M8[D]")


def through_json(thing, base=None):
    return restored(json.loads(json.dumps(stored(thing, base), allow_nan=False)), base)


def values(seed):
    rng = np.random.RandomState(seed)
    x, y, pick = rng.rand(12) + 1, rng.rand(12) + 1, random.Random(seed).choice
    labels = [pick(["é", "=b", "c,d"]) for _ in x]
    funnel = fw.Funnel({str(rng.rand()): (rng.randint(1, 9), 10) for _ in range(3)}, my_rate=0.5)
    spectrum = fw.Spectrum(2, pick([1, math.inf]), pick([None, 0.5]), reason="why")
    white = presets.WHITE_NARROW.replace(n=rng.randint(5, 900)).replace(n=rng.randint(5, 2000))
    return [
        fw.Simulation(pick([*presets.TRUTHS.values()]), (1, 9), 30, rng.rand(), 2, seed, repeats=2),
        white.replace(compare=[2, 3], my_line=rng.rand(2)),
        fw.Regression(x, y, 1, pick([None, np.log]), transform=("log", None), groups=labels),
        fw.Regression(DAYS, y, window=(DAYS[1], DAYS[9]), holdout=0.25, seed=seed),
        funnel.replace(true_rates=dict.fromkeys(funnel.names, rng.rand())),
        spectrum,
        Comparison({"one": spectrum, "other": fw.Spectrum(3, rng.rand())}),
        fw.MultipleRegression({"x": x, "day": DAYS, "kind": labels}, y, use=["day"], junk=1),
        fw.LogisticRegression({"x": x, "kind": labels}, rng.randint(1, 4, 12), users=[5] * 12),
        presets.EXAM.replace(seed=seed).new_sample().replace(my_curve=(rng.rand(), 1)),
    ]


@pytest.mark.parametrize("seed", range(5))
def test_every_value_comes_back_from_json_whatever_its_base(seed):
    made = values(seed)
    assert {type(each) for each in made} == set(KINDS.values())
    for value in made:
        for base in (None, *made, *values(seed + 1)):
            back = through_json(value, base)
            assert alike(arguments_of(back), arguments_of(value))
            assert getattr(back, "spectrum", back) == getattr(value, "spectrum", value)


def test_what_a_seed_or_a_preset_makes_is_not_written_out():
    wide = presets.WHITE_WIDE
    assert len(json.dumps(stored(wide.replace(n=50).replace(n=90_000), fw.Simulation()))) < 200
    assert len(json.dumps(stored(presets.EXAM.new_sample(), presets.EXAM))) < 200


def test_a_teachers_function_is_supplied_again_and_never_stored():
    own = fw.Simulation(lambda x: x**3, n=20)
    assert stored(own.replace(sigma=1), own) == {"sigma": 1}
    assert through_json(own.fit, own) == own.fit
    with pytest.raises(ValueError, match="function of your own"):
        stored(own, presets.WHITE_WIDE)
    with pytest.raises(ValueError, match="no longer has"):
        restored(stored(own.fit, own), presets.FEW_POINTS)


def labs():
    many = fw.MultipleRegression.from_table(PENGUINS, ["bill_depth_mm", "sex"], "body_mass_g")
    funnel, sim = fw.Live(presets.HEAP["Similar rates"]), fw.Live(fw.Simulation(n=30))
    return [
        fw.RegressionLab(presets.FEW_POINTS, my_line=True, hide="fit", controls=["degree"]),
        fw.RegressionLab(presets.WHITE_NARROW, fresh="new x", formula="all"),
        fw.RegressionLab.from_table(PENGUINS, "bill_depth_mm", "body_mass_g"),
        fw.Lab(fw.SweepPlot(sim), fw.BiasNoisePlot(sim), fw.SumsOfSquares(sim)),
        fw.FunnelLab(also={"other": presets.HEAP["Lopsided sizes"]}, unit="people"),
        fw.Lab(fw.LikelihoodCurve(funnel), fw.CompositionMap(funnel)),
        fw.GroupingBoard(PENGUINS, "sex", success="male"),
        fw.PredictorLab(many),
        fw.LogisticLab(),
        fw.RegressionFigure(presets.FEW_POINTS, mode="range"),
        fw.SpectrumBar(presets.HEAP),
    ]


def fiddle(lab, rng):
    browser = Browser(lab)
    for _ in range(8):
        inputs = {label: field for label, (_, field) in browser.inputs().items()}
        kinds = ("check", "select")
        label = rng.choice([each for each, f in inputs.items() if f.get("kind") in kinds])
        options = inputs[label].get("options")
        browser.enter(label, rng.choice(options)[0] if options else not inputs[label]["value"])
    return browser


@pytest.mark.parametrize("seed", range(3))
def test_every_views_options_come_back_from_json(seed):
    rng = random.Random(seed)
    for lab in labs():
        fiddle(lab, rng)
        for mount in lab.mounts:
            blank = dataclasses.replace(mount.first, **dict.fromkeys(arguments_of(mount.first)))
            for base in (mount.first, blank):
                assert arguments_of(through_json(mount.view, base)) == arguments_of(mount.view)


@pytest.mark.parametrize("seed", range(2))
def test_copied_python_makes_the_lab_again(seed):
    rng = random.Random(seed)
    for lab in labs():
        browser, names = fiddle(lab, rng), {}
        assert browser.press("Copy as Python") == ""
        exec(browser.messages[-1]["download"]["text"], names)
        state = Moment.of(lab.live, [mount.view for mount in lab.mounts]).state()
        assert names["value"] == state.value
        assert names["live"].hidden == state.hidden
        copies = {type(mount.view): mount.view for mount in names["lab"].mounts}
        for view in (
            mount.view for mount in lab.mounts if type(mount.view).rebuilt is View.rebuilt
        ):
            differing = stored(copies[type(view)], view).keys()
            assert differing <= {"hide", "hide_best", "explained", "chosen", "offers_measures"}


def test_copied_python_is_short_and_names_a_function_that_it_cannot_hold():
    def cubed(x):
        return x**3

    browser = Browser(fw.RegressionPlot(fw.Simulation(cubed, n=20), residuals="sticks"))
    browser.press("Copy as Python")
    assert browser.messages[-1]["download"]["text"].splitlines()[2:] == [
        "# Run your own definition of cubed first.",
        "value = fw.Simulation(truth=cubed, n=20)",
        "live = fw.Live(value)",
        "lab = fw.Lab(fw.RegressionPlot(live, residuals='sticks'))",
        "lab",
    ]


@pytest.mark.parametrize(
    ("make", "value"),
    [
        (fw.FunnelLab, fw.Funnel({"zoë": (1, 9), "Total": (5, 9), "=a": (2, 3)})),
        (fw.RegressionLab, fw.Regression(DAYS, np.arange(12) / 7, names=("day", "größe"))),
        (fw.RegressionLab, fw.Regression([1, 2, 3, 4], [1, 3, 2, 5], groups=list("abab"))),
    ],
)
def test_a_lab_opens_the_csv_that_it_saved_in_its_order(make, value):
    lab = make()
    assert upload(lab, "Open a saved CSV", "saved.csv", value.to_csv()) == ""
    assert alike(arguments_of(lab.live.value), arguments_of(value))
    assert upload(lab, "Open a saved CSV", "other.csv", "a,b,c,d\n1,2,3,4\n")
    Browser(lab).press("Undo")
    assert lab.live.value is lab.live.initial


@pytest.mark.parametrize(
    "lab",
    [
        lambda: fw.PredictorLab(
            fw.MultipleRegression.from_table(
                PENGUINS,
                ["year", "species", "bill_depth_mm"],
                "body_mass_g",
                categorical="year",
                use=["year"],
            )
        ),
        fw.LogisticLab,
        lambda: fw.LogisticLab(
            fw.LogisticRegression.from_table(
                fw.datasets.berkeley(), "department", "admitted", users="applicants"
            )
        ),
    ],
)
def test_the_labs_of_several_predictors_and_of_the_s_curve_open_what_they_saved(lab):
    browser = Browser(lab())
    live, before = browser.widget.live, browser.widget.live.value
    browser.press("Rows as CSV")
    assert (
        upload(browser.widget, "Open a saved CSV", "a.csv", browser.messages[0]["download"]["text"])
        == ""
    )
    assert live.value is not before
    assert live.value.spectrum.r2 == pytest.approx(before.spectrum.r2, abs=1e-12)
