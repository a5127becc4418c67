"""Numbers in a row, list or sentence have one model, run and average, unless the words differ."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from metricaudit.claims import doubts
from metricaudit.claims.doubts import gravest
from metricaudit.core.reading import Reading
from metricaudit.verify.binding.candidates import Standing
from metricaudit.verify.comparing.judging import TELLING_DIGITS, Outcome, Trial
from metricaudit.verify.describe import describe_reading

Part = Callable[[Reading], object]

# Authors seldom give two models' numbers together without naming them...
_SUBJECTS: tuple[Part, ...] = (
    lambda reading: reading.model,
    lambda reading: reading.evaluation,
    lambda reading: (reading.fold, reading.param("run")),
)
# ...but do give one class's recall beside a weighted F1.
_FORMS: tuple[Part, ...] = (
    lambda reading: reading.split,
    lambda reading: reading.threshold,
    lambda reading: (reading.variant, reading.label),
)
_MOST_FAILURES = 3  # past these, five digits that match are no chance


def share_readings(trials: Sequence[Trial]) -> list[Trial]:
    narrowed = {trial.claim: trial for trial in trials}
    for neighbours in _neighbourhoods(trials):
        for part in (*_SUBJECTS, *_FORMS):
            neighbours = _shared(neighbours, part)
        narrowed |= {trial.claim: trial for trial in neighbours}
    return list(narrowed.values())


def _neighbourhoods(trials: Sequence[Trial]) -> Iterator[list[Trial]]:
    """A metric that comes round again starts the numbers of something else."""
    groups: dict[object, list[dict[Reading, Trial]]] = defaultdict(lambda: [{}])
    for trial in trials:
        claim = trial.claim
        if claim.spot and trial.outcomes and claim.relation in ("=", "~"):
            runs = groups[claim.group, claim.reading.model]
            if claim.reading in runs[-1] and "restated" not in claim.cues:
                runs.append({})
            runs[-1].setdefault(claim.reading, trial)
    return (list(run.values()) for runs in groups.values() for run in runs if len(run) > 1)


def _shared(neighbours: list[Trial], part: Part) -> list[Trial]:
    failures = sum(not trial.matches for trial in neighbours)
    alike: dict[object, list[Trial]] = defaultdict(list)
    for trial in neighbours:
        alike[frozenset(map(part, trial.claim.readings))].append(trial)
    narrowed = []
    for trials in alike.values():
        votes = Counter[object]()
        for trial in trials:
            matched = {part(outcome.candidate.reading) for outcome in trial.matches}
            votes.update(dict.fromkeys(matched, trial.claim.number.digits))
        narrowed += [_narrowed(trial, part, votes, failures) for trial in trials]
    return narrowed


def _narrowed(trial: Trial, part: Part, votes: Counter[object], failures: int) -> Trial:
    """`votes` are the digits that match under each choice of the part."""
    usable = [one for one in trial.outcomes if one.candidate.standing < Standing.RULED_OUT]
    choices = list(dict.fromkeys(part(outcome.candidate.reading) for outcome in usable))
    if len(choices) < 2:
        return trial
    chance = 2 + min(failures, _MOST_FAILURES) if failures else 1
    chosen = max(choices, key=votes.__getitem__)
    if votes[chosen] - votes[choices[0]] < chance:
        chosen = choices[0]
    if not trial.matches and not votes[chosen]:
        return trial
    kept = _promoted([one for one in usable if part(one.candidate.reading) == chosen])
    shared = replace(trial, outcomes=kept)
    if shared.matches or not trial.matches:
        return shared
    is_telling = trial.claim.number.digits >= max(chance, TELLING_DIGITS)
    if part in _FORMS and is_telling:
        return trial
    stray = trial.matches[0].candidate
    doubt = doubts.CHANCE_MATCH.about(describe_reading(stray.reading, stray.evidence))
    return replace(shared, doubt=gravest(trial.doubt, doubt))


def _promoted(outcomes: list[Outcome]) -> list[Outcome]:
    """Of what the neighbours have left open, the nearest to the words is now what is meant."""
    nearest = min(outcome.candidate.standing for outcome in outcomes)
    return [
        replace(outcome, candidate=replace(outcome.candidate, standing=Standing.MEANT))
        if outcome.candidate.standing == nearest
        else outcome
        for outcome in outcomes
    ]
