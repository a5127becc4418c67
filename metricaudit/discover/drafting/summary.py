"""What was guessed and what was left out, in plain words."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from metricaudit.core.grouping import grouped
from metricaudit.core.phrasing import listed
from metricaudit.discover.draft import Draft, EntryDraft, EvaluationDraft
from metricaudit.manifest.model import SCORES
from metricaudit.predictions.roles import column_names

_ROLES = ("model", "split", "run", "fold", "query", "count", "slices")
_MOST_LINES = 8


def guesses(draft: Draft) -> Iterator[str]:
    for evaluation in draft.evaluations:
        yield _settings(evaluation)
        by_file = list(
            grouped(evaluation.entries, lambda entry: (entry.file, entry.split)).values()
        )
        for entries in by_file[:_MOST_LINES]:
            yield from _file(entries)
        if others := by_file[_MOST_LINES:]:
            yield f"there are more predictions in {listed(entries[0].file for entries in others)}"


def main_guesses(draft: Draft) -> Iterator[str]:
    """The same in two lines."""
    entries = [entry for evaluation in draft.evaluations for entry in evaluation.entries]
    if len(draft.evaluations) == 1:
        yield _settings(draft.evaluations[0], with_baseline=False)
    elif entries:
        names = (f"`{evaluation.name}` ({evaluation.task})" for evaluation in draft.evaluations)
        yield f"the test sets are {listed(names, most=3)}"
    if len(entries) == 1:
        yield from _file(entries)
    elif entries:
        files = dict.fromkeys(entry.file for entry in entries)
        models = listed((f"`{entry.model}`" for entry in entries if entry.model), most=4)
        whose = f" of {models}" if models else ""
        yield f"{listed(files, most=3)} {'hold' if len(files) > 1 else 'holds'} predictions{whose}"


def omissions(draft: Draft) -> list[str]:
    return by_reason(draft.left_out | draft.skipped_logs, _MOST_LINES)


def by_reason(reasons: Mapping[str, str], most_lines: int) -> list[str]:
    groups = list(grouped(reasons, reasons.__getitem__).items())
    lines = [f"{listed(names, most=3)}: {why}" for why, names in groups[:most_lines]]
    if others := [name for _, names in groups[most_lines:] for name in names]:
        lines.append(listed(others, most=3))
    return lines


def _settings(evaluation: EvaluationDraft, with_baseline: bool = True) -> str:
    task = f"the task of `{evaluation.name}`" if evaluation.name else "the task"
    parts = [f"{task} is {evaluation.task}"]
    if evaluation.positive is not None:
        name = evaluation.class_names.get(evaluation.positive)
        named = f" ({name})" if name else ""
        parts.append(f"the positive class is `{evaluation.positive}`{named}")
    if isinstance(evaluation.threshold, str):
        parts.append(f"the threshold is {evaluation.threshold}")
    if evaluation.baseline and with_baseline:
        parts.append(f"the baseline is `{evaluation.baseline}`")
    return listed(parts)


def _file(entries: list[EntryDraft]) -> Iterator[str]:
    first = entries[0]
    parts = _truth(first) + _roles(first, {role: f"the {role}" for role in _ROLES})
    if not first.columns and not first.truth_file:
        parts = ["the true and the predicted tag last on each line"]
    split = "" if "split" in first.columns else f"{first.split or 'test'} "
    holds = f"{first.file} holds {split}predictions"
    if len(entries) == 1:
        whose = f" of `{first.model}`" if first.model else ""
        yield f"{holds}{whose}, with {listed(parts + _answers(first), most=12)}"
        return
    yield f"{holds}, with {listed(parts, most=12)}"
    for entry in entries[:_MOST_LINES]:
        yield f"`{entry.model}` has {listed(_answers(entry))}"
    if others := entries[_MOST_LINES:]:
        yield f"it also holds {listed(f'`{entry.model}`' for entry in others)}"


def _truth(entry: EntryDraft) -> list[str]:
    if not entry.truth_file:
        return _roles(entry, {"truth": "the truth"})
    if entry.traits.has_boxes or entry.sets[0].lists:
        return [f"the truth in {entry.truth_file}"]
    key = f"`{entry.columns['id']}`" if "id" in entry.columns else "position"
    return [f"the truth in {entry.truth_file} (by {key})"]


def _answers(entry: EntryDraft) -> list[str]:
    predictions = "values" if entry.traits.has_unit else "labels"
    predictions = "answers" if entry.traits.has_texts else predictions
    parts = _roles(entry, {"prediction": predictions, "score": "scores", SCORES: "scores"})
    if isinstance(entry.threshold, str):
        parts.append(f"threshold {entry.threshold}")
    return parts


def _roles(entry: EntryDraft, titles: dict[str, str]) -> list[str]:
    """Such as "scores in `y_prob`", for each of these roles that has columns."""
    parts = []
    for role, title in titles.items():
        if names := [f"`{name}`" for name in column_names(entry.columns, role)]:
            parts.append(f"{title} in {listed(names, most=3)}")
    return parts
