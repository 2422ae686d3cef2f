"""Gives the trial run only what a browser will have, so that a lack shows at export."""

import errno
import os
import sys
import sysconfig
import threading
from collections.abc import Sequence
from importlib.machinery import (
    EXTENSION_SUFFIXES,
    FileFinder,
    ModuleSpec,
    PathFinder,
    SourceFileLoader,
)
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).resolve().parents[1]

# Compiled packages of which a page can get a build for the browser.
BROWSER_BUILDS = ("numpy", "python_calamine")

_COMPILED = tuple(EXTENSION_SUFFIXES)
_FILE_EVENTS = {"open", "os.listdir", "os.scandir"}
_REFUSED_EVENTS = {
    "socket.connect": "open a network connection",
    "socket.getaddrinfo": "open a network connection",
    "subprocess.Popen": "start a program",
    "os.system": "start a program",
    "os.fork": "start a process",
}


def _site_folders() -> list[Path]:
    folders = [Path(entry).resolve() for entry in sys.path]
    return [folder for folder in folders if folder.name in ("site-packages", "dist-packages")]


def _needs_compiled_code(package: Path) -> bool:
    """Whether it has a compiled module that is not just a faster copy of a Python one."""
    compiled = [path for path in package.rglob("*") if path.name.endswith(_COMPILED)]
    modules = [path.with_name(path.name.partition(".")[0] + ".py") for path in compiled]
    return any(not module.exists() and "__mypyc" not in module.name for module in modules)


class ImportGate:
    """Admits installed packages that are pure Python, and notes where each one is."""

    def __init__(self) -> None:
        self.admitted: dict[str, str] = {}
        self._sites = _site_folders()

    def install(self) -> None:
        sys.meta_path.insert(0, self)
        sys.path_hooks.insert(0, self._source_only_finder)
        sys.path_importer_cache.clear()

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> None:
        if path is not None or name in sys.stdlib_module_names or name in BROWSER_BUILDS:
            return
        spec = PathFinder.find_spec(name)
        for place in self._places(spec):
            if place.parent in self._sites:
                if _needs_compiled_code(place):
                    reason = f"{name} needs compiled code, and numpy is the only such package"
                    raise ModuleNotFoundError(f"{reason} that a page has", name=name)
                self.admitted[name] = str(place)

    @staticmethod
    def _places(spec: ModuleSpec | None) -> list[Path]:
        if spec is None:
            return []
        places = spec.submodule_search_locations or [str(spec.origin)]
        return [Path(place).parent.resolve() / Path(place).name for place in places]

    def _source_only_finder(self, entry: str) -> FileFinder:
        folder = Path(entry).resolve()
        site = next((site for site in self._sites if folder.is_relative_to(site)), None)
        if site is None or any(folder.is_relative_to(site / name) for name in BROWSER_BUILDS):
            raise ImportError  # how a path hook passes
        return FileFinder(entry, (SourceFileLoader, [".py"]))


def confine(scratch: Path) -> set[Path]:
    """Hide the computer's other files, its network, its programs and threads.

    Returns the set that gathers each file opened under `scratch` from now on.
    This catches mistakes. It is no defence against a notebook written to get round it.
    """
    standard = [sysconfig.get_path("stdlib"), sysconfig.get_config_var("DESTSHARED")]
    standard += [Path(sys.base_prefix, "DLLs"), os.devnull]
    roots = [scratch, PACKAGE, *_site_folders(), *filter(None, standard)]
    visible = [Path(root).resolve() for root in roots]
    opened: set[Path] = set()

    def check(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _REFUSED_EVENTS:
            raise OSError(f"a page cannot {_REFUSED_EVENTS[event]}")
        if event in _FILE_EVENTS and isinstance(arguments[0], str | bytes | os.PathLike):
            path = Path(os.fsdecode(arguments[0]))
            # Both spellings, since an installer may link files in from its cache.
            spellings = (Path(os.path.abspath(path)), path.resolve())  # noqa: PTH100
            if not any(one.is_relative_to(root) for one in spellings for root in visible):
                raise FileNotFoundError(errno.ENOENT, "A page has no such file", str(path))
            if event == "open" and spellings[1].is_relative_to(scratch):
                opened.add(spellings[1])

    def refuse_thread(thread: threading.Thread) -> None:
        raise RuntimeError("a page cannot start a thread")

    sys.addaudithook(check)
    os.environ.update(HOME=str(scratch), PATH="")  # needed only for Python to start
    threading.Thread.start = refuse_thread  # type: ignore[method-assign, assignment]
    return opened
