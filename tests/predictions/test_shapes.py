"""The ways in which truth, models, splits and scores are laid out over columns and files."""

import json
import math

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

from tests.predictions.samples import (
    ANIMALS,
    BINARY,
    BINARY_NUMBERS,
    CLEAN,
    FRAME,
    GUESS,
    GUESS_NUMBERS,
    IDS,
    KIND,
    LABEL_NUMBERS,
    LOGITS,
    MULTICLASS,
    MULTICLASS_NUMBERS,
    PREDICTION,
    ROWS,
    SCORE,
    SHARES,
    TRUTH,
    assert_gives,
    csv,
    declare,
    lines,
    numbers,
    refusal,
    said,
    saved,
)

OPPOSITE = {"accuracy": 1 - LABEL_NUMBERS["accuracy"]}


@pytest.mark.parametrize(
    ("ids", "declared"),
    [
        ({"id": IDS}, ""),
        ({"file": IDS}, "id: file"),
        ({"": IDS}, "id: 'Unnamed: 0'"),
        ({"patient": np.arange(ROWS) // 2, "eye": ["L", "R"] * 30}, "id: [patient, eye]"),
        ({"id": [f"{'0' * (n % 2) * 2}{n // 2}" for n in range(ROWS)]}, ""),
    ],
    ids=["usual", "declared", "index", "two columns", "007 and 7"],
)
def test_truth_is_joined_by_id(project, ids, declared):
    project.write("truth.csv", pd.DataFrame(ids | {"label": TRUTH})[::-1].to_csv(index=False))
    project.write("p.csv", csv(**ids, y_score=SCORE))
    declare(project, f"file: p.csv, truth_file: truth.csv, columns: {{{declared}}}")
    assert_gives(project, BINARY_NUMBERS)


def test_a_submission_may_name_its_column_as_the_truth_does(project):
    project.write("truth.csv", csv(id=IDS, Survived=TRUTH))
    project.write("p.csv", csv(id=IDS, Survived=PREDICTION))
    declare(project, "file: p.csv, truth_file: truth.csv")
    assert_gives(project, LABEL_NUMBERS)


def test_ids_in_one_file_alone_leave_a_join_by_position(project):
    project.write("truth.csv", csv(id=IDS, text=["a, b"] * ROWS, label=TRUTH))
    project.write("p.txt", lines(PREDICTION))
    declare(project, "file: p.txt, truth_file: truth.csv, columns: {id: id}")
    assert_gives(project, LABEL_NUMBERS)
    assert "joined by position" in said(project)


def test_the_header_that_pandas_gives_an_unnamed_column(project):
    project.write("p.csv", pd.DataFrame(PREDICTION).to_csv(index=False))
    project.write("truth.csv", csv(label=TRUTH))
    declare(project, "file: p.csv, truth_file: truth.csv")
    assert_gives(project, LABEL_NUMBERS)
    assert "for the header that pandas writes" in said(project)
    project.write("truth.csv", pd.DataFrame(TRUTH).to_csv(index=False))
    assert "if it is a header, name it" in said(project)


def test_a_truth_file_may_hold_every_split(project):
    splits = ["test"] * ROWS + ["train"] * 2
    project.write("truth.csv", csv(id=[*IDS, "a", "b"], label=[*TRUTH, 1, 0], part=splits))
    project.write("p.csv", csv(id=IDS, y_pred=PREDICTION))
    declare(project, "file: p.csv, truth_file: truth.csv, columns: {split: part}")
    assert_gives(project, LABEL_NUMBERS)


@pytest.mark.parametrize(
    "file", ["parts", "parts/", "'parts/**/*.parquet'", "'parts\\day=*\\*.parquet'"]
)
def test_parts_make_one_test_set(project, file):
    for name, part in {"day=1/a": FRAME[:20], "day=2/a": FRAME[20:], "day=2/b": FRAME[:0]}.items():
        project.write(f"parts/{name}.parquet", saved(part.to_parquet))
    project.write("parts/_SUCCESS", b"")
    project.write("parts/.a.parquet.crc", b"\0")
    declare(project, f"file: {file}")
    assert_gives(project, BINARY_NUMBERS)


def test_listed_files_may_differ_in_format_and_column_order(project):
    project.write("a.csv", FRAME[:20].to_csv())
    project.write("b.json", FRAME[20:][["y_score", "y_pred", "y_true"]].to_json(orient="records"))
    declare(project, "file: [a.csv, b.json]")
    assert_gives(project, BINARY_NUMBERS)


WIDE = {"y_true": TRUTH.tolist(), "svm": PREDICTION.tolist(), "big_tree": (1 - PREDICTION).tolist()}
EACH = {name: {"y_true": WIDE["y_true"], "y_pred": WIDE[name]} for name in ("svm", "big_tree")}
LONG = pd.concat(pd.DataFrame(columns).assign(model=name) for name, columns in EACH.items())
BY_NAME = "[{model: svm, file: FILE}, {model: big_tree, file: FILE}]"
TWO_MODELS = {
    "side by side": (
        {"p.csv": csv(**WIDE)},
        "[{file: p.csv, columns: {prediction: svm}}, "
        "{file: p.csv, columns: {prediction: big_tree}}]",
    ),
    "a column each": ({"p.csv": csv(**WIDE)}, BY_NAME.replace("FILE", "p.csv")),
    "a list each": ({"p.json": json.dumps(WIDE)}, BY_NAME.replace("FILE", "p.json")),
    "an object each": ({"p.json": json.dumps(EACH)}, BY_NAME.replace("FILE", "p.json")),
    "a file each": (
        {f"{name}.csv": csv(**columns) for name, columns in EACH.items()},
        "[{file: svm.csv}, {file: big_tree.csv}]",
    ),
    "a pattern": (
        {f"out/{name}.txt": lines(values) for name, values in WIDE.items()},
        "[{file: 'out/{model}.txt', truth_file: out/y_true.txt}]",
    ),
    "a pattern with runs": (
        {f"{name}_{run}.csv": csv(**columns) for name, columns in EACH.items() for run in (1, 2)},
        "[{file: '{model}_{run}.csv'}]",
    ),
    "a model column": ({"p.csv": LONG.to_csv()}, "[{file: p.csv, columns: {model: model}}]"),
    "chosen from a model column": (
        {"p.csv": LONG.to_csv().replace("big_tree", "Big Tree")},
        BY_NAME.replace("FILE", "p.csv, columns: {model: model}"),
    ),
}


@pytest.mark.parametrize("layout", TWO_MODELS)
def test_several_models(project, layout):
    files, entries = TWO_MODELS[layout]
    for name, content in files.items():
        project.write(name, content)
    project.manifest(f"{BINARY}predictions: {entries}")
    assert_gives(project, LABEL_NUMBERS, model="svm")
    assert_gives(project, OPPOSITE, model="big_tree")


def test_an_undeclared_model_column_is_pointed_out(project):
    project.write("p.csv", LONG.to_csv())
    declare(project, "file: p.csv")
    assert "all rows are pooled" in said(project)


def test_two_entries_for_one_model_and_split_are_refused(project):
    project.write("p.csv", CLEAN)
    project.manifest(BINARY + "predictions: [{model: a, file: p.csv}, {model: a, file: p.csv}]")
    assert "metricaudit.yaml" in refusal(project)


@pytest.mark.parametrize(
    "names", [("test", "val"), ("Hold-out", "DEV"), ("test_2024", "inner valid")]
)
@pytest.mark.parametrize(
    "entries", ["{file: p.csv}", "{file: p.csv}, {file: p.csv, split: validation}"]
)
def test_a_split_column(project, names, entries):
    flipped = FRAME.assign(y_pred=1 - PREDICTION, part=names[1])
    project.write("p.csv", pd.concat([flipped, FRAME.assign(part=names[0])]).to_csv())
    project.manifest(f"{BINARY}columns: {{split: part}}\npredictions: [{entries}]")
    assert_gives(project, BINARY_NUMBERS, split="test")
    assert_gives(project, OPPOSITE, split="validation")


def test_rows_of_no_known_split_are_counted(project):
    spare = FRAME[:7].assign(part="calibration")
    project.write("p.csv", pd.concat([FRAME.assign(part="test"), spare]).to_csv())
    declare(project, "file: p.csv, columns: {split: part}")
    assert_gives(project, BINARY_NUMBERS)
    assert "left out 7 rows whose `part` is `calibration`" in said(project)


def test_lists_of_two_lengths_in_one_file(project):
    arrays = {"y": TRUTH, "p": SCORE, "y_val": [0, 1], "p_val": [0.9, 0.1]}
    project.write("p.npz", saved(np.savez, **arrays))
    project.manifest(
        BINARY + "predictions:\n"
        "  - {file: p.npz, columns: {truth: y, score: p}}\n"
        "  - {file: p.npz, split: validation, columns: {truth: y_val, score: p_val}}"
    )
    assert_gives(project, BINARY_NUMBERS, split="test")
    assert_gives(project, {"accuracy": 0}, split="validation")


@pytest.mark.parametrize("file", ["'runs/seed{run}.csv'", "all.csv, columns: {run: seed}"])
def test_runs_are_averaged_and_never_pooled(project, file):
    runs = [FRAME[:10].assign(seed=2), FRAME[10:].assign(seed=10)]
    for run in runs:
        project.write(f"runs/seed{run.seed.iloc[0]}.csv", run.to_csv())
    project.write("all.csv", pd.concat(runs).to_csv())
    declare(project, f"file: {file}")
    assert_gives(project, {"f1": np.mean([sk.f1_score(run.y_true, run.y_pred) for run in runs])})


@pytest.mark.parametrize("file", ["'fold_{fold}.csv'", "all.csv, columns: {fold: k}"])
def test_folds_and_slices_can_be_claimed(project, file):
    frame = FRAME.assign(k=[1] * 20 + [2] * 40, site=["north", "south"] * 30)
    for fold, part in frame.groupby("k"):
        project.write(f"fold_{fold}.csv", part.to_csv())
    project.write("all.csv", frame.to_csv())
    claims = (
        "[{metric: accuracy, fold: 2, value: 0.1}, {metric: accuracy, slice: south, value: 0.1}]"
    )
    declare(project, f"file: {file}", f"{BINARY}columns: {{slices: [site]}}\nclaims: {claims}\n")
    right = TRUTH == PREDICTION
    recomputed = [claim["recomputed"] for claim in project.check()["claims"]]
    assert recomputed == pytest.approx([right[20:].mean(), right[1::2].mean()])


def test_evaluations_fill_in_their_names(project):
    project.write("iris/svm.csv", CLEAN)
    project.write("wine/svm.csv", FRAME.assign(y_pred=1 - PREDICTION).to_csv())
    head = BINARY + "evaluations: [{name: iris}, {name: wine}]\n"
    declare(project, "file: '{evaluation}/{model}.csv'", head)
    assert_gives(project, LABEL_NUMBERS, evaluation="iris", model="svm")
    assert_gives(project, OPPOSITE, evaluation="wine", model="svm")


def test_an_entry_has_its_own_threshold(project):
    project.write("p.csv", csv(y_true=TRUTH, y_score=SCORE))
    declare(project, "file: p.csv, threshold: 0.7")
    assert_gives(project, {"f1": sk.f1_score(TRUTH, SCORE >= 0.7)})


def test_a_count_stands_for_that_many_rows(project):
    counted = FRAME.value_counts().reset_index(name="n").to_csv(index=False)
    project.write("p.csv", counted + "7,7,0.5,0\n")
    declare(project, "file: p.csv, columns: {count: n}")
    assert_gives(project, BINARY_NUMBERS)


def test_training_rows_are_read_for_ids_groups_and_times(project):
    project.write("p.csv", FRAME.assign(id=IDS, user="u2", day="2024-03-01").to_csv())
    project.write(
        "train.csv", csv(id=["a", "b"], user=["u1", "u2"], day=["2024-01-01", "2024-05-01"])
    )
    head = BINARY + "split: {method: time, train: {file: train.csv}}\n"
    declare(project, "file: p.csv", head + "columns: {id: id, group: user, time: day}\n")
    assert {"split-overlap", "time-leak"} <= {
        found["rule"] for found in project.check()["findings"]
    }


def test_a_ranking_is_scored_per_query(project):
    project.write("p.csv", csv(qid="aaabb", relevance=[0, 1, 0, 2, 0], score=[9, 8, 7, 2, 1]))
    declare(project, "file: p.csv", "task: ranking\n")
    assert_gives(project, {"mrr": (1 / 2 + 1) / 2})


def per_class(values, names):
    return dict(zip(names, values.T, strict=True))


NAMED = ANIMALS[KIND]
BACKWARDS = SHARES[:, ::-1]
SCORE_LAYOUTS = {
    "a map": (
        csv(y_true=NAMED, **per_class(SHARES, "abc")),
        "score: {dog: b, red fox: c, cat: a}",
    ),
    "named columns": (
        csv(y_true=NAMED, **per_class(BACKWARDS, ["p_red_fox", "p_dog", "p_cat"])),
        "score: [p_red_fox, p_dog, p_cat]",
    ),
    "names in brackets": (
        csv(y_true=NAMED, **per_class(BACKWARDS, ["P(red fox)", "P(dog)", "P(cat)"])),
        "score: [P(red fox), P(dog), P(cat)]",
    ),
    "numbered columns": (
        csv(y_true=KIND, **per_class(BACKWARDS, ["prob2", "prob1", "prob0"])),
        "score: [prob2, prob1, prob0]",
    ),
    "columns in sorted order": (csv(y_true=NAMED, **per_class(SHARES, "abc")), "score: [a, b, c]"),
    "percentages": (csv(y_true=KIND, probs=(100 * SHARES).tolist()), ""),
    "a list": (csv(y_true=NAMED, probs=SHARES.tolist()), ""),
    "a tuple": (csv(y_true=NAMED, probs=map(tuple, SHARES.tolist())), ""),
    "a printed array": (csv(y_true=NAMED, probs=map(str, SHARES)), ""),
    "a list as the prediction": (csv(y_true=NAMED, y_pred=SHARES.tolist()), ""),
    "a dict": (
        csv(
            y_true=NAMED,
            probs=[dict(zip(ANIMALS.tolist(), r, strict=True)) for r in SHARES.tolist()],
        ),
        "",
    ),
    "logits": (csv(y_true=KIND, logits=LOGITS.tolist()), ""),
    "log-probabilities": (csv(y_true=KIND, scores=np.log(SHARES).tolist()), ""),
    "one-hot columns": (
        csv(**per_class(np.eye(3)[KIND], "is_" + ANIMALS), probs=SHARES.tolist()),
        "truth: [is_red fox, is_cat, is_dog]",
    ),
    "a one-hot list": (csv(y_true=np.eye(3)[KIND].tolist(), probs=SHARES.tolist()), ""),
}


@pytest.mark.parametrize("layout", SCORE_LAYOUTS)
def test_scores_per_class(project, layout):
    content, columns = SCORE_LAYOUTS[layout]
    project.write("p.csv", content)
    declare(project, f"file: p.csv, columns: {{{columns}}}", MULTICLASS)
    assert_gives(project, MULTICLASS_NUMBERS)


LISTED = pd.DataFrame({"label": NAMED, "probs": SHARES.tolist()})
KEYED = LISTED.assign(probs=[dict(zip(ANIMALS[::-1], row, strict=True)) for row in BACKWARDS])
SPARK = LISTED.assign(probs=[{"type": 1, "values": row} for row in SHARES.tolist()])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("lists.parquet", saved(LISTED.to_parquet)),
        ("spark.parquet", saved(SPARK.to_parquet)),
        ("lists.jsonl", LISTED.to_json(orient="records", lines=True)),
        ("objects.json", KEYED.to_json(orient="records")),
        ("matrix.npz", saved(np.savez, label=NAMED, probs=SHARES)),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_scores_per_class_in_typed_formats(project, name, content):
    project.write(name, content)
    declare(project, f"file: {name}, columns: {{score: probs}}", MULTICLASS)
    assert_gives(project, MULTICLASS_NUMBERS)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("p.npy", saved(np.save, LOGITS)),
        ("p.txt", saved(np.savetxt, SHARES)),
        ("lists.txt", lines(SHARES.tolist())),
        ("p.csv", pd.DataFrame(SHARES).to_csv()),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_a_bare_matrix_beside_a_truth_file(project, name, content):
    project.write(name, content)
    project.write("truth.npy", saved(np.save, np.eye(3)[KIND]))
    declare(project, f"file: {name}, truth_file: truth.npy", MULTICLASS)
    assert_gives(project, MULTICLASS_NUMBERS)


def test_scores_in_an_unknown_order_are_refused_until_it_is_declared(project):
    project.write("p.csv", csv(y_true=NAMED, probs=BACKWARDS.tolist()))
    declare(project, "file: p.csv", MULTICLASS)
    assert "seem to be for red fox, dog and cat" in refusal(project)
    declare(project, "file: p.csv", MULTICLASS + "classes: [red fox, dog, cat]\n")
    assert_gives(project, MULTICLASS_NUMBERS)


def test_a_class_may_have_scores_and_no_example(project):
    project.write("p.csv", csv(y_true=[0, 2], probs=[[0.5, 0.3, 0.2], [0.1, 0.1, 0.8]]))
    declare(project, "file: p.csv", MULTICLASS)
    assert_gives(project, {"log_loss": -(math.log(0.5) + math.log(0.8)) / 2})


def test_one_confidence_per_row_is_no_multiclass_score(project):
    project.write("p.csv", csv(y_true=KIND, y_pred=GUESS, score=SHARES.max(axis=1)))
    declare(project, "file: p.csv", MULTICLASS)
    assert_gives(project, GUESS_NUMBERS)
    assert numbers(project).get("log_loss") is None


def test_an_empty_list_keeps_a_role_unfilled(project):
    project.write("p.csv", CLEAN)
    declare(project, "file: p.csv, columns: {score: [], id: []}", BINARY + "columns: {id: case}\n")
    assert_gives(project, LABEL_NUMBERS)
    assert numbers(project).get("roc_auc") is None


ODDS = np.log(SCORE / (1 - SCORE))


@pytest.mark.parametrize(
    ("columns", "declared"),
    [
        ({"probs": np.c_[1 - SCORE, SCORE].tolist()}, ""),
        ({"p1": SCORE, "p0": 1 - SCORE}, "score: [p1, p0]"),
        ({"p": SCORE}, "score: [p]"),
        ({"p0": (1 - SCORE).round(2)}, "score: {0: p0}"),
        ({"logit": ODDS}, ""),
        ({"logits": np.c_[-ODDS / 2, ODDS / 2].tolist()}, ""),
        ({"Logit": SCORE}, "score: Logit"),
        ({"y_pred": SCORE}, ""),
        ({"y_pred": PREDICTION, "probability": np.maximum(SCORE, 1 - SCORE)}, ""),
    ],
    ids=lambda value: "+".join(value) if isinstance(value, dict) else "",
)
def test_binary_scores(project, columns, declared):
    project.write("p.csv", csv(y_true=TRUTH, **columns))
    declare(project, f"file: p.csv, columns: {{{declared}}}")
    assert_gives(project, {name: BINARY_NUMBERS[name] for name in ("accuracy", "f1", "brier")})
