import ast
import subprocess
import sys
from pathlib import Path

import pytest

import fitwidgets as fw

PACKAGE = Path(fw.__file__).parent
LAYERS = [
    {"core"},
    {"metrics"},
    {"text", "foreign", "tables"},
    {"regression", "funnel", "comparison"},
    {"presets", "datasets"},
    {"storing"},
    {"views"},
    {"export", "classroom"},
    {"cli", "__main__"},
]
LAYER_OF = {name: height for height, names in enumerate(LAYERS) for name in names}
MODULES = [path for path in PACKAGE.rglob("*.py") if path != PACKAGE / "__init__.py"]


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                package, *rest = (start + alias.name).split(".")
                if package == "fitwidgets" and rest and rest[0] != "__version__":
                    yield rest[0]


def test_imports_run_one_way():
    upward = [
        (str(path.relative_to(PACKAGE)), part)
        for path in MODULES
        for part in imported_parts(path)
        if LAYER_OF[part] > LAYER_OF[path.relative_to(PACKAGE).parts[0].removesuffix(".py")]
    ]
    assert MODULES
    assert not upward


def test_computing_loads_no_widget_library_and_no_pandas():
    program = """
import sys, fitwidgets as fw
fw.Live(fw.presets.WHITE_WIDE).update(sigma=1)
fw.rank_groupings(fw.datasets.penguins(), "sex", success="male")[0].funnel.spectrum.r2
print(sorted({"ipywidgets", "anywidget", "bqplot", "traitlets", "pandas"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


@pytest.mark.parametrize("name", fw.__all__)
def test_every_public_name_loads_and_is_in_the_reference(name):
    assert getattr(fw, name).__doc__
    assert f"fw.{name}" in (Path(__file__).parents[1] / "docs" / "api.md").read_text("utf-8")
