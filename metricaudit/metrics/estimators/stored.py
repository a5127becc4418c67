"""Metrics that are a mean of scores which the file already holds, and their variants."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from metricaudit.core.reading import SCORING, Reading
from metricaudit.metrics.estimators.stored_columns import PASS_AT_K, SHARES_RIGHT, columns_of
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import Estimator, NoValue, dot, ratio
from metricaudit.predictions.columns import Array, Labels
from metricaudit.predictions.scores.coverage import SUBTASK
from metricaudit.predictions.scores.tries import Tries
from metricaudit.predictions.sets import PredictionSet

DEFAULT, BY_PARTS, BEST_OF_N = "as stored", "mean over subtasks", "best of the tries"

Shares = tuple[Array, Array]  # each question's part of a numerator, and of a denominator


class _Form(NamedTuple):
    applies: Callable[[Tries, int], bool]  # given the k of pass@k, or 0 for another metric
    shares: Callable[[Tries, int], Shares]
    is_usual: bool = True


def mean(scored: Scored, reading: Reading) -> Estimator:
    """With several columns, such as the Dice of each organ, it is the mean of their means."""
    shares, parts = shares_of(scored.data, reading), _parts(scored.data)
    if parts is not None and BY_PARTS in _scoring(reading):
        masks = list(map(parts.is_, parts.present()))
        shares = [(above * rows, below * rows) for above, below in shares for rows in masks]

    def formula(weights: Array) -> Array:
        means = [ratio(dot(weights, above), dot(weights, below)) for above, below in shares]
        return np.asarray(np.mean(means, axis=0))

    return Estimator(scored.rows, formula)


def per_question(data: PredictionSet, reading: Reading) -> Array:
    """Each question's own value, or NaN."""
    values = np.array([ratio(*shares) for shares in shares_of(data, reading)])
    return ratio(np.nansum(values, axis=0), np.isfinite(values).sum(axis=0))


def right_or_wrong(data: PredictionSet, reading: Reading) -> Array | None:
    """Whether each question was answered right, if that is all there is to its score."""
    (above, below), *others = shares_of(data, reading)
    is_plain = not others and BY_PARTS not in _scoring(reading) and (below == 1).all()
    return above == 1 if is_plain and np.isin(above, (0, 1)).all() else None


def scored_columns(data: PredictionSet, reading: Reading) -> list[Tries]:
    """A variant may name another column, as a filter does."""
    for label in _scoring(reading):
        with suppress(NoValue):
            return list(columns_of(data, reading.but(label=label)).values())
    return list(columns_of(data, reading).values())


def shares_of(data: PredictionSet, reading: Reading) -> list[Shares]:
    """A variant that means nothing for these scores changes nothing."""
    k, found = _k(reading), []
    for tries in scored_columns(data, reading):
        fewest = tries.counts[tries.counts > 0].min(initial=k)
        if fewest < k and (tries.has_several or tries.k != k):
            raise NoValue(f"pass@{k} needs {k} tries of every problem, and one has {fewest}")
        named = (_FORMS[name] for name in _scoring(reading) if name in _FORMS)
        shares = next((form.shares for form in named if form.applies(tries, k)), _as_stored)
        found.append(shares(tries, k))
    return found


def variant_names(data: PredictionSet, reading: Reading) -> tuple[list[str], list[str]]:
    """The usual ones, with the default first, and the rare ones."""
    columns, k = columns_of(data, reading), _k(reading)
    first = next(iter(columns))
    labels = [
        key.label
        for key, tries in data.stored.items()
        if key.but(label=None) == first.but(label=None) and not tries.is_left_out
        if key.label and reading.label is None
    ]
    forms = {
        name: form.is_usual
        for name, form in _FORMS.items()
        if any(form.applies(tries, k) for tries in columns.values())
    }
    # A filter is another way to score the same thing. An organ is something else to score.
    names = dict.fromkeys(labels, first.metric in SHARES_RIGHT or first.label is None) | forms
    if _parts(data) is not None and reading.slice is None:
        names |= {BY_PARTS: True, **{f"{label}, {BY_PARTS}": False for label in labels}}
    usual = [name for name, is_usual in names.items() if is_usual]
    return [DEFAULT, *usual], [name for name in names if name not in usual]


def _scoring(reading: Reading) -> list[str]:
    return list(filter(None, str(reading.param(SCORING) or "").split(", ")))


def _k(reading: Reading) -> int:
    return int(reading.param("k") or 1) if reading.metric == PASS_AT_K else 0


def _parts(data: PredictionSet) -> Labels | None:
    return data.slices.get(SUBTASK, next(iter(data.slices.values()), None))


def _as_stored(tries: Tries, k: int) -> Shares:
    if k > 1 and tries.has_several:
        return _each(_unbiased(tries.counts, tries.totals, k), tries)
    return _pooled(tries, k) if tries.are_parts else _each(tries.means, tries)


def _unbiased(tries: Array, right: Array, k: int) -> Array:
    """1 − C(n − c, k) / C(n, k), as a product that cannot overflow."""
    all_wrong = np.ones(len(tries))
    for drawn in range(k):
        all_wrong *= np.maximum(tries - right - drawn, 0) / np.maximum(tries - drawn, 1)
    return 1 - all_wrong


def _each(values: Array, tries: Tries) -> Shares:
    """Every question that has a score counts once."""
    is_scored = tries.counts > 0
    return np.where(is_scored, values, 0.0), is_scored * 1.0


def _pooled(tries: Tries, k: int) -> Shares:
    return tries.totals, tries.counts * 1.0


def _count(tries: Tries, value: float) -> Array:
    return np.asarray((tries.values == value).sum(axis=1) * 1.0)


def _are_repeats(tries: Tries, k: int) -> bool:
    return tries.has_several and not tries.are_parts and k <= 1


def _are_drawn(tries: Tries, k: int) -> bool:
    return k > 0 and tries.has_several and tries.takes_only(0, 1)


def _has_halves(tries: Tries, k: int) -> bool:
    return tries.takes_only(0, 0.5, 1) and not tries.takes_only(0, 1)


_FORMS = {
    "pooled over the rows": _Form(_are_repeats, _pooled),
    "prompt level": _Form(
        lambda tries, k: tries.are_parts and tries.takes_only(0, 1),
        lambda tries, k: _each(tries.means == 1, tries),
    ),
    "mean over prompts": _Form(
        lambda tries, k: tries.are_parts, lambda tries, k: _each(tries.means, tries), False
    ),
    "blanks as 0": _Form(
        lambda tries, k: bool(tries.blanks.any()) and k <= 1,
        lambda tries, k: (tries.totals, tries.counts + tries.blanks * 1.0),
    ),
    "ties as losses": _Form(
        _has_halves, lambda tries, k: (_count(tries, 1), tries.counts * 1.0), False
    ),
    "ties left out": _Form(
        _has_halves, lambda tries, k: (_count(tries, 1), tries.counts - _count(tries, 0.5)), False
    ),
    "first k tries": _Form(
        _are_drawn, lambda tries, k: _each((tries.values[:, :k] == 1).any(axis=1), tries), False
    ),
    "1 − (1 − p)^k": _Form(
        _are_drawn, lambda tries, k: _each(1 - (1 - tries.means) ** k, tries), False
    ),
    # It is never pass@1, whatever a report calls it.
    BEST_OF_N: _Form(
        lambda tries, k: _are_repeats(tries, k) and not k,
        lambda tries, k: _each(np.fmax.reduce(tries.values, axis=1), tries),
        False,
    ),
}
