"""A leaderboard's own names for the benchmarks and the models, which seldom are those of files."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate

from metricaudit.claims.lexing.lexicon import phrase_key, phrase_keys
from metricaudit.claims.statements import Claim
from metricaudit.core.grouping import grouped
from metricaudit.core.reading import SCORING, Reading
from metricaudit.discover.draft import EntryDraft, EvaluationDraft
from metricaudit.discover.inference.headers import fitting_headers, header_of
from metricaudit.discover.inference.reproduced_numbers import is_telling
from metricaudit.manifest.model import SCORES, Evaluation
from metricaudit.manifest.score_names import sole_metric
from metricaudit.metrics.estimators import stored
from metricaudit.metrics.listing import held_readings, subjects
from metricaudit.metrics.results import Results
from metricaudit.tasks.load import results_of

_SHORTEST_NAME = 3
Hits = list[tuple[Claim, Reading]]


def name_as_reported(evaluations: Sequence[EvaluationDraft], claims: Sequence[Claim]) -> None:
    """Words decide where they can, so that two swapped numbers do not swap the names."""
    for evaluation in evaluations:
        _name_models(evaluation, claims)
    free = list(dict.fromkeys(map(header_of, filter(header_of, claims))))
    by_words = {evaluation: _spelled_alike(evaluation, free) for evaluation in evaluations}
    for evaluation, headers in by_words.items():
        is_shared = any(
            headers == other for one, other in by_words.items() if one is not evaluation
        )
        if len(headers) == 1 and not is_shared:
            _name_benchmark(evaluation, headers[0])
            free.remove(headers[0])
    for evaluation in evaluations:
        if not evaluation.aliases:
            _name_by_numbers(
                evaluation, [claim for claim in claims if header_of(claim) in free], free
            )


def hits(entry: EntryDraft, claims: Sequence[Claim]) -> Hits:
    """The numbers that a file gives, whatever the report calls them."""
    values = dict(_values(entry))
    return [
        (claim, reading)
        for claim in filter(is_telling, claims)
        for reading, value in values.items()
        if claim.number.rounds_from(value) or claim.number.rounds_from(100 * value)
    ]


def _values(entry: EntryDraft) -> Iterator[tuple[Reading, float]]:
    results = results_of(Evaluation(entry.task, {}), entry.sets)
    for subject in subjects(results):
        for reading in _variants(results, subject):
            if (value := results.value_or_none(reading)) is not None:
                yield reading, value


def _variants(results: Results, subject: Reading) -> Iterator[Reading]:
    for held in held_readings(results, subject):
        for name in stored.variant_names(results.scored(subject).data, held)[0]:
            yield held.with_params(**{SCORING: name}).over(subject)


def _name_models(evaluation: EvaluationDraft, claims: Sequence[Claim]) -> None:
    """`Opus` is the model of `claude-3-opus-20240229`, if it is of no other file."""
    names = dict.fromkeys(claim.reading.model for claim in claims if claim.reading.model)
    taken = {entry.model for entry in evaluation.entries}
    chosen = {}
    for entry in evaluation.entries:
        fitting = [name for name in names if _is_part_of(name, entry.model or "")]
        if fitting and entry.model not in names and not entry.rival:
            chosen[entry] = max(fitting, key=len)
    uses = Counter(chosen.values())
    for entry, name in chosen.items():
        if uses[name] == 1 and name not in taken and "model" not in entry.columns:
            entry.doubts.append(f"is `{entry.model}` the model that the report calls `{name}`?")
            entry.model = name


def _is_part_of(name: str, full_name: str) -> bool:
    """Whether it is a run of whole words of the other, however either is punctuated."""
    key, words = phrase_key(name), phrase_keys(full_name.replace("_", " "))
    runs = (run for start in range(len(words)) for run in accumulate(words[start:]))
    return len(key) >= _SHORTEST_NAME and key in runs


def _spelled_alike(evaluation: EvaluationDraft, headers: list[str]) -> list[str]:
    """`ARC-C` for `arc_challenge`, and `Japanese` for `ja`."""
    key = _letters(evaluation.name or "")
    return [
        header
        for header in headers
        if min(len(key), len(_letters(header))) > 1
        if key.startswith(_letters(header)) or _letters(header).startswith(key)
    ]


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _name_benchmark(evaluation: EvaluationDraft, name: str) -> None:
    evaluation.aliases = [name]
    evaluation.entries[0].doubts.append(f"are the numbers under `{name}` those of these files?")


def _name_by_numbers(evaluation: EvaluationDraft, claims: list[Claim], free: list[str]) -> None:
    """A header under which the files give their own models' numbers."""
    models = {entry.model for entry in evaluation.entries}
    given, own, readings = [], [], {}
    for entry in evaluation.entries:
        for claim, reading in dict(hits(entry, claims)).items():
            is_own = entry.model is not None and claim.reading.model == entry.model
            if is_own or claim.reading.model not in models - {None}:
                given.append(claim)
                own += [claim] if is_own else []
                readings[header_of(claim)] = reading.but(model=None)
    votes = fitting_headers(given, own)
    found = list(votes)
    if found and sole_metric(evaluation.score_names):
        if all(votes[other] < votes[found[0]] for other in found[1:]):
            evaluation.name = evaluation.name or found[0]
            _name_benchmark(evaluation, found[0])
            free.remove(found[0])
        return
    for reading, (header, *_) in grouped(found, readings.__getitem__).items():
        tries = stored.scored_columns(evaluation.sets[0], reading)
        for entry in evaluation.entries if len(tries) == 1 else ():
            scores = entry.columns[SCORES]
            if isinstance(scores, dict) and tries[0].name in scores:
                entry.columns = entry.columns | {SCORES: scores | {header: scores[tries[0].name]}}
