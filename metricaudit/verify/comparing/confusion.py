"""The verdicts on the cells of a confusion matrix, which is bound as a whole."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from metricaudit.claims import doubts
from metricaudit.claims.doubts import SURE, Doubt, Grade, gravest
from metricaudit.claims.prose.counts import EITHER_WAY
from metricaudit.claims.statements import Claim
from metricaudit.evidence.interface import Cause, Evidence
from metricaudit.metrics.tallies import NoValue
from metricaudit.predictions.columns import Array
from metricaudit.verify.binding.candidates import Candidate, Standing, candidates
from metricaudit.verify.binding.overview import Overview
from metricaudit.verify.binding.variants import class_named
from metricaudit.verify.comparing.counts import match_count
from metricaudit.verify.comparing.judging import Outcome, Trial, judge, unchecked
from metricaudit.verify.verdicts import Verdict

_TRANSPOSED = "the count with truth and prediction exchanged"


class _Layout(NamedTuple):
    candidate: Candidate
    counts: Array  # in the order of the cells
    classes: list[tuple[str, str]]  # the true and the predicted one of each cell
    is_allowed: bool  # by what the report says of its axes


def verify_matrix(
    cells: Sequence[Claim], evaluations: Sequence[Evidence], report: Overview
) -> list[Verdict]:
    """It is bound to the model and the layout that most of its cells agree with."""
    options = candidates(cells[0], evaluations, report)
    words = report.doubt_of(cells[0])
    stated = np.array([float(cell.number.value) for cell in cells])
    layouts: list[_Layout] = []
    lacks = []
    for candidate in options:
        try:
            layouts += _layouts(cells, stated, candidate)
        except NoValue as why:
            if candidate.standing == Standing.MEANT:
                lacks.append(str(why))
    fitting = any(np.array_equal(layout.counts, stated) for layout in layouts)
    if not layouts or words.grade == Grade.FOREIGN:
        doubt = doubts.NOT_HELD.about(lacks[0] if lacks else "there are no predictions")
        return [unchecked(cell, options, gravest(words, doubt)) for cell in cells]
    allowed = (layout for layout in layouts if layout.is_allowed)
    best = min(
        allowed,
        key=lambda layout: ((layout.counts != stated).sum(), abs(layout.counts - stated).sum()),
    )
    doubt = gravest(words, _doubt(stated, best.counts), *map(doubts.MAYBE_NOT_HELD.about, lacks))
    verdicts = [_cell_verdict(cell, best, index, doubt) for index, cell in enumerate(cells)]
    return [
        _as_transposed(verdict) if fitting and verdict.differs else verdict for verdict in verdicts
    ]


def _as_transposed(verdict: Verdict) -> Verdict:
    cause = Cause("swapped-arguments", _TRANSPOSED, float(verdict.claim.number.value))
    return replace(verdict, causes=(cause,))


def _cell_verdict(cell: Claim, layout: _Layout, index: int, doubt: Doubt) -> Verdict:
    count, (true, predicted) = int(layout.counts[index]), layout.classes[index]
    reading = layout.candidate.reading.with_params(true=true, predicted=predicted)
    candidate = replace(layout.candidate, reading=reading, standing=Standing.MEANT)
    outcome = Outcome(candidate, count, match=match_count(cell, count))
    return judge(Trial(cell, doubt, [candidate], [outcome]))


def _doubt(stated: Array, counts: Array) -> Doubt:
    if abs(stated.sum() - counts.sum()) <= 0.1 * counts.sum() or (stated == counts).mean() > 0.5:
        return SURE
    classes = len(stated) ** 0.5
    is_in_percent = any(abs(stated.sum() - total) <= classes for total in (100, 100 * classes))
    return doubts.OTHER_UNIT if is_in_percent else doubts.OTHER_ROWS


def _layouts(cells: Sequence[Claim], stated: Array, candidate: Candidate) -> Iterator[_Layout]:
    evidence = candidate.evidence
    reading = candidate.reading.with_params(true=None, predicted=None)
    matrices = evidence.matrices(reading)
    names = list(dict.fromkeys(str(cell.reading.param("true")) for cell in cells))
    places = {name.lower(): place for place, name in enumerate(names)}
    rows, columns = (
        np.array([places[str(cell.reading.param(side)).lower()] for cell in cells])
        for side in ("true", "predicted")
    )
    printed = np.zeros((len(names), len(names)))
    printed[rows, columns] = stated
    bound = [class_named(name, evidence)[0] for name in names]
    for matrix, classes, used in matrices:
        if all(label in classes and doubt == SURE for label, doubt in bound):
            orders = [np.array([classes.index(label) for label, _ in bound])]
        elif len(used) == len(names):
            orders = [used[order] for order in _orders(printed, matrix[np.ix_(used, used)])]
        else:
            raise NoValue(f"the predictions have {len(used)} classes, and the matrix {len(names)}")
        for order in orders:
            for true, predicted in ((rows, columns), (columns, rows)):
                pairs = zip(order[true], order[predicted], strict=True)
                yield _Layout(
                    candidate,
                    matrix[order[true], order[predicted]],
                    [(classes[row], classes[column]) for row, column in pairs],
                    true is rows or EITHER_WAY in cells[0].cues,
                )


def _orders(printed: Array, matrix: Array) -> list[Array]:
    """Classes that we cannot name stand in our order, its reverse, or wherever their counts do."""
    ours = np.arange(len(matrix))
    ranked = [
        np.lexsort((cells.sum(0) + cells.sum(1), np.diag(cells))) for cells in (printed, matrix)
    ]
    return [ours, ours[::-1], ranked[1][np.argsort(ranked[0])]]
