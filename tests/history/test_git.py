"""Where history can be read, where it says that it cannot, and that it runs nothing."""

import json
import os
import shlex
import subprocess
import sys

import pytest

from metricaudit.core import limits
from metricaudit.history.git import NoHistory, Repository, blob_id
from tests.checks.scenes import build, findings_of, status_of
from tests.support import Project, tool

EARLIER = {"files": {"test.csv": "y_true,y_score\n50 x 1,0.6\n950 x 0,0.01"}}
RULES = ("test-set-reused", "primary-metric-changed")


@pytest.fixture(autouse=True)
def git():
    return tool("git")


@pytest.fixture
def elsewhere(tmp_path_factory):
    return tmp_path_factory.mktemp("elsewhere")


def statuses(project, *path):
    result = project.check(*path)
    return {status_of(result, rule) for rule in RULES}


def is_reused(project, *path):
    return status_of(project.check(*path), "test-set-reused") == ("failed", None)


def test_before_the_first_commit(project):
    build(project)
    project.git("init", "--quiet")
    project.git("add", "--all")
    assert statuses(project) == {("not-checked", "the repository has no commit yet")}


def test_a_shallow_clone(project, elsewhere):
    build(project, commits=[EARLIER, {}])
    project.git("clone", "--quiet", "--depth=1", project.folder.as_uri(), elsewhere)
    ((status, reason),) = statuses(project, elsewhere)
    assert (status, reason.startswith("this is a shallow clone")) == ("not-checked", True)


def test_ignored_predictions(project):
    build(project, files={".gitignore": "*.csv"}, commits=[{}])
    assert statuses(project) == {("not-checked", "the predictions are not committed")}


def test_no_git_installed(project, elsewhere, monkeypatch):
    build(project, commits=[EARLIER, {}])
    monkeypatch.setenv("PATH", str(elsewhere))
    assert statuses(project) == {("not-checked", "git is not installed")}


def test_a_worktree_has_its_own_branchs_history(project, elsewhere):
    first, _ = build(project, commits=[EARLIER, {}])
    project.git("worktree", "add", "--quiet", "--detach", elsewhere / "old", first)
    project.git("worktree", "add", "--quiet", "--detach", elsewhere / "new")
    assert statuses(project, elsewhere / "old") == {("passed", None)}
    assert is_reused(project, elsewhere / "new")


def test_a_project_in_a_subfolder_reached_through_a_link(project, elsewhere):
    inner = Project(project.folder / "studies" / "fraud [é]")
    inner.folder.mkdir(parents=True)
    for step in (EARLIER, {}):
        build(inner, **step)
        project.commit("Score")
    (elsewhere / "link").symlink_to(inner.folder)
    assert is_reused(project, inner.folder)
    assert is_reused(project, elsewhere / "link")


def test_inside_a_pre_commit_hook(project, elsewhere):
    inner = Project(project.folder / "study")
    inner.folder.mkdir()
    build(inner, **EARLIER)
    project.commit("Score")
    build(inner)
    command = shlex.join([sys.executable, "-m", "metricaudit", "check", "study", "--format=json"])
    saved = shlex.quote(str(elsewhere / "result.json"))
    project.write(".git/hooks/pre-commit", f"#!/bin/sh\n{command} > {saved}\nexit 0\n").chmod(0o755)
    project.git("commit", "--quiet", "--all", "--message", "Score again")
    (finding,) = findings_of(json.loads((elsewhere / "result.json").read_text()), "test-set-reused")
    assert finding["message"].endswith("(1.000) and the working copy (0.823)")


def test_variables_that_point_at_another_repository_are_not_followed(project, monkeypatch):
    build(project, commits=[EARLIER, {}])
    monkeypatch.setenv("GIT_DIR", "absent")
    monkeypatch.setenv("GIT_INDEX_FILE", "absent/index")
    assert is_reused(project)


def test_line_endings_that_git_converts_are_no_second_look(project):
    build(project, commits=[{}])
    path = project.folder / "test.csv"
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert statuses(project) == {("passed", None)}


@pytest.fixture
def trap(elsewhere):
    """A program that leaves a file behind if it is run, and that file."""
    program, marker = elsewhere / "program", elsewhere / "marker"
    program.write_text(f"#!/bin/sh\ntouch {shlex.quote(str(marker))}\nexit 1\n")
    program.chmod(0o755)
    return program, marker


def test_nothing_in_the_repositorys_configuration_is_run(project, trap):
    program, marker = trap
    attributes = {".gitattributes": "* filter=own diff=own"}
    build(project, files=attributes, commits=[EARLIER, {}], report="Recall is 1.00.")
    keys = (
        *("core.fsmonitor", "core.pager", "pager.rev-list", "pager.cat-file", "pager.ls-tree"),
        *("filter.own.clean", "filter.own.smudge", "filter.own.process", "diff.own.textconv"),
        *("diff.own.command", "diff.external", "gpg.program", "core.alternateRefsCommand"),
    )
    for key in keys:
        project.git("config", key, str(program))
    project.git("config", "log.showSignature", "true")
    for hook in ("post-index-change", "reference-transaction", "post-checkout", "pre-auto-gc"):
        (project.folder / ".git" / "hooks").mkdir(exist_ok=True)
        (project.folder / ".git" / "hooks" / hook).symlink_to(program)
    os.utime("test.csv", (0, 0))

    assert "stale" in project.check()["claims"][0]["causes"]
    assert project.run("check", "--changed", "report.md").exit_code == 1
    assert not marker.exists()

    subprocess.run(["git", "status"], capture_output=True)
    assert marker.exists(), "the trap would not have caught anything"


def test_a_partial_clone_fetches_nothing(project, trap):
    program, marker = trap
    first, _ = build(project, commits=[EARLIER, {}])
    blob = project.git("rev-parse", f"{first}:test.csv").strip()
    (project.folder / ".git" / "objects" / blob[:2] / blob[2:]).unlink()
    for key, value in {
        "extensions.partialClone": "origin",
        "remote.origin.promisor": "true",
        "remote.origin.url": f"ext::{program}",
        "protocol.ext.allow": "always",
    }.items():
        project.git("config", key, value)
    assert status_of(project.check(), "test-set-reused")[0] == "not-checked"
    assert not marker.exists()


@pytest.mark.parametrize("way", ["file", "link", "alternates"])
def test_an_untrusted_folder_cannot_lead_to_another_repository(project, elsewhere, way):
    build(project, commits=[{}])
    other = project.folder / ".git"
    if way == "file":
        (elsewhere / ".git").write_text(f"gitdir: {other}\n")
    elif way == "link":
        (elsewhere / ".git").symlink_to(other)
    else:
        project.git("clone", "--quiet", "--shared", ".", elsewhere)
    assert Repository(elsewhere).blobs("HEAD")
    with pytest.raises(NoHistory, match="leads outside"):
        Repository(elsewhere, root=elsewhere)


def test_an_untrusted_folder_may_be_a_repository_or_lie_in_one(project):
    build(project, files={"inner/notes.md": "Hello."}, commits=[{}])
    for folder in (project.folder, project.folder / "inner"):
        assert project.folder / "test.csv" in Repository(folder, root=folder).blobs("HEAD")


@pytest.mark.parametrize("hash_name", ["sha1", "sha256"])
def test_a_blob_id_is_the_one_that_git_gives(project, hash_name):
    project.git("init", "--quiet", f"--object-format={hash_name}")
    expected = project.git("hash-object", project.write("a.csv", b"y\n1\n")).strip()
    assert blob_id(b"y\n1\n", like="0" * len(expected)) == expected


@pytest.mark.parametrize(
    ("limit", "value", "reason"),
    [
        ("HISTORY_BYTES", 100, "are not read from git"),
        ("HISTORY_COMMITS", 1, "only the last 1 commits were read"),
        ("HISTORY_VERSIONS", 1, "only the last 1 versions were read"),
    ],
)
def test_past_a_limit_the_rule_is_not_checked_rather_than_passed(
    project, monkeypatch, limit, value, reason
):
    build(project, commits=[EARLIER, {}])
    monkeypatch.setattr(limits, limit, value)
    result = project.check()
    status, why = status_of(result, "test-set-reused")
    assert (status, why.endswith(reason)) == ("not-checked", True)
    assert status_of(result, "not-test-set")[0] == "declared"
