"""The paired tests of `metricaudit compare`, as fields and as sentences fit for a report."""

from __future__ import annotations

from typing import Any

from metricaudit.core.phrasing import figure, p_value
from metricaudit.core.reading import Reading
from metricaudit.metrics.listing import leading_reading
from metricaudit.metrics.paired import TEST_TITLES, PairedTest, paired_test, rival
from metricaudit.metrics.results import Results
from metricaudit.output.listing import model_heading
from metricaudit.output.result import reading_fields

ALPHA = 0.05


def comparison_tests(results: Results, model: str, against: str) -> list[PairedTest]:
    """The primary metric's test and, for classifiers, McNemar's on accuracy."""
    leading = results.complete(leading_reading(results).but(model=model, threshold=None))
    tests = [paired_test(results, leading, against)]
    accuracy = results.complete(Reading("accuracy", model=model))
    if all(
        results.value_or_none(own) is not None
        for own in (accuracy, rival(results, accuracy, against))
    ):
        has_runs = tests[0].test == "welch_t"
        tests.append(paired_test(results, accuracy, against, None if has_runs else "mcnemar"))
    return list(dict.fromkeys(tests))


def comparison_fields(results: Results, test: PairedTest) -> dict[str, Any]:
    figures = {
        name: getattr(test, name)
        for name in ("against", "test", "difference", "low", "high", "p_value")
    }
    return {
        **reading_fields(test.reading),
        **figures,
        "sentence": comparison_sentence(results, test),
    }


def comparison_sentence(results: Results, test: PairedTest) -> str:
    readings = test.reading, rival(results, test.reading, test.against)
    own, other = (_name(results, reading) for reading in readings)
    values = [figure(results.value(reading)) for reading in readings]
    verdict = "significant" if test.p_value < ALPHA else "not significant"
    where = f"On {test.reading.evaluation}, the" if test.reading.evaluation else "The"
    return (
        f"{where} {results.title(test.reading)} is {values[0]} for {own} and {values[1]} "
        f"for {other}, a difference of "
        f"{figure(test.difference)} (95% CI {figure(test.low)} to {figure(test.high)}) "
        f"that is {verdict} "
        f"({TEST_TITLES[test.test]}, {p_value(test.p_value)})."
    )


def _name(results: Results, reading: Reading) -> str:
    heading = model_heading(results, reading)
    return heading if heading in results.models else f"the {heading.lower()}"
