"""Runs one document and gathers all that its page will hold."""

import re
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from fitwidgets.export import libraries, licenses, page, runtime, runtime_folder
from fitwidgets.export.cells import Cell, Visibility
from fitwidgets.export.data import WORK_FOLDER, Offer, laid_out, needed
from fitwidgets.export.document import Document
from fitwidgets.export.excerpt import excerpt_of
from fitwidgets.export.prose import Prose
from fitwidgets.export.staleness import has_widget, stale_cells
from fitwidgets.export.stills import Stills
from fitwidgets.export.trial_run import trial_run


@dataclass(frozen=True)
class Options:
    offline: bool
    tag: str | None
    show_code: bool | None
    is_course: bool
    progress: runtime.Progress


class Draft:
    """A page that lacks only its stills and its links to the rest of a course.

    `pages` maps the notebooks exported with it to their pages. `files` are the data files and
    pictures in it, and `notes` what the teacher should know.
    """

    def __init__(
        self, document: Document, offer: Offer, pages: Mapping[str, str], options: Options
    ) -> None:
        if options.tag is not None:
            document = excerpt_of(document, options.tag, offer.files)
        self._document, self._options = document, options
        self._bare = document.is_script or options.tag is not None
        data = self._run(offer)
        self._outputs = self._trial.snapshot["outputs"]
        if document.is_script and not has_widget(self._outputs["1"]):
            raise ValueError(
                f"{document.path.name} shows no widget. End it with one: fw.FunnelLab()"
            )

        prose = Prose(document, pages, offer.files, options.offline)
        self._prose = {
            cell.number: prose.render(cell) for cell in document.cells if not cell.is_code
        }
        self.title = prose.title or options.tag or document.path.stem
        self.question, self.language = prose.question, document.language
        self.files = list(dict.fromkeys([*data, *prose.files]))
        self.notes = [*self._cell_notes(), *dict.fromkeys(prose.notes)]
        self._stale = stale_cells(document, self._trial)
        self._notices = list(licenses.own_notices())
        self.widget_modules: list[str] = []
        self._parcels = {"picture": self._picture(), **self._program(data)}

    def html(self, stills: Stills | None, above: str = "", below: str = "") -> str:
        """The page. Without `stills` it is the one to take them from, and starts no Python."""
        cells = [self._cell(cell, stills or Stills()) for cell in self._document.cells]
        return page.live_page(
            self.title,
            self.language,
            "\n".join(filter(None, [above, *cells, below])),
            bare=self._bare,
            parcels=self._parcels if stills else {"picture": self._parcels["picture"]},
            notices=licenses.as_text(self._notices),
        )

    def _run(self, offer: Offer) -> dict[str, bytes]:
        """Run the cells twice, to see which of them vary. Returns the data that they need."""
        document = self._document
        wanted = set() if self._options.is_course else set(offer.named)
        if wanted != offer.files.keys():
            wanted |= needed(offer.files, document, trial_run(document, offer.files).opened)
        data = {name: content for name, content in offer.files.items() if name in wanted}
        with ThreadPoolExecutor(2) as pool:
            first, second = pool.map(trial_run, [document] * 2, [data] * 2)
        self._trial = first
        self._varying = [
            one for one in document.code if first.appearance(one) != second.appearance(one)
        ]
        return data

    def _cell_notes(self) -> list[str]:
        cells = self._document.cells
        unseen = [one.number for one in cells if one.runs and one.input == one.output == "removed"]
        notes = {
            "Left out solutions and removed parts, from cells": self._document.withheld,
            "It also holds code from cells": unseen,
            "Labelled as new at each opening (use a seed to fix them), cells": self._varying,
        }
        return [f"{text}: {', '.join(map(str, found))}" for text, found in notes.items() if found]

    def _cell(self, cell: Cell, stills: Stills) -> str:
        if not cell.is_code:
            return page.prose_cell(cell, self._prose[cell.number])
        code: Visibility = cell.input
        show_code = self._options.show_code
        if show_code is False or (show_code is None and self._bare):
            code = "removed"
        elif show_code is None and code == "shown" and cell.runs:
            code = "folded"
        name = str(cell.number)
        if code == cell.output == "removed":
            return ""
        outputs, still = self._outputs.get(name, []), stills.cells.get(name)
        staleness = self._stale.get(cell.number)
        return page.code_cell(cell, code, outputs, still, staleness, name in self._varying)

    def _picture(self) -> str:
        """The parcel that draws the widgets before Python is up."""
        snapshot = self._trial.snapshot
        words = set(re.findall(r"\w+", "\n".join(self._document.code.values())))
        only_labs = libraries.shows_only_labs(self._trial, words)
        bundles = {} if only_labs else libraries.front_ends(self._trial)
        self._notices += licenses.bundle_notices(bundles)
        plain = {}
        for name, model in snapshot["models"].items() if self._options.offline else ():
            index = model["texts"].get("_esm")
            if source := model["state"].get("_esm") if index is None else snapshot["texts"][index]:
                self.widget_modules.append(source)
                plain[name] = runtime_folder.module_address(source)
        front_ends = {name: path.read_text("utf-8") for name, path in bundles.items()}
        return page.packed_json({"snapshot": snapshot, "frontEnds": front_ends, "plain": plain})

    def _program(self, data: dict[str, bytes]) -> dict[str, str]:
        """The parcels that start Python: its cells, and its file system."""
        site = libraries.python_files(self._trial) | self._workbook_reader()
        for distribution in libraries.distributions(self._trial):
            self._notices += licenses.license_files(distribution)
        where = f"See {runtime_folder.NOTICES}." if self._options.offline else f"From {runtime.CDN}"
        self._notices.append(("Pyodide (MPL-2.0), Python (PSF) and numpy (BSD)", where))
        tree = {f"site/{name}": content for name, content in site.items()} | laid_out(data)
        program = {
            "session": self._document.program,
            "folder": WORK_FOLDER,
            "worker": page.script("worker.js"),
            "sizes": [(path, len(content)) for path, content in tree.items()],
            **runtime_folder.addresses(self._options.offline),
        }
        return {"program": page.packed_json(program), "files": page.packed(b"".join(tree.values()))}

    def _workbook_reader(self) -> dict[str, bytes]:
        has_read_one = any(path.parent.name == "python_calamine" for path in self._trial.loaded)
        if not (has_read_one or self._trial.takes_workbooks):
            return {}
        try:
            wheel = runtime.local_wheel(runtime.WORKBOOK_WHEEL, self._options.progress)
        except OSError as error:
            if has_read_one:
                raise
            self.notes.append(f"It opens CSV but not xlsx files: {str(error).splitlines()[0]}")
            return {}
        self._notices += licenses.wheel_notices(wheel)
        return libraries.wheel_files(wheel)
