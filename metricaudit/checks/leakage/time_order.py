"""Whether a split by time trains only on the past."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from metricaudit.checks.case import Case
from metricaudit.checks.findings import DoesNotApply, Finding, NotChecked
from metricaudit.checks.leakage.shared_rows import training_rows
from metricaudit.predictions.columns import Array, CellError, Labels, as_numbers


def time_leak(case: Case) -> Iterator[Finding]:
    method = case.declared().split.method
    if method is None:
        raise NotChecked("the manifest has no `split.method`")
    if method != "time":
        raise DoesNotApply("the split is not by time")
    trained, tested = _distinct(training_rows(case).time), _distinct(case.headline().data.time)
    if not trained or not tested:
        raise NotChecked("the training and test rows do not both have a `time` column")
    orders = [np.split(order, [len(trained)]) for order in _orders([*trained, *tested])]
    if not orders:
        raise NotChecked("the times are neither numbers nor dates")
    # A tie is no leak: a cut inside a day leaves that date on both sides.
    leaks = [before.max() > after.min() for before, after in orders]
    if all(leaks):
        last, first = trained[orders[0][0].argmax()], tested[orders[0][1].argmin()]
        message = f"the training rows run to {last}, but the test rows start at {first}"
        help = "Cut at one point in time, then train and score again."
        yield Finding(message, case.where("split"), help)
    elif any(leaks):
        raise NotChecked("the dates do not show whether the day or the month comes first")


def _distinct(times: Labels | None) -> list[str]:
    return [] if times is None else list(filter(None, times.present()))


def _orders(texts: list[str]) -> list[Array]:
    """The times as numbers, once for each way to read them: 03/04 may be March or April."""
    try:
        numbers = as_numbers(Labels(np.arange(len(texts)), texts))
    except CellError:
        return _dates(texts, format="ISO8601") or [
            *_dates(texts, dayfirst=False),
            *_dates(texts, dayfirst=True),
        ]
    return [] if np.isnan(numbers).any() else [numbers]


def _dates(texts: list[str], **form: Any) -> list[Array]:
    import pandas as pd

    with warnings.catch_warnings(action="ignore"):
        dates = pd.to_datetime(pd.Series(texts), errors="coerce", utc=True, **form)
    return [] if dates.isna().any() else [np.asarray(dates.astype("int64"))]
