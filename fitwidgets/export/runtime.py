"""The pinned Python-in-the-browser runtime: where a page finds it, and local copies of it."""

import os
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from fitwidgets.export.destination import write_file

PYODIDE = "314.0.8"
CDN = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE}/full/"
CORE_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
)

# Pyodide's CDN and pip offer different builds of numpy for this runtime.
_PLATFORM = "pyemscripten_2026_0_wasm32"
_PIP_NUMPY = "2.6.0"
CDN_NUMPY_WHEEL = f"numpy-2.4.6-cp314-cp314-{_PLATFORM}.whl"
PIP_NUMPY_WHEEL = f"numpy-{_PIP_NUMPY}-cp314-cp314-{_PLATFORM}.whl"
WORKBOOK_WHEEL = f"python_calamine-0.12.0-cp314-cp314-{_PLATFORM}.whl"

_MAX_SECONDS = 900

Progress = Callable[[str], None]


def cache_folder() -> Path:
    return Path(os.environ.get("FITWIDGETS_CACHE") or user_cache_path("fitwidgets"))


def local_runtime(progress: Progress) -> dict[str, Path]:
    """The runtime's files by name, fetched unless they are already in the cache."""
    files = {name: _cached(name) for name in CORE_FILES}
    if not all(path.is_file() for path in files.values()):
        npm = shutil.which("npm")
        if npm is None:
            raise ValueError(
                "--offline fetches its runtime with npm, which is not installed. Install Node.js "
                "(nodejs.org), which includes npm, or export without --offline."
            )
        progress(f"Fetching Pyodide {PYODIDE} with npm (about 6 MB), into {cache_folder()}")
        with TemporaryDirectory() as download:
            _run("npm", [npm, "pack", f"pyodide@{PYODIDE}"], Path(download))
            with tarfile.open(Path(download, f"pyodide-{PYODIDE}.tgz")) as archive:
                for name, path in files.items():
                    member = archive.extractfile(f"package/{name}")
                    assert member is not None
                    write_file(path, member.read())
    return files | {PIP_NUMPY_WHEEL: local_wheel(PIP_NUMPY_WHEEL, progress)}


def local_wheel(name: str, progress: Progress) -> Path:
    """A package's build for the browser, fetched unless it is already in the cache."""
    path = _cached(name)
    if not path.is_file():
        package, version, *_ = name.split("-")
        if find_spec("pip") is None:
            raise OSError(f"pip is needed to fetch {package}. Add it: python -m ensurepip")
        progress(f"Fetching {package} {version} for the browser with pip, into {cache_folder()}")
        target = ["--only-binary=:all:", "--python-version=3.14", f"--platform={_PLATFORM}"]
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", *target]
        with TemporaryDirectory() as download:
            _run("pip", [*pip, f"{package}=={version}"], Path(download))
            write_file(path, Path(download, name).read_bytes())
    return path


def _cached(name: str) -> Path:
    return cache_folder() / f"pyodide-{PYODIDE}" / name


def _run(tool: str, command: list[str], folder: Path) -> None:
    try:
        subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=_MAX_SECONDS)
    except subprocess.TimeoutExpired:
        raise OSError(f"{tool} did not fetch the runtime within {_MAX_SECONDS} s") from None
    except subprocess.CalledProcessError as error:
        said = error.stderr.decode(errors="replace").strip()[-600:]
        raise OSError(f"{tool} could not fetch the runtime. Is the network up?\n{said}") from None
