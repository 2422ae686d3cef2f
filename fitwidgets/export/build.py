"""Makes the pages of an export and puts them in place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fitwidgets.export import destination, libraries, page, runtime
from fitwidgets.export.data import WORK_FOLDER, laid_out, mentioned, read_data
from fitwidgets.export.document import Document, read_documents
from fitwidgets.export.excerpt import rehearse_excerpt
from fitwidgets.export.kernel import wire
from fitwidgets.export.kernel.formats import WIDGET
from fitwidgets.export.prose import Prose
from fitwidgets.export.rehearsal import Rehearsal, rehearse

INDEX = "index.html"
_RUNTIME_FOLDER = f"runtime/pyodide-{runtime.PYODIDE}"


@dataclass(frozen=True)
class Page:
    title: str
    html: str = field(repr=False)
    files: list[str]  # the data files and pictures in it
    set_up: list[int]  # the cells that lent code to a tagged cell
    left_out: list[str]  # pictures on other hosts, in an offline page


@dataclass(frozen=True)
class Export:
    entry: Path  # the file to open
    title: str
    pages: dict[str, Page]  # by file name
    unused_data: list[str]
    removed: list[str]


def export(
    source: Path,
    output: Path,
    *,
    offline: bool = False,
    cell: str | None = None,
    show_code: bool | None = None,
    data: Sequence[Path] = (),
    progress: runtime.Progress = lambda step: None,
) -> Export:
    """Export a notebook, a script or a folder of notebooks. A failure writes nothing."""
    documents = read_documents(source)
    is_course = source.is_dir()
    is_folder = is_course or offline
    (destination.check_folder if is_folder else destination.check_file)(output)
    if cell is not None and (is_course or documents[0].is_script):
        raise ValueError("--cell picks a cell from one notebook, not from a folder or a script")
    named = read_data(data, documents[0].path.parent, _code_of(*documents))
    runtime_files = runtime.local_runtime(progress) if offline else {}

    single = INDEX if offline else output.name
    names = {one.path.name: f"{one.path.stem}.html" if is_course else single for one in documents}
    pages = {}
    for document in documents:
        progress(f"Running {document.path.name}")
        own = mentioned(named, _code_of(document)) if is_course else named
        name = names[document.path.name]
        has_index = is_course and name != INDEX
        pages[name] = _page(document, own, names, offline, cell, show_code, has_index)

    contents = {name: made.html for name, made in pages.items()}
    entry = INDEX if is_folder else output.name
    title = pages[entry].title if entry in pages else source.resolve().name.capitalize()
    if entry not in pages:
        contents[INDEX] = page.index_page(title, {name: made.title for name, made in pages.items()})
    for name, path in runtime_files.items():
        contents[_runtime_address(name)] = page.runtime_script(name, path.read_bytes())

    removed = []
    if is_folder:
        removed = destination.write_folder(output, contents)
    else:
        destination.write_file(output, contents[entry])
    unused = [name for name in named if all(name not in made.files for made in pages.values())]
    return Export(output / entry if is_folder else output, title, pages, unused, removed)


def _code_of(*documents: Document) -> str:
    return "\n".join(source for document in documents for source in document.code.values())


def _runtime_address(name: str) -> str:
    # One dot only: some servers read every suffix of a name as a type or an encoding.
    return f"{_RUNTIME_FOLDER}/{name.replace('.', '-')}.js"


def _runtime_addresses(offline: bool) -> dict[str, str]:
    if offline:
        names = (*runtime.CORE_FILES, runtime.PIP_NUMPY_WHEEL)
        return {name: _runtime_address(name) for name in names}
    return {name: runtime.CDN + name for name in (*runtime.CORE_FILES, runtime.CDN_NUMPY_WHEEL)}


def _page(
    document: Document,
    data: dict[str, bytes],
    names: Mapping[str, str],
    offline: bool,
    tag: str | None,
    show_code: bool | None,
    has_index: bool,
) -> Page:
    if tag is None:
        rehearsal, shown = rehearse(document, data), document.cells
    else:
        document, rehearsal = rehearse_excerpt(document, tag, data)
        shown = document.cells[-1:]
    snapshot = _only_from(rehearsal, [str(cell.number) for cell in shown])
    if document.is_script and not any(
        WIDGET in o.get("data", ()) for o in snapshot["outputs"]["1"]
    ):
        raise ValueError(f"{document.path.name} shows no widget. End it with one: fw.FunnelLab()")

    bare = document.is_script or tag is not None
    show_code = not bare if show_code is None else show_code
    prose = Prose(document, names, offline)
    parts = [f"<nav>{page.link(INDEX, '← Contents')}</nav>"] if has_index else []
    for cell in shown:
        if cell.is_code:
            parts.append(page.code_cell(cell, snapshot["outputs"][str(cell.number)], show_code))
        else:
            parts.append(f'<div class="page-prose">{prose.render(cell)}</div>')

    tree = {f"site/{name}": file for name, file in libraries.python_files(rehearsal).items()}
    tree |= laid_out(data)
    title = prose.title or tag or document.path.stem
    html = page.live_page(
        title,
        "\n".join(parts),
        bare=bare,
        picture={"snapshot": snapshot, "frontEnds": libraries.front_ends(rehearsal)},
        program={
            "cells": document.code,
            "folder": WORK_FOLDER,
            "runtime": _runtime_addresses(offline),
        },
        tree=tree,
    )
    set_up = [cell.number for cell in document.cells if cell not in shown]
    return Page(title, html, [*data, *dict.fromkeys(prose.pictures)], set_up, prose.left_out)


def _only_from(rehearsal: Rehearsal, cells: list[str]) -> dict[str, Any]:
    """The snapshot without anything that other cells displayed."""
    whole = rehearsal.snapshot
    outputs = {cell: shown for cell, shown in whole["outputs"].items() if cell in cells}
    models = wire.shown_models(outputs, whole["models"])
    used = {index for model in models.values() for index in model["texts"].values()}
    texts = [text if index in used else "" for index, text in enumerate(whole["texts"])]
    return {"outputs": outputs, "models": models, "texts": texts}
