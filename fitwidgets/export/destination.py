"""Puts an export in place without harming what is already there."""

import json
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

# Lists the files of a folder that an export wrote, and so may replace or remove.
MANIFEST = ".fitwidgets-export.json"


def check_file(path: Path) -> None:
    if path.is_dir() or path.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"-o must name an .html file, not {path}")


def check_folder(folder: Path) -> None:
    if folder.is_file() or folder.suffix.lower() in (".html", ".htm"):
        raise ValueError(f"this export makes a folder, so -o cannot be the file {folder}")


def write_file(path: Path, content: str) -> None:
    _replace_all(path.parent, {path.name: content})


def write_folder(folder: Path, contents: Mapping[str, str]) -> list[str]:
    """Write `contents`. Returns the files of an earlier export that it removed as stale."""
    earlier = _earlier_files(folder)
    for name in contents:
        if (folder / name).exists() and name not in earlier:
            raise ValueError(
                f"{folder / name} was not exported with this folder. Move it, or change -o."
            )
    _replace_all(folder, {MANIFEST: json.dumps(sorted({*contents, *earlier})), **contents})
    stale = [name for name in earlier if name not in contents and (folder / name).is_file()]
    for name in stale:
        (folder / name).unlink()
    _replace_all(folder, {MANIFEST: json.dumps(sorted(contents))})
    return stale


def _earlier_files(folder: Path) -> list[str]:
    if not (folder / MANIFEST).exists():
        return []
    try:
        names = [PurePosixPath(name) for name in json.loads((folder / MANIFEST).read_bytes())]
    except (ValueError, TypeError) as error:
        raise ValueError(f"{folder / MANIFEST} is damaged; export to an empty folder") from error
    inside = folder.resolve()
    return [str(name) for name in names if (folder / name).resolve().is_relative_to(inside)]


def _replace_all(folder: Path, contents: Mapping[str, str]) -> None:
    """Nothing is replaced until everything is on disk, so a full disk spoils nothing."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".fitwidgets-") as staging:
        drafts = {Path(staging, str(n)): name for n, name in enumerate(contents)}
        for draft, name in drafts.items():
            draft.write_bytes(contents[name].encode())
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        for draft, name in drafts.items():
            draft.replace(folder / name)
