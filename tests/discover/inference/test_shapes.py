"""Every shape in which people save predictions is drafted into a manifest that scores right."""

import gzip
import io
import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from tests.discover.drafts import (
    AMOUNTS,
    AUC,
    BETTER,
    BETTER_SCORES,
    ESTIMATES,
    LABELS,
    PET_LABELS,
    PET_NUMBERS,
    PET_SCORES,
    PETS,
    SCORES,
    TRUTH,
    array_file,
    comments,
    drafted,
    json_lines,
    lines,
    recomputed,
    records,
)
from tests.support import table

IDS = [f"r{number:03}" for number in range(20)]
PLAIN = table(y_true=TRUTH, y_pred=LABELS)
YES_NO = {0: "no", 1: "yes"}


def saved(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def workbook(**sheets):
    def write(file):
        with pd.ExcelWriter(file, engine="openpyxl") as writer:
            for name, columns in sheets.items():
                pd.DataFrame(columns).to_excel(writer, sheet_name=name, index=False)

    return saved(write)


def pet_columns(names, scores=PET_SCORES):
    return dict(zip(names, scores.T.tolist(), strict=True))


ONE_MODEL = {
    "plain": {"out.csv": PLAIN},
    "tsv": {"out.tsv": PLAIN.replace(",", "\t")},
    "gzip": {"out.csv.gz": gzip.compress(PLAIN.encode())},
    "utf-16": {"out.csv": PLAIN.encode("utf-16")},
    "title above": {"out.csv": "Results of the final run\n\n" + PLAIN},
    "index column": {"out.csv": table(**{"": range(20), "Actual": TRUTH, "Predicted": LABELS})},
    "camel case": {"out.csv": table(TrueLabel=TRUTH, PredictedLabel=LABELS)},
    "named after the target": {"out.csv": table(age=range(20), churn=TRUTH, churn_pred=LABELS)},
    "two columns": {"predictions.csv": table(survived=TRUTH, prediction=LABELS)},
    "yes and no": {"out.csv": table(label=map(YES_NO.get, TRUTH), pred=LABELS)},
    "true and false": {"out.csv": table(actual=map(bool, TRUTH), predicted=map(float, LABELS))},
    "line breaks": {"out.csv": table(text=['"one,\ntwo"'] * 20, label=TRUTH, pred=LABELS)},
    "counts": {"out.csv": table(true=[1, 1, 0, 0], pred=[1, 0, 1, 0], count=[6, 2, 3, 9])},
    "records": {"out.json": json.dumps(records(label=TRUTH, prediction=LABELS))},
    "json lines": {"out.jsonl": json_lines(gold=TRUTH, pred=LABELS)},
    "npz": {"out.npz": saved(lambda file: np.savez(file, y_true=TRUTH, y_pred=LABELS))},
    "parquet": {"out.parquet": saved(pd.DataFrame({"y": TRUTH, "y_hat": LABELS}).to_parquet)},
    "workbook": {
        "out.xlsx": workbook(
            Summary={"Metric": ["Accuracy", "Recall"], "Value": [0.75, 0.75]},
            Rows={"Actual": TRUTH, "Predicted": LABELS},
        )
    },
    "arrays": {"y_test.npy": array_file(TRUTH), "y_pred.npy": array_file(LABELS)},
    "lines of text": {"gold.txt": lines(TRUTH), "predictions.txt": lines(LABELS)},
    "joined by id": {
        "data/test.csv": table(id=IDS, size=range(20), target=TRUTH),
        "data/train.csv": table(id=IDS, size=range(20), target=TRUTH[::-1]),
        "data/sample_submission.csv": table(id=IDS, target=[0] * 20),
        "submission.csv": table(id=IDS[::-1], target=LABELS[::-1]),
    },
    "joined by a key of its own": {
        "solution.csv": table(Passenger=IDS, Survived=TRUTH),
        "submission.csv": table(Passenger=IDS[::-1], Survived=LABELS[::-1]),
    },
    "parts": {
        "preds/part-0.csv": table(y_true=TRUTH[:10], y_pred=LABELS[:10]),
        "preds/part-1.csv": table(y_true=TRUTH[10:], y_pred=LABELS[10:]),
    },
    "a copy in another format": {"out.csv": PLAIN, "out.jsonl": json_lines(y=TRUTH, pred=LABELS)},
    "pet names": {"out.csv": table(actual=PETS, predicted=PET_LABELS)},
    "the only column like the prediction": {
        "predictions.csv": table(text=IDS[:12], size=range(12), kind=PETS, predicted=PET_LABELS)
    },
    "a score per class": {
        "out.csv": table(
            label=PETS, **pet_columns(["p_dog", "p_cat", "p_bird"], PET_SCORES[:, ::-1])
        )
    },
    "columns named as classes": {"preds.csv": table(label=PETS, **pet_columns(PETS[:3]))},
    "numbered scores": {
        "out.csv": table(y=PET_NUMBERS, **pet_columns(["prob0", "prob1", "prob2"]))
    },
    "logits": {
        "out.csv": table(
            y=PET_NUMBERS, **pet_columns(["logit_0", "logit_1", "logit_2"], PET_SCORES * 9 - 3)
        )
    },
    "a list in a cell": {
        "out.csv": table(label=PET_NUMBERS, probs=[f'"{row}"' for row in PET_SCORES.tolist()])
    },
    "one-hot arrays": {
        "y_true.npy": array_file(np.eye(3)[PET_NUMBERS]),
        "y_prob.npy": array_file(PET_SCORES),
    },
    "one-hot columns": {
        "out.csv": table(
            **pet_columns(["true_bird", "true_cat", "true_dog"], np.eye(3, dtype=int)[PET_NUMBERS]),
            **pet_columns(["prob_bird", "prob_cat", "prob_dog"]),
        )
    },
    "confidence in the predicted class": {
        "out.csv": table(true_label=PETS, pred_label=PET_LABELS, probability=[0.8] * 12)
    },
}


def write_all(project, files):
    for name, content in files.items():
        project.write(name, content if isinstance(content, bytes) else content.encode())


@pytest.mark.parametrize("shape", ONE_MODEL)
def test_one_model(project, shape):
    write_all(project, ONE_MODEL[shape])
    assert len(drafted(project)["predictions"]) == 1
    assert recomputed(project, "accuracy") == {"model": approx(0.75)}


SCORED = {
    "a prediction column of probabilities": table(label=TRUTH, cnn_prediction=SCORES),
    "features named like scores": table(
        risk_score=SCORES[::-1], ip_score=BETTER_SCORES, is_late=TRUTH, late_probability=SCORES
    ),
    "a weak name that the labels bear out": table(
        credit_score=BETTER_SCORES, actual=TRUTH, anomaly_score=SCORES, predicted=LABELS
    ),
    "both classes": table(y=TRUTH, prob_0=[round(1 - s, 2) for s in SCORES], prob_1=SCORES),
    "percent signs": table(actual=TRUTH, probability=[f"{s:.0%}" for s in SCORES]),
    "decimal commas": table(y_true=TRUTH, y_score=SCORES).replace(",", ";").replace(".", ","),
}


@pytest.mark.parametrize("shape", SCORED)
def test_scores(project, shape):
    project.write("out.csv", SCORED[shape])
    drafted(project)
    assert list(recomputed(project, "roc_auc").values()) == [approx(AUC)]


TWO_MODELS = {
    "side by side": {"out.csv": table(actual=TRUTH, pred_svm=LABELS, pred_forest=BETTER)},
    "with scores": {
        "out.csv": table(
            y=TRUTH, svm_prob=SCORES, forest_prob=BETTER_SCORES, svm_pred=LABELS, forest_pred=BETTER
        )
    },
    "bare names": {"out.csv": table(y_true=TRUTH, svm=LABELS, forest=BETTER)},
    "a model column": {
        "out.csv": table(model=["svm"] * 20 + ["forest"] * 20, y=TRUTH * 2, pred=LABELS + BETTER)
    },
    "twice over": {
        "a.csv": table(model=["svm"] * 20 + ["forest"] * 20, y=TRUTH * 2, pred=LABELS + BETTER),
        "b.csv": table(
            Model_Type=["svm"] * 20 + ["forest"] * 20, sick=TRUTH * 2, sick_pred=LABELS + BETTER
        ),
    },
    "a file each": {
        "results/svm_test_preds.csv": PLAIN,
        "results/forest_test_preds.csv": table(y_true=TRUTH, y_pred=BETTER),
    },
    "a folder each": {
        "runs/svm/predictions.csv": PLAIN,
        "runs/forest/predictions.csv": table(y_true=TRUTH, y_pred=BETTER),
    },
    "a sheet each": {
        "out.xlsx": workbook(svm={"y": TRUTH, "pred": LABELS}, forest={"y": TRUTH, "pred": BETTER})
    },
    "a list each": {"out.json": json.dumps({"y_true": TRUTH, "svm": LABELS, "forest": BETTER})},
    "an object each": {
        "out.json": json.dumps(
            {
                "svm": {"y_true": TRUTH, "y_pred": LABELS},
                "forest": {"y_true": TRUTH, "y_pred": BETTER},
            }
        )
    },
    "an array each": {
        "labels.npy": array_file(TRUTH),
        "preds_svm.npy": array_file(LABELS),
        "preds_forest.npy": array_file(BETTER),
    },
    "beside the gold standard": {
        "marks/gold.csv": table(sick=TRUTH),
        "marks/svm.csv": table(sick=LABELS),
        "marks/forest.csv": table(sick=BETTER),
    },
}


@pytest.mark.parametrize("shape", TWO_MODELS)
def test_two_models(project, shape):
    write_all(project, TWO_MODELS[shape])
    drafted(project)
    assert recomputed(project, "accuracy") == approx({"svm": 0.75, "forest": 0.9})


TWO_SPLITS = {
    "files": {"test_preds.csv": PLAIN, "val_preds.csv": table(y_true=TRUTH, y_pred=BETTER)},
    "a column": {
        "out.csv": table(split=["test"] * 20 + ["dev"] * 20, y=TRUTH * 2, pred=LABELS + BETTER)
    },
    "a column by another name": {
        "out.csv": table(dataset=["Test"] * 20 + ["Val"] * 20, y=TRUTH * 2, pred=LABELS + BETTER)
    },
    "arrays": {
        "y_test.npy": array_file(TRUTH),
        "y_val.npy": array_file(TRUTH[::-1]),
        "pred_test.npy": array_file(LABELS),
        "pred_val.npy": array_file(BETTER[::-1]),
    },
    "one archive": {
        "out.npz": saved(
            lambda file: np.savez(
                file, y_test=TRUTH, pred_test=LABELS, y_val=TRUTH * 2, pred_val=BETTER * 2
            )
        )
    },
}


@pytest.mark.parametrize("shape", TWO_SPLITS)
def test_two_splits(project, shape):
    write_all(project, TWO_SPLITS[shape])
    assert drafted(project)["split"] == "test"
    values = recomputed(project, "accuracy", by="split", model="model")
    assert values == approx({"test": 0.75, "validation": 0.9})


def test_seeds_become_one_pattern(project):
    for model in ("svm", "forest"):
        project.write(f"runs/{model}/seed1.csv", PLAIN)
        project.write(f"runs/{model}/seed2.csv", table(y_true=TRUTH, y_pred=BETTER))
    entries = drafted(project)["predictions"]
    assert {entry["model"]: entry["file"] for entry in entries} == {
        "svm": "runs/svm/seed{run}.csv",
        "forest": "runs/forest/seed{run}.csv",
    }


def test_folds_are_cross_validation(project):
    project.write("fold_0_preds.csv", PLAIN)
    project.write("fold_1_preds.csv", table(y_true=TRUTH, y_pred=BETTER))
    manifest = drafted(project)
    assert (manifest["split"], manifest["predictions"][0]["file"]) == (
        "cv",
        "fold_{fold}_preds.csv",
    )


def test_folds_that_all_answer_the_test_set_are_runs(project):
    for fold, labels in enumerate((LABELS + BETTER, BETTER + LABELS)):
        project.write(f"test_fold{fold}.csv", table(y_true=TRUTH + TRUTH[::-1], y_pred=labels))
    manifest = drafted(project)
    assert (manifest["split"], manifest["predictions"][0]["file"]) == ("test", "test_fold{run}.csv")


def test_a_numbered_model_is_no_class(project):
    project.write("out.csv", table(y=TRUTH, model0_prob=SCORES, model1_prob=BETTER_SCORES))
    assert {entry["model"] for entry in drafted(project)["predictions"]} == {"model0", "model1"}


def test_data_sets_become_evaluations(project):
    for model, labels in (("svm", LABELS), ("knn", BETTER)):
        project.write(f"loans/{model}_preds.csv", table(y_true=TRUTH, y_pred=labels))
        project.write(f"claims/{model}_preds.csv", table(y_true=TRUTH[5:], y_pred=labels[5:]))
    drafted(project)
    values = recomputed(project, "accuracy", by="evaluation", model="svm")
    assert values == approx({"loans": 15 / 20, "claims": 10 / 15})


def test_models_on_different_draws_of_one_data_set_stay_together(project):
    project.write("svm_preds.csv", PLAIN)
    project.write("knn_preds.csv", table(y_true=TRUTH[5:], y_pred=LABELS[5:]))
    assert [entry["model"] for entry in drafted(project)["predictions"]] == ["knn", "svm"]


@pytest.mark.parametrize(
    "columns",
    [
        {"y_true": AMOUNTS, "y_pred": ESTIMATES, "abs_error": [1.5, 0.5] * 3},
        {"rooms": [1, 2] * 3, "SalePrice": AMOUNTS, "Predicted_SalePrice": ESTIMATES},
        {"Observed (kg)": AMOUNTS, "Forecast (kg)": ESTIMATES, "forecast_upper": AMOUNTS},
        {
            "age": [3, 1, 4, 1, 5, 9],
            "a": AMOUNTS,
            "Total_Cost": AMOUNTS,
            "Predicted_Cost": ESTIMATES,
        },
        {"actual_loss": AMOUNTS, "predicted_loss": ESTIMATES},
        {"y_true": AMOUNTS, "y_pred": ESTIMATES, "prediction_time": [0.1] * 6},
        {"model": ["Golf"] * 4 + ["Polo"] * 2, "y_true": AMOUNTS, "y_pred": ESTIMATES},
        {"actual": range(30), "predicted": range(1, 31)},
        {"actual": AMOUNTS, "predicted": [amount + 1 for amount in AMOUNTS]},
    ],
)
def test_regression(project, columns):
    project.write("predictions.csv", table(**columns))
    assert drafted(project)["task"] == "regression"
    assert recomputed(project, "mae") == {"model": approx(1)}


def test_each_target_of_a_regression_is_an_evaluation(project):
    doubled = {"wind_true": np.multiply(AMOUNTS, 2), "wind_pred": np.multiply(ESTIMATES, 2)}
    project.write("out.csv", table(rain_true=AMOUNTS, rain_pred=ESTIMATES, **doubled))
    drafted(project)
    assert recomputed(project, "mae", by="evaluation") == approx({"rain": 1, "wind": 2})


def tags(*columns):
    return [
        ";".join(n for n, flag in zip("ab", row, strict=True) if flag) or "c"
        for row in zip(*columns, strict=True)
    ]


MULTILABEL = {
    "columns": {"out.csv": table(true_a=TRUTH, true_b=BETTER, pred_a=LABELS, pred_b=BETTER)},
    "labels as they were": {"out.csv": table(a=TRUTH, b=BETTER, a_pred=LABELS, b_pred=BETTER)},
    "two files": {"gold.csv": table(a=TRUTH, b=BETTER), "preds.csv": table(a=LABELS, b=BETTER)},
    "cells": {"out.csv": table(labels=tags(TRUTH, BETTER), predicted=tags(LABELS, BETTER))},
}


@pytest.mark.parametrize("shape", MULTILABEL)
def test_multilabel(project, shape):
    write_all(project, MULTILABEL[shape])
    assert drafted(project)["task"] == "multilabel"
    recalls = recomputed(project, "recall", by="class", variant="binary")
    assert (recalls["a"], recalls["b"]) == approx((6 / 8, 1))


def test_ranking(project):
    rows = table(qid=[1, 1, 2, 2], relevance=[1, 0, 0, 2], score=[0.9, 0.1, 0.7, 0.2])
    project.write("out.csv", rows)
    assert drafted(project)["task"] == "ranking"
    assert recomputed(project, "mrr") == {"model": approx((1 + 1 / 2) / 2)}


def test_coco_detections_find_the_annotations_that_they_fit(project):
    box = {"category_id": 1, "bbox": [10, 10, 40, 40]}
    for name, image in (("a_test", 2), ("b_test", 1)):
        annotations = [{"image_id": image, **box}]
        truth = {"images": [{"id": image}], "annotations": annotations, "categories": [{"id": 1}]}
        project.write(f"{name}.json", json.dumps(truth))
    project.write("found.json", json.dumps([{"image_id": 1, "score": 0.9, **box}]))
    manifest = drafted(project)
    assert manifest["detection"] == {"protocol": "coco", "iou_type": "bbox"}
    assert manifest["predictions"] == [{"file": "found.json", "truth_file": "b_test.json"}]


def test_yolo_folders(project):
    project.write("data/labels/train/a.txt", "0 0.5 0.5 0.2 0.2\n")
    project.write("data/labels/test/b.txt", "0 0.5 0.5 0.2 0.2\n")
    project.write("runs/detect/predict/labels/b.txt", "0 0.5 0.5 0.2 0.2 0.91\n")
    manifest = drafted(project)
    assert manifest["detection"]["protocol"] == "ultralytics"
    assert manifest["predictions"] == [
        {"file": "runs/detect/predict/labels", "truth_file": "data/labels/test"}
    ]
    assert "Which tool" in comments(project)
