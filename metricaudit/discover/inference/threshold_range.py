"""The thresholds that turn stored scores into stored labels."""

from __future__ import annotations

import math
from collections.abc import Iterable
from decimal import ROUND_FLOOR, Decimal
from typing import NamedTuple

import numpy as np

from metricaudit.predictions.columns import Array

USUAL_THRESHOLD = 0.5


class ThresholdRange(NamedTuple):
    """From the highest score that was called negative to the lowest that was called positive."""

    low: float
    high: float

    @classmethod
    def between(cls, score: Array, is_positive: Array) -> ThresholdRange:
        known = np.isfinite(score)
        return cls(
            float(score.max(where=known & ~is_positive, initial=-math.inf)),
            float(score.min(where=known & is_positive, initial=math.inf)),
        )

    @classmethod
    def shared(cls, ranges: Iterable[ThresholdRange]) -> ThresholdRange:
        lows, highs = zip(*ranges, strict=True)
        return cls(max(lows), min(highs))

    @property
    def exists(self) -> bool:
        # Scores that were rounded after the cut can tie across it.
        return self.low <= self.high

    def plainest(self, usual: float = USUAL_THRESHOLD) -> str | None:
        """What a person would have typed: the usual threshold, or the shortest that fits."""
        if self.low <= usual <= self.high:
            return f"{usual:g}"
        if not self.exists or not math.isfinite(self.high - self.low):
            return None
        high = Decimal(repr(self.high))
        for digits in range(18):
            cut = high.scaleb(digits).to_integral_value(ROUND_FLOOR).scaleb(-digits)
            if float(cut) > self.low or cut == high:
                return f"{cut:f}"
        return None
