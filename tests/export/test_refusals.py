"""What a browser could not run stops the export, with the place and cause, and harms nothing."""

import os
import subprocess
import sys

import pytest

from fitwidgets.export import trial_run
from tests.export.notebooks import prose, write_notebook

FAULTS = {
    "x = 1\n1 / 0": r"cell 2, line 2: ZeroDivisionError: division by zero\n    1 / 0",
    "import pandas as pd": "cell 2, line 1: ModuleNotFoundError: a page has no pandas",
    "import tkinter": "cell 2, line 1: ModuleNotFoundError: a page has no tkinter",
    "from scipy import stats": "cell 2, line 1: .*scipy needs compiled code",
    "def later():\n    import sklearn": "cell 2, line 2: .*sklearn needs compiled code",
    "import beside": "(?s)cell 2, line 1: .*No module named 'beside'.*--data",
    "open('beside.py')": "(?s)cell 2, line 1: FileNotFoundError.*--data",
    "open('FOLDER/beside.py')": "cell 2, line 1: FileNotFoundError.*A page has no such file",
    "%matplotlib inline": "(?s)cell 2, line 1: SyntaxError.*%magics",
    "import threading; threading.Timer(0, int).start()": "cell 2.*a page cannot start a thread",
    "import ipywidgets; ipywidgets.interact(lambda a=0: 1 / a)": "cell 2.*ZeroDivisionError",
    "import os; os._exit(3)": "cell 2: Python stopped with status 3",
    "while True: print('more' * 100)": "cell 2.*at most 200,000 printed characters",
}


@pytest.mark.parametrize("source", FAULTS)
def test_a_failing_cell_is_named_and_the_earlier_page_stays(command, tmp_path, source):
    (tmp_path / "beside.py").write_text("")
    (tmp_path / "a.html").write_text("earlier")
    write_notebook(tmp_path / "a.ipynb", prose("Hi"), source.replace("FOLDER", tmp_path.as_posix()))
    with pytest.raises(ValueError, match=FAULTS[source]):
        command("a.ipynb", "-o", "a.html")
    assert (tmp_path / "a.html").read_text() == "earlier"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.html", "a.ipynb", "beside.py"]


def test_an_optional_import_may_be_missing(command, tmp_path):
    write_notebook(tmp_path / "a.ipynb", "try:\n    import scipy\nexcept ImportError:\n    pass")
    assert "Wrote a.html" in command("a.ipynb", "-o", "a.html")


def test_a_named_module_is_checked_too(command, tmp_path):
    (tmp_path / "mine.py").write_text("def fit():\n    import scipy\n")
    write_notebook(tmp_path / "a.ipynb", "import mine")
    with pytest.raises(ValueError, match=r"mine\.py, line 2: .*scipy"):
        command("a.ipynb", "-o", "a.html", "--data", "mine.py")


def test_an_endless_cell_is_stopped(command, tmp_path, monkeypatch):
    monkeypatch.setattr(trial_run, "MAX_SECONDS", 2)
    write_notebook(tmp_path / "a.ipynb", "import time; time.sleep(600)")
    with pytest.raises(ValueError, match="still running after 2 s"):
        command("a.ipynb", "-o", "a.html")


@pytest.mark.parametrize(
    ("name", "content", "output", "message"),
    [
        ("a.ipynb", "{not json", "a.html", "not a valid notebook"),
        ("a.ipynb", "[]", "a.html", "not a valid notebook"),
        ("a.ipynb", '{"nbformat": 4, "nbformat_minor": 5}', "a.html", "not a valid notebook"),
        ("a.txt", "", "a.html", "not a notebook"),
        ("a.py", "x = 1", "a.html", "shows no widget"),
        ("a.py", "x = 1", "a.py", r"must name an \.html file"),
    ],
)
def test_bad_input_is_refused(command, tmp_path, name, content, output, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(ValueError, match=message):
        command(name, "-o", output)
    assert (tmp_path / name).read_text() == content


def test_offline_says_what_to_install_without_npm(command, tmp_path, monkeypatch):
    monkeypatch.setenv("FITWIDGETS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    write_notebook(tmp_path / "a.ipynb", "1")
    with pytest.raises(ValueError, match=r"Install Node\.js"):
        command("a.ipynb", "--offline", "-o", "site")
    assert not (tmp_path / "site").exists()
    assert "Wrote a.html" in command("a.ipynb", "-o", "a.html")


def test_the_command_loads_without_the_extra_and_says_what_to_install():
    program = (
        "import sys; sys.modules['nbformat'] = None\n"
        "from fitwidgets.export.command import run; run(None)"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "ValueError: exporting needs nbformat" in result.stderr
    assert '".[export]"' in result.stderr


@pytest.mark.parametrize(
    "arguments", [["--help"], ["export", "--help"], ["export", "R².py", "-o", "a"]]
)
def test_the_command_can_speak_to_a_terminal_that_lacks_its_characters(arguments):
    environment = {**os.environ, "PYTHONIOENCODING": "cp1251"}
    command = [sys.executable, "-m", "fitwidgets", *arguments]
    result = subprocess.run(command, capture_output=True, env=environment)
    assert b"fitwidgets" in result.stdout + result.stderr
    assert b"Traceback" not in result.stderr and b"codec" not in result.stderr
