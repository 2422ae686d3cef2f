"""Other front ends, slow connections, and what a class does to a page."""

import random
import re
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.both_labs import (
    AT_FIRST,
    BOTH_LABS,
    FIGURE,
    QUADRATIC,
    work_both_labs,
    work_the_figure,
)
from tests.browser.jupyter import (
    PRELUDE,
    Notebook,
    Server,
    button,
    drag,
    enter,
    headline,
    only_loopback,
    slider,
)
from tests.browser.slow_link import slow_link
from tests.browser.two_visitors import WORKSHEET, visit_in_turn


def test_notebook_7(open_notebook):
    notebook = open_notebook(host="notebook")
    work_both_labs(notebook.page, notebook.show(BOTH_LABS))
    work_the_figure(notebook.page, notebook.show(FIGURE, ".dot"))


def test_voila(browser, jupyter):
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        only_loopback(context)
        page, name = context.new_page(), jupyter.write(PRELUDE + BOTH_LABS, FIGURE)
        page.goto(f"http://127.0.0.1:{jupyter.port}/voila/render/{name}?token={jupyter.token}")
        work_both_labs(page, page.locator(".fw").first)
        work_the_figure(page, page.locator(".fw").last)


def test_voila_shows_no_visitor_anothers_work(browser, jupyter):
    name = jupyter.write(PRELUDE + WORKSHEET)
    address = f"http://127.0.0.1:{jupyter.port}/voila/render/{name}?token={jupyter.token}"
    visit_in_turn(browser, address)


def test_two_copies_a_reload_and_a_rerun(open_notebook):
    notebook = open_notebook()
    page = notebook.page
    code = "lab = fw.RegressionLab(controls=['degree']); display(lab); lab"
    output = notebook.show(code)
    for copy in (0, 1):
        slider(output, "Degree").nth(copy).press("ArrowRight")
        notebook.settle()
    expect(headline(output)).to_have_text(["0.946"] * 2)

    notebook.command("docmanager:save")
    page.reload()
    notebook.wait_for_kernel()
    expect(headline(output)).to_have_text(["0.946"] * 2)
    slider(output, "Degree").first.press("ArrowLeft")
    expect(headline(output)).to_have_text([QUADRATIC] * 2)

    notebook.show(code)
    expect(headline(output)).to_have_text([AT_FIRST[0]] * 2)
    slider(output, "Degree").last.press("ArrowRight")
    expect(headline(output)).to_have_text([QUADRATIC] * 2)
    notebook.python("lab.close() or 0")
    expect(output.locator(".fw")).to_have_count(0)


@pytest.mark.parametrize(("name", "step"), [("Rate of Desktop", (0, -6)), ("Noise σ", (2, 0))])
def test_on_a_slow_link_the_handle_never_lags_or_jumps_back(open_notebook, jupyter, name, step):
    with slow_link(jupyter.port) as port:
        notebook = open_notebook(port=port, viewport={"width": 1280, "height": 1400})
        page, output = notebook.page, notebook.show(BOTH_LABS)
        handle = slider(output, name)
        drag(page, handle, 0, 0, steps=1, release=False)
        handle.evaluate(
            """handle => {
              window.seen = [];
              (function look() {
                seen.push(handle.value ? +handle.value : -handle.getBoundingClientRect().top);
                requestAnimationFrame(look);
              })();
            }"""
        )
        start = handle.bounding_box()
        x, y = start["x"] + start["width"] / 2, start["y"] + min(start["height"] / 2, 18)
        for move in range(1, 71):
            page.mouse.move(x + move * step[0], y + move * step[1])
            # It goes to the nearest stop, until it reaches the top.
            if step[1] and move <= 30:
                where = handle.bounding_box()["y"]
                assert where == pytest.approx(start["y"] + move * step[1], abs=3)
        page.mouse.up()
        last = notebook.python(
            "b.live.value.groups['Desktop'][0]" if step[1] else "a.live.value.sigma"
        )
        assert last == (500 if step[1] else 10)
        seen = [round(place) for place in page.evaluate("seen")]
        assert seen == sorted(seen)
        assert len(set(seen)) > 20


def test_after_random_gestures_screen_and_python_agree(open_notebook):
    notebook = open_notebook(viewport={"width": 1280, "height": 1800})
    page, output, chance = notebook.page, notebook.show(BOTH_LABS), random.Random(0)
    for more in button(output, "More").all():
        more.click()
    handles, boxes = "[role=slider], [type=range]", "input.fw-number"
    clicks = "[type=checkbox], button:text-matches('Undo|Reset|New sample')"
    for _ in range(50):
        kind = chance.choice([handles] * 3 + [boxes, clicks])
        targets = output.locator(kind).filter(visible=True)
        target = targets.nth(chance.randrange(targets.count()))
        if kind == handles:
            drag(page, target, chance.randint(-400, 400), chance.randint(-300, 300), steps=3)
        elif kind == boxes:
            enter(target, chance.choice(["0", "-1", "1", "7", "0.001", "1e300", "", "500"]))
        else:
            target.click(force=True)
        notebook.settle()
        assert not re.search(r"NaN|Infinity|\bnan\b|\[object", output.inner_html())
    output.get_by_label("Best fit", exact=True).check()
    in_python = "a.live.value.my_spectrum or a.live.value.spectrum, b.live.value.spectrum"
    expect(headline(output)).to_have_text(notebook.python(f"list(map(text.share, [{in_python}]))"))
    for reset in button(output, "Reset").all():
        reset.click()
    expect(headline(output)).to_have_text(AT_FIRST)


def test_fitwidgets_lab_opens_the_first_lesson_ready_to_drag(browser, tmp_path):
    server = Server(tmp_path, [sys.executable, "-m", "fitwidgets", "lab"])
    try:
        notebook = Notebook(browser, server, host="default")
        page = notebook.page
        notebook.command("notebook:run-all-cells")
        # JupyterLab scrolls as each output arrives, taking the handle from under the mouse.
        expect(page.locator(".jp-InputPrompt", has_text="[*]")).to_have_count(0)
        page.wait_for_timeout(2000)
        handle = slider(page, "My line, right end").first
        lab = page.locator(".fw-stage", has=handle).first
        handle.hover()
        page.wait_for_timeout(500)
        before = headline(lab).inner_text()
        drag(page, handle, 0, -40)
        notebook.settle()
        expect(headline(lab)).not_to_have_text(before)
        notebook.close()
    finally:
        server.stop()
