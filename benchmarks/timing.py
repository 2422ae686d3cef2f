"""Real mouse gestures in Chromium, timed by stopwatch.js."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from tests.browser.chromium import launch
from tests.browser.jupyter import Server

WARM_UP = 2


@contextmanager
def jupyterlab() -> Iterator[tuple[Browser, Server]]:
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        server = Server(home)
        try:
            yield launch(playwright), server
        finally:
            server.stop()


def watch(output: Locator, event: str) -> None:
    if not output.page.evaluate("'stopwatch' in window"):
        output.page.evaluate(Path(__file__).with_name("stopwatch.js").read_text("utf-8"))
    output.evaluate("(output, event) => stopwatch.watch(output, event)", event)


def lap(page: Page) -> float:
    return float(page.evaluate("stopwatch.lap()"))


def grab(handle: Locator) -> tuple[float, float]:
    """Presses the mouse on a handle, or on a native slider's thumb, and says where."""
    handle.scroll_into_view_if_needed()
    x, y = handle.evaluate(
        """handle => {
          const { left, top, width, height } = handle.getBoundingClientRect();
          const along = handle.max ? 8 + ((width - 16) * handle.value) / handle.max : width / 2;
          return [left + along, top + height / 2];
        }"""
    )
    handle.page.mouse.move(x, y)
    handle.page.mouse.down()
    return x, y


def time_drag(
    output: Locator, handle: Locator, step: tuple[float, float], moves: int
) -> list[float]:
    """Milliseconds for each of `moves` moves within one drag, going to and fro by `step`."""
    page = output.page
    watch(output, "pointermove")
    x, y = grab(handle)
    page.wait_for_timeout(300)
    laps = []
    for move in range(WARM_UP + moves):
        reach = 1 + move % 3
        page.mouse.move(x + reach * step[0], y + reach * step[1])
        laps.append(lap(page))
    page.mouse.up()
    return laps[WARM_UP:]


def time_clicks(output: Locator, targets: Sequence[Locator], moves: int) -> list[float]:
    watch(output, "pointerup")
    laps = []
    for move in range(WARM_UP + moves):
        targets[move % len(targets)].click()
        laps.append(lap(output.page))
    return laps[WARM_UP:]


def print_table(head: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for row in (head, ["---"] * len(head), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)
