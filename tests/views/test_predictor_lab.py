import itertools

import numpy as np
import pytest
from pytest import approx

import fitwidgets as fw
from fitwidgets import text
from tests.views.gestures import Browser

FEW = {name: column[::11] for name, column in fw.datasets.penguins().items()}
SMALL = fw.MultipleRegression.from_table(FEW, ["flipper_length_mm"], "body_mass_g")


def gains(page):
    (picture,) = page.part("pictures")
    return {row["name"]: row["numbers"][0] for row in picture["rows"]}


def test_a_tick_adds_what_the_picture_promised():
    lab = fw.PredictorLab()
    page, before = Browser(lab), lab.live.value
    promised = gains(page)["sex"]
    assert not page.enter("sex", True)
    after = lab.live.value
    assert float(promised) == approx(after.spectrum.r2 - before.spectrum.r2, abs=5e-4)
    assert (gains(page)["sex"], page.headline) == (promised, text.score(after.spectrum.r2))
    assert len(after.y) == len(before.y)
    page.press("Undo")
    assert lab.live.value == before


@pytest.mark.parametrize("beside", ["adds", "steps", "none"])
def test_junk_pulls_the_three_marks_apart_until_no_row_is_left(beside):
    lab = fw.PredictorLab(SMALL, beside=beside)
    page = Browser(lab)
    for _ in range(15):
        page.press("Add a junk column")
    at = {name: mark["at"] for name, mark in page.marks.items()}
    assert at["model"] > SMALL.spectrum.r2 > at["held out"]
    assert at["model"] > at["adjusted"] > at["held out"]
    assert not any(page.press("Add a junk column") for _ in range(20))
    assert (lab.live.value.junk, page.headline) == (30, "1")
    assert "coefficient for every row" in page.stage["notice"]
    assert "leverage 1" in page.words
    assert "Too few rows" in page.enter("Junk columns", "31")
    page.press("Remove the junk (30)")
    assert lab.live.value == SMALL


@pytest.mark.parametrize("beside", ["adds", "steps"])
@pytest.mark.parametrize(
    ("many", "said"),
    [
        (fw.MultipleRegression({"a": [1, 2, 4], "b": [2, 4, 8]}, [1, 3, 2]), "worked out from a"),
        (fw.MultipleRegression({"a": [1, 2, 4]}, [5, 5, 5]), "outcome is the same"),
        (SMALL.replace(use=[]), "32 rows"),
        (fw.MultipleRegression(np.random.RandomState(0).rand(5000, 30), range(5000)), "drawn"),
    ],
)
def test_awkward_models_are_drawn_and_explained(many, said, beside):
    page = Browser(fw.PredictorLab(many, beside=beside))
    assert said in page.words
    assert not any("problem" in scene for scene in page.scenes)


def test_a_hidden_fit_gives_no_score_away():
    page = Browser(fw.PredictorLab(fw.Live(SMALL, hidden="fit")))
    scores = [text.score(s) for s in (SMALL.spectrum.r2, SMALL.adjusted_r2, SMALL.held_out.r2)]
    assert not any(score in page.words + repr(page.widget) for score in scores)
    page.press("Show the fit")
    assert all(score in page.words for score in scores)


def test_points_can_be_coloured_by_a_category():
    page = Browser(fw.PredictorLab())
    page.enter("Colour by", "species")
    labels = page.scenes[0]["pictures"][0]["labels"]
    assert [label["text"] for label in labels] == ["Adelie", "Chinstrap", "Gentoo"]
    with pytest.raises(ValueError, match="colour by"):
        fw.PredictorLab(colour="bill_length_mm")


def test_only_one_pair_wins_and_junk_is_not_offered():
    lab = fw.PredictorLab()
    challenge = fw.Challenge(lab, "best pair")
    page, names, winners = Browser(fw.Lab(challenge, lab)), list(lab.live.value.x), []
    for ticks in itertools.product([False, True], repeat=len(names)):
        for name, ticked in zip(names, ticks, strict=True):
            page.enter(name, ticked)
        winners += [lab.live.value.use] if challenge.met else []
    assert winners == [("species", "sex")]
    assert not any("junk" in label.lower() for label in page.inputs())


def test_junk_must_win_alone():
    lab = fw.PredictorLab(SMALL)
    challenge = fw.Challenge(lab, "something from nothing")
    page = Browser(fw.Lab(challenge, lab))
    for junk in range(31):
        page.enter("Junk columns", str(junk))
        assert not challenge.met
    page.enter("Junk columns", "20")
    page.enter("flipper_length_mm", False)
    assert challenge.met
    lab.live.update(y=np.arange(32.0), junk=31)
    assert not challenge.met
