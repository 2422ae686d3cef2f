"""A teacher's own notebook, exported as one file and opened from disk."""

import json
import re
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from playwright.sync_api import expect

import fitwidgets as fw
from fitwidgets.export import runtime
from fitwidgets.export.build import export
from fitwidgets.export.imports import ABSENT_STANDARD_MODULES
from tests.browser import pages
from tests.browser.jupyter import drag, enter, headline
from tests.export.notebooks import prose, write_notebook

pytestmark = pages.needs_npm

LABEL = "</script><img src=x onerror=alert(1)>"
CSV = "âge;dépense\r\n1;2,5\r\n2;4,0\r\n3;6,5\r\n4;7,5\r\n".encode("cp1252")
INTRODUCTION = r"""# Waves
The share is $R^2 = 1 - \frac{m}{c}$.

<details><summary>Answer</summary>

It is *not* bounded below.

</details>"""
CELLS = {
    "set-up": "import numpy as np, ipywidgets as w, fitwidgets as fw, mine",
    "lab": "live = fw.Live(fw.Simulation(mine.wave, (0, 3), n=50, sigma=0.1, seed=4))\n"
    "first, second = fw.Controls(live, 'sigma'), fw.Controls(live, 'degree', 'reset')\n"
    "w.VBox([first, second, fw.SpectrumBar(live)])",
    "score": "live.value.sigma, live.value.degree, live.value.spectrum.r2",
    "challenge": "fw.Challenge(live, 'Use degree 5', lambda value: value.degree == 5)",
    "funnel": f"fw.FunnelLab(fw.Funnel({{{LABEL!r}: (150, 500), 'B': (50, 500)}}))",
    "table": "def fit(degree=(0, 2)):\n"
    "    table = fw.read_table('spend.csv')\n"
    "    made = fw.Regression.from_table(table, x='âge', y='dépense', degree=degree)\n"
    "    print(f'{made.spectrum.r2:.6f}')\n"
    "w.interact(fit);",
    "buttons": "box = w.VBox(); add, bad = (w.Button(description=x) for x in ('Add', 'Bad'))\n"
    "add.on_click(lambda _: setattr(box, 'children', [fw.RegressionPlot(live)]))\n"
    "bad.on_click(lambda _: 1 / 0)\n"
    "w.VBox([add, bad, box])",
    "timer": "import asyncio; late, start = w.Label('Idle'), w.Button(description='Later')\n"
    "wait = asyncio.get_running_loop().call_later\n"
    "start.on_click(lambda _: wait(0.05, setattr, late, 'value', 'Rang'))\n"
    "w.HBox([start, late])",
    "figure": "figure = fw.RegressionFigure(fw.presets.FEW_POINTS)\n"
    "fw.Lab(figure, fw.SpectrumBar(figure))",
    "platform": "import sys; w.Label(sys.platform)",
    "modules": "from importlib.util import find_spec\n"
    f"names = {sorted(ABSENT_STANDARD_MODULES)}\n"
    "print(list(filter(find_spec, names)) if sys.platform == 'emscripten' else live.value.n)",
}


def cell(page, name):
    return page.locator(".page-cell").nth(list(CELLS).index(name))


def type_in(page, name, text):
    page.get_by_role("slider", name=name, exact=True).press("Enter")
    enter(page.get_by_label(f"{name}, typed"), text)
    pages.settle(page)


def run_again(page, name):
    """Run a cell again, and return what it shows."""
    cell(page, name).locator(".page-note span").evaluate("note => note.textContent = ''")
    cell(page, name).get_by_role("button", name="Run again").click()
    expect(cell(page, name)).to_contain_text("Ran at")
    return cell(page, name).locator(".page-outputs").inner_text()


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher")
    (folder / "spend.csv").write_bytes(CSV)
    (folder / "mine.py").write_text("import numpy as np\ndef wave(x): return np.sin(2 * x)")
    notebook = write_notebook(folder / "waves.ipynb", prose(INTRODUCTION), *CELLS.values())
    data = [folder / "spend.csv", folder / "mine.py"]
    return export(notebook, folder / "waves.html", data=data).entry


@pytest.fixture(scope="module")
def started(browser, file):
    """The page, used while the runtime is held back, and then once it is live."""
    held = []
    page = pages.new_page(browser, cdn=lambda route, path: held.append((route, path)))
    page.goto(file.as_uri())
    pages.wait_for(page, "picture")
    pages.settle(page)
    early = SimpleNamespace(
        status=page.inner_text(".page-status"),
        bar=cell(page, "lab").locator(".page-outputs").text_content(),
        platform=cell(page, "platform").locator(".widget-label").inner_text(),
    )
    early.drag = pages.drag(page, cell(page, "funnel"), answered=False)
    for route, path in held:
        pages.answer_from(route, path)
    pages.wait_for(page, "live")
    yield page, early
    assert (page.errors, page.refused) == ([], [])
    page.context.close()


@pytest.fixture
def page(started):
    return started[0]


def simulation(**changes):
    options = {"n": 50, "sigma": 0.1, "seed": 4, **changes}
    return fw.Simulation(lambda x: np.sin(2 * x), (0, 3), **options)


def test_the_file_is_small(file):
    assert file.stat().st_size < 3_000_000


def test_the_picture_comes_before_python(started):
    page, early = started
    assert "Starting" in early.status
    assert f"{simulation().spectrum.r2:.3f}" in early.bar
    assert page.inner_text(".page-status") == ""


def test_live_state_replaces_saved_state(started):
    page, early = started
    assert early.platform == sys.platform
    expect(cell(page, "platform").locator(".widget-label")).to_have_text("emscripten")


def test_handles_are_held_until_python_is_up(started):
    page, early = started
    assert early.drag[0] == early.drag[1]
    before, after = pages.drag(page, cell(page, "funnel"))
    assert before != after


def test_a_printed_number_is_current_or_marked(page):
    type_in(page, "Noise σ", "0.4")
    sigma, _, r2 = json.loads(f"[{run_again(page, 'score').strip('()')}]")
    assert (sigma, r2) == pytest.approx((0.4, simulation(sigma=0.4).spectrum.r2), rel=1e-12)
    type_in(page, "Noise σ", "0.5")
    expect(cell(page, "score")).to_contain_text("before your latest change")


def test_what_a_timer_sends_reaches_the_page(page):
    page.get_by_role("button", name="Later").click()
    expect(cell(page, "timer").locator(".widget-label")).to_have_text("Rang")


def test_a_bqplot_point_can_be_dragged(page):
    figure = cell(page, "figure")
    expect(headline(figure)).to_have_text("0.805")
    drag(page, figure.locator(".bqplot .dot").first, 0, -80)
    expect(headline(figure)).not_to_have_text("0.805")


def test_a_teachers_challenge_can_be_solved(page):
    expect(cell(page, "challenge")).not_to_contain_text("Solved")
    type_in(page, "Degree", "5")
    expect(cell(page, "challenge")).to_contain_text("Solved")


def test_prose_renders(page):
    assert page.title() == "Waves"
    top, bottom = (part.bounding_box() for part in page.locator("mfrac > *").all())
    assert top["y"] + top["height"] <= bottom["y"]
    expect(page.get_by_text("bounded below")).to_be_hidden()
    page.get_by_text("Answer", exact=True).click()
    expect(page.get_by_text("bounded below")).to_be_visible()


def test_a_label_stays_text(page):
    expect(page.get_by_role("slider", name=f"Rate of {LABEL}")).to_be_visible()
    assert page.locator("img[src=x]").count() == 0


def test_a_csv_is_read_in_the_browser(page):
    cell(page, "table").get_by_role("slider", name="degree").press("ArrowRight")
    expected = fw.Regression([1, 2, 3, 4], [2.5, 4, 6.5, 7.5], degree=2).spectrum.r2
    expect(cell(page, "table").locator(".page-stdout")).to_have_text(f"{expected:.6f}\n")


def test_a_callback_can_add_a_widget_and_its_error_shows(page):
    page.get_by_role("button", name="Bad").click()
    expect(page.locator(".page-status")).to_contain_text("ZeroDivisionError")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(cell(page, "buttons").locator(".fw svg").first).to_be_attached()
    expect(page.locator(".page-status")).to_be_empty()


def test_the_modules_refused_at_export_are_absent_in_the_browser(page):
    assert run_again(page, "modules").strip() == "[]"


@pytest.mark.parametrize(("scheme", "is_light"), [("light", True), ("dark", False)])
def test_the_page_follows_the_theme_and_is_accessible(page, scheme, is_light):
    page.emulate_media(color_scheme=scheme)
    expect(page.locator("html")).to_have_attribute("data-fw-theme", scheme)
    red = page.evaluate("+getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
    assert (red > 128) == is_light
    assert pages.serious_violations(page) == []


def test_the_cdn_is_the_one_that_pyodide_names():
    copies = pages.cdn_copies()
    lock = json.loads(copies[runtime.CDN + "pyodide-lock.json"].read_bytes())
    assert lock["packages"]["numpy"]["file_name"] == runtime.CDN_NUMPY_WHEEL
    before, after = runtime.CDN.split(runtime.PYODIDE)
    loader = copies[runtime.CDN + "pyodide.mjs"].read_text("utf-8")
    assert loader.partition(before + "${")[2].partition("}")[2].startswith(after)


def damage(name):
    def answer(route, path):
        if not route.request.url.endswith(name):
            return pages.answer_from(route, path)
        return route.fulfill(body="Please log in", headers={"Access-Control-Allow-Origin": "*"})

    return answer


@pytest.mark.parametrize(
    ("cdn", "reason"),
    [(None, "could not be downloaded from cdn"), (damage(".wasm"), "did not arrive whole")],
)
def test_without_its_runtime_the_picture_stays_and_says_why(browser, file, cdn, reason):
    page = pages.new_page(browser, cdn=cdn)
    page.goto(file.as_uri())
    pages.wait_for(page, "failed")
    expect(page.locator(".page-status")).to_contain_text(re.compile(f"still picture.*{reason}"))
    expect(cell(page, "lab")).to_contain_text(f"{simulation().spectrum.r2:.2f}"[:-1])
    assert page.locator("[data-widgets]:not([inert])").count() == 0
    with page.expect_navigation():
        page.get_by_role("button", name="Try again").click()
    page.context.close()


def test_code_that_makes_other_widgets_in_the_browser_is_redrawn(browser, tmp_path):
    (tmp_path / "varies.py").write_text(
        "import sys, ipywidgets as w\n"
        "if sys.platform == 'emscripten':\n"
        "    shown = w.Button(description='Live')\n"
        "    shown.on_click(lambda button: setattr(button, 'description', 'Clicked'))\n"
        "else:\n"
        "    shown = w.Label('Saved')\n"
        "shown"
    )
    page = pages.open_live(browser, tmp_path / "varies.py", tmp_path)
    page.get_by_role("button", name="Live").click()
    expect(page.locator(".page-outputs")).to_have_text("Clicked")
    page.context.close()
