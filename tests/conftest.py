import gc

import pytest
from hypothesis import Phase, settings

from tests.support import Project

# Property tests try the same examples on every run. Shrinking a failure can take many minutes,
# so it is left to `pytest --hypothesis-profile=shrink`.
settings.register_profile("shrink", derandomize=True, deadline=None, database=None)
settings.register_profile(
    "quick", settings.get_profile("shrink"), phases=[Phase.explicit, Phase.generate]
)
settings.load_profile("quick")


def pytest_sessionstart():
    gc.set_threshold(50_000, 20, 20)  # searching for cycles is mostly wasted time


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Project(tmp_path)
