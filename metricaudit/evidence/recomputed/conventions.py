"""Other published definitions of a metric. A number that follows one is close, never wrong."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from statistics import fmean, harmonic_mean

import numpy as np

from metricaudit.core.reading import AVERAGES, Reading
from metricaudit.evidence.interface import Cause
from metricaudit.evidence.recomputed import other_ways as ways
from metricaudit.evidence.recomputed.explanation import Explanation, Question, form, forms
from metricaudit.metrics.registry import metrics_with
from metricaudit.metrics.results import Results

# A number of two digits that fits a `_rare` one may do so by chance, and stays in doubt.
_rare = partial(Explanation, digits=2)
_rare_forms = partial(forms, digits=2)
_TELLING_DIGITS = 3

_BY_CLASS = metrics_with(has_variants=True, uses_threshold=True)
_BY_QUERY = metrics_with(is_per_query=True)


def _over_classes(q: Question) -> bool:
    return q.data.traits.has_classes and q.reading.variant in ("macro", "weighted", "samples")


def _of_many_classes(q: Question) -> bool:
    return q.data.traits.has_many_classes and q.reading.label is None


def _of_top_class(q: Question) -> bool:
    return q.data.traits.picks_top_class and q.reading.label is None


def _of_label_sets(q: Question) -> bool:
    return q.data.traits.has_label_sets and q.reading.label is None


def _of_queries(q: Question) -> bool:
    return q.data.query is not None


def _of_run(q: Question) -> bool:
    return q.data.lists is not None


def _bins(q: Question) -> list[object]:
    return [q.reading.param("bins")] if q.reading.param("bins") else [10, 15, 20]


def _ece(form: str, description: str) -> Explanation:
    def value(q: Question) -> float:
        return q.with_params(form=form, bins=q.setting)

    return Explanation("calibration-form", description, value, ["ece"], settings=_bins)


def _class_left_out(classes: Callable[[Question], list[str]], digits: int) -> Iterator[Explanation]:
    left_out = partial(Explanation, "class-left-out", settings=classes, digits=digits)
    yield left_out(
        "the average without class `{0}`", ways.without_class, _BY_CLASS, _of_many_classes
    )
    yield left_out(
        "the value without the examples of class `{0}`",
        ways.without_rows_of_class,
        (*_BY_CLASS, "accuracy", "balanced_accuracy"),
        _of_top_class,
    )


CONVENTIONS: tuple[Explanation, ...] = (
    # Averages over classes.
    Explanation(
        "f1-of-averages",
        "the harmonic mean of {q.reading.variant} precision and recall",
        lambda q: harmonic_mean([q.but(metric="precision"), q.but(metric="recall")]),
        ["f1"],
        lambda q: q.reading.variant in AVERAGES,
    ),
    *forms(
        "class-set",
        (),
        {
            "true_classes": "the average over only the classes that are in the truth",
            "all_classes": "the average over every declared class",
            "skip_undefined": "the average that leaves undefined classes out",
            "undefined_as_one": "the average that counts undefined classes as 1",
        },
        when=_over_classes,
    ),
    Explanation(
        "class-set",
        "the average over pairs of classes (one-vs-one)",
        form("one_vs_one"),
        ["roc_auc"],
        lambda q: q.reading.variant in ("macro", "weighted"),
    ),
    *_class_left_out(ways.background_classes, digits=2),
    *_class_left_out(ways.likely_backgrounds, digits=4),
    _rare(
        "one-vs-rest",
        "the mean over classes of each against the rest",
        ways.mean_against_rest,
        ["balanced_accuracy", "mcc"],
        _of_top_class,
    ),
    _rare(
        "chance-adjusted",
        "the balanced accuracy rescaled so that chance is 0",
        lambda q: 1 - (1 - q.value) / (1 - 1 / int(np.count_nonzero(q.scored.support))),
        ["balanced_accuracy"],
    ),
    Explanation(
        "weighted-kappa",
        "kappa with {0} weights",
        lambda q: q.with_params(weights=q.setting),
        ["kappa"],
        lambda q: _of_top_class(q) and not q.reading.param("weights"),
        ("quadratic", "linear"),
    ),
    *forms(
        "weighted-kappa",
        ["kappa"],
        {"by_value": "kappa with distances between the classes' numbers, not their places"},
        when=lambda q: q.reading.param("weights"),
    ),
    # Several labels for each example.
    Explanation(
        "label-wise",
        "the share of single labels that are right, as in Keras and torchmetrics",
        lambda q: 1 - q.of("hamming_loss"),
        ["accuracy"],
        _of_label_sets,
    ),
    Explanation(
        "label-wise",
        "the share of single labels that are wrong, or Hamming loss",
        lambda q: q.of("hamming_loss"),
        ["error_rate"],
        _of_label_sets,
    ),
    _rare(
        "label-wise",
        "the mean overlap of true and predicted labels, or Hamming score",
        ways.overlap_of_label_sets,
        ["accuracy"],
        _of_label_sets,
    ),
    _rare(
        "label-wise",
        "the sum over labels, not their mean",
        lambda q: q.value * len(q.data.classes),
        ["log_loss", "brier", "hamming_loss"],
        _of_label_sets,
    ),
    # Thresholds and curves.
    Explanation(
        "strict-threshold",
        "the value with `>` {q.reading.threshold:g} in place of `>=`",
        lambda q: q.but(threshold=math.nextafter(q.reading.threshold or 0, math.inf)),
        when=lambda q: q.reading.threshold is not None,
    ),
    _rare(
        "confident-only",
        "the value when a class counts as predicted only above 0.5, as in Keras",
        ways.confident_labels,
        ["precision", "recall", "f1"],
        lambda q: _of_top_class(q) and q.reading.variant == "micro",
    ),
    *forms(
        "trapezoid-pr-auc", ["pr_auc"], {"trapezoid": "the trapezoid area, not average precision"}
    ),
    *_rare_forms(
        "interpolated-pr-auc",
        ["pr_auc"],
        {
            "envelope": "the area under the best precision at each recall or beyond",
            "eleven_points": "the mean of the best precision at 11 levels of recall",
        },
    ),
    _rare(
        "binned-auc",
        "the area on {0[0]} evenly spaced thresholds, as Keras and torchmetrics bin it",
        ways.binned,
        metrics_with(is_area=True),
        settings=lambda q: product(
            (200, 100, 1000), (None, "interpolated") if q.reading.metric == "pr_auc" else (None,)
        ),
    ),
    # Probabilities.
    _ece("", "ECE on {0} bins"),
    _ece("equal_mass", "ECE on {0} bins of equal mass"),
    _ece("top_label", "ECE of the top label on {0} bins"),
    Explanation(
        "calibration-form",
        "the Brier score averaged over classes",
        lambda q: q.value / len(q.results.classes),
        ["brier"],
        lambda q: q.data.traits.picks_top_class,
    ),
    Explanation(
        "calibration-form",
        "the Brier score summed over both classes",
        lambda q: q.value * 2,
        ["brier"],
        lambda q: q.data.traits.has_positive_class,
    ),
    _rare(
        "calibration-form", "the log loss in bits", lambda q: q.value / math.log(2), ["log_loss"]
    ),
    # Amounts.
    Explanation(
        "squared-correlation", "the square of Pearson's r", lambda q: q.of("pearson") ** 2, ["r2"]
    ),
    _rare(
        "r2-form", "the explained variance, which forgives a bias", ways.explained_variance, ["r2"]
    ),
    _rare("r2-form", "R² against the training mean", ways.r2_around_training_mean, ["r2"]),
    _rare("error-form", "sMAPE without its factor of 2", lambda q: q.value / 2, ["smape"]),
    _rare(
        "error-form",
        "the error of the values as they are, which must then be logarithms",
        lambda q: q.of({"msle": "mse", "rmsle": "rmse"}[q.reading.metric]),
        ["msle", "rmsle"],
    ),
    _rare(
        "error-form",
        "the error of plain logarithms, with no 1 added",
        lambda q: ways.with_amounts(q, lambda y: y - 1, lambda y: y - 1),
        ["msle", "rmsle"],
    ),
    Explanation(
        "error-form",
        "the value with n − {0} in place of n, as statistics packages give it",
        lambda q: ways.scaled_squares(q, q.data.size / (q.data.size - q.setting)),
        ["mse", "rmse"],
        settings=lambda q: [lost for lost in (1, 2) if lost < q.data.size],
        digits=4,
    ),
    _rare(
        "tie-order",
        "Spearman's rho by the formula on rank differences, which ignores ties",
        ways.rank_difference_formula,
        ["spearman"],
        lambda q: q.data.count is None,
    ),
    # Ranked lists.
    Explanation(
        "rounded-k",
        "the value with the top share rounded up to {0:,} places",
        lambda q: q.with_params(k=q.setting),
        settings=ways.share_rounded_up,
    ),
    _rare(
        "query-set",
        "the mean of each query's own area",
        lambda q: ways.mean_over(q, q.data.query),
        ["roc_auc"],
    ),
    *forms("gain-form", ["ndcg"], {"exponential": "NDCG with exponential gains"}),
    *_rare_forms(
        "gain-form",
        ["ndcg"],
        {
            "binary_gains": "NDCG with a gain of 1 for every relevant item",
            "late_discount": "NDCG that does not discount the second place",
        },
    ),
    *forms(
        "query-set",
        _BY_QUERY,
        {"skip_empty": "the mean over only the queries that have a relevant item"},
        when=_of_queries,
    ),
    *_rare_forms(
        "query-set",
        _BY_QUERY,
        {"empty_as_one": "the mean that gives 1 to a query with no relevant item"},
        when=_of_queries,
    ),
    Explanation(
        "query-set",
        "the mean that gives 0 to judged queries that the run lacks, as `trec_eval -c` does",
        lambda q: ways.with_empty_queries(q, "unanswered"),
        _BY_QUERY,
        _of_run,
    ),
    _rare(
        "query-set",
        "the mean that gives 0 to queries with no judgement",
        lambda q: ways.with_empty_queries(q, "unjudged"),
        _BY_QUERY,
        _of_run,
    ),
    *forms(
        "list-divisor",
        ["recall_at_k", "map_at_k"],
        {"capped": "the value divided by k where more than k items are relevant"},
    ),
    *_rare_forms(
        "list-divisor",
        ["precision_at_k"],
        {"capped": "the value divided by a list's length where that is under k"},
    ),
    *_rare_forms("list-divisor", ["recall_at_k"], {"pooled": "the recall pooled over queries"}),
    *_rare_forms(
        "list-divisor",
        ["map_at_k", "ndcg"],
        {"top_only": "the value that knows only the relevant items in the top k"},
        when=lambda q: q.reading.param("k"),
    ),
    *_rare_forms(
        "list-divisor",
        ["map_at_k", "ndcg"],
        {"retrieved_only": "the value that knows only the relevant items that were retrieved"},
        when=_of_run,
    ),
    *_rare_forms("list-divisor", ["map_at_k"], {"over_k": "MAP divided by k"}),
    *_rare_forms("list-divisor", ["ndcg"], {"uncut_ideal": "NDCG whose ideal is not cut at k"}),
    *_rare_forms(
        "judgements",
        _BY_QUERY,
        {
            "level_2": "the value when relevance starts at grade 2, as with `trec_eval -l 2`",
            "judged_only": "the value without unjudged documents, as with `trec_eval -J`",
            "without_self": "the value without documents that have their query's id, as in BEIR",
        },
    ),
    *_rare_forms(
        "tie-order",
        _BY_QUERY,
        {
            "stated_ranks": "the value in the run's own order, and not by its scores",
            "ties_in_file_order": "the value with tied scores in the order of the file",
            "ties_shared": "the value when tied scores share their places",
        },
    ),
    *_rare_forms("tie-order", ["map_at_k"], {"ties_last": "MAP with a tie as a single step"}),
    _rare(
        "unstated-k",
        "the value on the first {0:,} places",
        lambda q: q.with_params(k=q.setting),
        ["map_at_k", "mrr", "ndcg"],
        lambda q: _of_queries(q) and not q.reading.param("k"),
        (10, 100, 1000),
    ),
)


def conventions(results: Results, reading: Reading, digits: int) -> Iterator[Cause]:
    """Each over all the rows, then as its mean over the folds."""
    for parts in filter(None, ([reading], results.folds(reading))):
        for convention in CONVENTIONS:
            for question in convention.questions(results, reading, digits):
                values = [convention.answer(replace(question, reading=part)) for part in parts]
                if None not in values:
                    yield Cause(
                        convention.name,
                        convention.described(question),
                        fmean(value or 0 for value in values),
                        is_convention=True,
                        may_be_chance=bool(convention.digits) and digits < _TELLING_DIGITS,
                    )
