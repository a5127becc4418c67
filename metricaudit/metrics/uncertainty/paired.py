"""Tests of whether two models differ, on the same examples."""

from __future__ import annotations

import math
from dataclasses import dataclass
from statistics import NormalDist, fmean, variance

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.metrics.estimators.stored import right_or_wrong
from metricaudit.metrics.registry import METRICS, metric_of
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import NoValue
from metricaudit.metrics.uncertainty.alignment import aligned
from metricaudit.metrics.uncertainty.intervals import delong_variance, placements, z_score
from metricaudit.metrics.uncertainty.resampling import (
    p_of_no_difference,
    percentiles,
    replicates,
    require_uncertainty,
    unit_of,
)
from metricaudit.predictions.columns import Array
from metricaudit.predictions.sets import PredictionSet

TEST_TITLES = {
    "mcnemar": "McNemar's exact test",
    "delong": "DeLong's test",
    "bootstrap": "paired bootstrap",
    "corrected_t": "corrected resampled t-test",
    "welch_t": "Welch's t-test",
}


@dataclass(frozen=True)
class PairedTest:
    reading: Reading
    against: str
    test: str
    difference: float
    low: float
    high: float
    p_value: float
    other_p_values: tuple[float, ...] = ()  # from the test's other accepted forms
    fold_means: tuple[float, ...] = ()  # of both models, where the test is over folds

    @property
    def advantage(self) -> float:
        """The difference, signed so that more favours the first model."""
        return self.difference * (1 if METRICS[self.reading.metric].higher_is_better else -1)


def paired_test(
    results: Results, reading: Reading, against: str, test: str | None = None
) -> PairedTest:
    """The test that fits the metric and the design, or the one that is named."""
    other = rival(results, reading, against)
    difference = results.value(reading) - results.value(other)
    test = test or fitting_test(results, reading, other)
    if test not in ("welch_t", "corrected_t"):
        require_uncertainty(reading, results.scored(reading).data)
    if test == "welch_t":
        figures = _welch(_run_values(results, reading), _run_values(results, other))
        return PairedTest(reading, against, test, difference, *figures)
    if results.each_run(reading) or results.each_run(other):
        raise NoValue("runs are never pooled, so they take Welch's t-test")
    first, second = results.scored(reading), results.scored(other)
    second = aligned(first, second)
    if test == "corrected_t":
        by_fold = _fold_values(results, reading, other, first, second)
        gaps, means = [a - b for a, b in by_fold], tuple(map(fmean, zip(*by_fold, strict=True)))
        return PairedTest(reading, against, test, fmean(gaps), *_corrected_t(gaps), (), means)
    if test == "mcnemar":
        return PairedTest(reading, against, test, *_mcnemar(first, second, reading, other))
    if test == "delong":
        if metric_of(reading).paired_test != "delong":
            raise NoValue("DeLong's test is for ROC-AUC")
        error = math.sqrt(_delong_variance(first, second, reading.label))
        return PairedTest(reading, against, test, difference, *_normal(difference, error))
    drawn = replicates(results, [(reading, first), (other, second)])
    return PairedTest(reading, against, test, difference, *_bootstrap(drawn, first.data))


def rival(results: Results, reading: Reading, against: str) -> Reading:
    """The same reading for another model, which keeps its own threshold."""
    is_usual_cut = reading.threshold == results.threshold(reading) or against not in results.models
    return results.complete(
        reading.but(model=against, threshold=None if is_usual_cut else reading.threshold)
    )


def fitting_test(results: Results, reading: Reading, other: Reading) -> str:
    data = results.scored(reading).data
    if results.each_run(reading) or results.each_run(other):
        return "welch_t"
    if results.folds(reading):
        return "corrected_t"
    if unit_of(data) is not None:
        return "bootstrap"
    if data.traits.has_stored_scores:
        answers = (right_or_wrong(results.scored(one).data, one) for one in (reading, other))
        return "bootstrap" if any(right is None for right in answers) else "mcnemar"
    made_for_it = metric_of(reading).paired_test
    if made_for_it == "mcnemar" and reading.label is None and data.traits.has_classes:
        return "mcnemar"
    is_one_curve = data.traits.has_one_score or reading.variant == "binary"
    return "delong" if made_for_it == "delong" and is_one_curve else "bootstrap"


def _run_values(results: Results, reading: Reading) -> list[float]:
    return [results.value(run) for run in results.each_run(reading) or [reading]]


def _bootstrap(drawn: Array, data: PredictionSet) -> tuple[float, float, float]:
    first, second = drawn
    # Two models that tie on a resample must not differ there by a rounding error.
    gaps = np.where(np.isclose(first, second, 1e-12, 0), 0, first - second)
    return *percentiles(gaps, data), p_of_no_difference(gaps, data)


def _normal(difference: float, error: float) -> tuple[float, float, float]:
    half = z_score(0.95) * error
    p = 2 * NormalDist().cdf(-abs(difference) / error) if error else float(difference == 0)
    return difference - half, difference + half, p


def _mcnemar(
    first: Scored, second: Scored, reading: Reading, other: Reading
) -> tuple[float, float, float, float, tuple[float, ...]]:
    first_is_right, second_is_right = _is_right(first, reading), _is_right(second, other)
    wins = first.examples_in(first_is_right & ~second_is_right)
    losses = first.examples_in(second_is_right & ~first_is_right)
    size = first.data.size
    split, gap = wins + losses, abs(wins - losses)
    counts_errors = reading.metric == "error_rate" and first.data.traits.has_classes
    lead = (wins - losses) * (-1 if counts_errors else 1)
    # Bonett and Price add one to each side, which keeps the coverage when few examples differ.
    error = math.sqrt(split + 2 - gap**2 / (size + 2)) / (size + 2)
    low, high, _ = _normal(lead / (size + 2), error)
    difference, low, high = lead / size, max(low, -1.0), min(high, 1.0)
    if not split:
        return difference, low, high, 1.0, ()
    chi_squared = tuple(math.erfc(abs(gap - c) / math.sqrt(2 * split)) for c in (1, 0))
    return difference, low, high, _sign_test(min(wins, losses), split), chi_squared


def _is_right(scored: Scored, reading: Reading) -> Array:
    traits = scored.data.traits
    if traits.has_classes:
        return scored.is_right(scored.cut(reading))
    if traits.has_stored_scores and (right := right_or_wrong(scored.data, reading)) is not None:
        return right
    raise NoValue("McNemar's test is for classifiers, and answers that are right or wrong")


def _sign_test(fewer: int, total: int) -> float:
    """Twice the binomial tail, summed from its largest term so that nothing overflows."""
    largest = math.lgamma(total + 1) - math.lgamma(fewer + 1) - math.lgamma(total - fewer + 1)
    steps = np.arange(fewer, max(fewer - 20 * math.isqrt(total) - 20, 0), -1)
    tail = 1 + np.cumprod(steps / (total - steps + 1)).sum()
    return min(1.0, float(2 * tail * math.exp(largest - total * math.log(2))))


def _delong_variance(first: Scored, second: Scored, label: str | None) -> float:
    if first.scores().ndim > 1 and label is None:
        raise NoValue("DeLong's test is for the ROC-AUC of one class")
    position = first.position(label)
    alone = delong_variance(first.curve(position).observed)
    if second.data.is_trivial:
        return alone
    if not label and first.data.classes:
        label = first.data.classes[position]
    gaps = _placements(first, position) - _placements(second, second.position(label))
    is_positive, total = first.is_class(position), 0.0
    for rows in (is_positive, ~is_positive):
        weights = first.rows.weights[rows]
        size = weights.sum()
        total += weights @ (gaps[rows] - weights @ gaps[rows] / size) ** 2 / (size * (size - 1))
    return float(total)


def _placements(scored: Scored, position: int) -> Array:
    tally = scored.curve(position)
    return np.asarray(np.concatenate(placements(tally.observed))[tally.cells])


def _fold_values(
    results: Results, reading: Reading, other: Reading, first: Scored, second: Scored
) -> list[tuple[float, float]]:
    fold = first.data.fold
    if fold is None or len(fold.present()) < 2:
        raise NoValue("there is no `fold` column")
    return [
        (
            results.value_on(reading, Scored(first.data.subset(rows))),
            results.value_on(other, Scored(second.data.subset(rows))),
        )
        for rows in map(fold.is_, fold.present())
    ]


def _corrected_t(gaps: list[float]) -> tuple[float, float, float]:
    """Nadeau and Bengio's correction, for folds whose training rows overlap."""
    folds = len(gaps)
    return _student(
        fmean(gaps), math.sqrt(variance(gaps) * (1 / folds + 1 / (folds - 1))), folds - 1
    )


def _welch(first: list[float], second: list[float]) -> tuple[float, float, float]:
    shares = [(variance(runs) / len(runs), len(runs) - 1) for runs in (first, second) if runs[1:]]
    if not shares:
        raise NoValue("there is only one run of each model")
    total = sum(share for share, _ in shares)
    freedom = total**2 / sum(share**2 / df for share, df in shares) if total else 1
    return _student(fmean(first) - fmean(second), math.sqrt(total), freedom)


def _student(difference: float, error: float, freedom: float) -> tuple[float, float, float]:
    from scipy.special import stdtr, stdtrit

    half = float(stdtrit(freedom, 0.975)) * error
    p = 2 * float(stdtr(freedom, -abs(difference) / error)) if error else float(difference == 0)
    return difference - half, difference + half, p


def holm(p_values: list[float]) -> list[float]:
    adjusted, highest = list(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, p_values[index] * (len(p_values) - rank)))
        adjusted[index] = highest
    return adjusted
