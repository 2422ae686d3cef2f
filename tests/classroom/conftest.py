import pytest

from fitwidgets.classroom import worksheet


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test has a kernel of its own, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(worksheet, "keepers", {})
    return tmp_path
