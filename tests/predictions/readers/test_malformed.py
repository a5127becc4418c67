"""Whatever a file holds, the outcome is a result or a clear error."""

import json
import os

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.predictions.readers import test_detection as boxes
from tests.predictions.readers.test_formats import FILES
from tests.predictions.samples import csv, declare, lines

EXAMPLES = int(os.environ.get("METRICAUDIT_EXAMPLES", "40"))


def seeded(examples=EXAMPLES):
    checks = list(HealthCheck)
    return settings(
        max_examples=examples, derandomize=True, deadline=None, suppress_health_check=checks
    )


CELLS = st.sampled_from(
    [
        *(
            "0",
            "1",
            "2",
            "-1",
            "0.5",
            "0.25",
            "1e308",
            "-1e308",
            "1,5",
            "7%",
            "%",
            "",
            " ",
            "nan",
            "inf",
        ),
        *(
            "NA",
            "None",
            "True",
            "cat",
            "Cat",
            "a|b",
            "test",
            "val",
            "y_true",
            '"',
            "\0",
            "é",
            "٣",
            "²",
        ),
        *(
            "[]",
            "[1]",
            "[0, 1]",
            "[1, 0]",
            "[0.2 0.8]",
            "[0.1, 0.2, 0.7]",
            "[[1], [0]]",
            "[nan, 1]",
        ),
        *("['a']", "tensor(", "{'a': 1}", "{'a': 0.1, 'b': x}", "{", "(1, 2)", "010", "(blank)"),
    ]
)
NAMES = ["y_true", "y_pred", "y_score", "id", "x"]
TASKS = st.sampled_from(["binary", "multiclass", "multilabel", "regression", "ranking"])
EXTRAS = st.sampled_from(
    ["", "threshold: 0.5\n", "positive: 1\n", "classes: [a, b]\n", "classes: {0: cat, 1: dog}\n"]
)
ENTRY_KEYS = st.sampled_from(["", "missing: drop", "missing: wrong", "truth_file: {0}"])
ROLES = st.sampled_from(
    [
        "",
        *(f"{role}: x" for role in ("count", "fold", "run", "model", "split", "group", "query")),
        *("id: [id, x]", "slices: [x]", "score: [y_score, x]", "score: {0: x}", "prediction: x"),
        *("truth: [y_true, x], prediction: [y_pred, id]", "truth: 0, prediction: 1"),
    ]
)
MANIFESTS = st.tuples(TASKS, EXTRAS, ENTRY_KEYS, ROLES)


@st.composite
def tables(draw):
    """Each column mixes few values, so that many tables get past the first refusal."""
    rows = draw(st.integers(1, 6))
    usual = st.sampled_from([["0", "1"], ["0.25", "0.5"], ["[0, 1]", "[1, 0]"], ["a", "b"], []])
    pools = [draw(usual) * 2 + draw(st.lists(CELLS, max_size=1)) or [""] for _ in NAMES]
    names = [name for name in NAMES if name in ("y_true", "x") or draw(st.booleans())]
    return {
        name: [draw(st.sampled_from(pool)) for _ in range(rows)]
        for name, pool in zip(names, pools, strict=False)
    }


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 2) | st.floats() | CELLS,
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(
            st.sampled_from([*NAMES, "0", "1", "", "columns", "data"]), inner, max_size=4
        )
    ),
    max_leaves=14,
)
EDITS = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), st.binary(max_size=4)), max_size=3)


def assert_ends_clearly(project, name, content, manifest):
    task, extra, key, roles = manifest
    project.write(name, content if isinstance(content, bytes) else content.encode())
    entry = f"file: {name}, columns: {{{roles}}}, {key.format(name)}"
    declare(project, entry, f"task: {task}\n{extra}")
    result = project.run("metrics")
    assert result.exit_code == 0 or (result.exit_code == 2 and "error" in result.stderr)


@seeded(4 * EXAMPLES)
@given(tables(), MANIFESTS)
def test_odd_cells(project, columns, manifest):
    assert_ends_clearly(project, "p.csv", csv(**columns), manifest)


@seeded()
@given(
    st.lists(st.lists(CELLS | st.sampled_from(NAMES), max_size=4), max_size=6),
    st.sampled_from(",;\t "),
    st.sampled_from(["p.csv", "p.txt"]),
    MANIFESTS,
)
def test_ragged_text(project, rows, delimiter, name, manifest):
    assert_ends_clearly(project, name, lines(map(delimiter.join, rows)), manifest)


@seeded(2 * EXAMPLES)
@given(st.lists(JSON_VALUES, min_size=1, max_size=2), MANIFESTS)
def test_any_json(project, values, manifest):
    assert_ends_clearly(project, "p.json", lines(map(json.dumps, values)), manifest)


@pytest.mark.parametrize(
    "name",
    [
        *("line-breaks.csv", "utf-16.txt", "clean.csv.gz", "clean.csv.zip", "sheet.xlsx"),
        *("typed.parquet", "split.json", "records.jsonl", "named.npz", "structured.npy"),
    ],
)
@seeded(EXAMPLES // 4)
@given(edits=EDITS)
def test_damaged_files(project, name, edits):
    data = bytearray(FILES[name] if isinstance(FILES[name], bytes) else FILES[name].encode())
    for share, removed, added in edits:
        start = int(share * len(data))
        data[start : start + (removed or len(added))] = added
    assert_ends_clearly(project, name, bytes(data), ("binary", "", "", ""))


@seeded()
@given(
    st.sampled_from(["found", "images", "annotations", "categories"]),
    st.sampled_from(["id", "image_id", "category_id", "bbox", "score", "area", "name", "width"]),
    JSON_VALUES,
)
def test_odd_coco_records(project, part, key, value):
    data = boxes.TRUTH | {"found": boxes.FOUND}
    data[part] = [data[part][0] | {key: value}, *data[part][1:]]
    declare(project, boxes.write_coco(project, data, data["found"]), boxes.DETECTION)
    assert project.run("metrics").exit_code in (0, 2)


@seeded()
@given(st.lists(CELLS | st.sampled_from(["0", "0.5"]), max_size=8), st.sampled_from(["a", "b"]))
def test_odd_yolo_lines(project, cells, folder):
    project.write("a/1.txt", "0 0.5 0.5 0.1 0.1 0.9\n")
    project.write("b/1.txt", "0 0.5 0.5 0.1 0.1\n")
    project.write(f"{folder}/1.txt", " ".join(cells))
    declare(project, "file: a, truth_file: b", boxes.DETECTION)
    assert project.run("metrics").exit_code in (0, 2)
