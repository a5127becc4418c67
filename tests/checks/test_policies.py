import re

import pytest

from metricaudit.checks.pages import page
from tests.checks.scenes import build, findings_of, status_of
from tests.support import REPOSITORY

SCREENING = REPOSITORY / "fixtures" / "policies" / "medical-screening.yaml"
RULE = "missing-error-analysis"
WAIVED = {"waivers": [{"rule": RULE, "reason": "It is in the appendix."}]}


def check(project, policy, is_extended=False, **manifest):
    manifest |= {"extends": "policy.yaml"} if is_extended else {}
    build(project, manifest=manifest, files={"policy.yaml": f"version: 1\n{policy}"})
    return project.check(*([] if is_extended else ["--policy", "policy.yaml"]))


def severity(result, rule=RULE):
    return next((finding["severity"] for finding in findings_of(result, rule)), None)


@pytest.mark.parametrize("is_extended", [False, True])
def test_a_policy_sets_severities_and_options(project, is_extended):
    policy = f"rules: {{{RULE}: error, missing-spread: {{min_examples: 5000}}, too-good: off}}"
    result = check(project, policy, is_extended)
    assert severity(result) == severity(result, "missing-spread") == "error"
    assert status_of(result, "too-good")[0] == "off"


@pytest.mark.parametrize(("is_extended", "expected"), [(False, "error"), (True, None)])
def test_the_flag_overrides_the_manifest_which_overrides_extends(project, is_extended, expected):
    result = check(project, f"rules: {{{RULE}: error}}", is_extended, rules={RULE: "off"})
    assert severity(result) == expected


@pytest.mark.parametrize("setting", ["off", {"min_examples": 10}])
def test_a_policy_that_sets_only_an_option_still_runs_the_rule(project, setting):
    policy = "rules: {missing-spread: {min_examples: 5000}}"
    assert (
        severity(check(project, policy, rules={"missing-spread": setting}), "missing-spread")
        == "error"
    )


def test_what_the_policy_leaves_open_is_the_manifests(project):
    assert severity(check(project, "rules: {too-good: error}", rules={RULE: "off"})) is None


@pytest.mark.parametrize("is_extended", [False, True])
def test_a_policy_forbids_waivers(project, is_extended):
    (finding,) = findings_of(check(project, "allow_waivers: false", is_extended, **WAIVED), RULE)
    assert finding["waived"] is None
    assert finding["notes"] == {"not waived": "the policy forbids waivers"}


def test_a_policy_allows_waivers_by_default(project):
    (finding,) = findings_of(check(project, f"rules: {{{RULE}: error}}", **WAIVED), RULE)
    assert finding["waived"] == "It is in the appendix."


@pytest.mark.parametrize("dodge", ["off", "note", {"min_examples": 0}])
def test_where_waivers_are_forbidden_the_manifest_cannot_turn_a_rule_down(project, dodge):
    files = {"policy.yaml": "version: 1\nallow_waivers: false"}
    build(project, "rivals", manifest={"rules": {"missing-spread": dodge}}, files=files)
    (finding,) = findings_of(project.check("--policy", "policy.yaml"), "missing-spread")
    assert (finding["severity"], list(finding["notes"])) == ("error", ["not turned down"])


def test_nor_can_it_by_extending_a_lax_policy(project):
    files = {
        "strict.yaml": "version: 1\nallow_waivers: false",
        "lax.yaml": f"version: 1\nrules: {{{RULE}: off}}",
    }
    build(project, manifest={"extends": "lax.yaml"}, files=files)
    assert severity(project.check("--policy", "strict.yaml")) == "note"


def test_but_it_can_turn_one_up(project):
    assert severity(check(project, "allow_waivers: false", rules={RULE: "error"})) == "error"


@pytest.mark.parametrize("policy", ["rules: {too-good: {scor: 1}}", "rule: {}", "rules: {x: off}"])
def test_a_mistake_in_a_policy_is_shown_in_the_policy(project, policy):
    build(project, files={"policy.yaml": f"version: 1\n{policy}"})
    result = project.run("check", "--policy", "policy.yaml")
    assert (result.exit_code, "--> policy.yaml:2" in result.stderr) == (2, True)


def test_a_policy_applies_to_a_report_alone(project):
    build(project, "none", report="Sensitivity is 0.80 and specificity is 0.97.")
    found = findings_of(project.check("report.md", "--policy", SCREENING), "required-metrics")
    assert sorted(finding["message"] for finding in found) == [
        "negative predictive value is required, and no report gives it",
        "precision is required, and no report gives it",
        "recall is required with an interval, and has none",
        "specificity is required with an interval, and has none",
    ]


def test_the_screening_policy_fails_a_sound_report_until_it_gives_what_clinicians_need(project):
    build(project, "sound")
    assert project.run("check").exit_code == 0
    found = project.check("--policy", SCREENING)["findings"]
    assert [finding["rule"] for finding in found] == ["required-metrics"] * 3
    # 20 of 25, 460 of 475 and 460 of 465.
    with (project.folder / "report.md").open("a") as report:
        report.write(
            "\nSensitivity is 0.80 (95% CI 0.61 to 0.91), and specificity is 0.97 (95% CI 0.95 to "
            "0.98). The negative predictive value is 0.99.\n"
        )
    assert project.check("--policy", SCREENING)["findings"] == []


@pytest.mark.parametrize("page", ["rules.md", "supervisors.md"])
def test_the_policies_in_the_docs_are_valid(project, page):
    text = (REPOSITORY / "docs" / page).read_text(encoding="utf-8")
    examples = re.findall(r"```yaml.*?\n(.*?)```", text, re.DOTALL)
    assert examples
    for example in examples:
        build(project, files={"house-rules.yaml": "version: 1"})
        if example.startswith("version:"):
            project.write("house-rules.yaml", example)
        else:
            with (project.folder / "metricaudit.yaml").open("a") as manifest:
                manifest.write(example)
        assert project.run("check", "--policy", "house-rules.yaml").exit_code == 1


ADVISABLE = "The F1 is 0.82. Recall is 105%."


@pytest.mark.parametrize(
    ("manifest", "flags"), [({"extends": "paper"}, []), ({}, ["--policy", "paper"])]
)
def test_the_paper_policy_keeps_numbers_and_drops_advice(project, manifest, flags):
    build(project, report=ADVISABLE, manifest=manifest, files={"paper/notes.txt": ""})
    families = {page(finding["rule"]).family for finding in project.check(*flags)["findings"]}
    assert families == {"numbers"}


def test_a_file_named_as_a_built_in_policy_is_the_users_own(project):
    build(project, files={"paper": f"version: 1\nrules: {{{RULE}: error}}"})
    assert severity(project.check("--policy", "paper")) == "error"


def test_select_turns_on_what_a_policy_turned_off(project):
    build(project, report=ADVISABLE)
    result = project.check("--policy", "paper", "--select", "unnamed-variant")
    assert severity(result, "unnamed-variant") == "error"


def test_a_warning_about_a_number_comes_before_advice(project):
    build(project, report=ADVISABLE, manifest={"rules": {"wrong-number": "warning"}})
    rules = [finding["rule"] for finding in project.check()["findings"]]
    assert rules.index("wrong-number") < rules.index("unnamed-variant")
