import os

import pytest

from tests.browser.chromium import MISSING, find_chromium, launch
from tests.browser.jupyter import Notebook, Server


@pytest.fixture(scope="session")
def browser():
    if find_chromium() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(MISSING)
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def jupyter(browser, tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("jupyter"))
    yield server
    server.stop()


@pytest.fixture(scope="module")
def notebook(browser, jupyter):
    """One JupyterLab notebook for a whole file of tests, as on a 1280×720 projector."""
    opened = Notebook(browser, jupyter, viewport={"width": 1280, "height": 720})
    yield opened
    opened.close()
    jupyter.end_kernels()
    assert opened.widget_errors() == []


@pytest.fixture
def open_notebook(browser, jupyter):
    """Opens notebooks with options of their own."""
    opened = []
    yield (
        lambda *name, **options: (
            opened.append(Notebook(browser, jupyter, *name, **options)) or opened[-1]
        )
    )
    for each in opened:
        each.close()
    assert [error for each in opened for error in each.widget_errors()] == []
