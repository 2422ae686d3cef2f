import numpy as np
import pytest
from pytest import approx

import fitwidgets as fw
from fitwidgets import text
from fitwidgets.presets import EXAM
from tests.views.gestures import Browser

SLIDE, TILT = "My curve, midpoint", "My curve, steepness"
DATES = np.datetime64("2024-01-01") + np.arange(30)


def test_each_handle_moves_its_own_number_and_lands_under_the_hand():
    lab = fw.LogisticLab()
    page = Browser(lab)
    midpoint = lab.live.value.my_curve[0]
    page.drag(TILT, 150, 170)
    assert (lab.live.value.my_curve[0], page[TILT]["stop"]) == (midpoint, 170)
    steepness = lab.live.value.my_curve[1]
    page.drag(SLIDE, 60, 100)
    assert (lab.live.value.my_curve[1], page[SLIDE]["stop"]) == (steepness, 100)
    page.drag(TILT, 20)
    assert page[TILT]["stop"] == 20
    assert page.headline == text.percent(lab.live.value.my_spectrum.r2)


def test_the_typed_twins_take_a_decimal_comma():
    lab = fw.LogisticLab()
    page = Browser(lab)
    assert not page.enter("Steepness", "0,5")
    assert "needs a number" in page.enter("Midpoint", "five")
    assert not page.enter("Midpoint", "1e6")
    assert lab.live.value.my_curve == (1e6, 0.5)
    assert not page.drag(TILT, 0, 100, 200)


@pytest.mark.parametrize(
    "logit",
    [
        EXAM,
        fw.LogisticRegression.simulate(14, 0.3, n=2000),
        fw.LogisticRegression.simulate(2010, -0.4, n=200, x_range=(1990, 2020)),
    ],
    ids=["usual", "rare", "falling"],
)
def test_the_best_curve_can_be_matched_by_hand(logit):
    lab = fw.LogisticLab(logit, hide=["fit", "truth"], losses=False)
    challenge = fw.Challenge(lab, "match the best curve")
    page = Browser(fw.Lab(challenge, lab))
    assert not challenge.met
    assert text.percent(logit.spectrum.r2) not in page.words
    slide = next(label for label in page.inputs() if label.startswith("My curve, "))
    for label, stops in [(TILT, range(0, 201, 3)), (slide, range(0, 101, 3))] * 2:
        scores = {}
        for stop in stops:
            page.move(label, stop)
            scores[stop] = lab.live.value.my_spectrum.r2
        page.drag(label, max(scores, key=scores.get))
    assert challenge.met


@pytest.mark.parametrize("name", ["match the best curve", "right but too sure"])
def test_no_other_control_wins_a_challenge(name):
    lab = fw.LogisticLab(hide=["fit", "truth"])
    challenge = fw.Challenge(lab, name)
    page = Browser(fw.Lab(challenge, lab))
    assert "New sample" not in page.inputs()
    for label, (_, field) in page.inputs().items():
        if field.get("kind") == "check":
            for ticked in (not field["value"], field["value"]):
                assert not page.enter(label, ticked)
                assert not challenge.met
    lab.live.update(outcome=EXAM.positions > 3, my_curve=(3, 50))
    assert not challenge.met


def test_the_best_curve_cannot_be_revealed_and_copied():
    lab = fw.LogisticLab()
    page = Browser(fw.Lab(fw.Challenge(lab, "match the best curve"), lab))
    assert "Best fit" not in page.inputs()
    assert EXAM.equation not in page.words


def test_a_sure_curve_on_the_right_side_loses():
    lab = fw.LogisticLab()
    challenge = fw.Challenge(lab, "right but too sure")
    page = Browser(fw.Lab(challenge, lab))
    page.drag(TILT, 200)
    assert not challenge.met
    page.drag(SLIDE, 57)
    assert challenge.met


def test_bins_score_as_their_funnel_and_five_measures_follow_my_curve():
    lab = fw.LogisticLab(bins=5, measures=True)
    page = Browser(lab)
    page.enter("Bins", "10")
    assert page.part("readouts")[-1]["value"] == text.percent(EXAM.funnel(10).spectrum.r2)
    assert "1 to 30" in page.enter("Bins", "31")
    page.drag(TILT, 160)
    (picture,) = page.part("pictures")
    scores = lab.live.value.pseudo_r2_of("my curve").values()
    shown = [float(row["numbers"][0].strip("%").replace("−", "-")) / 100 for row in picture["rows"]]
    assert shown == approx(list(scores), abs=1e-3)


@pytest.mark.parametrize(
    ("x", "outcome", "users", "said"),
    [
        ([1, 2, 3, 4], [0, 0, 1, 1], None, "no finite slope"),
        ([1, 2, 2, 4], [0, 0, 1, 1], None, "no finite slope"),
        ([1, 2, 3], [1, 1, 1], None, "outcome is the same"),
        ([2, 2, 2], [0, 1, 1], None, "same in every row"),
        ([1, 2, 3], [0, 1, 0], None, "1 of 3"),
        ([1, 2, 3], [5, 20, 31], [40, 40, 40], "one row’s rate"),
        (["a", "a", "b", "b"], [0, 1, 1, 1], None, "log-odds"),
        (DATES, EXAM.outcome, None, "days since 2024-01-01"),
        (np.arange(3000), np.arange(3000) % 3 == 0, None, "1,000 rows are drawn"),
    ],
)
@pytest.mark.parametrize("my_curve", [True, False])
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_awkward_fits_are_drawn_and_explained(x, outcome, users, said, my_curve):
    logit = fw.LogisticRegression(x, outcome, users=users)
    page = Browser(fw.LogisticLab(logit, my_curve=my_curve, bins=3, measures=True, fresh=True))
    assert said in page.words
    assert not any("problem" in scene for scene in page.scenes)
