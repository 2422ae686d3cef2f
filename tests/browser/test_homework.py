"""The whole round, from JupyterLab and from a page: work, restart, hand in, grade."""

import csv
import shutil
from pathlib import Path

from playwright.sync_api import expect

from fitwidgets import cli
from fitwidgets.export.build import export
from tests.browser import pages
from tests.browser.jupyter import button, drag, enter, slider
from tests.classroom.homework import CELLS, write_lesson

PROJECTOR = {"viewport": {"width": 1280, "height": 720}}
ALL_IN_ONE = [
    CELLS[0].removesuffix("\nsheet"),
    *(cell.rpartition("\n")[0] for cell in CELLS[1:3]),
    CELLS[3],
    "fw.Lab(first, second, poll, sheet)",
]


def task(page, words):
    return page.locator(".fw-task", has_text=words)


def stage(page, words):
    return page.locator(".fw-stage", has=task(page, words))


def work(page, student):
    first, second = stage(page, "Where will the line land?"), stage(page, "Drag your line")
    expect(first).not_to_contain_text("0.805")
    slider(first, "My guess, on the bar").press("PageUp")
    expect(first.get_by_role("textbox", name="My guess")).to_have_value("0.6")
    button(first, "Commit").dblclick()
    expect(first).to_contain_text("You said 0.600. The answer is 0.805.")
    assert first.bounding_box()["height"] <= 599

    drag(page, slider(second, "My line, left end"), 0, 40)
    button(second, "More").click()
    for box, height in zip(second.get_by_role("textbox").all(), ("50", "82"), strict=True):
        enter(box, height)
    expect(second).to_contain_text("✓ Solved.")
    page.get_by_role("radio", name="No", exact=True).check()
    button(task(page, "negative?"), "Commit").click()
    enter(page.get_by_role("textbox", name="Your name or ID"), student)
    expect(task(page, "Worksheet")).to_contain_text("3 of 3 done")


def expect_restored(page):
    expect(task(page, "Where will the line land?")).to_contain_text("You said 0.600.")
    expect(task(page, "Drag your line")).to_contain_text("✓ Solved.")
    expect(task(page, "Worksheet")).to_contain_text("3 of 3 done")


def hand_in_and_grade(page, folder, student):
    with page.expect_download() as download:
        button(page, "Hand in").click()
    download.value.save_as(path := folder / "in" / download.value.suggested_filename)
    lesson, grades = write_lesson(name=str(folder / "teacher.ipynb")), folder / "grades.csv"
    assert cli.main(["grade", lesson, str(path.parent), "-o", str(grades)]) == 0
    assert list(csv.reader(grades.read_text().splitlines()))[1] == [
        *(student, f"quiz-{student}.json"),
        *("0.6", "1", "No", "", ""),
    ]
    return path


def test_in_jupyterlab(open_notebook, jupyter, tmp_path):
    notebook = open_notebook(**PROJECTOR)
    code = "\n".join(ALL_IN_ONE)
    notebook.show(code)
    work(notebook.page, "Ann")
    assert notebook.python("sheet.student") == "Ann"

    notebook.command("notebook:clear-all-cell-outputs")
    notebook.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    notebook.wait_for_kernel()
    assert notebook.python("'sheet' in globals()") is False
    notebook.show(code)
    expect_restored(notebook.page)
    handed_in = hand_in_and_grade(notebook.page, tmp_path, "Ann")
    assert handed_in.read_text() == (jupyter.folder / "quiz.work.json").read_text()


@pages.needs_npm
def test_in_a_page_which_also_opens_a_notebooks_work_and_a_saved_csv(browser, tmp_path):
    lesson = Path(write_lesson(name=str(tmp_path / "quiz.ipynb")))
    export(lesson, tmp_path / "site" / "quiz.html")
    assert not list(tmp_path.rglob("*.work.json"))
    page = pages.new_page(browser, **PROJECTOR)
    with pages.serve(tmp_path / "site") as address, page.context:
        page.goto(f"{address}/quiz.html")
        pages.wait_for(page, "live")
        work(page, "Bo")
        pages.settle(page)
        page.reload()
        pages.wait_for(page, "live")
        expect_restored(page)
        hand_in_and_grade(page, tmp_path, "Bo")
        assert pages.serious_violations(page, ".fw") == []

        sample = Path(__file__).parents[1] / "classroom" / "hand-in-version-1.json"
        page.get_by_label("Open", exact=True).set_input_files(shutil.copy(sample, tmp_path))
        expect(stage(page, "Worksheet")).to_contain_text("Opened hand-in-version-1.json.")
        expect(page.get_by_role("textbox", name="Your name or ID")).to_have_value("S-0412")
        expect(task(page, "negative?")).to_contain_text("You said “Yes”")

        points = page.locator(".fw-stage").last
        (saved := tmp_path / "regression.csv").write_text("\ufeffa,größe\n1,2\n2,4\n3,7\n", "utf-8")
        button(points, "Save").click()
        points.get_by_label("Open a saved CSV").set_input_files(saved)
        expect(points).to_contain_text("3 points.")
        button(points, "Save").click()
        button(points, "Copy as Python").click()
        assert "names=('a', 'größe')" in page.get_by_label("Text to copy").input_value()
    assert page.errors == []
