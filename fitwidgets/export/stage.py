"""The rehearsal's own process. Its argument is a scratch folder.

It reads `cells.json` there, runs the cells in the current folder and writes `result.json`.
"""

import json
import sys
from pathlib import Path
from typing import Any

from fitwidgets.export.imports import load_later_needs, unmet_import
from fitwidgets.export.limits import ImportGate, confine


def _import_failure(source: str | bytes, load: bool, **place: str) -> dict[str, Any] | None:
    unmet = unmet_import(source, load)
    return {**place, "line": unmet[0], "cause": unmet[1]} if unmet else None


def perform(scratch: Path, cells: dict[str, str]) -> dict[str, Any]:
    gate = ImportGate()
    gate.install()
    confine(scratch)
    sys.path.insert(0, str(Path.cwd()))
    from fitwidgets.export.kernel.session import Session

    session = Session(cells)
    for cell, source in cells.items():
        (scratch / "running").write_text(cell)
        if failure := _import_failure(source, load=False, cell=cell) or session.run(cell):
            return {"failure": failure}
    snapshot = session.snapshot(only_shown=True)

    for cell, source in cells.items():
        if failure := _import_failure(source, load=True, cell=cell):
            return {"failure": failure}
    helpers = {path.name: path.read_bytes() for path in _loaded() if path.is_relative_to(scratch)}
    for name, content in helpers.items():
        if failure := _import_failure(content, load=True, file=name):
            return {"failure": failure}
    load_later_needs("\n".join([*cells.values(), *(h.decode("latin-1") for h in helpers.values())]))
    packages = {name: place for name, place in gate.admitted.items() if name in sys.modules}
    return {"snapshot": snapshot, "packages": packages, "loaded": list(map(str, _loaded()))}


def _loaded() -> list[Path]:
    files = [getattr(module, "__file__", None) for module in list(sys.modules.values())]
    return [Path(file) for file in files if file]


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    outcome = perform(folder, json.loads((folder / "cells.json").read_bytes()))
    (folder / "result.json").write_text(json.dumps(outcome))
