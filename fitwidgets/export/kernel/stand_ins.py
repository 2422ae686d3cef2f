"""Light replacements for slow imports that the widget libraries barely use."""

import builtins
import sys
from importlib import metadata
from importlib.util import find_spec
from types import ModuleType, SimpleNamespace
from typing import Any


def _install(name: str, **members: Any) -> None:
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(members)


def replace_ipython(shell: object) -> None:
    """Keep IPython's display classes, but have them talk to `shell`."""
    spec = find_spec("IPython")
    assert spec is not None
    _install("IPython", __path__=spec.submodule_search_locations, get_ipython=lambda: shell)
    singleton = SimpleNamespace(initialized=lambda: True, instance=lambda: shell)
    _install("IPython.core.interactiveshell", InteractiveShell=singleton)

    from IPython.display import display

    vars(builtins).update(display=display, get_ipython=lambda: shell)


def replace_pandas() -> None:
    """Give bqplot the class names it looks up; it needs no more for numeric marks."""

    def missing(name: str) -> Any:
        raise AttributeError(f"pandas.{name} is needed here, but a page has no pandas")

    classes = {name: type(name, (), {}) for name in ("DataFrame", "Series", "Timestamp")}
    _install("pandas", __getattr__=missing, **classes)


def replace_version_lookup() -> None:
    """Let packages read their own version without loading the standard library's mail parser."""

    def version(distribution_name: str) -> str:
        header = metadata.distribution(distribution_name).read_text("METADATA") or ""
        return header.partition("\nVersion: ")[2].partition("\n")[0]

    metadata.version = version
