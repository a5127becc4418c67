"""Verdicts from logs, for the claims that predictions leave open."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from metricaudit.claims import doubts
from metricaudit.claims.doubts import Grade
from metricaudit.claims.statements import Claim
from metricaudit.core.grouping import grouped
from metricaudit.evidence.interface import Cause
from metricaudit.evidence.logs.model import Entry, Log
from metricaudit.verify.logs.agreement import agrees, gap, scaled
from metricaudit.verify.logs.disagreement import Disagreements, names_doubted, settles_doubt
from metricaudit.verify.logs.index import Index
from metricaudit.verify.logs.series import Series
from metricaudit.verify.logs.trials import Pairing, Trial, favourite_runs, settle
from metricaudit.verify.verdicts import Logged, Verdict

_NOT_MEASURED = (doubts.CITED.id, doubts.SUPPOSED.id)


def with_logs(verdicts: Mapping[Claim, Verdict], held: Sequence[Series]) -> dict[Claim, Verdict]:
    changed = dict(verdicts)
    logs = {series.log.source for series in held}
    by_kind = grouped(held, lambda series: series.kind)
    indexes = {kind: Index(by_kind.get(kind, ())) for kind in ("metric", "count") if held}
    spreads = grouped(by_kind.get("spread", ()), lambda series: series.log)
    for document, claims in grouped(verdicts, lambda claim: claim.position.document).items():
        if held and not (document and document.source in logs):  # no file is its own evidence
            changed |= {new.claim: new for new in _of_report(claims, verdicts, indexes, spreads)}
    return changed


def _of_report(
    claims: Sequence[Claim],
    verdicts: Mapping[Claim, Verdict],
    indexes: Mapping[str, Index],
    spreads: Mapping[Log, Sequence[Series]],
) -> Iterator[Verdict]:
    trials = [
        Trial(claim, indexes[claim.kind])
        for claim in claims
        if claim.kind in indexes and claim.doubt.id not in _NOT_MEASURED
    ]
    runs = favourite_runs(trials)
    named = [trial for trial in trials if trial.options and trial.options[0].named]
    owners = grouped(named, lambda trial: trial.options[0].series)
    settled = {trial.claim: settle(trial, runs[trial.claim.group], owners) for trial in trials}
    accepted = {claim: pairing for claim, pairing in settled.items() if pairing}
    results = [trial for trial in trials if trial.claim.kind == "metric"]
    tried = {trial.claim: trial for trial in results}
    differing = Disagreements(results, accepted, runs).find()
    for claim in claims:
        verdict = verdicts[claim]
        if claim in accepted:
            yield _agreeing(verdict, accepted[claim])
        elif verdict.is_doubtful and claim in tried and settles_doubt(tried[claim], verdict):
            yield verdict.failing(doubts.SURE)
        elif verdict.was_checked:
            continue
        elif claim in differing:
            yield _differing(verdict, differing[claim].option.series, differing[claim].entry)
        elif claim.kind == "spread" and claim.of in accepted:
            mean = accepted[claim.of].option.series
            yield from _spread(verdict, mean, spreads.get(mean.log, ()))
        elif verdict.evidence is None and claim.doubt.grade < Grade.FOREIGN:
            doubt = doubts.NOT_HELD.about("it is not in the logs")
            yield replace(verdict, doubt=doubt, reason=doubt.reason)


def _agreeing(verdict: Verdict, pairing: Pairing) -> Verdict:
    series, claim = pairing.option.series, verdict.claim
    logged = _logged(claim, series, pairing.entry)
    if verdict.is_doubtful and names_doubted(pairing, verdict.doubt):
        verdict = Verdict(claim, claim.reading)  # the predictions are of something else
    if verdict.differs and verdict.was_checked:
        place = f"what {logged.path} logged ({logged.key}), perhaps in another run"
        cause = Cause("logged", place, logged.value / verdict.scale)
        if verdict.status == "mismatch" and _is_guessed_among_several(verdict):
            verdict = verdict.failing(doubts.LOGGED_OTHERWISE)
        return replace(verdict, causes=(*verdict.causes, cause))
    if verdict.was_checked or verdict.differs:
        return verdict
    reading = claim.reading.but(
        variant=claim.reading.variant or series.reading.variant,
        split=series.reading.split or claim.reading.split,
    )
    verdict = replace(verdict, reading=reading, logged=logged)
    if pairing.option.is_validation:
        return verdict.failing(doubts.VALIDATION_FIGURE)
    return replace(verdict, status="logged", reason=None, doubt=claim.doubt)


def _is_guessed_among_several(verdict: Verdict) -> bool:
    """A file for comparing models is often cut to the rows that they share."""
    evaluation = verdict.evidence.evaluation if verdict.evidence else None
    return bool(evaluation and evaluation.guessed and evaluation.entries[1:])


def _differing(verdict: Verdict, series: Series, entry: Entry) -> Verdict:
    logged = _logged(verdict.claim, series, entry)
    verdict = replace(verdict, reading=verdict.claim.reading, logged=logged)
    return verdict.failing(doubts.DIFFERS_FROM_LOG)


def _spread(verdict: Verdict, mean: Series, spreads: Sequence[Series]) -> Iterator[Verdict]:
    """A spread that matches none may be of another kind than the logged one."""
    for series in spreads:
        if mean.pieces <= series.pieces and series.reading.metric in ("", mean.reading.metric):
            entry = min(series.entries, key=lambda entry: gap(verdict.claim, entry))
            if agrees(verdict.claim, entry, series.decimals):
                logged = _logged(verdict.claim, series, entry)
                yield replace(verdict, status="logged", reason=None, logged=logged)


def _logged(claim: Claim, series: Series, entry: Entry) -> Logged:
    return Logged(series.log.source.name, entry.key, scaled(claim, entry.value))
