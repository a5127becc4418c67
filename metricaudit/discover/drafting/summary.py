"""A draft in plain words."""

from __future__ import annotations

from collections.abc import Iterator

from metricaudit.core.phrasing import listed
from metricaudit.discover.draft import Draft, EntryDraft, EvaluationDraft
from metricaudit.predictions.roles import column_names

_ROLES = ("model", "split", "run", "fold", "query", "count", "slices")
_MOST_LINES = 8


def guesses(draft: Draft) -> Iterator[str]:
    for evaluation in draft.evaluations:
        yield _task(evaluation)
        by_file: dict[tuple[str, str | None], list[EntryDraft]] = {}
        for entry in evaluation.entries:
            by_file.setdefault((entry.file, entry.split), []).append(entry)
        for entries in list(by_file.values())[:_MOST_LINES]:
            yield from _file(entries)
        if others := [file for file, _ in by_file][_MOST_LINES:]:
            yield f"there are more predictions in {listed(others)}"


def omissions(draft: Draft) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for name, why in draft.left_out.items():
        by_reason.setdefault(why, []).append(name)
    reasons = list(by_reason.items())
    lines = [f"{listed(names, most=3)}: {why}" for why, names in reasons[:_MOST_LINES]]
    others = [name for _, names in reasons[_MOST_LINES:] for name in names]
    return lines + [listed(others, most=3)] * bool(others)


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


def _file(entries: list[EntryDraft]) -> Iterator[str]:
    first = entries[0]
    parts = []
    if first.truth_file:
        by = f"by `{first.columns['id']}`" if "id" in first.columns else "by position"
        parts.append(f"the truth in {first.truth_file}" + f" ({by})" * (first.task != "detection"))
    elif truth := _columns(first, "truth"):
        parts.append(f"the truth in {truth}")
    parts += [f"the {role} in {names}" for role in _ROLES if (names := _columns(first, role))]
    parts += _answers(first) if len(entries) == 1 else []
    split = "" if "split" in first.columns else f"{first.split or 'test'} "
    whose = f" of `{first.model}`" if first.model and len(entries) == 1 else ""
    yield f"{first.file} holds {split}predictions{whose}, with {listed(parts, most=12)}"
    for entry in entries[:_MOST_LINES] if entries[1:] else ():
        yield f"`{entry.model}` has {listed(_answers(entry))}"
    if others := entries[_MOST_LINES:]:
        yield f"it also holds {listed(f'`{own.model}`' for own in others)}"


def _answers(entry: EntryDraft) -> list[str]:
    roles = {"prediction": "values" if entry.task == "regression" else "labels", "score": "scores"}
    parts = [f"{what} in {names}" for r, what in roles.items() if (names := _columns(entry, r))]
    return parts + [f"threshold {entry.threshold}"] * isinstance(entry.threshold, str)


def _columns(entry: EntryDraft, role: str) -> str:
    return listed((f"`{own}`" for own in column_names(entry.columns, role)), most=3)
