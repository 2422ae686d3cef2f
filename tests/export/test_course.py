"""A folder of notebooks becomes a site, which can be exported again safely."""

import json

import pytest

from fitwidgets.export import runtime
from fitwidgets.export.destination import MANIFEST
from tests.export.notebooks import Contents, prose, write_notebook


@pytest.fixture
def course(tmp_path):
    folder = tmp_path / "course"
    write_notebook(folder / "01 a.ipynb", prose("# Means & <b>R²</b>\n[next](02.ipynb#Top)"))
    write_notebook(folder / "02.ipynb", prose("# Top"), "open('two.csv').read()")
    (folder / "two.csv").write_text("2")
    (folder / "spare.csv").write_text("3")
    return folder


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_site_has_an_index_links_and_each_page_its_own_data(command, course, tmp_path):
    said = command(course, "-o", "site", "--data", "two.csv", "spare.csv")
    site = tmp_path / "site"
    assert '<a href="01%20a.html">Means &amp; R²</a>' in (site / "index.html").read_text("utf-8")
    assert 'href="02.html#Top"' in Contents(site / "01 a.html").html
    assert Contents(site / "01 a.html").data_files == []
    assert Contents(site / "02.html").data_files == ["two.csv"]
    assert "Left out spare.csv" in said


def test_exporting_again_touches_only_its_own_files(command, course, tmp_path):
    site = tmp_path / "site"
    command(course, "-o", site, "--data", "two.csv")
    (site / "syllabus.html").write_text("mine")
    before = files_of(site)

    write_notebook(course / "01 a.ipynb", prose("Changed"))
    with pytest.raises(ValueError, match=r"02\.ipynb, cell 2"):
        command(course, "-o", site)
    assert files_of(site) == before

    (course / "02.ipynb").unlink()
    assert "Removed 02.html" in command(course, "-o", site)
    assert set(files_of(site)) == set(before) - {"02.html"}


def test_someone_elses_index_is_not_overwritten(command, course, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "index.html").write_text("mine")
    with pytest.raises(ValueError, match=r"index\.html was not exported"):
        command(course, "-o", "site", "--data", "two.csv")
    assert files_of(tmp_path / "site") == {"index.html": b"mine"}


def test_the_index_is_in_natural_order_with_each_lessons_question(command, tmp_path):
    for week in (10, 2, 1):
        opening = prose(f"# Week {week}\n\nWe fit lines. **Is 0.{week} good?** Or not?")
        write_notebook(tmp_path / "course" / f"Week {week}.ipynb", opening)
    command("course", "-o", "site")
    index = (tmp_path / "site" / "index.html").read_text("utf-8")
    places = [index.index(f"Week {week}</a></h2><p>Is 0.{week} good?</p>") for week in (1, 2, 10)]
    assert places == sorted(places)
    assert 'href="Week%2010.html">Week 10 →' in Contents(tmp_path / "site" / "Week 2.html").html


@pytest.fixture
def offline(command, tmp_path, monkeypatch):
    """Exports with --offline to site/, with empty files for a runtime."""
    folder = tmp_path / "cache" / f"pyodide-{runtime.PYODIDE}"
    folder.mkdir(parents=True)
    for name in (*runtime.CORE_FILES, runtime.PIP_NUMPY_WHEEL):
        (folder / name).write_bytes(b"PK\x05\x06" + bytes(18))
    monkeypatch.setenv("FITWIDGETS_CACHE", str(folder.parent))
    for name in ("one", "two"):
        write_notebook(tmp_path / f"{name}.ipynb", prose(f"# {name}"))
    return lambda source: command(source, "--offline", "-o", "site", "--data", "course/two.csv")


def titles(folder):
    pages = {path.name: path.read_text("utf-8") for path in folder.glob("*.html")}
    return {name: text.partition("<title>")[2].partition("<")[0] for name, text in pages.items()}


@pytest.mark.parametrize("by_version_0_1", [False, True])
def test_an_export_leaves_other_sources_pages_alone(offline, course, tmp_path, by_version_0_1):
    site = tmp_path / "site"
    offline(course)
    if by_version_0_1:
        (names,) = json.loads((site / MANIFEST).read_text()).values()
        (site / MANIFEST).write_text(json.dumps(names))
    before = titles(site)
    assert 'src="site/one.html"' in offline("one.ipynb")
    offline("two.ipynb")
    assert titles(site) == before | {"one.html": "one", "two.html": "two"}
    (course / "02.ipynb").unlink()
    offline(course)
    assert set(titles(site)) == {"index.html", "01 a.html", "one.html", "two.html"}
    assert "Mozilla Public License Version 2.0" in next(site.rglob("LICENSES.txt")).read_text(
        "utf-8"
    )


def test_the_first_page_keeps_its_address(offline, course, tmp_path):
    for source in ("one.ipynb", course, "one.ipynb"):
        offline(source)
    found = titles(tmp_path / "site")
    assert (found["index.html"], found["course-index.html"]) == ("one", "Course")
    assert 'href="course-index.html">← Contents' in Contents(tmp_path / "site" / "02.html").html


def test_a_name_that_another_source_has_is_refused(offline, course, tmp_path):
    offline(course)
    with pytest.raises(ValueError, match=r"02\.html was exported from another source"):
        offline(write_notebook(tmp_path / "elsewhere" / "02.ipynb", prose("# Other")))
    assert titles(tmp_path / "site")["02.html"] == "Top"
