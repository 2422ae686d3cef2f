import argparse

import pytest

from fitwidgets.export.command import add_arguments, run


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
