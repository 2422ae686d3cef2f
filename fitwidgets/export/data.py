"""The files that a teacher names for a page to read."""

import os
import posixpath
import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

MAX_DATA_BYTES = 50_000_000

# Where a page's code runs: deep enough for it to read ../../../data/file.csv.
WORK_FOLDER = "files/1/2/3"
_MAX_CLIMB = WORK_FOLDER.count("/")


def laid_out(data: dict[str, bytes]) -> dict[str, bytes]:
    """The files by their path from the top of a page's file system."""
    return {posixpath.normpath(f"{WORK_FOLDER}/{name}"): file for name, file in data.items()}


def read_data(named: Iterable[Path], home: Path, code: str) -> dict[str, bytes]:
    """The named files, and those in named folders, by their path from the notebook's folder."""
    paths: dict[str, Path] = {}
    total = 0
    climbs = bool(re.search(r"""["']\.\.[/"']""", code))
    for given in named:
        place = given if given.exists() else home / given
        if not place.exists():
            raise ValueError(f"--data: there is no file {given}")
        for path in _visible_files(place) if place.is_dir() else [place]:
            name = _name_in_page(path, place, home, _MAX_CLIMB if climbs else 0)
            if not paths.setdefault(name, path).samefile(path):
                raise ValueError(f"--data: {paths[name]} and {path} would both be {name}")
            total += path.stat().st_size
            if total > MAX_DATA_BYTES:
                limit = MAX_DATA_BYTES // 10**6
                raise ValueError(f"--data: with {path} the files are over {limit} MB in all")
    return {name: path.read_bytes() for name, path in paths.items()}


def _visible_files(folder: Path) -> list[Path]:
    def hidden(path: Path) -> bool:
        return any(part.startswith((".", "__pycache__")) for part in path.relative_to(folder).parts)

    return sorted(path for path in folder.rglob("*") if path.is_file() and not hidden(path))


def _name_in_page(path: Path, named: Path, home: Path, max_climb: int) -> str:
    """Its path from `home`; a file more than `max_climb` folders up lands beside the notebook."""
    # Not resolve(): a link keeps the name that the notebook knows it by.
    path, named, home = (Path(os.path.abspath(one)) for one in (path, named, home))  # noqa: PTH100
    for climb, folder in enumerate([home, *home.parents][: max_climb + 1]):
        if path.is_relative_to(folder):
            return "../" * climb + path.relative_to(folder).as_posix()
    return path.relative_to(named.parent).as_posix()


def mentioned(data: dict[str, bytes], code: str) -> dict[str, bytes]:
    """The part of a course's `data` that one notebook's code, or a module it uses, names."""
    found: dict[str, bytes] = {}
    while fresh := [name for name in data if name not in found and _names(code, name)]:
        found |= {name: data[name] for name in fresh}
        code += "".join(
            data[name].decode(errors="replace") for name in fresh if name.endswith(".py")
        )
    return found


def _names(code: str, name: str) -> bool:
    path = PurePosixPath(name)
    if path.suffix == ".py":
        module = re.escape(path.parts[0].removesuffix(".py"))
        return bool(re.search(rf"\b(import|from)\b.*\b{module}\b", code))
    folders = [up for up in path.parents if up.name not in ("", "..")]
    # By its own name, or through its folder, as in Path("data") or f"data/{week}.csv".
    patterns = [rf"(?<![\w.-]){re.escape(path.name)}"]
    patterns += [rf"""["']{re.escape(str(up))}(/?["']|/[^"']*[{{*])""" for up in folders]
    return any(re.search(pattern, code) for pattern in patterns)
