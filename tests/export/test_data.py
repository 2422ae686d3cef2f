"""Of the files offered with --data, a page takes only those that it needs."""

import pytest

import fitwidgets as fw
from tests.export.notebooks import Contents, code, prose, write_notebook

FILES = ["data/marks.csv", "data/answers.csv", "data/week1.csv", "key/marks.csv", "solve.py"]


@pytest.fixture(autouse=True)
def teachers_folder(tmp_path):
    for name in FILES:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("1")
    (tmp_path / "a.work.json").write_text("{}")
    (tmp_path / "data" / "S-0412.json").write_text('{\n "format": "fitwidgets-work"}')


def packed(path):
    return [name.removeprefix("files/1/2/3/") for name in Contents(path).files if name[0] == "f"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import pathlib\n(pathlib.Path('data') / 'marks.csv').read_text()", ["data/marks.csv"]),
        ("open('data/marks.csv').read()  # not answers.csv", ["data/marks.csv"]),
        ("name = 'marks'\nopen(f'data/{name}.csv').read()", ["data/marks.csv"]),
        ("def later(n): return open(f'data/week{n}.csv')", ["data/week1.csv"]),
        ("menu = ['marks']\ndef later(n): return open(f'data/{n}.csv')", ["data/marks.csv"]),
    ],
)
def test_a_course_page_takes_only_its_own_files(command, tmp_path, source, expected):
    write_notebook(tmp_path / "a.ipynb", source)
    command(".", "-o", "site", "--data", ".")
    assert packed(tmp_path / "site" / "a.html") == expected


@pytest.mark.parametrize("data", [["."], ["a.ipynb", "a.work.json", "data"]])
def test_notebooks_and_students_work_never_go_in(command, tmp_path, data):
    reads_all = "import pathlib\n[p.read_text() for p in pathlib.Path().rglob('*.[ij]*')]"
    write_notebook(tmp_path / "a.ipynb", reads_all, code("'the-answer'", "remove-cell"))
    said = command("a.ipynb", "-o", "a.html", "--data", *data)
    assert packed(tmp_path / "a.html") == []
    assert "the-answer" not in Contents(tmp_path / "a.html").everything
    assert "Left out a.ipynb, a.work.json, data/S-0412.json:" in said


def test_a_course_can_be_exported_twice_into_its_own_folder(command, tmp_path):
    write_notebook(tmp_path / "a.ipynb", "open('data/marks.csv').read()")
    command(".", "-o", ".", "--data", ".")
    assert "Left out a.html, a.ipynb" in command(".", "-o", ".", "--data", ".")
    assert packed(tmp_path / "a.html") == ["data/marks.csv"]


def test_a_linked_file_can_be_downloaded(command, tmp_path):
    write_notebook(tmp_path / "a.ipynb", prose("[The marks](data/marks.csv)"))
    assert "students can read: data/marks.csv\n" in command(".", "-o", "site", "--data", "data")
    assert ';base64,MQ=="' in Contents(tmp_path / "site" / "a.html").html


def test_the_teachers_own_work_is_neither_read_nor_written(command, tmp_path):
    sheet = fw.Worksheet("quiz")
    sheet.student = "The teacher"
    before = (tmp_path / "quiz.work.json").read_bytes()
    source = "import fitwidgets as fw\nsheet = fw.Worksheet('quiz')\nprint(repr(sheet.student))"
    write_notebook(tmp_path / "a.ipynb", source, "sheet.student = 'Trial'\nsheet")
    command("a.ipynb", "-o", "a.html", "--data", ".")
    assert "The teacher" not in Contents(tmp_path / "a.html").everything
    assert (tmp_path / "quiz.work.json").read_bytes() == before
    sheet.close()
