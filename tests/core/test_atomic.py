"""No command loses a file, its owner or a link, even on a full disk."""

import os
import subprocess
import sys
from pathlib import Path

import docx
import pytest

from tests.support import confusion_table

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs owners, links and ulimit")
MANIFEST = "task: binary\nthreshold: 0.5\npredictions: [{file: test.csv}]\nreports: [report.md]\n"


@pytest.fixture
def report(project):
    project.write("test.csv", confusion_table())
    project.manifest(MANIFEST)
    return project.write("report.md", "On the test set, F1 is 0.8227.\n")


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


@posix
def test_a_fix_keeps_the_owner_and_the_mode(project, report):
    owner = (1234, 1234) if os.getuid() == 0 else (os.getuid(), os.getgid())
    os.chown(report, *owner)
    report.chmod(0o640)
    project.run("check", "--fix")
    assert "macro F1" in report.read_text()
    after = report.stat()
    assert (after.st_uid, after.st_gid, after.st_mode & 0o777) == (*owner, 0o640)


@posix
@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_fix_shows_under_every_name(project, report, link):
    report.rename("other.md")
    link("other.md", report)
    project.run("check", "--fix")
    assert Path("other.md").read_text() == "On the test set, macro F1 is 0.8227.\n"
    assert report.samefile("other.md")


@posix
@pytest.mark.parametrize(
    ("command", "named"),
    [
        ("init --no-input", "metricaudit.yaml"),
        ("lock", "metricaudit.lock"),
        ("check --fix", "report.md"),
        ("check --fix", "linked report.md"),
    ],
)
def test_a_full_disk_is_named_and_changes_nothing(project, report, command, named):
    if named == "metricaudit.yaml":
        Path(named).unlink()
    if "linked" in named:
        os.link(report, "other.md")
    before = contents(".")
    line = f'ulimit -f 0; exec "$0" -B -m metricaudit {command}'
    done = subprocess.run(["sh", "-c", line, sys.executable], capture_output=True, text=True)
    assert f"{named.split()[-1]}: cannot be written: File too large" in done.stderr
    assert (done.returncode, contents(".")) == (2, before)


@posix
def test_figures_replace_a_link_and_keep_a_changed_file(project, report):
    mine = project.write("keep.txt", "mine")
    project.write("fig/confusion-matrix.svg", "my drawing")
    Path("fig/roc-curve.svg").symlink_to(mine)
    project.run("writeup", "--figures", "fig")
    assert (mine.read_text(), Path("fig/roc-curve.svg").is_symlink()) == ("mine", False)
    assert Path("fig/confusion-matrix.kept.svg").read_text() == "my drawing"


@pytest.mark.parametrize(("format", "kind"), [("markdown", "svg"), ("latex", "pdf")])
def test_new_figures_replace_only_untouched_ones(project, format, kind):
    project.manifest("task: regression\npredictions: [{file: a.csv}]")
    command = ("writeup", "--figures", "fig", "--format", format)
    project.write("a.csv", "y_true,y_pred\n1,1.5\n2,2.5\n3,2\n")
    project.run(*command)
    changed = project.write(f"fig/models.{kind}", contents("fig")[f"models.{kind}"] + b" ")
    before = contents("fig")
    project.write("a.csv", "y_true,y_pred\n1,1.1\n2,2.7\n3,2\n")
    project.run(*command)
    after = contents("fig")
    assert after.pop(f"models.kept.{kind}") == before[changed.name]
    assert after.keys() == before.keys()
    assert not set(after.values()) & set(before.values())


def test_evaluations_with_alike_names_keep_their_own_figures(project):
    project.write("a.csv", "y_true,y_pred\n1,1.5\n2,2.5\n3,2\n")
    entry = "task: regression, predictions: [{file: a.csv}]"
    project.manifest(f"evaluations:\n- {{name: C++, {entry}}}\n- {{name: 'c#', {entry}}}\n")
    text = project.run("writeup", "--figures", "fig").stdout
    for name in ("fig/C-residuals.svg", "fig/c-2-residuals.svg"):
        assert (text.count(name), Path(name).is_file()) == (1, True)


def test_save_keeps_a_file_that_it_did_not_write(project):
    from metricaudit import save

    project.write("predictions/svm--test.csv", "mine")
    with pytest.warns(UserWarning, match="kept as svm--test.kept.csv"):
        save("svm", [0, 1], [0, 1])
    save("svm", [0, 1], [1, 1])
    assert sorted(contents("predictions")) == ["svm--test.csv", "svm--test.kept.csv"]
    assert contents("predictions")["svm--test.kept.csv"] == b"mine"


def test_a_second_review_keeps_what_was_changed_and_removes_what_is_gone(project):
    for name in ("s1", "s2", "s3"):
        document = docx.Document()
        document.add_paragraph("On the test set, MSE is 90 and MAE is 70.")
        document.save(f"{name}.docx")
    project.write("out/s1.commented.docx", "my own file")
    project.run("review", "s1.docx", "s2.docx", "s3.docx", "-o", "out")
    for name in ("summary.csv", "s1.commented.docx", "s3.commented.docx"):
        project.write(f"out/{name}", f"my marks in {name}")
    result = project.run("review", "s1.docx", "-o", "out")

    found = contents("out")
    assert {name: data for name, data in found.items() if data.startswith(b"my ")} == {
        "s1.commented.kept.docx": b"my own file",
        "s1.commented.kept-2.docx": b"my marks in s1.commented.docx",
        "summary.kept.csv": b"my marks in summary.csv",
        "s3.commented.docx": b"my marks in s3.commented.docx",
    }
    ours = {name for name, data in found.items() if not data.startswith(b"my ")}
    assert ours == {".metricaudit-review", "index.html", "s1.commented.docx", "summary.csv"}
    assert "summary.csv was changed, so it is kept as summary.kept.csv" in result.stderr
    assert "s3.commented.docx is out of date" in result.stderr
    assert project.run("review", "s1.docx", "-o", "out").stderr == ""
