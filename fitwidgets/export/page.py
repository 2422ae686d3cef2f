"""Writes the HTML of a page, and of a course's index."""

import gzip
import json
from base64 import b64encode
from collections.abc import Mapping
from html import escape
from importlib.resources import files
from typing import Any
from urllib.parse import quote

from fitwidgets.export.document import Cell
from fitwidgets.export.kernel.formats import WIDGET
from fitwidgets.export.prose import highlighted

_WEB = files("fitwidgets.export") / "web"


def packed(content: bytes) -> str:
    """Gzip, then base64: small, and inert wherever it is put in a page."""
    return b64encode(gzip.compress(content, compresslevel=6, mtime=0)).decode()


def _packed_json(value: Any) -> str:
    return packed(json.dumps(value, separators=(",", ":")).encode())


def _shell(title: str, body: str) -> str:
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="fitwidgets">
<title>{escape(title)}</title>
<link rel="icon" href="data:,">
<style>
{(_WEB / "page.css").read_text("utf-8")}</style>
</head>
{body}
</html>
"""


def link(page: str, text: str) -> str:
    return f'<a href="{quote(page)}">{escape(text)}</a>'


def index_page(title: str, titles: Mapping[str, str]) -> str:
    """A list of links, given each page's title by its file name."""
    items = "\n".join(f"<li>{link(page, text)}</li>" for page, text in titles.items())
    listing = f'<h1>{escape(title)}</h1>\n<ul class="page-index">\n{items}\n</ul>'
    return _shell(title, f"<body>\n<main>\n{listing}\n</main>\n</body>")


def code_cell(cell: Cell, outputs: list[dict[str, Any]], show_code: bool) -> str:
    """A cell's code and the place for its output."""
    code = f'<pre class="page-code"><code>{highlighted(cell.source)}</code></pre>'
    if not show_code or "remove-input" in cell.tags:
        code = ""
    elif "hide-input" in cell.tags:
        code = f"<details><summary>Code</summary>{code}</details>"
    # A widget follows the reader by itself. Other output holds what was true when the cell ran.
    rerun = ""
    if outputs and not any(WIDGET in output.get("data", ()) for output in outputs):
        rerun = (
            f'<p class="page-rerun"><button type="button" data-run="{cell.number}">Run again'
            "</button> <span>Shows the starting values, not your changes.</span></p>"
        )
    area = f'<div class="page-outputs" data-cell="{cell.number}"></div>'
    return f'<div class="page-cell">{code}{area}{rerun}</div>'


def live_page(
    title: str,
    content: str,
    *,
    bare: bool,
    picture: Mapping[str, Any],
    program: Mapping[str, Any],
    tree: Mapping[str, bytes],
) -> str:
    """A page of `content`, with what draws its widgets at once and what then brings them to life.

    `bare` drops the margins of a lesson. `tree` is the browser's file system, by path.
    """
    scripts = {file.name: file.read_bytes() for file in _WEB.iterdir() if file.name.endswith(".js")}
    worker = scripts.pop("worker.js").decode()
    # An import map lets the modules import each other from inside a single file.
    modules = {
        f"page/{name}": f"data:text/javascript;base64,{b64encode(source).decode()}"
        for name, source in sorted(scripts.items())
    }
    sizes = {path: len(data) for path, data in tree.items()}
    parcels = {
        "picture": _packed_json(picture),
        "program": _packed_json({**program, "worker": worker, "sizes": list(sizes.items())}),
        "files": packed(b"".join(tree.values())),
    }
    stored = "\n".join(
        f'<script type="text/plain" data-parcel="{name}">{text}</script>'
        for name, text in parcels.items()
    )
    return _shell(
        title,
        f"""<body{' class="page-bare"' if bare else ""}>
<div class="page-status" role="status"></div>
<main>
<noscript><p>The widgets on this page need JavaScript.</p></noscript>
{content}
</main>
{stored}
<script type="importmap">{json.dumps({"imports": modules})}</script>
<script type="module">import "page/main.js";</script>
</body>""",
    )


def runtime_script(name: str, content: bytes) -> str:
    """A runtime file as a classic script, the one form that loads from anywhere.

    A fetch fails from a file on disk, and from a sandboxed frame unless the server sends CORS
    headers; a module or WebAssembly needs a MIME type that not every server knows.
    """
    return f'(self.fitwidgetsRuntime ??= {{}})[{json.dumps(name)}] = "{packed(content)}";\n'
