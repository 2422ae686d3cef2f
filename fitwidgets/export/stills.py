"""Photographs and measures a page in the teacher's own Chrome, Edge or Chromium, if there is one.

The pictures serve readers whose browser runs no scripts, and the course's index.
"""

import os
import shutil
from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self

from playwright.sync_api import (
    Browser,
    Error,
    Locator,
    Page,
    Playwright,
    ViewportSize,
    sync_playwright,
)

WIDTHS = (320, 360, 420, 500, 600, 700, 800, 1000, 1200)

_PICTURE_WIDTH = 900
_TIMEOUT_MS = 60_000
_BQPLOT_MS = 800  # it redraws on a timer
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
# Views redraw a frame after their width changes.
_SETTLED_HEIGHT = """async () => {
  const frame = () => new Promise(requestAnimationFrame);
  const height = () => Math.max(document.body.scrollHeight, document.body.offsetHeight);
  for (let calm = 0, n = 0; calm < 4 && n < 100; n++) {
    const before = height();
    await frame();
    calm = before === height() ? calm + 1 : 0;
  }
  return height();
}"""
_DESCRIPTION = """area => [...area.querySelectorAll("[role=img][aria-label], svg[aria-label]")]
  .map(chart => chart.ariaLabel).join(" ") || (area.innerText ?? "").slice(0, 500)"""


@dataclass(frozen=True)
class Still:
    address: str = field(repr=False)  # a data: URL
    description: str = ""


@dataclass(frozen=True)
class Stills:
    cells: dict[str, Still] = field(default_factory=dict)
    cover: Still | None = None  # the first large plot


class Camera:
    """Holds one page at a time. With no browser it gives no stills and no heights.

    Playwright needs a thread with no event loop, so use it in one of its own.
    """

    def __enter__(self) -> Self:
        self._playwright = sync_playwright().start()
        self._browser = launch(self._playwright)
        self._page: Page | None = None
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self._playwright.stop()
        if isinstance(error, Error):
            raise OSError(f"the browser could not draw the page: {error.message}") from None

    def show(self, html: str) -> Page | None:
        if self._page:
            self._page.close()
        if self._browser:
            size: ViewportSize = {"width": _PICTURE_WIDTH, "height": 800}
            self._page = self._browser.new_page(viewport=size, offline=True)
            self._page.set_default_timeout(_TIMEOUT_MS)
            self._page.set_content(html)
        return self._page

    def stills(self, html: str, with_cover: bool) -> Stills:
        if (page := self.show(html)) is None:
            return Stills()
        page.wait_for_selector("html:is([data-state=live], [data-state=failed])", state="attached")
        if page.locator("html[data-state=failed]").count():
            return Stills()  # such as a widget that loads its code from the network
        _height_at(page, _PICTURE_WIDTH)
        areas = page.locator("[data-cell]:has(> :not(pre)):visible").all()
        cells = {area.get_attribute("data-cell") or "": _still(area) for area in areas}
        return Stills(cells, _cover(page) if with_cover else None)

    def heights(self) -> dict[int, int] | None:
        """The height of the page last shown, by its width."""
        return {width: _height_at(self._page, width) for width in WIDTHS} if self._page else None


def launch(playwright: Playwright) -> Browser | None:
    names = filter(None, (os.environ.get("FITWIDGETS_CHROMIUM"), *_PROGRAMS))
    places = [(path, None) for name in names if (path := shutil.which(name))]
    for path, channel in (*places, (None, "chrome"), (None, "msedge")):
        with suppress(Error):
            return playwright.chromium.launch(
                executable_path=path, channel=channel, args=["--disable-gpu"]
            )
    return None


def _cover(page: Page) -> Still | None:
    _height_at(page, 560)
    for plot in page.locator("[data-cell] :is(svg, canvas):visible").all():
        if (box := plot.bounding_box()) and box["width"] > 250 and box["height"] > 180:
            return _still(plot)
    return None


def _height_at(page: Page, width: int) -> int:
    page.set_viewport_size({"width": width, "height": 800})
    if page.locator(".bqplot").count():
        page.wait_for_timeout(_BQPLOT_MS)
    return int(page.evaluate(_SETTLED_HEIGHT))


def _still(part: Locator) -> Still:
    picture = b64encode(part.screenshot(type="webp", quality=70)).decode()
    return Still(f"data:image/webp;base64,{picture}", part.evaluate(_DESCRIPTION))
