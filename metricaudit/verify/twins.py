"""Numbers with one reading and two values. Either the words that tell them apart are lost on us, or one is wrong."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from metricaudit.claims.lexicon import bare_model_key
from metricaudit.claims.scope import OURS
from metricaudit.claims.statements import Claim, Grade
from metricaudit.core.reading import Reading
from metricaudit.verify.matching import span_of
from metricaudit.verify.verdicts import Verdict

_MOST_TWINS = 40


def doubt_twins(verdicts: Sequence[Verdict]) -> None:
    """Withdraw a mismatch that stands under other words than a different value of the same reading."""
    alike: dict[tuple[object, ...], list[Verdict]] = defaultdict(list)
    for verdict in verdicts:
        claim = verdict.claim
        if (
            (verdict.status != "unchecked" or verdict.is_doubtful)
            and claim.relation in ("=", "~")
            and claim.of is None
            and claim.spot
        ):
            stated = claim.reading
            own = verdict.reading.but(
                variant=stated.variant, label=stated.label, fold=stated.fold, params=stated.params
            )
            # Where no model is named, the value chose one, and that must not tell the twins apart.
            for model in (
                {own.model, verdict.results and verdict.results.headline.model}
                if stated.model in (None, OURS)
                else [own.model]
            ):
                alike[claim.kind, own.but(model=model), verdict.against].append(verdict)
    borne_out = {
        _setting(v)
        for v in verdicts
        if v.status == "verified" and v.claim.kind == "metric" and v.claim.number.digits >= 3
    }
    apart = {
        (verdict.claim.group, verdict.claim.context)
        for twins in alike.values()
        for verdict in twins
        if verdict.status == "mismatch"
        and any(
            _stands_apart(verdict.claim, twin.claim, _setting(verdict) in borne_out)
            for twin in twins[:_MOST_TWINS] + twins[-_MOST_TWINS:]
        )
    }
    for verdict in verdicts:
        if (
            verdict.status == "mismatch"
            and verdict.claim.spot
            and (verdict.claim.group, verdict.claim.context) in apart
        ):
            verdict.withdraw(
                "the report gives this reading several values, under words that we don't know",
                is_doubtful=True,
            )


def _setting(verdict: Verdict) -> tuple[object, ...]:
    return verdict.claim.position[:2], verdict.claim.context, verdict.reading.model


def _stands_apart(claim: Claim, twin: Claim, is_borne_out: bool) -> bool:
    """`is_borne_out`: other numbers under the same words match, so those words change nothing."""
    if (
        twin is claim
        or span_of(claim).overlaps(span_of(twin))
        or claim.cues & {"own_threshold", "pinned", "restated"}
        or "restated" in twin.cues
    ):
        return False
    is_same_block = claim.position[:2] == twin.position[:2]
    return is_same_block or (not is_borne_out and bool(claim.context - twin.context))


def contradictions(verdicts: Sequence[Verdict]) -> Iterator[tuple[Verdict, Verdict]]:
    """Pairs of numbers that the words surely give one full reading, and that differ."""
    values = [verdict for verdict in verdicts if verdict.claim.kind == "metric"]
    by_metric: dict[str, list[Reading]] = defaultdict(list)
    for verdict in values:
        by_metric[verdict.claim.reading.metric] += verdict.claim.readings
    names_models = any(verdict.claim.reading.model not in (None, OURS) for verdict in values)
    alike: dict[Reading, list[Verdict]] = defaultdict(list)
    for verdict in values:
        claim, stated = verdict.claim, verdict.claim.reading
        if (
            claim.doubt.grade != Grade.FIRM
            or claim.alternatives
            or claim.context
            or claim.relation != "="
        ):
            continue
        if claim.cues & {"best", "worst", "median", "range"} and stated.model is None:
            continue
        if not _is_full(stated, by_metric[stated.metric]) or (
            stated.model is None and names_models
        ):
            continue
        model = (
            bare_model_key(stated.model)
            if stated.model not in (None, OURS)
            else verdict.reading.model
        )
        alike[
            stated.but(model=model and bare_model_key(model), split=verdict.reading.split)
        ].append(verdict)
    for twins in alike.values():
        pairs = [
            (a, b)
            for a, b in combinations(twins[:_MOST_TWINS], 2)
            if not span_of(a.claim).overlaps(span_of(b.claim))
        ]
        is_many = (
            any(a.claim.position[:2] == b.claim.position[:2] for a, b in pairs)
            or _distinct_values(twins) > 2
        )
        if pairs and not is_many and not any(own.is_accused or own.is_doubtful for own in twins):
            first, second = pairs[0]
            if (
                not (first.is_accepted and second.is_accepted)
                and first.claim.unit == second.claim.unit
            ):
                yield first, second


def _is_full(stated: Reading, same_metric: list[Reading]) -> bool:
    """A part that is left out is known only if the report never uses that part with this metric."""
    if stated.split is None and any(
        other.split not in (None, "test", "held-out") for other in same_metric
    ):
        return False
    if (
        stated.variant is None
        and stated.label is None
        and any(other.variant or other.label for other in same_metric)
    ):
        return False
    parts = ("threshold", "slice", "fold", "evaluation")
    return not any(
        getattr(stated, part) is None and getattr(other, part) is not None
        for part in parts
        for other in same_metric[:200]
    )


def _distinct_values(twins: list[Verdict]) -> int:
    kept: list[Verdict] = []
    for verdict in twins[:_MOST_TWINS]:
        kept += [verdict] * (
            not any(span_of(verdict.claim).overlaps(span_of(other.claim)) for other in kept)
        )
    return len(kept)
