"""Words decide what a number is about. The value only chooses among what they leave open."""

import pytest
from sklearn import metrics as sk

from tests.support import confusion_table
from tests.verify.support import claims_in, fraud, prices, two_models, verdicts_in


@pytest.fixture
def models(project):
    made = two_models(project)
    made.auc = [f"{sk.roc_auc_score(made.y, scores):.3f}" for scores in (made.forest, made.svm)]
    return made


def test_the_worked_example(project):
    claim = claims_in(project, "The macro-F1 is 0.72.", fraud(project))["0.72"]
    assert claim["verdict"] == "mismatch"
    assert claim["recomputed"] == pytest.approx((80 / 120 + 1840 / 1880) / 2)
    assert (claim["model"], claim["split"], claim["threshold"]) == ("Random Forest", "test", 0.5)


@pytest.mark.parametrize(
    "report",
    [
        "The ROC-AUC is {1} for the random forest and {0} for the SVM.",
        "| Model | ROC-AUC |\n|---|---|\n| RF | {1} |\n| Support vector machine | {0} |\n",
        "## Random Forest\n\nROC-AUC: {1}\n\n## SVM\n\nROC-AUC: {0}\n",
    ],
)
def test_swapped_scores_both_fail(project, models, report):
    claims = claims_in(project, report.format(*models.auc), models.manifest)
    for text in models.auc:
        assert (claims[text]["verdict"], claims[text]["causes"][0]) == ("mismatch", "other-model")


def test_numbers_that_name_no_model_say_which_one_they_took(project, models):
    recall = sk.recall_score(models.y, models.svm >= 0.5)
    report = f"The ROC-AUC is {models.auc[1]} and the recall is 0.111."
    claims = claims_in(project, report, models.manifest)
    assert [(claim["verdict"], claim["model"]) for claim in claims.values()] == [
        ("verified", "SVM"),
        ("mismatch", "SVM"),
    ]
    assert claims["0.111"]["recomputed"] == pytest.approx(recall)


def test_a_claim_in_the_manifest_is_about_the_headline_model(project, models):
    claims = "".join(f"  - {{metric: roc_auc, value: {text}}}\n" for text in models.auc)
    claims += f"  - {{metric: roc_auc, model: SVM, value: {models.auc[1]}}}\n"
    project.manifest(f"{models.manifest}claims:\n{claims}")
    verdicts = [claim["verdict"] for claim in project.check()["claims"]]
    assert verdicts == ["verified", "mismatch", "verified"]


@pytest.mark.parametrize(
    ("text", "variant"), [("0.667", "binary"), ("0.823", "macro"), ("0.963", "weighted")]
)
def test_the_value_chooses_an_unnamed_variant(project, text, variant):
    claim = claims_in(project, f"The F1 is {text}.", fraud(project))[text]
    assert (claim["verdict"], claim["variant"]) == ("verified", variant)


@pytest.mark.parametrize(
    ("report", "reason"),
    [
        ("On the validation set, macro-F1 is 0.77.", "no validation predictions"),
        ("Training accuracy was 0.77.", "no train predictions"),
        ("Five-fold cross-validation gave an accuracy of 0.77.", "no cv predictions"),
        ("Smith et al. (2020) report an accuracy of 0.77.", "cited"),
        ("Logistic regression has an accuracy of 0.77.", "no predictions for"),
        ("An earlier version had an accuracy of 0.77.", "earlier run"),
        ("The scaffold AUC is 0.77.", "qualifier"),
        ("Accuracy within 5 cycles is 0.77.", "qualifier"),
        ("On night-time transactions, recall is 0.77.", "qualifier"),
        ("Fold 2 has an accuracy of 0.77.", "no predictions for fold 2"),
        ("The RMSE is 0.77.", "not a metric of a binary task"),
        ("The baseline random forest has an accuracy of 0.77.", "another version"),
        ("Test accuracy was 0.77 ± 0.02.", "mean over folds or runs"),
        ("We trained with several seeds.\n\nThe mean accuracy is 0.77.", "mean over folds or runs"),
    ],
)
def test_what_we_hold_no_predictions_for_is_unchecked(project, report, reason):
    claim = claims_in(project, report, fraud(project))["0.77"]
    assert claim["verdict"] == "unchecked"
    assert reason in claim["reason"]


def test_an_equal_value_does_not_bind_a_foreign_number(project):
    report = "On the validation set, macro-F1 is 0.8227. Smith et al. report a precision of 0.5714."
    assert set(verdicts_in(project, report, fraud(project)).values()) == {"unchecked"}


@pytest.mark.parametrize(("text", "verdict"), [("0.57", "verified"), ("0.51", "unchecked")])
def test_a_number_under_an_unknown_qualifier_is_verified_or_doubted(project, text, verdict):
    report = f"The shortlist precision is {text}."
    assert verdicts_in(project, report, fraud(project)) == {text: verdict}


def test_a_validation_figure_is_checked_against_validation_predictions(project):
    project.write("validation.csv", confusion_table(tp=45, fn=5))
    manifest = fraud(project).replace(
        "}]", "}, {model: Random Forest, split: validation, file: validation.csv}]"
    )
    report = "Validation recall is 0.90 and test recall is 0.80. Validation precision is 0.57."
    expected = {"0.90": "verified", "0.80": "verified", "0.57": "mismatch"}
    assert verdicts_in(project, report, manifest) == expected


@pytest.mark.parametrize(
    ("report", "verdict"),
    [
        ("The majority-class baseline has an accuracy of 95.0%.", "verified"),
        ("The baseline has a macro-F1 of 0.487.", "verified"),
        ("The baseline has a PR-AUC of 0.050.", "verified"),
        ("The baseline has an accuracy of 96.0%.", "mismatch"),
        ("The baseline has a log loss of 1.80.", "unchecked"),
    ],
)
def test_the_majority_baseline(project, report, verdict):
    assert list(verdicts_in(project, report, fraud(project)).values()) == [verdict]


def test_a_mean_baseline_needs_the_training_mean_to_be_wrong(project):
    made = prices(project)
    right = f"{sk.mean_absolute_error(made.y, [made.y.mean()] * 60):.2f}"
    for text, verdict in ((right, "verified"), ("41.11", "unchecked")):
        report = f"The baseline has an MAE of {text}."
        assert verdicts_in(project, report, made.manifest + "baseline: mean\n") == {text: verdict}


def test_a_declared_model_that_is_called_the_baseline_is_checked(project, models):
    report = "| Model | ROC-AUC |\n|---|---|\n| SVM (baseline) | 0.611 |\n"
    assert verdicts_in(project, report, models.manifest) == {"0.611": "mismatch"}


def test_a_pin_makes_loose_words_firm(project):
    report = "The shortlist precision is 0.77. <!-- metricaudit: read split=test -->"
    assert verdicts_in(project, report, fraud(project)) == {"0.77": "mismatch"}


def test_a_threshold_named_for_one_number_may_hold_for_those_beside_it(project, models):
    f1, recall = (score(models.y, models.forest >= 0.3) for score in (sk.f1_score, sk.recall_score))
    report = f"""
        | Metric | Value |
        |---|---|
        | F1 at threshold 0.3 | {f1:.3f} |
        | Recall | {recall:.3f} |
    """
    claims = claims_in(project, report, models.manifest).values()
    assert [(claim["verdict"], claim["threshold"]) for claim in claims] == [("verified", 0.3)] * 2


@pytest.mark.parametrize(("text", "metric"), [("0.800", "recall"), ("0.960", "accuracy")])
def test_the_accuracy_of_a_class(project, text, metric):
    claim = claims_in(project, f"The accuracy for fraud is {text}.", fraud(project))[text]
    assert (claim["verdict"], claim["metric"]) == ("verified", metric)
