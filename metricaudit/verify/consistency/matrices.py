"""Metrics against the confusion counts that are printed with them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from metricaudit.claims.prose.counts import EITHER_WAY
from metricaudit.claims.statements import Claim
from metricaudit.metrics.tallies import Counts
from metricaudit.predictions.columns import Array
from metricaudit.verify.consistency.bounds import centre, like, outside
from metricaudit.verify.consistency.readings import matrix_metrics, overs_of
from metricaudit.verify.consistency.search import Over, value_of
from metricaudit.verify.consistency.sets import Conflict, Together


class _Printed(NamedTuple):
    cells: list[Claim]
    names: list[str]
    layouts: list[Array]  # with the truth in the rows, each way that the words allow


def count_conflicts(together: Together) -> Iterator[Conflict]:
    printed = _named_cells(together) or _grid(together)
    if printed is None or not together.is_exact:
        return
    every_class: list[Over] = [*range(len(printed.names))]
    for claim in matrix_metrics(together):
        values = [
            float(value_of(claim.reading.metric, over, counts))
            for counts in map(_counts, printed.layouts)
            for over in overs_of(claim, printed.names) or every_class
        ]
        if all(outside(claim, value, value) for value in values):
            nearest = min(values, key=lambda value: abs(value - centre(claim)))
            shown = like(claim, values[0] if len(printed.names) == 2 else nearest)
            arithmetic = f"the confusion counts printed with it give {shown}"
            yield Conflict([claim, *printed.cells[:4]], arithmetic)


def _counts(matrix: Array) -> Counts:
    tp, predicted, true = np.diag(matrix), matrix.sum(0), matrix.sum(1)
    return Counts(tp, predicted - tp, true - tp, matrix.sum() - predicted - true + tp)


def _named_cells(together: Together) -> _Printed | None:
    found = [
        together.of(name) or [claim for claim in together.counts(name) if not claim.reading.label]
        for name in ("tp", "fn", "fp", "tn")
    ]
    if any(
        len({(claim.reading.label, claim.number.value) for claim in counts}) != 1
        for counts in found
    ):
        return None
    cells = [counts[0] for counts in found]
    matrix = np.array([float(cell.number.value) for cell in cells]).reshape(2, 2)
    return _Printed(cells, ["positive", "negative"], [matrix])


def _grid(together: Together) -> _Printed | None:
    cells = together.counts("confusion")
    names = list(dict.fromkeys(_side(cell, "true") for cell in cells))
    if len(cells) != len(names) ** 2 or len({cell.group for cell in cells}) != 1:
        return None
    matrix = np.zeros((len(names), len(names)))
    for cell in cells:
        place = names.index(_side(cell, "true")), names.index(_side(cell, "predicted"))
        matrix[place] = int(cell.number.value)
    is_in_percent = any(np.allclose(matrix.sum(axis), 100, atol=1) for axis in (0, 1))
    if is_in_percent:
        return None
    return _Printed(cells, names, [matrix, matrix.T] if EITHER_WAY in cells[0].cues else [matrix])


def _side(cell: Claim, side: str) -> str:
    return str(cell.reading.param(side)).lower()
