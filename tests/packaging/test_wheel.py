import os
import subprocess
import sys
import zipfile

import pytest

from tests.support import REPOSITORY, confusion_table

# What the console script does, after checking that it is the wheel's code that runs.
RUN = """
import importlib.metadata, os, metricaudit
site = os.environ["PYTHONPATH"]
assert metricaudit.__file__.startswith(site)
(own,) = importlib.metadata.distributions(name="metricaudit", path=[site])
own.entry_points["metricaudit"].load()()
"""


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    """A wheel built from the source distribution, as an installer would build it."""
    folder = tmp_path_factory.mktemp("wheel")
    command = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, REPOSITORY]
    subprocess.run(command, check=True)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def files_in(folder):
    found = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix() for path in found if path.is_file()}


def test_the_wheel_holds_the_package_and_the_rules_and_nothing_else(unpacked):
    rules = {f"_rules/{name}" for name in files_in(REPOSITORY / "rules")}
    assert files_in(unpacked / "metricaudit") == files_in(REPOSITORY / "metricaudit") | rules
    assert (unpacked / "metricaudit/manifest/schema.json").is_file()
    assert sorted(path.suffix for path in unpacked.iterdir()) == ["", ".dist-info"]


def test_the_wheel_runs_outside_the_checkout(unpacked, project):
    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(unpacked)}
        command = [sys.executable, "-c", RUN, *arguments]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    project.write("predictions.csv", confusion_table())
    project.write("report.md", "At a threshold of 0.5, the test macro-F1 is 0.72.\n")
    assert "Wrote metricaudit.yaml" in run("init").stdout
    checked = run("check")
    assert checked.returncode == 1
    assert "error[wrong-number]" in checked.stdout
