"""Each answer is reduced to a few counts once, and a metric is a formula on their sums."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache, lru_cache
from typing import TypeVar

import numpy as np

from metricaudit.core.errors import missing_extra
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import Estimator
from metricaudit.predictions.columns import Array
from metricaudit.predictions.sets import PredictionSet

References = tuple[str, ...]
Settings = TypeVar("Settings", bound=Hashable)

# Slices, folds and variants meet the same answers again, and counting is the slow part.
remembered = lru_cache(maxsize=2**18)

_SAMPLE_ROWS = 200
_END_OF_LATIN = "\u0250"


def per_row(
    scored: Scored,
    count: Callable[[str, References, Settings], Sequence[float] | float],
    settings: Settings,
) -> Array:
    """`count` of each answer and its references."""
    data, key = scored.data, (count, settings)
    if key not in scored.row_counts:
        pairs = zip(scored.decisions(), data.truth, strict=True)
        try:
            rows = [count(answer, references, settings) for answer, references in pairs]
        except ImportError:
            packages = "sacrebleu, jiwer, rouge-score"
            raise missing_extra("Scoring text", "text", packages, data.path) from None
        scored.row_counts[key] = np.array(rows, float)
    return scored.row_counts[key]


def pooled(
    scored: Scored, counts: Array, formula: Callable[[Array], Array], is_mean: bool = False
) -> Estimator:
    """The formula on the sums of the counts or, with `is_mean`, its mean over the rows."""
    return scored.mean(formula(counts)) if is_mean else scored.summed(counts).then(formula)


def is_not_latin(data: PredictionSet) -> bool:
    """Whether the references are mostly in a script that the default tokenisers serve badly."""
    letters = [sign for row in data.truth[:_SAMPLE_ROWS] for sign in row[0] if sign.isalpha()]
    return 2 * sum(letter >= _END_OF_LATIN for letter in letters) > len(letters)


@cache
def _is_punctuation(sign: str) -> bool:
    return unicodedata.category(sign)[0] in "PS"


def without_punctuation(text: str, gap: str = "", kept: Iterable[str] = "") -> str:
    marks = filter(_is_punctuation, set(text).difference(kept))
    return text.translate(dict.fromkeys(map(ord, marks), gap))
