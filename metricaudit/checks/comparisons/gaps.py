"""The gap between two models, tested on as few rows as make it sure."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from statistics import NormalDist

from metricaudit.checks.findings import with_value
from metricaudit.checks.sampling import sample_rows
from metricaudit.core.phrasing import figure
from metricaudit.core.reading import Reading
from metricaudit.metrics.alignment import aligned
from metricaudit.metrics.intervals import z_score
from metricaudit.metrics.paired import PairedTest, fitting_test, paired_test, rival
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import NoValue

SAMPLE_SIZES = (4_000, 50_000)
# A metric of labels is resampled on its few cells, and any other on its rows.
MOST_RESAMPLED_ROWS = 200_000

_DECISIVE = 0.0001
_FINEST_BOOTSTRAP = 0.005  # a thousand resamples cannot measure a smaller p


@dataclass(frozen=True)
class Gap:
    test: PairedTest
    is_sampled: bool = False  # the test's figures are a sample's, and its direction is sure

    @property
    def p_value(self) -> float:
        """Fine enough to be multiplied by the number of comparisons."""
        test = self.test
        error = (test.high - test.low) / (2 * z_score(0.95))
        if test.test != "bootstrap" or test.p_value > _FINEST_BOOTSTRAP:
            return test.p_value
        tail = NormalDist().cdf(-abs(test.difference) / error) if error else 0
        return min(test.p_value, 2 * tail)


def gap_between(results: Results, reading: Reading, against: str) -> Gap:
    other = rival(results, reading, against)
    is_resampled = fitting_test(results, reading, other) == "bootstrap"
    for sample in _samples(results, reading, other):
        with suppress(NoValue):
            gap = Gap(paired_test(sample, reading, against), is_sampled=True)
            if gap.p_value < _DECISIVE:
                return gap
    is_large = results.scored(reading).data.rows > MOST_RESAMPLED_ROWS
    if is_resampled and is_large and not METRICS[reading.metric].uses_threshold:
        raise NoValue(f"the gap is small, and over {MOST_RESAMPLED_ROWS:,} rows are not resampled")
    return Gap(paired_test(results, reading, against))


def advantage(results: Results, reading: Reading, against: str) -> float | None:
    """How far a model is ahead, if both have a value."""
    own, other = map(results.value_or_none, (reading, rival(results, reading, against)))
    if own is None or other is None:
        return None
    return own - other if METRICS[reading.metric].higher_is_better else other - own


def both_scores(results: Results, reading: Reading, against: str) -> str:
    """`macro-F1 0.823 against 0.811`, with as many digits as tell the two apart."""
    own, other = map(results.value, (reading, rival(results, reading, against)))
    digits = next((n for n in (3, 4, 5) if figure(own, n) != figure(other, n)), 3)
    return with_value(
        results.title(reading), f"{figure(own, digits)} against {figure(other, digits)}"
    )


def _samples(results: Results, reading: Reading, other: Reading) -> Iterator[Results]:
    first = results.scored(reading)
    data = first.data
    # The top k of a sample are not the top k, unless whole queries are drawn.
    needs_all_rows = isinstance(reading.param("k"), int) and data.task != "multiclass"
    if (needs_all_rows and data.query is None) or data.count is not None:
        return
    if results.repeats(reading) or results.each_run(other) or reading.fold or reading.param("run"):
        return
    sets = [data]
    for size in SAMPLE_SIZES:
        if (rows := sample_rows(data, size)) is None:
            return
        if other.model in results.models and len(sets) == 1:
            sets.append(aligned(first, results.scored(other)).data)
        yield Results(results.evaluation, [own.subset(rows) for own in sets], results.training)
