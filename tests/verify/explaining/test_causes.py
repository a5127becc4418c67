"""Each cause explains a number that scikit-learn gives when the mistake is made."""

import numpy as np
import pytest
from sklearn import metrics as sk

from tests.support import confusion_table, table
from tests.verify.support import animals, claims_in, fraud, prices, two_models


def _flagged(made):
    return made.forest >= 0.5


def _trapezoid(made):
    precision, recall, _ = sk.precision_recall_curve(made.y, made.forest)
    return sk.auc(recall, precision)


def _ece(made, bins):
    places = np.minimum((made.forest * bins).astype(int), bins - 1)
    return np.abs(np.bincount(places, made.y - made.forest)).sum() / len(made.y)


def _f1_of_averages(made):
    p, r, *_ = sk.precision_recall_fscore_support(made.y, made.predicted, average="macro")
    return 2 * p * r / (p + r)


def _macro_f1(made, rows=slice(None)):
    return sk.f1_score(made.y[rows], _flagged(made)[rows], average="macro")


MISTAKES = {
    "other-variant": (two_models, "macro-F1", lambda o: sk.f1_score(o.y, _flagged(o))),
    "other-class": (
        two_models,
        "recall for fraud",
        lambda o: sk.recall_score(o.y, _flagged(o), pos_label=0),
    ),
    "other-model": (two_models, "ROC-AUC of the SVM", lambda o: sk.roc_auc_score(o.y, o.forest)),
    "other-threshold": (two_models, "recall", lambda o: sk.recall_score(o.y, o.forest >= 0.3)),
    "other-metric": (two_models, "PR-AUC", lambda o: sk.roc_auc_score(o.y, o.forest)),
    "swapped-arguments": (prices, "R²", lambda o: sk.r2_score(o.predicted, o.y)),
    "auc-from-labels": (two_models, "ROC-AUC", lambda o: sk.roc_auc_score(o.y, _flagged(o))),
    "flipped-auc": (two_models, "ROC-AUC", lambda o: sk.roc_auc_score(o.y, 1 - o.forest)),
    "missing-root": (prices, "RMSE", lambda o: sk.mean_squared_error(o.y, o.predicted)),
    "dropped-batch": (two_models, "macro-F1", lambda o: _macro_f1(o, slice(576))),
}
MORE_MISTAKES = [
    ("missing-root", prices, "MSE", lambda o: sk.root_mean_squared_error(o.y, o.predicted)),
    ("other-metric", prices, "MAE", lambda o: sk.root_mean_squared_error(o.y, o.predicted)),
    ("swapped-arguments", two_models, "precision", lambda o: sk.precision_score(_flagged(o), o.y)),
    (
        "swapped-arguments",
        animals,
        "weighted F1",
        lambda o: sk.f1_score(o.predicted, o.y, average="weighted"),
    ),
    (
        "auc-from-labels",
        animals,
        "macro ROC-AUC",
        lambda o: np.mean([sk.roc_auc_score(o.y == c, o.predicted == c) for c in set(o.y)]),
    ),
]
CONVENTIONS = [
    ("f1-of-averages", animals, "macro-F1", _f1_of_averages),
    ("trapezoid-pr-auc", two_models, "PR-AUC", _trapezoid),
    ("squared-correlation", prices, "R²", lambda o: np.corrcoef(o.y, o.predicted)[0, 1] ** 2),
    ("calibration-form", two_models, "ECE", lambda o: _ece(o, 15)),
    (
        "calibration-form",
        animals,
        "Brier score",
        lambda o: np.mean((o.scores - (o.y[:, None] == np.unique(o.y))) ** 2),
    ),
    (
        "class-set",
        animals,
        "macro ROC-AUC",
        lambda o: sk.roc_auc_score(o.y, o.scores, multi_class="ovo"),
    ),
]


def explained(project, manifest, name, text):
    claim = claims_in(project, f"The {name} is {text}.", manifest)[text]
    return claim["verdict"], claim["causes"]


@pytest.mark.parametrize(
    ("cause", "build", "name", "value"),
    [*((cause, *case) for cause, case in MISTAKES.items()), *MORE_MISTAKES],
)
def test_a_mistake(project, cause, build, name, value):
    made = build(project)
    verdict, causes = explained(project, made.manifest, name, f"{value(made):.5f}")
    assert (verdict, causes[:1]) == ("mismatch", [cause])


@pytest.mark.parametrize(("cause", "build", "name", "value"), CONVENTIONS)
def test_a_convention(project, cause, build, name, value):
    made = build(project)
    assert explained(project, made.manifest, name, f"{value(made):.6f}") == ("close", [cause])


def test_percent_scale(project):
    made = prices(project)
    text = f"{sk.mean_absolute_percentage_error(made.y, made.predicted):.4f}%"
    assert explained(project, made.manifest, "MAPE", text) == ("mismatch", ["percent-scale"])


def test_a_guess_at_three_digits_must_give_most_wrong_numbers(project):
    made = two_models(project)
    text = f"{sk.roc_auc_score(made.y[:512], made.forest[:512]):.3f}"
    assert explained(project, made.manifest, "ROC-AUC", text) == ("mismatch", ["dropped-batch"])
    report = f"The ROC-AUC is {text}, the recall is 0.123 and the precision is 0.234."
    assert claims_in(project, report, made.manifest)[text]["causes"] == []


def test_other_split(project):
    project.write("validation.csv", confusion_table(tp=47, fn=3))
    entry = "}, {model: Random Forest, split: validation, file: validation.csv}]"
    manifest = fraud(project).replace("}]", entry)
    assert explained(project, manifest, "test recall", "0.940") == ("mismatch", ["other-split"])


@pytest.mark.parametrize(
    "options", [{"labels": [0, 1, 2]}, {"zero_division": 1}, {"zero_division": np.nan}]
)
def test_class_set(project, options):
    y, predicted = [0, 0, 0, 1, 1, 1, 2, 2], [0, 0, 1, 1, 1, 3, 0, 0]
    project.write("test.csv", table(y_true=y, y_pred=predicted))
    value = sk.precision_score(y, predicted, average="macro", **{"zero_division": 0, **options})
    manifest = "task: multiclass\npredictions: [{file: test.csv}]\n"
    found = explained(project, manifest, "macro precision", f"{value:.4f}")
    assert found == ("close", ["class-set"])


def test_strict_threshold(project):
    y, scores = np.array([1, 1, 1, 1, 0, 0]), np.array([0.9, 0.7, 0.5, 0.1, 0.5, 0.2])
    manifest = fraud(project)
    project.write("test.csv", table(y_true=y, y_score=scores))
    text = f"{sk.recall_score(y, scores > 0.5):.3f}"
    assert explained(project, manifest, "recall", text) == ("close", ["strict-threshold"])


@pytest.mark.parametrize(
    ("name", "is_mean", "expected"),
    [
        ("pooled macro-F1", True, ("close", ["fold-mean"])),
        ("mean macro-F1 over the folds", False, ("close", ["pooled"])),
        ("macro-F1", True, ("verified", [])),
        ("macro-F1", False, ("verified", [])),
    ],
)
def test_fold_mean_and_pooled(project, name, is_mean, expected):
    made = two_models(project, "fold: part")
    mean = np.mean([_macro_f1(made, made.fold == fold) for fold in range(1, 6)])
    text = f"{mean if is_mean else _macro_f1(made):.5f}"
    assert explained(project, made.manifest + "split: cv\n", name, text) == expected


def test_stale_names_the_commit(project):
    manifest = fraud(project)
    assert explained(project, manifest, "macro-F1", "0.8227") == ("verified", [])
    commit = project.commit("Score the model")
    project.write("test.csv", confusion_table(tp=44, fn=6))
    project.commit("Score it again")
    assert explained(project, manifest, "macro-F1", "0.8227") == ("mismatch", ["stale"])
    assert f"commit {commit[:7]}" in project.run("check").stdout


def test_a_cause_that_explains_several_claims_comes_first(project):
    report = "Precision is 0.800 and recall is 0.571. The F1 for fraud is 0.667."
    claims = claims_in(project, report, fraud(project))
    assert [claim["causes"][:1] for claim in claims.values()] == [["swapped-arguments"]] * 2 + [[]]


def test_a_verified_number_has_no_cause_though_a_mistake_gives_it_too(project):
    manifest = fraud(project)
    project.write("test.csv", confusion_table(tp=40, fn=10, fp=10, tn=40))
    report = "Precision is 0.80, recall is 0.800, macro-F1 is 0.8000 and ROC-AUC is 80%."
    claims = claims_in(project, report, manifest).values()
    assert [(claim["verdict"], claim["causes"]) for claim in claims] == [("verified", [])] * 4


def test_a_convention_as_the_mean_over_folds(project):
    made = two_models(project, "fold: part")
    curves = (
        sk.precision_recall_curve(made.y[made.fold == fold], made.forest[made.fold == fold])
        for fold in range(1, 6)
    )
    text = f"{np.mean([sk.auc(recall, precision) for precision, recall, _ in curves]):.5f}"
    found = explained(project, made.manifest + "split: cv\n", "mean PR-AUC", text)
    assert found == ("close", ["trapezoid-pr-auc"])
