"""The verdict on a stated size, support, class share, or count of hits and misses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from metricaudit.claims import doubts
from metricaudit.claims.doubts import SURE, Doubt
from metricaudit.claims.statements import ANSWERS, CELLS, Claim
from metricaudit.core.reading import Reading
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import NoValue
from metricaudit.verify.binding.candidates import Candidate, Standing, candidates
from metricaudit.verify.binding.overview import Overview
from metricaudit.verify.comparing.judging import Outcome, Trial, try_claim
from metricaudit.verify.comparing.matching import Match, match

_ABOUT = 0.05
_FAR_FACTOR = 2.5


def try_count(claim: Claim, evaluations: Sequence[Results], report: Overview) -> Trial:
    options = candidates(claim, evaluations, report)
    if claim.reading.metric not in (*CELLS, *ANSWERS):
        # Models are scored on the same examples, though a model's own table may leave some out.
        first, *others = (reading.but(model=None, threshold=None) for reading in claim.readings)
        of_any_model = replace(claim, reading=first, alternatives=tuple(others))
        shared = candidates(of_any_model, evaluations, report)
        allowed = (candidate.at_most(Standing.ALLOWED) for candidate in shared)
        options = [*options, *allowed] if "per_class" in claim.cues else shared
    compare = partial(_outcomes, claim, report.has_finer_units)
    return try_claim(claim, report.doubt_of(claim), options, compare)


def match_count(claim: Claim, count: float) -> Match | None:
    found = match(claim.number, claim.relation, count)
    if claim.relation == "~" and abs(float(claim.number.value) - count) <= _ABOUT * count:
        return found or Match("close", "it is given as approximate")
    is_loose = claim.relation != "=" or claim.unit is not None
    return found if found and (is_loose or found.status == "verified") else None


def _outcomes(claim: Claim, has_finer_units: bool, candidate: Candidate) -> Iterator[Outcome]:
    results, reading = candidate.results, candidate.reading
    if results.task == "detection":
        yield from _images(claim, candidate)
        return
    folds = (
        replace(candidate, reading=fold).at_most(Standing.ALLOWED)
        for fold in results.folds(reading)
    )
    for option in (candidate, *folds):
        for scored in results.runs(option.reading):
            data = scored.data
            counts = _counts(scored, option.reading)
            is_nested = has_finer_units or data.group is not None or data.query is not None
            if reading.metric == "share":
                share = counts[0] / data.size
                yield Outcome(option, share, 100, match(claim.number, claim.relation, 100 * share))
                continue
            doubt = _size_doubt(claim, counts[0], is_nested)
            for count in counts:
                yield Outcome(option, count, match=match_count(claim, count), doubt=doubt)


def _size_doubt(claim: Claim, count: float, is_nested: bool) -> Doubt:
    """`is_nested`: the rows may be parts of what the report counts, as windows are of patients."""
    stated = float(claim.number.value)
    if "per_class" in claim.cues or claim.reading.metric in (*CELLS, *ANSWERS):
        return SURE
    if is_nested and 2 * stated <= count:
        return doubts.PARTIAL_COUNT
    return doubts.OTHER_ROWS if max(stated, count) >= _FAR_FACTOR * min(stated, count) else SURE


def _images(claim: Claim, candidate: Candidate) -> Iterator[Outcome]:
    boxes = candidate.results.scored(candidate.reading).data.boxes
    if boxes is None or candidate.reading.metric != "examples":
        raise NoValue("counts of detections are not recomputed")
    # Images with no object may be missing from the truth.
    for count in (len(boxes.truth["images"]), len(boxes.truth["annotations"])):
        yield Outcome(candidate, count, match=match_count(claim, count), doubt=doubts.PARTIAL_COUNT)


def _counts(scored: Scored, reading: Reading) -> list[float]:
    """What the words may count, the likeliest first."""
    data, metric = scored.data, reading.metric
    if metric == "examples" or (metric == "support" and reading.label is None):
        counts = [data.size]
        counts += [len(own.present()) for own in (data.group, data.query) if own is not None]
        counts += [scored.support.sum()] if data.task == "multilabel" else []
        if data.task == "binary" and metric == "support":
            counts.append(scored.support[data.positive])
        return [float(count) for count in counts]
    if not data.traits.has_classes:
        raise NoValue(f"a {data.task} task has no classes")
    if metric in ANSWERS:
        correct = round(
            data.size * METRICS["accuracy"].estimator(scored, reading.of("accuracy")).value()
        )
        return [correct if metric == "correct" else data.size - correct]
    if metric not in CELLS:
        return [float(scored.support[scored.position(reading.label)])]
    cells = getattr(scored.counts(scored.cut(reading)).observed, metric)
    is_guessed = reading.label is None and data.task == "binary" and data.positive_is_guessed
    return [float(cells[scored.position(reading.label)]), *(cells.tolist() if is_guessed else [])]
