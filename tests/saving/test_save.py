"""What `save` writes, and what it refuses."""

import csv
import json
import os

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import metricaudit
from metricaudit import save

pytestmark = pytest.mark.usefixtures("project")


class Tensor:
    """As in PyTorch, its values are out of reach until it is detached and on the CPU."""

    def __init__(self, values, needs=("detach", "cpu")):
        self._values, self._needs = values, set(needs)

    def detach(self):
        return Tensor(self._values, self._needs - {"detach"})

    def cpu(self):
        return Tensor(self._values, self._needs - {"cpu"})

    def numpy(self):
        assert not self._needs
        return np.array(self._values)


def columns(path):
    header, *rows = csv.reader(path.read_text(encoding="utf-8").splitlines()[1:])
    return dict(zip(header, map(list, zip(*rows, strict=True)), strict=True))


@pytest.mark.parametrize(
    "given",
    [
        [1, 0, 1],
        (True, False, True),
        iter([1, 0, 1]),
        np.float32([1, 0, 1]),
        np.array([[1], [0], [1]]),
        np.array([b"1", b"0", b"1"]),
        [[0, 1], [1, 0], [0, 1]],
        sparse.csr_matrix([[0, 1], [1, 0], [0, 1]]),
        pd.Series([1, 0, 1], index=[2, 0, 1]),
        pd.Series([1, 0, 1], dtype="Int64"),
        pd.Series([1, 0, 1], dtype="category"),
        pd.DataFrame({"label": [1, 0, 1]}),
        Tensor([1, 0, 1]),
        [Tensor(1), Tensor(0), Tensor(1)],
    ],
    ids=lambda given: type(given).__name__,
)
def test_values_are_taken_by_position_from_any_container(given):
    path = save("m", given, pd.Series([0, 0, 1], index=[1, 2, 0]), ids=["007", "7", "a,b"])
    assert columns(path) == {
        "id": ["007", "7", "a,b"],
        "y_true": ["1", "0", "1"],
        "y_pred": ["0", "0", "1"],
    }


@pytest.mark.parametrize("kind", [np.float16, np.float32, np.float64])
def test_scores_keep_every_digit(kind):
    scores = np.array([[1e-7, 1 - 1e-7], [1 / 3, 2 / 3]], kind)
    written = columns(save("m", [0, 1], y_score=scores))["y_score"]
    assert list(map(json.loads, written)) == scores.astype(float).tolist()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"y_pred": [0, 1]}, "y_true has 3 examples, but y_pred has 2"),
        ({"y_score": [[0.1, 0.9]] * 4}, "y_true has 3 examples, but y_score has 4"),
        ({"ids": [1]}, "but ids has 1"),
        ({"y_pred": None}, "no predictions"),
        ({"y_true": []}, "y_true is empty"),
        ({"y_pred": "011"}, "one value per example"),
        ({"y_pred": {0: 1, 1: 1, 2: 0}}, "one value per example"),
        ({"y_pred": [0, None, 1]}, r"y_pred\[1\] is missing"),
        ({"y_true": ["a", "b", np.nan]}, r"y_true\[2\] is missing"),
        ({"y_true": pd.Series(["a", None, "b"], dtype="string")}, r"y_true\[1\] is missing"),
        ({"y_pred": np.ma.array([0, 1, 1], mask=[1, 0, 0])}, r"y_pred\[0\] is missing"),
        ({"y_score": [0.1, np.inf, 0.3]}, r"y_score\[1\] is NaN or infinite"),
        ({"y_score": ["a", "b", "c"]}, "must hold numbers"),
        ({"y_pred": [[0, 1], [1], [0]]}, "Concatenate batches"),
        ({"y_score": np.ones((3, 2, 2))}, "has the shape"),
        ({"y_pred": ["cat", "dog", "dog"]}, "but y_pred holds `cat` and `dog`"),
        ({"y_true": [0, 1, 2], "y_score": [0.1, 0.2, 0.3]}, "one score per example, for 3"),
        ({"y_true": [0, 1, 2], "y_score": np.ones((3, 2))}, "2 columns, for 3 classes"),
        ({"y_true": [0.5, 1, 2], "y_score": [0.1, 0.2, 0.3]}, "regression"),
        ({"y_true": [[0.5, 1]] * 3}, "not all 0 or 1"),
        ({"y_true": [[1, 1]] * 3}, "multilabel"),
        ({"y_pred": [0.1, 0.2, 0.3], "y_score": [0.1, 0.2, 0.3]}, "y_pred holds scores"),
        ({"classes": ["a", "a"]}, "twice"),
        ({"classes": [1, 2]}, "`0`, which `classes` does not"),
        ({"split": "tset"}, "Did you mean `test`"),
        ({"model": object()}, "`model` must be a name"),
        ({"model": " "}, "`model` must be a name"),
    ],
)
def test_nonsense_is_refused_and_nothing_is_written(arguments, message):
    with pytest.raises(ValueError, match=message) as raised:
        save(**{"model": "m", "y_true": [0, 1, 1], "y_pred": [0, 1, 0], **arguments})
    assert isinstance(raised.value, metricaudit.AuditError)
    assert not os.listdir()


def test_names_stay_in_the_folder_and_apart(project):
    names = [
        "a/b",
        "a b",
        "a-b",
        "a--b",
        "A-b",
        "a.b",
        "..",
        "../a",
        "a\\b",
        "é",
        "e",
        "模型",
        "con",
    ]
    names += ["test", "run-1", "{run}", "*", "x" * 300, "x" * 301]
    keys = ("model", "run", "evaluation")
    calls = [{"model": "m", key: name} for key in keys for name in names]
    calls += [dict.fromkeys(keys, name) for name in names]
    paths = [save(y_true=[0, 1], y_pred=[0, 1], folder="out", **call) for call in calls]
    assert {path.resolve().parent for path in paths} == {project.folder.resolve() / "out"}
    assert len({name.casefold() for name in os.listdir("out")}) == len(calls)


def test_a_failed_write_leaves_the_earlier_file(monkeypatch):
    path = save("m", [0, 1], [0, 1])
    before = path.read_bytes()

    def full_disk(_):
        raise OSError("No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        save("m", [0, 1], [1, 1])
    assert (os.listdir("predictions"), path.read_bytes()) == ([path.name], before)
