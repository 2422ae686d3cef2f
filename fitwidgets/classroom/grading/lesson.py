"""Runs the teacher's notebook in this process, for the worksheets that it makes."""

from __future__ import annotations

import ast
import json
import os
import sys
from contextlib import chdir
from pathlib import Path
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager
from IPython.display import display
from IPython.utils.capture import capture_output

from fitwidgets.classroom import worksheet
from fitwidgets.classroom.work.keeper import Keeper

_TIMING = ("time", "capture")


class _Magics:
    """Does what a magic does to variables. Installing, plotting and shell commands are skipped."""

    def __init__(self, names: dict[str, Any]) -> None:
        self._names = names

    def run(self, source: str) -> None:
        exec(TransformerManager().transform_cell(source), self._names)

    def run_line_magic(self, name: str, line: str) -> None:
        if name in _TIMING:
            self.run(line)
        elif name == "run":
            self.run(Path(line.split()[-1]).read_text("utf-8"))

    def run_cell_magic(self, name: str, _line: str, body: str) -> None:
        if name in _TIMING:
            self.run(body)

    def system(self, _command: str) -> None:
        pass


def _cells(path: Path) -> list[str]:
    source = path.read_text("utf-8-sig", "replace")
    if path.suffix == ".py":
        return [source]
    try:
        cells = json.loads(source)["cells"]
        return ["".join(each["source"]) for each in cells if each["cell_type"] == "code"]
    except (LookupError, TypeError, ValueError):
        raise ValueError(f"{path.name} is not a notebook. Give the lesson first.") from None


class Lesson:
    """`skipped` tells of cells that failed and add no work, such as an autograder's tests."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).resolve()
        if self.path.is_dir():
            raise ValueError(f"{self.path.name} is a folder. Give the lesson's notebook first.")
        self._cells = _cells(self.path)
        self.skipped: dict[int, str] = {}
        self.sheets = self._run("")
        if not any(keeper.entries for keeper in self.sheets.values()):
            causes = "".join(f" {each}" for each in list(self.skipped.values())[:1])
            raise ValueError(f"{self.path.name} adds nothing to a Worksheet.{causes}")

    def keeper_for(self, sheet: str, student: str) -> Keeper:
        """Only a lesson whose own code reads the student's name has to be run again."""
        keeper = self.sheets[sheet]
        return self._run(student)[sheet] if keeper.built_from_name else keeper

    def _run(self, student: str) -> dict[str, Keeper]:
        names: dict[str, Any] = {"__name__": "__main__", "__file__": str(self.path)}
        magics = _Magics(names)
        names |= {"get_ipython": lambda: magics, "display": display, "input": lambda *_: student}
        sys.path.insert(0, folder := str(self.path.parent))
        try:
            with worksheet.detached(student) as sheets, chdir(folder), capture_output():
                for number, source in enumerate(self._cells, 1):
                    self._run_cell(magics, number, source, sheets)
        finally:
            sys.path.remove(folder)
        return sheets

    def _run_cell(self, magics: _Magics, number: int, source: str, sheets: Any) -> None:
        try:
            magics.run(source)
        except (Exception, SystemExit) as failure:
            cause = f"Code cell {number} fails with {type(failure).__name__}: {failure}"
            if _adds_work(source, {key for each in sheets.values() for key in each.entries}):
                raise ValueError(f"{self.path.name}: {cause}") from failure
            self.skipped[number] = cause


def _adds_work(source: str, added: set[str]) -> bool:
    """Whether the cell has an `add` that has not happened, so that a column would be missing."""
    try:
        nodes = ast.walk(ast.parse(TransformerManager().transform_cell(source)))
    except SyntaxError:
        return ".add(" in source
    return any(
        isinstance(node, ast.Call)
        and getattr(node.func, "attr", "") == "add"
        and len(node.args) > 1
        and getattr(node.args[0], "value", None) not in added
        for node in nodes
    )
