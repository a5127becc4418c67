"""The examples on the pages about predictions."""

import re
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

import metricaudit
from tests.predictions.readers import test_detection as boxes
from tests.predictions.samples import (
    BINARY_NUMBERS,
    KIND,
    LABEL_NUMBERS,
    LOGITS,
    MULTICLASS_NUMBERS,
    PREDICTION,
    SCORE,
    SHARES,
    TRUTH,
    assert_gives,
    csv,
    declare,
    lines,
    saved,
)
from tests.support import REPOSITORY

SCORE_NUMBERS = {"roc_auc": BINARY_NUMBERS["roc_auc"]}
SAVING, LARGE = "saving-predictions.md", "predictions.md"


def page(name):
    return (REPOSITORY / "docs" / name).read_text(encoding="utf-8")


def example(name, heading, language):
    """The first block in that language below a heading."""
    below = page(name).split(f"# {heading}\n")[1]
    return re.search(rf"```{language}.*?\n(.*?)```", below, re.DOTALL)[1]


def run_example(project, heading, **names):
    exec(example(SAVING, heading, "python"), {"metricaudit": metricaudit, **names})
    project.run("init", "--no-input")


@pytest.mark.parametrize("names", [["no", "yes"], ["cat", "dog", "Fox"]])
def test_scikit_learn(project, names):
    from sklearn.linear_model import LogisticRegression

    features, truth = pd.DataFrame(LOGITS), pd.Series(np.array(names)[KIND % len(names)])
    model = LogisticRegression().fit(features, truth)
    run_example(project, "Saving predictions", model=model, X_test=features, y_test=truth)
    loss = sk.log_loss(truth, model.predict_proba(features))
    assert_gives(project, {"accuracy": model.score(features, truth), "log_loss": loss})


@pytest.mark.parametrize(
    ("truth", "logits", "names", "expected"),
    [
        (KIND, LOGITS, ["cat", "dog", "fox"], MULTICLASS_NUMBERS),
        (np.float32(TRUTH), np.log(SCORE / (1 - SCORE))[:, None], ["ham", "spam"], SCORE_NUMBERS),
    ],
    ids=["softmax", "sigmoid"],
)
def test_arrays_shaped_as_from_pytorch_and_hugging_face(project, truth, logits, names, expected):
    output = SimpleNamespace(label_ids=truth, predictions=np.float32(logits))
    trainer = SimpleNamespace(predict=lambda _: output)
    model = SimpleNamespace(config=SimpleNamespace(id2label=dict(enumerate(names))))
    run_example(project, "Hugging Face", trainer=trainer, model=model, test_dataset=[])
    assert_gives(project, expected)


@pytest.mark.parametrize(
    ("truth", "scores", "expected"),
    [
        (np.eye(3)[KIND], SHARES, MULTICLASS_NUMBERS),
        (KIND[:, None], SHARES, MULTICLASS_NUMBERS),
        (TRUTH, SCORE[:, None], SCORE_NUMBERS),
    ],
    ids=["one-hot", "column", "sigmoid"],
)
def test_arrays_shaped_as_from_keras(project, truth, scores, expected):
    model = SimpleNamespace(predict=lambda _: np.float32(scores))
    run_example(project, "Keras", model=model, x_test=[], y_test=truth)
    assert_gives(project, expected)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ('"y_true","y_score"', '"{y}",{p}'),
        ('"","y_true","y_score"', '"{n}","{y}",{p}'),
        ('"";"y_true";"y_score"', '"{n}";"{y}";{comma}'),
        ('"y_true" "y_score"', '"{n}" "{y}" {p}'),
        ('"y_true","y_score"', '"{n}","{y}",{p}'),
    ],
    ids=["as shown", "write.csv", "write.csv2", "write.table", "write.table with commas"],
)
def test_files_shaped_as_from_r(project, header, row):
    rows = (
        row.format(n=n, y=["No", "Yes"][y], p=p, comma=str(p).replace(".", ","))
        for n, (y, p) in enumerate(zip(TRUTH, SCORE, strict=True), 1)
    )
    project.write("predictions.csv", lines([header, *rows]))
    declare(project, "file: predictions.csv")
    assert_gives(project, BINARY_NUMBERS)


def test_folders_shaped_as_from_ultralytics(project):
    objects, found = (
        [box for box in records if box["category_id"] < 3]
        for records in (boxes.OBJECTS, boxes.FOUND)
    )
    boxes.write_yolo(project, "dataset/labels/val", objects)
    boxes.write_yolo(project, "runs/detect/val/labels", found)
    claim = "claims: [{metric: map, class: vest, params: {iou: '0.5:0.95'}, value: 0.5}]"
    project.write("metricaudit.yaml", example(SAVING, "Ultralytics", "yaml") + claim)
    assert project.check()["claims"][0]["recomputed"] == boxes.coco_map(categories=[2])


def test_the_first_manifest_of_the_predictions_page(project):
    project.write("results/test.csv", csv(txn=range(len(TRUTH)), is_fraud=TRUTH, p_gbm=SCORE))
    project.write("results/svm.txt", lines(PREDICTION))
    project.write("metricaudit.yaml", example("predictions.md", "Predictions and logs", "yaml"))
    assert_gives(project, BINARY_NUMBERS, model="Gradient Boosting")
    assert_gives(project, LABEL_NUMBERS, model="SVM")


def simulated(rows):
    random = np.random.default_rng(0)
    truth = random.random(rows) < 0.1
    return truth, 1 / (1 + np.exp(-(random.normal(0, 1.5, rows) + 3 * truth - 3.5)))


def test_counts_from_duckdb_give_the_verdicts_of_the_rows(project):
    import duckdb

    truth, score = (np.repeat(column, np.arange(2000) % 5 + 1) for column in simulated(2000))
    scored = pd.DataFrame({"y_true": truth.astype(int), "y_score": score})
    project.write("scored/part-0.parquet", saved(scored[:999].to_parquet))
    project.write("scored/part-1.parquet", saved(scored[999:].to_parquet))
    project.write(
        "report.md",
        f"""
        | Metric | Ranker |
        |---|---|
        | Accuracy | {sk.accuracy_score(truth, score >= 0.5):.3f} |
        | F1 | {sk.f1_score(truth, score >= 0.5):.3f} |
        | ROC-AUC | {sk.roc_auc_score(truth, score):.3f} |
        | Average precision | {sk.average_precision_score(truth, score):.3f} |
        | Log loss | {sk.log_loss(truth, score):.3f} |
        | MCC | {sk.matthews_corrcoef(truth, score >= 0.5) + 0.05:.3f} |
        """,
    )
    copy = "COPY (QUERY) TO 'counts.csv' (HEADER)"
    with duckdb.connect() as database:
        database.register("scored", scored)
        database.execute(copy.replace("QUERY", example(LARGE, "Reduce the rows to counts", "sql")))
    assert len(pd.read_csv("counts.csv")) <= 2000

    audits = []
    for heading in ("Parquet parts", "Reduce the rows to counts"):
        project.write("metricaudit.yaml", example(LARGE, heading, "yaml") + "reports: [report.md]")
        audits.append(project.check())
    for audit in audits:
        assert [claim["verdict"] for claim in audit["claims"]] == ["verified"] * 5 + ["mismatch"]
    from_rows, from_counts = (
        {finding["rule"] for finding in audit["findings"]} for audit in audits
    )
    assert from_rows == from_counts


def test_the_table_of_what_rounding_costs():
    truth, score = simulated(1_000_000)
    metrics = (sk.roc_auc_score, sk.average_precision_score, sk.brier_score_loss, sk.log_loss)
    exact = [metric(truth, score) for metric in metrics]
    for decimals in (2, 3, 4, 6):
        rounded = score.round(decimals)
        keys = 100 * truth + 10 * (score >= 0.5) + rounded
        _, first, counts = np.unique(keys, return_index=True, return_counts=True)
        changes = [
            f"{abs(metric(truth[first], rounded[first], sample_weight=counts) - value):.0e}"
            for metric, value in zip(metrics, exact, strict=True)
        ]
        assert f"| {decimals} | {len(counts):,} | {' | '.join(changes)} |" in page(LARGE)
