import pytest

from tests.checks.scenes import build, findings_of, status_of

COMMENT = "<!-- metricaudit: ignore[wrong-number] from the first run -->"
TWO_WRONG = "Precision is 0.61.\n\nRecall is 0.93."


def waived(project, rule="wrong-number"):
    return [finding["waived"] for finding in findings_of(project.check(), rule)]


@pytest.mark.parametrize(
    "report",
    [
        f"{COMMENT}\n{TWO_WRONG}",
        f"{COMMENT}\n\n{TWO_WRONG}",
        TWO_WRONG.replace(".\n", f". {COMMENT}\n"),
    ],
)
def test_a_comment_waives_its_own_line_or_the_next_block_and_no_more(project, report):
    build(project, report=report)
    assert waived(project) == ["from the first run", None]
    assert status_of(project.check(), "wrong-number") == ("failed", None)


def test_a_waived_finding_stays_visible_and_fails_nothing(project):
    build(project, report=f"{COMMENT}\nPrecision is 0.61.")
    result = project.check("--select", "wrong-number")
    assert result["summary"]["findings"]["error"] == 0
    assert result["claims"][0]["verdict"] == "mismatch"
    assert status_of(result, "wrong-number") == ("declared", "waived: from the first run")
    run = project.run("check", "--select", "wrong-number")
    assert (run.exit_code, "1 waived" in run.stdout) == (0, True)


def test_a_comment_waives_only_its_own_rule(project):
    build(project, report="<!-- metricaudit: ignore[wrong-count] a typo -->\nPrecision is 0.61.")
    assert waived(project) == [None]


def test_a_comment_does_not_waive_a_claim_in_the_manifest(project):
    claims = [{"metric": "recall", "value": 0.93}]
    build(project, report=f"{COMMENT}\nPrecision is 0.57.", manifest={"claims": claims})
    assert waived(project) == [None]


@pytest.mark.parametrize("rule", ["missing-baseline", "missing-threshold"])
def test_a_comment_anywhere_waives_what_the_whole_report_lacks(project, rule):
    build(
        project, report=f"Recall is 0.80.\n\n<!-- metricaudit: ignore[{rule}] in part 2 -->\nEnd."
    )
    assert waived(project, rule) == ["in part 2"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ({}, ["old", "old"]),
        ({"text": "0.93"}, [None, "old"]),
        ({"text": "Precision is 0.61"}, ["old", None]),
        ({"text": "0.55"}, [None, None]),
    ],
)
def test_an_entry_in_the_manifest_waives_all_or_what_it_quotes(project, text, expected):
    waivers = [{"rule": "wrong-number", "reason": "old", **text}]
    build(project, report=TWO_WRONG, manifest={"waivers": waivers})
    assert waived(project) == expected


def test_an_entry_may_quote_a_sentence_that_compares(project):
    waivers = [{"rule": "unsupported-comparison", "reason": "seen elsewhere", "text": "beats SVM"}]
    build(project, "rivals", report="Forest beats SVM.", manifest={"waivers": waivers})
    assert waived(project, "unsupported-comparison") == ["seen elsewhere"]


def test_waiving_one_of_many_places_leaves_the_others(project):
    comment = "<!-- metricaudit: ignore[unnamed-variant] a quotation -->"
    build(project, report=f"{comment}\nF1 is 0.82.\n\nThe F1 is 0.82.\n\nAgain, F1 is 0.82.")
    found = findings_of(project.check(), "unnamed-variant")
    assert [(finding["waived"], len(finding["related"])) for finding in found] == [
        ("a quotation", 0),
        (None, 1),
    ]


@pytest.mark.parametrize(
    "change",
    [
        {"report": "<!-- metricaudit: ignore[wrong-number] -->\nPrecision is 0.61."},
        {"manifest": {"waivers": [{"rule": "wrong-number"}]}},
    ],
)
def test_a_waiver_needs_a_reason(project, change):
    build(project, **change)
    result = project.run("check")
    assert (result.exit_code, "reason" in result.stderr) == (2, True)
