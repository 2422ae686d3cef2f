"""Exports pages and opens them in Playwright, with the CDN answered from local copies."""

import functools
import os
import shutil
import subprocess
import tarfile
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import ClassVar
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from fitwidgets.export import runtime
from fitwidgets.export.build import export

START_MS = 120_000
AXE = "4.14.1"
# What Canvas sends with a course's files, where an institution has turned that on.
CANVAS = {
    "Content-Security-Policy": "frame-src 'self'; script-src 'self' 'unsafe-eval' 'unsafe-inline'"
}

needs_npm = pytest.mark.skipif(
    not shutil.which("npm") and not os.environ.get("CI"),
    reason="no npm, which fetches the browser's Python: install Node.js",
)


def cdn_copies():
    """The local file that answers each CDN address. pip's numpy stands in for Pyodide's."""
    files = runtime.local_runtime(print)
    files[runtime.CDN_NUMPY_WHEEL] = files.pop(runtime.PIP_NUMPY_WHEEL)
    return {runtime.CDN + name: path for name, path in files.items()}


def answer_from(route, path):
    route.fulfill(path=path, headers={"Access-Control-Allow-Origin": "*"})


def is_elsewhere(address):
    parts = urlsplit(address)
    return parts.scheme in ("http", "https") and parts.hostname != "127.0.0.1"


def new_page(browser, cdn=answer_from, **context_options):
    """A page in a context of its own, from which no request leaves this computer.

    `cdn(route, path)` answers requests for the runtime; with None they are refused like the rest.
    `page.refused` lists the refused addresses, and `page.errors` the uncaught errors.
    """
    context = browser.new_context(**{"viewport": {"width": 1280, "height": 900}, **context_options})
    copies = cdn_copies() if cdn else {}
    page = context.new_page()
    page.refused, page.errors = [], []

    def handle(route):
        if route.request.url in copies:
            cdn(route, copies[route.request.url])
        else:
            page.refused.append(route.request.url)
            route.abort()

    context.route(is_elsewhere, handle)
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    return page


def wait_for(frame, state):
    """Wait until a page has reached "picture", "live" or "failed"."""
    marked = "s => [s, 'failed'].some(name => performance.getEntriesByName(name).length)"
    frame.wait_for_function(marked, arg=state, timeout=START_MS, polling=100)
    if not frame.evaluate("s => performance.getEntriesByName(s).length", state):
        raise AssertionError(frame.inner_text(".page-status"))


def open_live(browser, source, folder, data=(), **context_options):
    """Export a notebook or script into `folder`, and return its page once it is live.

    Close it with `page.context.close()`.
    """
    made = export(Path(source), Path(folder) / f"{Path(source).stem}.html", data=data)
    page = new_page(browser, **context_options)
    page.goto(made.entry.resolve().as_uri())
    wait_for(page, "live")
    return page


def settle(frame):
    """Wait until Python has answered every gesture, and the answers are drawn."""
    frame.wait_for_function(
        """() => [...document.querySelectorAll(".fw")].every(view =>
          !("waiting" in view.dataset) && (view.children.length || !view.clientWidth))""",
        polling=20,
    )


def drag(page, frame, answered=True):
    """Drag the first handle in `frame` with the mouse. Returns its lab's text, before and after."""
    handle = frame.locator(".fw [role=slider]:visible").first
    lab = handle.locator("xpath=ancestor::*[@data-cell]")
    handle.scroll_into_view_if_needed()
    before, box = lab.text_content(), handle.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 30, y - 30, steps=5)
    page.mouse.up()
    if answered:
        expect(lab).not_to_have_text(before)
    return before, lab.text_content()


def overflows(frame):
    return frame.evaluate("document.documentElement.scrollWidth > innerWidth")


@functools.cache
def _axe_source():
    archive = runtime.cache_folder() / f"axe-core-{AXE}.tgz"
    if not archive.exists():
        archive.parent.mkdir(parents=True, exist_ok=True)
        fetch = [shutil.which("npm"), "pack", f"axe-core@{AXE}"]
        subprocess.run(fetch, cwd=archive.parent, check=True, capture_output=True)
    with tarfile.open(archive) as files:
        return files.extractfile("package/axe.min.js").read().decode()


def serious_violations(page, within="html"):
    """What axe-core rates serious or critical, as (rule, element) pairs."""
    page.evaluate(_axe_source())
    found = page.evaluate("part => axe.run(part, {resultTypes: ['violations']})", within)[
        "violations"
    ]
    serious = [one for one in found if one["impact"] in ("serious", "critical")]
    return [(one["id"], node["html"][:200]) for one in serious for node in one["nodes"]]


class _QuietHandler(SimpleHTTPRequestHandler):
    headers_added: ClassVar = {}

    def end_headers(self):
        for name, value in self.headers_added.items():
            self.send_header(name, value)
        super().end_headers()

    def log_message(self, *args):
        pass


@contextmanager
def serve(folder, headers=None):
    """A plain static server on loopback. Yields its address."""
    handler = functools.partial(
        type("Handler", (_QuietHandler,), {"headers_added": headers or {}}), directory=folder
    )
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
