"""The entries of free-form JSON and YAML."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cache, partial
from typing import Any

from metricaudit.core import limits
from metricaudit.evidence.logs.model import Entry
from metricaudit.evidence.logs.place import Place, number_in
from metricaudit.evidence.logs.records import are_examples, at_time, clock_of, described, labels_of
from metricaudit.evidence.logs.series import Neighbours, series_entries
from metricaudit.evidence.logs.text import text_entries
from metricaudit.evidence.logs.words import holds_name, is_one_of, mentions, names_metric

_NUMBERED = re.compile(r"(\D+)(\d{1,9})")


def tree_entries(node: Any, place: Place, depth: int = 0, is_row: bool = False) -> Iterator[Entry]:
    if depth > limits.NESTING:
        return
    if isinstance(node, str):
        yield from text_entries(node, place) if "\n" in node else place.entries(node)
    elif isinstance(node, dict):
        yield from _record_entries(node, place, depth, is_row)
    elif isinstance(node, list) and any(isinstance(item, dict) for item in node):
        for index, item in enumerate(() if are_examples(node) else node):
            if isinstance(item, dict):
                yield from tree_entries(item, _item_place(item, index, place), depth + 1, True)
    elif isinstance(node, list):
        yield from series_entries(node, place, Neighbours.among({}, len(node)))


def _record_entries(
    record: Mapping[str, Any], place: Place, depth: int, is_row: bool
) -> Iterator[Entry]:
    labels = labels_of(record, is_row)
    clock = clock_of(record) if is_row else {}
    place = at_time(place, clock)
    # Where a sibling is called by the label, the other siblings are other things.
    own = {
        kind: label
        for kind, label in labels.items()
        if not (is_one_of(kind, "chosen_models") and any(holds_name(key, label) for key in record))
    }
    neighbours = cache(partial(Neighbours.among, record))
    for field, child in record.items():
        if field in labels or field in clock or _holds_no_results(field, child):
            continue
        inherited = [label for kind, label in own.items() if _may_label(kind, label, child)]
        below = _field_place(field, place._replace(names=(*place.names, *inherited)))
        if isinstance(child, list) and not any(isinstance(item, dict) for item in child):
            yield from series_entries(child, below, neighbours(len(child)))
        else:
            yield from tree_entries(child, below, depth + 1)


def _field_place(field: str, place: Place) -> Place:
    numbered = _NUMBERED.fullmatch(field)
    if numbered and is_one_of(numbered[1], "epochs"):
        return place.under("", shown=field)._replace(epoch=float(numbered[2]))
    if field.isdecimal() and place.names and is_one_of(place.names[-1], "histories"):
        return place.under("", shown=field)._replace(epoch=number_in(field))
    return place.under(field)


def _item_place(record: Mapping[str, Any], index: int, place: Place) -> Place:
    labels, clock = labels_of(record, is_row=True), clock_of(record)
    name = place.names[-1] if place.names else ""
    if not (labels or clock):
        if mentions(name, "folds") and not any(map(str.isdigit, name)):
            place = place._replace(names=(*place.names, f"fold {index + 1}"))
        elif mentions(name, "histories") or any(
            is_one_of(field, "training_losses") for field in record
        ):
            place = place._replace(epoch=index + 1)
    return place._replace(key=f"{place.key}[{described(labels.values(), clock) or index}]")


def _holds_no_results(field: str, child: Any) -> bool:
    if not isinstance(child, dict | list):
        return False
    if is_one_of(field, "settings", "examples"):
        return not _names_metric_within(child)
    return mentions(field, "curves") and not mentions(field, "histories") and not _is_scored(child)


def _names_metric_within(child: Any) -> bool:
    """`configs` may also hold the result of each configuration."""
    items = child.values() if isinstance(child, dict) else child[:1]
    return any(isinstance(item, dict) and _is_scored(item) for item in items)


def _is_scored(record: Any) -> bool:
    fields = record.items() if isinstance(record, dict) else ()
    return any(names_metric(field) and number_in(stored) is not None for field, stored in fields)


def _may_label(field: str, label: str, child: Any) -> bool:
    """`best_model: A` does not label a table of all the models, in which A is one."""
    if isinstance(child, str):
        return True
    if isinstance(child, dict):
        is_table = is_one_of(field, "chosen_models") and not _is_scored(child)
        return not is_table and not any(holds_name(key, label) for key in child)
    records = [item for item in child if isinstance(item, dict)] if isinstance(child, list) else []
    if records and is_one_of(field, "chosen_models"):
        return False
    return not any(label in record.values() for record in records)
