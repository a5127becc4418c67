"""The evidence interface, answered from predictions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence

from metricaudit.core.printed import Span
from metricaudit.core.reading import Reading
from metricaudit.evidence.interface import Cause, Evidence, Interval, Layout, Matrix, Series, Spread
from metricaudit.evidence.recomputed import (
    counts,
    definitions,
    intervals,
    repeats,
    spreads,
    variants,
)
from metricaudit.evidence.recomputed.conventions import conventions
from metricaudit.evidence.recomputed.mistakes import guesses, mistakes, stale_values
from metricaudit.evidence.recomputed.plausibility import implausibility
from metricaudit.evidence.recomputed.rounded_inputs import from_rounded_inputs
from metricaudit.evidence.recomputed.rounding import within_rounding
from metricaudit.history.versions import Version
from metricaudit.metrics.estimators.stored_columns import holds
from metricaudit.metrics.listing import leading_reading
from metricaudit.metrics.results import Results
from metricaudit.metrics.uncertainty.paired import PairedTest, paired_test, rival
from metricaudit.metrics.uncertainty.screening import rough_range


class Recomputed(Evidence):
    def __init__(self, results: Results, earlier: Callable[[], Sequence[Version]] = tuple) -> None:
        """`earlier` gives the predictions of earlier commits, which only a wrong number needs."""
        super().__init__(results.evaluation, results.models, results.classes)
        self.results, self._earlier = results, earlier
        self.positive, self.trivial_baseline = results.positive, results.trivial_baseline
        self.slices = results.slices
        reported = [data for data in results.sets if data.split == self.headline.split]
        self.layout = Layout(
            has_runs=any(data.run for data in results.sets),
            has_folds=any(data.fold is not None for data in reported),
            has_groups=any(data.group is not None or data.query is not None for data in reported),
            positive_is_guessed=any(data.positive_is_guessed for data in results.sets[:1]),
        )

    def splits(self) -> list[str]:
        return self.results.splits()

    def value(self, reading: Reading) -> float:
        return self.results.value(reading)

    def path(self, reading: Reading) -> str:
        sets = self.results.sets
        own = (data for data in sets if (data.model, data.split) == (reading.model, reading.split))
        run = reading.param("run")
        return next((data for data in own if run in (None, data.run)), sets[0]).path

    def has_metric(self, reading: Reading) -> bool:
        if self.traits.has_stored_scores and self.results.sets:
            return any(holds(data, reading.but(label=None)) for data in self.results.sets)
        return super().has_metric(reading)

    def leading(self) -> Reading:
        return leading_reading(self.results)

    def complete(self, reading: Reading) -> Reading:
        return self.results.complete(reading)

    def threshold(self, reading: Reading) -> float | None:
        return self.results.threshold(reading)

    def near_readings(self, reading: Reading) -> Iterable[Reading]:
        return definitions.near_readings(self.results, reading)

    def other_definition(self, reading: Reading) -> str | None:
        return definitions.other_definition(self.results, reading)

    def variants(self, reading: Reading) -> tuple[list[str], list[str]]:
        return variants.usual_and_rare(self.results, reading)

    def rough_range(self, reading: Reading) -> tuple[float, float] | None:
        return rough_range(self.results, reading)

    def library_noise(self, reading: Reading) -> float:
        return variants.library_noise(self.results, reading)

    def class_name(self, label: str) -> str:
        return self.results.class_name(label)

    def class_label(self, name: str) -> str | None:
        return self.results.class_label(name)

    def title(self, reading: Reading) -> str:
        return self.results.title(reading)

    def folds(self, reading: Reading) -> list[Reading]:
        return self.results.folds(reading)

    def runs(self, reading: Reading) -> list[Reading]:
        return self.results.each_run(reading)

    def series(self, reading: Reading) -> list[Series]:
        return repeats.series(self.results, reading)

    def group_mean(self, reading: Reading) -> float | None:
        return repeats.group_mean(self.results, reading)

    def ranked(self, reading: Reading) -> Mapping[str, float]:
        return spreads.ranked(self.results, reading)

    def spreads(self, reading: Reading) -> list[Spread]:
        return list(spreads.spreads(self.results, reading))

    def counts(self, reading: Reading) -> list[list[float]]:
        return [counts.counts(scored, reading) for scored in self.results.runs(reading)]

    def matrices(self, reading: Reading) -> list[Matrix]:
        return counts.matrices(self.results, reading)

    def intervals(self, reading: Reading, level: float, resample: bool) -> list[Interval]:
        find = intervals.every_interval if resample else intervals.by_formula
        return list(find(self.results, reading, level))

    def rival(self, reading: Reading, model: str) -> Reading:
        return rival(self.results, reading, model)

    def paired_test(self, reading: Reading, against: str, test: str | None) -> PairedTest:
        return paired_test(self.results, reading, against, test)

    def conventions(self, reading: Reading, digits: int) -> Iterable[Cause]:
        return conventions(self.results, reading, digits)

    def from_rounded_inputs(self, reading: Reading) -> Iterable[float]:
        return from_rounded_inputs(self.results, reading)

    def within_rounding(self, reading: Reading, printed: Span) -> str | None:
        return within_rounding(self.results, reading, printed)

    def mistakes(self, reading: Reading, stated: Reading, digits: int) -> Iterable[Cause]:
        # An earlier commit may have declared another threshold.
        yield from stale_values(self._earlier(), reading.but(threshold=stated.threshold))
        yield from mistakes(self.results, reading, digits)

    def guesses(self, reading: Reading, digits: int) -> Iterable[Cause]:
        return guesses(self.results, reading, digits)

    def implausibility(self, reading: Reading) -> str | None:
        return implausibility(self.results, reading)


def predictions_of(evidence: Evidence | None) -> Results | None:
    """For the rules that look at rows."""
    return evidence.results if isinstance(evidence, Recomputed) else None
