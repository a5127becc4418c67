"""Every format, and every habit of a spreadsheet, gives the numbers of the clean file."""

import gzip
import json
import re
import zipfile

import numpy as np
import pytest

from tests.predictions.samples import (
    BINARY_NUMBERS,
    CLEAN,
    FRAME,
    IDS,
    LABEL_NUMBERS,
    PREDICTION,
    REGRESSION,
    SCORE,
    TRUTH,
    assert_gives,
    csv,
    declare,
    lines,
    refusal,
    saved,
    workbook,
)

HEADER, *BODY = CLEAN.splitlines()
RECORDS = FRAME.to_dict("records")
LISTS = FRAME.to_dict("list")
GRID = [list(FRAME.columns), *FRAME.to_numpy().tolist()]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
WITH_ACCENTS = csv(note=["café – déjà vu"] * len(FRAME), **LISTS)


def zipped(file, **members):
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


FILES = {
    "clean.csv": CLEAN,
    "tabs.tsv": CLEAN.replace(",", "\t"),
    "tabs.txt": CLEAN.replace(",", "\t"),
    "pipes.csv": CLEAN.replace(",", "|"),
    "aligned.txt": FRAME.to_string(index=False).encode(),
    "savetxt.txt": saved(np.savetxt, FRAME.to_numpy(), header="y_true y_pred y_score"),
    "savetxt.csv": saved(np.savetxt, FRAME.to_numpy(), delimiter=",", header=HEADER),
    "clean.csv.gz": gzip.compress(CLEAN.encode()),
    "tabs.tsv.gz": gzip.compress(CLEAN.replace(",", "\t").encode()),
    "clean.csv.zip": saved(zipped, **{"p.csv": CLEAN, "__MACOSX/._p.csv": "x"}),
    "index.csv": FRAME.to_csv(),
    "all-quoted.csv": FRAME.to_csv(quoting=1),
    "line-breaks.csv": csv(text=['She said, "no".\n\nThen left'] * len(FRAME), **LISTS),
    "bare-quotes.tsv": lines(
        f"{text}\t{row}".replace(",", "\t")
        for text, row in zip(
            ["text", *['"Well', 'a 5" disk', 'done"'] * 20], [HEADER, *BODY], strict=True
        )
    ),
    "tabs-in-header.csv": lines(['"y_true\t","y_pred\t","y_score\t"', *BODY]),
    "row-names.tsv": lines([HEADER, *(f"{n},{row}" for n, row in enumerate(BODY))]).replace(
        ",", "\t"
    ),
    "appended.csv": lines([HEADER, *BODY[:30], HEADER, *BODY[30:]]),
    "semicolons.csv": EUROPEAN,
    "sep-line.csv": "sep=;\n" + EUROPEAN,
    "quoted-commas.csv": re.sub(r"0\.(\d+)", r'"0,\1"', CLEAN),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "utf-16.txt": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16-be.csv": ("\ufeff" + WITH_ACCENTS).encode("utf-16-be"),
    "cp1252.csv": WITH_ACCENTS.encode("cp1252"),
    "windows.csv": CLEAN.replace("\n", "\r\n").encode(),
    "doubled-returns.csv": CLEAN.replace("\n", "\r\r\n").encode(),
    "old-mac.csv": CLEAN.replace("\n", "\r").encode(),
    "no-last-newline.csv": CLEAN.strip(),
    "title.csv": "Results of run 3,,\nExported 2024-05-01,,\n,,\n" + CLEAN,
    "title-with-commas.csv": "Fraud, final, test set\n\n" + CLEAN,
    "comments.csv": "# seed=3\n# model=svm\n" + CLEAN,
    "empty-rows.csv": lines([HEADER, "", *BODY[:9], ",,", " ", *BODY[9:], ",,", ""]),
    "empty-columns.csv": lines(f",{row},," for row in [HEADER, *BODY]),
    "trailing-commas.csv": lines([HEADER, *(row + "," for row in BODY)]),
    "header-case.csv": lines([" Y True , Y_PRED,y-score ", *BODY]),
    "padded.csv": CLEAN.replace(",", " , "),
    "percent.csv": csv(**LISTS | {"y_score": [f"{score:.0%}" for score in SCORE]}),
    "percent-commas.csv": re.sub(r"0,(\d+)", lambda m: f"{m[1]:0<2},0 %", EUROPEAN),
    "tensors.csv": csv(
        **{k: [f"tensor({x}, device='cuda:0')" for x in v] for k, v in LISTS.items()}
    ),
    "numpy-scalars.csv": csv(**{k: [repr(x) for x in FRAME[k].to_numpy()] for k in FRAME}),
    "one-item-lists.csv": csv(**{k: [[x] for x in v] for k, v in LISTS.items()}),
    "text.xls": CLEAN.replace(",", "\t"),
    "sheet.xlsx": workbook(test=GRID),
    "renamed-sheet.csv": workbook(test=GRID),
    "titled.xlsx": workbook(notes=[["Run 3"]], test=[["Results"], [], *GRID[:9], [], *GRID[9:]]),
    "index.xlsx": saved(FRAME.to_excel),
    "plain.parquet": saved(FRAME.to_parquet),
    "single.parquet": saved(FRAME.astype("float32").to_parquet),
    "typed.parquet": saved(FRAME.astype({"y_true": bool, "y_pred": "category"}).to_parquet),
    "text.parquet": saved(FRAME.astype(str).to_parquet),
    **{
        f"{orient}.json": FRAME.to_json(orient=orient)
        for orient in ("records", "columns", "index", "split", "table")
    },
    "named-columns.json": FRAME.set_axis(IDS).to_json(orient="columns"),
    "named-index.json": FRAME.set_axis(IDS).to_json(orient="index"),
    "indented.json": json.dumps(RECORDS, indent=2),
    "lists.json": json.dumps(LISTS | {"classes": ["no", "yes"], "accuracy": 0.5}),
    "nested-lists.json": json.dumps({"seed": 3, "test": LISTS}),
    "nested-records.json": json.dumps({"metrics": {"f1": 0.5}, "rows": RECORDS}),
    "folds.json": json.dumps([FRAME[n : n + 30].to_dict("list") | {"fold": n} for n in (0, 30)]),
    "tokens.json": json.dumps(
        [record | {"fold": 1, "ids": [7] * 99, "mask": [1] * 99} for record in RECORDS]
    ),
    "records.jsonl": lines(map(json.dumps, RECORDS)),
    "lines.json": lines(map(json.dumps, RECORDS)),
    "lines.txt": lines(map(json.dumps, RECORDS)),
    "array.jsonl": json.dumps(RECORDS, indent=1),
    "records.jsonl.gz": gzip.compress(lines(map(json.dumps, RECORDS)).encode()),
    "named.npz": saved(np.savez, **LISTS, seed=3, config=np.array([{"unread": 1}])),
    "compressed.npz": saved(np.savez_compressed, **{k: np.c_[v] for k, v in LISTS.items()}),
    "structured.npy": saved(np.save, FRAME.to_records(index=False)),
}


@pytest.mark.parametrize("declared", ["", "truth: y_true, prediction: y_pred, score: y_score"])
@pytest.mark.parametrize("name", FILES)
def test_a_file_gives_the_numbers_of_the_clean_one(project, name, declared):
    project.write(name, FILES[name])
    declare(project, f"file: {name}, columns: {{{declared}}}")
    assert_gives(project, BINARY_NUMBERS)


ONE_COLUMN = {
    "lines.txt": lines,
    "lines.csv": lines,
    "named.csv": lambda values: lines(["outcome", *values]),
    "two-words.csv": lambda values: lines(["predicted label", *values]),
    "series.csv": lambda values: lines([",0", *(f"{n},{x}" for n, x in enumerate(values))]),
    "savetxt.txt": lambda values: saved(np.savetxt, values),
    "printed.txt": str,
    "one-line.csv": lambda values: ",".join(map(str, values)),
    "list.json": lambda values: json.dumps(values.tolist()),
    "values.jsonl": lines,
    "by-id.json": lambda values: json.dumps(dict(zip(IDS, values.tolist(), strict=True))),
    "flat.npy": lambda values: saved(np.save, values),
    "column.npy": lambda values: saved(np.save, values[:, None].astype(np.float32)),
    "unnamed.npz": lambda values: saved(np.savez, values),
    "column.xlsx": lambda values: workbook(a=values[:, None].tolist()),
    "commas.txt": lambda values: lines(values).replace(".", ","),
}


@pytest.mark.parametrize("name", ONE_COLUMN)
@pytest.mark.parametrize(
    ("answer", "expected"), [(PREDICTION, LABEL_NUMBERS), (SCORE, BINARY_NUMBERS)]
)
def test_one_value_per_example_needs_no_columns(project, name, answer, expected):
    project.write(f"true/{name}", ONE_COLUMN[name](TRUTH))
    project.write(name, ONE_COLUMN[name](answer))
    declare(project, f"file: {name}, truth_file: true/{name}")
    assert_gives(project, expected)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("p.csv", lines(BODY)),
        (
            "p.txt",
            lines(f"{row},{id}.jpg" for row, id in zip(BODY, IDS, strict=True)).replace(",", " "),
        ),
        ("p.csv", FRAME.set_axis(range(3), axis=1).astype(float).to_csv(index=False)),
        ("p.npy", saved(np.save, FRAME.to_numpy())),
        ("p.json", FRAME.to_json(orient="values")),
    ],
    ids=["csv", "spaces", "numbered", "npy", "json"],
)
def test_columns_with_no_header_are_named_by_position(project, name, content):
    project.write(name, content)
    declare(project, f"file: {name}, columns: {{truth: 0, prediction: 1, score: 2}}")
    assert_gives(project, BINARY_NUMBERS)


@pytest.mark.parametrize(
    "cells",
    [
        ["1200.5", "-3", "2e3"],
        ["１２００．５", "－３", "２０００"],
        ['"1,200.50"', "−3", '"2,000"'],
        ['"1.200,5"', "(3)", "2.000"],
        ['"$1,200.50"', "-$3.00", '"$2,000.00"'],
        ['"1\u00a0200,5"', "-3", "2 000"],
    ],
)
def test_numbers_are_read_as_spreadsheets_format_them(project, cells):
    project.write("p.csv", lines(["y_true,y_pred", *(f"{cell},0" for cell in cells)]))
    declare(project, "file: p.csv", REGRESSION)
    assert_gives(project, {"mae": (1200.5 + 3 + 2000) / 3})


@pytest.mark.parametrize(("truth", "predicted"), [("2,5", 1525), ("2.5", 1.525)])
def test_a_point_marks_thousands_only_among_decimal_commas(project, truth, predicted):
    project.write("p.csv", f"y_true;y_pred\n{truth};1.525\n")
    declare(project, "file: p.csv", REGRESSION)
    assert_gives(project, {"mae": abs(predicted - 2.5)})


def test_single_precision_still_meets_its_threshold(project):
    project.write("p.npz", saved(np.savez, y_true=[1, 0], y_score=np.float32([0.7, 0.1])))
    declare(project, "file: p.npz", "task: binary\nthreshold: 0.7\n")
    assert_gives(project, {"accuracy": 1})


def test_a_label_that_is_also_a_usual_header_is_not_lost(project):
    project.write("true.txt", lines(["target", "other", "target", "other"]))
    project.write("p.txt", lines(["target", "other", "other", "other"]))
    declare(project, "file: p.txt, truth_file: true.txt", "task: multiclass\n")
    assert_gives(project, {"accuracy": 3 / 4})


def test_true_is_a_header_above_other_words(project):
    project.write("p.csv", "true,svm\nbird,bird\ncat,bird\n")
    declare(project, "file: p.csv", "task: multiclass\n")
    assert_gives(project, {"accuracy": 1 / 2})


def test_a_sheet_is_chosen_by_name(project):
    project.write("p.xlsx", workbook(Train=GRID[:9], Test=GRID))
    declare(project, "file: p.xlsx")
    assert "`sheet:` in its entry: Train or Test" in refusal(project)
    declare(project, "file: p.xlsx, sheet: tset")
    assert "Its sheets are Train and Test" in refusal(project)
    declare(project, "file: p.xlsx, sheet: test")
    assert_gives(project, BINARY_NUMBERS)
