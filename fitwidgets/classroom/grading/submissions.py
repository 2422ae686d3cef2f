"""The files of a folder or of an LMS's zip. Nothing is unpacked to disk."""

from __future__ import annotations

import io
import os
import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from fitwidgets.classroom.work import document
from fitwidgets.classroom.work.document import Document
from fitwidgets.classroom.work.stores import read_start

MOST_FILES = 20_000
_MOST_INNER_BYTES = 50_000_000
_MOST_INNER_FILES = 20
_LONGEST_PATH = 300


class Submission(NamedTuple):
    file: str
    work: Document | None
    problem: str = ""


def _is_clutter(path: PurePath) -> bool:
    hidden = any(part.startswith((".", "__MACOSX")) and part != ".." for part in path.parts)
    return hidden or path.name.casefold() in ("thumbs.db", "desktop.ini")


def _files(path: Path, leave_out: Path | None) -> Iterator[tuple[str, Any]]:
    """Each file's name, and a path to open."""
    if path.is_dir():
        for file in path.rglob("*"):
            name = file.relative_to(path)
            if file.is_file() and not _is_clutter(name) and file != leave_out:
                yield name.as_posix(), file
    elif zipfile.is_zipfile(path):
        yield from _members(zipfile.ZipFile(path))
    elif path.suffix == ".zip" and path.exists():
        raise ValueError(f"{path.name} is damaged. Download it again.")
    elif path.exists():
        yield path.name, path
    else:
        raise ValueError(f"There is no folder or zip at {path}.")


class _Member(NamedTuple):
    archive: zipfile.ZipFile
    info: zipfile.ZipInfo

    def open(self, _mode: str) -> Any:
        return self.archive.open(self.info)


def _members(archive: zipfile.ZipFile) -> Iterator[tuple[str, _Member]]:
    for info in archive.infolist():
        if not info.is_dir() and not _is_clutter(PurePath(info.filename)):
            yield info.filename, _Member(archive, info)


def _read(name: str, file: Any, may_be_zip: bool = True) -> Iterator[Submission]:
    name = document.tidy(name, _LONGEST_PATH)
    try:
        if not (may_be_zip and name.casefold().endswith(".zip")):
            yield Submission(name, document.read(read_start(file)))
            return
        with file.open("rb") as opened:
            inner = _members(zipfile.ZipFile(io.BytesIO(opened.read(_MOST_INNER_BYTES))))
        found = [(each, member) for each, member in inner if each.casefold().endswith(".json")]
        if not 0 < len(found) <= _MOST_INNER_FILES:
            raise ValueError("is a zip, but not of a hand-in")
        for each, member in found:
            yield from _read(f"{name}/{each}", member, may_be_zip=False)
    except ValueError as failure:
        yield Submission(name, None, f"This file {failure}.")
    except Exception as failure:
        # A zip's member may be encrypted, or broken in any of its compressions' ways.
        yield Submission(name, None, document.tidy(f"This file cannot be read: {failure}", 200))


class Submissions:
    """Read one at a time, in the order of their names."""

    def __init__(self, path: str | os.PathLike[str], leave_out: Path | None = None) -> None:
        try:
            found = list(islice(_files(Path(path).resolve(), leave_out), MOST_FILES + 1))
        except zipfile.BadZipFile as failure:
            raise ValueError(f"{Path(path).name} is damaged. Download it again.") from failure
        if not 0 < len(found) <= MOST_FILES:
            count = f"over {MOST_FILES:,}" if found else "no"
            raise ValueError(f"{path} holds {count} files.")
        self._files = sorted(found, key=lambda each: each[0])

    def __len__(self) -> int:
        return len(self._files)

    def __iter__(self) -> Iterator[Submission]:
        for name, file in self._files:
            yield from _read(name, file)
