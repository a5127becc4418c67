"""Metrics against class counts, and against the confusion counts that are printed with them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from metricaudit.claims.counts import EITHER_WAY
from metricaudit.claims.statements import Claim
from metricaudit.core.phrasing import listed
from metricaudit.core.reading import AVERAGES
from metricaudit.metrics.from_labels import OVERALL
from metricaudit.metrics.registry import title
from metricaudit.metrics.tallies import Counts, binary_counts
from metricaudit.predictions.columns import Array
from metricaudit.predictions.spelling import label_key, polarity
from metricaudit.verify.possible.identities import centre, like, outside
from metricaudit.verify.possible.search import SEARCHABLE, Constraint, fitting_matrices, value_of
from metricaudit.verify.possible.sets import Conflict, Together, bounds

Over = int | str | None

_LARGEST_SEARCH = 300_000
_DERIVED_FIRST = (
    "mcc",
    "kappa",
    "f1",
    "balanced_accuracy",
    "accuracy",
    "error_rate",
    "precision",
    "npv",
)


def search_conflicts(together: Together) -> Iterator[Conflict]:
    supports = _two_supports(together)
    values = _searchable(together)
    if not supports or not values or not together.is_exact:
        return
    supports.sort(key=lambda claim: claim.number.value)
    names, sizes = [str(c.reading.label) for c in supports], [int(c.number.value) for c in supports]
    if not 0 < sizes[0] <= _LARGEST_SEARCH or any(
        _overs(claim, names, 0) is None for claim in values
    ):
        return

    def fits(claims: Sequence[Claim], shared: Over) -> tuple[Array, Array, Array]:
        constraints = [
            Constraint(c.reading.metric, _over(c, names, shared), *bounds(c)) for c in claims
        ]
        return fitting_matrices(constraints, sizes[0], sizes[1])

    def is_possible(claims: Sequence[Claim]) -> bool:
        return any(len(fits(claims, shared)[0]) for shared in _open_overs(names))

    if is_possible(values):
        return
    needed = list(values)
    for claim in values:
        if len(needed) > 1 and not is_possible([own for own in needed if own is not claim]):
            needed.remove(claim)
    culprit, others = needed[0], needed[1:]
    counted = listed(f"{size:,} {name}" for size, name in zip(sizes, names, strict=True))
    given = listed(f"{title(c.reading)} {c.number.text}" for c in others)
    arithmetic = (
        f"no confusion matrix with {counted} examples gives it"
        + f" together with {given}" * bool(others)
    )
    for shared in _open_overs(names) if others else ():
        tp, least, most = fits(others, shared)
        if len(tp):
            ends = [
                value_of(
                    culprit.reading.metric,
                    _over(culprit, names, shared),
                    binary_counts(tp, fp, *sizes),
                )
                for fp in (least, most)
            ]
            low, high = (like(culprit, float(pick(ends))) for pick in (np.min, np.max))
            arithmetic += f"; those allow {low}" + f" to {high}" * (low != high)
            break
    yield Conflict([*needed, *supports], arithmetic)


def count_conflicts(together: Together) -> Iterator[Conflict]:
    found = _printed_matrix(together)
    if found is None or not together.is_exact:
        return
    cells, names, matrices = found
    counts = [
        Counts(
            *(
                np.asarray(own, float)
                for own in (tp, m.sum(0) - tp, m.sum(1) - tp, m.sum() - m.sum(0) - m.sum(1) + tp)
            )
        )
        for m in matrices
        for tp in [np.diag(m)]
    ]
    for claim in _searchable(together):
        overs = _overs(claim, names, None) or (
            [] if claim.reading.label is None else range(len(names))
        )
        if (
            claim.reading.label is None
            and claim.reading.variant is None
            and claim.reading.metric not in OVERALL
        ):
            overs = _open_overs(names)
        values = [
            float(value_of(claim.reading.metric, over, own)) for own, over in product(counts, overs)
        ]
        if values and all(outside(claim, value, value) for value in values):
            nearest = (
                values[0]
                if len(names) == 2
                else min(values, key=lambda value: abs(value - centre(claim)))
            )
            yield Conflict(
                [claim, *cells[:4]],
                f"the confusion counts printed with it give {like(claim, nearest)}",
            )


def _searchable(together: Together) -> list[Claim]:
    """The metrics of a confusion matrix, the most derived first."""
    values = [
        claim
        for claim in together.values
        if claim.reading.metric in SEARCHABLE
        and 0 < centre(claim) <= 1
        and not (claim.reading.metric in OVERALL and (claim.reading.label or claim.reading.variant))
        and claim.reading.variant != "samples"
        # A class that is never predicted has precision 1 under one convention.
        and not (
            claim.reading.metric in ("precision", "npv")
            and any(centre(own) == 0 for own in together.of("recall"))
        )
    ]

    def rank(claim: Claim) -> tuple[bool, int]:
        metric = claim.reading.metric
        return claim.reading.variant not in AVERAGES, _DERIVED_FIRST.index(
            metric
        ) if metric in _DERIVED_FIRST else 9

    return sorted(values, key=rank)


def _two_supports(together: Together) -> list[Claim]:
    for claims in (
        together.of("support"),
        [c for c in together.nearby if c.reading.metric == "support"],
    ):
        distinct = {
            (claim.reading.label, claim.number.value): claim
            for claim in claims
            if claim.reading.label
        }
        if len(distinct) == len({label for label, _ in distinct}) == 2:
            totals = {
                c.number.value
                for c in (*together.of("examples"), *together.nearby)
                if c.reading.metric == "examples"
            }
            is_polar = {polarity(label_key(str(label))) for label, _ in distinct} == {True, False}
            is_whole = totals == {sum(count for _, count in distinct)}
            # Without an accuracy row, a per-class table may be of entities or of several labels.
            is_single_label = "per_class" not in next(iter(distinct.values())).cues or together.get(
                "accuracy"
            )
            return (
                list(distinct.values())
                if is_single_label and (is_whole or (is_polar and not totals))
                else []
            )
    return []


def _open_overs(names: Sequence[str]) -> list[Over]:
    """What an unqualified precision or recall may be of, the likeliest first."""
    classes = sorted(range(len(names)), key=lambda own: not polarity(label_key(names[own])))
    return [*(classes if len(names) == 2 else []), "macro", "weighted", "micro"]


def _overs(claim: Claim, names: Sequence[str], shared: Over) -> list[Over] | None:
    """None where the claim is about a class that the counts do not name."""
    reading = claim.reading
    if reading.metric in OVERALL:
        return [None]
    if reading.variant in AVERAGES:
        return [reading.variant]
    label = reading.label or ("positive" if reading.variant else None)
    if label is None:
        return [shared]
    keys = [label_key(name) for name in names]
    if label_key(label) in keys:
        return [keys.index(label_key(label))]
    meanings = [polarity(key) for key in keys]
    return [meanings.index(True)] if label == "positive" and True in meanings else None


def _over(claim: Claim, names: Sequence[str], shared: Over) -> Over:
    return (_overs(claim, names, shared) or [shared])[0]


def _printed_matrix(together: Together) -> tuple[list[Claim], list[str], list[Array]] | None:
    """The cells, the class names, and the matrix in each layout that the words allow."""
    counts = [*together.claims.values(), *together.nearby]
    named = {
        c.reading.metric: c
        for c in counts
        if c.reading.metric in ("tp", "fn", "fp", "tn") and not c.reading.label
    }
    values = {(c.reading.metric, c.number.value) for c in counts if c.reading.metric in named}
    if len(named) == len(values) == 4:
        cells = [named[name] for name in ("tp", "fn", "fp", "tn")]
        return (
            cells,
            ["positive", "negative"],
            [np.array([int(c.number.value) for c in cells]).reshape(2, 2)],
        )
    cells = [claim for claim in together.nearby if claim.reading.metric == "confusion"]
    names = list(dict.fromkeys(str(cell.reading.param("true")).lower() for cell in cells))
    if not cells or len(cells) != len(names) ** 2 or len({cell.group for cell in cells}) > 1:
        return None
    matrix = np.zeros((len(names), len(names)))
    for cell in cells:
        row, column = (
            names.index(str(cell.reading.param(side)).lower()) for side in ("true", "predicted")
        )
        matrix[row, column] = int(cell.number.value)
    return cells, names, [matrix, *[matrix.T] * (EITHER_WAY in cells[0].cues)]
