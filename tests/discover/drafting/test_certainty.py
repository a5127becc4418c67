"""With no manifest: which file is which model, and when a difference is an error."""

import json

import pytest

from tests.discover.drafts import drafted
from tests.support import table

TRUTH = [1] * 100 + [0] * 200
# TP 77, FN 23, FP 30, TN 170: accuracy 247/300 = 0.8233, precision 77/107 = 0.7196.
WEAK = [1] * 77 + [0] * 23 + [1] * 30 + [0] * 170
# TP 90, FN 10, FP 13, TN 187: accuracy 277/300 = 0.9233, precision 90/103 = 0.8738.
STRONG = [1] * 90 + [0] * 10 + [1] * 13 + [0] * 187
WEAK_FILE, STRONG_FILE = (table(y_true=TRUTH, y_pred=labels) for labels in (WEAK, STRONG))
RIGHT = "The test accuracy is 0.9233 and the precision is 0.8738.\n"


def results(*rows):
    lines = ["| Model | Accuracy | Precision |", "|---|---|---|"]
    return "\n".join([*lines, *(f"| {row} |" for row in rows)]) + "\n"


def verdicts(project, files):
    for name, content in files.items():
        project.write(name, content)
    return {claim["text"]: claim["verdict"] for claim in project.json("check")["claims"]}


STALE = results("Random Forest | 0.9012 | 0.8511", "SVM | 0.7514 | 0.7016")
SAVED_TABLE = "model,accuracy,precision\nRandomForest,0.92333,0.87379\nSVM,0.75140,0.70160\n"


@pytest.mark.parametrize(
    ("files", "verdict"),
    [
        ({"README.md": STALE}, "unchecked"),
        ({"README.md": STALE + "\nRandom Forest has the best accuracy.\n"}, "mismatch"),
        ({"README.md": STALE, "model_comparison.csv": SAVED_TABLE}, "mismatch"),
    ],
    ids=["nothing tells", "called the best", "named in a saved table"],
)
def test_an_unnamed_file_accuses_only_the_model_that_it_is_tied_to(project, files, verdict):
    found = verdicts(project, {"predictions.csv": STRONG_FILE, **files})
    assert found["0.9012"] == verdict
    assert found["0.7514"] != "mismatch"


def test_the_numbers_outweigh_the_word_best(project):
    report = results("Random Forest | 0.9512 | 0.9011", "SVM | 0.9233 | 0.8738")
    report += "\nRandom Forest has the best accuracy.\n"
    found = verdicts(project, {"predictions.csv": STRONG_FILE, "README.md": report})
    assert (found["0.9512"], found["0.9233"]) == ("unchecked", "verified")


@pytest.mark.parametrize(("file", "name"), [("cardiologists", "Cardio."), ("bert", "DistilBERT")])
def test_a_shorter_or_longer_name_is_the_same_model(project, file, name):
    files = {f"{file}_predictions.csv": STRONG_FILE, "svm_predictions.csv": WEAK_FILE}
    report = results(f"{name} | 0.9012 | 0.8511", "SVM | 0.8233 | 0.7196")
    assert verdicts(project, {**files, "README.md": report})["0.9012"] == "mismatch"


def test_the_version_that_gives_the_numbers_takes_the_name(project):
    files = {"xgboost_predictions.csv": WEAK_FILE, "xgboost_tuned_predictions.csv": STRONG_FILE}
    found = verdicts(project, {**files, "README.md": results("XGBoost | 0.9233 | 0.8738")})
    assert set(found.values()) == {"verified"}


def test_swapped_models_still_fail(project):
    files = {"xgboost_predictions.csv": WEAK_FILE, "svm_predictions.csv": STRONG_FILE}
    report = results("XGBoost | 0.9233 | 0.8738", "SVM | 0.8233 | 0.7196")
    assert set(verdicts(project, {**files, "README.md": report}).values()) == {"mismatch"}


def test_two_files_of_the_same_models(project):
    files = {
        "results/predictions.csv": table(actual=TRUTH[9:], svm_pred=WEAK[9:], mlp_pred=STRONG[9:]),
        "evaluation/predictions.csv": table(actual=TRUTH, svm_pred=STRONG, mlp_pred=WEAK),
        "README.md": results("SVM | 0.9233 | 0.8738", "MLP | 0.8233 | 0.7196"),
    }
    assert set(verdicts(project, files).values()) == {"verified"}
    assert "left out results/predictions.csv" in project.run("check").output


@pytest.mark.parametrize(
    ("report", "verdict"), [(RIGHT, "verified"), ("The test accuracy is 0.7012.\n", "unchecked")]
)
def test_a_truth_among_features_is_taken_only_if_it_gives_the_numbers(project, report, verdict):
    sizes = [1.5 + row for row in range(300)]
    wide = table(age=sizes, height=sizes[::-1], churned=TRUTH, prediction=STRONG)
    found = verdicts(project, {"predictions.csv": wide, "README.md": report})
    assert set(found.values()) == {verdict}


def test_notes_are_a_report_if_the_predictions_give_their_numbers(project):
    files = {"predictions.csv": STRONG_FILE, "README.md": "The test recall is 0.90.\n"}
    notes = {"summary.md": RIGHT, "scratch.md": "The accuracy is 0.6123.\n"}
    assert set(verdicts(project, files | notes)) == {"0.90", "0.9233", "0.8738"}


def test_a_second_report_is_no_excuse_for_a_stale_first(project):
    files = {"predictions.csv": STRONG_FILE, "docs/report.md": results("SVM | 0.9233 | 0.8738")}
    stale = "The test accuracy is 0.9012 and the precision is 0.8511.\n"
    assert verdicts(project, {**files, "README.md": stale})["0.9012"] == "mismatch"


def test_a_bound_on_some_classes_is_not_held_against_the_whole(project):
    signs = ["fall", "jump", "wake"] * 10
    report = "Approximately 12 classes fall below an F1 of 0.70.\n"
    files = {"predictions.csv": table(y_true=signs, y_pred=signs), "README.md": report}
    assert list(verdicts(project, files).values()) == ["unchecked"]


def test_cells_that_are_listed_before_their_counts(project):
    report = RIGHT + "\n- TN/FP/FN/TP: 187/13/10/90\n"
    found = verdicts(project, {"predictions.csv": STRONG_FILE, "README.md": report})
    assert [found[count] for count in ("187", "13", "10", "90")] == ["verified"] * 4


@pytest.mark.parametrize(("rate", "is_taken"), [("0.0001", False), ("0.0812", True)])
def test_a_further_report_is_left_out_if_its_numbers_are_far_off(project, rate, is_taken):
    files = {"predictions.csv": STRONG_FILE, "README.md": RIGHT}
    found = verdicts(project, files | {"docs/server_report.md": f"Error rate: {rate}\n"})
    assert (rate in found) == is_taken


def test_a_data_set_with_a_column_named_like_truth_is_not_mentioned(project):
    prices = table(Gold=[1.5, 2.5, "", 4.5, 5.5], Silver=[1.4, 2.6, 3.1, 4.4, 5.2])
    verdicts(project, {"predictions.csv": STRONG_FILE, "data/raw.csv": prices, "README.md": RIGHT})
    assert "raw.csv" not in project.run("check").output


@pytest.mark.parametrize(
    ("words", "primary"), [("the", {"metric": "accuracy"}), ("the wrong", None)]
)
def test_a_primary_metric_that_the_report_rejects_is_not_declared(project, words, primary):
    project.write("predictions.csv", STRONG_FILE)
    project.write("README.md", f"{RIGHT}\nAccuracy is {words} headline metric, because of size.\n")
    assert drafted(project).get("primary") == primary


WRONG = "The test accuracy is 0.9012 and the precision is 0.8511.\n"


def test_models_that_the_report_never_names_accuse_nothing(project):
    files = {"results.csv": table(true_label=TRUTH, kmeans=WEAK, ward=STRONG), "README.md": WRONG}
    assert set(verdicts(project, files).values()) == {"unchecked"}


@pytest.mark.parametrize(("rows", "verdict"), [(300, "mismatch"), (250, "unchecked")])
def test_files_of_different_lengths_may_be_scored_on_the_rows_they_share(project, rows, verdict):
    files = {
        "svm_predictions.csv": table(y_true=TRUTH[:rows], y_pred=WEAK[:rows]),
        "random_forest_predictions.csv": STRONG_FILE,
    }
    assert verdicts(project, {**files, "README.md": STALE})["0.9012"] == verdict


def test_among_many_unnamed_test_sets_a_match_proves_nothing_of_other_numbers(project):
    files = {
        f"runs/{model}_predictions.csv": table(y_true=TRUTH[20 * cut :], y_pred=STRONG[20 * cut :])
        for cut, model in enumerate(["svm", "xgboost", "knn", "lasso", "lightgbm"])
    }
    rows = ["SVM | 0.9233 | 0.8738", "XGBoost | 0.9012 | 0.8511"]
    rows += [f"{model} | 0.7514 | 0.7016" for model in ("kNN", "Lasso", "LightGBM")]
    found = verdicts(project, {**files, "README.md": results(*rows)})
    assert (found["0.9233"], found["0.9012"]) == ("verified", "unchecked")


def test_a_field_of_a_record_is_held_against_its_namesake(project):
    names = ["disk is full", "token has expired"]
    rows = [
        {
            "gold": {"cause": names[true], "lines": [row, row + 1]},
            "prediction": {"cause": names[said], "lines": [row + 1]},
        }
        for row, (true, said) in enumerate(zip(TRUTH, STRONG, strict=True))
    ]
    files = {"predictions.jsonl": "\n".join(map(json.dumps, rows)), "README.md": RIGHT}
    assert verdicts(project, files)["0.9233"] == "verified"


def test_a_biased_forecast_is_on_the_scale_of_its_truth(project):
    truth = [150 + day % 5 for day in range(40)]
    files = {
        "predictions.csv": table(y_true=truth, y_pred=[value - 25.5 for value in truth]),
        "README.md": "The MAE is ~25.5.\n",
    }
    assert verdicts(project, files) == {"25.5": "verified"}


def test_one_match_among_a_rivals_numbers_does_not_name_a_file(project):
    report = "| Model | Accuracy | Precision | Recall | F1 |\n|---|---|---|---|---|\n"
    report += "| DeepRival | 0.9233 | 0.8511 | 0.8122 | 0.8312 |\n| Other | 0.7514 | - | - | - |\n"
    files = {"results.csv": table(y_true=TRUTH, pred_equal=STRONG, pred_plain=WEAK)}
    assert "mismatch" not in verdicts(project, {**files, "README.md": report}).values()


def test_saved_output_of_several_runs_accuses_nothing(project):
    files = {"results/bert_metrics.txt": RIGHT, "results/gemma_metrics.txt": WRONG}
    found = verdicts(project, {**files, "results/bert_predictions.csv": STRONG_FILE})
    assert (found["0.9233"], found["0.9012"]) == ("verified", "unchecked")


@pytest.mark.parametrize(("logged", "verdict"), [("0.9012", "unchecked"), ("0.9233", "mismatch")])
def test_a_file_of_several_models_may_hold_other_rows_than_the_log_scored(project, logged, verdict):
    files = {
        "predictions.csv": table(y_true=TRUTH, random_forest=STRONG, svm=WEAK),
        "metrics.json": json.dumps({"random_forest": {"accuracy": float(logged)}}),
        "README.md": results("Random Forest | 0.9012 | 0.8738", "SVM | 0.8233 | 0.7196"),
    }
    assert verdicts(project, files)["0.9012"] == verdict


def test_a_word_in_ly_after_a_metric_narrows_it(project):
    report = "| Model | Accuracy daily (%) |\n|---|---|\n| SVM | 90.12 |\n"
    found = verdicts(project, {"svm_predictions.csv": STRONG_FILE, "README.md": report})
    assert found == {"90.12": "unchecked"}


def test_a_lone_baseline_is_not_the_model_that_the_report_is_about(project):
    found = verdicts(project, {"baseline_predictions.csv": WEAK_FILE, "README.md": WRONG})
    assert set(found.values()) == {"unchecked"}


def test_a_rival_that_matches_one_of_many_models_once_is_not_accused(project):
    columns = {f"pred_{name}": WEAK[cut:] + WEAK[:cut] for cut, name in enumerate("abc")}
    files = {
        "predictions.csv": table(y_true=TRUTH, pred_equal=STRONG, **columns),
        "README.md": results("DeepRival | 0.9233 | 0.8511", "OtherRival | 0.7514 | 0.7016"),
    }
    assert "mismatch" not in verdicts(project, files).values()
