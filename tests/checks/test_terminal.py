"""The text that `check` prints."""

import re

import pytest
from typer.testing import CliRunner

from metricaudit.cli.commands import command_line
from tests.checks.scenes import build

ESCAPE = "\x1b"


def lines(project, *arguments):
    return project.run("check", *arguments).stdout.splitlines()


def headings(project, *arguments):
    return re.findall(r"^(\w+)\[", project.run("check", *arguments).stdout, re.MULTILINE)


def test_a_wrong_number_is_shown_in_its_line_with_cause_and_call(project):
    build(project, report="On the test set the detector's macro-F1 is 0.96.")
    assert lines(project, "--select", "wrong-number") == [
        "error[wrong-number]: macro-F1 is 0.82, not 0.96",
        "  --> report.md:1:44",
        "   |",
        " 1 | On the test set the detector's macro-F1 is 0.96.",
        "   |                                            ^^^^ test.csv gives 0.8227",
        "   = likely cause: 0.96 is the weighted F1 (0.9631)",
        "   = or: 0.96 is the accuracy (0.9600)",
        '   = reproduce: f1_score(y_true, y_score >= 0.5, average="macro")',
        "",
        "1 claim: 1 wrong. Checklist: off.",
        "1 error.",
    ]


def test_a_sound_report_gets_two_lines(project):
    build(project, "sound")
    first, second = lines(project)
    assert re.fullmatch(r"\d+ claims: .* Checklist: 7 of 7 passed \(2 declared\)\.", first)
    assert re.fullmatch(r"No findings\. \d+ rules not checked\. --verbose lists all\.", second)


def test_errors_come_first_and_notes_and_waivers_only_when_asked_for(project):
    waivers = [{"rule": "missing-threshold", "reason": "It is in part 2."}]
    build(project, manifest={"waivers": waivers})
    calm, all_of_it = headings(project), headings(project, "--verbose")
    assert calm == ["error"] * 2 + ["warning"] * 2
    assert all_of_it == calm + ["note"] * 3 + ["waived"]
    assert lines(project)[-1].startswith("2 errors, 2 warnings, 3 notes, 1 waived.")
    assert "   = waived: It is in part 2." in lines(project, "--verbose")


def test_verbose_lists_every_claim_and_every_rule_that_was_not_checked(project):
    build(project, report="Recall is 0.80. Precision is 0.61. The validation accuracy is 0.97.")
    printed = lines(project, "--verbose")
    claims = [line.split(None, 3) for line in printed if line.startswith("report.md:")]
    assert claims[:2] == [
        ["report.md:1:11", "0.80", "verified", "recall = 0.8000"],
        ["report.md:1:30", "0.61", "mismatch", "precision = 0.5714"],
    ]
    assert claims[2][2] == "unchecked"
    assert claims[2][3].startswith("accuracy on the validation split (there are no validation")
    assert (
        "not-checked  test-set-reused, primary-metric-changed: the project is not in a git "
        "repository"
    ) in printed


def test_many_places_of_one_finding_are_folded(project):
    build(project, report="The F1 is 0.82.\n\n" * 20)
    printed = lines(project, "--select", "unnamed-variant")
    assert sum(line.startswith("   = also report.md:") for line in printed) == 4
    assert "   = and 15 more places" in printed
    assert (
        sum("= also" in line for line in lines(project, "--select", "unnamed-variant", "-v")) == 19
    )


@pytest.mark.parametrize(
    ("start", "width"), [("", 0), ("結果.\t", 6), ("Cafe\u0301. ", 6), ("Word. " * 40, None)]
)
def test_the_carets_stand_under_the_number(project, start, width):
    build(project, report=f"{start}Recall is 0.93.")
    text, carets = lines(project, "--select", "wrong-number")[3:5]
    column = text.index("0.93") if width is None else len(" 1 | Recall is ") + width
    assert carets.index("^") == column
    assert len(text) < 100


def test_a_key_that_is_absent_underlines_nothing(project):
    build(project, manifest={"baseline": None})
    assert "^" not in project.run("check", "--select", "missing-baseline").stdout


def coloured(*arguments, **environment):
    return (
        CliRunner()
        .invoke(command_line(), ["check", *arguments], color=True, env=environment)
        .stdout
    )


def test_a_terminal_gets_colour_unless_no_color_is_set(project):
    build(project)
    assert f"{ESCAPE}[31m" in coloured(NO_COLOR=None)
    assert ESCAPE not in coloured(NO_COLOR="1")
    assert ESCAPE not in project.run("check").stdout


def test_users_text_cannot_act_as_markup_or_as_an_escape(project):
    hostile = f"[bold red]{ESCAPE}]0;title\x07{ESCAPE}[2J\x9b1m\u202e"
    build(
        project,
        report=f"Recall is 0.93. {hostile}",
        manifest={
            "classes": {0: f"fine{hostile}", 1: "fraud"},
            "primary": {"metric": "accuracy", "reason": f"{hostile}\nerror[forged]"},
            "waivers": [{"rule": "missing-baseline", "reason": f"{hostile}\nerror[forged]"}],
        },
    )
    printed = re.sub(rf"{ESCAPE}\[\d+m", "", coloured("--verbose", NO_COLOR=None))
    assert not set(printed) & {ESCAPE, "\x07", "\x9b", "\u202e"}
    assert "always answering 'fine[bold red]" in printed
    assert "\nerror[forged]" not in printed
