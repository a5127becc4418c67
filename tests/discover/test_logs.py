import shutil

import pytest

from metricaudit.core import limits
from metricaudit.core.source import Source
from metricaudit.discover.logs import find_logs
from metricaudit.discover.project_files import list_project, relative_name
from tests.support import REPOSITORY

SAMPLES = REPOSITORY / "tests/evidence/logs/samples"
SCORES = '{"f1": 0.5}'


@pytest.fixture
def search(tmp_path):
    def search(files, taken=(), is_zipped=False):
        for name, content in files.items():
            path = tmp_path / "project" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content)
        folder = Source.at(tmp_path / "project")
        if is_zipped:
            folder = Source.at(shutil.make_archive(tmp_path / "p", "zip", folder.path)).unzipped()
        logs, skipped = find_logs(folder, [folder.child(name) for name in taken])
        return [relative_name(log, folder) for log in logs], skipped

    return search


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("models/forest.json", SCORES),
        ("comparison.csv", "model,mean absolute error\nRidge,2.5\n"),
        ("metrics.json", '{"hit": 0.5}'),
        ("results/svm.yaml", "f1: 0.5"),
        ("eval_results.txt", "eval_loss = 0.5"),
        ("results/tests/svm.json", SCORES),
        ("arc.json", '{"results": {"arc": {"mc1": 0.5}}, "versions": {}}'),
    ],
)
def test_a_log_is_found(search, name, content):
    assert search({name: content}) == ([name], {})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("data/houses.csv", "rooms,price\n3,2.5\n"),
        ("data/sensors.csv", "acc_x,acc_y\n" + "0.1,0.2\n" * 3000),
        ("results.csv", "y_true,y_pred,loss\n" + "1,0,0.5\n" * 9),
        ("results/dice.json", "[" + ",".join(['{"image": "a", "dice": 0.5}'] * 9) + "]"),
        ("config.json", '{"loss_weight": 0.5}'),
        ("configs/base.json", '{"loss_weight": 0.5}'),
        ("train.yaml", "loss_weight: 0.5"),
        ("results/best_params.json", '{"loss_weight": 0.5}'),
        ("trainer.json", '{"precision": 16}'),
        ("package.json", "{broken"),
        ("tests/metrics.json", SCORES),
        ("node_modules/x/metrics.json", SCORES),
        ("results.db", "not MLflow's"),
        ("mlruns/0/meta.yaml", "name: Default"),
    ],
)
def test_other_files_draw_no_message(search, name, content):
    assert search({name: content}) == ([], {})


def test_what_is_taken_is_left_out(search):
    assert search({"a.json": SCORES, "b.json": SCORES}, taken=["a.json"]) == (["b.json"], {})


@pytest.mark.parametrize(
    "content", ["", '{"f1": 0.', "version https://git-lfs.github.com/spec/v1\n"]
)
def test_an_unreadable_log_is_named(search, content):
    logs, skipped = search({"results/metrics.json": content})
    assert (logs, list(skipped)) == ([], ["results/metrics.json"])
    assert skipped["results/metrics.json"].startswith("cannot be read: ")


@pytest.mark.parametrize("is_zipped", [False, True])
def test_a_store_is_one_source(search, tmp_path, is_zipped):
    for sample, name in ("mlruns", "mlruns"), ("mlruns", "tracking"), ("wandb", "src/wandb"):
        shutil.copytree(SAMPLES / sample, tmp_path / "project" / name)
    assert search({}, is_zipped=is_zipped) == (["mlruns", "src/wandb", "tracking/1"], {})


def test_only_the_fullest_history_of_a_run_is_taken(search):
    folders = ["a", "a/checkpoint-5", "b/checkpoint-9", "b/checkpoint-10"]
    logs, _ = search({f"{folder}/trainer_state.json": SCORES for folder in folders})
    assert logs == ["a/trainer_state.json", "b/checkpoint-10/trainer_state.json"]


def test_a_data_set_does_not_use_up_the_search(search, monkeypatch):
    monkeypatch.setattr(limits, "LOG_SEARCH_FILES", 60)
    data = {f"data/{number}.json": "{}" for number in range(100)}
    assert search(data | {"z/z/svm.json": SCORES}) == (["z/z/svm.json"], {})


def test_likely_logs_come_first_and_the_rest_is_named(search, monkeypatch):
    monkeypatch.setattr(limits, "LOG_SEARCH_FILES", 3)
    data = {f"data/raw/{number}/item.json": "{}" for number in range(5)}
    assert search(data | {"z/z/z/metrics.json": SCORES}) == (
        ["z/z/z/metrics.json"],
        {"data/raw": "3 files are not searched for logs: the limit is 3 files"},
    )


def test_a_huge_project_loses_its_deepest_files(search, monkeypatch):
    monkeypatch.setattr(limits, "PROJECT_FILES", 2)
    data = {f"data/raw/{number}.png": "" for number in range(5)}
    logs, skipped = search(data | {"results/metrics.json": SCORES})
    assert (logs, list(skipped)) == (["results/metrics.json"], ["."])


def test_a_link_out_of_a_submission_is_not_followed(tmp_path):
    (tmp_path / "metrics.json").write_text(SCORES)
    shutil.copytree(SAMPLES / "mlruns", tmp_path / "mlruns")
    (tmp_path / "submission").mkdir()
    for name in "metrics.json", "mlruns":
        (tmp_path / "submission" / name).symlink_to(tmp_path / name)
    folder = Source.at(tmp_path / "submission", tmp_path / "submission")
    assert list_project(folder) == ([], [], False)
