"""Screen readers, keyboards, fingers, small screens and dark rooms."""

import pytest
from playwright.sync_api import expect

from tests.browser.jupyter import button, drag, headline, slider
from tests.browser.legibility import CLASHES
from tests.browser.pages import needs_npm, serious_violations

EVERY_VIEW = """sim = fw.presets.WHITE_NARROW.replace(compare=[2], resamples=100)
lab = fw.RegressionLab(sim, fresh=True, residual_plot=True)
wide, marks = fw.Live(fw.presets.WHITE_WIDE), fw.Live(fw.presets.FEW_POINTS)
fw.Lab(fw.Challenge(lab, "right but low"), lab, fw.SweepPlot(wide), fw.BiasNoisePlot(wide.value),
       fw.GroupingBoard(fw.datasets.product_funnel(), "converted"),
       fw.RegressionLab(marks, my_line=True, residuals="squares"), fw.SumsOfSquares(marks),
       fw.FunnelLab.from_table(
           fw.datasets.berkeley(), ["department", "gender"], "admitted", users="applicants"),
       fw.RegressionLab.from_table(fw.datasets.penguins(), by="species", upload=True),
       fw.CompositionMap(), fw.LikelihoodCurve(measures=True), fw.SpectrumBar(fw.presets.HEAP))"""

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
    for _ in ("as it opens", "with every More open"):
        assert serious_violations(notebook.page, ".fw") == []
        assert output.evaluate(CLASHES) == []
        for more in button(output, "More").all():
            more.dispatch_event("click")
        notebook.page.wait_for_timeout(300)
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
    expect(output.locator("[role=status]")).to_contain_text(score)
    assert notebook.page.evaluate("heard") == [f"by group: pseudo-R² {score}."]


def swipe(notebook, element, dx, dy, across=0.5):
    element.scroll_into_view_if_needed()
    notebook.page.wait_for_timeout(200)
    box, screen = element.bounding_box(), notebook.context.new_cdp_session(notebook.page)
    x, y = box["x"] + box["width"] * across, box["y"] + box["height"] / 2
    for step in range(11):
        touch = {
            "type": "touchMove" if step else "touchStart",
            "touchPoints": [{"x": x + step * dx / 10, "y": y + step * dy / 10}],
        }
        screen.send("Input.dispatchTouchEvent", touch)
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_finger_drags_handles_and_sliders_and_a_scroll_changes_nothing(open_notebook):
    notebook = open_notebook(has_touch=True, viewport={"width": 900, "height": 2600})
    output = notebook.show(
        """a, b = fw.RegressionLab(), fw.FunnelLab()
labs = a, b, fw.CompositionMap(), fw.LikelihoodCurve()
fw.Lab(*labs)"""
    )
    divider = slider(output, "Divider between Desktop and Mobile")
    for start in (slider(output, "Noise σ"), divider, *output.locator(".fw-surface").all()):
        swipe(notebook, start, 3, -60, across=0.8)
    assert notebook.python("[lab.live.value is lab.live.initial for lab in labs]") == [True] * 4

    for handle, dx, dy in (
        (slider(output, "Rate of Desktop"), 0, -60),
        (divider, 60, 0),
        (slider(output, "Noise σ"), 60, 0),
    ):
        assert handle.bounding_box()["height"] >= 36
        swipe(notebook, handle, dx, dy)
    converted, users = notebook.python("b.live.value.groups['Desktop']")
    assert (users > 550, converted / users > 0.4) == (True, True)
    assert notebook.python("a.live.value.sigma") > 0.2
    expect(headline(output).first).to_have_text(
        notebook.python("text.share(a.live.value.spectrum)")
    )
