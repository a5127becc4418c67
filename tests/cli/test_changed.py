"""`check --changed` judges what is being committed or pushed, and nothing else.

It is called as pre-commit calls it: with the changed files that are on disk.
"""

import json
import shutil

import pytest

from tests.support import confusion_table

RIGHT, WRONG = "On the test set, recall is 0.80.\n", "On the test set, recall is 0.75.\n"
RETRAINED = confusion_table(tp=30, fn=20)


def manifest(predictions="results/test.csv", reports="report.md"):
    entry = f"predictions: [{{file: '{predictions}'}}]"
    return f"version: 1\ntask: binary\nthreshold: 0.5\n{entry}\nreports: ['{reports}']\n"


@pytest.fixture
def study(project, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT", "1")
    project.write("study/metricaudit.yaml", manifest())
    project.write("study/results/test.csv", confusion_table())
    project.write("study/report.md", RIGHT)
    project.commit("Start")
    return project


def stage(project, name, content):
    project.write(name, content)
    project.git("add", name)


def hook(project, *options, compared=("--staged",)):
    names = project.git("diff", "--name-only", "--diff-filter=d", *compared).splitlines()
    on_disk = [name for name in names if (project.folder / name).is_file()]
    return project.run("check", "--changed", "--draft", *options, *on_disk)


def push(project, monkeypatch, start, end, *options):
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", start)
    monkeypatch.setenv("PRE_COMMIT_TO_REF", end)
    return hook(project, *options, compared=[f"{start}...{end}"])


def assert_verified(result):
    assert result.exit_code == 0, result.output
    assert "1 claim: 1 verified." in result.stdout


def assert_nothing_audited(result):
    assert result.exit_code == 0, result.output
    assert "nothing was audited" in result.output


def test_an_untracked_manifest_is_left_alone(study):
    study.write("scratch/metricaudit.yaml", manifest("../study/results/test.csv"))
    study.write("scratch/report.md", WRONG)
    stage(study, "study/results/test.csv", confusion_table() + "\n")
    assert_verified(hook(study))


def test_an_untracked_manifest_above_a_committed_report_is_left_alone(study):
    study.write("notes/metricaudit.yaml", manifest("../study/results/test.csv"))
    stage(study, "notes/report.md", WRONG)
    assert_nothing_audited(hook(study))


@pytest.mark.parametrize("ignored", ["", "old-*"])
def test_a_pattern_picks_up_only_committed_reports(study, ignored):
    stage(study, ".gitignore", ignored)
    stage(study, "study/metricaudit.yaml", manifest(reports="*.md"))
    study.write("study/old-notes.md", WRONG)
    assert_verified(hook(study))


@pytest.mark.parametrize("pattern", ["results/*.csv", "results", "results/{run}.csv"])
def test_a_pattern_picks_up_no_untracked_predictions(study, pattern):
    stage(study, "study/metricaudit.yaml", manifest(pattern))
    study.write("study/results/trial.csv", RETRAINED)
    result = hook(study)
    assert_verified(result)
    assert "not in the commit: study/results/trial.csv" in result.output


def test_an_untracked_include_is_not_read(study):
    stage(study, "study/metricaudit.yaml", manifest(reports="paper.tex"))
    stage(study, "study/paper.tex", RIGHT + "\n\\input{scratch}\n")
    study.write("study/scratch.tex", WRONG)
    assert_verified(hook(study))


@pytest.mark.parametrize("pattern", ["results/test.csv", "results/*.csv"])
def test_ignored_predictions_are_read_from_disk(study, pattern):
    stage(study, "study/metricaudit.yaml", manifest(pattern))
    stage(study, ".gitignore", "results/")
    study.git("rm", "--cached", "study/results/test.csv")
    assert_verified(hook(study))


@pytest.mark.parametrize("ignored", ["results/", ""])
def test_a_lock_shows_that_predictions_outside_git_have_changed(study, ignored):
    study.run("lock", "study")
    study.write(".gitignore", ignored)
    study.git("add", "--all")
    study.git("rm", "--cached", "study/results/test.csv")
    study.git("commit", "--message", "Lock")
    stage(study, "a.py", "")
    assert_nothing_audited(hook(study))
    study.write("study/results/test.csv", RETRAINED)
    result = hook(study)
    assert result.exit_code == 1
    assert "since study/results/test.csv changed after `metricaudit lock`" in result.stderr
    assert "recall is 0.60, not 0.80" in result.stdout
    (study.folder / "study/results/test.csv").unlink()
    assert_nothing_audited(hook(study))


def test_committed_predictions_that_differ_from_the_lock_block_no_later_commit(study):
    study.run("lock", "study")
    study.write("study/results/test.csv", RETRAINED)
    study.commit("Retrain")
    stage(study, "a.py", "")
    assert_nothing_audited(hook(study))


def test_a_damaged_lock_blocks_its_own_commit_and_no_unrelated_one(study):
    stage(study, "study/metricaudit.lock", "<<<<<<< HEAD\n")
    assert "damaged" in hook(study).stderr
    study.commit("Damage it")
    stage(study, "a.py", "")
    assert_nothing_audited(hook(study))


def test_predictions_that_leave_the_index_are_gone(study):
    study.git("rm", "--cached", "study/results/test.csv")
    result = hook(study)
    assert result.exit_code == 2
    assert "no such file: study/results/test.csv" in result.stderr
    assert "`git add` it, or list it in .gitignore" in result.stderr


def test_predictions_that_are_renamed_are_gone(study):
    study.git("mv", "study/results/test.csv", "study/results/old.csv")
    assert "no such file: study/results/test.csv" in hook(study).stderr


def test_a_deletion_that_is_not_staged_is_no_change(study):
    (study.folder / "study/results/test.csv").unlink()
    stage(study, "a.py", "")
    assert_nothing_audited(hook(study))


@pytest.mark.parametrize("left_out", ["other/results/", "other/"])
def test_a_sparse_checkout_deletes_nothing_and_is_read_from_git(study, left_out):
    study.write("other/metricaudit.yaml", manifest("results/*.csv", "../paper.md"))
    shutil.copytree("study/results", "other/results")
    study.write("paper.md", RIGHT)
    study.commit("Add another study")
    study.git("sparse-checkout", "set", "--no-cone", "/*", f"!/{left_out}")
    assert not (study.folder / left_out).exists()
    stage(study, "a.py", "")
    assert_nothing_audited(hook(study))
    stage(study, "paper.md", WRONG)
    assert "recall is 0.80, not 0.75" in hook(study).stdout


def test_a_broken_manifest_does_not_match_by_base_name(study):
    study.write("study/metricaudit.yaml", manifest() + "colour: red\n")
    study.commit("Break it")
    stage(study, "docs/report.md", WRONG)
    assert_nothing_audited(hook(study))
    stage(study, "study/report.md", WRONG)
    assert hook(study).exit_code == 2


def test_a_hook_that_git_runs_directly_reads_what_is_staged(study, monkeypatch):
    monkeypatch.delenv("PRE_COMMIT")
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")
    stage(study, "study/report.md", WRONG)
    later = study.write("study/report.md", RIGHT + "More.\n")
    assert hook(study, "--fix", "--unsafe-fixes").exit_code == 1
    assert later.read_text() == RIGHT + "More.\n"


def test_a_push_is_judged_by_its_last_commit(study, monkeypatch):
    study.write("study/report.md", WRONG)
    wrong = study.commit("Get it wrong")
    study.write("study/report.md", RIGHT + "More.\n")
    right = study.commit("Mend it")
    assert push(study, monkeypatch, f"{wrong}~1", wrong).exit_code == 1
    study.git("rm", "study/results/test.csv")
    assert_verified(push(study, monkeypatch, wrong, right))


def test_a_push_is_not_blamed_for_what_the_remote_added(study, monkeypatch):
    study.write("study/metricaudit.lock", "")
    remote = study.commit("Somebody else's")
    study.git("reset", "--hard", "HEAD~1")
    study.write("a.py", "")
    assert_nothing_audited(push(study, monkeypatch, remote, study.commit("Ours")))


def test_by_hand_an_untracked_file_is_read_from_disk(study):
    study.write("notes/metricaudit.yaml", manifest("../study/results/test.csv"))
    study.write("notes/report.md", WRONG)
    assert study.run("check", "--changed", "--draft", "notes/report.md").exit_code == 1


@pytest.mark.parametrize("format", ["text", "json", "sarif", "github"])
def test_with_no_manifest_it_says_so(project, format):
    project.git("init", "--quiet")
    stage(project, "report.md", "The accuracy is 104%.\n")
    result = hook(project, "--format", format)
    assert_nothing_audited(result)
    assert "no manifest" in result.output
    if format == "json":
        assert "metricaudit init" in json.loads(result.stdout)["notices"][0]
