"""Claims against logs. Each expected value stands in the test's own log."""

import json
import random

import pytest

from tests.support import confusion_table

MODELS = """
    model,accuracy,f1_macro,f1_macro_std
    RandomForest,0.9112,0.8834,0.0121
    Linear SVM,0.8741,0.8012,0.0230
    Linear SVM + bigrams,0.8950,0.8471,0.0180
"""
HISTORY = """
    epoch,accuracy,loss,val_accuracy,val_loss
    0,0.6120,0.9511,0.7033,0.8120
    1,0.8214,0.5102,0.8412,0.4409
    2,0.9127,0.3305,0.8891,0.3517
    3,0.9533,0.2210,0.8760,0.3822
"""


@pytest.fixture
def audit(project):
    def run(report, logs, more=""):
        for name, content in logs.items():
            project.write(name, json.dumps(content) if isinstance(content, dict) else content)
        project.write("report.md", report)
        project.manifest(f"reports: [report.md]\nlogs: {json.dumps(list(logs))}\n{more}")
        return project.check()

    return run


def outcomes(result):
    """Each number's verdict, or the rule that questions it."""
    rules = ("differs-from-log", "not-test-set")
    flagged = {
        claim: finding["rule"]
        for rule in reversed(rules)
        for finding in result["findings"]
        if finding["rule"] == rule
        for claim in finding["claims"]
    }
    return {c["text"]: flagged.get(c["id"], c["verdict"]) for c in result["claims"]}


def test_agreement_is_logged_and_names_its_evidence(audit):
    result = audit("The test F1 is 80.1%.", {"results/metrics.json": {"test": {"f1": 0.8012}}})
    (claim,) = result["claims"]
    assert (claim["verdict"], claim["recomputed"]) == ("logged", None)
    assert claim["evidence"] == {"kind": "log", "path": "results/metrics.json", "key": "test.f1"}
    assert result["summary"]["claims"]["logged"] == 1


@pytest.mark.parametrize(
    ("report", "expected"),
    [
        ("RF has an accuracy of 0.911.", "logged"),
        ("The random forest has a macro-F1 of 88.3%.", "logged"),
        ("Linear SVM + bigrams has an accuracy of 0.895.", "logged"),
        ("The random forest has an accuracy of 0.93.", "differs-from-log"),
        ("XGBoost has an accuracy of 0.93.\n\nRF has an accuracy of 0.911.", "unchecked"),
        ("The random forest has a recall of 0.911.", "unchecked"),
        ("Smith et al. [3] report an accuracy of 0.93.", "unchecked"),
        ("The random forest has an accuracy above 0.95.", "unchecked"),
        ("The random forest has an accuracy above 0.90.", "logged"),
    ],
)
def test_names_decide_before_values(audit, report, expected):
    assert next(iter(outcomes(audit(report, {"models.csv": MODELS})).values())) == expected


def test_swapped_rows_differ(audit):
    report = "| Model | Accuracy |\n|-|-|\n| Random forest | 0.874 |\n| Linear SVM | 0.911 |\n"
    assert set(outcomes(audit(report, {"models.csv": MODELS})).values()) == {"differs-from-log"}


def test_a_spread_is_logged_beside_its_mean(audit):
    result = audit("RF has a macro-F1 of 0.883 ± 0.012.", {"models.csv": MODELS})
    assert outcomes(result) == {"0.883": "logged", "0.012": "logged"}


@pytest.mark.parametrize("key", ["f1_std", "f1_threshold", "f1_ci_low", "latency"])
def test_a_neighbour_of_the_score_is_not_the_score(audit, key):
    result = audit("The F1 is 0.412.", {"metrics.json": {"f1": 0.8012, key: 0.412}})
    assert outcomes(result) == {"0.412": "differs-from-log"}


def test_a_folder_names_the_model(audit):
    logs = {"svm/metrics.json": {"accuracy": 0.8741}, "xgboost/metrics.json": {"accuracy": 0.9112}}
    report = "The SVM has an accuracy of 0.874, and XGBoost has an accuracy of 0.925."
    result = audit(report, logs)
    assert outcomes(result) == {"0.874": "logged", "0.925": "differs-from-log"}
    assert result["claims"][1]["evidence"]["path"] == "xgboost/metrics.json"


def test_rows_that_an_unnamed_log_does_not_hold_are_left_alone(audit):
    report = "| Model | Accuracy |\n|-|-|\n| SVM | 0.874 |\n| XGBoost | 0.911 |\n"
    result = audit(report, {"metrics.json": {"accuracy": 0.9112}})
    assert outcomes(result) == {"0.874": "unchecked", "0.911": "logged"}


def test_a_log_that_matches_no_row_is_held_against_the_nearest(audit):
    report = "| Model | Accuracy |\n|-|-|\n| SVM | 0.774 |\n| XGBoost | 0.931 |\n"
    result = audit(report, {"metrics.json": {"accuracy": 0.9112}})
    assert outcomes(result) == {"0.774": "unchecked", "0.931": "differs-from-log"}


def test_a_coarser_log_allows_a_finer_claim(audit):
    result = audit("The F1 is 0.874, and recall is 0.934.", {"m.json": {"f1": 0.87, "recall": 0.9}})
    assert outcomes(result) == {"0.874": "logged", "0.934": "differs-from-log"}


def test_a_mean_of_folds(audit):
    log = "fold,accuracy\n1,0.80\n2,0.85\n3,0.93\n"
    result = audit("The cross-validated accuracy is 0.860.", {"folds.csv": log})
    assert outcomes(result) == {"0.860": "logged"}


def test_each_epoch_of_a_table_is_held_against_its_own(audit):
    report = """
        | Epoch | Training loss | Validation accuracy |
        |-|-|-|
        | 1 | 0.951 | 70.3% |
        | 2 | 0.510 | 86.2% |
        | 3 | 0.331 | 88.9% |
        | 4 | 0.221 | 87.6% |
        | 9 | 0.101 | 90.1% |
    """
    found = outcomes(audit(report, {"history.csv": HISTORY}))
    assert found.pop("86.2%") == "differs-from-log"
    assert (found.pop("0.101"), found.pop("90.1%")) == ("unchecked", "unchecked")
    assert list(found.values()) == ["logged"] * 7


@pytest.mark.parametrize(
    ("report", "expected"),
    [
        ("The validation accuracy is 88.9%.", "logged"),
        ("The validation accuracy is 87.6%.", "logged"),
        ("The validation accuracy is 95.3%.", "differs-from-log"),
        ("The test accuracy is 88.9%.", "not-test-set"),
        ("The test accuracy is 86.0%.", "unchecked"),
    ],
)
def test_splits_of_a_history(audit, report, expected):
    result = audit(report, {"history.csv": HISTORY})
    (claim,) = result["claims"]
    is_validation = claim["doubt"] == "validation-figure"
    assert (claim["verdict"] == "logged") == (expected == "logged")
    assert is_validation == (expected == "not-test-set")
    assert expected == "logged" or list(outcomes(result).values()) == [expected]


def test_the_manifest_says_what_a_log_is_of(project):
    project.write("history.csv", HISTORY)
    project.manifest("""
        logs: [{file: history.csv, split: test, model: CNN}]
        claims: [{metric: accuracy, split: test, model: CNN, value: 88.9%}]
    """)
    assert outcomes(project.check()) == {"88.9%": "logged"}


def test_neighbours_settle_the_run(audit):
    """Of 60 runs, some match any two digits. The others of the list show which run is meant."""
    rows = [
        f"{run},{0.6 + run / 200:.4f},{0.5 + run / 173:.4f},{0.4 + run / 151:.4f}"
        for run in range(60)
    ]
    log = "\n".join(["run,accuracy,precision,recall", *rows])
    report = "The precision is 0.6156, the recall is 0.5325 and the accuracy is {}."  # run 20
    assert outcomes(audit(report.format("0.70"), {"runs.csv": log}))["0.70"] == "logged"
    assert outcomes(audit(report.format("0.75"), {"runs.csv": log}))["0.75"] == "differs-from-log"


@pytest.mark.parametrize(("stated", "verdict"), [("0.75", "verified"), ("0.912", "mismatch")])
def test_predictions_decide_and_a_log_explains(audit, project, stated, verdict):
    project.write("test.csv", "y_true,y_pred\n1,1\n1,0\n0,0\n0,0\n")
    more = "task: binary\npredictions: [{file: test.csv}]"
    report = f"The accuracy is {stated}, and the loss is 0.412."
    result = audit(report, {"metrics.json": {"accuracy": 0.912, "loss": 0.412}}, more)
    accuracy, loss = result["claims"]
    assert (accuracy["verdict"], accuracy["evidence"]["kind"]) == (verdict, "predictions")
    assert ("logged" in accuracy["causes"]) == (verdict == "mismatch")
    assert loss["verdict"] == "logged"


def test_no_file_is_its_own_evidence(project):
    project.write("models.csv", MODELS)
    project.manifest("reports: [models.csv]\nlogs: [models.csv]")
    assert {claim["verdict"] for claim in project.check()["claims"]} == {"unchecked"}


def test_a_log_that_cannot_be_read_is_named_and_skipped(audit):
    logs = {"broken.json": '{"f1": 0.', "metrics.json": {"f1": 0.8012}}
    result = audit("The F1 is 0.801.", logs)
    assert outcomes(result) == {"0.801": "logged"}
    assert any("skipped the log broken.json" in notice for notice in result["notices"])


@pytest.mark.parametrize("seed", range(8))
def test_only_the_changed_cell_differs(audit, seed):
    draw = random.Random(seed)
    models = draw.sample(["SVM", "XGBoost", "TinyNet", "WideNet-2", "Naive Bayes"], 4)
    values = iter(draw.sample(range(500, 990, 19), 12))
    scores = {model: [next(values) / 1000 for _ in range(3)] for model in models}
    keys = ("accuracy", "roc_auc", "mcc")
    log = {model.lower(): dict(zip(keys, row, strict=True)) for model, row in scores.items()}
    changed = scores[draw.choice(models)]
    changed[column := draw.randrange(3)] += 0.009
    rows = [f"| {model} | {' | '.join(f'{x:.3f}' for x in row)} |" for model, row in scores.items()]
    report = "\n".join(["| Model | Accuracy | ROC-AUC | MCC |", "|-|-|-|-|", *rows])
    found = outcomes(audit(report, {"metrics.json": log}))
    assert found.pop(f"{changed[column]:.3f}") == "differs-from-log"
    assert list(found.values()) == ["logged"] * 11


def test_logged_appears_in_every_output(audit, project):
    audit("The test F1 is 0.801, and recall is 0.95.", {"m.json": {"f1": 0.8012, "recall": 0.77}})
    assert "2 claims: 1 logged, 1 unchecked." in project.run("check").stdout
    assert "0.80120 in m.json, f1" in project.run("check", "-v").stdout
    (run,) = json.loads(project.run("check", "--format", "sarif").stdout)["runs"]
    assert run["properties"]["claims"]["logged"] == 1
    (result,) = (result for result in run["results"] if result["ruleId"] == "differs-from-log")
    assert result["properties"]["claims"][0]["evidence"]["key"] == "recall"
    project.run("review", ".", "--output", "out")
    page = (project.folder / "out/index.html").read_text(encoding="utf-8")
    assert "<dt>Logged</dt><dd>0.80120 in m.json (f1)</dd>" in page


def test_a_short_value_among_long_ones_is_exact(audit):
    log = {"metrics.json": {"accuracy": 0.96, "f1": 0.912345, "recall": 0.887654}}
    assert outcomes(audit("The accuracy is 95.8%.", log)) == {"95.8%": "differs-from-log"}
    log = {"metrics.json": {"accuracy": 0.96, "f1": 0.91, "recall": 0.89}}
    assert outcomes(audit("The accuracy is 95.8%.", log)) == {"95.8%": "logged"}


def test_a_row_is_held_to_its_own_epoch(audit):
    table = "| Epoch | Val loss |\n|-|-|\n| 1 | 0.8120 |\n| 2 | 0.3822 |\n| 3 | 0.3517 |"
    assert outcomes(audit(table, {"history.csv": HISTORY})) == {
        "0.8120": "logged",
        "0.3822": "differs-from-log",
        "0.3517": "logged",
    }


def test_initial_and_final_are_the_ends_of_a_history(audit):
    table = "| | Initial | Final |\n|-|-|-|\n| Val loss | 0.7810 | 0.3822 |"
    result = audit(table, {"history.csv": HISTORY})
    assert outcomes(result) == {"0.7810": "differs-from-log", "0.3822": "logged"}
    assert any("0.8120 in history.csv" in finding["message"] for finding in result["findings"])


def test_files_of_metrics_are_not_taken_for_answers_by_id(project):
    for folder, seconds in (("a", 1.5), ("b", 2.5)):
        log = {"test_auc": 0.902, "test_accuracy": 0.8475, "time": seconds, "n_test": 400}
        project.write(f"results/{folder}/test_metrics.json", json.dumps(log))
    project.write("README.md", "The test accuracy is 84.75%.")
    assert outcomes(project.check()) == {"84.75%": "logged"}


def test_each_report_is_held_against_the_logs_in_its_own_folder(project):
    draw = random.Random(0)
    tasks = "algebra anatomy botany chemistry ethics geology history law logic music art film"
    tasks = tasks.split()
    for model in ("alpha", "beta", "gamma", "delta", "omega"):
        scores = {task: {"acc,none": round(draw.uniform(0.6, 0.7), 6)} for task in tasks}
        project.write(f"{model}/results.json", json.dumps({"results": scores, "versions": {}}))
        rows = [f"| {task} | {score['acc,none']:.2f} |" for task, score in scores.items()]
        rows[0] = "| algebra | 0.75 |" if model == "beta" else rows[0]
        project.write(f"{model}/README.md", "\n".join(["| Task | Accuracy |", "|-|-|", *rows]))
    claims = project.check()["claims"]
    assert [claim["text"] for claim in claims if claim["verdict"] != "logged"] == ["0.75"]
    assert len(claims) == 60
    for claim in claims:
        assert claim["evidence"]["path"].split("/")[0] == claim["location"]["path"].split("/")[0]


def test_a_log_that_counts_epochs_from_0_may_be_quoted_either_way(audit):
    report = "- Epoch 2: validation accuracy 88.91%\n- Epoch 2: validation loss 0.4409"
    assert set(outcomes(audit(report, {"history.csv": HISTORY})).values()) == {"logged"}


def test_a_metric_that_we_do_not_know_is_found_under_a_shorter_key(audit):
    table = "| Metric | Test |\n|-|-|\n| AUC | 0.6764 |\n| Gini coefficient | 0.3387 |"
    result = audit(table, {"metrics.json": {"test_auc": 0.67641, "test_gini": 0.35282}})
    assert outcomes(result) == {"0.6764": "logged", "0.3387": "differs-from-log"}


@pytest.mark.parametrize(
    ("report", "name", "log"),
    [
        ("# The CNN\n\nThe recall is 0.8423.", "xgb_metrics.json", {"recall": 0.81}),
        ("The macro-F1 is 0.8423.", "f1_per_class.json", {"on": {"f1": 0.81}, "up": {"f1": 0.2}}),
    ],
)
def test_a_log_of_another_model_or_of_one_class_tells_nothing(audit, report, name, log):
    report += "\n\nThe loss is 0.3127."
    found = outcomes(audit(report, {name: log, "metrics.json": {"loss": 0.3127}}))
    assert found == {"0.8423": "unchecked", "0.3127": "logged"}


@pytest.mark.parametrize(("logged", "verdict"), [("0.571429", "mismatch"), ("0.6124", "unchecked")])
def test_a_log_that_holds_the_recomputed_value_settles_a_doubt(audit, project, logged, verdict):
    project.write("test.csv", confusion_table())  # the precision is 40 / 70
    log = {"models.csv": f"model,precision\nSVM,{logged}\nKNN,0.4012"}
    more = "task: binary\nthreshold: 0.5\npredictions: [{file: test.csv, model: Final}]"
    table = "| Model | Precision |\n|-|-|\n| SVM | 0.548 |\n| KNN | 0.401 |"
    assert [claim["verdict"] for claim in audit(table, log, more)["claims"]] == [verdict, "logged"]


def test_the_title_gives_the_metric_of_columns_that_are_data_sets(audit):
    rows = [f"{name},0.3956,0.137,724,0.046" for name in ("fleurs", "vaani")]
    log = {"results.csv": "\n".join(["dataset,wer,cer,samples,rtf", *rows])}
    report = "## WER (%)\n\n| Model | FLEURS | Vaani |\n|-|-|-|\n| Ours | 37.98 | 37.97 |"
    assert set(outcomes(audit(report, log)).values()) == {"differs-from-log"}


def test_a_logged_fraction_is_never_shown_as_a_hundredth_of_itself(audit):
    result = audit("The precision is 0.0260.", {"metrics.json": {"precision": 0.9245}})
    (message,) = (one["message"] for one in result["findings"] if one["rule"] == "differs-from-log")
    assert "but 0.9245 in" in message


def test_a_key_may_spell_out_its_cut_off(audit):
    result = audit("The HR@10 is 0.7057.", {"metrics.json": {"test_HR_at_10": 0.70571}})
    assert outcomes(result) == {"0.7057": "logged"}


@pytest.mark.parametrize(
    "report",
    [
        "**88.0% test accuracy · 0.877 macro F1 · 11 classes · 28,388 training examples**",
        "EfficientNet achieves state-of-the-art results, with a macro F1 of 0.877.",
        "The macro F1 is 0.877. The spread of the F1 is wide ($\\pm 0.35$).",
    ],
)
def test_words_nearby_do_not_set_a_headline_aside(audit, report):
    found = outcomes(
        audit(report, {"metrics.json": {"test": {"accuracy": 0.88, "macro_f1": 0.877}}})
    )
    assert found["0.877"] == "logged"
    assert "differs-from-log" not in found.values()
