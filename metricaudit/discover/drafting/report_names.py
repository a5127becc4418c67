"""The report's names for the models, classes and split that the files leave unnamed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from metricaudit.claims.context.scope import OURS
from metricaudit.claims.statements import Claim
from metricaudit.core.grouping import grouped
from metricaudit.discover.draft import EntryDraft, EvaluationDraft
from metricaudit.discover.drafting.reports import Reports
from metricaudit.discover.inference.reproduced_numbers import are_beyond_chance, distinct
from metricaudit.discover.names import folded, model_in, words_of
from metricaudit.predictions.sets import UNNAMED_MODEL

_SHORTEST_PREFIX = 3


def name_models(evaluation: EvaluationDraft, reports: Reports) -> None:
    """A name that the report uses is never moved to another file, so swapped scores still fail."""
    _choose_among_rivals(evaluation, reports)
    for model, entries in grouped(evaluation.entries, lambda entry: entry.model).items():
        if not reports.other_models or reports.names(entries[0]):
            continue
        name = (
            _by_words(model, reports.other_models)
            or _by_numbers(entries[0], evaluation, reports)
            or _only_model(evaluation, reports)
        )
        for entry in entries if name else ():
            if model in (None, UNNAMED_MODEL, entry.file) and "model" not in entry.columns:
                entry.model = name
            else:
                entry.alias = name


def _choose_among_rivals(evaluation: EvaluationDraft, reports: Reports) -> None:
    """Of several files that are named after one model, the report is about the one that fits."""
    for entry in evaluation.entries:
        if (rival := entry.rival) and rival.model and "model" not in rival.columns:
            fits = [
                distinct(
                    c for c in reports.given_by(file) if c.reading.model in (None, rival.model)
                )
                for file in (entry, rival)
            ]
            if fits[0] > fits[1] and entry.file != rival.file:
                entry.model, rival.model = rival.model, rival.file
                rival.doubts.append(entry.doubts.pop().replace(entry.file, rival.file))


def _by_words(model: str | None, names: Sequence[str]) -> str | None:
    """The one name that this is short for, as `tree` is for `Decision tree`."""
    words = folded(words_of(model or ""))
    if model == UNNAMED_MODEL or not words or min(map(len, words)) < _SHORTEST_PREFIX:
        return None
    fitting = [
        name
        for name in names
        if all(any(full.startswith(word) for full in folded(words_of(name))) for word in words)
    ]
    return fitting[0] if len(fitting) == 1 else None


def _by_numbers(entry: EntryDraft, evaluation: EvaluationDraft, reports: Reports) -> str | None:
    """The one name whose numbers this file gives, if no other file gives as many of them."""

    def by_name(file: EntryDraft) -> dict[str, list[Claim]]:
        claims = [claim for claim in reports.given_by(file) if claim.reading.model in free]
        return grouped(claims, lambda claim: str(claim.reading.model))

    free = reports.other_models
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


def _only_model(evaluation: EvaluationDraft, reports: Reports) -> str | None:
    """One unnamed file, and every result in the report is said to be one model's."""
    if evaluation.name or any(entry.model for entry in evaluation.entries):
        return None
    name, *others = reports.other_models
    has_own = any(claim.reading.model in (None, OURS) for claim in reports.claims)
    return name if model_in(words_of(name)) and not others and not has_own else None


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
