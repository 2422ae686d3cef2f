import base64
import io
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import openpyxl
import pytest

import fitwidgets as fw
from tests.lesson_cells import CODE, CODE_OF_0_1, opened_labs, widgets_of
from tests.refresh_lessons import LESSONS, WIDGET
from tests.views.gestures import Browser

every_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def test_the_lessons_of_0_1_keep_their_file_names():
    assert list(CODE)[:8] == list(CODE_OF_0_1)


@pytest.mark.parametrize("name", CODE_OF_0_1)
def test_a_students_copy_of_a_0_1_lesson_still_runs_and_writes_nothing(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scenes = [scene for _, lab in widgets_of(CODE_OF_0_1[name]) for scene in Browser(lab).scenes]
    assert scenes
    assert [scene["problem"] for scene in scenes if "problem" in scene] == []
    assert list(tmp_path.iterdir()) == []


@every_lesson
def test_a_lesson_is_complete_and_fully_checked_by_nbval(path):
    notebook = nbformat.read(path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    shown = [cell.source.replace("\n\n", "\n") for cell in code if not is_folded(cell)]
    assert all(len(source.splitlines()) <= 4 for source in shown)
    assert "widgets" not in notebook.metadata
    whole = path.read_text("utf-8")
    assert WIDGET not in whole
    assert "NBVAL" not in whole
    assert whole.count("fw.Worksheet(") == 1
    for part in ("claim to test", "fw.Prediction(", "fw.Challenge(", "<details>", "Robinson"):
        assert part in whole
    for link in re.findall(r"\]\((\S+\.ipynb)\)", whole):
        assert (path.parent / link).exists()


def is_folded(cell):
    return cell.metadata.get("jupyter", {}).get("source_hidden", False)


@every_lesson
def test_a_predictions_cell_is_folded_and_its_saved_output_has_no_score(path):
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "code" and "fw.Prediction(" in cell.source:
            # JupyterLab shows a folded cell's first line.
            assert is_folded(cell) and cell.source.startswith("# ")
            (output,) = cell.outputs
            shows_score = re.search(r"[RE]² −?\d", output.data["text/plain"])
            assert not shows_score or "hide=()" in cell.source


@every_lesson
def test_no_score_to_be_guessed_is_on_show_at_the_start(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    on_show = []
    for cell in nbformat.read(path, as_version=4).cells:
        on_show += [] if is_folded(cell) else [cell.source.split("<details>")[0]]
        on_show += [
            str(output.get("text", output.get("data"))) for output in cell.get("outputs", ())
        ]
    on_show += [Browser(lab).words for _, lab in widgets_of(CODE[path.stem])]
    revealed = " ".join(Browser(lab).words for _, lab in opened_labs(CODE[path.stem]))
    answers = re.findall(r"The answer is (\d[\d.]*\d%?|\S)", revealed)
    assert len(answers) == sum("fw.Prediction(" in code for code in CODE[path.stem])
    for score in (answer for answer in answers if "." in answer):
        assert not re.search(rf"(?<![\d.]){re.escape(score)}(?!\d)", " ".join(on_show))


@every_lesson
def test_the_controls_that_a_lesson_names_are_in_its_labs(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    labels = {"More", "Reset", "Undo"}
    for _, lab in opened_labs(CODE[path.stem]):
        labels |= Browser(lab).inputs().keys()
    prose = " ".join(cell.source for cell in nbformat.read(path, as_version=4).cells)
    named = re.findall(r"\b(?:[Ss]et|[Pp]ress|[Tt]ick|[Uu]ntick|[Oo]pen) \*\*(.+?)\*\*", prose)
    # "Best fit" is withheld until its challenge is solved.
    assert set(named) - labels <= {"Best fit"}


def test_lesson_8_starts_with_a_students_workbook_and_keeps_none_of_its_rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    workbook, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [("hours", "mark"), (1, 77712), (2, 77715), (3, None), (4, 77716), (6, 77721)]:
        workbook.active.append(row)
    workbook.save(saved)
    _sheet, lab, figure, *_ = (widget for _, widget in widgets_of(CODE["08-your-own-data"]))
    content = base64.b64encode(saved.getvalue()).decode()
    assert not Browser(lab).press("Open a CSV or xlsx file", name="my.xlsx", content=content)
    assert (Browser(lab).headline, Browser(figure).headline) == ("0.930", "0.930")
    (work,) = tmp_path.iterdir()
    assert "7771" not in work.read_text("utf-8")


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
