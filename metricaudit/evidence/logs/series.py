"""A bare list of numbers, which runs over epochs, folds, classes or models, or draws a curve."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from metricaudit.evidence.logs.model import Entry
from metricaudit.evidence.logs.place import Place, number_in
from metricaudit.evidence.logs.records import at_time, clock_of, labels_of
from metricaudit.evidence.logs.words import any_mentions, is_one_of, mentions, names_metric

_MOST_CLASSES = 100
_NUMBERED = re.compile(r"\d$")


def series_entries(
    items: Sequence[Any], place: Place, record: Mapping[str, Any]
) -> Iterator[Entry]:
    """`record` holds the list, and its other fields say what the list runs over."""
    if not any(map(names_metric, place.names)) and not any_mentions(place.names, "folds"):
        return
    places = _places(len(items), place, record)
    for index, (item, item_place) in enumerate(zip(items, places, strict=False)):
        if isinstance(item, str):
            yield from item_place._replace(key=f"{place.key}[{index}]").entries(item)


def _places(length: int, place: Place, record: Mapping[str, Any]) -> list[Place]:
    own = place.names[-1]
    parallel = {
        field: child
        for field, child in record.items()
        if isinstance(child, list) and len(child) == length
    }
    if length == 2 and any_mentions(place.names, "intervals"):
        return [place.under("low"), place.under("high")]
    if is_one_of(own, "epochs", "steps", "counters", "rates", "thresholds"):
        return []
    axes = {field: child for field, child in parallel.items() if _is_axis(field)}
    is_curve = any(is_one_of(field, "thresholds") for field in record.keys() - axes.keys())
    if axes and not any(is_one_of(field, "thresholds") for field in axes if length > _MOST_CLASSES):
        rows = ({field: child[index] for field, child in axes.items()} for index in range(length))
        return [
            _labelled(at_time(place, clock_of(row)), *labels_of(row, True).values()) for row in rows
        ]
    kind = _kind(place.names, parallel, record)
    if kind == "epoch":
        return [place._replace(epoch=index + 1) for index in range(length)]
    if length > _MOST_CLASSES or (is_curve and kind == "class"):
        return []
    first = 0 if kind == "class" else 1
    return [_labelled(place, f"{kind} {index + first}") for index in range(length)]


def _is_axis(field: str) -> bool:
    return is_one_of(field, "epochs", "steps", "counters", "models", "subjects", "axes")


def _kind(names: Sequence[str], parallel: Mapping[str, Any], record: Mapping[str, Any]) -> str:
    if any_mentions(names, "per_class"):
        return "class"
    if any_mentions(names, "histories"):
        return "epoch"
    # A fold that is named, as `fold_2` is, holds its own history.
    folds = [name for name in names if mentions(name, "folds")]
    if folds and not any(_NUMBERED.search(name) and not names_metric(name) for name in folds):
        return "fold"
    if any(is_one_of(field, "training_losses") for field in (names[-1], *parallel)):
        return "epoch"
    if any(mentions(name, "repeats") and not _NUMBERED.search(name) for name in names):
        return "run"
    is_averaged = any(
        mentions(field, "summaries") and number_in(child) is not None
        for field, child in record.items()
    )
    if all(is_one_of(field, "report_columns") for field in parallel or names[-1:]):
        return "class"
    return "fold" if is_averaged or any_mentions(parallel, "folds") else "epoch"


def _labelled(place: Place, *labels: str) -> Place:
    return place._replace(names=(*place.names[:-1], *labels, place.names[-1]))
