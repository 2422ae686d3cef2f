"""Reads a notebook or script into the cells of a page."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from importlib.util import decode_source
from pathlib import Path
from typing import Any

import nbformat

from fitwidgets.export.cells import Cell, cut_solutions, marks_of, option_marks, without_options
from fitwidgets.export.statements import idle_cells

MAX_SOURCE_BYTES = 100_000_000

_FRONT_MATTER = re.compile(r"---\n((?:[\w-]+:.*\n(?:[ \t-].*\n)*|\n)+)---\s*")
_LANGUAGE_TAG = re.compile(r"[a-z]{2,3}([-_][A-Za-z0-9]{2,8})*")


@dataclass(frozen=True)
class Document:
    path: Path
    cells: tuple[Cell, ...]
    language: str = "en"
    withheld: tuple[int, ...] = ()  # the cells left out, in whole or in part

    @property
    def is_script(self) -> bool:
        return self.path.suffix.lower() == ".py"

    @property
    def code(self) -> dict[str, str]:
        """The source of each cell that runs, by its number."""
        return {str(cell.number): cell.source for cell in self.cells if cell.runs}

    @property
    def program(self) -> dict[str, Any]:
        """The arguments of the Session that runs it."""
        muted = {str(cell.number): cell.muted for cell in self.cells if cell.muted}
        return {"cells": self.code, "muted": muted}

    def place(self, cell: int | str, line: int | None = None) -> str:
        """Where something is, in the words of an error message."""
        parts = [self.path.name, not self.is_script and f"cell {cell}", line and f"line {line}"]
        return ", ".join(part for part in parts if isinstance(part, str))


def read_documents(source: Path) -> list[Document]:
    """The notebook or script at `source`, or every notebook directly in that folder."""
    if not source.exists():
        raise ValueError(f"there is no file or folder {source}")
    if not source.is_dir():
        return [_read(source)]
    notebooks = [path for path in source.iterdir() if path.suffix.lower() == ".ipynb"]
    notebooks.sort(key=_natural_order)
    documents = [_read(path) for path in notebooks if not path.name.startswith(".")]
    if not documents:
        raise ValueError(f"{source} holds no notebook (.ipynb)")
    return documents


def _natural_order(path: Path) -> tuple[list[str | int], str]:
    """Week 2 before Week 10."""
    parts = re.split(r"(\d+)", path.stem.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name


def _read(path: Path) -> Document:
    if path.suffix.lower() not in (".ipynb", ".py"):
        raise ValueError(f"{path} is not a notebook (.ipynb), a script (.py) or a folder")
    if path.stat().st_size > MAX_SOURCE_BYTES:
        raise ValueError(f"{path} is over {MAX_SOURCE_BYTES // 10**6} MB; clear its outputs first")
    document = _for_readers(_script(path) if path.suffix.lower() == ".py" else _notebook(path))
    if not document.cells:
        raise ValueError(f"{path} has nothing to export")
    return document


def _script(path: Path) -> Document:
    try:
        return Document(path, (Cell(1, True, decode_source(path.read_bytes())),))
    except (SyntaxError, UnicodeDecodeError) as error:
        raise ValueError(f"Python cannot read {path}: save it as UTF-8 ({error})") from error


def _notebook(path: Path) -> Document:
    content = path.read_bytes()
    try:
        notebook = nbformat.reads(content, as_version=4)
        kernel = notebook.metadata.get("kernelspec", {}).get("language", "python")
        front = _FRONT_MATTER.fullmatch(notebook.cells[0].source) if notebook.cells else None
        settings = front[1].splitlines() if front else []
        cells = list(_cells(notebook.cells, option_marks(settings)))[1 if front else 0 :]
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a valid notebook: {error.__cause__ or error}") from error
    if not kernel.lower().startswith("python"):
        raise ValueError(f"{path} is a notebook in {kernel}, and a page runs only Python")
    return Document(path, tuple(cells), _language(notebook.metadata, settings))


def _cells(stored: list[Any], defaults: set[str]) -> Iterator[Cell]:
    """Every cell with its marks. `defaults` are those that the front matter gives all code."""
    collapsed_level = None
    for number, cell in enumerate(stored, 1):
        is_code, metadata = cell.cell_type == "code", cell.metadata
        marks = set(marks_of(cell.source, metadata, is_code))
        if is_code and not re.search(r"(?m)^# ?\| *(echo|output|eval|include): *true", cell.source):
            marks |= defaults
        if cell.cell_type == "raw":
            marks.add("raw")
        heading = re.match(r"\s*(#+) ", cell.source) if cell.cell_type == "markdown" else None
        if heading and collapsed_level and len(heading[1]) <= collapsed_level:
            collapsed_level = None
        if collapsed_level:
            marks.add("hide-cell")
        elif heading and any(
            map(metadata.get, ("jp-MarkdownHeadingCollapsed", "heading_collapsed"))
        ):
            collapsed_level = len(heading[1])
        source = without_options(cell.source) if is_code else cell.source
        tags = frozenset(metadata.get("tags", ()))
        yield Cell(number, is_code, source, tags, cell.get("attachments", {}), frozenset(marks))


def _language(metadata: Mapping[str, Any], settings: list[str]) -> str:
    named = [line[5:].strip(" \"'") for line in settings if line.startswith("lang:")]
    named += [str(metadata.get(key)) for key in ("lang", "language", "language_code", "locale")]
    return next((tag.replace("_", "-") for tag in named if _LANGUAGE_TAG.fullmatch(tag)), "en")


def _for_readers(document: Document) -> Document:
    """The document without its solutions, and without whatever else a page has no use for."""
    kept, withheld = [], set()
    opened_in = None
    for cell in document.cells:
        is_removed = "remove-cell" in cell.marks
        try:
            source, inside = cut_solutions(cell.source, cell.is_code, opened_in is not None)
        except ValueError as error:
            if not is_removed:
                raise ValueError(f"{document.place(cell.number)}: {error}") from None
            source, inside = "", opened_in is not None
        opened_in = (opened_in or cell.number) if inside else None
        if is_removed or source != cell.source:
            withheld.add(cell.number)
        if source.strip() and not is_removed and "raw" not in cell.marks:
            kept.append(replace(cell, source=source))
    if opened_in:
        raise ValueError(f"{document.place(opened_in)}: a solution begins here and has no end")
    idle = {cell.number for cell in idle_cells(kept)}
    cells = tuple(cell for cell in kept if cell.number not in idle)
    return replace(document, cells=cells, withheld=tuple(sorted(withheld | idle)))
