"""What every host must do: keys and a drag in both labs, with Python's numbers on screen."""

from playwright.sync_api import expect

import fitwidgets as fw
from fitwidgets import text
from tests.browser.jupyter import button, drag, headline, slider

BOTH_LABS = "a, b = fw.RegressionLab(), fw.FunnelLab(); fw.Lab(a, b)"
FIGURE = (
    "figure = fw.RegressionFigure(fw.Regression([1, 2, 3, 4, 5], [2, 1, 4, 3, 6]))\n"
    "fw.Lab(figure, fw.SpectrumBar(figure))"
)
AT_FIRST = ["0.760", "6.5%"]
QUADRATIC = "0.898"
ALL_MOBILE_CONVERT = text.share(fw.Funnel({"Desktop": (150, 500), "Mobile": (500, 500)}).spectrum)


def work_both_labs(page, output):
    """Leaves the labs as it found them."""
    expect(headline(output)).to_have_text(AT_FIRST, timeout=90_000)
    slider(output, "Degree").press("ArrowRight")
    expect(headline(output).first).to_have_text(QUADRATIC)
    handle = slider(output, "Rate of Mobile")
    handle.hover()
    drag(page, handle, 0, 1 - handle.bounding_box()["y"])
    expect(headline(output)).to_have_text([QUADRATIC, ALL_MOBILE_CONVERT])
    # Only Python knows the steps, so a frame drawn ahead cannot pass for its answer.
    button(output, "Undo").last.click()
    button(output, "Undo").first.click()
    expect(headline(output)).to_have_text(AT_FIRST)


def work_the_figure(page, output):
    """bqplot's front end comes from the host, in the host's version."""
    point = output.locator(".dot").nth(1)
    point.hover(timeout=90_000)
    expect(headline(output)).to_have_text("0.676")
    drag(page, point, 0, -120)
    expect(headline(output)).not_to_have_text("0.676")
