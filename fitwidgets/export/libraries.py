"""Gathers the installed Python and JavaScript that a page carries, so that both halves match."""

from collections.abc import Iterator
from functools import cache
from importlib import metadata
from pathlib import Path

from fitwidgets.export.limits import PACKAGE
from fitwidgets.export.rehearsal import Rehearsal

MAX_PACKAGE_BYTES = 30_000_000

_UNUSED_SUFFIXES = {".pyc", ".pyi", ".so", ".pyd", ".map"}
_UNUSED = {"IPython", "tests", "nbextension", "labextension"}
_UNUSED |= {"EuropeMap.json", "USCountiesMap.json", "USStatesMap.json"}  # bqplot's


def _files_under(place: Path) -> Iterator[tuple[str, Path]]:
    for path in sorted(place.rglob("*")) if place.is_dir() else [place]:
        if path.is_file() and path.suffix not in _UNUSED_SUFFIXES:
            yield path.relative_to(place.parent).as_posix(), path


def _may_load_later(name: str) -> bool:
    """Whether to carry a file that the rehearsal did not import."""
    own = name.removeprefix("fitwidgets/")
    if own != name and own.startswith(("export/", "lessons/")):
        return False
    return _UNUSED.isdisjoint(name.split("/"))


@cache
def _owners() -> dict[str, list[str]]:
    return dict(metadata.packages_distributions())


@cache
def _installed_files(distribution: str) -> list[metadata.PackagePath]:
    return metadata.files(distribution) or []


def _papers(distribution: str) -> dict[str, bytes]:
    """Its licences, and the version that some packages look up as they load."""
    version = metadata.version(distribution)
    folder = f"{distribution.replace('-', '_')}-{version}.dist-info"
    papers = {f"{folder}/METADATA": f"Name: {distribution}\nVersion: {version}\n".encode()}
    for file in _installed_files(distribution):
        if file.name.upper().startswith(("LICENSE", "LICENCE", "COPYING", "NOTICE")):
            papers[f"{folder}/{file.name}"] = file.read_binary()
    return papers


def python_files(rehearsal: Rehearsal) -> dict[str, bytes]:
    """The files of the page's site-packages, by path."""
    paths: dict[str, Path] = {}
    for name, place in {**rehearsal.packages, "fitwidgets": PACKAGE}.items():
        files = {
            key: path
            for key, path in _files_under(place)
            if _may_load_later(key) or path.resolve() in rehearsal.loaded
        }
        if sum(path.stat().st_size for path in files.values()) > MAX_PACKAGE_BYTES:
            limit = MAX_PACKAGE_BYTES // 10**6
            raise ValueError(f"the package {name} is over {limit} MB, too large for a page")
        paths |= files
    contents = {name: path.read_bytes() for name, path in paths.items()}
    for distribution in _distributions(rehearsal):
        contents |= _papers(distribution)
    return contents


def _distributions(rehearsal: Rehearsal) -> list[str]:
    owners = {owner for name in rehearsal.packages for owner in _owners().get(name, ())}
    return sorted(owners | {"widgetsnbextension"})


def front_ends(rehearsal: Rehearsal) -> dict[str, str]:
    """The JavaScript of each widget library in use, by module name."""
    scripts = {}
    for distribution in _distributions(rehearsal):
        for file in _installed_files(distribution):
            if file.match("share/jupyter/nbextensions/jupyter-js-widgets/extension.js"):
                scripts["@jupyter-widgets/base"] = file.read_text("utf-8")
            elif file.match("share/jupyter/nbextensions/*/index.js"):
                scripts[file.parent.name] = file.read_text("utf-8")
    states = [model["state"] for model in rehearsal.snapshot["models"].values()]
    modules = {state[key] for state in states for key in ("_model_module", "_view_module")}
    needed = {name for name in modules if name and not name.startswith("@jupyter-widgets/")}
    if missing := sorted((needed | {"@jupyter-widgets/base"}) - scripts.keys()):
        raise ValueError(
            f"no installed package has a front end for {missing[0]} that a page can use"
        )
    return scripts
