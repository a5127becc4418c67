"""The values that the usual mistakes give."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import partial
from statistics import fmean

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.evidence.interface import Cause
from metricaudit.evidence.recomputed import batches
from metricaudit.evidence.recomputed import other_ways as ways
from metricaudit.evidence.recomputed.explanation import Explanation, Question
from metricaudit.evidence.recomputed.repeats import series
from metricaudit.evidence.recomputed.similar_readings import other_readings
from metricaudit.history.versions import Version
from metricaudit.metrics.estimators.stored_columns import PASS_AT_K
from metricaudit.metrics.registry import Needs, metrics_with
from metricaudit.metrics.results import Results

_MOST_ROWS = 200_000  # for a guess that takes a pass over the rows
_ERRORS = ("mae", "mse", "rmse")
_AMOUNTS = metrics_with(needs=Needs.AMOUNTS)
_MEANS = (*metrics_with(is_mean_loss=True), *metrics_with(is_accuracy=True))


def _is_small(q: Question) -> bool:
    return q.data.rows <= _MOST_ROWS and q.data.count is None


def _is_of_positive(q: Question) -> bool:
    is_whole = q.reading.variant in (None, "binary")
    is_own = q.reading.label in (None, q.results.positive)
    return q.data.traits.has_positive_class and is_whole and is_own


def _has_batch_values(q: Question) -> bool:
    return batches.may_be_batched(q) and not (q.metric.no_interval or q.metric.is_at_k)


_guess = partial(Explanation, when=_is_small, digits=3)
_by_batch = partial(Explanation, when=_has_batch_values, settings=batches.sizes, digits=3)
_last_batch = partial(_by_batch, when=batches.may_be_batched, settings=batches.uneven_sizes)

# These say more than that the number is another reading's value, and so come before those.
SLIPS: tuple[Explanation, ...] = (
    Explanation(
        "auc-from-labels",
        "the ROC-AUC of the hard labels, not of the scores",
        ways.auc_of_labels,
        ["roc_auc"],
    ),
    Explanation(
        "flipped-auc",
        "1 − ROC-AUC: the scores are for the other class",
        lambda q: 1 - q.value,
        ["roc_auc"],
    ),
    Explanation(
        "flipped-auc",
        "the mean after each ROC-AUC under 0.5 was turned into 1 minus itself",
        ways.best_side_of_each_fold,
        ["roc_auc"],
        lambda q: q.results.repeats(q.reading),
    ),
    Explanation(
        "missing-root",
        "the mean square: the square root was not taken",
        lambda q: q.value**2,
        ["rmse", "rmsle"],
    ),
    Explanation(
        "missing-root", "the root of the mean square", lambda q: q.value**0.5, ["mse", "msle"]
    ),
    Explanation(
        "undefined-as-zero",
        "the mean with the undefined folds or runs counted as 0",
        ways.undefined_repeats_as_0,
    ),
    Explanation("percent-scale", "100 times too large", lambda q: q.value * 100),
    Explanation("percent-scale", "100 times too small", lambda q: q.value / 100),
    Explanation(
        "swapped-arguments",
        "the value with truth and prediction exchanged",
        ways.swapped,
        when=lambda q: not (q.metric.is_symmetric or q.data.traits.has_stored_scores),
    ),
    Explanation(
        "best-of-n",
        "the share solved by any of the {0} tries",
        lambda q: q.with_params(k=q.setting),
        [PASS_AT_K],
        lambda q: q.data.traits.has_stored_scores,
        ways.all_tries,
    ),
)

GUESSES: tuple[Explanation, ...] = (
    # Labels and scores.
    _guess(
        "one-hot-accuracy",
        "the accuracy of each class against the rest, as `binary_accuracy` gives on one-hot rows",
        lambda q: 1 - 2 * (1 - q.value) / len(q.results.classes),
        ["accuracy"],
        when=lambda q: q.data.traits.picks_top_class and q.reading.label is None,
    ),
    _guess(
        "one-hot-accuracy",
        "how often the top score is the first true label, as `categorical_accuracy` gives",
        ways.top_label_is_first_true,
        ["accuracy"],
        when=lambda q: q.data.traits.has_label_sets and _is_small(q),
    ),
    _guess(
        "class-left-out",
        "the average without class `{0}`",
        ways.without_class,
        metrics_with(has_variants=True, uses_threshold=True),
        when=lambda q: q.data.traits.has_many_classes and q.reading.label is None,
        settings=ways.some_classes,
    ),
    _guess(
        "all-pairs",
        "the agreement of every prediction with every truth, as shapes (n, 1) and (n,) give",
        ways.labels_of_all_pairs,
        ["accuracy"],
        when=lambda q: q.data.traits.is_single_label and q.reading.label is None,
    ),
    _guess(
        "changed-predictions",
        "the value if every prediction is the first class, as `argmax` of one column gives",
        ways.always_first_class,
        when=lambda q: q.metric.uses_threshold and q.data.traits.is_single_label and _is_small(q),
    ),
    _guess(
        "point-adjusted",
        "the value when one alarm counts for a whole stretch of positive rows",
        ways.point_adjusted,
        when=lambda q: q.metric.uses_threshold and _is_of_positive(q) and _is_small(q),
        digits=4,
    ),
    _guess(
        "best-threshold",
        "the value at the threshold that is best on these very rows",
        ways.at_best_threshold,
        ["f1", "accuracy", "balanced_accuracy", "mcc"],
        when=_is_of_positive,
    ),
    _guess(
        "logit-threshold",
        "the value with the logits cut at 0.5, which is a probability of 0.62",
        lambda q: q.but(threshold=1 / (1 + math.exp(-0.5))),
        when=lambda q: q.reading.threshold == 0.5 and q.data.score_kind != "raw",
    ),
    _guess(
        "squashed-twice",
        "the value after a second sigmoid or softmax, on what were already probabilities",
        ways.squashed_twice,
        when=lambda q: (q.metric.uses_probabilities or q.reading.threshold) and _is_small(q),
    ),
    # Amounts.
    _guess(
        "all-pairs",
        "the error of every prediction against every truth, as shapes (n, 1) and (n,) give",
        ways.over_all_pairs,
        _ERRORS,
    ),
    _guess(
        "zeros-masked",
        "the value without the rows whose truth is 0",
        ways.without_zero_truths,
        _AMOUNTS,
    ),
    _guess(
        "other-scale",
        "the value on log(1 + x) of truth and prediction",
        lambda q: ways.with_amounts(q, np.log1p, np.log1p),
        _AMOUNTS,
    ),
    _guess(
        "other-scale",
        "the value on the logarithms of truth and prediction",
        lambda q: ways.with_amounts(q, np.log, np.log),
        _AMOUNTS,
    ),
    _guess("other-scale", "the error on standardised values", ways.on_standardised_values, _ERRORS),
    _guess(
        "other-scale",
        "the error on values scaled from 0 to 1",
        lambda q: q.value / np.ptp(q.data.truth) ** q.metric.unit_power,
        _ERRORS,
    ),
    _guess(
        "changed-predictions",
        "the value with the predictions {0[0]}",
        lambda q: ways.with_amounts(q, None, q.setting[1]),
        _AMOUNTS,
        settings=(
            ("rounded to whole numbers", np.round),
            ("cut to whole numbers", np.trunc),
            ("under 0 raised to 0", partial(np.maximum, 0)),
        ),
    ),
    _guess(
        "shifted-rows",
        "the value with the predictions shifted by one row",
        ways.shifted,
        _AMOUNTS,
        settings=(1, -1),
    ),
    _guess("uncentred-r2", "R² around 0, not the mean", lambda q: ways.r2_around(q, 0), ["r2"]),
    _guess("wrong-divisor", "half the MSE", lambda q: q.value / 2, ["mse"]),
    _guess("wrong-divisor", "the sum, not the mean", lambda q: q.value * q.data.size, _MEANS),
    _guess(
        "wrong-divisor",
        "the root of the sum over n, and not the root of the mean",
        lambda q: q.value / math.sqrt(q.data.size),
        ["rmse"],
    ),
    # Other rows.
    _guess(
        "pooled-splits",
        "the value together with the {0} split, as a metric that is never reset gives",
        ways.with_other_split,
        _MEANS,
        settings=ways.other_splits,
    ),
    _guess(
        "group-mean",
        "the mean over the groups, not over all rows",
        lambda q: ways.mean_over(q, q.data.group),
    ),
    # Loops over batches.
    _last_batch(
        "dropped-batch", "the value without the last, partial batch of {0}", batches.without_last
    ),
    _by_batch("batch-mean", "the mean over batches of {0}, not over all rows", batches.mean),
    _by_batch(
        "batch-mean",
        "the mean over those batches of {0} in which it is defined",
        lambda q: batches.mean(q, empty=math.nan),
    ),
    _by_batch(
        "batch-mean",
        "the mean over batches of {0}, each averaged over the classes that it holds",
        batches.mean_over_own_classes,
        when=lambda q: q.reading.variant == "macro" and _has_batch_values(q),
    ),
    _by_batch(
        "batch-divisor",
        "the sum over batches of {0}, divided by one batch too few",
        batches.over_last_index,
        _MEANS,
        digits=4,
    ),
    _by_batch(
        "batch-divisor",
        "the sum of the means of batches of {0}, divided by the number of rows",
        lambda q: batches.mean(q) * math.ceil(q.data.rows / q.setting) / q.data.rows,
        _MEANS,
    ),
    _by_batch(
        "batch-divisor",
        "the sum divided as if the last batch of {0} were full",
        batches.over_full_batches,
        _MEANS,
        digits=4,
    ),
    _by_batch("last-batch", "the value on only the last batch of {0}", batches.only_last, digits=4),
    _by_batch(
        "padded-batch",
        "the value with the last batch of {0} filled up with the first rows",
        batches.padded,
        digits=4,
    ),
)


def stale_values(versions: Sequence[Version], reading: Reading) -> Iterator[Cause]:
    for version in versions:
        description = f"what the predictions of commit {version.commit.label} gave"
        for value in _values(version.results, version.results.complete(reading)):
            yield Cause("stale", description, value)


def mistakes(results: Results, reading: Reading, digits: int) -> Iterator[Cause]:
    yield from _causes(SLIPS, results, reading, digits)
    for name, other, description in other_readings(results, reading, digits):
        if other != reading:
            yield from (
                Cause(name, description, theirs, other) for theirs in _values(results, other)
            )


def guesses(results: Results, reading: Reading, digits: int) -> Iterator[Cause]:
    return _causes(GUESSES, results, reading, digits)


def _causes(
    table: Sequence[Explanation], results: Results, reading: Reading, digits: int
) -> Iterator[Cause]:
    for mistake in table:
        for question in mistake.questions(results, reading, digits):
            if (value := mistake.answer(question)) is not None:
                yield Cause(mistake.name, mistake.described(question), value)


def _values(results: Results, reading: Reading) -> list[float]:
    """The value if there is one, and its mean over folds."""
    value = results.value_or_none(reading)
    return (
        [] if value is None else [value, *(fmean(values) for values, _ in series(results, reading))]
    )
