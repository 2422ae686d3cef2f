"""Each lesson on a 1280×720 projector: done with the keyboard, while every lab fits the screen."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.challenges import commit_with_keys, solve_with_keys
from tests.browser.jupyter import Notebook
from tests.browser.legibility import CLASHES
from tests.refresh_lessons import LESSONS

ROOM = 599
"""The height that JupyterLab leaves for a notebook."""
OPEN = """async path => {
  const before = jupyterapp.shell.currentWidget;
  const panel = await jupyterapp.commands.execute("docmanager:open", { path });
  await panel.context.ready;
  before.dispose();
  // Cells that are off the screen must be laid out too.
  panel.content.notebookConfig = { ...panel.content.notebookConfig, windowingMode: "none" };
}"""
LABS = ".jp-OutputArea-output:has(.fw-stage)"
SIZES = """labs => labs.map(lab => ({
  name: lab.innerText.slice(0, 50),
  height: lab.getBoundingClientRect().height,
  picture: lab.querySelector(".fw-pictures:has(.fw-view)")?.getBoundingClientRect().height,
}))"""


@pytest.fixture(scope="module")
def projector(browser, jupyter):
    notebook = Notebook(browser, jupyter, viewport={"width": 1280, "height": 720})
    yield notebook
    notebook.close()
    jupyter.end_kernels()
    assert notebook.widget_errors() == []


def faults(notebook, state, share=0):
    """With the file browser closed, then open. A picture must have `share` of its lab's height."""
    found, page = [], notebook.page
    for side in ("expandLeft", "collapseLeft"):
        page.evaluate(f"jupyterapp.shell.{side}()")
        for _ in range(3):
            notebook.settle()
        troubles = page.locator(".jp-Notebook").evaluate(CLASHES)
        for lab in page.locator(LABS).evaluate_all(SIZES):
            if lab["height"] > ROOM:
                troubles.append(f"too tall: {lab}")
            if lab["picture"] and lab["picture"] < share * lab["height"]:
                troubles.append(f"small picture: {lab}")
        found += [f"{state}, {side}: {trouble}" for trouble in dict.fromkeys(troubles)]
    return found


def click_all(inputs):
    inputs.evaluate_all("inputs => inputs.forEach(input => input.click())")


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_is_done_with_keys_and_its_labs_fit_in_every_state(projector, jupyter, lesson):
    page = projector.page
    shutil.copy(lesson, jupyter.folder)
    page.evaluate(OPEN, lesson.name)
    projector.wait_for_kernel()
    page.locator(".jp-Cell").first.focus()
    for _ in range(page.locator(".jp-Cell").count() - 1):
        page.keyboard.press("Shift+Enter")
    expect(page.locator("[data-kind=Worksheet]")).to_have_count(2, timeout=60_000)
    expect(page.locator(".fw-error:not(:empty), [data-mime-type$='stderr']")).to_have_count(0)

    found = faults(projector, "at first", share=1 / 2)
    commit_with_keys(page)
    found += faults(projector, "explained", share=1 / 3)
    solve_with_keys(page, lesson)
    found += faults(projector, "solved")
    expect(page.locator(".fw-done[data-kind=Worksheet]")).to_have_count(2)

    click_all(page.locator(".fw-task summary"))
    click_all(page.locator(".fw-tools [aria-expanded=false]", has_text="More"))
    found += faults(projector, "More and hints open")
    numbers = ".fw-fields input.fw-number"
    for lab in page.locator(".fw-stage", has=page.locator(numbers)).all():
        lab.locator(numbers).first.fill("many")
        lab.locator(numbers).first.press("Enter")
        expect(lab.locator(".fw-error")).to_contain_text("number")
    found += faults(projector, "an error showing")
    assert not found, "\n".join(found)
