"""What libraries print, pasted into a report."""

import json

import pytest

from tests.claims.reading import PLAIN, claims, parts, values

REPORT = """\
              precision    recall  f1-score   support

           0       0.99      0.97      0.98       950
           1       0.57      0.80      0.67        50

    accuracy                           0.96      1000
   macro avg       0.78      0.88      0.82      1000
weighted avg       0.97      0.96      0.96      1000
"""


def fenced(text):
    return f"```\n{text}\n```\n"


def notebook(*outputs):
    cells = [
        {
            "cell_type": "code",
            "source": [],
            "outputs": [{"output_type": "stream", "name": "stdout", "text": text}],
        }
        for text in outputs
    ]
    return json.dumps({"nbformat": 4, "cells": cells})


@pytest.mark.parametrize("text", [fenced(REPORT), f"Results:\n\n{REPORT}"], ids=["fenced", "bare"])
def test_classification_report(text):
    found = [
        (claim.reading.metric, claim.reading.label or claim.reading.variant, claim.number.text)
        for claim in claims(text)
    ]
    rows = {
        "0": ("0.99", "0.97", "0.98"),
        "1": ("0.57", "0.80", "0.67"),
        "macro": ("0.78", "0.88", "0.82"),
        "weighted": ("0.97", "0.96", "0.96"),
    }
    expected = [
        (metric, row, value)
        for row, numbers in rows.items()
        for metric, value in zip(("precision", "recall", "f1"), numbers, strict=True)
    ]
    assert found == [*expected[:6], ("accuracy", None, "0.96"), *expected[6:]]
    assert values(text, kind="count") == "support 950; support 50" + "; examples 1000" * 3


def test_imbalanced_learn():
    text = fenced(
        "                   pre       rec       spe        f1       geo       iba       sup\n\n"
        "          0       0.99      0.97      0.80      0.98      0.88      0.79       950\n"
        "          1       0.57      0.80      0.97      0.67      0.88      0.76        50\n"
    )
    assert values(text).endswith("recall 0.80; specificity 0.97; f1 0.67; other 0.88; other 0.76")
    assert parts(text, "label", PLAIN) == ["0"] * 6 + ["1"] * 6


def test_caret():
    text = fenced(
        "##                Accuracy : 0.96\n"
        "##                  95% CI : (0.9459, 0.9713)\n"
        "##     No Information Rate : 0.95\n"
        "##     P-Value [Acc > NIR] : 0.0806\n"
        "##                   Kappa : 0.646\n"
        "##  Mcnemar's Test P-Value : 0.0027\n"
        "##             Sensitivity : 0.8000\n"
        "##             Specificity : 0.9684\n"
        "##          Pos Pred Value : 0.5714\n"
        "##          Neg Pred Value : 0.9892\n"
        "##              Prevalence : 0.0500\n"
        "##          Detection Rate : 0.0400\n"
        "##       Balanced Accuracy : 0.8842\n"
    )
    assert values(text) == (
        "accuracy 0.96; kappa 0.646; other 0.95; recall 0.8000; specificity 0.9684; "
        "precision 0.5714; npv 0.9892; other 0.0400; balanced_accuracy 0.8842"
    )


def test_ultralytics():
    text = fenced(
        "  Class     Images  Instances      Box(P          R      mAP50  mAP50-95)\n"
        "    all        120        340      0.912      0.854      0.901      0.644\n"
        "    car        120        200      0.933      0.871      0.925      0.688\n"
    )
    found = claims(text)
    assert [
        (claim.reading.metric, claim.reading.param("iou"), claim.number.text) for claim in found[:4]
    ] == [
        ("precision", None, "0.912"),
        ("recall", None, "0.854"),
        ("map", 0.5, "0.901"),
        ("map", "0.5:0.95", "0.644"),
    ]
    assert [claim.reading.label for claim in found] == [None] * 4 + ["car"] * 4
    assert all("ultralytics" in claim.cues for claim in found)


def test_coco():
    text = fenced(
        " Average Precision  (AP) @[ IoU=0.50:0.95 | area= small | maxDets=100 ] = 0.406\n"
        " Average Recall     (AR) @[ IoU=0.50:0.95 | area=   all | maxDets= 10 ] = 0.612\n"
    )
    assert [(claim.reading.metric, dict(claim.reading.params)) for claim in claims(text)] == [
        ("map", {"iou": "0.5:0.95", "area": "small", "max_dets": 100}),
        ("mar", {"iou": "0.5:0.95", "max_dets": 10}),
    ]


def test_a_matrix_as_numpy_prints_it():
    found = claims(fenced("Confusion matrix\n[[920  30]\n [ 10  40]]"), kind="count")
    assert [
        (claim.reading.param("true"), claim.reading.param("predicted"), claim.number.text)
        for claim in found
    ] == [
        ("#0", "#0", "920"),
        ("#0", "#1", "30"),
        ("#1", "#0", "10"),
        ("#1", "#1", "40"),
    ]


def test_only_the_last_step_of_a_log_is_kept_and_it_is_never_firm():
    steps = [f"Epoch {n}/3\nloss: 0.{9 - n} - acc: 0.{n}\nval_acc: 0.{n}5" for n in (1, 2, 3)]
    text = fenced("\n".join(steps))
    assert values(text) == "loss 0.6; accuracy 0.3; accuracy 0.35"
    assert all("log" in claim.doubt.reason for claim in claims(text))


@pytest.mark.parametrize("lead", ["## Step 5: Evaluation\n\n```\n", "```\nepochs: 50\n"])
def test_results_after_a_numbered_step_are_no_log(lead):
    found = claims(f"{lead}Recall: 0.8\nRecall: 0.7\n```")
    assert [(claim.number.text, claim.doubt.reason) for claim in found] == [
        ("0.8", ""),
        ("0.7", ""),
    ]


def test_beside_fit_time_test_means_the_test_folds():
    folds = "       fit_time  test_f1  train_f1\nSVM       0.012    0.713     0.902\n"
    text = notebook(folds, "test_f1: 0.70\n")
    assert parts(text, "split", name="report.ipynb") == [None, "cv", "train", "test"]


def test_a_printed_label_stands_over_its_own_cell_alone():
    text = notebook("Model: SVM\nF1: 0.71\n", "F1: 0.64\n")
    assert parts(text, "model", name="report.ipynb") == ["SVM", None]


def test_conlleval_rows_are_classes():
    text = """
        ```
        accuracy:  97.10%; precision:  80.00%; recall:  80.00%; FB1:  80.00
                      LOC: precision:  90.00%; recall:  90.00%; FB1:  90.00  100
               WORK_OF_ART: precision:  70.00%; recall:  70.00%; FB1:  70.00  100
        ```
    """
    labels = [claim.reading.label for claim in claims(text)]
    assert labels == [None] * 4 + ["LOC"] * 3 + ["WORK_OF_ART"] * 3
