"""A number may follow any usual variant of its metric, and those beside it follow the same one."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from metricaudit.claims import doubts
from metricaudit.claims.doubts import gravest
from metricaudit.claims.lexing.signatures import DEFAULT_SCORING
from metricaudit.core.grouping import grouped
from metricaudit.core.reading import SCORING
from metricaudit.evidence.interface import Cause
from metricaudit.metrics.tallies import NoValue
from metricaudit.verify.binding.candidates import Candidate, Standing
from metricaudit.verify.binding.overview import Overview
from metricaudit.verify.comparing.judging import TELLING_DIGITS, Outcome, Trial, outcome_of
from metricaudit.verify.comparing.matching import RESAMPLED, scales
from metricaudit.verify.comparing.values import outcomes_of
from metricaudit.verify.describe import describe_reading
from metricaudit.verify.passages.index import passage_of

_ALL_BUT = 0.01
_MOST_WITNESSES = 3
_MOST_FAILURES = 2  # past these, five digits that match are no chance
# Scripts that we do not run, such as ROUGE's Perl, land a little beyond the variants that we do.
_MARGIN_OF_VALUE, _MARGIN_OF_RANGE = 0.02, 0.25


def share_variants(trials: Sequence[Trial], report: Overview) -> list[Trial]:
    def neighbourhood(trial: Trial) -> object:
        lead = trial.outcomes[0].candidate
        table = lead.evidence.traits.variants[lead.reading.metric]
        return passage_of(trial.claim) if trial.claim.spot else trial.claim, table

    revised = {trial.claim: trial for trial in trials}
    for neighbours in grouped(filter(_has_variants, trials), neighbourhood).values():
        if not all(map(_is_settled, neighbours)):
            revised |= {trial.claim: trial for trial in _Passage(neighbours, report).revised()}
    return list(revised.values())


def with_variants_used(report: Overview, trials: Sequence[Trial]) -> Overview:
    used: dict[Hashable, dict[str | None, None]] = {}
    for trial in filter(_is_point, filter(_has_variants, trials)):
        for candidate in (outcome.candidate for outcome in trial.matches[:1]):
            table = candidate.evidence.traits.variants.get(candidate.reading.metric)
            name = candidate.reading.param(SCORING)
            used.setdefault(table, {})[None if name is None else str(name)] = None
    return replace(report, variants={table: list(names) for table, names in used.items()})


def _has_variants(trial: Trial) -> bool:
    if trial.claim.kind != "metric" or not _candidates(trial):
        return False
    lead = trial.outcomes[0].candidate
    return lead.reading.metric in lead.evidence.traits.variants


def _candidates(trial: Trial) -> list[Candidate]:
    """What a trial matched or, if it matched nothing, all that its words allow."""
    found = dict.fromkeys(outcome.candidate for outcome in trial.matches or trial.outcomes)
    return [candidate for candidate in found if candidate.standing < Standing.RULED_OUT]


def _is_settled(trial: Trial) -> bool:
    """It is exactly the default's value, or a lock or a signature says which variant it is."""
    is_stated = trial.claim.locked or DEFAULT_SCORING in trial.claim.cues
    return bool(is_stated) or any(outcome.is_exact for outcome in trial.matches)


def _is_point(trial: Trial) -> bool:
    return trial.claim.relation in ("=", "~")


class _Passage:
    """The numbers of one passage whose metrics share a table of variants."""

    def __init__(self, trials: list[Trial], report: Overview) -> None:
        self._trials, self._report = trials, report
        lead = trials[0].outcomes[0].candidate
        self._default = lead.evidence.traits.variants[lead.reading.metric][0].name
        self._found: list[str] = []  # the variants that give some number here
        self._under: dict[tuple[int, str, bool], Trial] = {}

    def revised(self) -> Iterator[Trial]:
        unsettled = [trial for trial in self._trials if not _is_settled(trial)]
        points = list(filter(_is_point, unsettled))  # a bound is met by too many to point to one
        self._search(points)
        fitting = {trial.claim: self._best_fit(trial) for trial in points}
        failures = sum(not (trial.matches or fitting.get(trial.claim)) for trial in self._trials)
        accepted = {
            claim: name
            for claim, name in fitting.items()
            if name and self._is_beyond_chance(name, failures)
        }
        right = [trial for trial in self._trials if trial.matches or trial.claim in accepted]
        for trial in unsettled:
            if name := accepted.get(trial.claim):
                yield _naming(self._scored(trial, name))
            elif not trial.matches:
                yield self._failed(trial, right, fitting.get(trial.claim))

    def _search(self, trials: list[Trial]) -> None:
        """Each variant costs a pass over the predictions, so the search stops early."""
        for trial in sorted(trials, key=lambda trial: -trial.claim.number.digits):
            is_found = any(
                self._digits(trial, one) >= trial.claim.number.digits for one in self._found
            )
            if is_found:
                continue
            usual, rare = self._names(trial)
            name = self._first_fit(trial, usual)
            is_slow = _candidates(trial)[0].evidence.traits.has_texts
            if name is None and not (is_slow and self._bracket(trial, usual)):
                name = self._first_fit(trial, rare)
            self._found += [name] if name and name not in self._found else []

    def _first_fit(self, trial: Trial, names: Sequence[str]) -> str | None:
        """The first that gives the number exactly, or else the first that comes close."""
        digits = trial.claim.number.digits
        exact = next((name for name in names if self._digits(trial, name) == digits), None)
        return exact or next((name for name in names if self._digits(trial, name)), None)

    def _best_fit(self, trial: Trial) -> str | None:
        fitting = (name for name in self._found if self._digits(trial, name))
        return max(fitting, key=self._votes, default=None)

    def _votes(self, name: str) -> int:
        numbers = {
            (trial.claim.reading.metric, trial.claim.number.value): self._digits(trial, name)
            for trial in filter(_is_point, self._trials)
        }
        return sum(numbers.values())

    def _is_beyond_chance(self, name: str, failures: int) -> bool:
        """The more numbers that it fails to give, the more digits a variant must give."""
        dissenters = sum(not self._digits(trial, name) for trial in self._trials if trial.matches)
        by_failures = TELLING_DIGITS + min(failures, _MOST_FAILURES) if failures else 1
        return self._votes(name) >= max(by_failures, 1 + min(dissenters, TELLING_DIGITS))

    def _failed(self, trial: Trial, right: list[Trial], stray: str | None) -> Trial:
        """Held against the variants that its neighbours leave open."""
        names = self._left_open(trial, right)
        if not _is_point(trial) and (name := self._first_fit(trial, names)):
            return _naming(self._scored(trial, name))
        doubt = doubts.SURE
        if ends := self._bracket(trial, names):
            doubt = doubts.OPEN_VARIANT.about(" and ".join(f"`{name}`" for name in ends))
        if stray:
            match = self._scored(trial, stray).matches[0].candidate
            doubt = doubts.CHANCE_MATCH.about(describe_reading(match.reading, match.evidence))
        held = self._scored(trial, self._nearest(trial, ends or (), names[0]), may_be_rough=False)
        held = held if held.outcomes and not held.matches else trial
        return replace(held, doubt=gravest(trial.doubt, doubt))

    def _nearest(self, trial: Trial, names: Sequence[str], default: str) -> str:
        """The variant that a number all but matches is the one to show beside it."""
        stated = float(trial.claim.number.value)
        gaps = {
            abs(outcome.value * outcome.scale - stated): name
            for name in names
            for outcome in self._scored(trial, name).outcomes[:1]
        }
        return gaps[min(gaps)] if gaps and min(gaps) < _ALL_BUT * stated else default

    def _left_open(self, trial: Trial, right: list[Trial]) -> list[str]:
        """Another data set may be in another language, and settles nothing."""
        evaluations = {candidate.reading.evaluation for candidate in _candidates(trial)}
        witnesses = [
            other
            for other in filter(_is_point, right)
            if any(one.reading.evaluation in evaluations for one in _candidates(other))
        ]
        witnesses.sort(key=lambda other: -other.claim.number.digits)
        usual = self._names(trial)[0]
        if sum(other.claim.number.digits for other in witnesses) < TELLING_DIGITS:
            return usual
        names = dict.fromkeys([*usual, *self._found])
        witnesses = witnesses[:_MOST_WITNESSES]
        return [
            name for name in names if all(self._digits(one, name) for one in witnesses)
        ] or usual

    def _bracket(self, trial: Trial, names: Iterable[str]) -> tuple[str, str] | None:
        """Two variants between whose values the number lies."""
        stated = float(trial.claim.number.value)
        values: dict[Candidate, dict[float, str]] = {}
        for name in names:
            for outcome in self._scored(trial, name).outcomes:
                if outcome.candidate.standing < Standing.UNNAMED:
                    seen = values.setdefault(outcome.candidate.scored_as(None), {})
                    seen.setdefault(outcome.value * outcome.scale, name)
                    low, high = min(seen), max(seen)
                    margin = min(_MARGIN_OF_VALUE * stated, _MARGIN_OF_RANGE * (high - low))
                    if low - margin < stated < high + margin:
                        return seen[low], seen[high]
        return None

    def _names(self, trial: Trial) -> tuple[list[str], list[str]]:
        """Of each data set that the words leave open."""
        leads = {one.evidence: one for one in reversed(_candidates(trial))}.values()
        found = [lead.evidence.variants(lead.reading) for lead in reversed(leads)]
        usual = list(dict.fromkeys(name for names, _ in found for name in names))
        rare = dict.fromkeys(name for _, names in found for name in names if name not in usual)
        return usual, list(rare)

    def _digits(self, trial: Trial, name: str) -> int:
        """How many of a number's digits a variant gives."""
        matches = self._scored(trial, name).matches
        digits = max(trial.claim.number.digits, 1)
        if any(outcome.is_exact for outcome in matches):
            return digits
        return digits - 1 if matches else 0

    def _scored(self, trial: Trial, name: str, may_be_rough: bool = True) -> Trial:
        """The trial, with its metric computed in this way."""
        key = id(trial), name, may_be_rough
        if key not in self._under:
            outcomes: list[Outcome] = []
            for candidate in _candidates(trial):
                candidate = candidate.scored_as(None if name == self._default else name)
                with suppress(NoValue):
                    if may_be_rough and (far := _far_off(trial, candidate)):
                        outcomes.append(far)
                        continue
                    found = outcomes_of(trial.claim, self._report, candidate)
                    outcomes += (_allow_resampling(trial, outcome) for outcome in found)
            rivals = [one for one in trial.outcomes if one.candidate.standing == Standing.RULED_OUT]
            self._under[key] = replace(trial, outcomes=outcomes + rivals if outcomes else [])
        return self._under[key]


def _far_off(trial: Trial, candidate: Candidate) -> Outcome | None:
    """An outcome with a rough value, if even that shows that the number is not this one."""
    if candidate.parts or not _is_point(trial):
        return None
    ends = candidate.evidence.rough_range(candidate.reading)
    if ends is None:
        return None
    number, (low, high) = trial.claim.number, ends
    for scale in scales(number, candidate.reading.metric):
        if low * scale - float(number.unit) <= number.value <= high * scale + float(number.unit):
            return None
    return replace(outcome_of(trial.claim, candidate, (low + high) / 2), match=None)


def _allow_resampling(trial: Trial, outcome: Outcome) -> Outcome:
    if outcome.match or outcome.candidate.parts or not _is_point(trial):
        return outcome
    number, candidate = trial.claim.number, outcome.candidate
    gap = abs(float(number.value) - outcome.value * outcome.scale) - float(number.unit) / 2
    is_near = gap <= candidate.evidence.library_noise(candidate.reading) * outcome.scale
    return replace(outcome, match=RESAMPLED) if is_near else outcome


def _naming(trial: Trial) -> Trial:
    """With a cause on each match, so that the output names the variant."""

    def named(outcome: Outcome) -> Outcome:
        evidence, reading = outcome.candidate.evidence, outcome.candidate.reading
        if not (outcome.match and reading.param(SCORING)):
            return outcome
        cause = Cause("variant", f"the {evidence.title(reading)}", outcome.value, reading, True)
        return replace(outcome, cause=outcome.cause or cause)

    return replace(trial, outcomes=list(map(named, trial.outcomes)))
