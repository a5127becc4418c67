"""Sort entries into data sets, and name each model after what tells it from the others."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

import numpy as np

from metricaudit.discover.draft import Draft, EntryDraft, EvaluationDraft
from metricaudit.discover.names import Words, folded, model_in, without
from metricaudit.predictions.roles import column_names
from metricaudit.predictions.sets import UNNAMED_MODEL

_HEADLINE_SPLITS = ("test", "cv", "validation", "train")


def evaluations_of(entries: Sequence[EntryDraft], draft: Draft) -> list[EvaluationDraft]:
    if not any(entry.split != "train" or entry.is_given for entry in entries):
        draft.left_out |= {own.file: "by its name it is about training data" for own in entries}
        return []
    kinds: dict[Hashable, list[EntryDraft]] = {}
    for entry in entries:
        kinds.setdefault((entry.task, entry.detection.get("iou_type")), []).append(entry)
    groups = [group for own in kinds.values() for group in _data_sets(own)]
    evaluations: list[EvaluationDraft] = []
    for group, words in zip(groups, _distinguishing(groups), strict=True):
        name = " ".join(words) or group[0].task
        if any(own.name == name for own in evaluations):
            name = f"{name} {len(evaluations) + 1}"
        _name_models(group, words if groups[1:] else ())
        kept = _without_repeats(group, draft)
        evaluations.append(EvaluationDraft(group[0].task, kept, name if groups[1:] else None))
    return evaluations


def headline_split(entries: Sequence[EntryDraft]) -> str:
    held = {data.split for entry in entries for data in entry.sets}
    return next(split for split in _HEADLINE_SPLITS if split in held)


def _data_sets(entries: list[EntryDraft]) -> list[list[EntryDraft]]:
    """Entries on the same examples, each with the entries for its other splits."""
    split = headline_split(entries)
    by_examples: dict[Hashable, list[EntryDraft]] = {}
    for entry in entries:
        if any(data.split == split for data in entry.sets):
            by_examples.setdefault(entry.test_set, []).append(entry)
    # Other examples under the same name are one data set that was split again.
    named: dict[Hashable, list[EntryDraft]] = {}
    found = list(by_examples.values())
    for group, words in zip(found, _distinguishing(found), strict=True):
        named.setdefault((folded(words), len(group[0].sets[0].classes)), []).extend(group)
    groups = list(named.values())
    for entry in entries:
        if not any(entry in group for group in groups):
            max(groups, key=lambda group: len(folded(_shared(group)) & _all_words(entry))).append(
                entry
            )
    return groups


def _all_words(entry: EntryDraft) -> frozenset[str]:
    return folded((*entry.path_words, *entry.truth_words))


def _shared(group: Sequence[EntryDraft]) -> Words:
    words = dict.fromkeys((*group[0].path_words, *group[0].truth_words))
    return tuple(word for word in words if all(word.casefold() in _all_words(e) for e in group))


def _distinguishing(groups: Sequence[Sequence[EntryDraft]]) -> list[Words]:
    """Per group, the words that all its files have and not every group has. Models do not count."""
    shared = [_shared(group) for group in groups]
    common = frozenset.intersection(*map(folded, shared))
    return [without(words, (*common, *model_in(words))) for words in shared]


def _name_models(entries: Sequence[EntryDraft], data_set: Words) -> None:
    common = frozenset.intersection(*(folded(entry.path_words) for entry in entries))
    for entry in entries:
        if "model" in entry.columns:
            continue
        own_path = without(entry.path_words, (*common, *data_set))
        words = (*own_path, *without(entry.column_words, own_path))
        known = model_in(words) or model_in(entry.path_words)
        is_alone = all(own is entry or own.split != entry.split for own in entries)
        if is_alone and not any(_model_words(own) != _model_words(entry) for own in entries):
            words = known
        elif known and not model_in(words) and not entry.column_words:
            words = (*known, *words)
        if words and not any(character.isalpha() for character in "".join(words)):
            words = (entry.file,)  # a bare number would be found all over a report
        entry.model = " ".join(words) or ("baseline" if entry.is_baseline else None)
    if any(entry.model for entry in entries):
        for entry in entries:
            entry.model = entry.model or UNNAMED_MODEL


def _model_words(entry: EntryDraft) -> frozenset[str]:
    return folded((*entry.path_words, *entry.column_words))


def _without_repeats(entries: Sequence[EntryDraft], draft: Draft) -> list[EntryDraft]:
    """One entry per model and split. Copies go, and different files get different names."""
    kept: list[EntryDraft] = []
    for entry in sorted(entries, key=lambda own: own.sets[0].score is None):
        rival = next((own for own in kept if _keys(own) & _keys(entry)), None)
        if rival is None:
            kept.append(entry)
        elif _absorbs(rival, entry):
            continue
        elif "model" in entry.columns:
            draft.left_out[entry.file] = f"{rival.file} holds predictions of the same models"
        else:
            answers = column_names(entry.columns, "prediction", "score")
            entry.model = answers[0] if answers and entry.file == rival.file else entry.file
            entry.doubts.append(f"which model is `{entry.model}`? Give it the report's name")
            kept.append(entry)
    return [entry for entry in entries if entry in kept]


def _keys(entry: EntryDraft) -> set[tuple[str, str]]:
    return {((entry.model or data.model).casefold(), data.split) for data in entry.sets}


def _absorbs(kept: EntryDraft, other: EntryDraft) -> bool:
    """Whether another file adds nothing: it is a copy, or the labels for these scores."""
    own, theirs = kept.sets[0], other.sets[0]
    if own.task == "detection" or not np.array_equal(own.truth, theirs.truth):
        return False
    if own.prediction is None and theirs.prediction is not None and theirs.score is None:
        kept.sets = [own.but(prediction=theirs.prediction), *kept.sets[1:]]
        return True
    pairs = ((own.prediction, theirs.prediction), (own.score, theirs.score))
    return all(
        second is None
        or (first is not None and first.shape == second.shape and np.allclose(first, second))
        for first, second in pairs
    )
