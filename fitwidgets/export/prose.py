"""Renders a notebook's Markdown and code as HTML, as safely as Jupyter does."""

import re
from base64 import b64encode
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import nh3
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from fitwidgets.export.document import Cell, Document
from fitwidgets.export.kernel.markup import markdown

MAX_PICTURE_BYTES = 20_000_000

_PICTURES = {"png": "png", "jpg": "jpeg", "jpeg": "jpeg", "gif": "gif", "webp": "webp"}
_PICTURES["svg"] = "svg+xml"
_MATH_TAGS = """math menclose mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot
    mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"""
_MATH_ATTRIBUTES = """accent columnalign depth display displaystyle fence form height largeop
    linethickness lspace mathcolor mathsize mathvariant maxsize minsize movablelimits notation
    rspace scriptlevel stretchy width"""
_ATTRIBUTES = {
    **nh3.ALLOWED_ATTRIBUTES,
    **{tag: set(_MATH_ATTRIBUTES.split()) for tag in _MATH_TAGS.split()},
    "details": {"open"},
    "*": {"class", "id", "lang", "style", "title"},
}


def highlighted(code: str) -> str:
    return highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))


class Prose:
    """Renders one document's Markdown cells, and notes its title and the pictures it took in.

    `pages` maps the notebooks exported with it to their pages, for links between them.
    """

    def __init__(self, document: Document, pages: Mapping[str, str], offline: bool) -> None:
        self._document, self._pages, self._offline = document, pages, offline
        self._parser = markdown()
        self._anchors: set[str] = set()
        self.title: str | None = None
        self.pictures: list[str] = []
        self.left_out: list[str] = []

    def render(self, cell: Cell) -> str:
        # nh3 swallows a filter's exception, so faults are kept and raised afterwards.
        faults: list[Exception] = []

        def rewrite(tag: str, attribute: str, value: str) -> str | None:
            try:
                if attribute == "src":
                    return self._picture(value, cell)
                if attribute == "style" and re.search(r"url\(|image-set\(|\\", value, re.I):
                    return None
                return self._link(value) if attribute == "href" else value
            except (ValueError, OSError) as fault:
                faults.append(fault)
                return None

        try:
            page = nh3.clean(
                self._with_anchors(cell.source),
                tags=nh3.ALLOWED_TAGS | set(_MATH_TAGS.split()),
                attributes=_ATTRIBUTES,
                attribute_filter=rewrite,
                url_schemes={"http", "https", "mailto", "data", "attachment"},
            )
            if faults:
                raise faults[0]
        except (ValueError, OSError) as fault:
            raise ValueError(f"{self._document.place(cell.number)}: {fault}") from fault
        # A wide formula scrolls, so the keyboard must be able to reach it.
        page = page.replace('<math display="block"', '<math tabindex="0" display="block"')
        # Other sites seldom agree to open inside a course system's frame.
        return page.replace('<a href="http', '<a target="_blank" href="http')

    def _with_anchors(self, source: str) -> str:
        """Render, naming each heading as Jupyter does so that `#My-heading` links work."""
        references: dict[str, object] = {}
        tokens = self._parser.parse(source, references)
        for opening, inline in pairwise(tokens):
            if opening.type == "heading_open":
                words = [part for part in inline.children or () if part.type != "html_inline"]
                text = "".join(part.content for part in words)
                if opening.tag == "h1":
                    self.title = self.title or text
                if (anchor := text.replace(" ", "-")) not in self._anchors:
                    self._anchors.add(anchor)
                    opening.attrSet("id", anchor)
        return str(self._parser.renderer.render(tokens, self._parser.options, references))

    def _link(self, address: str) -> str | None:
        parts = urlsplit(address)
        if parts.scheme in ("data", "attachment"):
            return None
        if parts.scheme or parts.netloc or not parts.path.lower().endswith(".ipynb"):
            return address
        page = self._pages.get(unquote(parts.path).removeprefix("./"))
        return page and parts._replace(path=quote(page)).geturl()

    def _picture(self, address: str, cell: Cell) -> str | None:
        parts = urlsplit(address)
        name = unquote(parts.path)
        if parts.scheme == "data":
            return address
        if parts.scheme == "attachment":
            for mime, content in cell.attachments.get(name, {}).items():
                return f"data:{mime};base64,{''.join(content)}"
            raise ValueError(f"the picture {name} is not attached")
        if parts.netloc:
            if not self._offline:
                return address
            self.left_out.append(address)
            return None
        path = self._document.path.parent / name
        kind = _PICTURES.get(Path(name).suffix.lower().removeprefix("."))
        if kind is None or not path.is_file():
            raise ValueError(f"there is no picture {name} ({', '.join(_PICTURES)})")
        if path.stat().st_size > MAX_PICTURE_BYTES:
            raise ValueError(f"the picture {name} is over {MAX_PICTURE_BYTES // 10**6} MB")
        self.pictures.append(name)
        return f"data:image/{kind};base64,{b64encode(path.read_bytes()).decode()}"
