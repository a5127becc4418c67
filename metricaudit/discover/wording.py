"""A draft in plain words."""

from __future__ import annotations

from collections.abc import Iterator

from metricaudit.core.phrasing import listed, plural
from metricaudit.discover.draft import Draft, EntryDraft, EvaluationDraft
from metricaudit.predictions.roles import column_names

_ROLES = {"truth": "the truth", "prediction": "predictions", "score": "scores"}
_MOST_LINES = 8


def guesses(draft: Draft) -> Iterator[str]:
    for evaluation in draft.evaluations:
        yield _task(evaluation)
        yield from map(_entry, evaluation.entries[:_MOST_LINES])
        if others := evaluation.entries[_MOST_LINES:]:
            yield f"and likewise {listed(own.model or own.file for own in others)}"


def omissions(draft: Draft) -> Iterator[str]:
    by_reason: dict[str, list[str]] = {}
    for name, why in draft.left_out.items():
        by_reason.setdefault(why, []).append(name)
    reasons = list(by_reason.items())
    yield from (f"{listed(names, most=3)}: {why}" for why, names in reasons[:_MOST_LINES])
    if others := [name for _, names in reasons[_MOST_LINES:] for name in names]:
        yield plural(len(others), "more file")


def _task(evaluation: EvaluationDraft) -> str:
    parts = [f"the task{f' of `{evaluation.name}`' * bool(evaluation.name)} is {evaluation.task}"]
    if (positive := evaluation.positive) is not None:
        name = evaluation.class_names.get(positive)
        parts.append(f"the positive class is `{positive}`" + (f" ({name})" if name else ""))
    if isinstance(evaluation.threshold, str):
        parts.append(f"the threshold is {evaluation.threshold}")
    if evaluation.baseline:
        parts.append(f"the baseline is `{evaluation.baseline}`")
    return listed(parts)


def _entry(entry: EntryDraft) -> str:
    held = []
    for role, what in _ROLES.items():
        names = listed((f"`{own}`" for own in column_names(entry.columns, role)), most=3)
        if role == "truth" and entry.truth_file:
            by = f"by `{entry.columns['id']}`" if "id" in entry.columns else "by position"
            how = "" if entry.task == "detection" else f" (joined {by})"
            held.append(f"{what} in {entry.truth_file}{how}")
        elif names:
            held.append(f"{what} in {names}" if names != "`0`" else what)
    held += [
        f"the {role} in `{entry.columns[role]}`"
        for role in ("model", "split", "run", "fold", "query", "count")
        if role in entry.columns
    ]
    if isinstance(entry.threshold, str):
        held.append(f"threshold {entry.threshold}")
    split = "" if "split" in entry.columns else f"{entry.split or 'test'} "
    whose = f" of `{entry.model}`" if entry.model else ""
    return f"{entry.file} holds the {split}results{whose}, with {listed(held, most=10)}"
