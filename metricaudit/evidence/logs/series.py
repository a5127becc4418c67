"""A bare list of numbers, which runs over epochs, folds, classes or models, or draws a curve."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from metricaudit.evidence.logs.model import Entry
from metricaudit.evidence.logs.place import Place, number_in
from metricaudit.evidence.logs.records import at_time, clock_of, labels_of
from metricaudit.evidence.logs.words import any_mentions, is_one_of, mentions, names_metric

_MOST_LABELS = 200  # a longer list with no epochs holds examples, or the points of a curve
_NUMBERED = re.compile(r"\d$")


class Neighbours(NamedTuple):
    """What the other fields of a record say of its lists of one length."""

    axes: Mapping[str, Sequence[Any]]  # lists that label the items, as `epoch` or `classes` do
    kind: str  # what else suggests that the lists run over

    @classmethod
    def among(cls, record: Mapping[str, Any], length: int) -> Neighbours:
        lists = {field: child for field, child in record.items() if isinstance(child, list)}
        parallel = {field: child for field, child in lists.items() if len(child) == length}
        kinds = "epochs", "steps", "counters", "models", "subjects", "axes"
        axes = {field: child for field, child in parallel.items() if is_one_of(field, *kinds)}
        scalars = (field for field, child in record.items() if number_in(child) is not None)
        if any(is_one_of(field, "training_losses") for field in parallel):
            return cls(axes, "epoch")
        if any(is_one_of(field, "thresholds") for field in lists.keys() - axes.keys()):
            return cls(axes, "curve")
        if parallel and all(is_one_of(field, "report_columns") for field in parallel):
            return cls(axes, "class")
        is_averaged = any_mentions(scalars, "summaries") or any_mentions(parallel, "folds")
        return cls(axes, "fold" if is_averaged else "epoch")


def series_entries(items: Sequence[Any], place: Place, neighbours: Neighbours) -> Iterator[Entry]:
    if not any(map(names_metric, place.names)) and not any_mentions(place.names, "folds"):
        return
    places = _places(len(items), place, neighbours)
    for index, (item, item_place) in enumerate(zip(items, places, strict=False)):
        if isinstance(item, str):
            yield from item_place._replace(key=f"{place.key}[{index}]").entries(item)


def _places(length: int, place: Place, neighbours: Neighbours) -> list[Place]:
    if length == 2 and any_mentions(place.names, "intervals"):
        return [place.under("low"), place.under("high")]
    if is_one_of(place.names[-1], "epochs", "steps", "counters", "rates", "thresholds"):
        return []
    if axes := neighbours.axes:
        if length > _MOST_LABELS and not any(is_one_of(field, "epochs", "steps") for field in axes):
            return []
        rows = ({field: child[index] for field, child in axes.items()} for index in range(length))
        return [
            _labelled(at_time(place, clock_of(row)), *labels_of(row, is_row=True).values())
            for row in rows
        ]
    kind = _kind_named(place.names) or neighbours.kind
    if kind == "epoch":
        return [place._replace(epoch=index + 1) for index in range(length)]
    if kind == "curve" or length > _MOST_LABELS:
        return []
    first = 0 if kind == "class" else 1
    return [_labelled(place, f"{kind} {index + first}") for index in range(length)]


def _kind_named(names: Sequence[str]) -> str | None:
    if any_mentions(names, "per_class"):
        return "class"
    if any_mentions(names, "histories"):
        return "epoch"
    for kind, words in ("fold", "folds"), ("run", "repeats"):
        named = [name for name in names if mentions(name, words)]
        # One that is numbered, as `fold_2` is, holds its own history.
        if named and not any(_NUMBERED.search(name) and not names_metric(name) for name in named):
            return kind
    return None


def _labelled(place: Place, *labels: str) -> Place:
    return place._replace(names=(*place.names[:-1], *labels, place.names[-1]))
