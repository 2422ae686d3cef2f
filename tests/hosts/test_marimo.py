"""marimo draws each widget in a shadow root, and has a kernel and a theme of its own."""

import contextlib
import os
import subprocess
import time

import pytest
from playwright.sync_api import expect

from tests.browser.both_labs import AT_FIRST, QUADRATIC, work_both_labs
from tests.browser.jupyter import LOCAL, button, free_port, headline, only_loopback, slider
from tests.browser.two_visitors import WORKSHEET, visit_in_turn

NOTEBOOK = """
import marimo

app = marimo.App(width="medium")


@app.cell
def _():
    import anywidget
    import fitwidgets as fw
    import marimo as mo

    lab = fw.RegressionLab()
    get_fit, set_fit = mo.state(lab.live.value)
    lab.live.observe(set_fit)
    fw.Lab(lab, fw.FunnelLab())
    return anywidget, fw, get_fit, lab


@app.cell
def _(anywidget, fw, lab):
    class Note(anywidget.AnyWidget):
        _esm = "export default { render({ el }) { el.textContent = 'Not ours'; } }"

    fw.Lab(fw.SpectrumBar(lab), Note())
    return


@app.cell
def _(get_fit):
    f"degree is {get_fit().degree}"
    return
"""
HOMEWORK = f"""
import marimo

app = marimo.App()


@app.cell
def _():
    import fitwidgets as fw

    {WORKSHEET}
    return
"""
SETTINGS = """
[display]
theme = "system"
[runtime]
auto_instantiate = true
"""
PAPER = {"light": "rgb(255, 255, 255)", "dark": "rgb(17, 17, 17)"}


@contextlib.contextmanager
def marimo(mode, notebook, programs, folder):
    """Yields the address of a marimo server on loopback."""
    (folder / "lab.py").write_text(notebook)
    (folder / ".marimo.toml").write_text(SETTINGS)
    port = free_port()
    address = f"http://127.0.0.1:{port}"
    options = ["--headless", "--no-token", "--host=127.0.0.1", f"--port={port}"]
    own = {f"XDG_{kind}_HOME": str(folder) for kind in ("CONFIG", "STATE", "CACHE")}
    server = subprocess.Popen(
        [programs / "marimo", "-y", mode, "lab.py", *options],
        cwd=folder,
        env={**os.environ, **own, "MARIMO_SERVER_SKIP_UPDATE_CHECK": "1"},
        stdin=subprocess.DEVNULL,
    )
    try:
        for _ in range(600):
            with contextlib.suppress(OSError), LOCAL.open(f"{address}/health"):
                break
            time.sleep(0.1)
        yield address
    finally:
        server.terminate()
        server.wait(30)


@pytest.fixture(params=["edit", "run"])
def page(request, browser, programs, tmp_path):
    with (
        marimo(request.param, NOTEBOOK, programs, tmp_path) as address,
        browser.new_context(viewport={"width": 1280, "height": 900}) as context,
    ):
        only_loopback(context)
        page = context.new_page()
        page.mode, page.received = request.param, []
        page.on(
            "websocket",
            lambda socket: socket.on("framereceived", lambda data: page.received.append(data)),
        )
        page.goto(address)
        yield page


def test_labs(page):
    labs, bar = page.locator(".fw").first, page.locator(".fw").last
    work_both_labs(page, labs)
    assert any('"frames"' in str(data) for data in page.received)

    slider(labs, "Degree").press("ArrowRight")
    expect(headline(bar)).to_have_text(QUADRATIC)
    expect(page.get_by_text("Not ours", exact=True)).to_be_visible()
    expect(page.get_by_text("degree is 2")).to_be_visible()
    page.reload()
    # The editor goes back to its session, and an app starts a new one.
    expect(headline(labs).first).to_have_text(QUADRATIC if page.mode == "edit" else AT_FIRST[0])

    # The editor's own keys would add, move and delete cells.
    button(labs, "More").last.click()
    name = labs.get_by_label("Name of group 1", exact=True)
    name.select_text()
    name.press_sequentially("ab dd jk\n")
    expect(slider(labs, "Rate of ab dd jk")).to_be_visible()

    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        expect(labs).to_have_css("background-color", PAPER[scheme])


def test_an_app_shows_no_visitor_anothers_work(browser, programs, tmp_path):
    with marimo("run", HOMEWORK, programs, tmp_path) as address:
        visit_in_turn(browser, address)
