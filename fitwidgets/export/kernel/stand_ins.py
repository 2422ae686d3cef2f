"""Light replacements for slow imports that the widget libraries barely use."""

import builtins
import sys
from importlib import import_module, metadata
from importlib.util import find_spec, module_from_spec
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


def defer_stock_widgets() -> None:
    """Load the classes that labs build on, and the rest of ipywidgets when code asks for any."""
    packages: list[ModuleType] = []

    def load_whole(name: str) -> Any:
        for package in packages:
            del package.__getattr__
        for package in reversed(packages):
            assert package.__spec__ and package.__spec__.loader
            package.__spec__.loader.exec_module(package)
        return getattr(packages[0] if hasattr(packages[0], name) else packages[1], name)

    for name in ("ipywidgets", "ipywidgets.widgets"):
        spec = find_spec(name)
        assert spec is not None
        packages.append(sys.modules.setdefault(name, module_from_spec(spec)))
    vars(packages[0])["widgets"] = packages[1]
    parts = {"Widget": "widget", "DOMWidget": "domwidget", "VBox": "widget_box"}
    for name, module in parts.items():
        vars(packages[0])[name] = getattr(import_module(f"ipywidgets.widgets.{module}"), name)
    for package in packages:
        vars(package)["__getattr__"] = load_whole


def load_anywidget_without_signals() -> None:
    """It imports psygnal to reload a widget's edited files, and in a page none is edited."""
    silent = SimpleNamespace(connect=lambda slot: None, emit=lambda *values: None)

    def real(name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(import_module("psygnal"), name)

    _install("psygnal", Signal=lambda *types: silent, __getattr__=real)
    import_module("anywidget")
    del sys.modules["psygnal"]
