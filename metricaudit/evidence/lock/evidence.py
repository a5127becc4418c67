"""The evidence interface, answered from a lock where the predictions are absent."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from metricaudit.core.file_names import natural_order
from metricaudit.core.grouping import grouped
from metricaudit.core.reading import Reading
from metricaudit.evidence.interface import Evidence, Series
from metricaudit.evidence.lock.model import Lock, LockedEvaluation
from metricaudit.evidence.recomputed import repeats
from metricaudit.manifest.model import Evaluation
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import NoValue
from metricaudit.tasks import task_of


class _StoredResults(Results):
    """Results that complete a reading as the predictions did, and look its value up."""

    def __init__(self, evaluation: Evaluation, locked: LockedEvaluation, lock: Lock) -> None:
        super().__init__(evaluation, task_of(evaluation), [])
        self._locked, self._stored = locked, lock.values
        self.models, self.classes = list(locked.models), list(locked.classes)

    @property
    def positive(self) -> str | None:
        return self._locked.positive

    def splits(self, model: str | None = None) -> list[str]:
        return list(dict.fromkeys(split for own in self._locked.splits.values() for split in own))

    def threshold(self, reading: Reading) -> float | None:
        return self._locked.splits.get(reading.model or "", {}).get(reading.split or "")

    def value(self, reading: Reading) -> float:
        if reading not in self._stored:
            raise NoValue("the predictions are absent, and the lock does not hold it")
        return self._stored[reading]

    def folds(self, reading: Reading) -> list[Reading]:
        found = self._by_whole.get(reading, ())
        return [
            part for part in found if part.fold != reading.fold and part.params == reading.params
        ]

    def each_run(self, reading: Reading) -> list[Reading]:
        return [part for part in self._by_whole.get(reading, ()) if part.params != reading.params]

    @cached_property
    def _by_whole(self) -> dict[Reading, list[Reading]]:
        """The folds of each reading or run, and the runs of each reading."""
        parts = [reading for reading in self._stored if reading.fold or reading.param("run")]
        parts.sort(key=lambda part: natural_order(f"{part.param('run')} {part.fold}"))
        return grouped(
            parts, lambda part: part.but(fold=None) if part.fold else part.with_params(run=None)
        )


class Locked(Evidence):
    kind = "lock"

    def __init__(self, evaluation: Evaluation, locked: LockedEvaluation, lock: Lock) -> None:
        super().__init__(evaluation, locked.models, locked.classes)
        self._results, self._locked, self._lock = (
            _StoredResults(evaluation, locked, lock),
            locked,
            lock,
        )
        self.positive, self.layout, self.slices = locked.positive, locked.layout, locked.slices
        self.trivial_baseline = self._results.trivial_baseline

    def splits(self) -> list[str]:
        return self._results.splits()

    def value(self, reading: Reading) -> float:
        return self._results.value(reading)

    def path(self, reading: Reading) -> str:
        return self._lock.source.name

    def complete(self, reading: Reading) -> Reading:
        return self._results.complete(reading)

    def threshold(self, reading: Reading) -> float | None:
        return self._results.threshold(reading)

    def near_readings(self, reading: Reading) -> Iterable[Reading]:
        is_uncut = reading.threshold is None and self.threshold(reading) is None
        return [reading.but(threshold=0.5)] if is_uncut and self.traits.has_threshold else []

    def other_definition(self, reading: Reading) -> str | None:
        return self._locked.other_definitions.get(reading.metric)

    def class_name(self, label: str) -> str:
        return self._results.class_name(label)

    def class_label(self, name: str) -> str | None:
        return self._results.class_label(name)

    def title(self, reading: Reading) -> str:
        return self._results.title(reading)

    def folds(self, reading: Reading) -> list[Reading]:
        return self._results.folds(reading)

    def runs(self, reading: Reading) -> list[Reading]:
        return self._results.each_run(reading)

    def series(self, reading: Reading) -> list[Series]:
        return repeats.series(self._results, reading)
