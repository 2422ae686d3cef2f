"""A folder of notebooks becomes a site, which can be exported again safely."""

import pytest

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
