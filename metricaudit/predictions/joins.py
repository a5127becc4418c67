"""Line up predictions with a truth that is in another file."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from metricaudit.core.phrasing import listed, plural, shortened
from metricaudit.predictions.columns import Array, Labels
from metricaudit.predictions.rows import ABSENT, Rows


def join_by_position(predicted: Rows, truth: Rows) -> tuple[Rows, Rows]:
    if len(predicted) == len(truth):
        return predicted, truth
    longer, help = max(predicted, truth, key=len), "Save one prediction per example"
    if longer.tables[0].is_bare and abs(len(predicted) - len(truth)) == 1:
        help = "If the longer file starts with a header such as `0`, give that a name. " + help
    raise longer.error(
        min(len(predicted), len(truth)),
        f"{predicted.name} has {plural(len(predicted), 'row')}, "
        f"but {truth.name} has {len(truth):,}",
        f"{help}, or name an `id` column to join on.",
    )


def join_by_id(
    predicted: Rows, truth: Rows, columns: Sequence[str], allow_missing: bool
) -> tuple[Rows, Rows]:
    own, theirs = predicted.keys(columns), truth.keys(columns)
    rows = np.arange(len(theirs))
    row_of = np.full(len(theirs.names) + 1, ABSENT)  # the last is for an id that the truth lacks
    row_of[theirs.codes[::-1]] = rows[::-1]
    if (repeated := row_of[theirs.codes] != rows).any():
        if len(own) == len(theirs) and np.array_equal(own.codes_in(theirs), theirs.codes):
            return predicted, truth  # the same ids in the same order leave no doubt
        message = f"id `{_first(theirs, repeated)}` stands twice in the truth"
        truth.refuse(repeated, message, "Keep one row per id, or add a second `id` column.")

    matches = row_of[own.codes_in(theirs)]
    if (unknown := matches == ABSENT).any():
        examples = listed(shortened(theirs.at(row)) for row in rows[:3].tolist())
        predicted.refuse(
            unknown,
            f"id `{_first(own, unknown)}` is not in {truth.name}",
            f"Ids must be written alike in both files. There they are like {examples}.",
        )
    unanswered = np.ones(len(theirs), bool)
    unanswered[matches] = False
    if not unanswered.any():
        return predicted, truth.take(matches)
    if not allow_missing:
        truth.refuse(
            unanswered,
            f"id `{_first(theirs, unanswered)}` has no prediction in {predicted.name}",
            "Predict it, or set `missing: wrong` or `missing: drop` in the entry.",
        )
    extra = np.flatnonzero(unanswered)
    padded = np.concatenate([np.arange(len(own)), np.full(len(extra), ABSENT)])
    return predicted.take(padded), truth.take(np.concatenate([matches, extra]))


def _first(ids: Labels, chosen: Array) -> str:
    return shortened(ids.at(int(np.argmax(chosen))), 80)
