"""The same gestures give the same numbers in an exported page and in JupyterLab."""

import pytest

from tests.browser import pages
from tests.browser.jupyter import PRELUDE, Notebook, Server

pytestmark = pages.needs_npm

CODE = """import ipywidgets
lab = fw.RegressionLab(fw.Simulation(np.log, (1, 50), n=300, sigma=0.2, seed=11))
ipywidgets.VBox([lab, fw.FunnelLab()])"""


def enter(box, text):
    box.fill(text)
    box.blur()


GESTURES = [
    lambda area: None,
    lambda area: enter(area.get_by_label("Noise σ, typed"), "0.6"),
    lambda area: area.get_by_role("button", name="New sample").click(),
    lambda area: area.get_by_role("slider", name="x to").press("PageDown"),
    lambda area: area.get_by_role("slider", name="Degree").press("PageUp"),
    lambda area: enter(area.get_by_label("Points n, typed"), "5000"),
    lambda area: area.get_by_role("slider", name="Rate of Desktop").press("ArrowUp"),
    lambda area: area.get_by_role("slider", name="Divider").press("ArrowLeft"),
]


def readings(page, area):
    """What the charts say in words, and the bars' formulas, after each gesture."""
    seen = []
    for gesture in GESTURES:
        gesture(area)
        pages.settle(page)
        charts = area.locator(".fw svg[role=img]")
        summaries = charts.evaluate_all("all => all.map(chart => chart.ariaLabel)")
        formulas = area.locator(".fw svg text", has_text="=").all_text_contents()
        seen.append((*summaries, *formulas))
    return seen


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path / "jupyter")
    yield server
    server.stop()


def test_page_and_kernel_agree(browser, server, tmp_path):
    notebook = Notebook(browser, server)
    from_kernel = readings(notebook.page, notebook.show(CODE))
    notebook.close()

    (tmp_path / "labs.py").write_text(PRELUDE + CODE, "utf-8")
    page = pages.open_live(browser, tmp_path / "labs.py", tmp_path)
    from_page = readings(page, page.locator("main"))
    page.context.close()

    assert len(set(from_kernel)) == len(GESTURES), "every gesture should change a number"
    assert from_page == from_kernel
