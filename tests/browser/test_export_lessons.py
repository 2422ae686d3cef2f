"""Every lesson exports, goes live with the numbers it was saved with, and answers in each view."""

import pytest
from playwright.sync_api import expect

from fitwidgets.export.build import export
from tests.browser import pages
from tests.browser.challenges import solve_with_keys
from tests.refresh_lessons import LESSONS

pytestmark = pages.needs_npm

READ_CHARTS = "[...document.querySelectorAll('.fw svg[role=img]')].map(chart => chart.ariaLabel)"
GESTURES = {
    "[role=slider]": lambda handle: (handle.press("ArrowUp"), handle.press("ArrowRight")),
    "input[type=range]": lambda slider: slider.press("Home" if at_end(slider) else "ArrowRight"),
    "select": lambda menu: menu.select_option(index=menu.locator("option").count() - 1),
    "input[type=checkbox]": lambda box: box.click(),
    "tbody button": lambda button: button.click(),
}


def at_end(slider):
    return slider.evaluate("slider => slider.value === slider.max")


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_lesson(browser, tmp_path, lesson):
    file = export(lesson, tmp_path / "lesson.html").entry
    assert file.stat().st_size < 3_000_000

    held = []
    page = pages.new_page(browser, cdn=lambda route, path: held.append((route, path)))
    page.goto(file.as_uri())
    pages.wait_for(page, "picture")
    pages.settle(page)
    saved = page.evaluate(READ_CHARTS)
    for route, path in held:
        pages.answer_from(route, path)
    pages.wait_for(page, "live")
    assert saved and page.evaluate(READ_CHARTS) == saved
    assert page.locator(".fw-challenge").count() == lesson.read_text("utf-8").count("fw.Challenge(")
    assert pages.serious_violations(page) == []

    lab = page.locator("[data-cell]", has=page.locator(".fw-challenge"))
    solve_with_keys(page, lesson, lab, lab.locator("summary").first.focus)

    for view in page.locator(".fw").all():
        for selector, gesture in GESTURES.items():
            if (control := view.locator(f"{selector}:visible")).count():
                gesture(control.first)
                pages.settle(page)
                expect(view.locator(".fw-error")).not_to_contain_text("Error")
                break
    assert page.evaluate(READ_CHARTS) != saved

    for rerun in page.locator(".page-note:has(button)").all():
        rerun.get_by_role("button").click()
        expect(rerun).to_contain_text("Ran at", timeout=30_000)
    assert page.locator(".page-stderr").all_inner_texts() == []

    page.set_viewport_size({"width": 400, "height": 800})
    page.wait_for_function("document.documentElement.scrollWidth <= innerWidth")
    assert (page.errors, page.refused, page.inner_text(".page-status")) == ([], [], "")
    page.context.close()
