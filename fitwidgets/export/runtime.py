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

_MAX_SECONDS = 900

Progress = Callable[[str], None]


def cache_folder() -> Path:
    return Path(os.environ.get("FITWIDGETS_CACHE") or user_cache_path("fitwidgets"))


def local_runtime(progress: Progress) -> dict[str, Path]:
    """The runtime's files by name, fetched unless they are already in the cache."""
    folder = cache_folder() / f"pyodide-{PYODIDE}"
    files = {name: folder / name for name in (*CORE_FILES, PIP_NUMPY_WHEEL)}
    if all(path.is_file() for path in files.values()):
        return files
    npm = shutil.which("npm")
    if npm is None:
        raise ValueError(
            "--offline fetches its runtime with npm, which is not installed. Install Node.js "
            "(nodejs.org), which includes npm, or export without --offline."
        )
    if find_spec("pip") is None:
        raise ValueError("--offline fetches numpy with pip. Add pip: python -m ensurepip")
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as name:
        download = Path(name)
        progress(f"[1/2] Fetching Pyodide {PYODIDE} with npm (about 6 MB)")
        _run("npm", [npm, "pack", f"pyodide@{PYODIDE}"], download)
        with tarfile.open(download / f"pyodide-{PYODIDE}.tgz") as archive:
            for file in CORE_FILES:
                member = archive.extractfile(f"package/{file}")
                assert member is not None
                (download / file).write_bytes(member.read())
        progress(f"[2/2] Fetching numpy {_PIP_NUMPY} for the browser with pip (about 5 MB)")
        target = ["--only-binary=:all:", "--python-version=3.14", f"--platform={_PLATFORM}"]
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", *target]
        _run("pip", [*pip, f"numpy=={_PIP_NUMPY}"], download)
        for file, path in files.items():
            (download / file).replace(path)
    progress(f"Kept in {folder} for next time")
    return files


def _run(tool: str, command: list[str], folder: Path) -> None:
    try:
        subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=_MAX_SECONDS)
    except subprocess.TimeoutExpired:
        raise OSError(f"{tool} did not fetch the runtime within {_MAX_SECONDS} s") from None
    except subprocess.CalledProcessError as error:
        said = error.stderr.decode(errors="replace").strip()[-600:]
        raise OSError(f"{tool} could not fetch the runtime. Is the network up?\n{said}") from None
