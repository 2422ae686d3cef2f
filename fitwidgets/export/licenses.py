"""The licence notices of everything that a page or a runtime folder carries."""

import json
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from importlib import metadata
from pathlib import Path, PurePath

from fitwidgets.export import libraries, runtime
from fitwidgets.export.confinement import PACKAGE

Notice = tuple[str, str]  # what it covers, and its text

_TEXTS = PACKAGE / "export" / "license_texts"
_PYODIDE = f"""Pyodide {runtime.PYODIDE} is under the Mozilla Public License 2.0, which follows.
Its source is at https://github.com/pyodide/pyodide. It is built with Emscripten (MIT licence,
https://emscripten.org) and includes CPython, whose own parts are credited at
https://docs.python.org/3/license.html.

"""
# The classic bundle is built from the same packages as the JupyterLab one, which lists them.
_LAB_TWINS = {libraries.BASE: "@jupyter-widgets/jupyterlab-manager"}


def _is_license(path: PurePath) -> bool:
    name = path.name.upper()
    is_code = path.suffix in (".py", ".pyc", ".json", ".js")
    return not is_code and any(word in name for word in ("LICENSE", "LICENCE", "COPYING", "NOTICE"))


def license_files(distribution: str) -> Iterator[Notice]:
    about = metadata.metadata(distribution)
    title = f"{about['Name']} {about['Version']}"
    files = [file for file in libraries.installed_files(distribution) if _is_license(file)]
    found = [
        path
        for file in files
        if ".." not in file.parts
        if (path := Path(str(file.locate()))).is_file()
    ]
    yield from ((title, path.read_text("utf-8", "replace")) for path in found)
    if not found:
        named = about.get_all("License-Expression") or about.get_all("License") or ["not stated"]
        yield title, f"Licence: {named[0]}"


def own_notices() -> Iterator[Notice]:
    # A checkout holds the licence beside the package; an installation, in its metadata.
    if (PACKAGE.parent / "pyproject.toml").is_file():
        yield "fitwidgets", (PACKAGE.parent / "LICENSE").read_text("utf-8")
    else:
        yield from license_files("fitwidgets")
    for path in sorted((PACKAGE / "views").rglob("*")):
        if path.is_file() and _is_license(path):
            yield f"Inside fitwidgets ({path.name})", path.read_text("utf-8")


def bundle_notices(bundles: Mapping[str, Path]) -> Iterator[Notice]:
    """For JavaScript bundles, by module name, and the packages built into them."""
    if libraries.BASE in bundles:
        yield from license_files("widgetsnbextension")
    for name, bundle in bundles.items():
        for beside in sorted(bundle.parent.glob("*.LICENSE.txt")):
            yield f"Inside {name}", beside.read_text("utf-8")
        twin = _LAB_TWINS.get(name, name)
        if listing := libraries.jupyter_file(
            "labextensions", twin, "static", "third-party-licenses.json"
        ):
            for one in json.loads(listing.read_bytes())["packages"]:
                yield one["name"], one["extractedText"] or f"Licence: {one['licenseId']}"


def wheel_notices(wheel: Path) -> Iterator[Notice]:
    title = " ".join(wheel.name.split("-")[:2])
    with zipfile.ZipFile(wheel) as archive:
        for name in archive.namelist():
            if ".dist-info/" in name and _is_license(PurePath(name)):
                yield title, archive.read(name).decode(errors="replace")
            elif ".dist-info/sboms/" in name and name.endswith(".cyclonedx.json"):
                parts = json.loads(archive.read(name))["components"]
                yield f"Inside {title}", "\n".join(map(_component, parts))


def _component(part: Mapping[str, object]) -> str:
    licenses = part.get("licenses")
    named = [one.get("expression", "") for one in licenses] if isinstance(licenses, list) else []
    return " ".join(
        [f"{part['name']} {part.get('version', '')}:", *named, str(part.get("author", ""))]
    )


def runtime_notices(numpy_wheel: Path) -> Iterator[Notice]:
    yield "Pyodide", _PYODIDE + (_TEXTS / "MPL-2.0.txt").read_text("utf-8")
    yield "Python", (_TEXTS / "Python.txt").read_text("utf-8")
    yield from wheel_notices(numpy_wheel)


def as_text(notices: Iterable[Notice]) -> str:
    """Each different text once, under the names of all that it covers."""
    covered: dict[str, dict[str, None]] = {}
    for title, text in notices:
        covered.setdefault(text.strip(), {})[title] = None
    return "\n\n".join(f"=== {', '.join(titles)} ===\n\n{text}" for text, titles in covered.items())
