"""The paired tests of `metricaudit compare`, as fields and as sentences fit for a report."""

from __future__ import annotations

import math
from typing import Any

from metricaudit.core.phrasing import p_value
from metricaudit.core.reading import Reading
from metricaudit.metrics.listing import leading_reading
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import NoValue
from metricaudit.metrics.uncertainty.alignment import Unpaired
from metricaudit.metrics.uncertainty.paired import TEST_TITLES, PairedTest, paired_test, rival
from metricaudit.metrics.uncertainty.resampling import RESAMPLES, unit_of
from metricaudit.output.result import reading_fields
from metricaudit.output.tables.rows import model_heading, place_name, shown

ALPHA = 0.05


def comparison_tests(
    results: Results, model: str, against: str, notices: list[str] | None = None
) -> list[PairedTest]:
    """The primary metric's test and, for classifiers, McNemar's on accuracy.

    If only one of them can be made, `notices` is told why not the other.
    """
    leading = results.complete(leading_reading(results).but(model=model, threshold=None))
    wanted: list[tuple[Reading, str | None]] = [(leading, None)]
    if results.traits.has_classes:
        accuracy = results.complete(Reading("accuracy", model=model))
        has_runs = results.each_run(accuracy) or results.each_run(rival(results, accuracy, against))
        wanted.append((accuracy, None if has_runs else "mcnemar"))
    tests, reasons = [], []
    for reading, name in wanted:
        try:
            tests.append(paired_test(results, reading, against, name))
        except Unpaired:
            raise
        except NoValue as why:
            reasons.append(_untested(results, reading, against, why))
    if not tests:
        raise NoValue(reasons[0])
    if notices is not None:
        notices += reasons
    return list(dict.fromkeys(tests))


def comparison_fields(results: Results, test: PairedTest) -> dict[str, Any]:
    names = ("against", "test", "difference", "low", "high", "p_value")
    return {
        **reading_fields(test.reading),
        **{name: getattr(test, name) for name in names},
        "sentence": comparison_sentence(results, test),
    }


def comparison_sentence(results: Results, test: PairedTest) -> str:
    reading, other = test.reading, rival(results, test.reading, test.against)
    values = test.fold_means or (results.value(reading), results.value(other))
    first, second, difference, low, high = (
        shown(reading, value, _digits(test))
        for value in (*values, test.difference, test.low, test.high)
    )
    over = {"corrected_t": "folds", "welch_t": "runs"}.get(test.test)
    metric = f"mean {results.title(reading)} over {over}" if over else results.title(reading)
    verdict = "significant" if test.p_value < ALPHA else "not significant"
    return (
        f"On {place_name(reading)}, the {metric} is {first} for {_name(results, reading)} "
        f"and {second} for {_name(results, other)}, "
        f"a difference of {difference} (95% CI {low} to {high}) that is {verdict} "
        f"({_method(results, test)}, {_p_value(test)})."
    )


def _digits(test: PairedTest) -> int:
    """Enough decimals to tell the ends of the interval apart."""
    width = test.high - test.low
    return min(max(3, 1 - math.floor(math.log10(width))), 6) if width > 1e-12 else 3


def _method(results: Results, test: PairedTest) -> str:
    data, name = results.scored(test.reading).data, TEST_TITLES[test.test]
    if unit_of(data) is None or test.test not in ("bootstrap", "mcnemar"):
        return name
    unit = "query" if data.group is None else "group"
    return f"{name} by {unit}" if test.test == "bootstrap" else f"{name}, ignoring each {unit}"


def _p_value(test: PairedTest) -> str:
    # No resample crossed zero, so the bootstrap can only bound the p-value.
    is_at_floor = test.test == "bootstrap" and test.p_value < 3 / RESAMPLES
    return "p < 0.01" if is_at_floor else p_value(test.p_value)


def _untested(results: Results, reading: Reading, against: str, why: NoValue) -> str:
    figures = []
    for side in (reading, rival(results, reading, against)):
        value = results.value_or_none(side)
        if value is None:
            return f"there is no {results.title(side)} for {_name(results, side)} to test: {why}"
        figures.append(f"{shown(side, value)} for {_name(results, side)}")
    return f"the {results.title(reading)} is {' and '.join(figures)}, and cannot be tested: {why}"


def _name(results: Results, reading: Reading) -> str:
    heading = model_heading(results, reading)
    return heading if heading in results.models else f"the {heading.lower()}"
