"""Values are read as they were typed, however the file was saved."""

import pytest

from tests.manifest.loading import evaluation, loaded
from tests.support import confusion_table, table


@pytest.mark.parametrize(
    "label",
    ["no", "off", "True", "010", "0x1F", "1.0", "1e3", "1_000", "12:30", "2024-01-02", "NA"],
)
def test_a_label_stays_as_typed(label):
    read = evaluation(f"positive: {label}\nclasses: {{{label}: {label}}}")
    assert (read.positive, read.classes) == (label, {label: (label,)})


@pytest.mark.parametrize(
    ("value", "decimals"), [("0.80", 2), ("0.8", 1), ("80.0%", 1), ("0,80", 2)]
)
def test_a_claim_keeps_its_digits(value, decimals):
    (claim,) = evaluation(f"claims:\n  - metric: f1\n    value: {value}").claims
    assert claim.number.decimals == decimals
    assert (claim.location.line, claim.location.column) == (5, 12)


@pytest.mark.parametrize("word", ["off", '"off"', "false", "OFF", "“off”"])
def test_a_rule_is_turned_off(word):
    assert loaded(f"rules: {{too-good: {word}}}").rules["too-good"].severity == "off"


def test_short_forms():
    read = evaluation("threshold: .35\nsplit: cv\nprimary: mcc\nreports: a.md")
    assert (read.threshold.value, read.split.name) == (0.35, "cv")
    assert (read.primary.reading.metric, read.reports) == ("mcc", ("a.md",))


def test_a_value_that_can_mean_only_one_thing():
    read = evaluation("primary: {metric: ROC-AUC, variant: Macro}\nthreshold: '0.30'\nsplit: CV")
    assert (read.primary.reading.metric, read.primary.reading.variant) == ("roc_auc", "macro")
    assert (read.threshold.value, read.threshold.printed.text) == (0.3, "0.30")
    assert read.split.name == "cv"


def test_empty_keys_and_lists_are_left_out():
    read = evaluation("positive:\nprimary:\npredictions: []\nreports:")
    assert (read.positive, read.primary, read.entries, read.reports) == (None, None, (), ())


def test_a_reason_inside_braces_keeps_its_commas():
    read = evaluation("primary: {metric: f1, reason: Rare, costly, and missed, variant: macro}")
    assert (read.primary.reason, read.primary.reading.variant) == (
        "Rare, costly, and missed",
        "macro",
    )


def test_anchors_and_merges():
    read = evaluation("""
        predictions:
          - &svm {model: SVM, file: a.csv}
          - &early {split: validation, file: b.csv}
          - {<<: [*early, *svm], sheet: One}
    """)
    last = read.entries[-1]
    assert (last.model, last.split, last.files, last.sheet) == (
        "SVM",
        "validation",
        ("b.csv",),
        "One",
    )


def test_a_tag_builds_no_object():
    assert evaluation("reports: !!python/object/apply:os.getcwd [a.md]").reports == ("a.md",)


TEXT = """version: 1
task: binary
classes:
  1: fraudé
predictions:
  - file: results/test.csv
claims: [{metric: recall, class: fraudé, threshold: 0.5, value: 0.80}]
"""
SAVED = {
    "windows line ends": TEXT.replace("\n", "\r\n").encode(),
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "utf-16": TEXT.encode("utf-16"),
    "cp1252": TEXT.encode("cp1252"),
    "trailing tabs": TEXT.replace("\n", "\t\n").encode(),
    "pasted from a page": TEXT.replace(" ", "\u00a0").encode(),
    "in a code fence": f"```yaml\n{TEXT}```\n".encode(),
    "backslashes": TEXT.replace("results/", ".\\results\\").encode(),
    "backslashes in quotes": TEXT.replace("results/test.csv", "'results\\*.csv'").encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_manifest_as_people_save_it(project, way):
    project.write("results/test.csv", confusion_table())
    project.write("metricaudit.yaml", SAVED[way])
    assert [claim["verdict"] for claim in project.check()["claims"]] == ["verified"]


def test_a_top_level_claim_goes_to_the_evaluation_that_it_names(project):
    for name, wrong in (("east", 1), ("west", 2)):
        project.write(
            f"{name}.csv", table(y_true=[1, 1, 0, 0], y_pred=[0] * wrong + [1, 0, 0][wrong - 1 :])
        )
    project.manifest("""
        task: binary
        predictions: [{file: "{evaluation}.csv"}]
        evaluations: [{name: east}, {name: west}]
        claims: [{metric: accuracy, value: 0.75}, {metric: accuracy, value: 0.50, evaluation: west}]
    """)
    claims = project.check()["claims"]
    assert [(claim["evaluation"], claim["verdict"]) for claim in claims] == [
        ("east", "verified"),
        ("west", "verified"),
    ]
