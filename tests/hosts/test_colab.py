"""A lesson's Colab copy, on Colab's libraries with no fitwidgets yet. JupyterLab stands in."""

import subprocess

import pytest

from fitwidgets.cli import main
from tests.browser.both_labs import BOTH_LABS, FIGURE, work_both_labs, work_the_figure
from tests.browser.jupyter import Notebook
from tests.hosts import github
from tests.refresh_lessons import LESSONS


@pytest.fixture(autouse=True)
def teachers_repository(tmp_path, monkeypatch):
    for name, value in github.stand_in(tmp_path / "github").items():
        monkeypatch.setenv(name, value)


def installed(programs):
    listing = subprocess.check_output([programs / "pip", "list", "--format=freeze"], text=True)
    return dict(line.split("==") for line in listing.splitlines())


def test_a_copy_installs_fitwidgets_and_works_with_no_restart(browser, jupyter, programs):
    before = installed(programs)
    assert "fitwidgets" not in before
    main(["links", github.REPOSITORY, "--ref", github.BRANCH, "--colab", str(jupyter.folder)])
    notebook = Notebook(browser, jupyter, LESSONS[0].name)
    assert notebook.python("__import__('chardet').__version__") == before["chardet"]

    notebook.command("notebook:run-all-cells")
    outputs = notebook.page.evaluate(
        "jupyterapp.shell.currentWidget.model.toJSON().cells.flatMap(cell => cell.outputs ?? [])"
    )
    assert [each for each in outputs if each["output_type"] == "error"] == []
    after = installed(programs)
    assert [name for name in before if after.get(name) != before[name]] == ["chardet"]
    assert notebook.python("list(fw.read_table('größe,y\\n1,2'.encode()))") == ["größe", "y"]

    # The rest of the lesson would scroll the labs from under the mouse.
    notebook.close()
    notebook = Notebook(browser, jupyter)
    work_both_labs(notebook.page, notebook.show(BOTH_LABS))
    work_the_figure(notebook.page, notebook.show(FIGURE, ".dot"))
    assert notebook.widget_errors() == []
    notebook.close()
