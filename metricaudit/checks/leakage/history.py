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
    """One set of predictions for today's test rows. Those in the working copy have no commit."""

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
            steps = listed(_score_at(results, reading, look) for look in looks)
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
    return max((_looks_of_run(case, run) for run in case.predictions().runs(subject)), key=len)


def _looks_of_run(case: Case, current: Scored) -> list[_Look]:
    results, history = case.predictions(), _history(case)
    looks: list[_Look] = []
    files_seen = set()
    for commit, old, blobs in (*reversed(history.versions), (None, results, history.blobs_now)):
        if scored := _same_run_in(old, current, len(results.models)):
            # One file under two manifests may be read in two ways, and is still one look.
            blob = blobs.get(scored.data.path) or object()
            if blob not in files_seen and not any(_are_same(scored, look.scored) for look in looks):
                looks.append(_Look(commit, scored))
            files_seen.add(blob)
    return looks


def _same_run_in(old: Results, current: Scored, models_now: int) -> Scored | None:
    """The same run of the same model in another version, if it is of the same rows."""
    now = current.data
    for data in old.sets:
        is_renamed = len(old.models) == models_now == 1 and data.path == now.path
        is_same_model = data.model == now.model or is_renamed
        if is_same_model and data.split == now.split and data.run == now.run:
            with suppress(NoValue):
                return current if data is now else aligned(current, Scored(data))
    return None


def _are_same(first: Scored, second: Scored) -> bool:
    """Saving the same predictions with more columns or fewer digits is no new look."""
    one, other = first.data, second.data
    if one is other or one.boxes or other.boxes:
        return one.boxes == other.boxes
    if one.lists and other.lists:
        return one.lists.equals(other.lists)
    return _are_alike(one.prediction, other.prediction) and _are_alike(one.score, other.score)


def _are_alike(first: Array | None, second: Array | None) -> bool:
    if first is None or second is None:
        return True
    if first.shape != second.shape or first.dtype.kind != "f":
        return np.array_equal(first, second)
    decimals = min(_decimals(first), _decimals(second))
    return np.allclose(first, second, rtol=1e-5, atol=0.51 * 10**-decimals)


def _decimals(values: Array) -> int:
    """How many the values were rounded to. More than four count as four."""
    for decimals in (1, 2, 3):
        if np.allclose(values, values.round(decimals), rtol=0, atol=1e-6):
            return decimals
    return 4


def _score_at(results: Results, reading: Reading, look: _Look) -> str:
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
    today = later[-1].primary
    if not _is_same_metric(first.primary, today):
        change = next(declared for declared in later if _is_same_metric(declared.primary, today))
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
    planned = _primary(case, before[-1].declared) if before else None
    if planned is None or today is None:
        return False
    since = [declared.primary for declared in _declarations(case)]
    return all(_is_same_metric(primary, today) for primary in (planned, *since))


def _declarations(case: Case) -> list[_Declaration]:
    """Each primary metric since test predictions first appeared, up to today's."""
    versions = [(state.commit, state.declared) for state in _history(case).since_test_predictions()]
    declarations = []
    for commit, evaluation in (*versions, (None, case.declared())):
        if primary := _primary(case, evaluation):
            declarations.append(_Declaration(commit, primary))
    return declarations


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
