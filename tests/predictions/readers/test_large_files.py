"""Large CSV and JSON files, packed ids, the progress bar and Ctrl-C."""

import gzip
import os
import select
import signal
import subprocess
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as sk

from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.predictions import packed
from metricaudit.predictions.columns import Labels, Pieces, as_labels, concatenate
from metricaudit.predictions.readers import delimited, json_tables, large_csv
from metricaudit.predictions.readers.formats import open_table
from metricaudit.predictions.rows import Rows
from tests.predictions.readers.test_formats import FILES
from tests.predictions.samples import (
    BINARY_NUMBERS,
    CLEAN,
    assert_gives,
    csv,
    declare,
    lines,
    refusal,
    saved,
)
from tests.predictions.test_refusals import BAD_FILES
from tests.support import start_interruptible

TEXT_FILES = [name for name in FILES if name.endswith((".csv", ".tsv", ".txt", "sv.gz"))]
REGULAR = [
    *("clean.csv", "tabs.tsv", "clean.csv.gz", "all-quoted.csv", "line-breaks.csv", "bom.csv"),
    *("semicolons.csv", "windows.csv", "title.csv", "cp1252.csv", "index.csv", "percent.csv"),
]


@pytest.fixture
def all_files_are_large(monkeypatch):
    monkeypatch.setattr(delimited, "LARGE_BYTES", 0)
    monkeypatch.setattr(large_csv, "BLOCK_BYTES", 700)


@pytest.mark.parametrize("name", TEXT_FILES)
def test_a_large_file_reads_as_a_small_one(project, all_files_are_large, monkeypatch, name):
    if name in REGULAR:
        monkeypatch.delattr(delimited.DelimitedTable, "_column")  # the slow way cannot serve
    project.write(name, FILES[name])
    declare(project, f"file: {name}")
    assert_gives(project, BINARY_NUMBERS)


@pytest.mark.parametrize(
    ("content", "line", "words"), [case[1:] for case in BAD_FILES if case[0] == "p.csv" and case[2]]
)
def test_a_large_file_is_refused_at_the_same_line(
    project, all_files_are_large, content, line, words
):
    project.write("p.csv", content)
    declare(project, "file: p.csv")
    message = refusal(project)
    assert words in message
    assert f"p.csv:{line}" in message


ODD_CELLS = [
    "1",
    "0.5",
    "007",
    "a b",
    " a ",
    "",
    "NA",
    "True",
    "1e3",
    "é",
    '"a,b"',
    '"a\nb"',
    '5" x',
    ' "a"',
    '"a',
    "nan",
    "y",
]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.lists(st.sampled_from(ODD_CELLS), max_size=3), max_size=4), st.booleans())
def test_both_lanes_read_the_same_rows_and_lines(rows, numeric):
    text = lines(["x,y,z", "1,2,3", "4,5,6", *map(",".join, rows)])
    source = Source(Path("p.csv"), snapshot={Path("p.csv"): text.encode})

    def read(fast_from):
        with mock.patch.object(delimited, "LARGE_BYTES", fast_from):
            table = open_table(source, ["x", "y"])
            try:
                rows = Rows([table])
                rows.prefetch({"x": False, "y": numeric})
                x, y = rows.labels("x"), rows.numbers("y") if numeric else rows.labels("y")
            except AuditError as error:
                return str(error)
        values = map(repr, y) if numeric else map(y.at, range(len(y)))
        return [(x.at(row), value, table.line(row)) for row, value in enumerate(values)]

    assert read(0) == read(len(text) + 99)


ODD_JSON = [
    *("0.1", "-0", "-0.0", "1e3", "1e999", "5e-324", "0.30000000000000004441", "9" * 30),
    *("9" * 5000, "NaN", "-Infinity", "01", "1.", "1,", "null", "'a'", '{"a": 1, "a": 2}'),
    *('"é"', r'"\ud83d\ude00"', r'"\ud83d"', '"a\tb"', r'"\x"', "[" * 9999 + "]" * 9999),
]


@pytest.mark.parametrize("value", ODD_JSON, ids=lambda value: value[:20])
def test_large_json_reads_as_small_json(value):
    def read(padding):
        try:
            return repr(json_tables.parse_json(f"[\n{value}]{' ' * padding}", "p.json"))
        except AuditError as error:
            return str(error)

    assert read(json_tables.LARGE_JSON) == read(0)


def test_an_id_longer_than_the_first_ones_is_not_cut(project, all_files_are_large):
    ids = [*map(str, range(300)), "x" * 40 + "a", "x" * 40 + "b", "007"]
    project.write("p.csv", csv(id=ids, y_true=[1] * len(ids)))
    column = open_table(Source.at("p.csv")).column("id")
    assert [column.at(row) for row in range(len(ids))] == ids


def test_repeated_labels_are_not_taken_for_numbers(project, all_files_are_large):
    project.write("p.csv", csv(group=["007", "7"] * 50, y_true=[1] * 100))
    assert open_table(Source.at("p.csv")).column("group").present() == ["007", "7"]


@pytest.mark.parametrize("cells", [["1", "0"], ["z", "A", "~", "a"], ["", "ab"], ["é", "e"]])
def test_short_labels_keep_their_rows_and_their_order(project, all_files_are_large, cells):
    labels = cells * 200 + cells[::-1] * 200
    project.write("p.csv", csv(id=range(len(labels)), y_true=labels))
    column = open_table(Source.at("p.csv")).fetch({"id": False, "y_true": False})["y_true"]
    assert [column.at(row) for row in range(len(labels))] == labels
    assert column.present() == cells


@pytest.mark.parametrize("share", [0.01, 0.4, 1])
@pytest.mark.parametrize(
    "parts",
    [
        [["a", "b"], ["c", "b"], ["a", "c"], ["d", "a"]],
        [[f"c{number}" for number in range(start, start + 60)] for start in (0, 50, 100, 0)],
        [["a", "b"], [0.5, 1.5], ["b", "c"]],
        [[0.5, 1.5], ["a", "b"], [2.5, 0.5]],
    ],
)
def test_pieces_of_labels_make_one_column(parts, share):
    pieces = Pieces()
    for part in parts:
        pieces.add(Labels.of(part) if isinstance(part[0], str) else np.array(part), share)
    column, cells = pieces.whole(), [str(cell) for part in parts for cell in part]
    assert [column.at(row) for row in range(len(column))] == cells
    assert sorted(column.names) == sorted(set(cells))


def test_another_encoding_matters_only_in_a_column_that_is_read(project):
    start = "note,y_true,y_pred\n" + f"{'x' * 100},a,a\n" * 3000
    declare(project, "file: p.csv", "task: multiclass\n")
    project.write("p.csv", (start + "café,b,a\n").encode("cp1252"))
    assert_gives(project, {"accuracy": 3000 / 3001})
    project.write("p.csv", (start + "x,café,a\n").encode("cp1252"))
    assert "p.csv:3002" in refusal(project)


@pytest.mark.parametrize(
    "ids", [np.arange(12_000), np.strings.add("é", np.arange(12_000).astype(str))]
)
def test_many_ids_are_joined_across_formats(project, all_files_are_large, monkeypatch, ids):
    monkeypatch.setattr(large_csv, "BLOCK_BYTES", 50_000)
    random = np.random.default_rng(1)
    truth, prediction = random.integers(0, 2, (2, len(ids)))
    frame = pd.DataFrame({"id": ids, "side": "L", "y_true": truth}).sample(frac=1, random_state=1)
    project.write("truth/a.parquet", saved(frame[:11_000].to_parquet))
    project.write("truth/b.parquet", saved(frame[11_000:].to_parquet))
    project.write("p.csv", csv(id=ids, side=["L"] * len(ids), y_pred=prediction))
    for columns in ("id", "[id, side]"):
        declare(project, f"file: p.csv, truth_file: truth, columns: {{id: {columns}}}")
        assert_gives(project, {"f1": sk.f1_score(truth, prediction)})


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(st.text("ab7é", max_size=10), min_size=1), min_size=1, max_size=3))
def test_packed_labels_keep_every_row(parts):
    def pack(texts):
        codes, names = packed.distinct(np.array([text.encode() for text in texts], "S20"))
        return Labels(codes, packed.Packed(packed.as_bytes(names)))

    whole = concatenate([pack(parts[0]), *map(Labels.of, parts[1:])])
    texts = [text for part in parts for text in part]
    assert [whole.at(row) for row in range(len(whole))] == texts
    assert sorted(whole.names) == sorted(set(texts))


def test_texts_that_share_a_hash_stay_apart(monkeypatch):
    monkeypatch.setattr(packed, "_hashes", lambda texts: np.zeros(len(texts), np.uint64))
    labels = as_labels(np.array([b"b", b"a", b"b"]))
    assert [labels.at(row) for row in range(3)] == ["b", "a", "b"]


def test_a_small_file_needs_no_heavy_library(project):
    project.write("p.csv", CLEAN + lines(CLEAN.splitlines()[1:]) * 16)
    declare(project, "file: p.csv")
    script = "import sys, metricaudit; metricaudit.audit(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"pandas", "pyarrow", "sklearn"}.isdisjoint(modules)


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_terminal_shows_progress_and_ctrl_c_stops(project):
    rows = lines(f"{n % 2},{n * 7919 % 10007 / 10007}" for n in range(50_000)).encode()
    project.write("p.csv.gz", gzip.compress(b"y_true,y_score\n") + gzip.compress(rows, 1) * 120)
    declare(project, "file: p.csv.gz")
    screen, terminal = os.openpty()
    process = start_interruptible(
        "check", stdout=subprocess.PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    )
    shown = b""
    while process.poll() is None or select.select([screen], [], [], 0)[0]:
        was_reading = b"Reading p.csv.gz" in shown
        shown += os.read(screen, 4096) if select.select([screen], [], [], 0.05)[0] else b""
        if b"Reading p.csv.gz" in shown and not was_reading:
            process.send_signal(signal.SIGINT)
    os.close(screen)
    os.close(terminal)
    assert (process.communicate()[0], process.returncode) == (b"", 130)
    assert b"Stopped." in shown
    assert b"Traceback" not in shown
