"""One finding per cause, several evaluations, and manifests that were guessed."""

from dataclasses import replace

from metricaudit.auditing import run_audit
from metricaudit.checks.settings import Choices
from metricaudit.core.source import Source
from metricaudit.discover.targets.guessed import guessed_target
from tests.checks.scenes import CASES, build, findings_of, load, status_of

FRAUD = load(CASES / "projects" / "fraud.yaml")["files"]["test.csv"]
GUESSWORK = (
    "Recall is 0.93, PR-AUC is 0.71 and F1 is 0.82.\n\nOn the validation set, the ROC-AUC is 1.24."
)


def test_findings_are_ordered_by_severity_with_wrong_numbers_first(project):
    build(project, report="The F1 is 0.82.\n\nRecall is 0.93.")
    found = project.check()["findings"]
    order = ["error", "warning", "note"]
    assert [finding["severity"] for finding in found] == sorted(
        (finding["severity"] for finding in found), key=order.index
    )
    assert found[0]["rule"] == "wrong-number"


def test_wrong_numbers_with_one_cause_are_one_finding(project):
    report = "Forest has an accuracy of 0.570, a precision of 0.570 and a recall of 0.570."
    build(project, "rivals", report=report)
    (finding,) = findings_of(project.check(), "wrong-number")
    assert finding["notes"]["likely cause"].startswith("0.570 is the value for Perceptron")
    assert (len(finding["related"]), len(finding["claims"])) == (2, 3)


def test_wrong_numbers_with_no_shared_cause_stay_apart(project):
    build(project, report="Precision is 0.613, recall is 0.931 and accuracy is 0.912.")
    assert len(findings_of(project.check(), "wrong-number")) == 3


def test_what_several_evaluations_share_is_said_once_and_names_them(project):
    evaluations = [
        {"name": "Cards", "predictions": [{"file": "test.csv"}]},
        {"name": "Loans", "predictions": [{"file": "test.csv"}], "split": {"uses": 2}},
    ]
    build(project, manifest={"predictions": None, "evaluations": evaluations})
    result = project.check()
    notes = {finding["rule"]: finding["notes"] for finding in result["findings"]}
    assert len(findings_of(result, "missing-test-setup")) == 1
    assert notes["missing-test-setup"] == {"evaluation": "Cards and Loans"}
    assert notes["not-test-set"] == {"evaluation": "Loans"}
    statuses = {
        ran["evaluation"]: ran["status"] for ran in result["rules"] if ran["rule"] == "not-test-set"
    }
    assert statuses == {"Cards": "declared", "Loans": "failed"}


def test_what_a_report_lacks_is_shown_at_the_report_that_has_the_results(project):
    build(project, manifest={"reports": ["intro.md", "report.md"]}, files={"intro.md": "Hello."})
    (finding,) = findings_of(project.check(), "missing-baseline")
    assert finding["location"]["path"] == "report.md"


def test_a_guessed_manifest_is_neither_blamed_nor_shown(project):
    build(project, "none", report=GUESSWORK, files={"test.csv": FRAUD})
    result = project.check("report.md", "--predictions", "test.csv")
    assert findings_of(result, "wrong-number")[0]["severity"] == "error"
    assert {finding["location"]["path"] for finding in result["findings"]} <= {
        "report.md",
        "test.csv",
    }
    words = " ".join(f"{finding['message']} {finding['help']}" for finding in result["findings"])
    assert [
        word for word in ("manifest", "declare", "writeup", "`threshold") if word in words
    ] == []
    assert {ran["manifest"] for ran in result["rules"]} == {None}
    assert status_of(result, "tuned-on-test") == ("not-checked", "there is no manifest")


def test_under_doubt_only_what_the_words_alone_show_is_an_error(project):
    build(project, "none", report=GUESSWORK, files={"test.csv": FRAUD})
    target = guessed_target(Source.at("."), [Source.at("report.md")], [Source.at("test.csv")])
    doubted = replace(target.manifest.evaluations[0], doubt="is this the right file?")
    target = replace(target, manifest=replace(target.manifest, evaluations=(doubted,)))
    severities = {found.rule: found.severity for found in run_audit(target, Choices()).findings}
    assert {rule for rule, severity in severities.items() if severity == "error"} == {
        "impossible-number",
        "unnamed-variant",
    }
    assert severities["doubtful-number"] == severities["missing-threshold"] == "warning"
