import pytest
from sklearn.metrics import classification_report

from metricaudit.core.errors import AuditError
from metricaudit.evidence.logs.read import read_logs


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('{"test": {"f1": 0.80, "auc": NaN, "ok": true, "x": null, "y": 1e999}}', ["test|f1=0.80"]),
        ('{"epoch": 0, "loss": 0.9}\n{"epoch": 1, "loss": 0.5}\n', ["loss=0.9@0", "loss=0.5@1"]),
        ('{\n"f1": 0.1}{\n"f1": 0.2}', ["f1=0.1", "f1=0.2"]),
        ({"acc": "93.2%", "f1": "0.91 ± 0.02"}, ["acc=93.2", "f1=0.91", "f1|std=0.02"]),
        ([{"Model": "SVM", "fold": 2, "date": "2024-01-02", "f1": 0.5}], ["SVM|fold 2|f1=0.5"]),
        ([{"metric": "f1", "value": 0.5}], ["f1=0.5"]),
        ([{"epoch": 1, "lr": 0.1, "loss": 0.5}], ["lr=0.1@1", "loss=0.5@1"]),
        ([{"loss": 0.9}, {"loss": 0.5}], ["loss=0.9@1", "loss=0.5@2"]),
        ({"folds": [{"loss": 0.9}]}, ["folds|fold 1|loss=0.9"]),
        ({"epoch_3": {"loss": 0.5}}, ["loss=0.5@3"]),
        ({"model": "SVM", "test": {"f1": 0.5}}, ["SVM|test|f1=0.5"]),
        ({"params": {"loss_weight": 0.5}, "f1": 0.5}, ["f1=0.5"]),
        ({"params": {"small": {"f1": 0.5}}}, ["params|small|f1=0.5"]),
    ],
)
def test_records(numbers, content, expected):
    assert numbers("m.json", content) == expected


@pytest.mark.parametrize(
    ("others", "expected"),
    [
        ({"test": {"f1": 0.5}}, ["RF|test|f1=0.5"]),
        ({"all": {"forest": {"f1": 0.5}}}, ["all|forest|f1=0.5"]),
        ({"all": [{"model": "SVM", "f1": 0.5}]}, ["all|SVM|f1=0.5"]),
        ({"rf_f1": 0.5, "svm_f1": 0.4}, ["rf_f1=0.5", "svm_f1=0.4"]),
        ({"RF": {"f1": 0.5}, "SVM": {"f1": 0.4}}, ["RF|f1=0.5", "SVM|f1=0.4"]),
    ],
)
def test_the_best_model_does_not_name_its_rivals(numbers, others, expected):
    assert numbers("m.json", {"best_model": "RF", **others}) == expected


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ({"val_acc": [0.5, None, 0.7]}, ["val_acc=0.5@1", "val_acc=0.7@3"]),
        ({"epoch": [0, 5], "auc": [0.5, 0.7]}, ["auc=0.5@0", "auc=0.7@5"]),
        ({"cv_scores": [0.5, 0.7]}, ["fold 1|cv_scores=0.5", "fold 2|cv_scores=0.7"]),
        ({"cv": {"loss": [0.5]}}, ["cv|fold 1|loss=0.5"]),
        ({"fold_2": {"loss": [0.5]}}, ["fold_2|loss=0.5@1"]),
        ({"fit_time": [3], "test_r2": [0.5]}, ["fold 1|fit_time=3", "fold 1|test_r2=0.5"]),
        ({"auc": [0.5], "auc_mean": 0.5}, ["fold 1|auc=0.5", "auc_mean=0.5"]),
        ({"classes": ["cat", "dog"], "f1": [0.5, 0.7]}, ["cat|f1=0.5", "dog|f1=0.7"]),
        ({"precision": [0.5], "support": [9]}, ["class 0|precision=0.5"]),
        ({"model": ["A", "B"], "mae": [2, 3]}, ["A|mae=2", "B|mae=3"]),
        ({"auc_ci": [0.5, 0.7]}, ["auc_ci|low=0.5", "auc_ci|high=0.7"]),
        ({"confusion_matrix": [[1, 2], [3, 4]], "classes": [0, 1]}, []),
        ({"fpr": [0, 0.5, 1], "tpr": [0, 0.9, 1]}, []),
        ({"precision": [0.5, 1], "recall": [1, 0], "thresholds": [0.4]}, []),
        ({"pr_curve": {"precision": [0.5, 1]}}, []),
        ({"rows": [{"question": "why", "f1": 0.5}] * 9}, []),
    ],
)
def test_what_a_list_runs_over(numbers, content, expected):
    assert numbers("m.json", content) == expected


def test_a_history_beside_its_validation_is_training(read):
    log = read("m.json", {"history": {"accuracy": [0.9], "val_accuracy": [0.8]}, "accuracy": 0.7})
    assert [(entry.key, entry.split) for entry in log.entries] == [
        ("history.accuracy[0]", "train"),
        ("history.val_accuracy[0]", None),
        ("accuracy", None),
    ]


def test_a_percent_sign_is_remembered(read):
    entries = read("m.json", {"acc": "0.9%", "f1": 0.9}).entries
    assert [(entry.value, entry.is_percent) for entry in entries] == [(0.9, True), (0.9, False)]


def test_a_report_in_a_string(numbers):
    report = classification_report([0, 0, 1, 1], [0, 0, 0, 1]).strip()
    assert {"svm|1|recall=0.50", "svm|accuracy=0.75"} <= set(numbers("m.json", {"svm": report}))


def test_yaml_keeps_its_digits(numbers):
    assert numbers("m.yaml", "no:\n  f1: 0.80\n  auc: .nan\n") == ["no|f1=0.80"]


@pytest.mark.parametrize("content", ['{"f1": 0.5', "[" * 100_000])
def test_broken_json_is_refused(read, content):
    with pytest.raises(AuditError, match="not a readable JSON file"):
        read("m.json", content)


def test_a_file_is_read_again_only_when_it_changes(read):
    log = read("m.json", {"f1": 0.5})
    assert read_logs(log.source) == [log]
    assert read("m.json", {"f1": 0.25}).entries[0].value == 0.25
