"""The figures that answer a rule's question. Each raises NoValue if the predictions cannot."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from metricaudit.checks.findings import with_value
from metricaudit.core.phrasing import figure, listed, plural, shortened
from metricaudit.core.reading import Reading
from metricaudit.metrics.listing import leading_reading, overall_readings
from metricaudit.metrics.mistakes import weakest_class
from metricaudit.metrics.registry import metric_of
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import NoValue
from metricaudit.metrics.uncertainty.intervals import interval
from metricaudit.metrics.uncertainty.paired import rival
from metricaudit.output.tables.mistakes import mistakes_grid
from metricaudit.output.tables.summary import key_readings
from metricaudit.predictions.sets import UNNAMED_MODEL

MISTAKES = 10  # in the page's table, from whose top the viva quotes
_EXAMPLES, _MOST_LISTED, _LONGEST_TEXT = 3, 12, 80
_AREAS = ("roc_auc", "pr_auc")


def _baseline(results: Results) -> str:
    leading, name = leading_reading(results), results.trivial_baseline
    if not name:
        raise NoValue("the task has no trivial answer")
    trivial = figure(results.value(rival(results, leading, name)))
    baseline = f"{(results.traits.baseline_title or name).lower()} baseline"
    return f"{_scores(results, [leading]).removesuffix('.')}, and the {baseline} gets {trivial}."


def _spread(results: Results) -> str:
    leading = leading_reading(results)
    ends = interval(results, leading)
    low, high = figure(ends.low), figure(ends.high)
    return f"the 95% interval of {results.title(leading)} is {low} to {high}."


def _weakest_class(results: Results) -> str:
    _classified(results)
    weakest = weakest_class(results, results.headline)
    if results.value(weakest) == 1:
        return "none: every class has an F1 of 1."
    return f"the lowest is {results.title(weakest)}, at {figure(results.value(weakest))}."


def _worst_mistakes(results: Results) -> str:
    if not (grid := mistakes_grid(results, MISTAKES)):
        raise NoValue("there are no mistakes to show")
    header, each = [name.lower() for name in grid.header[1:3]], []
    for row in grid.rows[:_EXAMPLES]:
        name, *cells = (shortened(cell, _LONGEST_TEXT) for cell in row)
        each.append(f"{name} ({'; '.join(map(': '.join, zip(header, cells, strict=False)))})")
    return f"for instance, {listed(each)}."


def _confusions(results: Results) -> str:
    if not results.traits.is_single_label:
        raise NoValue("there is no confusion matrix")
    scored, names = _classified(results)
    matrix = scored.confusion()
    cells = zip(matrix.tally.weights.tolist(), matrix.true, matrix.predicted, strict=True)
    mistakes = [
        f"{count:,.0f} of {names[true]} taken for {names[predicted]}"
        for count, true, predicted in sorted(cells, reverse=True)
        if true != predicted
    ]
    run = f" in run {scored.data.run}" if scored.data.run else ""
    return f"most often{run}, {listed(mistakes[:_EXAMPLES])}." if mistakes else f"none are{run}."


def _class_sizes(results: Results) -> str:
    scored, names = _classified(results)
    sizes = sorted(zip(scored.support.tolist(), names, strict=True), reverse=True)
    each = [f"{size:,.0f} of {name}" for size, name in sizes if size]
    if len(each) > _MOST_LISTED:
        return f"the {len(each):,} classes range from {each[0]} down to {each[-1]}."
    return f"there are {listed(each, most=_MOST_LISTED)}."


def _size(results: Results) -> str:
    data = results.scored(results.headline).data
    size, noun = data.extent
    if data.traits.has_spans and not data.has_sentences:
        raise NoValue("nothing marks the sentences")
    noun = "sentence" if data.traits.has_spans else noun
    return f"the {results.headline.split} set has {plural(size, noun)}."


def _alarms(results: Results) -> str:
    return _scores(results, map(Reading, ("precision", "pr_auc")))


def _key_scores(results: Results, _: Sequence[Reading]) -> str:
    return _scores(results, key_readings(results, results.headline, ()))


def _both_errors(results: Results, reported: Sequence[Reading]) -> str:
    if not reported:
        raise NoValue("the finding is about what a model answers")
    return _scores(
        results, map(reported[0].of, ("precision", "recall", "specificity")), reported[0].model
    )


def _variants(results: Results, reported: Sequence[Reading]) -> str:
    metrics = {reading.metric for reading in reported}
    metrics |= set(_AREAS) if metrics.intersection(_AREAS) else set()
    readings = overall_readings(results, results.headline)
    wanted = (one for one in readings if one.metric in metrics and one.param("area") is None)
    return _scores(results, wanted)


def _at_depth(results: Results, _: Sequence[Reading]) -> str:
    readings = overall_readings(results, results.headline)
    return _scores(results, (reading for reading in readings if metric_of(reading).is_at_k))


def _threshold(results: Results, _: Sequence[Reading]) -> str:
    if (cut := results.threshold(results.headline)) is None:
        raise NoValue("the predictions are labels")
    return f"the numbers were recomputed at a threshold of {cut:g}."


def _scores(results: Results, readings: Iterable[Reading], model: str | None = None) -> str:
    values = ((one, results.value_or_none(one)) for one in map(results.complete, readings))
    each = [with_value(results.title(one), figure(x)) for one, x in values if x is not None]
    if not each:
        raise NoValue("none of them has a value")
    model = model or results.headline.model
    name = "the model" if model == UNNAMED_MODEL else f"the model “{model}”"
    return f"{name} gets {listed(each, most=_MOST_LISTED)}."


def _classified(results: Results) -> tuple[Scored, list[str]]:
    if not results.traits.has_classes:
        raise NoValue("there are no classes")
    scored = results.scored(results.headline)
    names = map(results.class_name, scored.data.classes)
    return scored, [f"class {name}" if name.isdigit() else f"“{name}”" for name in names]


# Questions that suit any work. Their figures say more than a finding of absence would.
USUAL: dict[str, Callable[[Results], str]] = {
    "missing-baseline": _baseline,
    "missing-spread": _spread,
    "missing-per-class-table": _weakest_class,
    "missing-error-analysis": _worst_mistakes,
    "missing-confusion-matrix": _confusions,
    "missing-class-distribution": _class_sizes,
    "missing-test-setup": _size,
    "roc-auc-on-imbalanced": _alarms,
}
# For findings that hold no figure of their own. Each is given the readings that they are about.
BESIDE_FINDINGS: dict[str, Callable[[Results, Sequence[Reading]], str]] = {
    "unnamed-variant": _variants,
    "missing-threshold": _threshold,
    "missing-ranking-metric": _at_depth,
    "missing-primary-metric": _key_scores,
    "metric-ignores-cost": _key_scores,
    "one-sided-metric": _both_errors,
    "incomplete-regression-metrics": _key_scores,
    "incomplete-detection-metrics": _key_scores,
}
