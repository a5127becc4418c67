"""Audits with no manifest: `check REPORT --predictions FILE`, and submissions under review."""

from pathlib import Path

import pytest

from metricaudit.auditing import audit, run_audit
from metricaudit.checks.settings import Choices
from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.discover.targets.guessed import guessed_target
from metricaudit.output.result import result_of
from tests.discover.drafts import BETTER, LABELS, SCORES, TRUTH, lines
from tests.support import table

PLAIN = table(y_true=TRUTH, y_pred=LABELS)
CLAIM = "The test accuracy is 0.75.\n"


def verdicts(result):
    return [claim["verdict"] for claim in result["claims"]]


def check(project, *files):
    project.write("report.md", CLAIM)
    return project.run("check", "report.md", *(f"--predictions={name}" for name in files))


def test_the_guesses_are_printed(project):
    project.write("out.csv", table(is_late=TRUTH, late_flag=LABELS, late_probability=SCORES))
    printed = " ".join(check(project, "out.csv").output.split())
    assert (
        "the task is binary, the positive class is `1` (late) and the threshold is 0.3" in printed
    )
    assert (
        "the truth in `is_late`, labels in `late_flag` and scores in `late_probability`" in printed
    )
    assert "1 verified" in printed
    assert not (project.folder / "metricaudit.yaml").exists()


@pytest.mark.parametrize(
    ("files", "given"),
    [
        ({"a.csv": PLAIN, "preds.csv": table(y_true=TRUTH, y_pred=BETTER)}, ["a.csv"]),
        ({"mine.txt": lines(LABELS), "data/gold.txt": lines(TRUTH)}, ["mine.txt"]),
        ({"mine.txt": lines(LABELS), "gold.txt": lines(TRUTH)}, ["gold.txt", "mine.txt"]),
        ({"a.csv": table(size=SCORES, is_late=TRUTH, late_flag=LABELS)}, ["a.csv"]),
        ({"sample.csv": PLAIN}, ["sample.csv"]),
        ({"out/a.csv": PLAIN}, ["out"]),
    ],
    ids=["only that file", "truth nearby", "both named", "weak names", "doubtful name", "folder"],
)
def test_the_files_that_are_named_are_used(project, files, given):
    for name, content in files.items():
        project.write(name, content)
    assert "1 claim: 1 verified" in check(project, *given).stdout


def test_predictions_outside_the_working_folder(project, monkeypatch):
    project.write("saved/preds.txt", lines(LABELS))
    project.write("saved/gold.txt", lines(TRUTH))
    monkeypatch.chdir(project.write("work/report.md", CLAIM).parent)
    result = project.check("report.md", "--predictions", "../saved/preds.txt")
    assert verdicts(result) == ["verified"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.csv": table(y_true=TRUTH, y_pred=["", *LABELS[1:]])}, "a.csv:2"),
        ({"a.csv": table(left=TRUTH, right=LABELS)}, "cannot tell"),
        ({"a.csv": table(y_true=TRUTH, y_pred=["cat", "dog"] * 10)}, "no label in common"),
        ({"a.csv": table(pred=LABELS)}, "found no true values"),
        ({"a.csv": table(id=[*range(20), "Total"], y=[*TRUTH, 8], pred=[*LABELS, 9])}, "`Total`"),
        ({"a.csv": table(y=[1, *TRUTH], y_prob=["units", *SCORES])}, "a.csv:2"),
        ({"a.csv": ""}, "no rows"),
        ({"preds.txt": lines(LABELS), "gold.txt": lines(TRUTH[1:])}, "has 19"),
    ],
)
def test_a_fault_in_a_named_file_is_an_error(project, files, message):
    for name, content in files.items():
        project.write(name, content)
    result = check(project, *files)
    assert result.exit_code == 2
    assert message in result.stderr


def test_only_the_named_file_is_blamed(project):
    project.write("other_preds.csv", "")
    project.write("a.csv", table(pred=LABELS))
    assert "other_preds" not in check(project, "a.csv").stderr


def test_a_folder_in_memory(project):
    root = Path("/nowhere/entry.zip")
    files = {
        "work/.git/HEAD": "",
        "work/report.md": CLAIM,
        "work/out.csv": PLAIN,
        "work/env/pyvenv.cfg": "",
        "work/env/README.md": CLAIM,
        "__MACOSX/work/._report.md": CLAIM,
    }
    snapshot = {root / name: content.encode for name, content in files.items()}
    target = guessed_target(Source(root, root, snapshot))
    assert target.manifest.guessed
    assert [source.name for source in target.reports] == ["work/report.md"]
    assert verdicts(result_of([run_audit(target, Choices())]).to_dict()) == ["verified"]


def test_a_link_out_of_a_confined_folder_is_not_followed(project):
    outside = project.write("outside/preds.csv", PLAIN)
    folder = project.write("entry/report.md", CLAIM).parent
    (folder / "preds.csv").symlink_to(outside)
    (folder / "results").symlink_to(outside.parent)
    target = guessed_target(Source(folder, folder))
    assert target.manifest is None
    assert "found no predictions, so the text was audited alone" in target.notices


def test_a_folder_with_neither_is_an_error(project):
    project.write("train.py", "")
    with pytest.raises(AuditError, match="found no report and no predictions"):
        guessed_target(Source.at("."))


@pytest.mark.parametrize("arguments", [(), (".",)])
def test_a_folder_with_no_manifest_is_audited_by_a_guessed_one(project, arguments):
    project.write("results/predictions.csv", PLAIN)
    project.write("README.md", CLAIM)
    assert verdicts(project.check(*arguments)) == ["verified"]
    assert verdicts(audit().to_dict()) == ["verified"]


def test_a_folder_with_nothing_to_audit_is_an_error(project):
    result = project.run("check")
    assert result.exit_code == 2
    assert "found no report" in result.stderr


def test_predictions_with_no_report_say_so(project):
    project.write("predictions.csv", "y_true,y_pred\n" + "1,1\n0,0\n0,0\n1,0\n" * 10)
    assert "found no report, so only the predictions were audited" in project.check()["notices"]


# TP 40, FN 10, FP 30 and TN 920.
RARE_ONES = "y_true,y_pred\n" + "1,1\n" * 40 + "1,0\n" * 10 + "0,1\n" * 30 + "0,0\n" * 920


def verdicts_of(project):
    return {claim["text"]: claim["verdict"] for claim in project.check()["claims"]}


def test_the_title_names_the_positive_class(project):
    project.write("predictions.csv", RARE_ONES)
    project.write("README.md", "# Churn prediction\n\n- Churn recall: 0.760")
    assert verdicts_of(project) == {"0.760": "mismatch"}
    project.write("README.md", "# Churn or loyalty\n\n- Churn recall: 0.760")
    assert verdicts_of(project) == {"0.760": "unchecked"}


def test_a_share_right_under_a_condition_is_not_accused(project):
    project.write("predictions.csv", RARE_ONES)
    project.write("README.md", "When we predict fraud, we are correct 57% of the time.")
    assert verdicts_of(project) == {"57%": "unchecked"}


def test_a_list_of_right_answers_is_no_test_set(project):
    project.write("predictions.csv", RARE_ONES)
    project.write("low_confidence.csv", "y_true,y_pred\n" + "1,1\n0,0\n" * 10)
    project.write("README.md", "The accuracy is 0.960.")
    assert any("every prediction in it is right" in line for line in project.check()["notices"])


def test_a_fall_in_percent_is_no_error_in_the_targets_unit(project):
    project.write("predictions.csv", "y_true,y_pred\n" + "1.5,2.5\n3.5,2.5\n6.1,7.1\n" * 5)
    project.write("README.md", "| Metric | Value | Impact |\n|-|-|-|\n| MAE | 1.00 | -13.5% |")
    assert "doubtful-number" not in {found["rule"] for found in project.check()["findings"]}


def test_two_files_of_code_are_no_answers_and_references(project):
    lines = "".join(f"register the plugin number {number} here\n" for number in range(12))
    project.write("app/generated_plugins.cc", lines)
    project.write("app/plugins.swift", lines.replace("here", "now"))
    project.write("README.md", "The accuracy is 0.91.")
    assert not any("the task is text" in notice for notice in project.check()["notices"])


def test_counts_in_thousands_convict_nothing(project):
    project.write("README.md", "| Recall | FN | TP |\n|-|-|-|\n| 0.25 | 11K | 3K |")
    assert verdicts_of(project) == {"0.25": "unchecked"}
