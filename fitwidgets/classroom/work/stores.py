"""Where work is kept between runs: a file, the browser's storage, or nowhere."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from pathlib import Path

from fitwidgets.classroom.work.document import MOST_BYTES
from fitwidgets.core.page_storage import PageStorage


def write_atomically(path: Path, data: bytes) -> None:
    """A crash or a full disk leaves the old file whole."""
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        with suppress(OSError):
            partial.unlink()


def read_start(path: Path) -> bytes:
    """Enough of a file to read it, or to tell that it is too large."""
    with path.open("rb") as file:
        return file.read(MOST_BYTES + 1)


def work_file(folder: Path, name: str) -> Path:
    """NAME.work.json in `folder`, unless that is where a teacher writes for nbgrader.

    nbgrader would give the teacher's own answers to the class, and copy them over each student's
    before grading. It leaves checkpoints alone.
    """
    course = folder.parent.parent
    marks = ("nbgrader_config.py", "gradebook.db", "release")
    if folder.parent.name == "source" and any((course / each).exists() for each in marks):
        folder /= ".ipynb_checkpoints"
    return folder / f"{name}.work.json"


class Store:
    """Keeps nothing, as while grading. A failure to keep something is an OSError."""

    where = ""

    def read(self) -> bytes | None:
        return None

    def write(self, text: str, progress: tuple[int, int]) -> None:
        pass

    def set_aside(self) -> str:
        """Keeps what is stored now under another name, and says where."""
        return ""

    def problem(self) -> str:
        """Why a write is sure to fail, if it is."""
        return ""


def is_shared_app() -> bool:
    """Voilà and `marimo run` serve every visitor from one folder, so a file would be everyone's."""
    marimo = sys.modules.get("marimo")
    return "VOILA_PREHEAT" in os.environ or bool(marimo and marimo.app_meta().mode == "run")


class VisitStore(Store):
    where = "Not saved when you leave or reload this page, so press Hand in for a copy."


class FileStore(Store):
    def __init__(self, path: Path) -> None:
        self._path = path
        self.where = (
            f"Saved as you go, in {path.name}. On Binder or Colab that file vanishes when you "
            "leave, so press Hand in for a copy."
        )

    def read(self) -> bytes | None:
        try:
            return read_start(self._path)
        except FileNotFoundError:
            return None

    def write(self, text: str, progress: tuple[int, int]) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(self._path, text.encode())

    def set_aside(self) -> str:
        data, number = self._path.read_bytes(), 1
        while (copy := self._path.with_suffix(f".old{number}.json")).exists():
            number += 1
        write_atomically(copy, data)
        return f"as {copy.name}"

    def problem(self) -> str:
        folder = next(filter(os.path.exists, self._path.parents), self._path.parent)
        return "" if os.access(folder, os.W_OK) else "this folder cannot be written to"


class BrowserStore(Store):
    where = "Saved as you go, in this browser only. Press Hand in for a copy."

    def __init__(self, storage: PageStorage, name: str) -> None:
        self._storage, self._name = storage, name

    def read(self) -> bytes | None:
        text = self._storage.read(self._name)
        return None if text is None else text.encode(errors="replace")

    def write(self, text: str, progress: tuple[int, int]) -> None:
        self._storage.write(self._name, text, progress)

    def set_aside(self) -> str:
        self._storage.write(f"{self._name}.old", self._storage.read(self._name))
        return "under Save"

    def kept_aside(self) -> str | None:
        return self._storage.read(f"{self._name}.old")

    def problem(self) -> str:
        return "" if self._storage.available else "this page may not use the browser’s storage"
