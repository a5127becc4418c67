"""When two labels are one class, for single labels and for sets of them."""

import numpy as np
import pytest
from sklearn import metrics as sk

from metricaudit.predictions.labels.spelling import label_key
from tests.predictions.samples import (
    ANIMALS,
    BINARY,
    GUESS,
    GUESS_NUMBERS,
    KIND,
    LABEL_NUMBERS,
    MULTICLASS,
    PREDICTION,
    TRUTH,
    assert_gives,
    csv,
    declare,
    refusal,
    said,
)


def write(project, true_words, predicted_words, head=BINARY):
    truth, prediction = (TRUTH, PREDICTION) if len(true_words) == 2 else (KIND, GUESS)
    columns = np.array(true_words)[truth], np.array(predicted_words)[prediction]
    project.write("p.csv", csv(y_true=columns[0], y_pred=columns[1]))
    declare(project, "file: p.csv", head)


@pytest.mark.parametrize(
    "text",
    [
        "1.0",
        "1.",
        "+1",
        "1,0",
        "True",
        "TRUE",
        " 1 ",
        "１",
        "1.000e+00",
        "[1]",
        "[1.]",
        "tensor([1])",
    ],
)
def test_spellings_of_one(text):
    assert label_key(text) == "1"


@pytest.mark.parametrize(
    ("a", "b"), [("007", "7"), ("250.1", "250.10"), ("1e5", "100000"), ("C+", "C")]
)
def test_labels_that_differ(a, b):
    assert label_key(a) != label_key(b)


@pytest.mark.parametrize(
    ("true_words", "predicted_words"),
    [
        (["0", "1"], ["0.0", "1.0"]),
        (["False", "True"], ["0", "1"]),
        (["-1", "1"], ["-1.0", "+1"]),
        (["-1", "1"], ["0", "1"]),
        (["0", "1"], ["-1", "1"]),
        (["no", "yes"], ["No", "YES"]),
        (["no", "yes"], ["0", "1"]),
        (["0", "1"], ["LABEL_0", "LABEL_1"]),
        (["b'no'", "b'yes'"], ["['no']", "['yes']"]),
    ],
)
def test_binary_labels_agree(project, true_words, predicted_words):
    write(project, true_words, predicted_words)
    assert_gives(project, LABEL_NUMBERS)


def test_an_outlier_detectors_minus_one_is_not_taken_for_zero(project):
    write(project, ["0", "1"], ["1", "-1"])
    assert "An outlier detector" in refusal(project)


@pytest.mark.parametrize("words", [["NA", "None", "EU"], ["None", "1st degree", "2nd degree"]])
def test_na_and_none_can_be_classes(project, words):
    write(project, words, words, MULTICLASS)
    assert_gives(project, GUESS_NUMBERS)


def test_none_among_numbers_is_a_class_once_declared(project):
    write(project, ["None", "1", "2"], ["None", "1", "2"], MULTICLASS)
    assert "p.csv:2" in refusal(project)
    declare(project, "file: p.csv", MULTICLASS + "classes: ['None', 1, 2]\n")
    assert_gives(project, GUESS_NUMBERS)


def test_case_and_spaces_are_reconciled_aloud(project):
    write(project, ANIMALS, ["Cat", " dog ", "red  fox"], MULTICLASS)
    assert_gives(project, GUESS_NUMBERS)
    assert "read `cat` and `Cat` as one class" in said(project)


def test_a_stray_spelling_does_not_reorder_the_scores(project):
    truth = ["Dog", "dog", "dog", "cat"]
    project.write("p.csv", csv(y_true=truth, probs=[[0.1, 0.9]] * 3 + [[0.8, 0.2]]))
    declare(project, "file: p.csv", MULTICLASS)
    assert_gives(project, {"accuracy": 1})


def test_a_label_that_only_the_predictions_hold_is_pointed_out(project):
    write(project, ANIMALS, ["cat", "dog.", "red fox"], MULTICLASS)
    assert "the predictions hold `dog.`, which the truth never does" in said(project)


def test_declared_classes_may_differ_by_case_alone(project):
    write(project, ["a", "A", "b"], ["a", "A", "b"], MULTICLASS + "classes: [a, A, b]\n")
    assert_gives(project, GUESS_NUMBERS)
    assert "as one class" not in said(project)


def test_a_declared_class_with_no_example_changes_no_average(project):
    write(project, ANIMALS, ANIMALS, MULTICLASS + "classes: [cat, dog, red fox, yak]\n")
    assert_gives(project, GUESS_NUMBERS)


def test_true_is_a_word_among_other_words(project):
    words = ["false", "half-true", "true"]
    write(project, words, words, MULTICLASS)
    assert_gives(project, {"f1 of true": sk.f1_score(KIND == 2, GUESS == 2)})


@pytest.mark.parametrize(
    "classes", ["{0: cat, 1: [hound, dog], 2: red fox}", "[cat, dog, red fox]"]
)
def test_the_manifest_pairs_numbers_with_names(project, classes):
    write(project, ["0", "1", "2"], ANIMALS, f"{MULTICLASS}classes: {classes}\n")
    assert_gives(project, GUESS_NUMBERS)


@pytest.mark.parametrize(("declared", "positive"), [("positive: Ham\n", 0), ("", 1)])
def test_the_positive_class(project, declared, positive):
    write(project, ["ham", "spam"], ["ham", "spam"], BINARY + declared)
    assert_gives(project, {"f1": sk.f1_score(TRUTH, PREDICTION, pos_label=positive)})
    assert ("`spam` was taken" in said(project)) == (not declared)


_random = np.random.default_rng(8)
TAGS = (_random.random((40, 3)) < 0.4).astype(int)
TAG_SCORES = (0.3 * TAGS + 0.7 * _random.random((40, 3))).round(3)
TAGGED = (TAG_SCORES >= 0.5).astype(int)
MULTILABEL = "task: multilabel\nthreshold: 0.5\n"
TAG_NUMBERS = {
    f"f1 {average}": sk.f1_score(TAGS, TAGGED, average=average) for average in ("macro", "micro")
}
CELLS = {
    "list of flags": lambda row: row.tolist(),
    "printed flags": lambda row: str(row.astype(float)),
    "list of booleans": lambda row: row.astype(bool).tolist(),
    "spaced flags": lambda row: " ".join(map(str, row)),
    "flags with commas": lambda row: ",".join(map(str, row)),
    "digits": lambda row: "".join(map(str, row)),
    "list of names": lambda row: ANIMALS[row == 1].tolist(),
    "printed names": lambda row: str(ANIMALS[row == 1]),
    "set of names": lambda row: set(ANIMALS[row == 1].tolist()),
    "names with bars": lambda row: "|".join(ANIMALS[row == 1]),
    "names with commas": lambda row: ", ".join(ANIMALS[row == 1]),
    "list of positions": lambda row: np.flatnonzero(row).tolist(),
    "spaced positions": lambda row: " ".join(map(str, np.flatnonzero(row))),
}


@pytest.mark.parametrize("form", CELLS)
@pytest.mark.parametrize("has_scores", [False, True])
def test_a_set_of_labels_in_a_cell(project, form, has_scores):
    answer = TAG_SCORES.tolist() if has_scores else map(CELLS[form], TAGGED)
    project.write("p.csv", csv(id=range(40), y_true=map(CELLS[form], TAGS), y_pred=answer))
    declare(project, "file: p.csv", MULTILABEL)
    assert_gives(project, TAG_NUMBERS)


@pytest.mark.parametrize(
    "columns",
    [
        "truth: [true_a, true_b, true_c], score: [p_c, p_a, p_b]",
        "truth: {a: true_a, b: true_b, c: true_c}, prediction: {c: z, b: y, a: x}",
    ],
)
def test_a_column_per_label(project, columns):
    names = ["true_a", "true_b", "true_c", "p_a", "p_b", "p_c", "x", "y", "z"]
    values = [*TAGS.T, *TAG_SCORES.T, *np.where(TAGGED, "yes", "no").T]
    project.write("p.csv", csv(**dict(zip(names, values, strict=True))))
    declare(project, f"file: p.csv, columns: {{{columns}}}", MULTILABEL)
    assert_gives(project, TAG_NUMBERS | {"f1 of b": sk.f1_score(TAGS[:, 1], TAGGED[:, 1])})


def test_a_threshold_per_label(project):
    project.write("p.csv", csv(y_true=TAGS.tolist(), y_score=TAG_SCORES.tolist()))
    head = "task: multilabel\nclasses: [a, b, c]\nthreshold: {value: {c: 0.7, a: 0.3, b: 0.5}}\n"
    declare(project, "file: p.csv", head)
    expected = sk.f1_score(TAGS, np.greater_equal(TAG_SCORES, [0.3, 0.5, 0.7]), average="macro")
    assert_gives(project, {"f1 macro": expected})
