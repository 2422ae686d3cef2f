"""Screen readers, keyboards, fingers, small screens and dark rooms."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.challenges import solve_with_keys
from tests.browser.jupyter import drag, readout, slider
from tests.browser.pages import needs_npm, serious_violations
from tests.refresh_lessons import LESSONS

EVERY_VIEW = """sim = fw.presets.WHITE_NARROW.replace(compare=[2], resamples=100)
lab = fw.RegressionLab(sim, fresh=True, residual_plot=True)
board = fw.GroupingBoard(fw.datasets.product_funnel(), "converted")
fw.Lab(lab, fw.Challenge(lab, "right but low"), fw.SweepPlot(lab), fw.BiasNoisePlot(lab), board,
       fw.RegressionLab(fw.presets.FEW_POINTS, my_line=True, residuals="squares"),
       fw.FunnelLab.from_table(
           fw.datasets.berkeley(), ["department", "gender"], "admitted", users="applicants"),
       fw.CompositionMap(), fw.LikelihoodCurve(measures=True), fw.SpectrumBar(fw.presets.HEAP))"""

CLASHES = """output => {
  const found = [];
  for (const view of output.querySelectorAll(".fw")) {
    const edge = view.getBoundingClientRect();
    if (view.scrollWidth > view.clientWidth + 12) found.push(`${view.className} overflows`);
    const labels = [...view.querySelectorAll("text:not([transform])")]
      .filter(label => label.textContent)
      .map(label => [label.textContent, label.getBoundingClientRect()]);
    labels.forEach(([words, a], index) => {
      if (a.left < edge.left - 3 || a.right > edge.right + 3) found.push(`${words} is cut off`);
      for (const [other, b] of labels.slice(0, index)) {
        const wide = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const tall = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        if (wide > 5 && tall > 6) found.push(`${words} hits ${other}`);
      }
    });
  }
  return found;
}"""

SCREENS = {
    "light": {},
    "dark": {"color_scheme": "dark"},
    "400 px": {"viewport": {"width": 400, "height": 800}, "host": "notebook"},
    "200% zoom": {"viewport": {"width": 640, "height": 360}, "device_scale_factor": 2},
}


@needs_npm
@pytest.mark.parametrize("screen", SCREENS)
def test_every_view_is_accessible_and_legible(open_notebook, screen):
    notebook = open_notebook(reduced_motion="reduce", **SCREENS[screen])
    output = notebook.show(EVERY_VIEW)
    paper = "rgb(17, 17, 17)" if screen == "dark" else "rgb(255, 255, 255)"
    expect(output.locator(".fw").first).to_have_css("background-color", paper)
    assert serious_violations(notebook.page, ".fw-panel") == []
    assert output.evaluate(CLASHES) == []
    assert output.evaluate("output => output.getAnimations({subtree: true}).length") == 0


def test_a_drag_is_announced_once_with_its_result(notebook):
    output = notebook.show("lab = fw.FunnelLab(); lab")
    output.evaluate(
        """output => {
          window.heard = [];
          for (const region of output.querySelectorAll("[role=status], [role=alert]")) {
            new MutationObserver(() => heard.push(region.textContent))
              .observe(region, { childList: true, characterData: true, subtree: true });
          }
        }"""
    )
    drag(notebook.page, slider(output, "Rate of Desktop"), 0, -100, steps=30)
    score = notebook.python("text.share(lab.live.value.spectrum)")
    expect(output.locator(".fw-spectrum [role=status]")).to_contain_text(score)
    assert notebook.page.evaluate("heard") == [f"by group: pseudo-R² {score}."]


def test_a_finger_drags_handles_and_sliders(open_notebook):
    notebook = open_notebook(has_touch=True, viewport={"width": 800, "height": 1600})
    output = notebook.show("a, b = fw.RegressionLab(), fw.FunnelLab(); fw.Lab(b, a)")
    screen = notebook.context.new_cdp_session(notebook.page)
    for name, dx, dy in (("Rate of Desktop", 0, -6), ("Noise σ", 6, 0)):
        box = slider(output, name).bounding_box()
        assert box["height"] >= 36
        x, y = box["x"] + box["width"] * (0.5 if dy else 0.42), box["y"] + box["height"] / 2
        for step in range(11):
            touch = {
                "type": "touchMove" if step else "touchStart",
                "touchPoints": [{"x": x + step * dx, "y": y + step * dy}],
            }
            screen.send("Input.dispatchTouchEvent", touch)
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert notebook.python("b.live.value.groups['Desktop']") == (300, 500)
    assert notebook.python("a.live.value.sigma") > 0.2
    expect(readout(output, "R²")).to_have_text(notebook.python("text.share(a.live.value.spectrum)"))


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_can_be_done_with_the_keyboard_alone(open_notebook, jupyter, lesson):
    shutil.copy(lesson, jupyter.folder)
    notebook = open_notebook(lesson.name)
    page = notebook.page
    page.locator(".jp-Cell").first.focus()
    lab = page.locator(".jp-OutputArea-output", has=page.locator(".fw-challenge")).first
    for _ in range(page.evaluate("jupyterapp.shell.currentWidget.content.widgets.length") - 1):
        page.keyboard.press("Shift+Enter")
    page.wait_for_function("!document.querySelector('.jp-Notebook').innerText.includes('[*]')")
    expect(lab.locator(".fw-chart").first).to_be_attached()
    expect(page.locator(".fw-error:not(:empty), [data-mime-type$='stderr']")).to_have_count(0)

    cell = lab.locator("xpath=ancestor::*[contains(@class, 'jp-CodeCell')]")
    solve_with_keys(page, lesson, lab, cell.focus)
    jupyter.end_kernels()
