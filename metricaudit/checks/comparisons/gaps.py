"""The gap between two models, tested on as few rows as make it sure."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from statistics import NormalDist, stdev

import numpy as np

from metricaudit.checks.findings import with_value
from metricaudit.checks.sampling import sample_rows
from metricaudit.core.phrasing import figure
from metricaudit.core.reading import Reading
from metricaudit.metrics.registry import metric_of
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import NoValue
from metricaudit.metrics.uncertainty.alignment import aligned
from metricaudit.metrics.uncertainty.intervals import z_score
from metricaudit.metrics.uncertainty.paired import (
    TEST_TITLES,
    PairedTest,
    fitting_test,
    paired_test,
    rival,
)

SAMPLE_SIZES = (4_000, 40_000)
# A metric of labels is resampled on its few cells, and any other on its rows.
MOST_RESAMPLED_ROWS = 200_000
# A mean of errors is close to normal on this many rows, and needs no resampling.
FEWEST_NORMAL_ROWS = 20_000

_BLOCKS = 200
_NORMAL = "paired z-test"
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
        if test.test != "bootstrap" or test.p_value > _FINEST_BOOTSTRAP:
            return test.p_value
        error = (test.high - test.low) / (2 * z_score(0.95))
        return min(test.p_value, _two_sided(test.difference, error))

    @property
    def test_title(self) -> str:
        return TEST_TITLES.get(self.test.test, self.test.test)


def gap_between(results: Results, reading: Reading, against: str) -> Gap:
    other, data = rival(results, reading, against), results.scored(reading).data
    is_resampled = fitting_test(results, reading, other) == "bootstrap"
    is_mean_error = data.traits.has_unit or metric_of(reading).is_mean_loss
    is_plain = data.group is None and data.count is None
    if is_resampled and is_mean_error and is_plain and data.rows >= FEWEST_NORMAL_ROWS:
        return Gap(_by_blocks(results, reading, other))
    for sample in _samples(results, reading, other):
        with suppress(NoValue):
            gap = Gap(paired_test(sample, reading, against), is_sampled=True)
            if gap.p_value < _DECISIVE:
                return gap
    is_by_rows = data.group is not None or not metric_of(reading).uses_threshold
    if is_resampled and is_by_rows and data.rows > MOST_RESAMPLED_ROWS:
        raise NoValue(f"the gap is small, and over {MOST_RESAMPLED_ROWS:,} rows are not resampled")
    return Gap(paired_test(results, reading, against))


def _by_blocks(results: Results, reading: Reading, other: Reading) -> PairedTest:
    """The standard error of the gap, from how it varies between random blocks of rows."""
    first = results.scored(reading)
    second = aligned(first, results.scored(other))
    # A million rows tell the spread well enough, and the gap itself is that of all the rows.
    rows = np.random.default_rng(0).integers(first.data.rows, size=min(first.data.rows, 10**6))
    gaps = [
        results.value_on(reading, Scored(first.data.subset(block)))
        - results.value_on(other, Scored(second.data.subset(block)))
        for block in np.array_split(rows, _BLOCKS)
    ]
    error = stdev(gaps) * math.sqrt(len(rows) / _BLOCKS / first.data.rows)
    gap, half = results.value(reading) - results.value(other), z_score(0.95) * error
    p_value = _two_sided(gap, error)
    return PairedTest(reading, str(other.model), _NORMAL, gap, gap - half, gap + half, p_value)


def _two_sided(gap: float, error: float) -> float:
    return 2 * NormalDist().cdf(-abs(gap) / error) if error else float(gap == 0)


def advantage(results: Results, reading: Reading, against: str) -> float | None:
    """How far a model is ahead, if both have a value."""
    value, other = map(results.value_or_none, (reading, rival(results, reading, against)))
    if value is None or other is None:
        return None
    return value - other if metric_of(reading).higher_is_better else other - value


def both_scores(results: Results, reading: Reading, against: str, *fold_means: float) -> str:
    """`macro-F1 0.823 against 0.811`, with as many digits as tell the two apart."""
    value, other = fold_means or map(results.value, (reading, rival(results, reading, against)))
    enough = (digits for digits in (3, 4, 5) if figure(value, digits) != figure(other, digits))
    digits = next(enough, 3)
    scores = f"{figure(value, digits)} against {figure(other, digits)}"
    return with_value(results.title(reading), scores)


def _samples(results: Results, reading: Reading, other: Reading) -> Iterator[Results]:
    first = results.scored(reading)
    data = first.data
    # The top k of a sample are not the top k, unless whole queries are drawn.
    needs_all_rows = isinstance(reading.param("k"), int) and not data.traits.picks_top_class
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
        yield results.on([whole.subset(rows) for whole in sets])
