"""Writes the HTML of a page, and of a course's index."""

import gzip
import json
import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from html import escape
from importlib.resources import files
from typing import Any
from urllib.parse import quote

from fitwidgets.export.cells import Cell, Visibility
from fitwidgets.export.prose import highlighted
from fitwidgets.export.staleness import Staleness, has_widget
from fitwidgets.export.stills import Still

_WEB = files("fitwidgets.export") / "web"
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([^"]+)";\n', re.MULTILINE)
_NO_SCRIPTS = (
    "The widgets here are still pictures, because scripts cannot run: the site or your browser "
    "blocks them. Save this page and open it from your own computer, or allow JavaScript."
)


@dataclass(frozen=True)
class Card:
    """A lesson on the index."""

    address: str
    title: str
    question: str | None
    picture: Still | None
    language: str


@cache
def script(entry: str) -> str:
    """A module with all that it imports, as one text: a policy may allow only inline scripts."""
    sources: dict[str, str] = {}

    def include(name: str) -> None:
        if name not in sources:
            source = (_WEB / name).read_text("utf-8")
            for sibling in _IMPORT.findall(source):
                include(sibling)
            sources[name] = re.sub(r"(?m)^export ", "", _IMPORT.sub("", source))

    include(entry)
    return "\n".join(sources.values())


def packed(content: bytes) -> str:
    """Gzip, then base64: small, and inert wherever it is put in a page."""
    return b64encode(gzip.compress(content, compresslevel=6, mtime=0)).decode()


def packed_json(value: Any) -> str:
    return packed(json.dumps(value, separators=(",", ":")).encode())


def _shell(title: str, language: str, body: str) -> str:
    return f"""<!doctype html>
<html lang="{language}">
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


def contents_link(address: str) -> str:
    return f'<nav lang="en"><a href="{quote(address)}">← Contents</a></nav>'


def next_link(address: str, title: str) -> str:
    return f'<nav aria-label="Next lesson"><a href="{quote(address)}">{escape(title)} →</a></nav>'


def index_page(title: str, cards: Sequence[Card]) -> str:
    items = "\n".join(
        f'<li lang="{card.language}">'
        + (f'<img src="{card.picture.address}" alt="">' if card.picture else "")
        + f'<h2><a href="{quote(card.address)}">{escape(card.title)}</a></h2>'
        + (f"<p>{escape(card.question)}</p>" if card.question else "")
        + '<p class="page-progress" lang="en"></p></li>'
        for card in cards
    )
    listing = f'<h1>{escape(title)}</h1>\n<ul class="page-index">\n{items}\n</ul>'
    scripts = f'<script type="module">\n{script("index.js")}</script>'
    return _shell(
        title, cards[0].language, f"<body>\n<main>\n{listing}\n</main>\n{scripts}\n</body>"
    )


def _within(visibility: Visibility, summary: str, content: str) -> str:
    if visibility == "folded":
        return (
            f'<details class="page-fold"><summary lang="en">{summary}</summary>{content}</details>'
        )
    return content if visibility == "shown" else ""


def prose_cell(cell: Cell, rendered: str) -> str:
    return _within(
        cell.input, "Hidden text", f'<div class="page-prose" dir="auto">{rendered}</div>'
    )


def code_cell(
    cell: Cell,
    code: Visibility,
    outputs: list[dict[str, Any]],
    still: Still | None,
    staleness: Staleness | None,
    varies: bool,
) -> str:
    """A cell's code and the place for its output, with what the reader must know about that."""
    source = f'<pre class="page-code"><code>{highlighted(cell.source)}</code></pre>'
    notes = ""
    if staleness == "rerun":
        notes = f'<button type="button" data-run="{cell.number}" disabled>Run again</button> '
    if staleness:
        notes += "<span>Printed when the page opened. It does not follow your changes.</span> "
    if varies:
        notes += "<em>The values here are new each time the page opens.</em>"
    shown = ""
    if cell.runs:
        holds = " data-widgets" if has_widget(outputs) else ""
        shown = f'<div class="page-outputs" data-cell="{cell.number}"{holds}></div>'
    if outputs:
        shown = f'<div class="page-still">{_without_scripts(outputs, still)}</div>{shown}'
    if notes:
        shown += f'<p class="page-note" lang="en">{notes}</p>'
    output = _within(cell.output, "Output", shown) if outputs else shown
    return f'<div class="page-cell">{_within(code, "Code", source)}{output}</div>'


def _without_scripts(outputs: list[dict[str, Any]], still: Still | None) -> str:
    if still:
        return f'<img src="{still.address}" alt="{escape(still.description)}">'
    texts = [output.get("text") or output.get("data", {}).get("text/plain") for output in outputs]
    return "".join(
        f'<pre class="page-stdout">{escape(text or "(This needs scripts to be drawn.)")}</pre>'
        for text in texts
    )


def live_page(
    title: str, language: str, content: str, *, bare: bool, parcels: Mapping[str, str], notices: str
) -> str:
    """A page of `content`, with what draws its widgets at once and what then brings them to life.

    `bare` drops the margins of a lesson. `parcels` are packed, by name: see web/parcels.js.
    """
    stored = "\n".join(
        f'<script type="text/plain" data-parcel="{name}">{text}</script>'
        for name, text in parcels.items()
    )
    warning = _NO_SCRIPTS if "data-widgets" in content else ""
    return _shell(
        title,
        language,
        f"""<body{' class="page-bare"' if bare else ""}>
<div class="page-status" role="status" data-tone="problem" lang="en">{warning}</div>
<script>
{script("opening.js")}</script>
<main>
{content}
</main>
<footer lang="en"><details class="page-fold"><summary>Licences</summary>
<pre>{escape(notices, quote=False)}</pre></details></footer>
{stored}
<script type="module">
{script("main.js")}</script>
</body>""",
    )
