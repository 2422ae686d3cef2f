import argparse

import pytest

from fitwidgets.export import stills
from fitwidgets.export.command import add_arguments, run


class NoCamera(stills.Camera):
    def __enter__(self):
        self._browser = self._page = None
        return self

    def __exit__(self, *error):
        pass


@pytest.fixture(autouse=True, scope="module")
def without_a_browser():
    """As on a computer that has none. The browser tests cover stills and heights."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stills, "Camera", NoCamera)
        yield


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `fitwidgets export ...` in a temporary folder, and returns what it printed."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments):
        parser = argparse.ArgumentParser()
        add_arguments(parser)
        run(parser.parse_args(map(str, arguments)))
        return capsys.readouterr().out

    return invoke
