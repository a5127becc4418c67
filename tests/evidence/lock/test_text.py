"""The stored format. The files under stored/ are never edited."""

import shutil
from pathlib import Path

import pytest

from tests.support import confusion_table

STORED = Path(__file__).with_name("stored")


@pytest.fixture
def stored(project):
    shutil.copytree(STORED / "version-1", project.folder, dirs_exist_ok=True)
    return project.folder / "metricaudit.lock"


def test_version_1_opens_whole(project, stored):
    result = project.check()
    assert [claim["verdict"] for claim in result["claims"]] == ["logged"] * 9
    assert "outdated-lock" not in {finding["rule"] for finding in result["findings"]}


def test_version_1_still_knows_its_predictions(project, stored):
    project.write("test.csv", confusion_table())
    assert "outdated-lock" not in {finding["rule"] for finding in project.check()["findings"]}
    project.write("test.csv", confusion_table(tp=45, fn=5, fp=20, tn=930))
    assert {claim["causes"][0] for claim in project.check()["claims"]} == {"stale"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_lock_that_an_editor_saved_again(project, stored, encoding):
    stored.write_text(stored.read_text("utf-8"), encoding, newline="\r\n")
    assert project.check()["summary"]["claims"]["logged"] == 9


@pytest.mark.parametrize(
    ("damage", "why"),
    [
        (lambda text: "", "it has no `version`"),
        (lambda text: text[: text.index("values:")], "its end is missing"),
        (lambda text: text[:-40], "this line cannot be read"),
        (lambda text: text.replace('"value": 0.96', '"value": "high"'), "this line cannot be read"),
        (lambda text: text.replace('"value": 0.96', '"value": 1e999'), "this line cannot be read"),
        (lambda text: text.replace("files:\n", ""), "this line cannot be read"),
        (lambda text: text.replace("values:", "<<<<<<< HEAD\nvalues:"), "merge conflict"),
    ],
)
def test_a_damaged_lock_is_an_error_until_it_is_replaced(project, stored, damage, why):
    stored.write_text(damage(stored.read_text("utf-8")), "utf-8")
    result = project.run("check")
    assert result.exit_code == 2
    assert "this lock is damaged" in result.stderr and why in result.stderr
    project.write("test.csv", confusion_table())
    assert project.run("lock").exit_code == 0
    assert project.check()["summary"]["claims"]["verified"] == 9


@pytest.mark.parametrize("command", ["check", "lock"])
def test_a_newer_lock_is_refused_and_kept(project, stored, command):
    stored.write_text("version: 2\nanything: else\n")
    project.write("test.csv", confusion_table())
    result = project.run(command)
    assert (result.exit_code, "Upgrade metricaudit" in result.stderr) == (2, True)
    assert stored.read_text() == "version: 2\nanything: else\n"
