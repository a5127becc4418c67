"""A wrong guess leads to false accusations, so what is doubtful is left out, with the reason."""

import json
import pickle

import numpy as np
import openpyxl
import pytest

from tests.discover.drafts import (
    AMOUNTS,
    BETTER,
    ESTIMATES,
    LABELS,
    PETS,
    SCORES,
    TRUTH,
    array_file,
    comments,
    drafted,
)
from tests.support import table

PLAIN = table(y_true=TRUTH, y_pred=LABELS)
CLAIM = "The test accuracy is 0.75.\n"
FEATURES = {"age": range(20), "height": SCORES, "sex": BETTER}
BY_TYPE = {"heat_r2": 0.865, "mass_r2": 0.189, "mass_rmse": 0.149}

NOT_PREDICTIONS = {
    "data/train.csv": table(risk_score=SCORES, flag=LABELS, label=TRUTH),
    "data/customers.csv": table(EstimatedSalary=range(20), IsActive=LABELS, Exited=TRUTH),
    "data/heart.csv": table(**FEATURES, output=TRUTH),
    "data/reviews.csv": table(score=[1, 2, 3, 4, 5] * 4, label=TRUTH),
    "data/weather.csv": table(**FEATURES, rain_probability=SCORES, is_holiday=TRUTH),
    "data/loan_prediction.csv": table(**FEATURES, amount=range(20), status=TRUTH),
    "results/models.csv": table(model=list("abcd"), accuracy=SCORES[:4], y=SCORES[:4]),
    "results/confusion.csv": ",Predicted 0,Predicted 1\nActual 0,9,3\nActual 1,2,6\n",
    "results/reliability.csv": table(prob_true=SCORES, prob_pred=SCORES),
    "results/history.json": json.dumps({"loss": SCORES, "val_loss": SCORES}),
    "results/a/test_metrics.json": json.dumps({"types": dict.fromkeys("FGKM", BY_TYPE)}),
    "results/b/test_metrics.json": json.dumps({"types": dict.fromkeys("FGKM", BY_TYPE)}),
    "requirements.txt": "numpy==2.0\n",
    "package.json": '{"name": "site"}',
    "env/pyvenv.cfg": "",
    "env/lib/preds.csv": PLAIN,
    ".ipynb_checkpoints/preds-checkpoint.csv": PLAIN,
    "old/preds.csv": PLAIN,
    "other/metricaudit.yaml": "version: 1",
    "other/preds.csv": PLAIN,
}


def test_features_in_a_folder_of_results_are_no_scores(project):
    project.write("report.md", CLAIM)
    project.write("results/X_test_pca.npy", array_file([[1 - one, one] for one in SCORES]))
    project.write("results/y_test.npy", array_file(TRUTH))
    assert "predictions" not in drafted(project)


def test_data_and_result_tables_are_passed_over_in_silence(project):
    project.write("report.md", CLAIM)
    for name, content in NOT_PREDICTIONS.items():
        project.write(name, content)
    assert "predictions" not in drafted(project)
    assert "Left out" not in comments(project)


shuffle = np.random.default_rng(1).permutation
DOUBTFUL = {
    "`sex` may be a feature, and not the truth": {
        "predictions.csv": table(**FEATURES, prediction=LABELS)
    },
    "found no true values for its 20 rows": {
        "y_pred.npy": array_file(LABELS),
        "y_train.npy": array_file(TRUTH),
        "y_test.npy": array_file(TRUTH[1:]),
    },
    "its truth could be in": {
        "preds.npy": array_file(LABELS),
        "labels_a.npy": array_file(TRUTH),
        "labels_b.npy": array_file(BETTER),
    },
    "the truth could be `gold` or `actual`": {
        "out.csv": table(gold=TRUTH, actual=BETTER, pred=LABELS)
    },
    "no better than chance": {
        "y_pred.npy": array_file(shuffle(TRUTH * 10)),
        "y_test.npy": array_file(TRUTH * 10),
    },
    "may hold training rows": {
        "data/people.csv": table(**FEATURES, label=TRUTH),
        "out.csv": table(**FEATURES, label=TRUTH, pred=LABELS),
    },
    "about training data": {"train_predictions.csv": PLAIN},
    "only some of the predictions": {"sample_predictions.csv": PLAIN},
    "a list of mistakes": {"out.csv": table(true=PETS, pred=[*PETS[1:], "bird"])},
    "may have left those rows out": {"out.csv": table(true=PETS, pred=[*PETS[:-1], "(invalid)"])},
    "different scales": {"out.csv": table(y_true=np.log(AMOUNTS), y_pred=ESTIMATES)},
    "missing: wrong": {"out.csv": table(y_true=TRUTH, y_pred=["", *LABELS[1:]])},
    "higher for the negative class": {"out.csv": table(y=TRUTH, prob=[1 - s for s in SCORES])},
    "differ in `epoch`": {"out.csv": table(epoch=[1, 2] * 10, y=TRUTH, pred=LABELS)},
    "differ in `split`": {"out.csv": table(split=["train", "ood"] * 10, y=TRUTH, pred=LABELS)},
    "repeats itself 3 times": {
        "out.csv": table(y=[*shuffle(TRUTH * 2)] * 3, pred=LABELS * 6),
    },
    "no label in common": {"out.csv": table(label=["ham", "spam"] * 10, pred=LABELS)},
    "pickle": {"predictions.pkl": pickle.dumps(LABELS)},
    "Git LFS": {"predictions.csv": "version https://git-lfs.github.com/spec/v1\n"},
}


@pytest.mark.parametrize("reason", DOUBTFUL)
def test_doubtful_predictions_are_left_out_with_the_reason(project, reason):
    project.write("report.md", CLAIM)
    for name, content in DOUBTFUL[reason].items():
        project.write(name, content)
    assert "predictions" not in drafted(project)
    assert reason in comments(project)
    assert [claim["verdict"] for claim in project.check()["claims"]] == ["unchecked"]


def test_a_model_that_is_left_out_takes_its_claims_with_it(project):
    project.write("preds.csv", table(actual=PETS, svm_pred=PETS, llama_pred=[*PETS[:-1], "error"]))
    project.write("report.md", "The SVM has an accuracy of 1.00. Llama has an accuracy of 0.95.\n")
    drafted(project)
    assert [claim["verdict"] for claim in project.check()["claims"]] == ["verified", "unchecked"]
    assert "prediction: llama_pred" in comments(project)


def test_a_file_with_no_mistake_may_list_chosen_examples(project):
    project.write("out.csv", table(actual=PETS, svm_pred=PETS))
    project.write("report.md", "The SVM has an accuracy of 0.85.\n")
    assert "predictions" not in drafted(project)
    assert "every prediction in it is right" in comments(project)


def test_a_fault_in_another_table_is_not_held_against_the_predictions(project):
    project.write("out.csv", PLAIN)
    project.write("timings.csv", "model,seconds\nsvm,1\nknn,2\nmlp,3\ntree,1,5\n")
    assert drafted(project)["predictions"][0]["file"] == "out.csv"


def test_a_workbook_with_a_stray_cell_far_away_is_left_out(project):
    book = openpyxl.Workbook()
    for row in [("y_true", "y_pred"), *zip(TRUTH, LABELS, strict=True)]:
        book.active.append(row)
    book.active["XFD1048576"] = "x"
    book.save(project.folder / "predictions.xlsx")
    project.write("report.md", CLAIM)
    assert "predictions" not in drafted(project)
    assert "Delete the stray cells" in comments(project)


def test_validation_predictions_alone_are_doubted(project):
    project.write("val_preds.csv", PLAIN)
    assert drafted(project)["split"] == "validation"
    assert "No test predictions were found" in comments(project)
