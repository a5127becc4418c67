"""Seeded samples of large files, for rules that need no more to be sure."""

from __future__ import annotations

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.metrics.results import Results
from metricaudit.predictions.columns import Array
from metricaudit.predictions.sets import PredictionSet

SAMPLE_ROWS = 200_000


def sample_rows(data: PredictionSet, size: int) -> Array | None:
    """About `size` rows, in whole groups or queries. None if that would spare little."""
    if data.rows <= 2 * size or data.boxes:
        return None
    random = np.random.default_rng(0)
    unit = data.group if data.group is not None else data.query
    if unit is None:
        return np.sort(random.choice(data.rows, size, replace=False))
    units = len(unit.names)
    # A bootstrap over a handful of groups says little, however many rows they hold.
    wanted = max(units * size // data.rows, 200)
    if 2 * wanted > units:
        return None
    is_kept = np.zeros(units, bool)
    is_kept[random.choice(units, wanted, replace=False)] = True
    return np.flatnonzero(is_kept[unit.codes])


def large_run_sample(results: Results, subject: Reading) -> Results | None:
    """One model's results on a sample of its first run, if the run is large."""
    data = results.scored(subject).data
    rows = sample_rows(data, SAMPLE_ROWS) if data.count is None else None
    return None if rows is None else results.on([data.subset(rows)])
