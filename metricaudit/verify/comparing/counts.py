"""The verdict on a stated size, support, class share, or count of hits and misses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from metricaudit.claims import doubts
from metricaudit.claims.doubts import SURE, Doubt
from metricaudit.claims.statements import Claim
from metricaudit.core.reading import ANSWERS, CELLS
from metricaudit.evidence.interface import Evidence
from metricaudit.verify.binding.candidates import Candidate, Standing, candidates
from metricaudit.verify.binding.overview import Overview
from metricaudit.verify.comparing.judging import Outcome, Trial, try_claim
from metricaudit.verify.comparing.matching import Match, match

_ABOUT = 0.05
_FAR_FACTOR = 2.5


def try_count(claim: Claim, evaluations: Sequence[Evidence], report: Overview) -> Trial:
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
    evidence, reading = candidate.evidence, candidate.reading
    is_nested = has_finer_units or evidence.layout.has_groups
    folds = (
        replace(candidate, reading=fold).at_most(Standing.ALLOWED)
        for fold in evidence.folds(reading)
    )
    for option in (candidate, *folds):
        for counts in evidence.counts(option.reading):
            if reading.metric == "share":
                share = counts[0]
                yield Outcome(option, share, 100, match(claim.number, claim.relation, 100 * share))
                continue
            # Images with no object may be missing from the truth.
            doubt = (
                doubts.PARTIAL_COUNT
                if evidence.traits.has_boxes
                else _size_doubt(claim, counts[0], is_nested)
            )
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
