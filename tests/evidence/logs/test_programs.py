import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.evidence.logs.read import read_logs, skipped_runs

SAMPLES = Path(__file__).parent / "samples"
YOLO = (
    "  epoch,  train/box_loss,  metrics/mAP50-95(B),  metrics/mAP50-95(M),  val/box_loss,  lr/pg0\n"
    "      1,            0.90,                  0.5,                  0.4,           0.8,    0.01\n"
    "      2,            0.70,                  0.3,                  0.2,           0.9,    0.01\n"
)


def facts(log):
    return [(*entry.names, entry.value, entry.split, entry.epoch) for entry in log.entries]


def trainer_state(*records, **fields):
    evaluated = {"epoch": 1.0, "step": 9, "eval_loss": 0.4, "eval_samples_per_second": 7.5}
    history = [{"epoch": 0.5, "step": 5, "loss": 0.7, "learning_rate": 0.1}, evaluated, *records]
    return {"global_step": 9, "max_steps": 18, "log_history": history, **fields}


def test_trainer_state(read):
    closing_record = {"epoch": 1.0, "step": 9, "train_loss": 0.8, "train_runtime": 3.5}
    log = read("trainer_state.json", trainer_state(closing_record, best_metric=0.4))
    assert facts(log) == [
        ("loss", 0.7, "train", 0.5),
        ("eval_loss", 0.4, None, 1),
        ("train_loss", 0.8, "train", None),
        ("best", "eval_loss", 0.4, None, None),
    ]
    assert log.is_complete


def test_a_checkpoint_is_mid_way(read, tmp_path):
    (tmp_path / "config.json").write_text('{"_name_or_path": "t5-small"}')
    log = read("trainer_state.json", trainer_state())
    assert (log.is_complete, log.names) == (False, ("t5-small",))


def test_trainer_results(read):
    results = {"epoch": 3.0, "eval_f1": 0.5, "predict_f1": 0.4, "eval_samples_per_second": 7.5}
    assert facts(read("all_results.json", results)) == [
        ("eval_f1", 0.5, None, None),
        ("predict_f1", 0.4, "test", None),
    ]


def test_ultralytics(read):
    log = read("results.csv", YOLO)
    assert facts(log)[:5] == [
        ("box_loss", 0.9, "train", 1),
        ("mAP50-95", 0.5, "validation", 1),
        ("mask", "mAP50-95", 0.4, "validation", 1),
        ("box_loss", 0.8, "validation", 1),
        ("box_loss", 0.7, "train", 2),
    ]
    assert (log.first_epoch, log.is_revalidated) == (1, True)


@pytest.mark.parametrize(
    ("epochs", "patience", "is_complete"),
    [(2, 9, True), (3, 9, False), (9, 1, True), (9, 0, False)],
)
def test_ultralytics_settings(read, tmp_path, epochs, patience, is_complete):
    settings = f"model: yolov8n.pt\nname: train2\nepochs: {epochs}\npatience: {patience}\n"
    (tmp_path / "args.yaml").write_text(settings)
    log = read("results.csv", YOLO)
    assert (log.names, log.is_complete) == (("yolov8n",), is_complete)


def test_yolov5(read):
    log = read("results.csv", "epoch,train/obj_loss,metrics/mAP_0.5:0.95\n0,0.1,0.3\n")
    assert (log.first_epoch, log.entries[1].names) == (0, ("mAP50-95",))


def test_lightning(read):
    table = "epoch,step,train_loss_epoch,train_loss_step\n0,49,,0.9\n0,60,0.7,\n"
    log = read("version_0/metrics.csv", table)
    assert facts(log) == [("train_loss", 0.9, None, None), ("train_loss", 0.7, None, 0)]
    assert (log.format, log.first_epoch) == ("Lightning", 0)


def test_keras():
    [log] = read_logs(Source.at(SAMPLES / "keras.log"))
    assert [fact for fact in facts(log) if "accuracy" in fact[0]] == [
        ("accuracy", 0.5, "train", 0),
        ("accuracy", 0.5, "train", 1),
        ("val_accuracy", pytest.approx(0.3), "validation", 1),
        ("accuracy", 0.5, "train", 2),
    ]
    assert (log.format, log.first_epoch) == ("Keras", 0)


def test_lm_eval():
    [log] = read_logs(Source.at(SAMPLES / "lm_eval.json"))
    assert [(*entry.names, round(entry.value, 3), entry.shots) for entry in log.entries] == [
        ("toy_sums", "acc", 0.5, 2),
        ("toy_sums", "acc", "stderr", 0.189, 2),
        ("toy_sums", "acc_norm", 0.5, 2),
        ("toy_sums", "acc_norm", "stderr", 0.189, 2),
    ]
    assert (log.names, log.is_complete) == (("acme/tiny",), True)


def test_lm_eval_with_a_limit_and_a_filter(read):
    tree = json.loads((SAMPLES / "lm_eval.json").read_text())
    tree["config"]["limit"] = 4
    tree["results"] = {"gsm8k": {"exact_match,strict-match": 0.5, "exact_match_stderr,x": "N/A"}}
    log = read("renamed.json", tree)
    assert [entry.names for entry in log.entries] == [("gsm8k", "strict-match", "exact_match")]
    assert not log.is_complete


def test_wandb(tmp_path):
    store = shutil.copytree(SAMPLES / "wandb", tmp_path / "wandb")
    shutil.copytree(store / "offline-run-1", store / "latest-run")
    [log] = read_logs(Source.at(store))
    values = {entry.key: entry.value for entry in log.entries}
    assert values == {"epoch": 2, "val/accuracy": 0.8563, "loss": 1 / 3, "test.f1": 0.81}
    assert (log.names, log.is_complete, log.is_summary) == (("resnet18",), True, True)


@pytest.fixture(params=["mlruns", "mlflow.db", "mlflow.db with a write-ahead log"])
def mlflow(request, tmp_path):
    """The name of a store in the folder `project`."""
    folder, name = tmp_path / "project", request.param.split()[0]
    shutil.copytree(SAMPLES / "mlruns", folder / "mlruns")
    with closing(sqlite3.connect(folder / "mlflow.db")) as database:
        if name != request.param:
            database.execute("PRAGMA journal_mode=WAL")
        database.executescript((SAMPLES / "mlflow.sql").read_text())
    return name


@pytest.mark.parametrize("is_zipped", [False, True])
def test_mlflow(mlflow, tmp_path, is_zipped):
    folder = Source.at(tmp_path / "project")
    if is_zipped:
        folder = Source.at(
            shutil.make_archive(tmp_path / "handed-in", "zip", folder.path)
        ).unzipped()
    before = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}
    logs = {log.names: log for log in read_logs(folder.child(mlflow))}
    assert {names: log.is_complete for names, log in logs.items()} == {
        ("forest", "RandomForest"): True,
        ("crashed",): False,
    }
    assert facts(logs["forest", "RandomForest"]) == [
        ("test_f1", 0.8125, None, None),
        ("val/loss", 0.9, None, 0),
        ("val/loss", 0.6, None, 1),
        ("val/loss", 0.4, None, 2),
    ]
    assert {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")} == before


def test_a_broken_run_leaves_the_others(tmp_path):
    store = Source.at(shutil.copytree(SAMPLES / "mlruns", tmp_path / "mlruns"))
    assert len(read_logs(store)) == 2
    (store.path / "1/c7cd07c2/metrics/test_f1").write_text("garbled")
    assert [log.names[0] for log in read_logs(store)] == ["forest"]
    assert [run.path.name for run in skipped_runs(store)] == ["c7cd07c2"]


def test_too_many_runs_are_named(mlflow, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LOGS", 1)
    store = Source.at(tmp_path / "project" / mlflow)
    assert len(read_logs(store)) == 1
    assert "limit" in skipped_runs(store)[store]


def test_another_database_is_refused(read):
    with pytest.raises(AuditError, match="not a readable MLflow database"):
        read("mlflow.db", "not a database")
