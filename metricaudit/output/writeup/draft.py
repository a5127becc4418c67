"""The order and the findings of a write-up."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

from metricaudit.core.phrasing import figure
from metricaudit.core.reading import Reading
from metricaudit.metrics.listing import leading_reading
from metricaudit.metrics.mistakes import weakest_class
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import NoValue
from metricaudit.metrics.uncertainty.intervals import Interval, intervals
from metricaudit.output.paired_tests import comparison_sentence, comparison_tests
from metricaudit.output.tables import summary as tables
from metricaudit.output.tables.mistakes import mistakes_grid
from metricaudit.output.tables.rows import confusion_grid
from metricaudit.output.writeup import methods
from metricaudit.output.writeup.parts import Figure, Gap, Heading, Part
from metricaudit.tasks.plain_words import plain_words

_WORST = 5


def draft(
    figures: Mapping[Results, Sequence[Figure]], required: Collection[str] = ()
) -> Iterator[Part]:
    """`figures` has every evaluation, and `required` the metrics that house rules demand."""
    yield Heading("Results", 0)
    for results, plots in figures.items():
        name = results.evaluation.name
        if name:
            yield Heading(name, 1)
        sections: dict[str, Iterable[Part | None]] = {
            "Summary": [[*plain_words(results), *_headline(results)]],
            "Set-up": _set_up(results),
            "Scores": _scores(results, required),
            "Threshold": _threshold(results),
            "Comparison": _comparison(results),
            "Error analysis": _errors(results),
            "Figures": plots,
        }
        for title, parts in sections.items():
            if found := [part for part in parts if part]:
                yield from (Heading(title, 2 if name else 1), *found)


def _headline(results: Results) -> Iterator[str]:
    leading = leading_reading(results)
    if (value := results.value_or_none(leading)) is not None:
        ends, method = intervals(results, [leading])[0], ""
        if isinstance(ends, Interval):
            method = f" (95% CI {figure(ends.low)} to {figure(ends.high)}, {ends.method})"
        yield f"{_naming(results, leading)} is {figure(value)}{method}."


def _naming(results: Results, reading: Reading) -> str:
    start = f"For {reading.model}, the" if len(results.models) > 1 else "The"
    return f"{start} {results.title(reading)}"


def _set_up(results: Results) -> Iterator[Part]:
    yield list(methods.data_sentences(results))
    if results.traits.has_classes:
        yield tables.class_distribution(results)
    yield list(methods.primary_sentences(results))
    yield list(methods.baseline_sentences(results))


def _scores(results: Results, required: Collection[str]) -> Iterator[Part | None]:
    yield tables.key_results(results, required)
    yield tables.spread_over_repeats(results)
    yield tables.class_results(results)
    yield confusion_grid(results, results.headline)
    yield tables.slice_results(results)


def _threshold(results: Results) -> Iterator[Part]:
    if results.traits.has_threshold:
        yield list(methods.threshold_sentences(results))
        if trade := tables.threshold_trade(results):
            yield [
                "A lower threshold finds more positives and raises more false alarms.",
                "The table shows the trade; a new threshold must be chosen on other data.",
            ]
            yield trade


def _comparison(results: Results) -> Iterator[Part]:
    model = str(results.headline.model)
    for other in tables.compared_subjects(results):
        if other.model != model:
            with suppress(NoValue):
                test = comparison_tests(results, model, str(other.model))[0]
                yield [comparison_sentence(results, test)]


def _errors(results: Results) -> Iterator[Part | None]:
    yield mistakes_grid(results, _WORST)
    if weakest := _weakest_class(results):
        name, value = results.class_name(str(weakest.label)), figure(results.value(weakest))
        yield [f"The weakest class is “{name}”.", f"{_naming(results, weakest)} is {value}."]
    yield [Gap("Look at the worst mistakes, and say what they have in common.")]


def _weakest_class(results: Results) -> Reading | None:
    if results.traits.has_classes:
        with suppress(NoValue):
            return weakest_class(results, results.headline)
    elif results.traits.class_metrics:
        metric = results.traits.class_metrics[0]
        if values := tables.weakest_first(results, metric):
            return results.complete(Reading(metric, label=next(iter(values))))
    return None
