"""Which of a file's columns of scores a reading is about."""

from __future__ import annotations

from metricaudit.core.phrasing import listed
from metricaudit.core.reading import MEAN_SCORE, Reading
from metricaudit.metrics.tallies import NoValue
from metricaudit.predictions.scores.tries import Tries
from metricaudit.predictions.sets import PredictionSet

PASS_AT_K = "pass_at_k"
# Names that reports use for one another, where each answer is right or wrong.
SHARES_RIGHT = ("accuracy", "exact_match", PASS_AT_K)

Columns = dict[Reading, Tries]


def columns_of(data: PredictionSet, reading: Reading) -> Columns:
    """One column or, for a name such as Dice, one for each organ."""
    if found := own_columns(data, reading) or _stand_in(data, reading):
        return found
    names = listed(f"`{tries.name}`" for tries in data.stored.values() if not tries.is_repeat)
    raise NoValue(f"it is not among the file's scores: {names}")


def holds(data: PredictionSet, reading: Reading) -> bool:
    return bool(own_columns(data, reading) or _stand_in(data, reading))


def own_columns(data: PredictionSet, reading: Reading) -> Columns:
    name, k = reading.param("name"), reading.param("k")
    is_any = (reading.metric, name) == (MEAN_SCORE, None)
    alike = [
        key
        for key, tries in data.stored.items()
        if is_any or (key.metric == reading.metric and _gives_k(key, tries, reading))
        if name in (None, key.param("name")) and reading.label in (None, key.label)
    ]
    alike.sort(key=lambda key: key.param("k") != k and not is_any)
    exact = [key for key in alike if key.label == reading.label]
    if exact or reading.metric == MEAN_SCORE:
        return {key: data.stored[key] for key in (exact or alike)[:1]}
    return {key: data.stored[key] for key in alike if not data.stored[key].is_repeat}


def _gives_k(key: Reading, tries: Tries, reading: Reading) -> bool:
    """Single tries give pass@k for any k. A column of each problem's pass@5 gives only that."""
    k, stored_k = reading.param("k"), key.param("k")
    if reading.metric != PASS_AT_K:
        return k == stored_k
    are_tries = ((stored_k or 1) == 1 or tries.has_several) and tries.takes_only(0, 1)
    return (k or 1) == (stored_k or 1) or (are_tries and not isinstance(k, str))


def _stand_in(data: PredictionSet, reading: Reading) -> Columns:
    if reading.metric in SHARES_RIGHT:
        as_passes = reading.but(metric=PASS_AT_K)
        for key, tries in data.stored.items():
            is_alike = key.metric in (*SHARES_RIGHT, MEAN_SCORE) and tries.takes_only(0, 1)
            if is_alike and reading.label in (None, key.label) and _gives_k(key, tries, as_passes):
                return {key: tries}
    return {}
