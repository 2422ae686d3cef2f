"""Other front ends, slow connections, and what a class does to a page."""

import random
import re
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.jupyter import (
    PRELUDE,
    Notebook,
    Server,
    button,
    drag,
    enter,
    only_loopback,
    readout,
    slider,
)
from tests.browser.slow_link import slow_link

BOTH_LABS = "a, b = fw.RegressionLab(), fw.FunnelLab(); fw.Lab(a, b)"


def work_both_labs(page, output):
    slider(output, "Degree").press("ArrowRight")
    expect(readout(output, "R²")).to_have_text("0.898")
    expect(output.locator(".curve .line").first).to_have_attribute("d", re.compile("M"))
    drag(page, slider(output, "Rate of Mobile"), 0, -40)
    expect(readout(output, "pseudo-R²")).to_have_text("0%")


def test_notebook_7(open_notebook):
    notebook = open_notebook(host="notebook")
    work_both_labs(notebook.page, notebook.show(BOTH_LABS))


def test_voila(browser, jupyter):
    with browser.new_context() as context:
        only_loopback(context)
        page, name = context.new_page(), jupyter.write(PRELUDE + BOTH_LABS)
        page.goto(f"http://127.0.0.1:{jupyter.port}/voila/render/{name}?token={jupyter.token}")
        readout(page, "pseudo-R²").wait_for(timeout=90_000)
        work_both_labs(page, page)


def test_two_copies_a_reload_and_a_rerun(open_notebook):
    notebook = open_notebook()
    page = notebook.page
    code = "lab = fw.RegressionLab(controls=['degree']); display(lab); lab"
    output = notebook.show(code)
    for copy in (0, 1):
        slider(output, "Degree").nth(copy).press("ArrowRight")
        notebook.settle()
    expect(readout(output, "R²")).to_have_text(["0.946"] * 2)

    notebook.command("docmanager:save")
    page.reload()
    notebook.wait_for_kernel()
    expect(readout(output, "R²")).to_have_text(["0.946"] * 2)
    slider(output, "Degree").first.press("ArrowLeft")
    expect(readout(output, "R²")).to_have_text(["0.898"] * 2)
    expect(output.locator(".curve .line[d]")).to_have_count(10)

    notebook.show(code)
    expect(readout(output, "R²")).to_have_text(["0.760"] * 2)
    slider(output, "Degree").last.press("ArrowRight")
    expect(readout(output, "R²")).to_have_text(["0.898"] * 2)
    notebook.python("lab.close() or 0")
    expect(output.locator(".fw")).to_have_count(0)


@pytest.mark.parametrize(("name", "step"), [("Rate of Desktop", (0, -2)), ("Noise σ", (2, 0))])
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
        x, y = start["x"] + start["width"] / 2, start["y"] + start["height"] / 2
        for move in range(1, 61):
            page.mouse.move(x + move * step[0], y + move * step[1])
            if step[1]:
                assert handle.bounding_box()["y"] == pytest.approx(
                    start["y"] + move * step[1], abs=1
                )
        page.mouse.up()
        last = notebook.python(
            "b.live.value.groups['Desktop'][0]" if step[1] else "a.live.value.sigma"
        )
        assert last == (450 if step[1] else 10)
        seen = page.evaluate("seen")
        assert seen == sorted(seen)
        assert len(set(seen)) > 20


def test_after_random_gestures_screen_and_python_agree(open_notebook):
    notebook = open_notebook(viewport={"width": 1280, "height": 1800})
    page, output, chance = notebook.page, notebook.show(BOTH_LABS), random.Random(0)
    for _ in range(70):
        kind = chance.choice(
            ["[role=slider], [type=range]"] * 3
            + ["[type=number]", ".fw-tools > button, [type=checkbox]"]
        )
        target = output.locator(kind).nth(chance.randrange(output.locator(kind).count()))
        if "slider" in kind:
            drag(page, target, chance.randint(-400, 400), chance.randint(-300, 300), steps=3)
        elif "number" in kind:
            enter(target, chance.choice(["0", "-1", "1", "7", "0.001", "1e300", "", "500"]))
        else:
            target.click(force=True)
        notebook.settle()
        assert not re.search(r"NaN|Infinity|\bnan\b|\[object", output.inner_html())
    for view in ("Best fit", "Truth"):
        output.get_by_label(view, exact=True).check()
    expect(readout(output, "R²")).to_have_text(
        notebook.python("text.share(a.live.value.my_spectrum or a.live.value.spectrum)")
    )
    expect(readout(output, "pseudo-R²")).to_have_text(
        notebook.python("text.share(b.live.value.spectrum)")
    )
    button(output, "Reset").first.click()
    expect(readout(output, "R²")).to_have_text("0.760")


def test_fitwidgets_lab_opens_the_first_lesson_ready_to_drag(browser, tmp_path):
    server = Server(tmp_path, [sys.executable, "-m", "fitwidgets", "lab"])
    try:
        notebook = Notebook(browser, server, host="default")
        notebook.command("notebook:run-all-cells")
        output = notebook.page.locator(".fw-panel").first
        expect(readout(output, "R²")).to_have_text("0")
        # JupyterLab scrolls as each output arrives, taking the handle from under the mouse.
        expect(notebook.page.locator(".jp-InputPrompt", has_text="[*]")).to_have_count(0)
        expect(notebook.page.locator(".fw-layered")).to_have_count(3)
        notebook.page.wait_for_timeout(2000)
        slider(output, "My line, right end").hover()
        notebook.page.wait_for_timeout(500)
        drag(notebook.page, slider(output, "My line, right end"), 0, -40)
        in_python = notebook.python("round(lab.live.value.my_spectrum.r2, 3)")
        expect(readout(output, "R²")).to_have_text(f"{in_python:.3f}")
        assert in_python > 0.1
        notebook.close()
    finally:
        server.stop()
