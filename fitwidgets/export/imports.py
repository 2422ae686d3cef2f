"""Finds the imports that a page may make later, inside a function that has not run yet."""

import ast
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import fitwidgets
from fitwidgets.export.confinement import PACKAGE

# Standard modules, on one system or version or another, that the browser's Python lacks.
_ABSENT = """aifc asynchat asyncore audioop cgi cgitb chunk crypt curses dbm distutils ensurepip
    grp idlelib imghdr imp lib2to3 mailcap msilib msvcrt nis nntplib ossaudiodev pipes pwd
    readline resource smtpd sndhdr spwd sunau syslog telnetlib tkinter turtle turtledemo
    uu venv winreg winsound xdrlib"""
ABSENT_STANDARD_MODULES = frozenset(_ABSENT.split())

# Large, and of use to few pages: these come along only if the page's own code leads to them.
_ON_REQUEST = {
    "bqplot",
    "chardet",
    "narwhals",
    "tqdm",
    "python_calamine",
    "jupyterlab",
    "marimo",
    "nbformat",
}


def _imports(node: ast.AST, optional: bool = False) -> Iterator[tuple[str, int, bool]]:
    """Each absolute import under `node`: module, line, and whether the code can do without it."""
    if isinstance(node, ast.Import):
        yield from ((alias.name, node.lineno, optional) for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
        yield node.module, node.lineno, optional
        # Each name may be a submodule.
        yield from ((f"{node.module}.{alias.name}", node.lineno, True) for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING")):
        for child in ast.iter_child_nodes(node):
            guarded = isinstance(node, ast.Try) and bool(node.handlers) and child in node.body
            yield from _imports(child, optional or guarded)


def unmet_import(source: str | bytes, load: bool) -> tuple[int, str] | None:
    """The line and cause of the first import in `source` that the browser cannot supply.

    With `load`, every import is tried; without, only those that a trial would not expose.
    """
    try:
        tree = ast.parse(source)
    except SyntaxError:
        return None  # running the cell reports it
    for name, line, optional in _imports(tree):
        package = name.partition(".")[0]
        try:
            if package == "pandas" or package in ABSENT_STANDARD_MODULES:
                raise ModuleNotFoundError(f"a page has no {package}")
            if load:
                import_module(name)
        except ImportError as error:
            if not optional:
                return line, f"{type(error).__name__}: {error}"
    return None


def load_later_needs(words: set[str], reads_files: bool) -> None:
    """Import the packages that fitwidgets could come to need, on behalf of code with `words`."""
    import_module("IPython.lib.pretty")  # any callback may display plain text
    for name in words.intersection(dir(fitwidgets)):
        getattr(fitwidgets, name)
    if words & {"Markdown", "Latex", "Math"}:
        import_module("fitwidgets.export.kernel.markup")
    unwanted = _ON_REQUEST - {"chardet"} if reads_files else _ON_REQUEST
    for name in _reachable_imports():
        if name.partition(".")[0] not in unwanted:
            with suppress(ImportError):
                import_module(name)


def _reachable_imports() -> list[str]:
    """What the loaded parts of fitwidgets import from elsewhere, at once or later."""
    names = [name for name in sys.modules if name.startswith("fitwidgets.")]
    for name in names:  # grows as it goes
        if name.startswith("fitwidgets.") and not name.startswith("fitwidgets.export"):
            place = PACKAGE.parent.joinpath(*name.split("."))
            for file in filter(Path.is_file, (place.with_suffix(".py"), place / "__init__.py")):
                found = {module for module, _, _ in _imports(ast.parse(file.read_bytes()))}
                names += sorted(found.difference(names))
    return [name for name in names if name.partition(".")[0] != "fitwidgets"]
