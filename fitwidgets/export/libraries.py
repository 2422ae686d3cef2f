"""Gathers the installed Python and JavaScript that a page carries, so that both halves match."""

import zipfile
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from pathlib import Path

from jupyter_core.paths import jupyter_path

from fitwidgets.export.confinement import PACKAGE
from fitwidgets.export.trial_run import TrialRun

MAX_PACKAGE_BYTES = 30_000_000
BASE = "@jupyter-widgets/base"

_UNUSED_SUFFIXES = {".pyc", ".pyi", ".so", ".pyd", ".map"}
_UNUSED = {"IPython", "tests", "nbextension", "labextension"}
_UNUSED |= {"EuropeMap.json", "USCountiesMap.json", "USStatesMap.json"}  # bqplot's


def _files_under(place: Path) -> Iterator[tuple[str, Path]]:
    for path in sorted(place.rglob("*")) if place.is_dir() else [place]:
        if path.is_file() and path.suffix not in _UNUSED_SUFFIXES:
            yield path.relative_to(place.parent).as_posix(), path


def _may_load_later(name: str) -> bool:
    """Whether to carry a file that the trial run did not import."""
    own = name.removeprefix("fitwidgets/")
    if own != name and own.startswith(("export/", "lessons/", "views/web/")):
        return False
    return _UNUSED.isdisjoint(name.split("/"))


@cache
def _owners() -> dict[str, list[str]]:
    return dict(metadata.packages_distributions())


@cache
def installed_files(distribution: str) -> list[metadata.PackagePath]:
    return metadata.files(distribution) or []


def distributions(trial: TrialRun) -> list[str]:
    """The installed projects whose Python a page carries."""
    return sorted({owner for name in trial.packages for owner in _owners().get(name, ())})


def python_files(trial: TrialRun) -> dict[str, bytes]:
    """The files of the page's site-packages, by path."""
    paths: dict[str, Path] = {}
    for name, place in {**trial.packages, "fitwidgets": PACKAGE}.items():
        files = {
            key: path
            for key, path in _files_under(place)
            if _may_load_later(key) or path.resolve() in trial.loaded
        }
        if sum(path.stat().st_size for path in files.values()) > MAX_PACKAGE_BYTES:
            limit = MAX_PACKAGE_BYTES // 10**6
            raise ValueError(f"the package {name} is over {limit} MB, too large for a page")
        paths |= files
    contents = {name: path.read_bytes() for name, path in paths.items()}
    for name in distributions(trial):  # some packages look up their version as they load
        version = metadata.version(name)
        folder = f"{name.replace('-', '_')}-{version}.dist-info"
        contents[f"{folder}/METADATA"] = f"Name: {name}\nVersion: {version}\n".encode()
    return contents


def wheel_files(wheel: Path) -> dict[str, bytes]:
    """The files that a wheel adds to site-packages."""
    with zipfile.ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if ".dist-info/" not in name]
        return {name: archive.read(name) for name in names if not name.endswith((".pyi", "/"))}


def shows_only_labs(trial: TrialRun, words: set[str]) -> bool:
    """Whether the page's own small host can draw every widget, so that it needs no library's."""
    return words.isdisjoint({"ipywidgets", "anywidget", "bqplot", "RegressionFigure"}) and all(
        model["state"]["_model_name"] == "LayoutModel"
        or model["state"].get("_anywidget_id", "").startswith("fitwidgets.")
        for model in trial.snapshot["models"].values()
    )


def jupyter_file(*parts: str) -> Path | None:
    """A file in Jupyter's data folders. On Windows, conda's record of its place is wrong."""
    return next(filter(Path.is_file, map(Path, jupyter_path(*parts))), None)


def front_ends(trial: TrialRun) -> dict[str, Path]:
    """The JavaScript bundle of each widget library in use, by module name."""
    found = {BASE: jupyter_file("nbextensions", "jupyter-js-widgets", "extension.js")}
    for distribution in distributions(trial):
        for file in installed_files(distribution):
            if file.match("jupyter/nbextensions/*/index.js"):
                found[file.parent.name] = jupyter_file(*file.parts[-3:])
    bundles = {name: path for name, path in found.items() if path}
    states = [model["state"] for model in trial.snapshot["models"].values()]
    modules = {state[key] for state in states for key in ("_model_module", "_view_module")}
    needed = {name for name in modules if name and not name.startswith("@jupyter-widgets/")}
    if missing := sorted((needed | {BASE}) - bundles.keys()):
        raise ValueError(
            f"no installed package has a front end for {missing[0]} that a page can use"
        )
    return bundles
