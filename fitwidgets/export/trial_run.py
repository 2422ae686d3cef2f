"""Runs a page's code once, under a browser's limits, for its picture and its list of needs."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fitwidgets.export.confinement import PACKAGE
from fitwidgets.export.data import WORK_FOLDER, laid_out
from fitwidgets.export.document import Document
from fitwidgets.export.kernel import wire

MAX_SECONDS = 120

# What Python needs to start. The rest of the teacher's environment stays out of the page.
_KEPT_VARIABLES = ("PATH", "SYSTEMROOT", "APPDATA", "HOME", "LD_LIBRARY_PATH", "PYTHONUSERBASE")

_ADVICE = {
    "FileNotFoundError": "A page has only the files named with --data, at their paths from the "
    "notebook's folder.",
    "ModuleNotFoundError": "A page can import numpy, installed pure-Python packages and modules "
    "named with --data. To leave a cell out, tag it remove-cell.",
    "NotImplementedError": "Solutions are left out of a page, so its code cannot use them.",
    "SyntaxError": "A page runs plain Python, without %magics, !commands or top-level await.",
}


class CellError(ValueError):
    """A cell cannot run in a page."""


@dataclass(frozen=True)
class TrialRun:
    snapshot: dict[str, Any]  # see Session.snapshot
    packages: dict[str, Path]  # by import name
    loaded: set[Path]  # the file of every module that was imported
    opened: set[str]  # the data files that it read, by their path from the top of the page's files
    changeable: set[str]  # the global names whose values a reader's gestures can change
    takes_workbooks: bool  # whether a reader could hand it an xlsx file

    def appearance(self, cell: str) -> str:
        """What a cell shows, without model ids and addresses, which depend on what ran before."""
        outputs, texts = self.snapshot["outputs"].get(cell), self.snapshot["texts"]
        models = [
            {**model, "texts": [texts[index] for index in model["texts"].values()]}
            for model in wire.shown_models(outputs, self.snapshot["models"]).values()
        ]
        serial = r'(IPY_MODEL_|"model_id": ")w\d+| at 0x[0-9a-fA-F]+'
        return re.sub(serial, "", json.dumps([outputs, models]))


def trial_run(document: Document, data: dict[str, bytes]) -> TrialRun:
    """Run the cells in a fresh process, in a folder that holds only `data`."""
    with TemporaryDirectory(prefix="fitwidgets-") as name:
        scratch = Path(name).resolve()
        (scratch / WORK_FOLDER).mkdir(parents=True)
        for relative, content in laid_out(data).items():
            (scratch / relative).parent.mkdir(parents=True, exist_ok=True)
            (scratch / relative).write_bytes(content)
        (scratch / "program.json").write_text(json.dumps(document.program))
        result = _run_subprocess(document, scratch)
    if failure := result.get("failure"):
        failure["cause"] = _without_paths(failure["cause"], scratch)
        raise CellError(_explain(document, **failure))
    return TrialRun(
        json.loads(_without_paths(result["snapshot"], scratch)),
        {name: Path(place) for name, place in result["packages"].items()},
        {Path(file).resolve() for file in result["loaded"]},
        set(result["opened"]),
        set(result["changeable"]),
        result["takes_workbooks"],
    )


def _run_subprocess(document: Document, scratch: Path) -> dict[str, Any]:
    environment = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
    environment |= {"TMPDIR": str(scratch), "PYTHONUTF8": "1", "PYTHONHASHSEED": "0"}
    # This copy of the package must run, even if it is not installed or another one is.
    start = f"import sys, runpy; sys.path.insert(0, {str(PACKAGE.parent)!r}); "
    start += "import fitwidgets; del sys.path[0]; "
    start += "runpy.run_module('fitwidgets.export.subprocess_main', run_name='__main__')"
    try:
        process = subprocess.run(
            [sys.executable, "-B", "-P", "-c", start, str(scratch)],
            cwd=scratch / WORK_FOLDER,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=MAX_SECONDS,
        )
    except subprocess.TimeoutExpired:
        cause = f"still running after {MAX_SECONDS} s, too slow for a page"
    else:
        if (scratch / "result.json").exists():
            result: dict[str, Any] = json.loads((scratch / "result.json").read_bytes())
            return result
        last_words = process.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        cause = f"Python stopped with status {process.returncode}. {last_words}".strip()
    running = scratch / "running"
    place = document.place(running.read_text()) if running.exists() else document.path.name
    raise CellError(f"{place}: {cause}")


def _without_paths(text: str, scratch: Path) -> str:
    """Shorten this computer's folders, which code can print, as in a module's repr."""
    folders = {scratch, PACKAGE.parent, Path(sys.prefix), Path(sys.base_prefix), Path.home()}
    # A folder at the top, such as /usr, names nobody and may be part of other text.
    spellings = {str(folder) for folder in folders if len(folder.parts) > 2}
    for _ in ("in a repr", "in JSON"):
        spellings |= {json.dumps(spelling)[1:-1] for spelling in spellings}
    for spelling in sorted(spellings, key=len, reverse=True):
        text = text.replace(spelling, "~")
    return text


def _explain(
    document: Document, line: int | None, cause: str, cell: str = "", file: str = ""
) -> str:
    place = f"{file}, line {line}" if file else document.place(cell, line)
    quoted = document.code.get(cell, "").split("\n")[line - 1 : line] if line else []
    advice = _ADVICE.get(cause.partition(":")[0], "")
    if cause.startswith("NameError") and document.withheld:
        numbers = ", ".join(map(str, document.withheld))
        advice = f"Solutions and removed cells do not run in a page. Those are in cells: {numbers}."
    lines = [f"{place}: {cause}", *(f"    {text.strip()[:200]}" for text in quoted), advice]
    return "\n".join(text for text in lines if text.strip())
