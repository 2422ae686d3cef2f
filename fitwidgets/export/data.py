"""The files that a teacher offers with --data, and which of them a page needs."""

import ast
import os
import posixpath
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from fitwidgets.export.destination import MANIFEST, RUNTIME
from fitwidgets.export.document import Document

MAX_DATA_BYTES = 50_000_000

# Where a page's code runs: deep enough for it to read ../../../data/file.csv.
WORK_FOLDER = "files/1/2/3"
_MAX_CLIMB = WORK_FOLDER.count("/")
# How a hand-in or an exported page begins.
_OWN_FILE = re.compile(rb'(\W{0,8}\{|<!doctype html>).{0,200}"fitwidgets', re.DOTALL)


@dataclass(frozen=True)
class Offer:
    files: dict[str, bytes]  # by their path from the notebook's folder
    named: set[str]  # those named one by one, not through a folder
    private: list[str]  # notebooks, pages and students' work, which never go in


def in_page(name: str) -> str:
    """A file's path from the top of a page's file system."""
    return posixpath.normpath(f"{WORK_FOLDER}/{name}")


def laid_out(data: dict[str, bytes]) -> dict[str, bytes]:
    return {in_page(name): file for name, file in data.items()}


def read_data(places: Iterable[Path], documents: Sequence[Document]) -> Offer:
    """The named files, and those in named folders."""
    home = documents[0].path.parent
    code = "\n".join(cell.source for document in documents for cell in document.cells)
    climbs = bool(re.search(r"""["'(]\.\.[/"']""", code))
    paths: dict[str, Path] = {}
    named, private = set(), []
    total = 0
    for given in places:
        place = given if given.exists() else home / given
        if not place.exists():
            raise ValueError(f"--data: there is no file {given}")
        for path in _visible_files(place) if place.is_dir() else [place]:
            name = _name_in_page(path, place, home, _MAX_CLIMB if climbs else 0)
            if _is_private(path, documents):
                private.append(name)
                continue
            if path == place:
                named.add(name)
            if name not in paths:
                total += path.stat().st_size
            if not paths.setdefault(name, path).samefile(path):
                raise ValueError(f"--data: {paths[name]} and {path} would both be {name}")
            if total > MAX_DATA_BYTES:
                limit = MAX_DATA_BYTES // 10**6
                raise ValueError(f"--data: with {path} the files are over {limit} MB in all")
    return Offer({name: path.read_bytes() for name, path in paths.items()}, named, private)


def _visible_files(folder: Path) -> list[Path]:
    """Its files, without hidden ones, an export's runtime and virtual environments."""
    files = []
    for parent, folders, names in os.walk(folder):
        if "pyvenv.cfg" in names:
            folders.clear()
            continue
        if MANIFEST in names:
            folders[:] = [name for name in folders if f"{name}/" != RUNTIME]
        folders[:] = [name for name in folders if not name.startswith((".", "__pycache__"))]
        files += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(filter(Path.is_file, files))


def _is_private(path: Path, documents: Sequence[Document]) -> bool:
    """Whether it is a notebook, the source or its twin as text, a page or a student's work."""
    name = path.name.lower()
    if name.endswith((".ipynb", ".work.json")):
        return True
    if name.endswith((".py", ".md", ".qmd")):
        twins = [document.path.with_suffix(path.suffix) for document in documents]
        return any(twin.exists() and twin.samefile(path) for twin in twins)
    with path.open("rb") as file:
        return bool(_OWN_FILE.match(file.read(300)))


def _name_in_page(path: Path, named: Path, home: Path, max_climb: int) -> str:
    """Its path from `home`; a file more than `max_climb` folders up lands beside the notebook."""
    # Not resolve(): a link keeps the name that the notebook knows it by.
    path, named, home = (Path(os.path.abspath(one)) for one in (path, named, home))  # noqa: PTH100
    for climb, folder in enumerate([home, *home.parents][: max_climb + 1]):
        if path.is_relative_to(folder):
            return "../" * climb + path.relative_to(folder).as_posix()
    return path.relative_to(named.parent).as_posix()


def needed(files: dict[str, bytes], document: Document, opened: set[str]) -> set[str]:
    """The files that the trial run `opened`, and those whose path a callback could spell out."""
    names = {name for name in files if in_page(name) in opened}
    packages = [name.removesuffix("__init__.py") for name in names if name.endswith("/__init__.py")]
    names |= {name for name in files if name.endswith(".py") and name.startswith(tuple(packages))}
    nodes: list[ast.AST] = []
    sources: list[str | bytes] = [files[name] for name in names if name.endswith(".py")]
    for source in (*document.code.values(), *sources):
        with suppress(SyntaxError):
            nodes += ast.walk(ast.parse(source))
    pieces = _path_patterns(nodes)
    return names | {name for name in files if _is_spelt(PurePosixPath(name).parts, pieces)}


def _is_spelt(parts: tuple[str, ...], pieces: re.Pattern[str]) -> bool:
    """Whether the path is one piece, or several joined, as in Path("data") / "marks.csv"."""
    return not parts or any(
        pieces.fullmatch("/".join(parts[:end])) and _is_spelt(parts[end:], pieces)
        for end in range(1, len(parts) + 1)
    )


def _path_patterns(nodes: list[ast.AST]) -> re.Pattern[str]:
    """Matches the code's strings. A gap in an f-string is a number or one of a list of choices."""

    def texts(among: Iterable[ast.AST]) -> list[str]:
        values = [node.value for node in among if isinstance(node, ast.Constant)]
        return [value for value in values if isinstance(value, str) and len(value) < 300]

    lists = [node for node in nodes if isinstance(node, ast.List | ast.Tuple | ast.Set | ast.Dict)]
    choices = texts(item for node in lists for item in ast.iter_child_nodes(node))
    gap = "(?:" + "|".join([r"\d+", *map(re.escape, sorted(set(choices)))]) + ")"
    patterns = [re.escape(posixpath.normpath(text)) for text in texts(nodes)]
    for node in nodes:
        if isinstance(node, ast.JoinedStr):
            parts = [re.escape("".join(texts([part]))) or gap for part in node.values]
            patterns.append("".join(parts).removeprefix(r"\./"))
    return re.compile("|".join(patterns))
