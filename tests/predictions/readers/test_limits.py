"""Each limit refuses quickly, in a process that has little memory and CPU time."""

import gzip
import io
import json
import os
import subprocess
import sys
import zipfile

import pytest
from numpy.lib import format as npy

from metricaudit.core import limits
from tests.predictions.samples import declare, lines, saved, workbook
from tests.support import Project

resource = pytest.importorskip("resource")

MEMORY, CPU_SECONDS = 1536 * limits.MB, 20
HEADER = "y_true,y_pred\n"


def zipped(name, content, claimed_size=None):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
        archive.filelist[0].file_size = claimed_size or len(content)
    return file.getvalue()


def npy_header(shape, dtype="<f8"):
    header = {"descr": dtype, "fortran_order": False, "shape": shape}
    return saved(npy.write_array_header_1_0, header)


def far_apart_cells():
    book = zipfile.ZipFile(io.BytesIO(workbook(a=[["y_true", "y_pred"], [1, 1]])))
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name in book.namelist():
            archive.writestr(name, book.read(name).replace(b'r="B2"', b'r="XFD1048576"'))
    return file.getvalue()


def endless_parquet():
    import pyarrow as pa
    from pyarrow import parquet

    column = pa.nulls(1000)
    data = saved(lambda file: parquet.write_table(pa.table({"y_true": column}), file))
    # The footer holds the number of rows as a varint. This one is about 2 ** 34.
    grown = data.replace(b"\x16\xd0\x0f\x19", b"\x16\xd0\xff\xff\xff\x7f\x19", 1)
    length = int.from_bytes(data[-8:-4], "little") + 3
    return grown[:-8] + length.to_bytes(4, "little") + b"PAR1"


# The file, what makes it, and what the refusal says.
HOSTILE = [
    ("line.csv", lambda: "1" * 3 * limits.LINE_BYTES, "bytes on a line"),
    (
        "late.csv",
        lambda: HEADER + "1,1\n" * 99_999 + "1" * 2 * limits.LINE_BYTES,
        "bytes on a line",
    ),
    ("wide.csv", lambda: ("a," * limits.COLUMNS + "\n") * 3, "too many columns"),
    ("classes.csv", lambda: HEADER + lines(f"{n},1" for n in range(limits.CLASSES + 1)), "classes"),
    (
        "bomb.csv.gz",
        lambda: gzip.compress(HEADER.encode() + b"1,1\n" * limits.MB) * 2000,
        "unzipped bytes",
    ),
    ("bomb.json.gz", lambda: gzip.compress(b" " * 4 * limits.MB) * 2000, "unzipped bytes"),
    ("bomb.csv.zip", lambda: zipped("p.csv", "1,1\n", 2**40), "unzipped bytes"),
    ("bomb.npz", lambda: zipped("y_true.npy", npy_header((9,)), 2**40), "unzipped bytes"),
    ("bomb.xlsx", lambda: zipped("xl/sharedStrings.xml", "<a/>", 2**29), "unzipped bytes"),
    ("other.xlsx", lambda: zipped("content.xml", "<a/>"), "not an Excel workbook"),
    ("sparse.xlsx", far_apart_cells, "too many cells"),
    ("huge.npy", lambda: npy_header((10**6, 10**6)), "too many values"),
    ("hollow.npy", lambda: npy_header((4 * 10**8,), "<U0"), "shorter than its header"),
    ("endless.parquet", endless_parquet, "too many rows"),
    ("deep.json", lambda: "[" * 10**6, "levels of nesting"),
    ("nested.json", lambda: '{"a":' * 99 + "[1]" + "}" * 99, "levels of nesting"),
    (
        "keys.json",
        lambda: json.dumps([{n: 1} for n in range(2 * limits.COLUMNS)]),
        "too many columns",
    ),
]


# Runs in one process, so that the libraries are imported once.
CHECK_EACH = """
import json, sys
from typer.testing import CliRunner
from metricaudit.cli.commands import command_line
for folder in sys.argv[1:]:
    result = CliRunner().invoke(command_line(), ["check", folder], catch_exceptions=False)
    print(json.dumps([result.exit_code, result.stderr]), flush=True)
"""


def capped_checks(folders):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))

    result = subprocess.run(
        [sys.executable, "-c", CHECK_EACH, *folders],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=cap,
        capture_output=True,
        text=True,
    )
    outcomes = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.returncode == 0, f"at {folders[len(outcomes) :][:1]}: {result.stderr}"
    return outcomes


def folder_with(parent, name, content, task):
    project = Project(parent / f"{task}-{name}")
    project.write(name, content if isinstance(content, bytes) else content.encode())
    declare(project, f"file: {name}, truth_file: {name}", f"task: {task}\n")
    return project.folder


def test_every_limit_refuses_within_the_caps(tmp_path):
    folders = [folder_with(tmp_path, name, make(), "multiclass") for name, make, _ in HOSTILE]
    for (name, _, words), (status, message) in zip(HOSTILE, capped_checks(folders), strict=True):
        assert (status, words in message, name in message) == (2, True, True), message


def test_no_pattern_is_slow_on_a_long_cell(tmp_path):
    runs = ["1", "1,", "[", "{'a': ", "tensor(", " ", ", dtype=", "'", "a_", "(a"]
    cells = ['"' + run * (100_000 // len(run)) + 'x"' for run in runs]
    folders = [
        folder_with(tmp_path, f"{number}.csv", f"{HEADER}{cell},{cell}\n1,{cell}\n", task)
        for number, cell in enumerate(cells)
        for task in ("multiclass", "multilabel", "regression")
    ]
    assert all(len(message) < 1000 for _, message in capped_checks(folders))
