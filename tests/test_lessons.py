import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

import fitwidgets as fw
from tests.refresh_lessons import LESSONS, WIDGET


def test_there_are_eight_lessons():
    assert len(LESSONS) == 8


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_is_complete_and_fully_checked_by_nbval(path):
    notebook = nbformat.read(path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert all(len(cell.source.splitlines()) <= 4 and not cell.metadata for cell in code)
    assert "widgets" not in notebook.metadata
    whole = path.read_text("utf-8")
    assert WIDGET not in whole
    assert "NBVAL" not in whole
    steps = re.findall(r"\*\*(Predict|Try it|Explain|Check)\.", whole)
    assert steps[:4] == ["Predict", "Try it", "Explain", "Check"]
    for part in ("misconception", "fw.Challenge(", "<details>", "White", "Robinson"):
        assert part in whole
    for link in re.findall(r"\]\((\S+\.ipynb)\)", whole):
        assert (path.parent / link).exists()


@pytest.mark.parametrize(
    ("formula", "exit_code"), [("self.constant - self.model", 0), ("self.model", 1)]
)
def test_nbval_catches_a_planted_wrong_formula(formula, exit_code, tmp_path):
    shutil.copytree(Path(fw.__file__).parent, tmp_path / "fitwidgets")
    metrics = tmp_path / "fitwidgets" / "metrics.py"
    source = metrics.read_text("utf-8")
    metrics.write_text(
        source.replace("_ratio(self.constant - self.model", f"_ratio({formula}"), "utf-8"
    )
    run = subprocess.run(
        [
            sys.executable,
            "-m",
            "pytest",
            "--nbval",
            "--nbval-current-env",
            shutil.copy(LESSONS[0], tmp_path),
        ],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert run.returncode == exit_code, run.stdout
    assert ("mismatch" in run.stdout) == bool(exit_code)
