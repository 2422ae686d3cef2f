"""A seeded, careless student goes through each real lesson, and nothing of theirs is lost."""

import random
from pathlib import Path

import pytest

from fitwidgets.classroom.grading.lesson import Lesson
from fitwidgets.classroom.work import document
from fitwidgets.classroom.work.results import results
from fitwidgets.storing import arguments_of
from fitwidgets.views.host.widget import Host
from tests.views.gestures import Browser, random_entry

LESSONS = sorted((Path(__file__).parents[2] / "lessons").glob("*.ipynb"))
# Typed extremes make a million points, and files are never stored: other tests have those.
LEFT_OUT = ("box", "file")


def play(entry, chance):
    for task in entry.tasks:
        if task.kind == "prediction":
            guess = chance.choice(task.view.question.choices or [0.5])
            task.mount.change(task.view.replace(guess=guess, stage="committed"))
    for part in entry.labs:
        browser = Browser(Host(part.mounts))
        for _ in range(6):
            inputs = {
                k: f for k, (_, f) in browser.inputs().items() if f.get("kind") not in LEFT_OUT
            }
            label = chance.choice(sorted(inputs))
            entered = random_entry(inputs[label], chance)
            if "steps" in inputs[label]:
                entered = {"stop": chance.randrange(inputs[label]["steps"] * 2 // 3 + 1)}
            browser.press(label, **entered)


def state(keeper):
    parts = [part for entry in keeper.entries.values() for part in entry.labs]
    views = [arguments_of(mount.view) for part in parts for mount in part.mounts]
    return [part.live.value for part in parts], views, keeper.standing.value


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.name[:2])
def test_work_comes_back_and_is_graded_as_it_stood(path):
    [worked], [fresh] = Lesson(path).sheets.values(), Lesson(path).sheets.values()
    assert not worked.records
    chance = random.Random(2)
    for entry in worked.entries.values():
        play(entry, chance)
    assert worked.standing.value.notes == ()
    handed_in = document.read(worked.document.as_text().encode())

    graded = results(fresh, handed_in)
    assert graded.notes == []
    done = [outcome.done for each in graded.checked.values() for outcome in each.tasks]
    assert done == [finished for _, finished in worked.standing.value.tasks]
    fresh.replace_all(handed_in)
    assert state(fresh) == state(worked)
