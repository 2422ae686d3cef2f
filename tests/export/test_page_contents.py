"""A page holds what was asked for and nothing else."""

import re
import sys
from pathlib import Path

import pytest
from nbformat.v4 import new_output

import fitwidgets
from fitwidgets.export import data
from fitwidgets.export.build import export
from tests.export.notebooks import Contents, code, prose, write_notebook


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher")
    (folder / "marks.csv").write_text("name,mark\nunnamed-file,1\n")
    (folder / "wanted.csv").write_text("x\n41\n")
    stale = code("import ipywidgets as w, numpy, os, warnings, fitwidgets as fw")
    stale.outputs = [new_output("stream", text="saved-output")]
    notebook = write_notebook(
        folder / "lesson.ipynb",
        stale,
        "unshown = w.Label('never' + '-displayed'); a, b = w.IntSlider(), w.IntText()\n"
        "w.jslink((a, 'value'), (b, 'value')); w.HBox([a, b])",
        "print(numpy, fw, os.getcwd(), dict(os.environ)); warnings.warn('careful')",
        code("answer = 'removed-cell'", "remove-cell"),
        code("int(open('wanted.csv').read().split()[1]) + 1", "remove-input"),
        code("folded = 1;", "hide-input"),
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADING_KEY", "from-the-environment")
        made = export(notebook, folder / "lesson.html", data=[folder / "wanted.csv"])
    return folder, Contents(made.entry)


@pytest.mark.parametrize(
    "secret",
    ["unnamed-file", "saved-output", "never-displayed", "removed-cell", "from-the-environment"],
)
def test_nothing_unasked_for_is_in_the_page(lesson, secret):
    assert secret not in lesson[1].everything


def test_no_local_path_is_in_the_page(lesson):
    folder, page = lesson
    assert "<module 'numpy' from '~" in page.printed(3)
    assert "UserWarning: careful" in page.printed(3)
    for path in (folder, Path(sys.prefix, "lib"), Path(fitwidgets.__file__).parent):
        assert str(path) not in page.everything


def test_named_data_is_read(lesson):
    assert lesson[1].data_files == ["wanted.csv"]
    assert lesson[1].printed(5) == "42"


def test_a_link_between_shown_widgets_is_saved(lesson):
    names = [model["state"]["_model_name"] for model in lesson[1].snapshot["models"].values()]
    assert "LinkModel" in names
    assert "LabelModel" not in names


def test_tags_hide_and_fold_code(lesson):
    html = lesson[1].html
    assert html.count('class="page-code"') == 4
    assert "wanted.csv" not in html
    assert html.count(">Code</summary>") == 4


def test_show_code_unfolds_all_but_what_is_tagged(command, tmp_path):
    write_notebook(tmp_path / "a.ipynb", "1", code("2", "hide-input"))
    command("a.ipynb", "-o", "a.html", "--show-code")
    assert Contents(tmp_path / "a.html").html.count(">Code</summary>") == 1


def test_a_page_of_labs_carries_only_what_they_use_and_its_licences(command, tmp_path):
    (tmp_path / "lab.py").write_text("import fitwidgets as fw\nfw.SpectrumBar(fw.Simulation())")
    command("lab.py", "-o", "a.html")
    page = Contents(tmp_path / "a.html")
    packages = {name.split("/")[1] for name in page.files}
    assert page.front_ends == []
    assert packages.isdisjoint({"bqplot", "chardet", "narwhals", "python_calamine"})
    notices = page.html.partition("<summary>Licences")[2].partition("</pre>")[0]
    for name in ("fitwidgets", "anywidget", "ipywidgets", "traitlets", "Pyodide"):
        assert re.search(rf"^=== .*{name}", notices, re.MULTILINE)
    assert "Redistribution and use" in notices


def test_bundles_bring_the_licences_of_their_parts(lesson):
    assert "jQuery JavaScript Library" in lesson[1].html
    assert re.search(r"=== .*backbone", lesson[1].html)


@pytest.mark.parametrize(
    ("first", "metadata", "language"),
    [("# A", {}, "en"), ("# A", {"lang": "pt_BR"}, "pt-BR"), ("---\nlang: de\n---", {}, "de")],
)
def test_the_language_comes_from_the_notebook(command, tmp_path, first, metadata, language):
    write_notebook(tmp_path / "a.ipynb", prose(first), prose("Text"), **metadata)
    command("a.ipynb", "-o", "a.html")
    assert f'<html lang="{language}">' in Contents(tmp_path / "a.html").html


def test_the_command_names_the_data_and_prints_an_iframe(command, tmp_path):
    write_notebook(tmp_path / "a.ipynb", "open('data/d.csv').read()")
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "d.csv").write_text("7")
    (tmp_path / "data" / ".hidden").write_text("8")
    said = command("a.ipynb", "-o", 'my "page".html', "--data", "data", "--hide-code")
    assert "students can read: data/d.csv\n" in said
    assert '<iframe src="my%20%22page%22.html" title="a"' in said
    assert 'class="page-code"' not in (tmp_path / 'my "page".html').read_text("utf-8")


def test_data_above_the_notebook_keeps_its_relative_path(command, tmp_path):
    write_notebook(tmp_path / "week1" / "a.ipynb", "open('../d.csv').read()")
    (tmp_path / "d.csv").write_text("7")
    command("week1/a.ipynb", "-o", "a.html", "--data", "d.csv")
    assert Contents(tmp_path / "a.html").printed(1) == "'7'"


def test_too_much_data_is_refused_unread(command, tmp_path):
    write_notebook(tmp_path / "a.ipynb", "1")
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(data.MAX_DATA_BYTES + 1)
    with pytest.raises(ValueError, match=r"huge\.csv the files are over 50 MB"):
        command("a.ipynb", "-o", "a.html", "--data", "huge.csv")


def test_what_a_callback_will_import_comes_along(command, tmp_path):
    write_notebook(
        tmp_path / "a.ipynb",
        "import fitwidgets as fw\ndef later():\n    import mpmath\n    fw.read_table('x')",
    )
    command("a.ipynb", "-o", "a.html")
    files = Contents(tmp_path / "a.html").files
    assert {"site/mpmath/__init__.py", "site/chardet/__init__.py"} <= set(files)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_script_saved_on_windows_exports(command, tmp_path, encoding):
    source = "import ipywidgets\r\nprint('σ')\r\nipywidgets.Label('R²')\r\n"
    (tmp_path / "one.py").write_bytes(source.encode(encoding))
    command("one.py", "-o", "one.html")
    assert Contents(tmp_path / "one.html").snapshot["outputs"]["1"][0]["text"] == "σ\n"


def test_a_notebook_with_a_byte_order_mark_exports(command, tmp_path):
    path = write_notebook(tmp_path / "a.ipynb", "print('σ')")
    path.write_bytes(path.read_text("utf-8").replace("\n", "\r\n").encode("utf-8-sig"))
    command("a.ipynb", "-o", "a.html")
    assert Contents(tmp_path / "a.html").printed(1) == "σ"


def test_a_progress_bar_leaves_only_its_last_state(command, tmp_path):
    write_notebook(tmp_path / "a.ipynb", r"for n in (1, 2): print(f'\r{n}/2', end='')")
    command("a.ipynb", "-o", "a.html")
    assert Contents(tmp_path / "a.html").printed(1) == "2/2"
