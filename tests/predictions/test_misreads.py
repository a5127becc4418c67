"""Rows that are no examples, columns in an order of their own, and ids that nobody declared."""

import numpy as np
import pytest
from sklearn import metrics as sk

from tests.support import table
from tests.verify.support import verdicts_in

ACTUAL = [210, 340, 150, 420, 305, 280, 199, 512, 260, 224]
PREDICTED = [222, 320, 171, 400, 300, 301, 190, 500, 270, 234]  # 14 off, on average
HOUSES = [f"h{number}" for number in range(10)]


def manifest(task, entry="file: test.csv"):
    return f"task: {task}\npredictions: [{{{entry}}}]\n"


def write_houses(project, *last_rows):
    rows = [*zip(HOUSES, ACTUAL, PREDICTED, strict=True), *last_rows]
    house, actual, predicted = zip(*rows, strict=True)
    project.write("test.csv", table(house=house, actual=actual, predicted=predicted))


@pytest.mark.parametrize(
    "last_rows",
    [
        [("Total", 2900, 2908)],
        [("Grand total:", 3000, 2950)],
        [("", 2900, 2908)],
        [("Mean", 290, 290.8)],
        [("Sum", 2900, 2908), ("Average", 290, 290.8)],
    ],
)
def test_totals_are_no_examples(project, last_rows):
    write_houses(project, *last_rows)
    assert verdicts_in(project, "MAE: 14.0", manifest("regression")) == {"14.0": "verified"}
    assert "of totals" in project.run("check").output


@pytest.mark.parametrize("last_row", [("castle", 2900, 2886), ("average", 300, 314)])
def test_a_large_or_oddly_named_example_stays(project, last_row):
    write_houses(project, last_row)
    project.manifest(manifest("regression"))
    assert "of totals" not in project.run("metrics").output


def test_totals_under_labels(project):
    truth, labels = [1, 1, 1, 0, 0, 0, 0, 1], [1, 1, 0, 0, 0, 0, 1, 0]
    project.write("test.csv", table(id=[*range(8), "Total"], y=[*truth, 4], y_pred=[*labels, 3]))
    assert verdicts_in(project, "Accuracy: 0.625", manifest("binary")) == {"0.625": "verified"}


@pytest.mark.parametrize(
    ("declared", "text"),
    [(manifest("binary"), "0.750"), (manifest("multiclass") + "classes: [-100, 0, 1]\n", "0.600")],
)
def test_the_ignore_label_is_no_class_unless_declared(project, declared, text):
    project.write("test.csv", table(y_true=[0, 1, -100, 1, 0] * 8, y_pred=[0, 1, 1, 1, 1] * 8))
    assert verdicts_in(project, f"Accuracy: {text}", declared) == {text: "verified"}


@pytest.mark.parametrize("as_text", [False, True])
@pytest.mark.parametrize("in_one_cell", [False, True])
def test_scores_of_digits_that_were_sorted_as_text(project, as_text, in_one_cell):
    random = np.random.default_rng(0)
    classes = np.arange(12)
    classes = np.sort(classes.astype(str)) if as_text else classes
    places = np.arange(240) % 12
    odds = np.exp(2 * np.eye(12)[places] + random.normal(size=(240, 12)))
    scores = odds / odds.sum(axis=1, keepdims=True)
    columns = {f"p{place}": column for place, column in enumerate(scores.T)}
    if in_one_cell:
        columns = {"y_score": [f'"{row.tolist()}"' for row in scores]}
    project.write("test.csv", table(y_true=classes[places], **columns))
    declared = manifest("multiclass", f"file: test.csv, columns: {{score: [{', '.join(columns)}]}}")
    text = f"{sk.log_loss(classes[places], scores):.4f}"
    assert verdicts_in(project, f"Log loss: {text}", declared) == {text: "verified"}


@pytest.mark.parametrize(
    ("ids", "extra", "fired"),
    [
        ([*range(100, 118), 100, 101], "", {"duplicate-examples"}),
        (range(100, 120), "split: {train: {file: train.csv}}\n", {"split-overlap"}),
        ([*range(100, 118), 100, 101], "columns: {id: []}\n", set()),
        ([100, 101] * 10, "", set()),  # these name series, and not rows
        ([*range(100, 119), ""], "", set()),
    ],
)
def test_a_column_named_id_turns_the_checks_on(project, ids, extra, fired):
    project.write("test.csv", table(y_true=[0, 1] * 10, y_pred=[0, 1, 1, 1] * 5, id=ids))
    project.write("train.csv", table(y_true=[0, 1] * 10, id=range(115, 135)))
    project.manifest(manifest("binary") + extra)
    rules = {finding["rule"] for finding in project.check()["findings"]}
    assert rules & {"duplicate-examples", "split-overlap"} == fired
