import pytest

from fitwidgets.cli import main
from tests.refresh_lessons import LESSONS


def test_lab_copies_the_lessons_and_never_overwrites_edits(tmp_path, capsys):
    folder = tmp_path / "my class"
    assert main(["lab", str(folder), "--copy-only"]) == 0
    assert sorted(path.name for path in folder.iterdir()) == [path.name for path in LESSONS]
    edited, deleted = (folder / path.name for path in LESSONS[:2])
    edited.write_text("my work")
    deleted.unlink()
    assert main(["lab", str(folder), "--copy-only"]) == 0
    assert edited.read_text() == "my work"
    assert deleted.read_bytes() == LESSONS[1].read_bytes()
    assert f"Kept your own {edited.name}" in capsys.readouterr().out


def test_lab_says_when_the_folder_is_a_file(tmp_path, capsys):
    (tmp_path / "taken").write_text("mine")
    assert main(["lab", str(tmp_path / "taken"), "--copy-only"]) == 1
    assert "taken" in capsys.readouterr().err


def test_links_prints_a_link_and_a_badge_for_each_lesson(capsys):
    assert main(["links", "OWNER/REPO", "--ref", "term/1"]) == 0
    printed = capsys.readouterr().out
    start = "https://mybinder.org/v2/gh/OWNER/REPO/term%2F1?urlpath=lab%2Ftree%2Flessons%2F"
    for lesson in LESSONS:
        assert f"badge_logo.svg)]({start}{lesson.name})" in printed


@pytest.mark.parametrize("bad", ["REPO", "a/b/c", "a/b)](x", "a/..", "a b/c"])
def test_links_refuses_anything_but_owner_and_repo(bad, capsys):
    assert main(["links", bad]) == 1
    assert "OWNER/REPO" in capsys.readouterr().err
