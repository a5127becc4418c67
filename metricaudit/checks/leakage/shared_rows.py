"""Whether each example appears once, and on one side of the split."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from metricaudit.checks.case import Case
from metricaudit.checks.findings import DoesNotApply, Finding, NotChecked
from metricaudit.core.location import Location
from metricaudit.core.phrasing import listed, plural
from metricaudit.predictions.columns import Array, Labels
from metricaudit.predictions.load import TrainingRows
from metricaudit.predictions.sets import PredictionSet

_MOST_NAMED = 4
_FURTHEST_PLACED_ROW = 1_000_000  # finding a row's line means reading the file up to it


def training_rows(case: Case) -> TrainingRows:
    results = case.predictions()
    if results.headline.split == "train":
        raise DoesNotApply("the results come from the train split")
    if results.headline.split == "cv":
        raise NotChecked("the results are cross-validated, so each fold has its own training rows")
    if results.training:
        return results.training
    for data in results.sets:
        if (data.split, data.run) == ("train", case.headline().data.run):
            has_classes = data.traits.is_single_label and data.count is None
            truth = Labels(data.truth, data.classes) if has_classes else None
            return TrainingRows(data.path, truth, data.ids, data.group, data.time)
    if case.evaluation is None:
        raise NotChecked("the training rows are not known")
    raise NotChecked("the manifest names no training rows under `split.train`")


def split_overlap(case: Case) -> Iterator[Finding]:
    test = case.headline().data
    if test.split == "cv" and test.group is not None and test.fold is not None:
        yield from _groups_across_folds(case, test, test.group, test.fold)
        return
    train = training_rows(case)
    pairs = {"id": (train.ids, test.ids), "group": (train.group, test.group)}
    known = {
        noun: (trained.present(), tested.present())
        for noun, (trained, tested) in pairs.items()
        if trained is not None and tested is not None
    }
    if not known:
        raise NotChecked("the training and test rows do not both have an `id` or `group` column")
    if "id" in known and all(map(_are_row_numbers, known["id"])):
        del known["id"]
        if not known:
            raise NotChecked("the ids are row numbers that restart in each file")
    for noun, (trained, tested) in known.items():
        seen = set(trained) - {""}
        if shared := [name for name in tested if name in seen]:
            yield _overlap(case, noun, shared, f"{len(tested):,} test", f"also in {train.path}")
            return


def _groups_across_folds(
    case: Case, data: PredictionSet, group: Labels, fold: Labels
) -> Iterator[Finding]:
    pairs = np.unique(group.codes.astype(np.int64) * len(fold.names) + fold.codes)
    folds_of = np.bincount(pairs // len(fold.names))
    has_rounds = data.ids is None or np.bincount(data.ids.codes).max() > 1
    # In repeated cross-validation, each group is rightly in one fold of every round.
    allowed = folds_of[folds_of > 0].min() if has_rounds else 1
    if shared := [group.names[code] for code in np.flatnonzero(folds_of > allowed).tolist()]:
        yield _overlap(case, "group", shared, f"{np.count_nonzero(folds_of):,}", "in several folds")


def _overlap(case: Case, noun: str, shared: list[str], among: str, where: str) -> Finding:
    message = (
        f"{len(shared):,} of {among} {noun}s {'is' if len(shared) == 1 else 'are'} {where}: "
        f"{listed(shared, most=_MOST_NAMED)}"
    )
    help = f"Split so that each {noun} is on one side, then train and score again."
    return Finding(message, case.where("split"), help)


def _are_row_numbers(names: list[str]) -> bool:
    """Whether the names count the rows, from 0 or 1."""
    if not all(name.isascii() and name.isdigit() and len(name) < 12 for name in names):
        return False
    numbers = list(map(int, names))
    return min(numbers) <= 1 and max(numbers) - min(numbers) + 1 == len(numbers)


def duplicate_examples(case: Case) -> Iterator[Finding]:
    results = case.predictions()
    # Models in one file share their ids.
    sets = {
        id(data.ids): (data, data.ids)
        for data in results.sets
        if data.split == results.headline.split and data.ids is not None and data.count is None
    }
    if not sets:
        raise NotChecked("the predictions have no `id` column")
    for data, ids in sets.values():
        repeats = _repeated_rows(data, ids)
        if len(repeats):
            names = listed(map(ids.at, repeats[:1000].tolist()), most=_MOST_NAMED)
            message = (
                f"{plural(len(repeats), 'row')} of {data.rows:,} "
                f"{'repeats' if len(repeats) == 1 else 'repeat'} an earlier id: {names}"
            )
            row = int(repeats[0])
            place = data.place(row) if row < _FURTHEST_PLACED_ROW else Location(data.path)
            help = "Remove the repeats."
            if case.evaluation:
                help += " If rows share an id by design, declare it as `group`."
            yield Finding(message, place, help, cause=results)


def _repeated_rows(data: PredictionSet, ids: Labels) -> Array:
    keys = ids.codes
    if np.bincount(keys).max() == 1:
        return keys[:0]
    # An item comes up once per query, and once per round of repeated cross-validation.
    for within in (data.query, data.fold):
        if within is not None:
            keys = keys.astype(np.int64) * len(within.names) + within.codes
    is_repeat = np.ones(len(keys), bool)
    is_repeat[np.unique(keys, return_index=True)[1]] = False
    return np.flatnonzero(is_repeat)
