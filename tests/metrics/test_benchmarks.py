"""The benchmark's projects are audited as it expects. Speed itself is not tested."""

import json

import pytest

from benchmarks import accuracy, cases, projects
from benchmarks.measure import Invalid, Run, python


@pytest.fixture
def bench(project, monkeypatch):
    """At the smallest sizes, with our command and the data's makers run in this process."""

    def in_process(*arguments):
        if arguments[1] == "benchmarks.make":
            kind, size, folder = arguments[2:]
            return getattr(projects, kind)(folder, size)
        return Run(1, 1, 100, project.run(*arguments[2:]).output)

    monkeypatch.setattr(cases, "python", in_process)
    monkeypatch.setattr(cases.Bench, "script", lambda *_: Run(3, 3, 150, ""))
    return cases.Bench(scale=0, repeats=1, data=project.folder)


@pytest.mark.parametrize(
    "name", ["small", "rounded", "pr-auc", "ids", "wrong", "parquet", "classes"]
)
def test_a_case_gets_the_verdicts_that_it_expects(bench, name):
    [pair] = cases.CASES[name](bench)
    assert pair.ratio in ("3.0× faster", "1.0× the time")


def test_each_floor_is_judged(bench):
    [pair] = cases.large(bench)
    assert pair.floors == {"9× faster": False, "half the memory": False}


def test_a_check_with_wrong_verdicts_is_not_timed(bench):
    with pytest.raises(Invalid, match="0 wrong"):
        bench.check(bench.project("csv_rows", 1000) / "wrong.yaml", verified=0)


def test_a_process_is_measured_and_must_succeed():
    assert json.loads(python("-c", "print([1])").output) == [1]
    with pytest.raises(Invalid, match="ended with 3"):
        python("-c", "raise SystemExit(3)")


@pytest.mark.parametrize(
    ("right", "wrong"), [("0.950", "0.912"), ("1,200", "1,152"), ("0.02", "0.05"), ("50", "47")]
)
def test_a_planted_error_keeps_its_form(right, wrong):
    assert accuracy.moved(right) == wrong


def test_accuracy_counts_each_outcome_and_restores_the_report(project):
    project.write("predictions.csv", "y_true,y_pred\n" + "1,1\n0,0\n0,0\n1,0\n" * 10)
    report = project.write("README.md", "The accuracy is 75.0%.\n\nThe MCC is 0.21.\n\nSee 0.5.")
    before = report.read_bytes()
    right, wrong = [(1, 17, "75.0")], [(3, 12, "0.21"), (5, 5, "0.5")]
    assert list(accuracy.outcomes(project.folder, "README.md", right, wrong)) == [
        ("right", "accepted"),
        ("wrong", "error"),
        ("wrong", "silent"),
        ("planted", "error"),
    ]
    assert report.read_bytes() == before
