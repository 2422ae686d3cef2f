"""Every lesson exports, goes live with the numbers it was saved with, and can be done there."""

import pytest
from playwright.sync_api import expect

from fitwidgets.export.build import export
from tests.browser import pages
from tests.browser.challenges import solve_with_keys
from tests.refresh_lessons import LESSONS

pytestmark = pages.needs_npm

READ_CHARTS = "[...document.querySelectorAll('.fw svg[role=img]')].map(chart => chart.ariaLabel)"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return export(LESSONS[0].parent, tmp_path_factory.mktemp("site"))


def test_the_index_has_a_picture_and_a_question_for_each_lesson(course):
    index = course.entry.read_text("utf-8")
    assert index.count("<img ") == index.count("?</p>") == len(LESSONS)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_lesson(browser, course, lesson):
    file = course.entry.with_name(f"{lesson.stem}.html")
    assert file.stat().st_size < 4_500_000

    held = []
    answer = [lambda route, path: held.append((route, path))]
    page = pages.new_page(browser, cdn=lambda route, path: answer[0](route, path))
    page.goto(file.as_uri())
    pages.wait_for(page, "picture")
    pages.settle(page)
    saved = page.evaluate(READ_CHARTS)
    answer[0] = pages.answer_from
    for route, path in held:
        pages.answer_from(route, path)
    pages.wait_for(page, "live")
    assert saved and page.evaluate(READ_CHARTS) == saved
    text = page.inner_text("main")
    assert "Shift+Enter" not in text and "new each time" not in text
    assert pages.serious_violations(page) == []

    solve_with_keys(page, lesson)
    for note in page.locator(".page-note:has(button)").all():
        note.get_by_role("button").click()
        expect(note).to_contain_text("Ran at", timeout=30_000)
    assert page.locator(".page-stderr, .fw-error:not(:empty)").all_inner_texts() == []

    page.set_viewport_size({"width": 400, "height": 800})
    page.wait_for_function("document.documentElement.scrollWidth <= innerWidth")
    assert (page.errors, page.refused, page.inner_text(".page-status")) == ([], [], "")

    if lesson == LESSONS[0]:
        done = page.locator(".fw-task.fw-done").count()
        page.reload()
        pages.wait_for(page, "live")
        expect(page.locator(".fw-task.fw-done")).to_have_count(done)
        page.get_by_role("link", name="Contents").click()
        expect(page.locator(".page-progress").first).to_contain_text("✓ All")
    page.context.close()
