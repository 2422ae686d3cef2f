"""Takes the gallery's pictures from its own code, and the README's animation of a drag.

Run `python -m tests.browser.refresh_pictures`.
"""

import io
import re
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.chromium import launch
from tests.browser.jupyter import Notebook, Server, slider

DOCS = Path(__file__).parents[2] / "docs"
ANIMATED = """fw.RegressionLab(
    fw.presets.FEW_POINTS, controls=[], my_line=True, residuals="squares", hide="fit",
    editable=False,
)"""


def shot(output):
    picture = Image.open(io.BytesIO(output.locator(".jp-OutputArea-output").screenshot()))
    return picture.convert("RGB").quantize(128, dither=Image.Dither.NONE)


def take_gallery(notebook):
    gallery = (DOCS / "gallery.md").read_text("utf-8")
    imports, *examples = re.findall(r"```python\n(.*?)```", gallery, re.DOTALL)
    for code, picture in zip(examples, re.findall(r"pictures/\w+\.png", gallery), strict=True):
        output = notebook.show(imports + code)
        notebook.page.wait_for_timeout(800)
        shot(output).save(DOCS / picture, optimize=True)


def take_animation(notebook):
    output, mouse = notebook.show(ANIMATED), notebook.page.mouse
    frames = [shot(output)]
    for end, distance in (("left", 96), ("right", -96)):
        box = slider(output, f"My line, {end} end").bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        mouse.move(x, y)
        mouse.down()
        for step in range(1, 13):
            mouse.move(x, y + distance * step / 12)
            notebook.settle()
            frames.append(shot(output))
        mouse.up()
    durations = [900, *[90] * (len(frames) - 2), 1800]
    frames[0].save(
        DOCS / "pictures" / "drag.gif",
        save_all=True,
        append_images=frames[1:],
        duration=durations,
        loop=0,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        server = Server(home)
        try:
            notebook = Notebook(
                launch(playwright), server, viewport={"width": 1200, "height": 1400}
            )
            take_gallery(notebook)
            take_animation(notebook)
        finally:
            server.stop()
