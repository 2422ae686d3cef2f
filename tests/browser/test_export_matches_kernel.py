"""The same gestures give the same numbers in an exported page and in JupyterLab."""

import pytest

from tests.browser import pages
from tests.browser.jupyter import PRELUDE, Notebook, Server, enter, slider

pytestmark = pages.needs_npm

CODE = """import ipywidgets
lab = fw.RegressionLab(fw.Simulation(np.log, (1, 50), n=300, sigma=0.2, seed=11))
ipywidgets.VBox([lab, fw.FunnelLab()])"""


def type_in(area, name, text):
    slider(area, name).press("Enter")
    enter(area.get_by_label(f"{name}, typed"), text)


GESTURES = [
    lambda area: None,
    lambda area: type_in(area, "Noise σ", "0.6"),
    lambda area: area.get_by_role("button", name="New sample").click(),
    lambda area: area.get_by_role("slider", name="x to").press("PageDown"),
    lambda area: area.get_by_role("slider", name="Degree").press("PageUp"),
    lambda area: type_in(area, "Points n", "5000"),
    lambda area: area.get_by_role("slider", name="Rate of Desktop").press("ArrowUp"),
    lambda area: area.get_by_role("slider", name="Divider").press("ArrowLeft"),
]


def readings(page, area):
    """What the charts say in words, and the headline numbers and formulas, after each gesture."""
    seen = []
    for gesture in GESTURES:
        gesture(area)
        pages.settle(page)
        charts = area.locator(".fw svg[role=img]")
        summaries = charts.evaluate_all("all => all.map(chart => chart.ariaLabel)")
        formulas = area.locator(".fw-headline, .fw-working").all_text_contents()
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
