"""Takes the gallery's pictures from its own code: `python -m tests.browser.refresh_pictures`."""

import re
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.chromium import launch
from tests.browser.jupyter import Notebook, Server

DOCS = Path(__file__).parents[2] / "docs"

if __name__ == "__main__":
    gallery = (DOCS / "gallery.md").read_text("utf-8")
    imports, *examples = re.findall(r"```python\n(.*?)```", gallery, re.DOTALL)
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        server = Server(home)
        try:
            notebook = Notebook(
                launch(playwright), server, viewport={"width": 1200, "height": 1400}
            )
            for code, picture in zip(
                examples, re.findall(r"pictures/\w+\.png", gallery), strict=True
            ):
                output = notebook.show(imports + code)
                notebook.page.wait_for_timeout(500)
                output.locator(".jp-OutputArea-output").screenshot(path=DOCS / picture)
        finally:
            server.stop()
