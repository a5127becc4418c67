"""ROUGE as rouge-score defines it: each answer against its best reference, then the mean."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import chain, pairwise

from metricaudit.core.reading import PART, Reading
from metricaudit.metrics.estimators.texts.rows import (
    References,
    is_not_latin,
    per_row,
    remembered,
    without_punctuation,
)
from metricaudit.metrics.estimators.texts.subsequences import common_length, common_places
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import Estimator
from metricaudit.metrics.variants import Variant, rare, settings_of

KINDS = ("rouge_1", "rouge_2", "rouge_l", "rouge_lsum")

Words = Sequence[str]
Overlap = tuple[int, int, int]  # how much is shared, is in the answer, and is in the reference

_LINE_BREAK = "\n"
_SENTENCE_END = r"\n|<n>|<q>|(?<=[.!?])\s+|(?<=[.!?][\"'”’)])\s+"
_FULL_STOP = r"\."
_COCO_BETA = 1.2
_PRECISION, _RECALL, _F = range(3)


@dataclass(frozen=True)
class Rouge:
    words: str = "ascii"  # a key of `_TOKENISERS`
    breaks: str | None = None  # where ROUGE-L splits sentences. Lsum splits at line breaks anyway
    counts_distinct: bool = False
    is_coco: bool = False  # the best precision and the best recall, in an F that favours recall
    part: int = _F
    kind: str = "rouge_l"  # what a bare "ROUGE" is


ROUGE_VARIANTS = (
    Variant("not stemmed", Rouge()),
    Variant("stemmed", Rouge("stems")),
    Variant("L by lines", Rouge(breaks=_LINE_BREAK)),
    Variant("stemmed, L by lines", Rouge("stems", _LINE_BREAK)),
    Variant("L by sentences", Rouge(breaks=_SENTENCE_END)),
    Variant("stemmed, L by sentences", Rouge("stems", _SENTENCE_END)),
    Variant("split at spaces", Rouge("spaced")),
    Variant("distinct n-grams, as in the `rouge` package", Rouge("spaced", _FULL_STOP, True)),
    Variant("as in the COCO caption tools", Rouge("spaced", is_coco=True)),
    Variant("COCO caption tools, no punctuation", Rouge("any", is_coco=True), rare),
    Variant("words of any script", Rouge("any"), is_not_latin),
    Variant("by characters", Rouge("characters"), is_not_latin),
    Variant("distinct characters", Rouge("characters", _FULL_STOP, True), is_not_latin),
    Variant("recall", Rouge(part=_RECALL), rare),
    Variant("stemmed, recall", Rouge("stems", part=_RECALL), rare),
    Variant("precision", Rouge(part=_PRECISION), rare),
    Variant("stemmed, precision", Rouge("stems", part=_PRECISION), rare),
)
BARE_ROUGE_VARIANTS = (
    Variant("ROUGE-L", Rouge()),
    Variant("ROUGE-1", Rouge(kind="rouge_1")),
    Variant("ROUGE-2", Rouge(kind="rouge_2")),
    Variant("ROUGE-Lsum", Rouge(kind="rouge_lsum")),
    Variant("ROUGE-L, stemmed", Rouge("stems")),
    Variant("ROUGE-1, stemmed", Rouge("stems", kind="rouge_1")),
)


def rouge(scored: Scored, reading: Reading) -> Estimator:
    if reading.metric in KINDS:
        how = replace(settings_of(ROUGE_VARIANTS, reading), kind=reading.metric)
    else:
        how = settings_of(BARE_ROUGE_VARIANTS, reading)
    breaks = how.breaks if how.counts_distinct or how.kind in KINDS[2:] else None
    if how.kind == "rouge_lsum":
        breaks = breaks or _LINE_BREAK
    scores = per_row(scored, _best_scores, replace(how, breaks=breaks, part=_F))
    part = {"precision": _PRECISION, "recall": _RECALL}.get(str(reading.param(PART)), how.part)
    return scored.mean(scores[:, part])


@remembered
def _best_scores(answer: str, references: References, how: Rouge) -> tuple[float, float, float]:
    given = _sentences(answer, how.words, how.breaks)
    overlaps = (_overlap(given, _sentences(one, how.words, how.breaks), how) for one in references)
    scores = [
        (shared / size, shared / true_size, 2 * shared / (size + true_size))
        for shared, size, true_size in overlaps
        if shared
    ]
    if how.is_coco and scores:
        precision, recall, _ = map(max, zip(*scores, strict=True))
        weight = _COCO_BETA**2
        return precision, recall, (1 + weight) * precision * recall / (recall + weight * precision)
    return max(scores, key=lambda score: score[_F], default=(0, 0, 0))


def _overlap(given: list[Words], true: list[Words], how: Rouge) -> Overlap:
    answer, reference = list(chain(*given)), list(chain(*true))
    if how.kind == "rouge_2":
        return _shared(list(pairwise(answer)), list(pairwise(reference)), how.counts_distinct)
    if how.kind == "rouge_1":
        return _shared(answer, reference, how.counts_distinct)
    if len(given) == len(true) == 1 and not how.counts_distinct:
        return common_length(reference, answer), len(answer), len(reference)
    found = [
        sentence[place]
        for sentence in true
        for place in {place for other in given for place in common_places(sentence, other)}
    ]
    shared, size, _ = _shared(answer, found, how.counts_distinct)
    return shared, size, len(set(reference) if how.counts_distinct else reference)


def _shared(first: Sequence[object], second: Sequence[object], counts_distinct: bool) -> Overlap:
    given, true = (Counter(set(items) if counts_distinct else items) for items in (first, second))
    return (given & true).total(), given.total(), true.total()


@lru_cache(maxsize=2**15)
def _sentences(text: str, words: str, breaks: str | None) -> list[Words]:
    return list(filter(None, map(_TOKENISERS[words], re.split(breaks, text) if breaks else [text])))


def _ascii_words(text: str) -> Words:
    return re.findall("[a-z0-9]+", text.lower())


@cache
def _stemmer() -> Callable[[str], Words]:
    from rouge_score.tokenizers import DefaultTokenizer  # imports NLTK, which takes seconds

    return cache(DefaultTokenizer(use_stemmer=True).tokenize)


_TOKENISERS: dict[str, Callable[[str], Words]] = {
    "ascii": _ascii_words,
    "stems": lambda text: list(chain(*map(_stemmer(), _ascii_words(text)))),
    "spaced": str.split,
    "any": lambda text: without_punctuation(text.lower(), " ").split(),
    "characters": lambda text: "".join(text.split()),
}
