"""BLEU and chrF. sacrebleu counts the n-grams, and its formulas take many sums at once."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from metricaudit.core.reading import Reading
from metricaudit.metrics.estimators.texts.rows import (
    References,
    is_not_latin,
    per_row,
    pooled,
    remembered,
    without_punctuation,
)
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import Estimator, ratio
from metricaudit.metrics.variants import Variant, rare, settings_of
from metricaudit.predictions.columns import Array

BLEU_ORDERS = {"bleu": 4, "bleu_1": 1, "bleu_2": 2, "bleu_3": 3}
_WORDS_ONLY = "words"  # as the COCO caption tools count: no punctuation


@dataclass(frozen=True)
class Bleu:
    tokeniser: str = "13a"
    lower_case: bool = False
    is_mean: bool = False
    # What NLTK counts for an order with no match. sacrebleu has a smoothing of its own.
    nltk_floor: float | None = None


@dataclass(frozen=True)
class Chrf:
    word_order: int = 0
    lower_case: bool = False
    is_mean: bool = False
    beta: int = 2


BLEU_VARIANTS = (
    Variant("13a tokeniser", Bleu()),
    Variant("no tokeniser", Bleu("none")),
    Variant("lower case", Bleu(lower_case=True)),
    Variant("mean of sentences", Bleu(is_mean=True)),
    Variant("no tokeniser, lower case", Bleu("none", True)),
    Variant("no tokeniser, mean of sentences", Bleu("none", is_mean=True)),
    Variant("NLTK's corpus BLEU", Bleu("none", nltk_floor=0)),
    Variant("mean of NLTK's sentence BLEU", Bleu("none", is_mean=True, nltk_floor=0)),
    Variant("mean of NLTK's smoothed sentence BLEU", Bleu("none", is_mean=True, nltk_floor=0.1)),
    Variant("lower case, mean of sentences", Bleu(lower_case=True, is_mean=True)),
    Variant("intl tokeniser", Bleu("intl")),
    Variant("intl tokeniser, lower case", Bleu("intl", True)),
    Variant("lower case, no punctuation", Bleu(_WORDS_ONLY, True)),
    Variant("zh tokeniser", Bleu("zh"), is_not_latin),
    Variant("char tokeniser", Bleu("char"), is_not_latin),
    Variant("char tokeniser, mean of sentences", Bleu("char", is_mean=True), is_not_latin),
)
CHRF_VARIANTS = (
    Variant("chrF2", Chrf()),
    Variant("mean of sentences", Chrf(is_mean=True)),
    Variant("chrF++", Chrf(word_order=2)),
    Variant("chrF++, mean of sentences", Chrf(word_order=2, is_mean=True)),
    Variant("lower case", Chrf(lower_case=True)),
    Variant("chrF3", Chrf(beta=3)),
    Variant("chrF3, mean of sentences", Chrf(beta=3, is_mean=True)),
    Variant("chrF+", Chrf(word_order=1), rare),
    Variant("chrF++, lower case", Chrf(word_order=2, lower_case=True), rare),
)


def bleu(scored: Scored, reading: Reading) -> Estimator:
    how = settings_of(BLEU_VARIANTS, reading)
    counts = per_row(scored, _bleu_counts, (how.tokeniser, how.lower_case))
    if how.nltk_floor is not None:  # a sentence that is too short still has one n-gram to miss
        counts = np.maximum(counts, [0] * 6 + [1] * 4)
    formula = partial(_bleu, order=BLEU_ORDERS[reading.metric], how=how)
    return pooled(scored, counts, formula, how.is_mean)


def chrf(scored: Scored, reading: Reading) -> Estimator:
    how = settings_of(CHRF_VARIANTS, reading)
    word_order = int(reading.param("word_order") or how.word_order)
    counts = per_row(scored, _chrf_counts, (word_order, how.lower_case, how.beta))
    return pooled(scored, counts, partial(_chrf, beta=how.beta), how.is_mean)


@cache
def _bleu_scorer(tokeniser: str, lower_case: bool) -> Any:
    from sacrebleu import BLEU

    return BLEU(lowercase=lower_case, tokenize=tokeniser, effective_order=True)


@cache
def _chrf_scorer(word_order: int, lower_case: bool, beta: int) -> Any:
    from sacrebleu import CHRF

    return CHRF(word_order=word_order, lowercase=lower_case, beta=beta)


@remembered
def _bleu_counts(answer: str, references: References, how: tuple[str, bool]) -> tuple[int, ...]:
    """The two lengths, then the matches of each order, then the answer's n-grams of each."""
    tokeniser, lower_case = how
    if tokeniser == _WORDS_ONLY:
        answer, *others = (without_punctuation(text, " ", "'-") for text in (answer, *references))
        tokeniser, references = "none", tuple(others)
    score = _bleu_scorer(tokeniser, lower_case).sentence_score(answer, references)
    return score.sys_len, score.ref_len, *score.counts, *score.totals


@remembered
def _chrf_counts(
    answer: str, references: References, how: tuple[int, bool, int]
) -> tuple[int, ...]:
    """For each order: the n-grams of the answer, of the best reference, and of both."""
    streams = [[reference] for reference in references]
    # sacrebleu's own significance tests get the counts this way. No public call returns them.
    return tuple(_chrf_scorer(*how)._extract_corpus_statistics([answer], streams)[0])


def _bleu(counts: Array, order: int, how: Bleu) -> Array:
    length, true_length = counts[..., 0], counts[..., 1]
    matches, totals = counts[..., 2 : 2 + order], counts[..., 6 : 6 + order]
    floor = 0.5 ** np.cumsum(matches == 0, axis=-1) if how.nltk_floor is None else how.nltk_floor
    precisions = np.nan_to_num(ratio(np.where(matches > 0, matches, floor), totals))
    # A single sentence is judged only on the orders that it is long enough for.
    is_used = totals > 0 if how.is_mean else np.ones_like(totals, bool)
    mean = np.where(is_used, precisions, 1).prod(-1) ** (1 / np.maximum(is_used.sum(-1), 1))
    brevity = np.exp(np.minimum(0, 1 - ratio(true_length, length)))
    return np.where(matches[..., 0] > 0, brevity * mean, 0)


def _chrf(counts: Array, beta: int) -> Array:
    given, true, shared = (counts[..., start::3] for start in range(3))
    is_used = (given > 0) & (true > 0)
    precision, recall = (
        ratio(np.where(is_used, ratio(shared, whole), 0).sum(-1), is_used.sum(-1))
        for whole in (given, true)
    )
    return np.nan_to_num(ratio((1 + beta**2) * precision * recall, beta**2 * precision + recall))
