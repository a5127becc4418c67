"""`check --watch`. No test depends on how long anything takes."""

import signal
import subprocess
import threading
from contextlib import contextmanager

import pytest

from metricaudit.cli.watching import Watcher
from metricaudit.core.source import Source
from tests.support import confusion_table, start_interruptible

RIGHT, WRONG = "On the test set, recall is 0.80.\n", "On the test set, recall is 0.75.\n"
MANIFEST = """
    task: binary
    threshold: 0.5
    predictions: [{file: "runs/{run}/test.csv"}]
    reports: [paper.tex, "*.md"]
    logs: [mlruns]
    extends: house.yaml
"""


@pytest.fixture
def paper(project):
    project.manifest(MANIFEST)
    project.write("house.yaml", "version: 1")
    project.write("runs/1/test.csv", confusion_table())
    project.write("paper.tex", "\\input{tables/main}\\input{tables/later}")
    project.write("tables/main.tex", "To come.")
    project.write("report.md", RIGHT)
    return project


def is_noticed(project, name, path=".", others=()):
    watcher = Watcher([Source.at(path)], [Source.at(other) for other in others])
    watcher.remember()
    assert not watcher.has_changed()
    project.write(name, "changed")
    return watcher.has_changed()


@pytest.mark.parametrize(
    "name",
    [
        *("metricaudit.yaml", "house.yaml", "strict.yaml", "metricaudit.lock"),
        *("report.md", "new.md", "tables/main.tex", "tables/later.tex"),
        *("runs/1/test.csv", "runs/2/test.csv", "mlruns/0/a1/metrics/f1"),
    ],
)
def test_a_file_of_the_audit(paper, name):
    assert is_noticed(paper, name, others=["strict.yaml"])


@pytest.mark.parametrize("name", ["paper.log", "train.py", "runs/1/model.pt", ".report.md.swp"])
def test_another_file(paper, name):
    assert not is_noticed(paper, name)


@pytest.mark.parametrize("path", ["report.md", "metricaudit.yaml", "tables"])
def test_any_path_to_a_manifest(paper, path):
    assert is_noticed(paper, "runs/1/test.csv", path)


@pytest.mark.parametrize(
    ("name", "path", "expected"),
    [
        ("report.md", ".", True),
        ("predictions/test/svm.csv", ".", True),
        ("metricaudit.yaml", ".", True),
        ("train.py", ".", False),
        ("tables/main.tex", "paper.tex", True),
        ("report.md", "paper.tex", False),
        ("absent.md", "absent.md", True),
    ],
)
def test_with_no_manifest(paper, name, path, expected):
    (paper.folder / "metricaudit.yaml").unlink()
    assert is_noticed(paper, name, path) == expected


def test_a_broken_manifest_is_mended_by_a_file_that_it_names(paper):
    (paper.folder / "house.yaml").unlink()
    assert is_noticed(paper, "house.yaml")


@contextmanager
def watching(*options):
    """Yields a function that returns what the next audit prints."""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    process = start_interruptible("check", "--watch", "--draft", *options, **streams)
    deadline = threading.Timer(180, process.kill)
    deadline.start()

    def next_audit():
        printed = ""
        while "Watching for changes" not in printed:
            line = process.stdout.readline()
            assert line, printed
            printed += line
        return printed

    try:
        yield next_audit
        process.send_signal(signal.SIGINT)
        assert process.stdout.read().split() == ["Stopped."]
        assert process.wait() == 130
    finally:
        deadline.cancel()
        process.kill()


def save(project, name, content):
    """As an editor does."""
    project.write(".saving", content).replace(project.folder / name)


def test_it_audits_each_save_and_outlives_a_broken_one(paper):
    manifest = (paper.folder / "metricaudit.yaml").read_text()
    with watching() as next_audit:
        assert "1 verified" in next_audit()
        save(paper, "report.md", WRONG)
        assert "1 wrong" in next_audit()
        save(paper, "metricaudit.yaml", manifest[:60])
        assert "error: " in next_audit()
        save(paper, "metricaudit.yaml", manifest)
        assert "1 wrong" in next_audit()
        save(paper, "runs/1/test.csv", "y_true,y_score\n1,0.6\n0,")
        assert "runs/1/test.csv:3" in next_audit()
        save(paper, "runs/1/test.csv", confusion_table(tp=30, fn=10))
        assert "1 verified" in next_audit()


def test_its_own_fix_is_no_change(paper):
    with watching("--fix", "--unsafe-fixes") as next_audit:
        assert "Nothing to fix" in next_audit()
        for _ in range(2):
            save(paper, "report.md", WRONG)
            assert "Fixed 1 wrong number" in next_audit()
            assert (paper.folder / "report.md").read_text() == RIGHT


@pytest.mark.parametrize("options", ["--changed", "--select unknown"])
def test_what_no_save_could_mend_stops_it(paper, options):
    assert paper.run("check", "--watch", *options.split()).exit_code == 2
