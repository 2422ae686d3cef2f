"""Hosts that need an environment of their own. Each is run by its step of .ci/run."""

import os
from pathlib import Path

import pytest

from tests.browser.conftest import browser  # noqa: F401
from tests.browser.jupyter import Server


@pytest.fixture(scope="session")
def programs():
    """The folder of programs in the host's environment."""
    return Path(os.environ["HOST_ENVIRONMENT"]) / "bin"


@pytest.fixture
def jupyter(programs, tmp_path, monkeypatch):
    """The host's JupyterLab, with the fitwidgets that is installed there."""
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("PATH", str(programs), prepend=os.pathsep)
    server = Server(tmp_path, [programs / "jupyter-lab"])
    yield server
    server.stop()
