"""Seeded bootstrap draws, on the cells of a tally wherever the rows themselves are not needed."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from statistics import NormalDist
from typing import Any

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.metrics.registry import metric_of
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import Estimator, NoValue, Tally, regroup
from metricaudit.predictions.columns import Array, Labels
from metricaudit.predictions.sets import PredictionSet

RESAMPLES = 1000
MOST_CELLS = 500_000
SAMPLE_ROWS = 100_000
FEWEST_GROUPS = 5
_MANY_GROUPS = 100
_SEED = 20_240_229
_BATCH_CELLS = 2**16  # a batch of resamples stays in the processor's cache


class _TooMany(NoValue):
    pass


def unit_of(data: PredictionSet) -> Labels | None:
    """What is drawn whole, where it is not the example."""
    return data.group if data.group is not None else data.query


def require_uncertainty(reading: Reading, data: PredictionSet) -> None:
    """Raise NoValue where resampling would say nothing true about the metric."""
    if why := metric_of(reading).no_interval:
        raise NoValue(why)
    if metric_of(reading).needs_queries and data.query is None:
        raise NoValue("a single list has no queries to resample")


def replicates(results: Results, parts: Sequence[tuple[Reading, Scored]]) -> Array:
    """Each reading's value on the same resamples. The sets must hold the same examples in order."""
    data = parts[0][1].data
    estimators = [results.estimator(*part) for part in parts]
    try:
        return _resampled(estimators, data)
    except _TooMany:
        # A fixed number of places in one list means something else in a shorter list.
        needs_all = data.query is None and any(
            isinstance(reading.param("k"), int) and metric_of(reading).is_at_k
            for reading, _ in parts
        )
        if needs_all or data.count is not None:
            raise
    return _scaled_from_sample(results, parts, estimators)


def _scaled_from_sample(
    results: Results, parts: Sequence[tuple[Reading, Scored]], estimators: Sequence[Estimator]
) -> Array:
    """Resamples of a random sample. Their spread shrinks with the square root of the size."""
    first = parts[0][1]
    rows, share = _sample(first.data)
    samples = {scored: Scored(scored.data.subset(rows)) for scored in {part[1] for part in parts}}
    smaller = [results.estimator(reading, samples[scored]) for reading, scored in parts]
    centres = np.array([[estimator.value()] for estimator in smaller])
    deviations = _resampled(smaller, samples[first].data) - centres
    values = np.array([[estimator.value()] for estimator in estimators])
    return np.asarray(values + deviations * math.sqrt(share))


def _sample(data: PredictionSet) -> tuple[Array, float]:
    """About SAMPLE_ROWS rows, in whole groups, and the share of the examples or groups in them."""
    random, unit = np.random.default_rng(_SEED), unit_of(data)
    if unit is None:
        return np.sort(random.choice(data.rows, SAMPLE_ROWS, False)), SAMPLE_ROWS / data.rows
    units = np.unique(unit.codes)
    kept = random.choice(units, len(units) * SAMPLE_ROWS // data.rows, False)
    if len(kept) < _MANY_GROUPS:
        raise NoValue(f"there are over {MOST_CELLS:,} distinct rows to resample, in few groups")
    return np.isin(unit.codes, kept), len(kept) / len(units)


def _resampled(estimators: Sequence[Estimator], data: PredictionSet) -> Array:
    """Each estimator's value on the same resamples of the examples, or of their groups."""
    tallies = list(dict.fromkeys(estimator.tally for estimator in estimators))
    values = []
    for draws in _draws(tallies, data):
        summaries = {
            tally: tally.summarise(draw) for tally, draw in zip(tallies, draws, strict=True)
        }
        values.append([estimator.formula(summaries[estimator.tally]) for estimator in estimators])
    return np.concatenate(values, axis=-1)


def percentiles(values: Array, data: PredictionSet, level: float = 0.95) -> tuple[float, float]:
    """With few groups plain percentiles are too narrow, so they are moved out as Student's t is."""
    defined = values[np.isfinite(values)]
    if len(defined) < len(values) / 2:
        raise NoValue("the metric is undefined in most resamples")
    tail = (1 - level) / 2
    if groups := _few_groups(data):
        from scipy.special import stdtrit

        tail = NormalDist().cdf(stdtrit(groups - 1, tail) * math.sqrt(groups / (groups - 1)))
    low, high = np.quantile(defined, [tail, 1 - tail])
    return float(low), float(high)


def p_of_no_difference(gaps: Array, data: PredictionSet) -> float:
    """Two-sided, and under 0.05 where the 95% percentiles leave out zero."""
    rarer_side = min(np.sum(gaps <= 0), np.sum(gaps >= 0))
    tail = min(0.5, float((rarer_side + 1) / (np.isfinite(gaps).sum() + 1)))
    if groups := _few_groups(data):
        from scipy.special import stdtr

        tail = float(stdtr(groups - 1, NormalDist().inv_cdf(tail) * math.sqrt(1 - 1 / groups)))
    return 2 * tail


def _few_groups(data: PredictionSet) -> int | None:
    unit = unit_of(data)
    groups = 0 if unit is None else int(np.count_nonzero(np.bincount(unit.codes)))
    return groups if 0 < groups < _MANY_GROUPS else None


def _draws(tallies: list[Tally[Any]], data: PredictionSet) -> Iterator[list[Array]]:
    unit = unit_of(data)
    _refuse_too_many(max(len(tally.weights) for tally in tallies))
    if unit is None and len(tallies) == 1:
        yield from ([draw] for draw in _multinomial(tallies[0].weights, len(tallies[0].weights)))
        return
    # Rows that agree in every tally, and in their group, can be drawn as one.
    keys = [tally.cells for tally in tallies] + ([] if unit is None else [unit.codes])
    first_row, weights = _joint_cells(keys, data.count)
    width = max(len(weights), *(len(tally.weights) for tally in tallies))
    if unit is None:
        draws = _multinomial(weights, width)
    else:
        units, owner = np.unique(unit.codes[first_row], return_inverse=True)
        if len(units) < FEWEST_GROUPS:
            what = "queries" if data.group is None else "groups"
            raise NoValue(f"there are fewer than {FEWEST_GROUPS} {what} to resample")
        draws = (draw[:, owner] * weights for draw in _multinomial(np.ones(len(units)), width))
    targets = [(tally.cells[first_row], len(tally.weights)) for tally in tallies]
    for draw in draws:
        yield [regroup(draw, cells, size) for cells, size in targets]


def _joint_cells(keys: list[Array], count: Array | None) -> tuple[Array, Array]:
    """A row that stands for each combination of keys, and how many examples have it."""
    joint, size = np.zeros(len(keys[0]), np.int64), 1
    for key in keys:
        levels = int(key.max()) + 1
        joint, size = joint * levels + key, size * levels
        if size > MOST_CELLS:
            distinct, joint = np.unique(joint, return_inverse=True)
            size = len(distinct)
    row_of = np.full(size, -1)
    row_of[joint] = np.arange(len(joint))
    used = row_of >= 0
    return row_of[used], np.bincount(joint, count, size)[used].astype(float)


def _multinomial(weights: Array, width: int) -> Iterator[Array]:
    _refuse_too_many(width)
    random = np.random.default_rng(_SEED)
    total, size = int(weights.sum()), len(weights)
    # A binomial draw per cell costs about as much as drawing twelve single examples.
    is_heavy = weights > 12
    heavy = np.flatnonzero(is_heavy)
    singles = np.repeat(np.flatnonzero(~is_heavy), weights[~is_heavy].astype(int))
    shares = np.append(len(singles), weights[heavy]) / total
    batch = max(1, _BATCH_CELLS // width)
    for start in range(0, RESAMPLES, batch):
        drawn = random.multinomial(total, shares, min(batch, RESAMPLES - start))
        cells = np.repeat(np.arange(len(drawn)) * size, drawn[:, 0])
        if len(singles):
            cells += singles[random.integers(len(singles), size=len(cells))]
        draws = np.bincount(cells, None, len(drawn) * size).reshape(-1, size).astype(float)
        draws[:, heavy] = drawn[:, 1:]
        yield draws


def _refuse_too_many(cells: int) -> None:
    if cells > MOST_CELLS:
        raise _TooMany(f"there are over {MOST_CELLS:,} distinct rows to resample")
