import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from metricaudit.cli import init
from metricaudit.core.source import Source
from metricaudit.discover.draft import Draft, EntryDraft, EvaluationDraft
from metricaudit.discover.drafting.draft_project import draft_manifest
from metricaudit.discover.drafting.manifest_text import manifest_text as text_of
from metricaudit.manifest.load import load_manifest
from tests.discover.drafts import (
    BETTER,
    LABELS,
    SCORES,
    TRUTH,
    array_file,
    comments,
    drafted,
    manifest_text,
    recomputed,
)
from tests.support import table

PLAIN = table(y_true=TRUTH, y_pred=LABELS)
MAIL = {0: "ham", 1: "spam"}


def test_init_then_check(project):
    project.write("study/out.csv", PLAIN)
    project.write("study/report.md", "On the test set, accuracy is 0.75 and recall is 0.95.\n")
    result = project.run("init", "study")
    assert "Wrote study/metricaudit.yaml" in result.stdout
    assert "run `metricaudit check study`" in result.stdout
    claims = project.check("study")["claims"]
    assert [claim["verdict"] for claim in claims] == ["verified", "mismatch"]


@pytest.mark.parametrize("name", ["metricaudit.yaml", "metricaudit.yml"])
def test_it_never_overwrites(project, name):
    project.write("out.csv", PLAIN)
    existing = project.write(name, "mine")
    result = project.run("init")
    assert (result.exit_code, existing.read_text()) == (2, "mine")
    assert "exists already" in result.stderr


@pytest.mark.parametrize(("folder", "message"), [(".", "found no report"), ("x", "not a folder")])
def test_with_nothing_to_go_by_it_writes_nothing(project, folder, message):
    result = project.run("init", folder)
    assert (result.exit_code, os.listdir()) == (2, [])
    assert message in result.stderr


def test_awkward_names_stay_text(project):
    labels = {0: "no", 1: "a: #1"}
    columns = {"actual: 1": map(labels.get, TRUTH), "pred {x}": map(labels.get, LABELS)}
    project.write("résultats [v2] #1/010.csv", table(**columns))
    project.write("- report, final.md", "The accuracy is 0.75.\n")
    assert drafted(project)["reports"] == ["- report, final.md"]
    assert [claim["verdict"] for claim in project.check()["claims"]] == ["verified"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.sampled_from(["no", "null", "~", "010", "1e3", "0.80", "<<", "a\nversion: 2", "*a", "a #b"])
    | st.text(min_size=1, max_size=12).filter(lambda text: text == text.strip())
)
def test_any_name_reads_back_as_it_was(name):
    entry = EntryDraft("binary", "a.csv", {"score": {name: name}}, (), model=name, doubts=[name])
    evaluation = EvaluationDraft("binary", [entry], positive=name, class_names={name: name})
    folder = Source.at(".")
    text = text_of(Draft(folder, [evaluation], left_out={name: name}))
    read = load_manifest(folder.child("m.yaml"), text).evaluations[0]
    assert (read.positive, read.classes) == (name, {name: (name,)})
    assert (read.entries[0].model, read.entries[0].columns) == (name, {"score": {name: name}})


HEADERS = [
    "y_true",
    "y_pred",
    "prob",
    "p_a",
    "p_b",
    "label",
    "id",
    "model",
    "split",
    "count",
    "fold",
]
HEADERS += ["true_a", "true_b", "pred_a", "qid", "score", "flag", "svm", "a", ""]
VALUES = [
    ["0", "1"],
    ["a", "b", "a;b"],
    ["0.2", "0.9", ""],
    ["test", "val"],
    ["1"],
    [""],
    ["7", "inf"],
]
VALUES += [['"[0.1, 0.9]"', '"[1, 0]"'], ["-1", "2", "1e308"]]
COLUMNS = st.sampled_from(VALUES).flatmap(
    lambda values: st.lists(st.sampled_from(values), min_size=5, max_size=5)
)
TABLES = st.dictionaries(st.sampled_from(HEADERS), COLUMNS, min_size=1, max_size=5)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(derandomize=True, max_examples=120, deadline=None)
@given(st.dictionaries(st.sampled_from(["preds", "gold", "val_preds", "svm"]), TABLES, max_size=3))
@example({"preds": {"y_true": ["1e308", "1e308", "2", "3.5"], "y_pred": ["1e308"] * 3 + ["2.5"]}})
def test_any_tables_give_a_manifest_that_loads(files):
    with tempfile.TemporaryDirectory() as folder:
        for name, columns in files.items():
            Path(folder, f"{name}.csv").write_text(table(**columns))
        source = Source.at(folder)
        assert load_manifest(source.child("m.yaml"), text_of(draft_manifest(source))).evaluations


@pytest.fixture
def answering(project, monkeypatch):
    monkeypatch.setattr(init, "at_terminal", lambda: True)

    def run(*answers):
        result = project.run("init", input="".join(f"{answer}\n" for answer in answers))
        assert result.exit_code == 0, result.output
        return yaml.load(manifest_text(project), yaml.BaseLoader), result.stdout

    return run


def test_answers_settle_the_doubts(project, answering):
    project.write("out.csv", table(label=map(MAIL.get, TRUTH), a_prob=SCORES, b_prob=SCORES[::-1]))
    manifest, _ = answering("SPAM", "0,35", "b", "f1", "macro", "Both errors cost: #1.")
    assert (manifest["positive"], manifest["threshold"]) == ("spam", "0.35")
    assert manifest["predictions"][0]["model"] == "b"
    assert manifest["primary"] == {
        "metric": "f1",
        "variant": "macro",
        "reason": "Both errors cost: #1.",
    }
    assert "CHECK" not in comments(project)


def test_enter_takes_a_guess_but_never_a_primary_metric(project, answering):
    project.write("out.csv", table(label=map(MAIL.get, TRUTH), pred=map(MAIL.get, LABELS)))
    manifest, _ = answering("", "")
    assert (manifest["positive"], manifest.get("primary")) == ("spam", None)


def test_a_question_mark_leaves_the_doubt_marked(project, answering):
    project.write("out.csv", table(y_true=TRUTH, y_score=SCORES))
    assert "threshold" not in answering("?", "")[0]
    assert "CHECK: Which threshold" in comments(project)


def test_a_mistyped_answer_is_asked_for_again(project, answering):
    project.write("out.csv", PLAIN)
    manifest, printed = answering("acuracy", "accuracy", "")
    assert "Did you mean `accuracy`?" in printed
    assert manifest["primary"] == {"metric": "accuracy"}


@pytest.mark.parametrize(
    ("files", "answer"),
    [
        ({"preds.csv": table(age=range(20), sex=BETTER, died=TRUTH, pred=LABELS)}, "died"),
        ({"out.csv": table(gold=BETTER, actual=TRUTH, pred=LABELS)}, "actual"),
        ({"sample_preds.csv": PLAIN}, "yes"),
        ({"val_preds.csv": PLAIN}, "test"),
        ({"out.csv": table(y_true=[10, 70, 200, 500], y_pred=[10, 70, 200, 10])}, "multiclass"),
        (
            {
                "preds.npy": array_file(LABELS),
                "labels_a.npy": array_file(BETTER),
                "labels_b.npy": array_file(TRUTH),
            },
            "labels_b.npy",
        ),
    ],
    ids=["truth", "which truth", "doubtful file", "split", "task", "truth file"],
)
def test_it_asks_what_it_cannot_tell(project, answering, files, answer):
    for name, content in files.items():
        project.write(name, content)
    answering(answer, "")
    assert recomputed(project, "accuracy", split="test") == {"model": 0.75}


def test_no_input_asks_nothing(project, answering):
    project.write("out.csv", PLAIN)
    assert "Enter" not in project.run("init", "--no-input").stdout
    assert "task: binary" in manifest_text(project)


def test_giving_up_at_a_question_writes_nothing(project, answering):
    project.write("out.csv", PLAIN)
    assert project.run("init", input="").exit_code != 0
    assert os.listdir() == ["out.csv"]


def test_a_real_terminal_is_asked(project):
    pty = pytest.importorskip("pty")
    project.write("out.csv", PLAIN)
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"mcc\nIt uses all four counts.\n")
    command = [sys.executable, "-m", "metricaudit", "init"]
    subprocess.run(command, stdin=terminal, stdout=terminal, timeout=120, check=True)
    os.close(terminal)
    os.close(keyboard)
    assert "primary: {metric: mcc, reason: It uses all four counts.}" in manifest_text(project)
