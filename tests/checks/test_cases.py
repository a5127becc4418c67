"""Run the cases in fixtures/rules."""

import re

import pytest

from metricaudit.checks.pages import page
from metricaudit.core.resources import rule_names
from tests.checks.scenes import CASES, build, findings_of, load, status_of

INPUTS = {"project", "manifest", "report", "files", "commits", "arguments"}
QUIET = {"passed", "declared", "not-checked"}
ALL = [(path.stem, name) for path in sorted(CASES.glob("*.yaml")) for name in load(path)["cases"]]


@pytest.mark.parametrize(("rule", "name"), ALL)
def test_case(project, rule, name):
    shared = load(CASES / f"{rule}.yaml")
    case = shared["cases"][name]
    (outcome,) = set(case) - INPUTS
    start = case.get("project", shared["project"])
    # What the file shares was written for the file's own project.
    build(project, start, shared if start == shared["project"] else {}, case)

    result = project.check("report.md" if start == "none" else ".", *case.get("arguments", ()))

    found, (status, reason) = findings_of(result, rule), status_of(result, rule)
    if outcome in QUIET:
        assert ([finding["message"] for finding in found], status) == ([], outcome), reason
        assert_like(reason, case[outcome])
        return
    expected = case["fires"] if isinstance(case["fires"], list) else [case["fires"]]
    assert (status, len(found)) == ("failed", len(expected)), (reason, found)
    for finding, wanted in zip(found, expected, strict=True):
        wanted = dict(wanted)
        assert finding["severity"] == wanted.pop("severity", page(rule).severity)
        assert_finding(project, finding, **wanted)


def assert_finding(project, finding, at, message, marks=None, help="...", notes=None, related=None):
    place = finding["location"]
    assert_like(finding["message"], message)
    assert at in (place["path"], f"{place['path']}:{place['line']}")
    if marks is not None:
        line = (project.folder / place["path"]).read_text("utf-8").split("\n")[place["line"] - 1]
        assert_like(line[place["column"] - 1 : place["end_column"] - 1], marks)
    assert_like(finding["help"], help)
    for name, text in (notes or {}).items():
        assert_like(finding["notes"].get(name), text)
    assert related in (None, len(finding["related"]))


def assert_like(text, pattern):
    if text is None or pattern is None:
        assert text == pattern
    else:
        assert re.fullmatch(".*".join(map(re.escape, pattern.split("..."))), text), text


@pytest.mark.parametrize("rule", rule_names())
def test_each_rule_has_cases_that_fire_pass_and_cannot_be_checked(rule):
    outcomes = {key for case in load(CASES / f"{rule}.yaml")["cases"].values() for key in case}
    assert "fires" in outcomes
    assert outcomes & {"passed", "declared"}
    assert "not-checked" in outcomes or rule == "unused-waiver"
