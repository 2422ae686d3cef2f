"""The trial run's own process. Its argument is a scratch folder.

It reads `program.json` there, runs the cells in the current folder and writes `result.json`.
"""

import asyncio
import json
import re
import sys
from pathlib import Path
from typing import Any

from fitwidgets.export.changeable import changeable_names
from fitwidgets.export.confinement import ImportGate, confine
from fitwidgets.export.imports import load_later_needs, unmet_import

# A view that offers to open the reader's file says so in its scene.
_TAKES_FILES = re.compile(r'takes_files\\*": ?true')


def _import_failure(source: str | bytes, load: bool, **place: str) -> dict[str, Any] | None:
    unmet = unmet_import(source, load)
    return {**place, "line": unmet[0], "cause": unmet[1]} if unmet else None


async def run(scratch: Path, cells: dict[str, str], muted: dict[str, list[str]]) -> dict[str, Any]:
    """A coroutine, since cells have a running event loop in a notebook and in a page."""
    gate = ImportGate()
    gate.install()
    opened = confine(scratch)
    sys.path.insert(0, str(Path.cwd()))
    from fitwidgets.export.kernel.session import Session

    session = Session(cells, muted, stored={}, send=lambda messages: None)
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
    code = "\n".join([*cells.values(), *(helper.decode("latin-1") for helper in helpers.values())])
    words = set(re.findall(r"\w+", code))
    # By name too, since upload=True can take effect later, as after a prediction.
    takes_files = "upload" in words or words >= {"FileUpload", "read_table"}
    takes_files |= bool(_TAKES_FILES.search(snapshot))
    load_later_needs(words, takes_files or bool(words & {"read_table", "csv", "tsv"}))
    return {
        "snapshot": snapshot,
        "packages": {name: place for name, place in gate.admitted.items() if name in sys.modules},
        "loaded": list(map(str, _loaded())),
        "opened": [path.relative_to(scratch).as_posix() for path in opened],
        "changeable": changeable_names(vars(sys.modules["__main__"]), code),
        "takes_workbooks": takes_files or "xlsx" in words,
    }


def _loaded() -> list[Path]:
    files = [getattr(module, "__file__", None) for module in list(sys.modules.values())]
    return [Path(file) for file in files if file]


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    program = json.loads((folder / "program.json").read_bytes())
    # Not asyncio.run, which starts a thread as it closes.
    outcome = asyncio.new_event_loop().run_until_complete(run(folder, **program))
    (folder / "result.json").write_text(json.dumps(outcome))
