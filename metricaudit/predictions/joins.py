"""Line up predictions with a truth that is in another file."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from metricaudit.core.phrasing import listed, plural, shortened
from metricaudit.predictions.columns import Array, Labels
from metricaudit.predictions.rows import ABSENT, Rows
from metricaudit.predictions.sets import Notify


def join_by_position(predicted: Rows, truth: Rows, notify: Notify) -> tuple[Rows, Rows]:
    longer, shorter = sorted((predicted, truth), key=len, reverse=True)
    if len(longer) == len(shorter):
        if _may_have_header(predicted) and _may_have_header(truth):
            notify("took the `0` that both files start with for a row; if it is a header, name it")
        return predicted, truth
    if len(longer) == len(shorter) + 1 and _may_have_header(longer):
        notify(f"took the `0` that {longer.name} starts with for the header that pandas writes")
        rest = longer.take(np.arange(1, len(longer)))
        return (rest, truth) if longer is predicted else (predicted, rest)
    raise longer.error(
        len(shorter),
        f"{predicted.name} has {plural(len(predicted), 'row')}, "
        f"but {truth.name} has {len(truth):,}",
        "Save one prediction per example, or name an `id` column to join on.",
    )


def _may_have_header(rows: Rows) -> bool:
    """pandas heads an unnamed column `0`, which looks like a row above whole numbers."""
    table, *others = rows.tables
    is_one_column = table.is_bare and len(table.header) == 1 and not others
    is_csv = is_one_column and table.source.suffix == ".csv" and rows.selection is None
    return is_csv and table.source.head(2) in (b"0\n", b"0\r")


def join_by_id(
    predicted: Rows, truth: Rows, columns: Sequence[str], allow_missing: bool
) -> tuple[Rows, Rows]:
    predicted_ids, true_ids = predicted.keys(columns), truth.keys(columns)
    rows = np.arange(len(true_ids))
    row_of = np.full(len(true_ids.names) + 1, ABSENT)  # the last is for an id that the truth lacks
    row_of[true_ids.codes[::-1]] = rows[::-1]
    repeated = row_of[true_ids.codes] != rows
    if repeated.any():
        if np.array_equal(predicted_ids.codes_in(true_ids), true_ids.codes):
            return predicted, truth  # the same ids in the same order leave no doubt
        message = f"id `{_first(true_ids, repeated)}` stands twice in the truth"
        truth.refuse(repeated, message, "Keep one row per id, or add a second `id` column.")

    matches = row_of[predicted_ids.codes_in(true_ids)]
    unknown = matches == ABSENT
    if unknown.any():
        examples = listed(shortened(true_ids.at(row)) for row in rows[:3].tolist())
        predicted.refuse(
            unknown,
            f"id `{_first(predicted_ids, unknown)}` is not in {truth.name}",
            f"Ids must be written alike in both files. There they are like {examples}.",
        )
    return _with_unanswered(predicted, truth, true_ids, matches, allow_missing)


def _with_unanswered(
    predicted: Rows, truth: Rows, true_ids: Labels, matches: Array, allow_missing: bool
) -> tuple[Rows, Rows]:
    """The matched rows, and after them each example with no prediction, as a blank."""
    unanswered = np.ones(len(true_ids), bool)
    unanswered[matches] = False
    if not unanswered.any():
        return predicted, truth.take(matches)
    if not allow_missing:
        truth.refuse(
            unanswered,
            f"id `{_first(true_ids, unanswered)}` has no prediction in {predicted.name}",
            "Predict it, or set `missing: wrong` or `missing: drop` in the entry.",
        )
    extra = np.flatnonzero(unanswered)
    padded = np.concatenate([np.arange(len(matches)), np.full(len(extra), ABSENT)])
    return predicted.take(padded), truth.take(np.concatenate([matches, extra]))


def _first(ids: Labels, chosen: Array) -> str:
    return shortened(ids.at(int(np.argmax(chosen))), 80)
