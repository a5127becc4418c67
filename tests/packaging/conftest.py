import os
import sysconfig

import pytest

from tests.support import tool


@pytest.fixture
def hook_environment(monkeypatch, tmp_path_factory):
    """The installed command stands in for the one that pre-commit would build from the network."""
    tool("git")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path_factory.mktemp("pre-commit")))
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
