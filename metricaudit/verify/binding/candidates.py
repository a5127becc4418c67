"""The readings that a claim's words leave open, as readings of predictions that we hold."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import product
from statistics import fmean

from metricaudit.claims import doubts
from metricaudit.claims.context.scope import BASELINE, HELD_OUT, OURS
from metricaudit.claims.doubts import SURE, Doubt, gravest
from metricaudit.claims.statements import Claim
from metricaudit.core.reading import AVERAGES, SCORING, Reading
from metricaudit.evidence.interface import Evidence
from metricaudit.metrics.baselines import ALWAYS_POSITIVE
from metricaudit.metrics.registry import METRICS, metric_of
from metricaudit.verify.binding.models import models_named
from metricaudit.verify.binding.overview import Overview
from metricaudit.verify.binding.variants import definition_doubt, variants_of


class Standing(IntEnum):
    """How near a candidate is to what the words say."""

    MEANT = 0
    ALLOWED = 1  # a match may use it, and its absence casts no doubt
    UNNAMED = 2  # a model, run or data set that the words leave open: only an exact match takes it
    RULED_OUT = 3  # a match verifies nothing, and only lowers an error to a warning


@dataclass(frozen=True)
class Candidate:
    evidence: Evidence
    reading: Reading
    doubt: Doubt = SURE
    standing: Standing = Standing.MEANT
    parts: tuple[Candidate, ...] = ()  # one per evaluation, if it is the mean over them

    def value(self, reading: Reading | None = None) -> float:
        """Its own value, or that of another reading on the same evaluations."""
        reading = reading or self.reading
        if not self.parts:
            return self.evidence.value(reading)
        return fmean(part.value(part.reading.but(model=reading.model)) for part in self.parts)

    def scored_as(self, variant: str | None) -> Candidate:
        parts = tuple(part.scored_as(variant) for part in self.parts)
        return replace(self, reading=self.reading.with_params(**{SCORING: variant}), parts=parts)

    def at_most(self, standing: Standing) -> Candidate:
        return replace(self, standing=max(self.standing, standing))


def candidates(claim: Claim, evaluations: Sequence[Evidence], report: Overview) -> list[Candidate]:
    found = bind(claim.readings, claim.cues, evaluations, report)
    # A threshold that is named for one number may hold for those beside it.
    beside = report.thresholds.get(claim.group, set())
    if claim.reading.threshold is None and len(beside) == 1:
        at_theirs = bind(
            [claim.reading.but(threshold=min(beside))], claim.cues, evaluations, report
        )
        found += [candidate.at_most(Standing.ALLOWED) for candidate in at_theirs]
    metric = metric_of(claim.reading)
    if claim.relation in ("<", ">") and metric.is_often_averaged and not metric.is_f_score:
        found = [_without_averages(claim, candidate) for candidate in found]
    if claim.kind in ("metric", "difference"):
        found = _with_means(claim, found, report)
    found = [scored for option in found for scored in _in_known_variants(claim, option, report)]
    # A claim in the manifest has no words that we could have missed.
    return [option for option in found if claim.spot or option.standing < Standing.UNNAMED]


def bind(
    readings: Sequence[Reading],
    cues: frozenset[str],
    evaluations: Sequence[Evidence],
    report: Overview | None = None,
) -> list[Candidate]:
    found: dict[Reading, Candidate] = {}
    for stated in readings:
        for evidence in _evaluations(stated, evaluations):
            for candidate in _bound(stated, cues, evidence, report or Overview()):
                found.setdefault(candidate.reading, candidate)
    # A reading that the task cannot have is no reason to doubt one that it can.
    fitting = [option for option in found.values() if _is_of_task(option.reading, option.evidence)]
    return fitting or list(found.values())


def displayed(stated: Reading, evidence: Evidence | None) -> Reading:
    """A reading that could not be bound, with the defaults that are still true of it."""
    headline = evidence.headline if evidence else Reading(split="test")
    metric = METRICS.get(stated.metric)
    variant = "binary" if stated.label is not None else stated.variant
    return stated.but(
        model=headline.model if stated.model in (None, OURS) else stated.model,
        split="test" if stated.split == HELD_OUT else stated.split or headline.split,
        variant=variant if metric and metric.has_variants else None,
    )


def _in_known_variants(claim: Claim, candidate: Candidate, report: Overview) -> list[Candidate]:
    """The lock's variant or, for a difference, those that the report's values follow."""
    if claim.locked and (name := claim.locked.reading.param(SCORING)):
        return [candidate.scored_as(str(name))]
    table = candidate.evidence.traits.variants.get(candidate.reading.metric)
    if not table or claim.kind not in ("difference", "p_value"):
        return [candidate]
    if table in report.variants:
        return [candidate.scored_as(name) for name in report.variants[table]]
    return [replace(candidate, doubt=gravest(candidate.doubt, doubts.NO_VARIANT))]


def _without_averages(claim: Claim, candidate: Candidate) -> Candidate:
    """Some average of a rare class's precision meets almost any bound."""
    is_stated = any(reading.variant for reading in claim.readings)
    is_averaged = candidate.evidence.positive and candidate.reading.variant in AVERAGES
    return candidate.at_most(Standing.RULED_OUT) if is_averaged and not is_stated else candidate


def _with_means(claim: Claim, found: list[Candidate], report: Overview) -> list[Candidate]:
    """A number that names no evaluation may be the mean over them, and is if it says `average`."""
    if all(reading.evaluation for reading in claim.readings):
        return found
    alike: dict[Reading, list[Candidate]] = defaultdict(list)
    for candidate in found:
        alike[candidate.reading.but(evaluation=None, threshold=None)].append(candidate)
    evaluations = {candidate.evidence for candidate in found}
    is_mean = claim.reading.evaluation is None and not claim.cues.isdisjoint({"mean", "overall"})
    means = []
    for reading, parts in alike.items():
        if len(parts) == len(evaluations) > 1 and {part.evidence for part in parts} == evaluations:
            doubt = doubts.OTHER_DATA_SETS if report.has_other_data_sets else parts[0].doubt
            mean = replace(parts[0], reading=reading, doubt=doubt, parts=tuple(parts))
            means.append(mean if is_mean else mean.at_most(Standing.ALLOWED))
    if is_mean and means:
        return means + [candidate.at_most(Standing.UNNAMED) for candidate in found]
    if is_mean and len(evaluations) > 1:
        found = [replace(option, doubt=doubts.OTHER_DATA_SETS) for option in found]
    return found + means


def _evaluations(stated: Reading, evaluations: Sequence[Evidence]) -> Sequence[Evidence]:
    named = [
        evidence
        for evidence in evaluations
        if stated.evaluation in (None, evidence.evaluation.name)
    ]
    fitting = [evidence for evidence in named if _is_of_task(stated, evidence)]
    modelled = [evidence for evidence in fitting if stated.model in evidence.models]
    return modelled or fitting or named[:1]


def _is_of_task(reading: Reading, evidence: Evidence) -> bool:
    return reading.metric not in METRICS or evidence.has_metric(reading)


def _bound(
    stated: Reading, cues: frozenset[str], evidence: Evidence, report: Overview
) -> Iterator[Candidate]:
    if stated.metric == "pr_auc" and evidence.traits.has_boxes:
        stated = stated.but(metric="map")
    by_run = SURE
    if (run := stated.param("run")) is not None and not evidence.layout.has_runs:
        # With one file of predictions, the only seed that a report names is that file's.
        by_run = doubts.QUALIFIER.about(f"run {run}") if len(report.runs) > 1 else SURE
        stated = stated.with_params(run=None)
    models = models_named(stated.model, evidence, report)
    if (
        stated.model == BASELINE
        and not evidence.evaluation.baseline
        and not metric_of(stated).is_accuracy
    ):
        # An undeclared baseline is seldom the trivial one, unless its accuracy is given.
        models = [pair for pair in models if pair[0] in evidence.models] or [("the baseline", SURE)]
    variants = variants_of(stated.with_params(iou_type=None), cues, evidence)
    options = product(models, _splits(stated.split, evidence), variants)
    for (model, by_model), (split, by_split), (variant, by_variant) in options:
        reading = variant.but(model=model, split=split, evaluation=evidence.evaluation.name)
        by_definition = definition_doubt(stated.but(model=model, split=split), cues, evidence)
        doubt = gravest(by_model, by_split, by_variant, by_run, by_definition)
        standing = Standing.MEANT
        if stated.model in (None, OURS) and model != models[0][0]:
            is_open = stated.model is None or "chosen" in cues
            standing = Standing.UNNAMED if is_open else Standing.RULED_OUT
        elif model == ALWAYS_POSITIVE or ("bare" in cues and variant.metric != stated.metric):
            standing = Standing.ALLOWED
        candidate = Candidate(evidence, evidence.complete(reading), doubt, standing)
        yield candidate
        for near in evidence.near_readings(reading):
            yield replace(candidate, reading=evidence.complete(near)).at_most(Standing.ALLOWED)


def _splits(split: str | None, evidence: Evidence) -> list[tuple[str, Doubt]]:
    held, headline = evidence.splits(), str(evidence.headline.split)
    if split is None or (split == HELD_OUT and "test" not in held and headline != "train"):
        return [(headline, SURE)]
    if split == HELD_OUT:
        return [(name, SURE) for name in ("test", "validation") if name in (*held, "test")]
    if split in (*held, "train"):
        return [(split, SURE)]
    if split == "cv" and evidence.layout.has_folds:
        return [(headline, SURE)]
    # Out-of-fold rows and a benchmark's validation set go by several names.
    if headline == "cv" or evidence.evaluation.split.method == "official":
        return [(headline, doubts.MAYBE_NOT_HELD.about(f"there are no {split} predictions"))]
    return [(split, SURE)]
