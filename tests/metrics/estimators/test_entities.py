"""Span matching against seqeval, on tags that are often ill formed."""

import random
from itertools import chain

import pytest
from seqeval.metrics import accuracy_score, classification_report
from seqeval.scheme import BILOU, IOB2, IOBES
from sklearn.metrics import f1_score

from metricaudit.core.reading import Reading
from metricaudit.manifest.model import Evaluation
from metricaudit.predictions.columns import objects
from metricaudit.predictions.sets import PredictionSet
from metricaudit.tasks import TASKS
from metricaudit.tasks.load import results_of

TYPES = ("LOC", "PER", "WORK-OF-ART")
KEYS = {"precision": "precision", "recall": "recall", "f1": "f1-score"}


def tagged(seed, marks):
    draw = random.Random(seed)
    tags = [f"{mark}-{kind}" for mark in marks for kind in TYPES] + ["O"] * 6
    truth = [draw.choices(tags, k=draw.randint(1, 15)) for _ in range(150)]
    return truth, [
        [draw.choice(tags) if draw.random() < 0.2 else tag for tag in row] for row in truth
    ]


def ours(truth, prediction, metric, scoring=None, **parts):
    true, given = (objects(map(tuple, side)) for side in (truth, prediction))
    data = PredictionSet(TASKS["tagging"], "m", "test", "a", true, None, classes=TYPES)
    results = results_of(Evaluation("tagging", {}), [data.but(prediction=given)])
    return results.value(results.complete(Reading(metric, **parts).with_params(scoring=scoring)))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("marks", "scheme"),
    [("BI", None), ("BIES", None), ("BI", IOB2), ("BIES", IOBES), ("BILU", BILOU)],
)
def test_every_type_and_average_is_seqevals(seed, marks, scheme):
    truth, prediction = tagged(seed, marks)
    options = {"mode": "strict", "scheme": scheme} if scheme else {}
    report = classification_report(truth, prediction, output_dict=True, zero_division=0, **options)
    assert len(report) == 6
    for name, row in report.items():
        parts = {"variant": name.split()[0]} if name.endswith(" avg") else {"label": name}
        for metric, key in KEYS.items():
            value = ours(truth, prediction, metric, "strict" if scheme else None, **parts)
            assert value == pytest.approx(row[key]), (name, metric)


def test_the_default_is_the_lenient_micro_average():
    truth, prediction = [["B-PER", "I-PER", "O", "B-LOC"]], [["I-PER", "I-PER", "O", "B-LOC"]]
    assert ours(truth, prediction, "f1") == 1
    assert ours(truth, prediction, "f1", "strict") == 2 * 1 / (2 + 1)


def test_tokens_are_scored_as_scikit_learn_does():
    truth, prediction = tagged(0, "BI")
    flat = [list(chain(*side)) for side in (truth, prediction)]
    tags = sorted(set(flat[0]) - {"O"})
    assert ours(truth, prediction, "accuracy") == pytest.approx(accuracy_score(truth, prediction))
    for scoring, labels in (("of tokens, by tag", tags), ("of tokens, by tag, with O", None)):
        expected = f1_score(*flat, labels=labels, average="weighted")
        assert ours(truth, prediction, "f1", scoring, variant="weighted") == pytest.approx(expected)
    of_tag = f1_score(*flat, labels=["B-PER"], average="micro")
    assert ours(truth, prediction, "f1", label="B-PER") == pytest.approx(of_tag)
