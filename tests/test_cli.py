import re
from urllib.parse import parse_qs, urlsplit

import nbformat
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


def printed_links(capsys, label):
    return re.findall(rf"^  {label} +(\S+)$", capsys.readouterr().out, re.MULTILINE)


@pytest.mark.parametrize(
    ("given", "start"),
    [
        ("https://hub.example.edu", "https://hub.example.edu"),
        ("https://hub.example.edu/", "https://hub.example.edu"),
        ("https://hub.example.edu/hub/home?token=secret", "https://hub.example.edu"),
        ("http://example.edu:8000/stats/user/a@b/lab#x", "http://example.edu:8000/stats"),
        ("https://example.edu/hubble/", "https://example.edu/hubble"),
    ],
)
def test_links_to_a_hub_start_from_any_of_its_pages(given, start, capsys):
    assert main(["links", "OWNER/REPO.git", "--hub", given, "--ref", "a&b=c#)"]) == 0
    for lesson, link in zip(LESSONS, printed_links(capsys, "Hub"), strict=True):
        assert link.startswith(f"{start}/hub/user-redirect/git-pull?")
        assert parse_qs(urlsplit(link).query) == {
            "repo": ["https://github.com/OWNER/REPO"],
            "urlpath": [f"lab/tree/REPO/lessons/{lesson.name}"],
            "branch": ["a&b=c#)"],
        }


def test_a_hub_finds_the_default_branch_itself(capsys):
    assert main(["links", "OWNER/REPO", "--hub", "https://hub.example.edu"]) == 0
    assert "branch" not in printed_links(capsys, "Hub")[0]


@pytest.mark.parametrize(
    "bad",
    [
        "--hub=",
        "--hub=hub.example.edu",
        "--hub=https://me:secret@hub.example.edu",
        "--hub=https://hub.example.edu/a)b",
        "--ref=",
        "--ref=term 1",
        "--ref=-x",
    ],
)
def test_links_names_a_bad_option_and_writes_nothing(bad, tmp_path, capsys):
    assert main(["links", "OWNER/REPO", bad, "--colab", str(tmp_path / "colab")]) == 1
    assert f"Give {bad.split('=')[0]} as" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_colab_copies_are_the_lessons_after_one_install_cell(tmp_path, capsys):
    folder = tmp_path / "on colab"
    assert main(["links", "OWNER/REPO", "--ref", 'term/"$x{y}`', "--colab", str(folder)]) == 0
    ref = "term/%22%24x%7By%7D%60"
    for lesson, link in zip(LESSONS, printed_links(capsys, "Colab"), strict=True):
        assert link.endswith(f"/github/OWNER/REPO/blob/{ref}/on%20colab/{lesson.name}")
        copy = nbformat.read(folder / lesson.name, 4)
        nbformat.validate(copy)
        assert copy.cells[0].source.endswith(f' @ git+https://github.com/OWNER/REPO@{ref}"')
        assert copy.cells[1:] == nbformat.read(lesson, 4).cells


def test_colab_copies_overwrite_nothing(tmp_path, capsys):
    (tmp_path / LESSONS[0].name).write_text("my work")
    assert main(["links", "OWNER/REPO", "--colab", str(tmp_path)]) == 0
    assert (tmp_path / LESSONS[0].name).read_text() == "my work"
    assert f"Kept your own {LESSONS[0].name}" in capsys.readouterr().out
