"""An audit's evidence and verdicts, as a lock."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from metricaudit.claims.statements import Claim
from metricaudit.core.reading import Reading
from metricaudit.evidence.lock.digests import declared_settings, digests
from metricaudit.evidence.lock.model import (
    DOUBTFUL,
    LOCK_NAME,
    RIGHT,
    WRONG,
    Anchor,
    Lock,
    LockedEvaluation,
    LockedNumber,
)
from metricaudit.evidence.recomputed.evidence import Recomputed
from metricaudit.manifest.model import Manifest
from metricaudit.metrics.listing import class_readings, leading_reading, overall_readings, subjects
from metricaudit.metrics.results import Results
from metricaudit.verify.locking.anchors import anchors_of
from metricaudit.verify.verdicts import Verdict

_MOST_CLASSES = 12  # past this, only the classes that the report gives are kept


def lock_of(
    manifest: Manifest,
    evaluations: Sequence[Results],
    verdicts: Sequence[Verdict],
    earlier: Mapping[Claim, LockedNumber],
) -> Lock:
    anchors = anchors_of([verdict.claim for verdict in verdicts], manifest.folder)
    compared = [
        verdict
        for verdict in verdicts
        if verdict.recomputed is not None and (verdict.is_accepted or verdict.differs)
    ]
    values = {
        reading: value
        for results in evaluations
        for reading in _readings(results, compared)
        if (value := results.value_or_none(reading)) is not None
    }
    numbers = [_number(one, anchors[one.claim], earlier.get(one.claim)) for one in compared]
    source = manifest.folder.child(LOCK_NAME)
    return Lock(source, digests(manifest), list(map(_evaluation, evaluations)), values, numbers)


def _readings(results: Results, compared: Sequence[Verdict]) -> Iterator[Reading]:
    """The claimed ones and the standard ones. Only a claimed metric has its runs and folds kept."""
    name = results.evaluation.name
    readings = [
        results.complete(verdict.reading.but(evaluation=name))
        for verdict in compared
        if verdict.claim.kind == "metric" and verdict.reading.evaluation in (None, name)
    ]
    claimed = {
        (one.metric, one.variant, one.label) for one in (*readings, leading_reading(results))
    }
    for subject in subjects(results):
        readings += overall_readings(results, subject)
        if len(results.classes) <= _MOST_CLASSES:
            readings += class_readings(results, subject)
    for reading in dict.fromkeys(readings):
        yield reading
        is_claimed = (reading.metric, reading.variant, reading.label) in claimed
        if is_claimed and results.value_or_none(reading) is not None:
            yield from (runs := results.each_run(reading))
            yield from (fold for run in runs or [reading] for fold in results.folds(run))


def _evaluation(results: Results) -> LockedEvaluation:
    evidence, headline = Recomputed(results), results.headline
    definitions = {
        metric: evidence.other_definition(headline.but(metric=metric))
        for metric in results.traits.metrics
    }
    return LockedEvaluation(
        results.evaluation.name,
        declared_settings(results.evaluation),
        {
            model: {
                split: results.threshold(Reading(model=model, split=split))
                for split in results.splits(model)
            }
            for model in results.models
        },
        results.models,
        results.classes,
        results.positive,
        results.slices,
        evidence.layout,
        {metric: why for metric, why in definitions.items() if why},
    )


def _number(verdict: Verdict, anchor: Anchor, earlier: LockedNumber | None) -> LockedNumber:
    state = RIGHT if verdict.is_accepted else DOUBTFUL if verdict.is_doubtful else WRONG
    last_right = earlier.text if earlier else None
    return LockedNumber(
        anchor,
        state,
        verdict.claim.number.text if state == RIGHT else last_right,
        verdict.reading,
        verdict.recomputed or 0.0,
        verdict.scale,
        verdict.basis,
        verdict.against,
        verdict.reason if state == DOUBTFUL else None,
    )
