"""Sort entries into data sets, and name each model after what tells it from the others."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

import numpy as np

from metricaudit.core.grouping import grouped
from metricaudit.discover.draft import Draft, EntryDraft, EvaluationDraft
from metricaudit.discover.names import Words, folded, model_in, without
from metricaudit.predictions.columns import Array
from metricaudit.predictions.roles import column_names
from metricaudit.predictions.sets import UNNAMED_MODEL

Group = list[EntryDraft]

_HEADLINE_SPLITS = ("test", "cv", "validation", "train")


def evaluations_of(entries: Group, draft: Draft) -> list[EvaluationDraft]:
    if all(entry.split == "train" and not entry.is_given for entry in entries):
        for entry in entries:
            draft.left_out[entry.file] = "by its name it is about training data"
        return []
    by_task = grouped(entries, lambda entry: (entry.task, entry.detection.get("iou_type")))
    groups = [group for of_task in by_task.values() for group in _data_sets(of_task)]
    evaluations: list[EvaluationDraft] = []
    for group, words in zip(groups, _distinguishing_words(groups), strict=True):
        name = " ".join(words) or group[0].task
        if any(evaluation.name == name for evaluation in evaluations):
            name = f"{name} {len(evaluations) + 1}"
        _name_models(group, words)
        kept = _without_repeats(group, draft)
        evaluations.append(EvaluationDraft(group[0].task, kept, name if len(groups) > 1 else None))
    return evaluations


def headline_split(entries: Group) -> str:
    held = {data.split for entry in entries for data in entry.sets}
    return next(split for split in _HEADLINE_SPLITS if split in held)


def _data_sets(entries: Group) -> list[Group]:
    """Entries on the same examples, each with the entries for its other splits."""
    split = headline_split(entries)
    headline = [entry for entry in entries if any(data.split == split for data in entry.sets)]
    test_sets = list(grouped(headline, lambda entry: entry.test_set).values())
    # Other examples under the same name are one data set that was split again.
    by_name: dict[Hashable, Group] = {}
    for group, words in zip(test_sets, _distinguishing_words(test_sets), strict=True):
        by_name.setdefault((folded(words), len(group[0].sets[0].classes)), []).extend(group)
    groups = list(by_name.values())
    for entry in entries:
        if entry not in headline:
            _most_alike(groups, entry).append(entry)
    return groups


def _most_alike(groups: Sequence[Group], entry: EntryDraft) -> Group:
    words = folded(_data_words(entry))
    return max(groups, key=lambda group: len(folded(_shared_words(group)) & words))


def _data_words(entry: EntryDraft) -> Words:
    return (*entry.path_words, *entry.truth_words)


def _model_words(entry: EntryDraft) -> frozenset[str]:
    return folded((*entry.path_words, *entry.column_words))


def _shared_words(group: Group) -> Words:
    shared = frozenset.intersection(*(folded(_data_words(entry)) for entry in group))
    return tuple(word for word in dict.fromkeys(_data_words(group[0])) if word.casefold() in shared)


def _distinguishing_words(groups: Sequence[Group]) -> list[Words]:
    """Per group, the words that all its files have and not every group has. Models do not count."""
    shared = list(map(_shared_words, groups))
    common = frozenset.intersection(*map(folded, shared))
    return [without(words, (*common, *model_in(words))) for words in shared]


def _name_models(entries: Group, data_set: Words) -> None:
    common = frozenset.intersection(*(folded(entry.path_words) for entry in entries))
    is_one_model = len(set(map(_model_words, entries))) == 1
    for entry in entries:
        if "model" not in entry.columns:
            is_alone = is_one_model and sum(other.split == entry.split for other in entries) == 1
            entry.model = _model_name(entry, (*common, *data_set), is_alone)
    if any(entry.model for entry in entries):
        for entry in entries:
            entry.model = entry.model or UNNAMED_MODEL


def _model_name(entry: EntryDraft, common: Words, is_alone: bool) -> str | None:
    """A model with no rival is named only if it is of a well-known kind."""
    path_words = without(entry.path_words, common)
    words = (*path_words, *without(entry.column_words, path_words))
    known = model_in(words) or model_in(entry.path_words)
    if is_alone:
        words = known
    elif not model_in(words) and not entry.column_words:
        words = (*known, *words)
    name = " ".join(words)
    if not name:
        return "baseline" if entry.is_baseline else None
    # A bare number would be found all over a report.
    return name if any(map(str.isalpha, name)) else entry.file


def _without_repeats(entries: Group, draft: Draft) -> Group:
    """One entry per model and split. Copies go, and different files get different names."""
    kept: Group = []
    for entry in sorted(entries, key=lambda entry: (entry.sets[0].score is None, not entry.split)):
        rival = next((other for other in kept if _covers(other) & _covers(entry)), None)
        if rival is None:
            kept.append(entry)
        elif _absorbs(rival, entry):
            continue
        elif "model" in entry.columns:
            draft.left_out[entry.file] = f"{rival.file} holds predictions of the same models"
        else:
            entry.model, entry.rival = name_by_place(entry, entries), rival
            entry.doubts.append(f"which model is `{entry.model}`? Give it the report's name")
            kept.append(entry)
    return [entry for entry in entries if entry in kept]


def name_by_place(entry: EntryDraft, entries: Group) -> str:
    """A name that no report uses and no other entry has."""
    if sum(other.file == entry.file for other in entries) == 1:
        return entry.file
    answers = column_names(entry.columns, "prediction", "score")
    return " ".join(filter(None, (entry.file, entry.sheet, *answers[:1])))


def _covers(entry: EntryDraft) -> set[tuple[str, str]]:
    """Each model and split that an entry has predictions for."""
    return {((entry.model or data.model).casefold(), data.split) for data in entry.sets}


def _absorbs(kept: EntryDraft, other: EntryDraft) -> bool:
    """Whether another file adds nothing: it is a copy, or the labels for these scores."""
    first, second = kept.sets[0], other.sets[0]
    if first.lists and second.lists:
        return first.lists.equals(second.lists)
    if kept.traits.has_boxes or not np.array_equal(first.truth, second.truth):
        return False
    if first.prediction is None and second.prediction is not None and second.score is None:
        kept.sets = [first.but(prediction=second.prediction), *kept.sets[1:]]
        return True
    return _repeats(second.prediction, first.prediction) and _repeats(second.score, first.score)


def _repeats(values: Array | None, kept: Array | None) -> bool:
    if values is None:
        return True
    is_same = np.array_equal if values.dtype == object else np.allclose
    return kept is not None and kept.shape == values.shape and bool(is_same(kept, values))
