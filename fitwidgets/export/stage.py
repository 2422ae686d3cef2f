"""The rehearsal's own process: `python -m fitwidgets.export.stage SCRATCH`.

It reads SCRATCH/job.json, runs the cells in SCRATCH/files and writes SCRATCH/result.json.
"""

import json
import sys
from pathlib import Path
from typing import Any

from fitwidgets.export.imports import load_later_needs, unmet_import
from fitwidgets.export.limits import ImportGate, confine


def perform(scratch: Path, cells: dict[str, str], keep_going: bool) -> dict[str, Any]:
    gate = ImportGate()
    gate.install()
    confine(scratch)
    sys.path.insert(0, str(scratch / "files"))
    from fitwidgets.export.kernel.session import Session

    def check_imports(cell: str, source: str, load: bool) -> dict[str, Any] | None:
        unmet = unmet_import(source, load)
        return {"cell": cell, "line": unmet[0], "cause": unmet[1]} if unmet else None

    session = Session(cells)
    for cell, source in cells.items():
        (scratch / "running").write_text(cell)
        failure = check_imports(cell, source, load=False) or session.run(cell)
        if failure and not keep_going:
            return {"failure": failure}
    snapshot = session.snapshot(only_shown=True)

    helpers = {path.name: path.read_bytes() for path in (scratch / "files").rglob("*.py")}
    for cell, source in cells.items():
        if not keep_going and (failure := check_imports(cell, source, load=True)):
            return {"failure": failure}
    for name, content in helpers.items():
        if Path(name).stem in sys.modules and (unmet := unmet_import(content, load=True)):
            return {"failure": {"file": name, "line": unmet[0], "cause": unmet[1]}}
    load_later_needs("\n".join([*cells.values(), *map(repr, helpers.values())]))

    import IPython.lib.pretty  # noqa: F401  (any cell may be run again and show plain text)

    loaded = [getattr(module, "__file__", None) for module in list(sys.modules.values())]
    return {"snapshot": snapshot, "packages": gate.admitted, "loaded": list(filter(None, loaded))}


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    outcome = perform(folder, **json.loads((folder / "job.json").read_bytes()))
    (folder / "result.json").write_text(json.dumps(outcome))
