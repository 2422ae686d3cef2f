"""Makes the pages of an export and puts them in place."""

import re
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from fitwidgets.export import destination, page, runtime, runtime_folder, stills
from fitwidgets.export.data import read_data
from fitwidgets.export.destination import INDEX
from fitwidgets.export.document import read_documents
from fitwidgets.export.draft import Draft, Options


@dataclass(frozen=True)
class Export:
    entry: Path  # the file to open
    title: str
    pages: dict[str, Draft]  # by file name
    heights: dict[int, int] | None  # of the entry, by its width; None if there was no browser
    unused_data: list[str]
    private_data: list[str]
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
    folder = destination.Folder(output, source, cell) if is_course or offline else None
    if folder is None:
        destination.check_file(output)
    if cell is not None and (is_course or documents[0].is_script):
        raise ValueError("--cell picks a cell from one notebook, not from a folder or a script")
    offer = read_data(data, documents)
    runtime_files = runtime.local_runtime(progress) if offline else {}

    options = Options(offline, cell, show_code, is_course, progress)
    # A lone page's links to itself need no file name, which is not settled yet.
    names = {one.path.name: f"{one.path.stem}.html" if is_course else "" for one in documents}
    drafts = {}
    for document in documents:
        progress(f"Running {document.path.name}")
        drafts[names[document.path.name]] = Draft(document, offer, names, options)

    if is_course:
        name = source.resolve().name
        title = drafts[INDEX].title if INDEX in drafts else name.capitalize()
        name += "-index"
    else:
        name = re.sub(r"[\\/:]", "-", "-".join(filter(None, (source.stem, cell))))
        title = drafts[""].title
    entry = folder.front_page(title, f"{name}.html") if folder else output.name
    if not is_course:
        drafts = {entry: drafts[""]}
    elif INDEX in drafts:
        entry = INDEX

    progress("Taking pictures")
    with ThreadPoolExecutor(1) as thread:  # for the camera
        texts, heights = thread.submit(_finished, drafts, entry, title).result()
    contents = {name: text.encode() for name, text in texts.items()}
    if offline:
        modules = [module for draft in drafts.values() for module in draft.widget_modules]
        contents |= runtime_folder.contents(runtime_files, modules)
    removed = []
    if folder:
        removed = folder.write(contents)
    else:
        destination.write_file(output, contents[entry])
    unused = [name for name in offer.files if all(name not in one.files for one in drafts.values())]
    place = output / entry if folder else output
    return Export(place, title, drafts, heights, unused, offer.private, removed)


def _finished(
    drafts: Mapping[str, Draft], entry: str, title: str
) -> tuple[dict[str, str], dict[int, int] | None]:
    """The HTML of each page, an index if `entry` is none of them, and the entry's heights."""
    lessons = [name for name in drafts if name != entry]
    following = dict(pairwise(lessons))
    texts, cards = {}, []
    heights = None
    with stills.Camera() as camera:
        for name, draft in drafts.items():
            taken = camera.stills(draft.html(None), with_cover=name != entry)
            if name == entry:
                texts[name], heights = draft.html(taken), camera.heights()
                continue
            later = following.get(name)
            below = page.next_link(later, drafts[later].title) if later else ""
            texts[name] = draft.html(taken, page.contents_link(entry), below)
            cards.append(page.Card(name, draft.title, draft.question, taken.cover, draft.language))
        if entry not in texts:
            texts[entry] = page.index_page(title, cards)
            camera.show(texts[entry])
            heights = camera.heights()
    return texts, heights
