"""Pins, aliases and waivers: what the user tells us about a report."""

import pytest

from metricaudit.core.errors import AuditError
from tests.claims.reading import DECLARED, claims, is_firm, parts, statements, values
from tests.support import confusion_table


def pin(words):
    return f"<!-- metricaudit: read {words} -->"


def test_a_pin_beside_text_covers_its_own_line():
    text = f"The scaffold F1 is 0.7. {pin('model=SVM split=validation')}\nThe other F1 is 0.6.\n"
    first, second = claims(text, DECLARED)
    assert (first.reading.model, first.reading.split, is_firm(first)) == ("SVM", "validation", True)
    assert (second.reading.model, is_firm(second)) == (None, False)


def test_a_pin_on_its_own_line_covers_the_next_block_or_list():
    text = f"{pin('model=Gradient Boosting')}\n\n- F1: 0.7\n- Recall: 0.8\n\nF1 is 0.6.\n"
    assert parts(text, "model") == ["Gradient Boosting", "Gradient Boosting", None]


def test_each_row_of_a_table_may_have_its_pin():
    rows = "".join(f"| run | 0.{n} {pin(f'fold={n}')} |\n" for n in range(1, 8))
    assert parts(f"| Name | F1 |\n|-|-|\n{rows}", "fold") == list("1234567")


def test_a_pin_in_latex():
    text = "F1 is 0.7. % metricaudit: read variant=macro\n"
    assert parts(text, "variant", name="report.tex") == ["macro"]


def test_a_pin_that_names_a_metric_makes_a_claim():
    text = f"In 3 towns we spot 0.80 ± 0.02 of them. {pin('metric=recall')}\n\nWe keep 0.3.\n"
    assert (values(text), values(text, kind="spread")) == ("recall 0.80", "recall 0.02")


def test_a_pinned_metric_leaves_a_count_a_count():
    text = f"AUC is 0.7 on 200 test images. {pin('metric=pr_auc')}"
    assert (values(text), values(text, kind="count")) == ("pr_auc 0.7", "examples 200")


@pytest.mark.parametrize(
    ("comment", "message"),
    [
        ("read", "says nothing"),
        ("read modle=SVM", "unknown key `modle`"),
        ("read split=dev", "`split` cannot be `dev`"),
        ("read threshold=high", "must be a number"),
        ("raed model=SVM", "unknown instruction `raed`"),
        ("ignore[wrong-number]", "needs a rule and a reason"),
        ("ignore because", "needs a rule and a reason"),
        ("ignore[wrong-numbr] known", "unknown rule `wrong-numbr`"),
    ],
)
def test_a_faulty_comment_is_an_error_at_its_line(comment, message):
    with pytest.raises(AuditError) as raised:
        statements(f"F1 is 0.7.\n\n<!-- metricaudit: {comment} -->\n")
    [problem] = raised.value.problems
    assert message in problem.message
    assert problem.location.line == 3


def test_a_comment_that_only_mentions_us_is_left_alone():
    assert values("<!-- metricaudit: remember to run it -->\n\nF1 is 0.7.") == "f1 0.7"


def test_waivers():
    text = """
        <!-- metricaudit: ignore[wrong-number, unnamed-variant] quoted from the proposal -->

        F1 is 0.7.

        F1 is 0.6. <!-- metricaudit: ignore[wrong-number]: an old run -->
    """
    found = statements(text)
    assert [(waiver.rule, waiver.reason, waiver.location.line) for waiver in found.waivers] == [
        ("wrong-number", "quoted from the proposal", 1),
        ("unnamed-variant", "quoted from the proposal", 1),
        ("wrong-number", "an old run", 5),
    ]
    assert [position.block for position in found.waivers[0].blocks] == [
        found.claims[0].position.block
    ]
    assert found.waivers[2].blocks == ()


def verdicts(project, report, keys):
    project.write("test.csv", confusion_table())
    project.write("report.md", report)
    project.manifest(
        "task: binary\npositive: 1\nthreshold: 0.5\n"
        f"predictions: [{{model: SVM, file: test.csv}}]\nreports: [report.md]\n{keys}\n"
    )
    return [(claim["metric"], claim["verdict"]) for claim in project.check()["claims"]]


# Recall is 40 / 50.
@pytest.mark.parametrize(("value", "verdict"), [("0.80", "verified"), ("0.70", "mismatch")])
@pytest.mark.parametrize(
    ("report", "keys"),
    [
        ("The catch rate is {}.", "metric_aliases: {recall: [catch rate]}"),
        ("Recall on the night shift is {}.", "pins: [{text: 'night shift is VALUE', split: test}]"),
        ("We spot {} of them.", "pins: [{text: 'VALUE', metric: recall}]"),
    ],
)
def test_the_manifests_aliases_and_pins(project, report, keys, value, verdict):
    found = verdicts(project, report.format(value), keys.replace("VALUE", value))
    assert found == [("recall", verdict)]


def test_a_pin_that_matches_nothing_gets_a_notice(project):
    project.write("report.md", "The AUC is 0.71.")
    project.write(
        "metricaudit.yaml",
        "version: 1\ntask: binary\nreports: [report.md]\npins:\n"
        "  - {text: AUC is 0.71, split: cv}\n  - {text: AUC is 0.17, split: cv}\n",
    )
    (notice,) = project.check()["notices"]
    assert "`AUC is 0.17` on line 6" in notice
