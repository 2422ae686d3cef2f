"""The files that an offline export keeps beside its pages, and where a page finds its runtime."""

import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

from fitwidgets.export import licenses, page, runtime
from fitwidgets.export.destination import RUNTIME

_PYODIDE = f"{RUNTIME}pyodide-{runtime.PYODIDE}"
NOTICES = f"{_PYODIDE}/LICENSES.txt"
_MODULES = ("pyodide.mjs", "pyodide.asm.mjs")


def _address(name: str, form: str = "") -> str:
    # One dot only: some servers read every suffix of a name as a type or an encoding.
    return f"{_PYODIDE}/{name.replace('.', '-')}{form}.js"


def module_address(source: str) -> str:
    """Where a module lies as a plain file, for a site whose policy allows no other form."""
    return f"{RUNTIME}modules/{sha256(source.encode()).hexdigest()[:16]}.js"


def addresses(offline: bool) -> dict[str, Any]:
    """The part of a page's program that says where each file of the runtime is."""
    if not offline:
        names = (*runtime.CORE_FILES, runtime.CDN_NUMPY_WHEEL)
        return {"runtime": {name: runtime.CDN + name for name in names}}
    plain = {name: _address(name, "-plain") for name in _MODULES}
    return {
        "runtime": {
            name: _address(name) for name in (*runtime.CORE_FILES, runtime.PIP_NUMPY_WHEEL)
        },
        "plain": plain | {"worker": module_address(page.script("worker.js"))},
    }


def contents(files: Mapping[str, Path], widget_modules: list[str]) -> dict[str, bytes]:
    """The folder's files by address, given the runtime's by name."""
    texts = {_address(name): _as_script(name, path) for name, path in files.items()}
    texts |= {_address(name, "-plain"): files[name].read_text("utf-8") for name in _MODULES}
    texts |= {module_address(one): one for one in (page.script("worker.js"), *widget_modules)}
    texts[NOTICES] = licenses.as_text(licenses.runtime_notices(files[runtime.PIP_NUMPY_WHEEL]))
    return {address: text.encode() for address, text in texts.items()}


def _as_script(name: str, path: Path) -> str:
    """A runtime file as a classic script, the one form that loads from anywhere.

    A fetch fails from a file on disk, and from a sandboxed frame unless the server sends CORS
    headers; a module or WebAssembly needs a MIME type that not every server knows.
    """
    content = page.packed(path.read_bytes())
    return f'(self.fitwidgetsRuntime ??= {{}})[{json.dumps(name)}] = "{content}";\n'
