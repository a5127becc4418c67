"""Malformed and outsized manifests get a clear error, never a traceback or a hang."""

import copy
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.manifest.load import load_manifest
from tests.manifest.loading import START

STORED = Source.at(Path(__file__).with_name("stored") / "version-1.yaml")
TEXT = STORED.path.read_text(encoding="utf-8")
DATA = yaml.safe_load(TEXT)

# The caps stand far above what a refusal needs, and far below what any of these would take.
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.manifest.load import load_manifest
try:
    load_manifest(Source.at("metricaudit.yaml"))
except AuditError as error:
    print(error)
"""


def doubling(shape):
    levels = (f"a{n + 1}: &a{n + 1} {shape.replace('X', f'*a{n}')}\n" for n in range(40))
    return "a0: &a0 {}\n" + "".join(levels)


def repeated(item, times):
    return "[" + ", ".join(item.replace("N", str(n)) for n in range(times)) + "]"


OUTSIZED = {
    "aliases": (doubling("[X, X]"), "values, counting aliases"),
    "merges": (doubling("{<<: [X, X]}"), "values, counting aliases"),
    "long aliased text": (f"a: &a {'x' * 50_000}\nb: {repeated('*a', 100)}", "characters"),
    "a list inside itself": ("reports: &a [*a]", "levels of nesting"),
    "a merge of itself": ("columns: &a {<<: *a}", "levels of nesting"),
    "nesting": ("reports: " + "[" * 1_000_000, "levels of nesting"),
    "bytes": ("#" * 3_000_000, "bytes"),
    "defaults times evaluations": (
        f"predictions: {repeated('{file: a}', 400)}\nevaluations: {repeated('{name: N}', 400)}",
        "values, counting each evaluation's defaults",
    ),
}


@pytest.mark.parametrize("kind", OUTSIZED)
def test_an_outsized_manifest_is_refused_under_a_cap(project, kind):
    pytest.importorskip("resource")
    text, what = OUTSIZED[kind]
    project.write("metricaudit.yaml", (START + text).encode())
    done = subprocess.run([sys.executable, "-c", CAPPED], capture_output=True, text=True)
    assert f"too many {what}" in done.stdout, done.stderr


def read_or_refuse(text):
    try:
        assert load_manifest(STORED, text).evaluations
    except AuditError as error:
        assert all(problem.message and problem.location for problem in error.problems)


PIECES = [*":-[]{},&*!|>'\"%#?\t\n \\\0é", "<<: ", "*a", "&a ", ".nan", "1e99", "---\n", "\\U"]


@settings(derandomize=True, max_examples=80, deadline=None)
@given(
    st.lists(
        st.tuples(st.integers(0, len(TEXT)), st.integers(0, 9), st.sampled_from(PIECES)), max_size=3
    )
)
def test_mistyped_text(edits):
    text = TEXT
    for start, length, piece in edits:
        text = text[:start] + piece + text[start + length :]
    read_or_refuse(text)


def key_paths(data, keys=()):
    items = data.items() if isinstance(data, dict) else enumerate(data)
    for key, value in items:
        yield (*keys, key)
        if isinstance(value, dict | list):
            yield from key_paths(value, (*keys, key))


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "none", "9%"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["value", "name", "file", "k", "metric"]), inner, max_size=2
        )
    ),
    max_leaves=3,
)


@settings(derandomize=True, max_examples=120, deadline=None)
@given(st.sampled_from(list(key_paths(DATA))), VALUES)
def test_a_value_of_any_kind_under_any_key(keys, value):
    holder = data = copy.deepcopy(DATA)
    for key in keys[:-1]:
        holder = holder[key]
    holder[keys[-1]] = value
    read_or_refuse(yaml.safe_dump(data, sort_keys=False))
