"""The readings that differ from a claim's in one part."""

from __future__ import annotations

from collections.abc import Iterator

from metricaudit.core.reading import AVERAGES, SCORING, Reading
from metricaudit.metrics.estimators.detection import ALL_IOUS
from metricaudit.metrics.listing import held_readings
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.results import Results

_MOST_ALTERNATIVES = 50
# Above this many rows, a reading that needs a sort of its stated is not worth a guess at the cause.
_MOST_SORTED_ROWS = 2_000_000


def other_readings(
    results: Results, reading: Reading, digits: int
) -> Iterator[tuple[str, Reading, str]]:
    """Each with its cause's name, and the words that complete `0.96 is ...`."""
    for split in results.splits(reading.model):
        other = results.complete(reading.but(split=split, threshold=None))
        yield "other-split", reading.but(split=split), f"the value on the {split} split"
        if split != reading.split:
            yield "other-split", other, f"the value on the {split} split"
    for model in results.models[:_MOST_ALTERNATIVES]:
        if model != reading.model:
            other = results.complete(reading.but(model=model, threshold=None))
            yield "other-model", other, f"the value for {model}"
    is_large = results.scored(reading).data.rows > _MOST_SORTED_ROWS
    for name, others in (
        ("other-variant", _variants(results, reading)),
        ("other-class", _classes(results, reading, is_large)),
    ):
        for other in map(results.complete, others):
            yield name, other, f"the {results.title(other)}"
    for cut in _thresholds(results, reading, digits):
        yield "other-threshold", reading.but(threshold=cut), f"the value at threshold {cut:g}"
    for other in map(results.complete, _metrics(results, reading, is_large)):
        yield "other-metric", other, f"the {results.title(other)}"


def _variants(results: Results, reading: Reading) -> Iterator[Reading]:
    if reading.metric == "map":
        yield from (reading.with_params(iou=iou) for iou in (ALL_IOUS, 0.5, 0.75))
    if METRICS[reading.metric].has_variants and results.traits.averages:
        one_class = ["binary"] if results.traits.has_positive_class else []
        for variant in (*one_class, "weighted", *AVERAGES):
            if variant != reading.variant:
                yield reading.but(variant=variant, label=None)


def _classes(results: Results, reading: Reading, is_large: bool) -> Iterator[Reading]:
    is_one_curve = METRICS[reading.metric].has_variants and reading.variant is None
    if reading.label is not None or (is_one_curve and not is_large):
        yield from (reading.but(label=label) for label in results.classes[:_MOST_ALTERNATIVES])


def _thresholds(results: Results, reading: Reading, digits: int) -> list[float]:
    """With few digits, a fine grid of thresholds would match almost anything."""
    if not METRICS[reading.metric].uses_threshold or results.traits.picks_top_class:
        return []
    steps = range(1, 20) if digits >= 3 else range(2, 20, 2)
    cuts = (0.5, results.threshold(reading), *(step / 20 for step in steps))
    return [cut for cut in dict.fromkeys(cuts) if cut is not None]


def _metrics(results: Results, reading: Reading, is_large: bool) -> Iterator[Reading]:
    if results.traits.has_stored_scores:
        rows = reading.of("")
        yield from (held.over(rows) for held in held_readings(results, reading))
        return
    stated, tables = METRICS[reading.metric], results.traits.variants
    for name, metric in METRICS.items():
        is_alike = results.traits.has_metric(name) and metric.is_share == stated.is_share
        if not is_alike or name == reading.metric or (metric.sorts_rows and is_large):
            continue
        if results.traits.has_texts and tables.get(name) is not tables.get(reading.metric):
            continue  # each family of metrics takes a pass over the texts
        if metric.needs_queries and not results.traits.has_queries:
            continue
        other = reading.of(name).with_params(k=reading.param("k"), iou=reading.param("iou"))
        other = other.with_params(**{SCORING: reading.param(SCORING)})
        if metric.has_variants or results.traits.has_boxes:
            other = other.but(variant=reading.variant, label=reading.label)
        yield other
