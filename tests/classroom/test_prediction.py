import pytest

import fitwidgets as fw
from fitwidgets import text
from tests.views.gestures import Browser

WIDE = fw.presets.WHITE_WIDE
HANDLE = "My guess, on the bar"


def test_the_answer_comes_only_after_a_committed_guess_which_then_stands_beside_it():
    lab = fw.RegressionLab(WIDE)
    prediction = fw.Prediction(lab, "Where?", explain="A line misses the bend.")
    both = fw.Lab(prediction, lab)
    browser = Browser(both)
    assert browser.press("Commit") == "Place your guess first."
    browser.drag(HANDLE, 20, 40)
    assert browser.scenes[0]["headline"]["value"] == "0.400"
    assert not any(each in browser.words + repr(both) for each in ("0.760", "bend", "ceiling"))
    assert prediction.guess is None

    browser.press("Commit")
    assert prediction.guess == 0.4
    assert browser.part("task")["status"] == "You said 0.400. The answer is 0.760."
    assert browser.part("task")["explanation"] == "A line misses the bend."
    assert set(browser.marks) == {"constant", "line", "true", "zero loss", "my guess"}
    assert sum("bar" in scene for scene in browser.scenes) == 1


def test_the_first_guess_survives_undo_reset_and_running_the_cell_again():
    lab = fw.RegressionLab(WIDE)
    browser = Browser(fw.Lab(first := fw.Prediction(lab, "Where?"), lab))
    browser.enter("My guess", "-0,5")
    late = browser.target(HANDLE, stop=76)
    browser.press("Commit")
    browser.send(late)
    browser.press("Undo")
    browser.press("Reset")
    first.commit(0.76)
    first.reveal()
    assert first.guess == fw.Prediction(lab, "Where?").guess == -0.5
    assert browser.marks["my guess"]["beyond"]


LABS = {
    "my line": lambda: fw.RegressionLab(fw.presets.FEW_POINTS.replace(my_line=(50, 70))),
    "simulation": lambda: fw.RegressionLab(WIDE, fresh=True, correlation=True, adjusted=True),
    "funnel": lambda: fw.FunnelLab(parts=True, also={"same": fw.presets.HEAP["30% against 10%"]}),
    "logistic": fw.LogisticLab,
    "sweep": lambda: fw.SweepPlot(WIDE),
    "board": lambda: fw.GroupingBoard(fw.datasets.anes96(), "vote", success="Dole"),
}


@pytest.mark.parametrize("hide", [("fit", "truth"), "all"])
@pytest.mark.parametrize("make", LABS.values(), ids=LABS)
def test_a_lab_in_another_cell_gives_no_score_away(make, hide):
    lab = make()
    browser, value = Browser(lab), lab.live.value
    scores = [text.share(spectrum) for spectrum in value.models.values()]
    before = browser.words
    assert any(score in before for score in scores)
    prediction = fw.Prediction(lab, "Which?", ["This", "That"], hide=hide)
    lab.live.reveal("fit")
    assert not any(score in browser.words + repr(lab) for score in scores)
    assert "Commit to your prediction first. Which?" in browser.words
    assert not {"Best fit", "Truth", "Copy as Python"} & set(browser.inputs())
    prediction.reveal()
    assert any(score in browser.words for score in scores)
    assert prediction.guess is None


def test_the_lab_and_its_challenge_wait_for_the_guess():
    lab = fw.RegressionLab(WIDE, controls=["degree"])
    turn = Browser(lab).target("Degree", value="2")
    prediction = fw.Prediction(lab, "Up or down?", ["Up", "Down"], answer="Up", hide=())
    assert Browser(lab).send(turn).startswith("Commit to your prediction first.")
    assert lab.live.value is WIDE
    browser = Browser(fw.Lab(prediction, fw.Challenge(lab, "wrong but high"), lab))
    assert "Challenge" not in browser.words
    assert browser.headline == "0.760"
    browser.enter("Up or down?", "Up")
    browser.press("Commit")
    assert browser.scenes[0]["task"]["status"] == "✓ You said “Up”. That is right."
    assert browser.part("task")["kind"] == "Challenge"


def test_several_predictions_are_asked_in_turn():
    lab = fw.FunnelLab(fw.presets.HEAP["30% against 10%"])
    one, two = fw.Prediction(lab, "One?"), fw.Prediction(lab, "Two?", answer=0.25)
    browser = Browser(fw.Lab(one, two, lab))
    assert "Two?" not in browser.words
    browser.enter("My guess, %", "12%")
    browser.press("Commit")
    browser.drag(HANDLE, 30)
    browser.press("Commit")
    assert (one.guess, two.guess) == (0.12, 0.3)
    assert browser.marks["answer"]["detail"] == "25.0%"


@pytest.mark.parametrize(
    ("answer", "written"),
    [("true", "0.997"), (0.5, "0.500"), (lambda sim: sim.replace(sigma=0, degree=0), "0")],
)
def test_answers_on_the_bar_of_a_lab_that_has_none(answer, written):
    sweep = fw.SweepPlot(WIDE)
    prediction = fw.Prediction(sweep, "Where?", answer=answer)
    browser = Browser(fw.Lab(prediction, sweep))
    browser.press("Reveal without guessing")
    assert browser.marks["answer"]["detail"] == written


def test_the_students_own_line_is_scored_as_it_starts():
    lab = fw.RegressionLab(fw.Live(fw.presets.FEW_POINTS), my_line=True)
    prediction = fw.Prediction(lab, "Where?", answer="mine")
    prediction.commit(0.5)
    assert Browser(prediction).part("task")["status"].endswith("The answer is 0.")


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (WIDE, {"choices": ["a", "b"], "answer": "c"}, "answer"),
        (WIDE, {"choices": "ab"}, "2 to 12 different"),
        (WIDE, {"answer": 6.5}, "answer"),
        (WIDE, {"hide": "everything"}, "part to hide"),
        (fw.presets.FEW_POINTS, {"answer": "true"}, "nothing to guess"),
        (None, {}, "A guess on the bar"),
    ],
)
def test_a_teachers_mistake_is_raised_in_the_cell(source, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        fw.Prediction(source, "Where?", **options)


def test_the_best_fit_cannot_be_ticked_until_the_challenge_is_solved():
    lab = fw.RegressionLab(fw.presets.FEW_POINTS, my_line=True)
    browser = Browser(fw.Lab(fw.Challenge(lab, "match the best line"), lab))
    assert "Best fit" not in browser.inputs()
    assert "Your line's R² is 0." in browser.words
    lab.live.update(my_line=(50, 82))
    assert "Best fit" in browser.inputs()
