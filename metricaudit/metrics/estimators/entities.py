"""Precision, recall and F1 of tagged spans. The truth of a row is the tags of one sentence."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.metrics.estimators.from_labels import averaged, per_class
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import Counts, Estimator, NoValue, ratio
from metricaudit.metrics.variants import Variant, rare, settings_of
from metricaudit.predictions.columns import Array
from metricaudit.predictions.labels.spelling import label_key
from metricaudit.predictions.labels.tags import OUTSIDE, Tags, split_tag


class Span(NamedTuple):
    kind: str
    start: int
    end: int  # past its last token


# From a sentence's tags, and whether the scheme marks the ends of spans, to what is counted.
Units = Callable[[Tags, bool], Iterator[Span]]


def lenient_spans(tags: Tags, marks_ends: bool = False) -> Iterator[Span]:
    """As conlleval reads them: any tag opens a span, unless it can continue the one before."""
    start, before, kind_before = 0, OUTSIDE, ""
    for place, (mark, kind) in enumerate(map(split_tag, (*tags, OUTSIDE))):
        if not (before in "BI" and mark in "IE" and kind == kind_before):
            if before != OUTSIDE:
                yield Span(kind_before, start, place)
            start = place
        before, kind_before = mark, kind


def strict_spans(tags: Tags, marks_ends: bool) -> Iterator[Span]:
    """Only the spans that are well formed in IOB2, or in IOBES."""
    for span in lenient_spans(tags):
        first, last = split_tag(tags[span.start])[0], split_tag(tags[span.end - 1])[0]
        if first == "S" or (first == "B" and (last == "E" or not marks_ends)):
            yield span


def _bounds(tags: Tags, marks_ends: bool) -> Iterator[Span]:
    return (span._replace(kind="") for span in lenient_spans(tags))


def _tokens(by_type: bool, with_outside: bool) -> Units:
    def units(tags: Tags, marks_ends: bool) -> Iterator[Span]:
        for place, tag in enumerate(tags):
            if with_outside or tag != OUTSIDE:
                yield Span(split_tag(tag)[1] or tag if by_type else tag, place, place + 1)

    return units


_EVERY_TAG = _tokens(by_type=False, with_outside=True)

ENTITY_VARIANTS: tuple[Variant[Units], ...] = (
    Variant("lenient", lenient_spans),
    Variant("strict", strict_spans),
    Variant("of tokens, by type", _tokens(by_type=True, with_outside=False), rare),
    Variant("of tokens, by tag", _tokens(by_type=False, with_outside=False), rare),
    Variant("of tokens, by type, with O", _tokens(by_type=True, with_outside=True), rare),
    Variant("of tokens, by tag, with O", _EVERY_TAG, rare),
    Variant("of spans, whatever their type", _bounds, rare),
)


def by_entity(scored: Scored, reading: Reading) -> Estimator:
    names, counts = entity_counts(scored, reading)
    sums = scored.summed(counts.reshape(len(counts), -1))

    def formula(flat: Array) -> Array:
        right, true, given = np.split(flat, 3, axis=-1)
        cells = Counts(right, given - right, true - right, np.zeros_like(right))
        if reading.label is None:
            return averaged(reading.metric, cells, reading.variant or "micro")
        return per_class(reading.metric, cells.pick(position(names, reading.label)))

    return sums.then(formula)


def token_accuracy(scored: Scored, reading: Reading) -> Estimator:
    if reading.label is not None:
        raise NoValue("accuracy is of all tokens, not of one type")
    pairs = zip(scored.data.truth, scored.decisions(), strict=True)
    counts = np.array([(sum(map(str.__eq__, true, given)), len(true)) for true, given in pairs])
    return scored.summed(counts).then(lambda sums: ratio(sums[..., 0], sums[..., 1]))


def entity_counts(scored: Scored, reading: Reading) -> tuple[list[str], Array]:
    """The types, and for each sentence their right, true and predicted spans.

    A label that is a tag and not a type, such as `B-PER`, is counted in tokens.
    """
    is_tag = reading.label is not None and reading.label not in scored.data.classes
    return _counts(scored, _EVERY_TAG if is_tag else settings_of(ENTITY_VARIANTS, reading))


def position(names: list[str], label: str) -> int:
    keys = [label_key(name) for name in names]
    if label_key(label) not in keys:
        raise NoValue(f"there is no type `{label}`")
    return names.index(label) if label in names else keys.index(label_key(label))


@lru_cache(maxsize=32)
def _counts(scored: Scored, units: Units) -> tuple[list[str], Array]:
    truth = scored.data.truth
    marks_ends = any(split_tag(tag)[0] in "ES" for tag in set().union(*truth))
    kinds: dict[str, int] = {}
    cells = []
    for row, pair in enumerate(zip(truth, scored.decisions(), strict=True)):
        true, given = (set(units(tags, marks_ends)) for tags in pair)
        for part, spans in enumerate((true & given, true, given)):
            cells += [(row, part, kinds.setdefault(one.kind, len(kinds))) for one in sorted(spans)]
    counts = np.zeros((len(truth), 3, len(kinds)))
    np.add.at(counts, tuple(np.array(cells, int).reshape(-1, 3).T), 1)
    return list(kinds), counts
