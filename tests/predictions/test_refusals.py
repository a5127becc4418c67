"""What cannot be scored stops the audit at its file and line, unless `missing` says what to do."""

import gzip
import json
import pickle

import numpy as np
import pandas as pd
import pytest

from tests.predictions.samples import (
    BINARY,
    MULTICLASS,
    REGRESSION,
    assert_gives,
    csv,
    declare,
    lines,
    refusal,
    said,
    saved,
    workbook,
)

START = "y_true,y_score\n1,0.9\n0,0.2\n"
RECORDS = [{"y_true": 1, "y_score": 0.9}, {"y_true": 0, "y_score": None}]
BLANK = "`y_score` is blank or not a number"

# The file, its content, the line to blame, and what the message says.
BAD_FILES = [
    ("p.csv", START + "1,\n", 4, BLANK),
    ("p.csv", START + "1\n", 4, BLANK),
    ("p.csv", START + "\n\n1,nan\n0,NA\n", 6, "as in 1 more row"),
    ("p.csv", START + "1,#DIV/0!\n", 4, BLANK),
    ("p.csv", START + ",0.3\n", 4, "`y_true` is blank"),
    ("p.csv", START + "NaN,0.3\n", 4, "`y_true` is blank"),
    ("p.csv", START + "1,inf\n", 4, "`y_score` is infinite"),
    ("p.csv", START + "1,high\n", 4, "`high`, which is not a number"),
    ("p.csv", START + "1,0,5\n", 4, "has 3 cells"),
    ("p.csv", START + '1,"0.5\n0,0.1\n', 4, "stray quotation mark"),
    ("p.csv", START + "1,0.8\n0,0.1\n2,0.5\n", 6, "`2` is a third class"),
    ("p.csv", 'Title\n\ntext,y_true,y_score\n"a\nb",1,0.9\nc,0,\n', 6, BLANK),
    ("p.csv", 'y_true,y_score\n1,"[0.1, 0.9]"\n0,"[0.8, 0.1, 0.1]"\n', 3, "holds 3 values"),
    ("p.csv", "y_true,y_score\n1,[0.1 ... 0.9]\n", 2, "tolist()"),
    ("p.csv", "y_true,y_pred\n1,cat\n0,dog\n", 2, "no label in common"),
    ("p.csv", "y_true,y_pred\nyes,yes\nno,None\n", 3, "`y_pred` is blank"),
    ("p.csv", "y_true,y_score,y_score\n1,0.9,0.1\n", 1, "two columns are named `y_score`"),
    ("p.csv", b"", 1, "no rows"),
    ("p.csv", b" \n\n", 1, "no rows"),
    ("p.csv", "y_true,y_score\n", 1, "no rows"),
    ("p.csv", "version https://git-lfs.github.com/spec/v1\noid sha256:4d\n", 1, "git lfs pull"),
    ("p.parquet", "version https://git-lfs.github.com/spec/v1\n", 1, "Git LFS pointer"),
    ("p.csv", "<!DOCTYPE html>\n<html>", 1, "web page"),
    ("p.csv", pickle.dumps(RECORDS), None, "pickle"),
    ("p.pkl", pickle.dumps(RECORDS, 0), None, "pickle"),
    ("p.pkl.gz", gzip.compress(pickle.dumps(RECORDS)), None, "pickle"),
    ("p.npy", saved(np.save, np.array(RECORDS)), None, "pickle"),
    ("p.npy", saved(np.save, np.ones(99))[:-8], None, "not a readable NumPy file"),
    ("p.csv.gz", gzip.compress(START.encode())[:-9], None, "not a readable"),
    ("p.h5", b"\x89HDF", None, "Save the predictions as CSV"),
    ("p.xlsx", START, None, "corrupt, or not what its name says"),
    ("p.xlsx", workbook(a=[[], ["y_true", "y_score"], [1, 0.9], [], [0]]), 5, BLANK),
    ("p.parquet", saved(pd.DataFrame(RECORDS).to_parquet), None, "row 2: " + BLANK),
    ("p.json", json.dumps(RECORDS, indent=1), 6, BLANK),
    ("p.json", json.dumps(RECORDS), None, "row 2: " + BLANK),
    ("p.json", '{"y_true": [1, 0],\n"y_score": [0.9]}', None, "`y_true` has 2"),
    ("p.json", '{"y_true": [1, 0],\n"y_score": [0.9,', 2, "not valid JSON"),
    ("p.json", '{"a": 1, "b": 0, "a": 0}', None, "`a` stands twice"),
    ("p.json", "[]", 1, "no rows"),
    ("p.jsonl", lines([json.dumps(RECORDS[0]), "", '{"y_true": 0}']), 3, BLANK),
    ("p.jsonl", lines([json.dumps(RECORDS[0]), '{"y_true": 0']), 2, "not valid JSON"),
]


@pytest.mark.parametrize(
    ("name", "content", "line", "words"), BAD_FILES, ids=[f"{c[0]} {c[3]}" for c in BAD_FILES]
)
def test_a_bad_file_is_refused_at_its_line(project, name, content, line, words):
    project.write(name, content)
    declare(project, f"file: {name}")
    message = refusal(project)
    assert words in message
    assert f"{name}:{line}" in message if line else f"{name} " in message


@pytest.mark.parametrize(
    ("head", "columns", "rows", "line", "words"),
    [
        (BINARY, "score: y_scor", START, 1, "Did you mean `y_score`?"),
        (BINARY, "count: n", "y_true,y_pred,n\n1,1,2\n0,0,1.5\n", 3, "whole number"),
        (BINARY, "count: n", "y_true,y_pred,n\n1,1,-2\n", 2, "whole number"),
        (BINARY, "id: id", "y_true,y_pred,id\n1,1,a\n0,0,\n", 3, "`id` is blank"),
        (BINARY, "split: s", "y_true,y_pred,s\n1,1,north\n", 2, "not the name of a split"),
        (REGRESSION, "", 'y_true,y_pred\n"1,200",3\n', 2, "decimals or thousands"),
        (MULTICLASS, "truth: [a, b]", "a,b,y_pred\n1,0,a\n1,1,b\n", 3, "not one-hot"),
        (MULTICLASS, "", "y_true,y_pred\ncat,cat\ndog,nan\n", 3, "`y_pred` is blank"),
        (MULTICLASS, "", "y_true,y_pred\n" + "a,a\nb,a\n" * 6 + "Accuracy,0.5\n", 14, "summary"),
        (MULTICLASS, "", "y_true,probs\na,[0.5 0.5]\nb,[1 0]\nc,[0 1]\n", 2, "2 scores per row"),
        ("task: multilabel\n", "truth: [a], score: [p]", "a,p\n1,.1\n0,.2\n-1,.3\n", 4, "0 or 1"),
        ("task: multilabel\n", "", "y_true,y_pred\na|b,3|4\n", 2, "no label in common"),
    ],
)
def test_a_bad_column_is_refused_at_its_line(project, head, columns, rows, line, words):
    project.write("p.csv", rows)
    declare(project, f"file: p.csv, columns: {{{columns}}}", head)
    message = refusal(project)
    assert words in message
    assert f"p.csv:{line}" in message


@pytest.mark.parametrize(
    ("truth", "predicted", "place", "words"),
    [
        ("label\n1\n0\n1\n", "y_pred\n1\n0\n", "t.csv:4", "p.csv has 2 rows, but t.csv has 3"),
        ("1\n0\n", "1\n1\n0\n", "p.csv:3", "p.csv has 3 rows"),
        ("label\n1\n0\n", 'y_pred\n""\n0\n', "p.csv:2", "`y_pred` is blank"),
        ("id,label\n007,1\n8,0\n", "id,y_pred\n8,0\n7,1\n", "p.csv:3", "id `7` is not in t.csv"),
        ("id,label\na,1\nb,0\n", "id,y_pred\na,1\n", "t.csv:3", "id `b` has no prediction"),
        ("id,label\na,1\nb,0\na,0\n", "id,y_pred\na,1\nb,0\n", "t.csv:4", "`a` stands twice"),
    ],
)
def test_files_that_do_not_line_up_are_refused(project, truth, predicted, place, words):
    project.write("t.csv", truth)
    project.write("p.csv", predicted)
    declare(project, "file: p.csv, truth_file: t.csv")
    message = refusal(project)
    assert words in message
    assert place in message


def test_the_faulty_part_is_named(project):
    project.write("parts/1.csv", START)
    project.write("parts/2.csv", START + "1,\n")
    declare(project, "file: parts")
    assert "parts/2.csv:4" in refusal(project)


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("file: q.csv", "Did you mean `p.csv`?"),
        ("file: 'runs/*.csv'", "no file matches"),
        ("file: p.csv", "Its columns are a, b and c"),
    ],
)
def test_an_entry_that_finds_nothing_is_blamed(project, entry, words):
    project.write("p.csv", "a,b,c\n1,0,1\n")
    declare(project, entry)
    message = refusal(project)
    assert words in message
    assert "metricaudit.yaml:5" in message


# Of five examples, two are right, one is wrong and two are blank.
WITH_BLANKS = {
    "binary labels": (BINARY, csv(y_true=[1, 0, 1, 1, 0], y_pred=[1, 0, 0, "", "NA"])),
    "binary scores": (BINARY, csv(y_true=[1, 0, 1, 1, 0], y_score=[0.9, 0.1, 0.2, "", "nan"])),
    "logits": (BINARY, csv(y_true=[1, 0, 1, 1, 0], logit=[3, -2, -1, "", ""])),
    "words": (MULTICLASS, csv(y_true="abcab", y_pred=["a", "b", "a", "", "None"])),
    "score lists": (
        MULTICLASS,
        csv(y_true="abbab", probs=[[0.9, 0.1], [0.2, 0.8], [1, 0], "", ""]),
    ),
    "label sets": (
        "task: multilabel\n",
        csv(y_true=[[1, 0]] * 5, y_pred=[[1, 0], [1, 0], [0, 1], "", ""]),
    ),
}


@pytest.mark.parametrize("case", WITH_BLANKS)
@pytest.mark.parametrize(
    ("missing", "accuracy", "notice"),
    [
        ("wrong", 2 / 5, "counted 2 blank predictions of 5 as wrong"),
        ("drop", 2 / 3, "dropped 2 blank predictions of 5"),
    ],
)
def test_missing_says_how_many(project, case, missing, accuracy, notice):
    head, content = WITH_BLANKS[case]
    project.write("p.csv", content)
    declare(project, f"file: p.csv, missing: {missing}", head)
    assert_gives(project, {"accuracy": accuracy})
    assert notice in said(project)


@pytest.mark.parametrize(("missing", "accuracy"), [("wrong", 1 / 2), ("drop", 2 / 3)])
@pytest.mark.parametrize("answers", [{"y_pred": [0, 1, 0]}, {"y_score": [0.1, 0.9, 0.2]}])
def test_an_id_with_no_prediction_is_a_blank(project, missing, accuracy, answers):
    project.write("t.csv", csv(id="abcd", label=[1, 0, 1, 1]))
    project.write("p.csv", csv(id="bad", **answers))
    declare(project, f"file: p.csv, truth_file: t.csv, missing: {missing}")
    assert_gives(project, {"accuracy": accuracy})
    assert "1 blank prediction of 4" in said(project)


def test_a_blank_number_can_be_dropped_but_not_be_wrong(project):
    project.write("p.csv", csv(y_true=[1, 2, 3], y_pred=[2, "", 6], n=[1, 5, 1]))
    declare(project, "file: p.csv, missing: drop, columns: {count: n}", REGRESSION)
    assert_gives(project, {"mae": 2})
    assert "dropped 5 blank predictions of 7" in said(project)
    declare(project, "file: p.csv, missing: wrong", REGRESSION)
    assert "no meaning for regression" in refusal(project)
