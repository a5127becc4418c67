"""A difference between two models, worked out again in the form that the author used."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, product

from metricaudit.claims.context.scope import RIVAL
from metricaudit.claims.statements import Claim
from metricaudit.core.grouping import grouped
from metricaudit.core.resources import vocabulary
from metricaudit.metrics.registry import metric_of
from metricaudit.output.fixes.results import ROLES, Stated
from metricaudit.verify.verdicts import Verdict

# From our value and the rival's to the difference, which is positive if ours is the higher.
Form = Callable[[float, float], float]

_NEAR_WORDS = 4
_BREAK = re.compile(r"[\d.,;(]")  # past it, the same gain may be given in another form


def from_stated_results(verdict: Verdict, results: Sequence[Stated]) -> set[str | None]:
    """What it becomes for each pair of the report's own results that used to give it.

    None stands for a pair whose order has changed, under words that cannot show that.
    """
    claim = verdict.claim
    fits = [
        (ours, other, form)
        for ours, other in _pairs(verdict, results)
        if (form := _form_that_gave(verdict, ours, other))
    ]
    near = [fit for fit in fits if fit[0].shares_passage(claim) and fit[1].shares_passage(claim)]
    found: set[str | None] = set()
    for ours, other, form in near or fits:
        now = _best_rival(ours, other, results) if claim.against == RIVAL else other
        if verdict.differs or ours.is_stale or other.is_stale or now.is_stale:
            value, was = form(ours.new, now.new), form(ours.old, other.old)
            found.add(_written(claim, value, was))
        else:
            found.add(claim.number.text)
    return found


def from_evidence(verdict: Verdict) -> str | None:
    """For a wrong difference between results that the report does not both give."""
    claim, evidence, reading = verdict.claim, verdict.evidence, verdict.reading
    assert evidence is not None
    forms, is_named = _forms(verdict, verdict)
    if claim.number.percent and not is_named:
        return None
    ours, other = map(
        evidence.value_or_none, (reading, evidence.rival(reading, str(verdict.against)))
    )
    if ours is None or other is None or verdict.is_over_evaluations:
        # The verdict holds the gap, and no more.
        gap = (verdict.recomputed or 0) * verdict.scale
        is_plain = not claim.number.percent or forms[0] is _points
        return _written(claim, gap, gap) if is_plain else None
    value = forms[0](ours, other)
    if _sign(claim):
        return _written(claim, value, 0 if metric_of(reading).higher_is_better else value)
    # With no sign it is taken for a gain, which a loss cannot replace.
    return _written(claim, value, 1 if metric_of(reading).higher_is_better else -1)


def _pairs(verdict: Verdict, results: Sequence[Stated]) -> Iterator[tuple[Stated, Stated]]:
    claim = verdict.claim
    named = {reading.model for reading in claim.readings}
    rival = claim.against if claim.against not in ROLES else None
    allowed = (result for result in results if result.may_be(claim))
    for alike in grouped(allowed, _subject).values():
        for ours, other in product(alike, alike):
            evidence, model = ours.verdict.evidence, ours.reading.model
            is_headline = evidence is not None and model == evidence.headline.model
            is_ours = model in named or (is_headline and not named.isdisjoint(ROLES))
            if is_ours and other.reading.model != model and rival in (None, other.reading.model):
                yield ours, other


def _subject(result: Stated) -> object:
    return result.reading.but(model=None, threshold=None)


def _form_that_gave(verdict: Verdict, ours: Stated, other: Stated) -> Form | None:
    claim, number = verdict.claim, verdict.claim.number
    ends = [(result.old - result.leeway, result.old + result.leeway) for result in (ours, other)]
    # A fall in an error may be written with either sign, and so may the gap to a named rival.
    may_be_reversed = not metric_of(ours.reading).higher_is_better or claim.against is not None
    signs = (1,) if _sign(claim) and not may_be_reversed else (1, -1)
    for form, sign in product(_forms(verdict, ours.verdict)[0], signs):
        values = [sign * form(*pair) for pair in product(*ends)]
        if min(values) - number.unit / 2 < float(number.value) < max(values) + number.unit / 2:
            return form
    return None


def _best_rival(ours: Stated, other: Stated, results: Sequence[Stated]) -> Stated:
    """A rival that was the best of its table gives way to the one that is the best now."""
    sign = 1 if metric_of(ours.reading).higher_is_better else -1
    rivals = [
        result
        for result in results
        if result.shares_passage(other.verdict.claim) and _subject(result) == _subject(other)
        if result.reading.model != ours.reading.model
    ]
    was_best = all(sign * other.old >= sign * rival.old for rival in rivals)
    return max(rivals, key=lambda rival: sign * rival.new) if was_best else other


def _forms(verdict: Verdict, result: Verdict) -> tuple[list[Form], bool]:
    """The likeliest first, and whether the words name it."""
    claim, is_share = verdict.claim, metric_of(result.reading).is_share
    if claim.unit == "×":
        return [_ratio], True
    if not claim.number.percent:
        plain: list[Form] = [_points, _gap] if result.scale == 100 else [_gap, _points]
        return plain[: 1 + is_share], True
    if not is_share:
        return [_relative, _relative_to_ours], True
    said = _forms_named(claim)
    if "absolute" in said:
        return [_points], True
    if "errors" in said and metric_of(result.reading).higher_is_better:
        return [_of_errors, _points], "relative" in said
    if "relative" in said:
        return [_relative, _relative_to_ours, _of_errors], True
    return [_points, _relative, _relative_to_ours, _of_errors], False


def _forms_named(claim: Claim) -> set[str]:
    assert claim.spot is not None
    text, start, end = claim.spot
    before, after = text.value[max(start - 60, 0) : start], text.value[end : end + 60]
    words = re.findall(r"\w+", _BREAK.split(before.lower())[-1])[-_NEAR_WORDS:]
    words += re.findall(r"\w+", _BREAK.split(after.lower())[0])[:_NEAR_WORDS]
    lists = vocabulary("differences")
    kept = {word for word, then in pairwise([*words, ""]) if then not in lists["before_rival"]}
    return {form for form, names in lists.items() if kept.intersection(names)}


def _gap(ours: float, other: float) -> float:
    return ours - other


def _points(ours: float, other: float) -> float:
    return 100 * (ours - other)


def _relative(ours: float, other: float) -> float:
    return _points(ours, other) / abs(other) if other else 0


def _relative_to_ours(ours: float, other: float) -> float:
    return -_relative(other, ours)


def _of_errors(ours: float, other: float) -> float:
    return -_relative(1 - ours, 1 - other)


def _ratio(ours: float, other: float) -> float:
    low, high = sorted((ours, other))
    return (high if ours == high else -high) / low if low > 0 else 0


def _sign(claim: Claim) -> int:
    return {"+": 1, "-": -1, "−": -1, "–": -1}.get(claim.number.text[0], 0)


def _written(claim: Claim, value: float, was: float) -> str | None:
    """`was` has the sign of the difference that the author wrote down, or is 0."""
    size = claim.number.like(abs(value))
    if not _sign(claim):
        return None if value * was < 0 else size
    direction = _sign(claim) * was or 1
    is_zero = not re.search("[1-9]", size)
    return ("-" if value * direction < 0 and not is_zero else "+") + size
