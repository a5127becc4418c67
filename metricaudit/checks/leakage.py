"""Rules on whether the test rows are really apart from the training rows."""

from __future__ import annotations

import math
import warnings
from collections import Counter
from collections.abc import Iterator

import numpy as np

from metricaudit.checks.case import Case
from metricaudit.checks.findings import DoesNotApply, Finding, NotChecked
from metricaudit.core.location import Location
from metricaudit.core.phrasing import listed, plural
from metricaudit.metrics.registry import SINGLE_LABEL
from metricaudit.predictions.columns import Array, CellError, Labels, as_numbers
from metricaudit.predictions.load import TrainingRows
from metricaudit.predictions.sets import PredictionSet

_BEYOND_CHANCE = 4  # standard errors


def _training(case: Case) -> TrainingRows:
    results = case.predictions()
    if results.headline.split in ("train", "cv"):
        raise DoesNotApply(f"the results come from the {results.headline.split} split")
    if results.training:
        return results.training
    for data in results.sets:
        if (data.split, data.model, data.run) == (
            "train",
            results.headline.model,
            case.headline().data.run,
        ):
            truth = (
                Labels(data.truth, data.classes)
                if data.task in SINGLE_LABEL and data.count is None
                else None
            )
            return TrainingRows(data.path, truth, data.ids, data.group, data.time)
    raise NotChecked("the manifest names no training rows under `split.train`")


def split_overlap(case: Case) -> Iterator[Finding]:
    train, test = _training(case), case.headline().data
    pairs = {"id": (train.ids, test.ids), "group": (train.group, test.group)}
    known = {
        noun: (own.present(), other.present())
        for noun, (own, other) in pairs.items()
        if own is not None and other is not None
    }
    if (
        "id" in known
        and all(map(_are_row_numbers, known["id"]))
        and min(map(int, known["id"][1])) <= 1 >= min(map(int, known["id"][0]))
    ):
        del known["id"]
        if not known:
            raise NotChecked("the ids are row numbers that restart in each file")
    if not known:
        raise NotChecked("the training and test rows do not both have an `id` or `group` column")
    for noun, (trained, tested) in known.items():
        seen = set(trained)
        if shared := [name for name in tested if name in seen]:
            message = (
                f"{len(shared):,} of {plural(len(tested), f'test {noun}')} "
                f"{'is' if len(shared) == 1 else 'are'} also in {train.path}: "
                f"{listed(shared, most=4)}"
            )
            yield Finding(
                message,
                case.where("split"),
                f"Split so that each {noun} is on one side, then train and score again.",
            )
            return


def _are_row_numbers(names: list[str]) -> bool:
    if not all(name.isascii() and name.isdigit() and len(name) < 12 for name in names):
        return False
    numbers = list(map(int, names))
    return max(numbers) - min(numbers) + 1 == len(numbers)


def duplicate_examples(case: Case) -> Iterator[Finding]:
    results = case.predictions()
    sets = [
        data
        for data in results.sets
        if data.split == results.headline.split and data.ids is not None and data.count is None
    ]
    if not sets:
        raise NotChecked("the predictions have no `id` column")
    for data in {data.path: data for data in reversed(sets)}.values():
        if len(repeats := _repeated_rows(data)):
            assert data.ids is not None
            names = list(dict.fromkeys(data.ids.at(row) for row in repeats[:50].tolist()))
            place = data.place(int(repeats[0])) if repeats[0] < 1_000_000 else Location(data.path)
            message = (
                f"{plural(len(repeats), 'row')} of {data.rows:,} "
                f"repeat{'s' * (len(repeats) == 1)} an earlier id: {listed(names[:4])}"
            )
            yield Finding(
                message,
                place,
                "Remove the repeats. If rows share an id by design, declare it as `group`.",
                cause="ids",
            )


def _repeated_rows(data: PredictionSet) -> Array:
    assert data.ids is not None
    keys = data.ids.codes.astype(np.int64)
    # An item comes up once per query, and once per round of repeated cross-validation.
    for within in (data.query, data.fold):
        keys = keys if within is None else keys * len(within.names) + within.codes
    if data.query is None and data.fold is None and np.bincount(keys).max() == 1:
        return keys[:0]
    is_repeat = np.ones(len(keys), bool)
    is_repeat[np.unique(keys, return_index=True)[1]] = False
    return np.flatnonzero(is_repeat)


def time_leak(case: Case) -> Iterator[Finding]:
    if case.declared().split.method != "time":
        raise DoesNotApply("the split is not by time")
    train, test = _training(case), case.headline().data
    if train.time is None or test.time is None:
        raise NotChecked("the training and test rows do not both have a `time` column")
    trained, tested = train.time.present(), test.time.present()
    orders = _orders([*trained, *tested])
    if not orders:
        raise NotChecked("the times are neither numbers nor dates")
    if all(order[: len(trained)].max() > order[len(trained) :].min() for order in orders):
        last, first = (
            trained[orders[0][: len(trained)].argmax()],
            tested[orders[0][len(trained) :].argmin()],
        )
        message = f"the training rows run to {last}, but the test rows start at {first}"
        yield Finding(
            message, case.where("split"), "Cut at one point in time, then train and score again."
        )


def _orders(texts: list[str]) -> list[Array]:
    """The times as numbers, once for each way to read them: 03/04 may be March or April."""
    try:
        return [as_numbers(Labels(np.arange(len(texts)), texts))]
    except CellError:
        import pandas as pd
    orders = []
    for options in ({"format": "ISO8601"}, {"dayfirst": False}, {"dayfirst": True}):
        with warnings.catch_warnings(action="ignore"):
            dates = pd.to_datetime(pd.Series(texts), errors="coerce", utc=True, **options)
        if not dates.isna().any():
            orders.append(np.asarray(dates.astype("int64")))
            if "format" in options:
                break
    return orders


def resampled_test_set(case: Case) -> Iterator[Finding]:
    case.require_task(*SINGLE_LABEL)
    split, results, scored = case.declared().split, case.predictions(), case.headline()
    if split.method is None:
        raise NotChecked("the manifest has no `split.method`")
    if split.method not in ("random", "stratified"):
        raise DoesNotApply(f"the split's method is {split.method}")
    if split.prevalence is not None and results.positive:
        expected, among, source = (
            {results.positive: split.prevalence},
            math.inf,
            "the declared prevalence",
        )
    else:
        truth = _training(case).truth
        if truth is None:
            raise NotChecked("the training rows have no truth column")
        counts: Counter[str | None] = Counter()
        for name, count in zip(
            truth.names, np.bincount(truth.codes, minlength=len(truth.names)).tolist(), strict=True
        ):
            counts[results.class_label(name)] += count
        if counts[None]:
            raise NotChecked("the training rows have other labels than the test rows")
        expected, among, source = (
            {str(label): count / len(truth) for label, count in counts.items() if label},
            len(truth),
            "the training rows",
        )
    size = scored.data.size
    for label, share in sorted(expected.items(), key=lambda pair: pair[1]):
        seen = float(scored.support[scored.position(label)]) / size
        middle = (seen + share) / 2
        is_sure = abs(seen - share) > _BEYOND_CHANCE * math.sqrt(
            middle * (1 - middle) * (1 / size + 1 / among)
        )
        if is_sure and max(seen, share) > case.options["ratio"] * min(seen, share):
            message = (
                f"'{results.class_name(label)}' is {seen:.1%} of the test set, against "
                f"{share:.1%} in {source}"
            )
            help = (
                "Split first, and resample only the training rows. If that is what you did, "
                "declare `split.prevalence`."
            )
            yield Finding(message, case.where("split"), help)
            return


RULES = (split_overlap, duplicate_examples, time_leak, resampled_test_set)
