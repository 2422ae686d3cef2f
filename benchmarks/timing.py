"""Real mouse gestures in Chromium, timed by stopwatch.js."""

from __future__ import annotations

import compileall
import io
import subprocess
import tarfile
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from tests.browser.chromium import launch
from tests.browser.jupyter import Notebook, Server

ROOT = Path(__file__).parents[1]
FIRST_RELEASE = "fd41d48"
SCREEN = {"viewport": {"width": 1280, "height": 900}}
ROUND_TRIP = 0.1


@contextmanager
def jupyterlab() -> Iterator[tuple[Browser, Server]]:
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        server = Server(home)
        try:
            yield launch(playwright), server
        finally:
            server.stop()


@contextmanager
def both_versions() -> Iterator[dict[str, Path]]:
    """The folders of this version and of 0.1, each compiled as an installed package is."""
    archive = ["git", "-C", str(ROOT), "archive", FIRST_RELEASE, "fitwidgets"]
    with tempfile.TemporaryDirectory() as old:
        with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(archive))) as files:
            files.extractall(old, filter="data")
        for folder in (ROOT, Path(old)):
            compileall.compile_dir(folder / "fitwidgets", quiet=1)
        yield {"now": ROOT, "0.1": Path(old)}


def open_notebook(
    browser: Browser, server: Server, folder: Path = ROOT, **options: Any
) -> Notebook:
    """A new kernel that will import the fitwidgets in `folder`, with a stopwatch in its page."""
    notebook = Notebook(browser, server, **SCREEN, **options)
    notebook.python(f"[__import__('sys').path.insert(0, {str(folder)!r})]")
    found = notebook.python("__import__('importlib.util').util.find_spec('fitwidgets').origin")
    assert Path(found).is_relative_to(folder), found
    add_stopwatch(notebook.page)
    return notebook


def add_stopwatch(page: Page) -> None:
    page.evaluate(Path(__file__).with_name("stopwatch.js").read_text("utf-8"))


def show(notebook: Notebook, code: str, picture: str = ".fw svg") -> Locator:
    """Runs `code` with the mouse out of the way, and waits until its output is still."""
    notebook.page.mouse.move(0, 0)
    output = notebook.show(code, picture)
    notebook.page.wait_for_timeout(500)
    return output


def watch(output: Locator, event: str) -> None:
    output.evaluate("(output, event) => stopwatch.watch(output, event)", event)


def lap(page: Page) -> float:
    return float(page.evaluate("stopwatch.lap()"))


def place_of(handle: Locator) -> tuple[int, int]:
    """The middle of a handle, or of a native slider's thumb."""
    handle.scroll_into_view_if_needed()
    x, y = handle.evaluate(
        """handle => {
          const { left, top, width, height } = handle.getBoundingClientRect();
          const along = handle.max ? 8 + ((width - 16) * handle.value) / handle.max : width / 2;
          return [left + along, top + height / 2];
        }"""
    )
    return round(x), round(y)


def grab(handle: Locator) -> tuple[int, int]:
    x, y = place_of(handle)
    handle.page.mouse.move(x, y)
    handle.page.mouse.down()
    return x, y


def dragger(page: Page) -> Callable[[float, float], object]:
    """Moves the pressed mouse. Playwright's own move costs several trips to the page each time."""
    session = page.context.new_cdp_session(page)
    held = {"type": "mouseMoved", "button": "left", "buttons": 1}
    return lambda x, y: session.send("Input.dispatchMouseEvent", {**held, "x": x, "y": y})


def time_drag(
    output: Locator, handle: Locator, step: tuple[float, float], moves: int
) -> list[float]:
    """Milliseconds for each move of one drag, always on to a new place.

    The first comes straight after the pointer has arrived and pressed, with no pause.
    """
    page = output.page
    watch(output, "pointermove")
    move_to, (x, y), laps = dragger(page), grab(handle), []
    for move in range(1, moves + 1):
        move_to(x + move * step[0], y + move * step[1])
        laps.append(lap(page))
    page.mouse.up()
    return laps


def time_clicks(output: Locator, targets: Sequence[Locator], moves: int) -> list[float]:
    watch(output, "pointerup")
    laps = []
    for move in range(moves):
        targets[move % len(targets)].click()
        laps.append(lap(output.page))
    return laps


def print_table(head: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for row in (head, ["---"] * len(head), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)
