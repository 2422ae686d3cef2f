"""Puts an export in place without harming what is already there."""

import json
import os
import re
from collections.abc import Mapping
from hashlib import sha256
from html import unescape
from pathlib import Path
from uuid import uuid4

INDEX = "index.html"
# Lists, for each source exported to a folder, the files that it may replace or remove.
MANIFEST = ".fitwidgets-export.json"
# Files under it are named for their version or content, so several sources can share one.
RUNTIME = "runtime/"

_UNKNOWN_SOURCE = "unknown"


def check_file(path: Path) -> None:
    if path.is_dir() or path.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"-o must name an .html file, not {path}")


def write_file(path: Path, content: bytes) -> None:
    _replace_all(path.parent, {path.name: content})


class Folder:
    """The part of an output folder that belongs to one course, notebook, script or cell."""

    def __init__(self, path: Path, source: Path, tag: str | None) -> None:
        if path.is_file() or path.suffix.lower() in (".html", ".htm"):
            raise ValueError(f"this export makes a folder, so -o cannot be the file {path}")
        self._path, self._key = path, _source_key(source, path, tag)
        self._sources = self._read_manifest()

    def front_page(self, title: str, other_name: str) -> str:
        """The name of the source's first page: index.html, unless another source has that."""
        # Version 0.1 did not record the source, but left its title on the index.
        if INDEX in self._sources.get(_UNKNOWN_SOURCE, ()):
            found = re.search(r"<title>(.*?)</title>", (self._path / INDEX).read_text("utf-8"))
            if found and unescape(found[1]) == title:
                self._sources[self._key] = self._sources.pop(_UNKNOWN_SOURCE)
        is_taken = INDEX in self._others() or other_name in self._sources.get(self._key, ())
        return other_name if is_taken else INDEX

    def write(self, contents: Mapping[str, bytes]) -> list[str]:
        """Write `contents`. Returns the source's earlier files that it removed as stale."""
        earlier, others = self._sources.get(self._key, []), self._others()
        for name in contents:
            path = self._path / name
            if (
                name in earlier
                or not path.exists()
                or (name in others and name.startswith(RUNTIME))
            ):
                continue
            if name in others:
                raise ValueError(
                    f"{path} was exported from another source. Export that source again, "
                    "delete the page, or change -o."
                )
            raise ValueError(f"{path} was not exported with this folder. Move it, or change -o.")
        _replace_all(self._path, self._manifest({*contents, *earlier}) | dict(contents))
        stale = [name for name in earlier if name not in contents and name not in others]
        for name in stale:
            (self._path / name).unlink()
        _replace_all(self._path, self._manifest(set(contents)))
        return [name for name in stale if not name.startswith(RUNTIME)]

    def _others(self) -> set[str]:
        return {name for key, names in self._sources.items() if key != self._key for name in names}

    def _manifest(self, own: set[str]) -> dict[str, bytes]:
        return {MANIFEST: json.dumps({**self._sources, self._key: sorted(own)}, indent=1).encode()}

    def _read_manifest(self) -> dict[str, list[str]]:
        manifest = self._path / MANIFEST
        if not manifest.exists():
            return {}

        def is_here(name: str) -> bool:
            path = self._path / name
            return path.is_file() and path.resolve().is_relative_to(self._path.resolve())

        try:
            stored = json.loads(manifest.read_bytes())
            sources = {_UNKNOWN_SOURCE: stored} if isinstance(stored, list) else stored
            return {key: list(filter(is_here, names)) for key, names in sources.items()}
        except (ValueError, TypeError, AttributeError) as error:
            raise ValueError(f"{manifest} is damaged; export to an empty folder") from error


def _source_key(source: Path, folder: Path, tag: str | None) -> str:
    """Stays the same when a project moves, and names no folder, since the manifest is published."""
    source, folder = source.resolve(), folder.resolve()
    route = Path(os.path.relpath(source, folder)) if source.drive == folder.drive else source
    return sha256(os.fsencode(f"{route.as_posix()}#{tag or ''}")).hexdigest()[:16]


def _replace_all(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Nothing is replaced until everything is on disk, so a full disk spoils nothing.

    Drafts lie beside their files: on Windows, one from a temporary folder would stay private.
    """
    drafts = {name: (folder / name).with_name(f".fitwidgets-{uuid4().hex}") for name in contents}
    try:
        for name, draft in drafts.items():
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(contents[name])
        for name, draft in drafts.items():
            draft.replace(folder / name)
    finally:
        for draft in filter(Path.exists, drafts.values()):
            draft.unlink()
