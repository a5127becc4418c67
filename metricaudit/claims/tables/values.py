"""The claims of a whole table."""

from __future__ import annotations

from dataclasses import replace

from metricaudit.claims.context.surroundings import Surroundings
from metricaudit.claims.lexing.tokens import Token, has
from metricaudit.claims.statements import Claim
from metricaudit.claims.tables.grid import Grid, tokens_of
from metricaudit.claims.tables.matrices import matrix_claims
from metricaudit.claims.tables.measures import Measures
from metricaudit.claims.tables.row_labels import RowLabels
from metricaudit.claims.tables.rows import RowReader


def table_claims(grid: Grid, around: Surroundings, caption: list[Token]) -> list[Claim]:
    claims = list(matrix_claims(grid, around))
    taken = {claim.spot.text for claim in claims if claim.spot}
    labels = RowLabels(grid)
    if around.metric and not around.metric_is_near and not _names_results(grid):
        around = replace(around, metric=None)
    measures = Measures(grid, around, caption)
    above: dict[int, list[Claim]] = {}
    for row in grid.rows:
        claims += RowReader(row, labels, measures, around, above).claims(taken)
    return _also_at(claims, _thresholds(grid))


def _names_results(grid: Grid) -> bool:
    """Whether a table that names no metric still looks like one of results."""
    top = tokens_of(grid.cells[0])
    if grid.rows and has(top, "actual", "predicted"):
        return False
    names_subjects = grid.has("model", "model_header", "evaluation", "split", "slice")
    names_classes = grid.has("variant", "label", "overall", "kinds")
    return names_subjects or names_classes or has(top, "score_header")


def _thresholds(grid: Grid) -> list[float]:
    thresholds = set()
    for row in grid.rows:
        label, value = row.cells[0], row.cells[-1]
        is_threshold = any(token.names_setting("threshold") for token in label.tokens)
        if is_threshold and value.is_value and not label.metrics:
            thresholds.add(float(value.figures[0].printed.value))
    return sorted(thresholds)[:3]


def _also_at(claims: list[Claim], thresholds: list[float]) -> list[Claim]:
    """A threshold in one row of a table may be what the other rows were measured at."""
    changed: dict[Claim | None, Claim] = {}
    for claim in claims:
        is_open = claim.reading.threshold is None
        more = [claim.reading.but(threshold=threshold) for threshold in thresholds if is_open]
        alternatives = (*claim.alternatives, *more)
        changed[claim] = replace(claim, alternatives=alternatives, of=changed.get(claim.of))
    return list(changed.values())
