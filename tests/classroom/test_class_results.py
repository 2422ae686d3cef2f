import shutil
from pathlib import Path

import pytest

import fitwidgets as fw
from tests.classroom.homework import hand_in, run, write_lesson
from tests.views.gestures import Browser


@pytest.fixture(autouse=True)
def hand_ins(folder):
    hand_in("in/a.json", "Annika", guess=0.2)
    hand_in("in/b.json", "Bonnie", guess=0.5, line=(60, 60), poll="No")
    hand_in("in/c.json", "Cyrus", guess=-1, line=(70, 40))
    hand_in("in/d.json", "Dinah", guess=0.9)
    shutil.copy("in/a.json", "in/a (1).json")
    Path("in/essay.docx").write_bytes(b"PK")


@pytest.mark.parametrize("lesson", [lambda: None, write_lesson, lambda: run().sheet])
def test_guesses_challenges_and_lines_with_no_names_until_asked(lesson):
    results = fw.ClassResults("in", lesson())
    browser, seen = Browser(results), []
    assert repr(results) == "ClassResults(4 students)"
    assert sorted(browser.part("bar")["track"]["dots"]) == [0, 0.2, 0.5, 0.9]
    assert browser.marks["answer"]["detail"] == "0.805"
    assert "2 other files left out" in browser.part("caption")
    for _ in range(4):
        seen.append(browser.part("summary"))
        assert "Annika" not in browser.words
        browser.press("Next")
    assert seen == ["median guess 0.350, answer 0.805", "✓ Yes 75%, No 25%", "match 50%", "4 lines"]
    browser.enter("Show names", True)
    assert "Annika: 0.200" in browser.words


def test_only_the_lesson_can_tell_a_claim_from_a_solution():
    forged = Path("in/b.json")
    claim = '"kind": "challenge", "solution": {"changes": {}},'
    forged.write_text(forged.read_text().replace('"kind": "challenge",', claim))

    def solved(*lesson):
        browser = Browser(fw.ClassResults("in", *lesson))
        browser.enter("Show", "2")
        return browser.headline, "As handed in" in browser.words

    assert solved() == ("75%", True)
    assert solved(write_lesson()) == ("50%", False)
    run()
    assert solved() == ("50%", False)
