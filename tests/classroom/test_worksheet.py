import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import ipywidgets
import numpy as np
import pytest

import fitwidgets as fw
from fitwidgets.classroom import worksheet
from fitwidgets.classroom.work import stores
from fitwidgets.core import page_storage
from tests.classroom.homework import BEST_LINE, CELLS, WORK, hand_in, restart, run, upload
from tests.views.gestures import Browser

HEAD = CELLS[0]


def told(sheet):
    return Browser(sheet).words


def test_nothing_is_written_until_the_student_changes_something_and_lets_go(folder):
    kernel = run()
    browser = Browser(kernel.first)
    assert repr(kernel.sheet) == "Worksheet(0 of 3 done)"
    browser.move("My guess, on the bar", 30)
    assert not list(folder.iterdir())
    browser.release()
    assert [each.name for each in folder.iterdir()] == [WORK.name]
    assert WORK.read_text().startswith('{"format": "fitwidgets-work"')


@pytest.mark.parametrize("again", [run, restart])
def test_everything_is_as_the_student_left_it(again):
    before = run()
    Browser(before.sheet).enter("Your name or ID", "  Zoë  Ng ")
    before.guess.commit(0.6)
    before.game.live.update(my_line=BEST_LINE)
    before.game.live.update(my_line=(60, 60))
    Browser(before.points).enter("Residuals", "squares")
    Browser(before.points).enter("Best fit", False)
    before.points.live.update(y=before.points.live.value.y + np.eye(10)[3])
    saved = WORK.read_text()

    after = again()
    assert (after.sheet.student, after.guess.guess) == ("Zoë Ng", 0.6)
    assert (after.match.solved, after.match.met) == (True, False)
    assert after.game.live.value.my_line == (60, 60)
    assert after.points.live.value == before.points.live.value
    assert Browser(after.points)["Residuals"]["value"] == "squares"
    assert after.points.live.hidden == {"fit"}
    assert repr(after.sheet) == "Worksheet(2 of 3 done)"
    assert WORK.read_text() == saved


def test_labs_on_screen_are_still_saved_after_the_worksheets_cell_runs_again():
    kernel = run()
    sheet = fw.Worksheet("quiz")
    kernel.poll.commit("No")
    assert repr(sheet) == "Worksheet(1 of 3 done)"
    assert restart().poll.guess == "No"


def test_cells_that_have_not_run_keep_their_work():
    run().poll.commit("No")
    restart(CELLS[:2]).guess.commit(0.1)
    assert restart().sheet.results == {"guess": 0.1, "match": 0, "poll": "No", "points": None}


PARTS = [
    HEAD,
    'lab = sheet.add("line", fw.RegressionLab(fw.presets.FEW_POINTS, my_line=True))',
    'guess = sheet.add("guess", fw.Prediction(lab, "Where?"))',
    'match = sheet.add("match", fw.Challenge(lab, "match the best line"))',
]


def test_parts_added_one_by_one_share_a_lab_whose_newest_value_wins():
    kernel = run(PARTS)
    kernel.guess.commit(0.3)
    kernel.lab.live.update(my_line=BEST_LINE)
    kernel = restart(PARTS[:2])
    kernel.lab.live.update(my_line=(1, 2))
    match = kernel.sheet.add("match", fw.Challenge(kernel.lab, "match the best line"))
    assert match.solved
    assert kernel.lab.live.value.my_line == (1, 2)


def test_a_challenge_solved_before_its_cell_has_run_is_saved_when_it_runs():
    kernel = run([*PARTS[:2], PARTS[3]])
    kernel.lab.live.update(my_line=(1, 2))
    restart(PARTS[:2]).lab.live.update(my_line=BEST_LINE)
    restart([*PARTS[:2], PARTS[3]])
    assert json.loads(WORK.read_text())["work"]["match"]["tasks"][0]["solution"]


def test_a_lab_that_starts_out_solved_writes_nothing():
    sheet = fw.Worksheet("quiz")
    sheet.add("easy", fw.Challenge(fw.presets.FEW_POINTS, "Be", lambda fit: True))
    assert sheet.results == {"easy": 1}
    assert not WORK.exists()


def test_a_reworded_prediction_under_the_same_key_leaves_no_stale_lock():
    kernel = run(PARTS)
    stale = kernel.guess
    kernel.sheet.add("guess", fw.Prediction(kernel.lab, "Where now?")).commit(0.5)
    assert "Commit" not in Browser(kernel.lab).words
    assert not stale.committed


def test_boxes_and_other_kinds_of_lab_are_kept():
    def lesson():
        worksheet.keepers.clear()
        sheet, box = fw.Worksheet("kinds"), ipywidgets.VBox()
        box.live = fw.Live(fw.Simulation(lambda x: x**3, n=20))
        many = fw.MultipleRegression.from_table(
            fw.datasets.penguins(), ["flipper_length_mm", "species"], "body_mass_g"
        )
        labs = [fw.Lab(box, fw.SpectrumBar(box)), fw.PredictorLab(many), fw.LogisticLab()]
        return [sheet.add(str(n), lab).live for n, lab in enumerate(labs)]

    own, many, logit = lives = lesson()
    own.update(sigma=3)
    many.update(use=["species"], junk=2)
    logit.value = logit.value.new_sample().replace(my_curve=(3, 1))
    assert [each.value.spectrum for each in lesson()] == [each.value.spectrum for each in lives]
    assert len(Path("kinds.work.json").read_text()) < 900


SECRETS = {
    "a": [1.111, 2.222, 3.333, 4.444],
    "b": [5.511, 7.722, 6.633, 9.944],
    "c": [8.81, 8.82, 8.84, 8.87],
}
TABLE = [HEAD, f'lab = sheet.add("own", fw.RegressionLab.from_table({SECRETS}, x="a", y="b"))']


def test_a_loaded_tables_rows_are_never_stored_but_edits_to_them_are():
    lab = run(TABLE).lab
    Browser(lab).enter("y", "c")
    fit = lab.live.value
    lab.live.update(x=[*fit.x[1:], 7.0], y=[0.5, *fit.y[2:], 7.5])
    assert restart(TABLE).lab.live.value == lab.live.value
    assert not [v for column in SECRETS.values() for v in column if str(v) in WORK.read_text()]


def test_an_opened_grouping_is_stored_by_name():
    cells = [
        HEAD,
        'b = sheet.add("b", fw.GroupingBoard(fw.datasets.product_funnel(), "converted"))',
    ]
    board = run(cells).b
    Browser(board).send({"stage": 0, "view": 0, "do": "open", "arguments": {"name": "user_id"}})
    assert len(board.live.value.names) > 1000
    assert restart(cells).b.live.value == board.live.value
    assert len(WORK.read_text()) < 400


def test_a_students_own_file_is_asked_for_again_and_then_gets_its_edits_back():
    csv = "a,b\n1.111,5.511\n2.222,7.722\n3.333,6.633\n"
    lab = run().points
    assert upload(lab, "Open a saved CSV", "mine.csv", csv) == ""
    lab.live.update(y=[5.511, 7.722, 0.5])
    assert "1.111" not in WORK.read_text()
    assert "5.511" not in WORK.read_text()
    assert run().points.live.value == lab.live.value

    kernel = restart()
    assert "Open mine.csv again." in Browser(kernel.points).stage["notice"]
    upload(kernel.points, "Open a saved CSV", "mine.csv", csv)
    assert kernel.points.live.value == lab.live.value
    assert "again" not in Browser(kernel.sheet).part("task")["explanation"]


def test_a_large_table_put_in_by_code_is_not_stored_and_the_sheet_says_so():
    kernel = run()
    kernel.points.live.update(degree=2)
    kernel.points.live.value = fw.Regression(np.arange(500) / 7, np.arange(500) ** 2 / 7)
    assert "The last change is not saved" in told(kernel.sheet)
    assert restart().points.live.value == fw.presets.FEW_POINTS.replace(degree=2)


def test_two_tabs_keep_each_others_work_and_the_first_guess(folder):
    one, two = run(), restart()
    one.guess.commit(0.1)
    two.poll.commit("No")
    assert two.guess.guess == 0.1
    one.poll.commit("Yes")
    assert one.poll.guess == "No"
    assert len(list(folder.iterdir())) == 1

    one.points.live.update(degree=2)
    two.points.live.update(degree=3)
    assert "Another tab also changed “points”" in told(two.sheet)
    assert '"degree": 2' in Path("quiz.work.old1.json").read_text()
    assert restart().points.live.value.degree == 3


def test_a_damaged_file_restores_what_it_can_and_is_kept():
    text = hand_in("in/a.json", "Ann").read_text()
    WORK.write_text(damaged := text.replace('"match": {', '"match": {{')[:-3])
    kernel = restart()
    assert (kernel.sheet.student, kernel.guess.guess, kernel.poll.guess) == ("Ann", 0.6, "Yes")
    assert not kernel.match.solved
    assert "damaged. Only “guess”, “poll” could be read." in told(kernel.sheet)
    assert WORK.read_text() == damaged
    kernel.points.live.update(degree=2)
    assert Path("quiz.work.old1.json").read_text() == damaged
    assert "kept as quiz.work.old1.json" in told(kernel.sheet)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\x00\x00", "is not a fitwidgets hand-in"),
        ('{"format": "fitwidgets-work", "version": 2}', "needs a newer fitwidgets"),
    ],
)
def test_an_unreadable_file_is_never_overwritten(content, message):
    WORK.write_text(content)
    kernel = run()
    assert message in told(kernel.sheet)
    kernel.poll.commit("No")
    assert Path("quiz.work.old1.json").read_text() == content


def test_work_from_before_the_lesson_was_edited():
    kernel = run()
    kernel.guess.commit(0.6)
    kernel.poll.commit("No")
    kernel.game.live.update(my_line=BEST_LINE)
    kernel.points.live.update(y=kernel.points.live.value.y + np.eye(10)[0])
    saved = WORK.read_text()
    other = "fw.presets.FEW_POINTS.replace(y=range(10))"
    edited = [c.replace("fw.presets.FEW_POINTS", other).replace('"No"', '"Never"') for c in CELLS]
    kernel = restart(edited)
    assert (kernel.guess.guess, kernel.poll.guess, kernel.match.solved) == (0.6, None, False)
    for words in ("not one of the choices", "does not meet the challenge", "from other data"):
        assert words in told(kernel.sheet)
    assert WORK.read_text() == saved
    kernel.poll.commit("Never")
    assert Path("quiz.work.old1.json").read_text() == saved


def test_a_failed_write_leaves_the_old_file_says_so_and_still_hands_in(monkeypatch, folder):
    kernel = run()
    kernel.sheet.student = "Ann"
    saved = WORK.read_text()

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(stores.os, "fsync", full)
    kernel.poll.commit("No")
    assert (WORK.read_text(), len(list(folder.iterdir()))) == (saved, 1)
    browser = Browser(kernel.sheet)
    assert browser.part("problem").startswith("Your work is not being saved: no space left")
    browser.press("Hand in")
    download = browser.messages[-1]["download"]
    assert download["filename"] == "quiz-Ann.json"
    assert json.loads(download["text"])["work"]["poll"]["tasks"][0]["guess"] == "No"


def test_hand_in_needs_a_name_and_open_and_start_again_keep_what_they_replace():
    theirs = hand_in("in/a.json", "Ann").read_text()
    kernel = restart()
    browser = Browser(kernel.sheet)
    assert browser.press("Hand in").startswith("Type your name")
    kernel.points.live.update(degree=4)
    foreign = theirs.replace('"quiz"', '"exam"')
    assert "is work on 'exam'" in upload(kernel.sheet, "Open", "b.json", foreign)
    assert upload(kernel.sheet, "Open", "a.json", theirs.encode("utf-16")) == ""
    assert (kernel.sheet.student, kernel.match.solved) == ("Ann", True)
    assert (browser["Your name or ID"]["value"], repr(kernel.sheet)) == (
        "Ann",
        "Worksheet(3 of 3 done)",
    )
    assert kernel.points.live.value.degree == 1
    assert '"degree": 4' in Path("quiz.work.old1.json").read_text()

    browser.press("Start again")
    assert kernel.match.solved
    browser.press("Clear every answer")
    assert (kernel.match.solved, kernel.guess.guess) == (False, None)
    assert Path("quiz.work.old2.json").read_text() == theirs
    assert repr(kernel.sheet) == repr(restart().sheet) == "Worksheet(0 of 3 done)"


def test_a_page_keeps_the_same_text_in_the_browser(monkeypatch, folder):
    from_notebook = hand_in("in/a.json", "Ann").read_text()
    sent = []
    storage = page_storage.PageStorage({}, sent.append)
    monkeypatch.setattr(page_storage, "current", storage)
    kernel = run()
    assert not sent
    storage.receive({"name": WORK.name, "text": from_notebook})
    assert kernel.match.solved
    assert not sent
    kernel.sheet.student = "Bo"
    assert sent[-1]["text"] == from_notebook.replace("Ann", "Bo")
    assert sent[-1]["progress"] == (3, 3)
    assert not WORK.exists()

    monkeypatch.setattr(page_storage, "current", page_storage.PageStorage(None, sent.append))
    assert "not being saved" in told(run().sheet)


def test_visitors_of_a_shared_app_never_see_each_others_work(monkeypatch):
    monkeypatch.setenv("VOILA_PREHEAT", "False")
    run().sheet.student = "Ann"
    assert run().sheet.student == ""
    assert not WORK.exists()


def test_a_figure_waits_for_its_prediction_and_keeps_its_range():
    cells = [
        HEAD,
        "figure = fw.RegressionFigure(fw.Simulation(n=500, sigma=0.3))",
        'guess = fw.Prediction(figure, "Where?")\nboth = sheet.add("f", guess, figure)',
    ]
    kernel = run(cells)
    assert f"{kernel.figure.live.value.spectrum.r2:.3f}" not in Browser(kernel.both).words
    kernel.guess.commit(0.5)
    kernel.figure.live.update(sigma=2)
    simulation = kernel.figure.live.value
    kernel.figure.live.value = kernel.figure.live.value.fit.replace(window=(1, 100))
    again = restart(cells).figure
    assert again.live.value == kernel.figure.live.value
    Browser(again).press("Whole range")
    assert again.live.value == simulation


OWN = [
    HEAD,
    "lab = fw.RegressionLab(fw.Simulation(n=30, sigma=1))",
    'guess = fw.Prediction(lab, "Where?")\nboth = sheet.add("own", guess, lab, own_sample=True)',
]


def test_each_name_has_its_own_sample_which_follows_the_name_as_it_is_typed():
    kernel = run(OWN)
    assert "Type your name" in Browser(kernel.both).stage["notice"]
    assert not WORK.exists()
    kernel.sheet.student = "Bo"
    of_bo = kernel.lab.live.value
    kernel.sheet.student = "Ann Lee"
    of_ann = kernel.lab.live.value
    assert of_ann.spectrum != of_bo.spectrum
    kernel.guess.commit(0.5)
    assert f"The answer is {of_ann.spectrum.r2:.3f}" in Browser(kernel.both).words
    kernel.lab.live.update(degree=2)
    kernel.sheet.student = "ann  lee"
    assert restart(OWN).lab.live.value == of_ann.replace(degree=2)


@pytest.mark.parametrize("added", ["", "sheet.add('lab', lab)"])
def test_the_lab_gets_the_sample_whichever_of_its_keys_asks_for_it(added):
    cells = [*OWN[:2], added, "sheet.add('own', fw.Prediction(lab, 'Where?'), own_sample=True)"]
    kernel = run(cells)
    kernel.sheet.student = "Ann"
    assert kernel.lab.live.value.seed == kernel.sheet.seed + 1
    assert restart(cells).lab.live.value == kernel.lab.live.value


def test_later_labs_and_text_wait_for_a_prediction():
    kernel = run()
    later = kernel.sheet.add("later", fw.RegressionLab(fw.presets.WHITE_WIDE), after="guess")
    words = kernel.sheet.after("guess", "R² is 0.760")
    browsers = Browser(later), Browser(words)
    assert "0.760" not in f"{later!r}{words!r}{browsers[0].words}{browsers[1].words}"
    kernel.guess.commit(0.5)
    assert all("0.760" in each.words for each in browsers)
    with pytest.raises(ValueError, match="Run the cells above"):
        kernel.sheet.after("gues", "")


def test_mistakes_are_raised_in_the_cell():
    with pytest.raises(ValueError, match="goes into a file"):
        fw.Worksheet("../up")
    sheet, lab = fw.Worksheet("quiz"), fw.RegressionLab(fw.presets.FEW_POINTS)
    for arguments in [(lab,), ("key",), ("key", fw.presets.FEW_POINTS), ("student", lab)]:
        with pytest.raises((TypeError, ValueError), match="key"):
            sheet.add(*arguments)
    with pytest.raises(ValueError, match="needs simulated data"):
        sheet.add("key", lab, own_sample=True)


def test_a_lesson_loads_nothing_that_only_teachers_need():
    program = f"{HEAD}\nfw.Prediction\nimport sys\nprint(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "fitwidgets.classroom.worksheet" in loaded
    assert not {"fitwidgets.classroom.grading", "tqdm", "chardet", "nbformat"} & set(loaded)
