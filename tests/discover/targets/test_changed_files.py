"""`check --changed` audits the manifests that govern a commit's files, and no others."""

import pytest

from metricaudit.core.source import Source
from metricaudit.discover.targets.changed_files import affected_manifests

MANIFEST = """
    version: 1
    task: binary
    split: {train: {file: ../data/train.csv}}
    predictions:
      - {file: "runs/{model}/seed{run}.csv", truth_file: 'data\\gold.csv'}
      - {model: Parts, file: parts}
      - {model: Folds, file: "fold[0-4].csv"}
    reports: [../docs/*.md, paper.tex]
    extends: house.yaml
    logs: [metrics.json, {file: mlruns}]
"""


@pytest.fixture
def repository(project):
    project.write("study/metricaudit.yaml", MANIFEST)
    project.write("study/house.yaml", "version: 1")
    project.write("study/paper.tex", "\\input{numbers.txt}\\input{tables/main}\\input{old/notes}")
    project.write("study/tables/main.tex", "Accuracy is 0.9.")
    project.write("study/runs/svm/seed1.csv", "")
    project.write("docs/results.md", "")
    project.write("other/metricaudit.yaml", "version: 1\ntask: binry\nreports: [notes.md]")
    project.write("train.py", "")
    project.commit("Start")
    return project


def affected(*names):
    sources = [Source.at(name) for name in names]
    return [source.name for source in affected_manifests(sources, [])]


@pytest.mark.parametrize(
    "name",
    [
        "study/metricaudit.yaml",
        "study/house.yaml",
        "study/runs/knn/seed7.csv",
        "study/data/gold.csv",
        "study/parts/0.csv",
        "study/fold3.csv",
        "study/tables/main.tex",
        "data/train.csv",
        "docs/results.md",
        "study/metrics.json",
        "study/mlruns/0/a1/metrics/f1",
        "study/metricaudit.lock",
        "study/numbers.txt",
        "study/parts",
        "data",
    ],
)
def test_a_governed_file(repository, name):
    assert affected("train.py", name) == ["study/metricaudit.yaml"]


def test_files_that_no_manifest_names(repository):
    names = ("train.py", "study/runs/svm/log.txt", "study/notes.tex", "docs/old/results.md")
    names += ("metricaudit.lock", "metrics.json", "study/main.tex")
    assert affected(*names) == affected() == []


@pytest.mark.parametrize("name", ["runs/svm/seed1.csv", "house.yaml", "tables/main.tex"])
def test_a_lost_file(repository, name):
    repository.git("rm", f"study/{name}")
    assert affected() == ["study/metricaudit.yaml"]


def test_a_deleted_manifest_governs_nothing(repository):
    repository.git("rm", "-r", "study")
    assert affected("docs/results.md") == []


def test_a_broken_manifest_blocks_only_its_own_files(repository):
    assert repository.run("check", "--changed", "train.py").exit_code == 0
    result = repository.run("check", "--changed", "other/notes.md")
    assert result.exit_code == 2
    assert "`task` cannot be `binry`" in result.stderr


@pytest.mark.parametrize(
    "text",
    [
        "task: binary\ncolour: red\nreports: [my notes.md]\npredictions: [{file: 'a/{run}.csv'}]",
        "task: binary\nreport:\n  - my notes.md  # was old.md\npredictions:\n- files: a/{run}.csv",
        'task: binary\n\treports: [*notes.md\npredictions: [{file: "a/[0-4].csv", model: old.md',
    ],
    ids=["unknown key", "misspelt keys", "no YAML"],
)
def test_a_broken_manifest_names_files_by_their_paths(project, text):
    project.write("s/metricaudit.yaml", text)
    project.commit("Start")
    for name in ("s/my notes.md", "s/a/1.csv", "s/metricaudit.lock"):
        assert affected(name) == ["s/metricaudit.yaml"]
    others = (
        "my notes.md",
        "s/docs/my notes.md",
        "s/old.md",
        "s/binary/run.py",
        "s/1.csv",
        "s/a.md",
    )
    assert affected(*others, "docs/metricaudit.lock") == []


def test_a_policy_on_the_command_line_bears_on_every_manifest(repository):
    policy = Source.at("strict.yaml")
    assert len(affected_manifests([policy], [], policy)) == 2


@pytest.mark.parametrize("is_repository", [False, True])
def test_before_any_commit(project, is_repository):
    project.write("study/metricaudit.yaml", "version: 1\ntask: binary\nreports: [a.md]")
    if is_repository:
        project.git("init", "--quiet")
    assert affected("study/a.md") == ["study/metricaudit.yaml"]
