"""What git history shows of how often the test set was scored, and by which metric."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from metricaudit.checks.case import Case
from metricaudit.checks.findings import DoesNotApply, Finding, NotChecked
from metricaudit.core.location import Location
from metricaudit.core.phrasing import figure, listed
from metricaudit.core.reading import Reading
from metricaudit.history.git import Commit
from metricaudit.history.versions import History
from metricaudit.manifest.model import Evaluation
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import NoValue
from metricaudit.metrics.uncertainty.alignment import aligned
from metricaudit.predictions.columns import Array

ITERATE_ELSEWHERE = (
    "Iterate on validation data, and say in the report how often the test set was scored."
)

_UNCOMMITTED = "the working copy"


class _Look(NamedTuple):
    """One set of predictions for today's test rows. No commit is the working copy."""

    commit: Commit | None
    scored: Scored


class _Declaration(NamedTuple):
    commit: Commit | None
    primary: Reading


def test_set_reused(case: Case) -> Iterator[Finding]:
    results = case.predictions()
    if results.headline.split != "test":
        raise DoesNotApply(f"the results come from the {results.headline.split} split")
    for subject in case.candidates:
        looks = _looks(case, subject)
        if len(looks) >= max(case.options["versions"], 2):
            reading = results.complete(case.leading.but(model=subject.model, threshold=None))
            steps = listed(_step(results, reading, look) for look in looks)
            message = (
                f"{case.model_title(subject.model)} has {len(looks)} different sets of predictions "
                f"for the same test rows; {case.title(reading)} by commit: {steps}"
            )
            place = Location(results.scored(subject).data.path)
            yield Finding(message, place, ITERATE_ELSEWHERE, cause=results)
    _history(case).require_whole()


def was_scored_once(case: Case) -> bool:
    is_once = all(len(_looks(case, subject)) == 1 for subject in case.candidates)
    _history(case).require_whole()
    return is_once


def _history(case: Case) -> History:
    if case.history is None:
        raise NotChecked("there are no predictions")
    return case.history


def _looks(case: Case, subject: Reading) -> list[_Look]:
    """The different predictions of the model's most often repeated run, the oldest first."""
    return max((_looks_of_run(case, own) for own in case.predictions().runs(subject)), key=len)


def _looks_of_run(case: Case, current: Scored) -> list[_Look]:
    results, history = case.predictions(), _history(case)
    looks: list[_Look] = []
    files_seen = set()
    for commit, old, blobs in (*reversed(history.versions), (None, results, history.blobs_now)):
        if scored := _counterpart(old, current, len(results.models)):
            # One file under two manifests may be read in two ways, and is still one look.
            blob = blobs.get(scored.data.path) or object()
            if blob not in files_seen and not any(_are_same(scored, own) for _, own in looks):
                looks.append(_Look(commit, scored))
            files_seen.add(blob)
    return looks


def _counterpart(old: Results, current: Scored, models_now: int) -> Scored | None:
    """The same run of the same model in another version, if it is of the same rows."""
    now = current.data
    for data in old.sets:
        is_renamed = len(old.models) == models_now == 1 and data.path == now.path
        if (data.model == now.model or is_renamed) and (data.split, data.run) == (
            now.split,
            now.run,
        ):
            with suppress(NoValue):
                return current if data is now else aligned(current, Scored(data))
    return None


def _are_same(first: Scored, second: Scored) -> bool:
    """Saving the same predictions with more columns or fewer digits is no new look."""
    a, b = first.data, second.data
    if a is b or a.boxes or b.boxes:
        return a.boxes == b.boxes
    pairs = ((a.prediction, b.prediction), (a.score, b.score))
    return all(own is None or other is None or _are_alike(own, other) for own, other in pairs)


def _are_alike(own: Array, other: Array) -> bool:
    if own.shape != other.shape or own.dtype.kind != "f":
        return np.array_equal(own, other)
    roundings = (
        digits
        for digits in (1, 2, 3)
        if any(np.allclose(values, values.round(digits), 0, 1e-6) for values in (own, other))
    )
    return np.allclose(own, other, 1e-5, 0.51 * 10 ** -next(roundings, 4))


def _step(results: Results, reading: Reading, look: _Look) -> str:
    name = look.commit.short if look.commit else _UNCOMMITTED
    try:
        return f"{name} ({figure(results.value_on(reading.but(threshold=None), look.scored))})"
    except NoValue:
        return name


def primary_metric_changed(case: Case) -> Iterator[Finding]:
    if case.declared().primary is None:
        raise NotChecked("the manifest declares no primary metric")
    first, *later = _declarations(case)
    if not first.commit:
        raise NotChecked("no commit with test predictions declares a primary metric")
    if not _is_same_metric(first.primary, today := later[-1].primary):
        change = next(own for own in later if _is_same_metric(own.primary, today))
        before, after = (
            f"{listed(case.scores(primary)) or case.title(primary)} in "
            f"{commit.label if commit else _UNCOMMITTED}"
            for commit, primary in (first, change)
        )
        message = (
            f"the primary metric changed after the test predictions existed: from {before} to "
            f"{after}"
        )
        yield Finding(message, case.where("primary"), "Report both, and say why it changed.")
    _history(case).require_all_commits()


def was_declared_first(case: Case) -> bool:
    """Whether today's primary metric was committed before any test predictions, and kept."""
    history = _history(case)
    history.require_all_commits()
    before = history.before_test_predictions()
    today = _primary(case, case.declared())
    planned = [_primary(case, before[-1].declared)] if before else [None]
    return all(
        own and today and _is_same_metric(own, today)
        for own in (*planned, *(own.primary for own in _declarations(case)))
    )


def _declarations(case: Case) -> list[_Declaration]:
    """Each primary metric since test predictions first appeared, up to today's."""
    versions = [(own.commit, own.declared) for own in _history(case).since_test_predictions()]
    return [
        _Declaration(commit, primary)
        for commit, evaluation in (*versions, (None, case.declared()))
        if (primary := _primary(case, evaluation))
    ]


def _primary(case: Case, evaluation: Evaluation | None) -> Reading | None:
    if evaluation is None or evaluation.primary is None:
        return None
    reading, name = evaluation.primary.reading, evaluation.primary.name
    if reading.metric == "other" and name:
        return Reading(name)
    if reading.label and case.results:
        return reading.but(variant="binary", label=case.results.class_label(reading.label))
    return reading


def _is_same_metric(first: Reading, second: Reading) -> bool:
    """Filling in a part that was left open is no change."""
    return first.over(second) == second.over(first)
