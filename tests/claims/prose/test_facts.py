"""What a report states in ordinary words. No rule may call these missing."""

import pytest

from metricaudit.core.resources import vocabulary
from tests.claims.reading import DECLARED, statements

STATED = {
    "threshold": [
        "We use a threshold of 0.3.",
        "We keep the default cut-off.",
        "Orders with a probability above 0.4 are flagged.",
        "Scores are cut at 0.5.",
    ],
    "class_distribution": [
        "The test set has 50 frauds.",
        "Only 3% of the transactions are chargebacks.",
        "The classes are balanced.",
        "The prevalence is 0.05.",
    ],
    "test_size": [
        "The test set holds 1,000 rows.",
        "We set aside 20% for testing.",
        "We use an 80:20 split.",
    ],
    "split_method": [
        "The split is stratified.",
        "We test on the most recent year.",
        "15% of the data for testing.",
        "The data was split in the following way:",
        "We use 5-fold cross-validation.",
    ],
    "confusion_matrix": ["Figure 2 is the confusion matrix.", "There are 12 false negatives."],
    "pictured_matrix": ["![](plots/confusion_matrix.png)", "The confusion matrix shows few slips."],
    "named_primary": ["The primary metric is recall."],
    "rejected_metric": ["Accuracy is the wrong headline metric."],
    "primary_metric": [
        "Our main metric is recall.",
        "The model was designed to maximize recall.",
        "We tuned for recall.",
        "The best model is the one with the lowest RMSE.",
        "PR-AUC is the operative metric.",
    ],
    "metric_reason": ["We use recall because a miss is dear.", "A missed fraud costs far more."],
    "threshold_reason": ["The threshold was chosen to keep alerts under capacity."],
    "error_analysis": ["The model confuses cats with foxes.", "Most errors occur at night."],
    "spread_named": ["Values are the mean ± standard deviation."],
    "spread_given": ["The standard deviation over folds is 0.02."],
    "binary": ["This is a binary classification task."],
    "several_classes": [
        "There are 16 genres.",
        "We tell ten classes apart.",
        "It ends in a softmax.",
    ],
    "official_split": ["We use the official split."],
    "named_benchmark": ["We evaluate on CIFAR-10."],
    "folds": ["Results are averaged over five seeds."],
    "tuning": ["We chose k by cross-validation."],
    "finer_units": ["Accuracy is per pixel."],
    "negated_errors": ["The grid search reports negated errors."],
    "roc": ["Figure 1 is the ROC curve."],
    "baseline": ["Always answering no scores 95%.", "The baseline has an F1 of 0.4."],
    "per_class_table": ["Figure 3 gives precision and recall per class."],
    "metric_valued": ["The MAE, in whole tonnes of the 3 crops, is small."],
    "benchmark_study": ["We test on three benchmarks.", "We use the datasets of Wu (2019)."],
    "classifying": ["We train a classifier."],
    "open_answers": ["We study question answering."],
    "boxes": ["The detector draws bounding boxes."],
    "ranked_lists": ["We rank photographs for each query."],
    "iou_stated": ["We average mAP over IoU thresholds from 0.5 to 0.95."],
    "subset": ["We score a random sample of the questions."],
    "unanswered": ["Empty answers count as wrong."],
    "answer_filter": ["We use the strict match."],
    "best_of_n": ["We take the best of five tries."],
    "class_mean": ["We compute it for each class and take the mean."],
}

NOT_STATED = [
    ("threshold", "We will pick a threshold later."),
    ("class_distribution", "Accuracy is 95%."),
    ("test_size", "We test the model."),
    ("baseline", "A baseline would help."),
    ("binary", "Each image has a binary mask."),
    ("several_classes", "There are 2 classes."),
    ("several_classes", "We try five classifiers on two classes."),
    ("metric_valued", "We report the MAE."),
]


@pytest.mark.parametrize(
    ("name", "text"), [(n, text) for n, cases in STATED.items() for text in cases]
)
def test_stated(name, text):
    assert statements(text, DECLARED).stating(name)


@pytest.mark.parametrize(("name", "text"), NOT_STATED)
def test_not_stated(name, text):
    assert not statements(text, DECLARED).stating(name)


def test_every_fact_has_an_example():
    assert STATED.keys() == vocabulary("facts").keys()


def test_a_row_states_a_fact_together_with_its_headers():
    text = "| Class | Support |\n|-|-|\n| cat | 40 |\n"
    assert statements(text).stating("class_distribution")


def test_a_fact_has_its_place_and_its_metrics():
    [fact] = statements("# Method\n\nHello. Our main metric is recall.").stating("primary_metric")
    assert (fact.location.line, fact.location.column, fact.position.section) == (3, 8, 1)
    assert [reading.metric for reading in fact.metrics] == ["recall"]
