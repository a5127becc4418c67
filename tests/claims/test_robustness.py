"""Any text can be read, in time that grows with its length."""

import resource
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from metricaudit.core.resources import vocabulary
from metricaudit.metrics.registry import METRICS
from tests.claims.reading import DECLARED, statements
from tests.support import REPOSITORY

PIECES = """
    F1 accuracy recall R² RMSE mAP AP P R top k threshold class fold epoch SVM Forest fraud test
    macro 0 1 3 50 1,000 0.5 .74 -0.12 95% 1e99 0.50:0.95 ± = : @ ( ) [ ] , ; . / - → % < ~ ∑ €
    of is by to from and vs than beats best higher p CI std TP support images catches actual
    predicted change error zork
"""
LINE = st.lists(
    st.sampled_from(PIECES.split()) | st.text(max_size=2).filter(str.isprintable), max_size=14
)
TEXT = st.tuples(LINE, st.sampled_from([" ", " ", ""])).map(lambda drawn: drawn[1].join(drawn[0]))
CELL = st.lists(st.sampled_from(PIECES.split()), max_size=3).map(" ".join)
SEEDED = settings(derandomize=True, deadline=None, max_examples=250, database=None)


def assert_sound(text):
    lines = text.split("\n")
    found = statements(text, DECLARED).claims
    for claim in found:
        assert claim.kind != "metric" or claim.reading.metric in (*METRICS, "other")
        assert claim.of is None or claim.of in found
        assert lines[claim.location.line - 1][claim.location.column - 1] == claim.number.text[0]


@SEEDED
@given(st.lists(st.tuples(st.sampled_from(["", "# ", "- ", "    "]), TEXT), max_size=4))
def test_any_text(blocks):
    assert_sound("\n\n".join(["Start", *(mark + text for mark, text in blocks)]))


@SEEDED
@given(st.lists(st.lists(CELL, min_size=4, max_size=4), min_size=2, max_size=4))
def test_any_table(rows):
    header, *body = ("|" + "|".join(row) + "|" for row in rows)
    assert_sound("\n".join([header, "|-|-|-|-|", *body]))


def test_the_vocabulary_names_every_metric_and_no_other():
    named = {key.split()[0] for key in vocabulary("metrics")}
    assert named | {"precision_at_k", "recall_at_k"} == set(METRICS)


# Linear work on these takes a second or two, and quadratic work takes many minutes.
@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("'1' * 1_000_000", 0),
        ("'F1 ' * 20_000 + '(' * 40_000 + 'a-' * 10_000", 0),
        ("'Recall was ' + '0.51, recall ' * 5_000", 5_000),
        (r"'|m' + '|F1' * 5_000 + '\n' + '|-' * 5_001 + '\n|SVM' + '|0.5' * 5_000", 5_000),
        (r"'|m|F1\n|-|-\n' + '|SVM|0.5\n' * 5_000", 5_000),
    ],
    ids=["digits", "names and brackets", "sentence", "wide table", "long table"],
)
def test_a_huge_line_or_table_is_read_within_a_cpu_cap(text, count):
    script = f"from tests.claims.reading import claims; print(len(claims({text})))"
    run = subprocess.run(
        [sys.executable, "-c", script],
        cwd=REPOSITORY,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (60, 60)),
    )
    assert run.stdout.strip() == str(count), run.stderr
