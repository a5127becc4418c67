"""Rules on what git history shows."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from metricaudit.checks.case import Case
from metricaudit.checks.findings import DoesNotApply, Finding, NotChecked
from metricaudit.core.location import Location
from metricaudit.core.phrasing import listed
from metricaudit.core.reading import Reading
from metricaudit.history.git import Commit
from metricaudit.history.versions import History
from metricaudit.metrics.alignment import aligned
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import NoValue

_UNCOMMITTED = "the working copy"


def _history(case: Case) -> History:
    if case.history is None:
        raise NotChecked("there is no manifest" if case.held else "there are no predictions")
    return case.history


def distinct_predictions(case: Case) -> dict[str, list[tuple[Commit | None, Scored]]]:
    """Each model's different predictions for today's test rows, the oldest first."""
    results = case.predictions()
    versions: list[tuple[Commit | None, Results]] = [
        (own.commit, own.results) for own in reversed(_history(case).versions)
    ]
    found: dict[str, list[tuple[Commit | None, Scored]]] = {}
    for model in results.models:
        subject = results.headline.but(model=model)
        if subject.split not in results.splits(model):
            continue
        current, distinct = results.scored(subject), found.setdefault(model, [])
        for commit, own in (*versions, (None, results)):
            try:
                scored = aligned(
                    current,
                    own.scored(
                        subject.but(model=own.models[0])
                        if len(own.models) == len(results.models) == 1
                        else subject
                    ),
                )
            except NoValue:
                continue
            if not any(_are_same(scored, other) for _, other in distinct):
                distinct.append((commit, scored))
    return found


def _are_same(first: Scored, second: Scored) -> bool:
    """Saving the same predictions with more columns or fewer digits is no new look."""
    a, b = first.data, second.data
    if a is b or a.boxes or b.boxes:
        return a.boxes == b.boxes
    pairs = [
        (own, other)
        for own, other in ((a.prediction, b.prediction), (a.score, b.score))
        if own is not None and other is not None
    ]
    return all(
        own.shape == other.shape and np.allclose(own, other, 1e-4, 1e-3) for own, other in pairs
    )


def test_set_reused(case: Case) -> Iterator[Finding]:
    results = case.predictions()
    if results.headline.split != "test":
        raise DoesNotApply(f"the results come from the {results.headline.split} split")
    for model, versions in distinct_predictions(case).items():
        if len(versions) >= case.options["versions"]:
            reading = results.complete(case.leading.but(model=model, threshold=None))
            steps = [
                f"{commit.sha[:7] if commit else _UNCOMMITTED}{_score(results, reading, scored)}"
                for commit, scored in versions
            ]
            message = (
                f"{case.model_title(model)} has {len(versions)} different sets of predictions "
                f"for the same test rows; {case.title(reading)} by commit: {listed(steps)}"
            )
            help = (
                "Iterate on validation data, and say in the report how often the test set was "
                "scored."
            )
            yield Finding(message, Location(versions[-1][1].data.path), help, cause="reused")


def _score(results: Results, reading: Reading, scored: Scored) -> str:
    try:
        return f" ({results.value_on(reading.but(threshold=None), scored):.3f})"
    except NoValue:
        return ""


def primary_changes(case: Case) -> list[tuple[Commit | None, Reading]]:
    """The primary metric when test predictions first appeared and the one that replaced it, if any did."""
    states = _history(case).states()[::-1]
    first = next(index for index, state in enumerate(states) if state.blobs)
    declared: list[tuple[Commit | None, Reading]] = [
        (commit, evaluation.primary.reading)
        for commit, evaluation in (
            *((s.commit, s.declared) for s in states[first:]),
            (None, case.declared()),
        )
        if evaluation and evaluation.primary
    ]
    # Filling in a variant that was left open is no change.
    changed = [
        own for own in declared if own[1].over(declared[0][1]) != declared[0][1].over(own[1])
    ]
    is_kept = not changed or changed[-1] is not declared[-1]
    return (
        [] if is_kept else [declared[0], next(own for own in changed if own[1] == declared[-1][1])]
    )


def primary_metric_changed(case: Case) -> Iterator[Finding]:
    if case.declared().primary is None:
        raise NotChecked("the manifest declares no primary metric")
    if changes := primary_changes(case):
        before, after = (
            f"{''.join(case.scores(reading)) or case.title(reading)} in "
            f"{commit.label if commit else _UNCOMMITTED}"
            for commit, reading in changes
        )
        message = (
            f"the primary metric changed after the test predictions existed: from {before} to "
            f"{after}"
        )
        yield Finding(message, case.where("primary"), "Report both, and say why it changed.")


RULES = (test_set_reused, primary_metric_changed)
