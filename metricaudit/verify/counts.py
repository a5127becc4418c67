"""The verdict on a stated size, support, class share or confusion cell."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from metricaudit.claims.counts import EITHER_WAY
from metricaudit.claims.statements import Claim, Doubt, Grade
from metricaudit.core.reading import Reading
from metricaudit.metrics.registry import SINGLE_LABEL
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import NoValue
from metricaudit.predictions.columns import Array
from metricaudit.verify.binding import Candidate, candidates, class_named
from metricaudit.verify.judging import Outcome, judge
from metricaudit.verify.matching import Match, match
from metricaudit.verify.verdicts import Cause, Verdict

_CELLS = ("tp", "fp", "fn", "tn")
_OTHER_ROWS = Doubt(Grade.LOOSE, "the matrix seems to count other rows")


def verify_count(claim: Claim, evaluations: Sequence[Results]) -> Verdict:
    return judge(claim, _candidates(claim, evaluations), partial(_outcomes, claim))


def verify_matrix(cells: Sequence[Claim], evaluations: Sequence[Results]) -> list[Verdict]:
    """A matrix is bound as a whole: to the model and layout that most of its cells agree with."""
    options = _candidates(cells[0], evaluations)
    stated = np.array([float(cell.number.value) for cell in cells])
    layouts: list[tuple[Candidate, Array, bool]] = []
    try:
        for candidate in options:
            layouts += [(candidate, *layout) for layout in _layouts(cells, candidate)]
    except NoValue as why:
        if not layouts:
            return [judge(cell, options, partial(_refuse, str(why))) for cell in cells]
    if not layouts:
        return [judge(cell, [], partial(_refuse, "")) for cell in cells]
    allowed = [layout for layout in layouts if layout[2]]
    candidate, actual, _ = max(allowed, key=lambda layout: int((layout[1] == stated).sum()))
    is_same_rows = (
        abs(stated.sum() - actual.sum()) <= 0.1 * actual.sum() or (actual == stated).mean() >= 0.5
    )
    is_transposed = not (actual == stated).all() and any(
        (own == stated).all() for _, own, _ in layouts
    )
    verdicts = []
    for cell, value in zip(cells, actual.tolist(), strict=True):
        own = replace(
            candidate, reading=candidate.reading.but(params=cell.reading.params), is_extra=False
        )
        outcome = Outcome(
            own, value, match=_same(cell, value), doubt=Doubt() if is_same_rows else _OTHER_ROWS
        )
        verdict = judge(cell, [own], partial(_only, outcome))
        if is_transposed and verdict.status == "mismatch":
            verdict.causes = [
                Cause(
                    "swapped-arguments",
                    "the count with truth and prediction exchanged",
                    float(cell.number.value),
                )
            ]
        verdicts.append(verdict)
    return verdicts


def _only(outcome: Outcome, candidate: Candidate) -> list[Outcome]:
    return [outcome]


def _refuse(reason: str, candidate: Candidate) -> list[Outcome]:
    raise NoValue(reason)


def _candidates(claim: Claim, evaluations: Sequence[Results]) -> list[Candidate]:
    if claim.reading.metric in (*_CELLS, "confusion"):
        return candidates(claim, evaluations)
    # Every model is scored on the same examples, so whose count it is does not matter.
    readings = [own.but(model=None, threshold=None) for own in claim.readings]
    return candidates(
        replace(claim, reading=readings[0], alternatives=tuple(readings[1:])), evaluations
    )


def _same(claim: Claim, count: float) -> Match | None:
    number = claim.number
    is_round = claim.relation == "~" or claim.unit is not None
    found = match(number, claim.relation, count)
    return (
        found
        if is_round or claim.relation != "=" or (found and found.status == "verified")
        else None
    )


def _outcomes(claim: Claim, candidate: Candidate) -> Iterator[Outcome]:
    results, reading = candidate.results, candidate.reading
    if results.task == "detection":
        raise NoValue("counts of detections are not recomputed")
    for own in (reading, *results.folds(reading)):
        for scored in results.runs(own):
            option = candidate if own is reading else replace(candidate, reading=own, is_extra=True)
            size, metric = scored.data.size, reading.metric
            if metric == "examples" or (metric == "support" and reading.label is None):
                values = [
                    float(size),
                    *(
                        []
                        if results.task not in (*SINGLE_LABEL, "multilabel")
                        or ("per_class" not in claim.cues and metric == "examples")
                        else [float(scored.support.sum())]
                    ),
                ]
                values += (
                    [float(scored.support[scored.data.positive])]
                    if results.task == "binary" and metric == "support"
                    else []
                )
            elif results.task not in (*SINGLE_LABEL, "multilabel"):
                raise NoValue(f"a {results.task} task has no classes")
            elif metric in _CELLS:
                counts = scored.counts(scored.cut(reading)).observed
                values = [float(getattr(counts, metric)[scored.position(reading.label)])]
            else:
                values = [float(scored.support[scored.position(reading.label)])]
            for value in values:
                if metric == "share":
                    yield Outcome(
                        option,
                        value / size,
                        100,
                        match(claim.number, claim.relation, 100 * value / size),
                    )
                else:
                    yield Outcome(option, value, match=_same(claim, value))


def _layouts(cells: Sequence[Claim], candidate: Candidate) -> Iterator[tuple[Array, bool]]:
    """The true counts in the order of the cells, for each layout, and whether the words allow it."""
    results, reading = candidate.results, candidate.reading.but(params=())
    if results.task not in SINGLE_LABEL:
        raise NoValue(f"a {results.task} task has no single confusion matrix")
    names = list(dict.fromkeys(str(cell.reading.param("true")) for cell in cells))
    for scored in results.runs(reading):
        classes = list(scored.data.classes)
        if len(names) != len(results.classes):
            raise NoValue(
                f"the predictions have {len(results.classes)} classes, and the matrix has "
                f"{len(names)}"
            )
        matrix = scored.confusion(scored.cut(reading)).matrix(len(classes))
        bound = [class_named(name, results)[0] for name in names]
        if all(label in classes and doubt.grade < Grade.UNSURE for label, doubt in bound):
            orders = [[classes.index(label) for label, _ in bound]]
        else:
            orders = [list(range(len(names))), list(range(len(names)))[::-1]]
        for order in orders:
            position = dict(zip(names, order, strict=True))
            true, predicted = (
                [position[_name(cell.reading, side, position)] for cell in cells]
                for side in ("true", "predicted")
            )
            yield matrix[true, predicted], True
            yield matrix[predicted, true], EITHER_WAY in cells[0].cues


def _name(reading: Reading, side: str, known: dict[str, int]) -> str:
    name = str(reading.param(side))
    return name if name in known else next(own for own in known if own.lower() == name.lower())
