"""What `save` wrote is found with no manifest, and counts as declared."""

import shutil

import numpy as np
import pytest
from sklearn import metrics as sk

from metricaudit import save
from tests.support import table

RANDOM = np.random.default_rng(0)
KIND = RANDOM.integers(0, 3, 200)
SHARES = RANDOM.dirichlet([1, 1, 1], 200) / 2 + np.eye(3)[KIND] / 4 + 1 / 12
TRUTH, SCORE = (KIND == 2).astype(int), SHARES[:, 2]
AMOUNT = RANDOM.normal(size=200)
FLAGS = RANDOM.random((200, 3)) < 0.4
PETS = ["dog", "NA", "cat"]
pytestmark = pytest.mark.usefixtures("project")


def save_right(model, right, **names):
    """Of 1,000 answers, so many are right."""
    truth = np.arange(1000) % 3
    return save(model, truth, (truth + (np.arange(1000) >= right)) % 3, **names)


def verdicts(project, text, *arguments):
    project.write("report.md", text)
    return [claim["verdict"] for claim in project.check(*arguments)["claims"]]


@pytest.mark.parametrize(
    ("arguments", "words", "value"),
    [
        ({"y_true": TRUTH, "y_score": SCORE}, "ROC-AUC", sk.roc_auc_score(TRUTH, SCORE)),
        (
            {"y_true": TRUTH, "y_pred": SCORE > 0.4, "classes": ["ham", "spam"]},
            "recall",
            sk.recall_score(TRUTH, SCORE > 0.4),
        ),
        ({"y_true": KIND, "y_score": SHARES}, "log loss", sk.log_loss(KIND, SHARES)),
        (
            {"y_true": np.array(PETS)[KIND], "y_score": SHARES, "classes": PETS},
            "recall for dog",
            sk.recall_score(KIND == 0, SHARES.argmax(1) == 0),
        ),
        (
            {"y_true": KIND, "y_score": np.log(SHARES) + 3, "classes": dict(enumerate(PETS))},
            "recall for cat",
            sk.recall_score(KIND == 2, SHARES.argmax(1) == 2),
        ),
        ({"y_true": AMOUNT, "y_pred": AMOUNT / 2}, "MAE", np.abs(AMOUNT / 2).mean()),
        (
            {"y_true": FLAGS, "y_pred": FLAGS | FLAGS[::-1]},
            "micro F1",
            sk.f1_score(FLAGS, FLAGS | FLAGS[::-1], average="micro"),
        ),
    ],
)
def test_a_lone_wrong_number_is_an_error_before_and_after_init(project, arguments, words, value):
    save("Zeta/2 {run}", **arguments)
    for _ in range(2):
        assert verdicts(project, f"The {words} is {value:.3f}.") == ["verified"]
        assert verdicts(project, f"The {words} is {value - 0.0123:.3f}.") == ["mismatch"]
        project.run("init", "--no-input")
    assert "unsure" not in (project.folder / "metricaudit.yaml").read_text()


def test_models_data_sets_splits_and_runs_keep_their_names(project):
    for run, more in enumerate((-10, 0, 10)):
        save_right("Zeta-B", 900 + more, evaluation="Pets 2", run=run)
        save_right("Eta", 800 + more, evaluation="Pets 2", run=run)
    save_right("Zeta-B", 700, evaluation="Birds")
    save_right("Zeta-B", 750, evaluation="Birds", split="val")
    save_right("Eta", 600, evaluation="Birds")
    text = (
        "Accuracy (%):\n\n| Model | Pets 2 | Birds |\n|-|-|-|\n| Zeta-B | 90.0 ± 1.0 | {} |\n"
        "| Eta | 80.0 ± 1.0 | {} |\n\nOn Birds, Zeta-B has a validation accuracy of 75.0%.\n"
    )
    assert verdicts(project, text.format("70.0", "60.0")) == ["verified"] * 7
    assert verdicts(project, text.format("60.0", "70.0")).count("mismatch") == 2


def test_the_drafted_manifest_takes_a_run_that_is_saved_later(project):
    save_right("Zeta", 900, run=1)
    project.write("report.md", "The mean accuracy is 0.850.")
    project.run("init", "--no-input")
    save_right("Zeta", 800, run=2)
    assert [claim["verdict"] for claim in project.check()["claims"]] == ["verified"]


def test_other_files_and_copies_are_left_out_and_named(project):
    shutil.copy(save_right("Zeta", 500), "old.csv")
    save_right("Zeta", 900)
    project.write("test_predictions.csv", table(y_true=[0, 1, 2] * 9, y_pred=[0, 1, 1] * 9))
    assert verdicts(project, "Zeta has an accuracy of 0.900.") == ["verified"]
    notices = " ".join(project.check()["notices"])
    assert "left out old.csv" in notices
    assert "left out test_predictions.csv" in notices


def test_a_folder_that_is_named_on_the_command_line(project):
    save_right("Zeta", 900, folder="out")
    save_right("Zeta", 500)
    arguments = ("report.md", "--predictions", "out")
    assert verdicts(project, "Zeta has an accuracy of 0.900.", *arguments) == ["verified"]


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_a_file_that_a_spreadsheet_saved_again(project, newline):
    path = save_right("Zeta", 900)
    first, rest = path.read_text().split("\n", 1)
    path.write_text(f"{first},\n{rest}", encoding="utf-8-sig", newline=newline)
    assert verdicts(project, "Zeta has an accuracy of 0.870.") == ["mismatch"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("version=1", "version=2", "a newer metricaudit"), ("model=", "mode=", "is damaged")],
)
def test_a_first_line_that_cannot_be_read_is_an_error(project, old, new, message):
    path = save_right("Zeta", 900)
    path.write_text(path.read_text().replace(old, new))
    result = project.run("check")
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_two_tasks_under_one_name_are_an_error(project):
    save("Zeta", TRUTH, y_score=SCORE)
    save("Eta", AMOUNT, AMOUNT / 2)
    assert "Name each data set with `evaluation=`" in project.run("check").stderr
