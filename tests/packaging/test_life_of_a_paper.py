"""From the first predictions to a retrained model, under real git and pre-commit."""

import subprocess
import sys

import pytest
import yaml

import metricaudit
from tests.packaging.test_recipes import LOCAL_HOOK
from tests.support import Project

TRUTH = [1] * 50 + [0] * 50
REPORT = "# Results\n\nOn the test set, the forest has an accuracy of {} and a recall of {}.\n"
FIRST = REPORT.format("0.85", "0.80")  # 40 of 50 positives, and 45 of 50 negatives
RETRAINED = REPORT.format("0.92", "0.94")  # 47, and 45


def train(found):
    metricaudit.save("forest", TRUTH, [1] * found + [0] * (50 - found) + [1] * 5 + [0] * 45)


def pre_commit(project, *arguments):
    command = [sys.executable, "-m", "pre_commit", *arguments]
    return subprocess.run(command, cwd=project.folder, capture_output=True, text=True, check=True)


def refusal(project):
    with pytest.raises(subprocess.CalledProcessError) as stopped:
        project.commit("Try")
    return stopped.value.stderr


def test_save_lock_clone_retrain_and_fix(project, hook_environment, tmp_path_factory):
    project.git("init", "--quiet")
    project.write(".gitignore", "predictions/\n")
    project.write(".pre-commit-config.yaml", yaml.safe_dump(LOCAL_HOOK))
    pre_commit(project, "install")
    train(found=40)
    report = project.write("README.md", FIRST)
    assert project.run("lock").exit_code == 0
    project.commit("Report the first results")

    # A co-author has no predictions, and is held to the lock.
    clone = Project(tmp_path_factory.mktemp("clone"))
    clone.git("clone", "--quiet", str(project.folder), ".")
    assert not (clone.folder / "predictions").exists()
    pre_commit(clone, "install")
    printed = pre_commit(clone, "run", "--all-files").stdout
    assert "held against metricaudit.lock" in printed
    assert "2 claims: 2 logged." in printed
    clone.write("README.md", FIRST.replace("0.85", "0.88"))
    assert "accuracy is 0.85, not 0.88" in refusal(clone)
    clone.git("reset", "--hard")

    # Git sees no change to the results, but the hook does.
    train(found=47)
    project.write("train.py", "TREES = 500\n")
    printed = refusal(project)
    assert "accuracy is 0.92, not 0.85" in printed
    assert "recall is 0.94, not 0.80" in printed
    assert "warning[outdated-lock]" in printed

    assert project.run("check", "--draft", "--fix", "--unsafe-fixes").exit_code == 0
    assert report.read_text() == RETRAINED
    assert project.run("lock").exit_code == 0
    project.commit("Grow more trees")

    clone.git("pull", "--quiet")
    assert (clone.folder / "README.md").read_text() == RETRAINED
    printed = pre_commit(clone, "run", "--all-files").stdout
    assert "2 claims: 2 logged." in printed
    assert "outdated-lock" not in printed
