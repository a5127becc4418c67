"""Real commits under the real pre-commit, with the hooks of `.pre-commit-hooks.yaml`."""

import subprocess
import sys

import pytest
import yaml

from tests.support import REPOSITORY, confusion_table

HOOKS_FILE = REPOSITORY / ".pre-commit-hooks.yaml"
HOOKS = {hook["id"]: hook for hook in yaml.safe_load(HOOKS_FILE.read_text(encoding="utf-8"))}
RIGHT = "On the test set the macro-F1 is 0.82.\n"


def pre_commit(*arguments):
    subprocess.run([sys.executable, "-m", "pre_commit", *arguments], check=True)


@pytest.fixture
def install(project, hook_environment):
    def with_hook(name, predictions=None):
        hooks = [HOOKS[name] | {"language": "system"}]
        config = {"repos": [{"repo": "local", "hooks": hooks}]}
        project.write(".pre-commit-config.yaml", yaml.safe_dump(config))
        project.write(
            "study/metricaudit.yaml",
            """
            version: 1
            task: binary
            threshold: 0.5
            predictions: [{file: results/test.csv}]
            reports: [report.md]
            """,
        )
        project.write("study/results/test.csv", predictions or confusion_table())
        project.write("study/report.md", "To come.\n")
        project.commit("Start")
        pre_commit("install")

    return with_hook


def commit(project):
    """Whether the commit went through, and what was printed."""
    project.git("add", "--all")
    try:
        project.git("commit", "--message", "Change")
    except subprocess.CalledProcessError as error:
        return False, error.stderr
    return True, ""


def test_pre_commit_accepts_the_hooks_file():
    pre_commit("validate-manifest", str(HOOKS_FILE))
    assert {name: hook["language"] for name, hook in HOOKS.items()} == {
        "metricaudit": "python",
        "metricaudit-strict": "python",
    }


def test_a_wrong_number_blocks_the_commit_until_it_is_corrected(project, install):
    install("metricaudit")
    project.write("study/report.md", RIGHT.replace("0.82", "0.72"))
    passed, printed = commit(project)
    assert not passed
    assert "error[wrong-number]" in printed
    assert "study/report.md:1:33" in printed
    assert "warning[missing-baseline]" in printed
    project.write("study/report.md", RIGHT)
    assert commit(project)[0]


def test_the_strict_hook_blocks_an_unfinished_report(project, install):
    install("metricaudit-strict")
    project.write("study/report.md", RIGHT)
    passed, printed = commit(project)
    assert not passed
    assert "error[missing-baseline]" in printed


def test_a_commit_that_only_deletes_the_predictions_is_audited(project, install):
    install("metricaudit")
    project.git("rm", "study/results/test.csv")
    passed, printed = commit(project)
    assert not passed
    assert "no such file: study/results/test.csv" in printed


def test_a_commit_of_other_files_reads_no_predictions(project, install):
    install("metricaudit", predictions="y_true,y_score\n1,unreadable\n")
    project.write("study/train.py", "print()\n")
    assert commit(project)[0]
    project.write("study/report.md", RIGHT)
    passed, printed = commit(project)
    assert not passed
    assert "unreadable" in printed


def test_a_commit_of_some_files_is_judged_by_its_own_index(project, install):
    install("metricaudit")
    project.git("rm", "--cached", "study/results/test.csv")  # staged, but not part of this commit
    project.write("study/report.md", RIGHT)
    project.git("commit", "--message", "Change", "study/report.md")


def test_a_hook_of_one_line_needs_no_pre_commit(project, install):
    install("metricaudit")
    project.write(".git/hooks/pre-commit", "#!/bin/sh\nmetricaudit check --changed --draft\n")
    project.write("study/report.md", RIGHT.replace("0.82", "0.72"))
    passed, printed = commit(project)
    assert not passed
    assert "error[wrong-number]" in printed


def test_a_push_that_deletes_the_predictions_is_audited(project, install):
    install("metricaudit")
    project.git("rm", "study/results/test.csv")
    project.git("commit", "--no-verify", "--message", "Delete")
    push = ["run", "--hook-stage", "pre-push", "--from-ref", "HEAD~1", "--to-ref", "HEAD"]
    done = subprocess.run([sys.executable, "-m", "pre_commit", *push], capture_output=True)
    assert done.returncode == 1
    assert b"no such file: study/results/test.csv" in done.stdout
