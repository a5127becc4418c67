"""A sound report passes, and each gotcha put into it fires its own rule alone."""

import pytest

from metricaudit.checks.pages import page
from tests.checks.scenes import CASES, build, load

SOUND = load(CASES / "projects" / "sound.yaml")["report"]


def report(old, new=""):
    assert old in SOUND
    return {"report": SOUND.replace(old, new)}


GOTCHAS = [
    ("not-test-set", {"manifest": {"split": "validation"}, **report("test set", "validation set")}),
    ("not-test-set", {"manifest": {"split": {"name": "test", "uses": 4}}}),
    ("unnamed-variant", report("macro-F1", "F1")),
    ("missing-baseline", report("The majority baseline has a macro-F1 of 0.49.")),
    ("missing-class-distribution", report("Of them, 25 are sick and 475 are healthy.\n")),
    ("missing-threshold", report("The threshold is 0.5.")),
    ("missing-threshold", {"manifest": {"threshold": None}}),
    ("missing-primary-metric", report("On the test set, macro-F1 is 0.82 (95% CI 0.74 to 0.89).")),
    ("missing-spread", report(" (95% CI 0.74 to 0.89)")),
]


def test_a_sound_report_has_no_finding(project):
    build(project, "sound")
    result = project.check()
    assert result["findings"] == []
    checklist = [ran for ran in result["rules"] if page(ran["rule"]).family == "checklist"]
    assert [ran["status"] in ("passed", "declared") for ran in checklist] == [True] * 7


@pytest.mark.parametrize("key", ["baseline", "primary"])
def test_what_the_report_states_need_not_be_declared(project, key):
    build(project, "sound", {"manifest": {key: None}})
    assert project.check()["findings"] == []


@pytest.mark.parametrize(("rule", "gotcha"), GOTCHAS)
def test_a_gotcha_fires_its_own_rule_and_no_other_error(project, rule, gotcha):
    build(project, "sound", gotcha)
    errors = [
        finding["rule"] for finding in project.check()["findings"] if finding["severity"] == "error"
    ]
    assert errors == [rule]
    assert project.run("check").exit_code == 1
    assert project.run("check", "--draft").exit_code == 0
