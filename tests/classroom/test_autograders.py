"""nbgrader and otter-grader, run for real. They need the extra test-graders: `.ci/run graders`."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from tests.classroom.homework import BEST_LINE, CELLS, WORK, restart, write_lesson

if not os.environ.get("NEEDS_GRADERS"):
    for tool in ("nbgrader", "otter"):
        pytest.importorskip(tool, reason="needs the extra test-graders")

TEST = 'assert sheet.results["match"] == 1'
STUDENTS = {"ann": BEST_LINE, "bo": (60, 60)}


def command(*words):
    tools = Path(sys.executable).parent
    path = {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(words, env=os.environ | path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def work_in(folder, line):
    with chdir(folder):
        restart().game.live.update(my_line=line)


def test_nbgrader_sees_each_students_work_and_not_the_teachers():
    from nbgrader.api import Gradebook

    Path("nbgrader_config.py").write_text('c.CourseDirectory.course_id = "stats"\n')
    Path("source/week1").mkdir(parents=True)
    notebook = nbformat.read(name := write_lesson([*CELLS, TEST], "source/week1/quiz.ipynb"), 4)
    marks = {"grade": True, "locked": True, "solution": False, "task": False, "points": 2}
    notebook.cells[-1].metadata.nbgrader = {**marks, "grade_id": "match", "schema_version": 3}
    nbformat.write(notebook, name)
    work_in("source/week1", BEST_LINE)

    command("nbgrader", "generate_assignment", "week1")
    assert [each.name for each in Path("release/week1").iterdir()] == ["quiz.ipynb"]
    for student, line in STUDENTS.items():
        work_in(shutil.copytree("release/week1", f"submitted/{student}/week1"), line)
    command("nbgrader", "autograde", "week1")
    with Gradebook("sqlite:///gradebook.db", "stats") as book:
        assert [book.find_submission("week1", each).score for each in STUDENTS] == [2, 0]


OTTER_TEST = f"""from otter.test_files import test_case

OK_FORMAT = False
name = "match"

@test_case(points=2)
def test_match(sheet):
    {TEST}
"""
EXPORT = f'grader.export(pdf=False, files=["{WORK}"], force_save=False)'


def test_otter_sees_the_work_file_that_is_exported_with_the_notebook():
    Path("tests").mkdir()
    Path("tests/match.py").write_text(OTTER_TEST)
    command("otter", "generate")
    cells = ['import otter\ngrader = otter.Notebook("quiz.ipynb")', *CELLS, EXPORT]
    scores = []
    for student, line in STUDENTS.items():
        shutil.copytree("tests", f"{student}/tests")
        work_in(student, line)
        notebook = nbformat.read(write_lesson(cells, f"{student}/quiz.ipynb"), 4)
        NotebookClient(notebook, resources={"metadata": {"path": student}}).execute()
        [submission] = Path(student).glob("quiz*.zip")
        command("otter", "run", str(submission), "-a", "autograder.zip", "-o", student, "--no-logo")
        results = json.loads(Path(student, "results.json").read_text())
        scores.append(sum(each.get("score", 0) for each in results["tests"]))
    assert scores == [2, 0]
