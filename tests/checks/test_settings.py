"""Severities and options, from the manifest and the command line."""

import pytest

from tests.checks.scenes import build, findings_of, status_of

WRONG = "On the test set, macro-F1 is 0.72."


def severities(result):
    return {finding["rule"]: finding["severity"] for finding in result["findings"]}


@pytest.mark.parametrize("setting", ["warning", {"severity": "warning"}])
def test_the_manifest_sets_a_severity(project, setting):
    build(project, report=WRONG, manifest={"rules": {"wrong-number": setting}})
    assert severities(project.check())["wrong-number"] == "warning"


@pytest.mark.parametrize("off", ["off", False])
def test_the_manifest_turns_a_rule_off(project, off):
    build(project, report=WRONG, manifest={"rules": {"wrong-number": off}})
    result = project.check()
    assert findings_of(result, "wrong-number") == []
    assert status_of(result, "wrong-number") == ("off", "turned off in the manifest")


@pytest.mark.parametrize(
    ("rules", "complaint"),
    [
        ({"missing-spread": {"min_exampels": 5}}, "min_examples"),
        ({"missing-spread": {"min_examples": "many"}}, "Give a number, such as 1000."),
        ({"missing-spread": {"min_examples": -1}}, "cannot be `-1`"),
        ({"unsupported-comparison": {"alpha": 5}}, "Give a number from 0 to 1"),
        ({"required-metrics": {"metrics": "recall"}}, "Give a list"),
        ({"required-metrics": {"metrics": ["recal"]}}, "unknown metric `recal`"),
        ({"required-metrics": {"metrics": ["Sensitivity"]}}, "Write `recall`."),
        ({"wrong-numbr": "off"}, "wrong-number"),
    ],
)
def test_a_bad_setting_is_an_error_with_its_place(project, rules, complaint):
    build(project, manifest={"rules": rules})
    result = project.run("check")
    assert result.exit_code == 2
    assert complaint in result.stderr
    assert "--> metricaudit.yaml:" in result.stderr


def test_select_runs_only_the_rules_named(project):
    build(project, report=WRONG)
    result = project.check("--select", "wrong-number,missing-baseline", "--select", "too-good")
    assert set(severities(result)) == {"wrong-number", "missing-baseline"}
    assert status_of(result, "too-good")[0] == "passed"
    assert status_of(result, "missing-threshold") == ("off", "left out on the command line")


def test_select_runs_a_rule_that_the_manifest_turned_off(project):
    build(project, report=WRONG, manifest={"rules": {"wrong-number": "off"}})
    assert severities(project.check("--select", "wrong-number")) == {"wrong-number": "error"}


def test_ignore_leaves_out_a_rule_and_wins_over_select(project):
    build(project, report=WRONG)
    expected = severities(project.check())
    del expected["wrong-number"]
    assert severities(project.check("--ignore", "wrong-number")) == expected
    assert project.check("--select", "wrong-number", "--ignore", "wrong-number")["findings"] == []


def test_a_draft_softens_the_checklist_and_the_choice_of_metric_only(project):
    threshold = {"value": 0.5, "chosen_on": "test"}
    build(project, report="Accuracy is 0.91.", manifest={"threshold": threshold})
    found = severities(project.check("--draft"))
    assert found["missing-baseline"] == found["accuracy-on-imbalanced"] == "warning"
    assert found["wrong-number"] == found["tuned-on-test"] == "error"


@pytest.mark.parametrize(
    ("rule", "codes"),
    [
        ("wrong-number", [1, 1, 0]),
        ("missing-test-setup", [0, 1, 0]),
        ("unexplained-choice", [0] * 3),
    ],
)
def test_fail_on_names_the_mildest_finding_that_fails(project, rule, codes):
    build(project, report=WRONG)
    assert set(severities(project.check("--select", rule))) == {rule}
    runs = [
        project.run("check", "--select", rule, "--fail-on", level)
        for level in ("error", "warning", "never")
    ]
    assert [run.exit_code for run in runs] == codes


def test_missing_predictions_leave_the_text_to_audit_if_allowed(project):
    build(project, report="The ROC-AUC is 1.24.", files={"test.csv": None})
    assert project.run("check").exit_code == 2
    result = project.check("--allow-missing-predictions")
    assert severities(result)["impossible-number"] == "error"
    assert status_of(result, "wrong-number") == ("not-checked", "there are no predictions")
    assert status_of(result, "too-good") == ("not-checked", "there are no predictions")
    assert "audited alone" in project.run("check", "--allow-missing-predictions").stdout
