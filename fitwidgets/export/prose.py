"""Renders a notebook's Markdown and code as HTML, as safely as Jupyter does."""

import html
import mimetypes
import posixpath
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

from fitwidgets.export.cells import Cell
from fitwidgets.export.document import Document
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
    "iframe": {"src", "width", "height", "allowfullscreen"},
    "video": {"src", "width", "height", "controls", "loop", "muted"},
    "audio": {"src", "controls", "loop"},
    "source": {"src", "type"},
    "*": {"class", "id", "lang", "style", "title"},
}
_FRAME = {"sandbox": "allow-scripts allow-same-origin allow-popups allow-forms", "loading": "lazy"}
_EMBED = re.compile(r"<(iframe|video|audio)\b.*?</\1>", re.DOTALL)
_QUESTION = re.compile(r"(?:^|(?<=[.!:] ))(?:(?![.!:] )[^?？])+[?？]")
_HOW_TO_RUN = re.compile(r"\bRun [^.]*Shift ?[+-] ?Enter[^.]*\. ?")


def highlighted(code: str) -> str:
    return highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))


class Prose:
    """Renders one document's Markdown cells, and notes its title and the files it took in.

    For links, `pages` maps the notebooks exported with it to their pages, and `data` holds the
    files offered with --data.
    """

    def __init__(
        self, document: Document, pages: Mapping[str, str], data: Mapping[str, bytes], offline: bool
    ) -> None:
        self._document, self._pages, self._data, self._offline = document, pages, data, offline
        self._parser = markdown()
        self._anchors: set[str] = set()
        self._downloads: dict[str, str] = {}
        self.title: str | None = None
        self.question: str | None = None
        self.files: list[str] = []
        self.notes: list[str] = []  # what the teacher should know

    def render(self, cell: Cell) -> str:
        # nh3 swallows a filter's exception, so faults are kept and raised afterwards.
        faults: list[Exception] = []

        def rewrite(tag: str, attribute: str, value: str) -> str | None:
            try:
                if attribute == "src":
                    return self._picture(value, cell) if tag == "img" else self._embed(tag, value)
                if attribute == "style" and re.search(r"url\(|image-set\(|\\", value, re.I):
                    return None
                return self._link(value) if attribute == "href" else value
            except (ValueError, OSError) as fault:
                faults.append(fault)
                return None

        try:
            page = nh3.clean(
                self._with_anchors(cell),
                tags=nh3.ALLOWED_TAGS | {*_MATH_TAGS.split(), "iframe", "video", "audio", "source"},
                set_tag_attribute_values={"iframe": _FRAME},
                attributes=_ATTRIBUTES,
                attribute_filter=rewrite,
                url_schemes={"http", "https", "mailto", "data", "attachment"},
            )
            if faults:
                raise faults[0]
        except (ValueError, OSError) as fault:
            raise ValueError(f"{self._document.place(cell.number)}: {fault}") from fault
        if self._offline:
            page = _EMBED.sub(self._as_link, page)
        for address, name in self._downloads.items():
            page = page.replace(
                f'href="{address}"', f'download="{html.escape(name)}" href="{address}"'
            )
        self._downloads.clear()
        # A wide formula scrolls, so the keyboard must be able to reach it.
        page = page.replace('<math display="block"', '<math tabindex="0" display="block"')
        # Other sites seldom agree to open inside a course system's frame.
        return page.replace('<a href="http', '<a target="_blank" href="http')

    def _with_anchors(self, cell: Cell) -> str:
        """Render, naming each heading as Jupyter does so that `#My-heading` links work."""
        references: dict[str, object] = {}
        tokens = self._parser.parse(cell.source, references)
        for opening, inline in pairwise(tokens):
            words = [part for part in inline.children or () if part.type != "html_inline"]
            for part in words:
                if part.type == "text" and (advice := _HOW_TO_RUN.search(part.content)):
                    self.notes.append(f"Left out, as a page runs by itself: {advice[0].strip()}")
                    part.content = _HOW_TO_RUN.sub("", part.content)
            text = "".join(" " if part.type == "softbreak" else part.content for part in words)
            is_open = cell.input == "shown"
            if is_open and opening.tag != "h1" and (question := _QUESTION.search(text)):
                self.question = self.question or question[0].strip()
            if opening.type == "heading_open":
                if opening.tag == "h1" and is_open:
                    self.title = self.title or text
                if (anchor := text.replace(" ", "-")) not in self._anchors:
                    self._anchors.add(anchor)
                    opening.attrSet("id", anchor)
        return str(self._parser.renderer.render(tokens, self._parser.options, references))

    def _link(self, address: str) -> str | None:
        parts = urlsplit(address)
        if parts.scheme in ("data", "attachment"):
            return None
        if parts.scheme or parts.netloc or not parts.path or parts.path.startswith("/"):
            return address
        name = posixpath.normpath(unquote(parts.path))
        if name in self._pages:
            return parts._replace(path=quote(self._pages[name])).geturl()
        if name.lower().endswith(".ipynb"):
            self.notes.append(
                f"The link to {name} is plain text, as that was not exported with it."
            )
            return None
        if content := self._file(name):
            self._downloads[content] = posixpath.basename(name)
        return content or address

    def _file(self, name: str) -> str | None:
        """A file from --data, as an address that holds it."""
        if name not in self._data:
            if name not in self._pages.values():
                self.notes.append(
                    f"It links to {name}: upload that beside it, or add it to --data."
                )
            return None
        self.files.append(name)
        kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
        return f"data:{kind};base64,{b64encode(self._data[name]).decode()}"

    def _embed(self, tag: str, address: str) -> str | None:
        parts = urlsplit(address)
        if parts.netloc or parts.scheme:
            return address if parts.scheme in ("", "http", "https") else None
        name = posixpath.normpath(unquote(parts.path))
        if tag != "iframe":
            return self._file(name) or address
        self.notes.append(f"It shows {name} in a frame: upload that beside it.")
        return address

    def _as_link(self, embed: re.Match[str]) -> str:
        """An offline page contacts no other host until the reader asks."""
        address = re.search(r' src="((?:https?:)?//[^"]*)"', embed[0], re.IGNORECASE)
        if address is None:
            return embed[0]
        self.notes.append(f"Made a link, as it is on another host: {html.unescape(address[1])}")
        return f'<a href="{address[1]}">{address[1].replace("<", "&lt;")}</a>'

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
            self.notes.append(f"Left out, as it is on another host: {address}")
            return None
        path = self._document.path.parent / name
        kind = _PICTURES.get(Path(name).suffix.lower().removeprefix("."))
        if kind is None or not path.is_file():
            raise ValueError(f"there is no picture {name} ({', '.join(_PICTURES)})")
        if path.stat().st_size > MAX_PICTURE_BYTES:
            raise ValueError(f"the picture {name} is over {MAX_PICTURE_BYTES // 10**6} MB")
        self.files.append(name)
        return f"data:image/{kind};base64,{b64encode(path.read_bytes()).decode()}"
