"""The report's names for the models, classes and split that the files leave unnamed."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from metricaudit.claims.context.scope import OURS
from metricaudit.claims.lexing.lexicon import bare_model_key, family_of
from metricaudit.claims.statements import Claim
from metricaudit.core.grouping import grouped
from metricaudit.discover.draft import EntryDraft, EvaluationDraft
from metricaudit.discover.drafting.evaluations import name_by_place
from metricaudit.discover.drafting.reports import Reports
from metricaudit.discover.inference.reproduced_numbers import (
    are_beyond_chance,
    distinct,
    is_telling,
)
from metricaudit.discover.names import folded, model_in, says, words_of
from metricaudit.predictions.sets import UNNAMED_MODEL

_SHORTEST_PREFIX = 3
_MOST_TRIES_FOR_ONE_MATCH = 4


def name_models(evaluation: EvaluationDraft, reports: Reports) -> None:
    """A name that the report uses never moves to another model, so swapped scores still fail."""
    _choose_among_versions(evaluation, reports)
    by_model = grouped(evaluation.entries, lambda entry: entry.model)
    for find in (_by_words, _by_numbers, _by_logs, _by_elimination):
        for model, entries in by_model.items():
            if not reports.other_models or reports.names(entries[0]):
                continue
            name = find(entries[0], evaluation, reports)
            for entry in entries if name else ():
                if model in (None, UNNAMED_MODEL, entry.file) and "model" not in entry.columns:
                    entry.model = name
                else:
                    entry.alias = name


def is_version_of(entry: EntryDraft, other: EntryDraft) -> bool:
    """As `xgboost_tuned` is of `xgboost`, and a second file with the same name."""
    if entry.rival is other:
        return True
    family = family_of(other.model or "")
    return entry.model != other.model and bool(family) and family_of(entry.model or "") == family


def _choose_among_versions(evaluation: EvaluationDraft, reports: Reports) -> None:
    """Of several files of one model, the report is about the one that gives its numbers."""
    entries = [entry for entry in evaluation.entries if "model" not in entry.columns]
    for holder in [entry for entry in entries if entry.model]:
        name = holder.model
        versions = [
            entry
            for entry in entries
            if entry.split == holder.split or entry.rival is holder
            if is_version_of(entry, holder) and not reports.names(entry)
        ]
        given = {
            entry: [c for c in reports.given_by(entry) if c.reading.model in (name, None, OURS)]
            for entry in (holder, *versions)
        }
        best = max(given, key=lambda entry: distinct(given[entry]))
        if best is holder or not (best.rival or are_beyond_chance(given[best])):
            continue
        holder.model = name_by_place(holder, entries)
        if best.rival is holder:
            holder.doubts.append(best.doubts.pop().replace(str(best.model), holder.model))
        best.model, best.rival, holder.rival = name, None, best


def _by_words(entry: EntryDraft, evaluation: EvaluationDraft, reports: Reports) -> str | None:
    """The one name that is its own, but shorter or longer: `tree` and `Decision tree`."""
    others = {other.model for other in evaluation.entries if not reports.names(other)}
    fitting = [
        name
        for name in reports.other_models
        if _is_short_for(entry.model, name)
        or [model for model in others if _is_short_for(name, model)] == [entry.model]
    ]
    return fitting[0] if len(fitting) == 1 else None


def _is_short_for(short: str | None, long: str | None) -> bool:
    words, full_words = folded(words_of(short or "")), folded(words_of(long or ""))
    if short == UNNAMED_MODEL or not words or min(map(len, words)) < _SHORTEST_PREFIX:
        return False
    return all(any(_is_part(word, full) for full in full_words) for word in words)


def _is_part(word: str, full: str) -> bool:
    """As `lin` is of `linear`, and `bert` of `DistilBERT`."""
    return full.startswith(word) or (full.endswith(word) and bool(model_in([word])))


def _by_numbers(entry: EntryDraft, evaluation: EvaluationDraft, reports: Reports) -> str | None:
    free = reports.other_models
    name = _best_given(
        entry,
        evaluation,
        lambda file: [claim for claim in reports.given_by(file) if claim.reading.model in free],
    )
    if name is None:
        return None
    # Among the many numbers of a table of rivals, one matches by chance.
    stated, given = (
        distinct(claim for claim in claims if claim.reading.model == name and is_telling(claim))
        for claims in (reports.claims, reports.given_by(entry))
    )
    tries = stated * len(evaluation.entries)
    return name if given > 1 or tries <= _MOST_TRIES_FOR_ONE_MATCH else None


def _by_logs(entry: EntryDraft, evaluation: EvaluationDraft, reports: Reports) -> str | None:
    """The report's name for the row of a saved table whose numbers this file gives."""
    logged = _best_given(entry, evaluation, reports.logged_by)
    if logged is None:
        return None
    same = [name for name in reports.other_models if bare_model_key(name) == bare_model_key(logged)]
    akin = [name for name in reports.other_models if _is_short_for(logged, name)]
    return next(iter(same), akin[0] if len(akin) == 1 else None)


def _best_given(
    entry: EntryDraft, evaluation: EvaluationDraft, given_by: Callable[[EntryDraft], list[Claim]]
) -> str | None:
    """The one name whose numbers this file gives, if no other file gives as many of them."""

    def by_name(file: EntryDraft) -> dict[str, list[Claim]]:
        named = (claim for claim in given_by(file) if claim.reading.model)
        return grouped(named, lambda claim: str(claim.reading.model))

    own = by_name(entry)
    name = _clear_winner(own)
    others = (other for other in evaluation.entries if other.model != entry.model)
    if name and all(distinct(by_name(o).get(name, ())) < distinct(own[name]) for o in others):
        return name
    return None


def _clear_winner(by_name: Mapping[str, Sequence[Claim]]) -> str | None:
    ranked = sorted(by_name, key=lambda name: -distinct(by_name[name]))
    counts = [*(distinct(by_name[name]) for name in ranked), 0, 0]
    return ranked[0] if counts[0] > counts[1] and are_beyond_chance(by_name[ranked[0]]) else None


def _by_elimination(entry: EntryDraft, evaluation: EvaluationDraft, reports: Reports) -> str | None:
    """The one file with no name is of the report's only other model, or of the one it chose."""
    if evaluation.name or entry.model not in (None, UNNAMED_MODEL):
        return None
    free, given = reports.other_models, reports.given_by(entry)
    has_own = any(claim.reading.model in (None, OURS) for claim in reports.claims)
    is_alone = len(free) == 1 and model_in(words_of(free[0])) and not has_own
    name = free[0] if is_alone else reports.chosen_model
    others = reports.models.keys() - {name}
    is_anothers = are_beyond_chance([claim for claim in given if claim.reading.model in others])
    return name if name in free and not is_anothers else None


def name_classes(evaluation: EvaluationDraft, reports: Reports) -> None:
    """For classes that the files number, the names of the rows whose numbers they give."""
    labels = evaluation.sets[0].classes
    known = {*labels, *evaluation.class_names.values(), None}
    claims = [claim for claim in reports.claims if claim.reading.label not in known]
    if not claims or not labels or not all(label.isdigit() for label in labels):
        return
    found = [match for entry in evaluation.entries for match in reports.matches(entry)]
    found = [match for match in found if match.claim.reading.label not in known and match.label]
    names: dict[str, str] = {}
    for name, matches in grouped(found, lambda match: str(match.claim.reading.label)).items():
        by_label = grouped(matches, lambda match: str(match.label))
        label = _clear_winner({key: [m.claim for m in some] for key, some in by_label.items()})
        if label and name[0].isalpha():
            names.setdefault(label, name)
    evaluation.class_names = dict(sorted((names | evaluation.class_names).items()))


def name_positive_class(evaluation: EvaluationDraft, reports: Reports) -> None:
    """Under the title `Churn prediction`, churn is class 1 if that is the rarer one."""
    data = evaluation.sets[0]
    if evaluation.class_names or list(data.classes) != ["0", "1"] or data.truth.mean() >= 0.5:
        return
    pairs = (pair for title in reports.titles for pair in pairwise(words_of(title.casefold())))
    names = {name for name, after in pairs if says([after], "search", section="files")}
    # Only a word that the report gives results for is known to be a class.
    said = {(claim.reading.label or claim.doubt.detail).casefold() for claim in reports.claims}
    if len(names := names & said) == 1:
        evaluation.class_names = {"1": names.pop()}


def name_split(evaluation: EvaluationDraft, reports: Reports) -> None:
    """Files that name no split hold validation data, if those are the numbers that they give."""
    entries = evaluation.entries
    if any(entry.split or "split" in entry.columns for entry in entries):
        return
    if all(claim.reading.split != "validation" for claim in reports.claims):
        return
    splits = {claim.reading.split for entry in entries for claim in reports.given_by(entry)}
    if splits - {None} == {"validation"}:
        for entry in entries:
            entry.split = "validation"
            entry.sets = [data.but(split="validation") for data in entry.sets]
