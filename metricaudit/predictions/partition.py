"""Divide a file's rows by their `model`, `split` and `run` columns."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from metricaudit.core import limits
from metricaudit.core.errors import AuditError, suggest
from metricaudit.core.phrasing import listed, plural, shortened
from metricaudit.manifest.model import Columns, Entry
from metricaudit.predictions.columns import Array, Labels
from metricaudit.predictions.readers.table import header_key
from metricaudit.predictions.roles import header_words, split_named
from metricaudit.predictions.rows import Rows
from metricaudit.predictions.sets import Notify

# The model, split and run that some rows share.
Group = tuple[dict[str, str], Rows]


def divided(rows: Rows, columns: Columns, entry: Entry, notify: Notify) -> list[Group]:
    groups: list[Group] = [({}, rows)]
    if isinstance(name := columns.get("model"), str):
        groups = _by_model(rows, name, entry)
    name = columns.get("split")
    if isinstance(name, str) and (rows.has(name) or not entry.truth_files):
        groups = [part for group in groups for part in _by_split(group, name, notify)]
    if isinstance(name := columns.get("run"), str):
        groups = [part for group in groups for part in _by_run(group, name)]
    return groups


def as_splits(rows: Rows, column: str) -> Labels:
    """Each row's split. A value that is no split's name stays as it is."""
    labels = rows.keys([column])
    limits.enforce(len(labels.names), limits.SETS, f"values of `{column}`", rows.name)
    splits = _splits_named(labels.present())
    if not splits:
        known = listed(header_words()["splits"], "or")
        message = f"`{shortened(labels.at(0))}` is not the name of a split"
        raise rows.error(0, message, f"Use {known}, or declare the column under `slices`.")
    return labels.renamed(splits.get(name, name) for name in labels.names)


def _splits_named(values: list[str]) -> dict[str, str]:
    named = {value: split_named(value) for value in values}
    # `test_2024` is the test split, unless something else is.
    hinted = {value: _split_in_words(value) for value in values if not named[value]}
    claims = Counter([*named.values(), *hinted.values()])
    named |= {value: split for value, split in hinted.items() if claims[split] == 1}
    return {value: split for value, split in named.items() if split}


def _split_in_words(name: str) -> str | None:
    splits = {split_named(word) for word in re.findall("[a-z]+", name[:100].lower())} - {None}
    return splits.pop() if len(splits) == 1 else None


def _by_model(rows: Rows, column: str, entry: Entry) -> list[Group]:
    labels = rows.keys([column])
    if not entry.model:
        return [({"model": model}, rows.take(part)) for model, part in _parts(labels, rows)]
    spellings = set(map(header_key, (entry.model, *entry.aliases)))
    is_model = [header_key(name) in spellings for name in labels.names]
    if entry.model in labels.names:  # `svm` and `SVM` may be two models
        is_model = [name == entry.model for name in labels.names]
    kept = labels.lookup(is_model, bool)
    if not kept.any():
        message = f"no row of {rows.name} is for the model `{entry.model}`"
        raise AuditError(message, entry.location, suggest(entry.model, labels.names[:100]))
    return [({}, rows.take(np.flatnonzero(kept)))]


def _by_split(group: Group, column: str, notify: Notify) -> Iterator[Group]:
    names, rows = group
    for split, part in _parts(as_splits(rows, column), rows):
        if split in header_words()["splits"]:
            yield names | {"split": split}, rows.take(part)
        else:
            what = f"{plural(len(part), 'row')} whose `{column}` is `{shortened(split)}`"
            notify(f"left out {what}, which is not the name of a split")


def _by_run(group: Group, column: str) -> Iterator[Group]:
    names, rows = group
    for run, part in _parts(rows.keys([column]), rows):
        yield names | {"run": run}, rows.take(part)


def _parts(labels: Labels, rows: Rows) -> list[tuple[str, Array]]:
    """Each label with its rows, in the order of their first appearance."""
    help = "Check the `model`, `split` and `run` columns."
    limits.enforce(len(labels.names), limits.SETS, "models or runs", rows.name, help)
    order = np.argsort(labels.codes, kind="stable")
    parts = np.split(order, np.flatnonzero(np.diff(labels.codes[order])) + 1)
    return [(labels.at(part[0]), part) for part in sorted(parts, key=lambda part: part[0])]
