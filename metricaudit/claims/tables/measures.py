"""Which label of a value says what it measures, where none names a metric that we know."""

from __future__ import annotations

from collections.abc import Iterable

from metricaudit.claims.context.other_metrics import names_no_result
from metricaudit.claims.context.surroundings import Surroundings
from metricaudit.claims.lexing.tokens import has, has_key
from metricaudit.claims.tables.grid import Cell, Grid, tokens_of

_SUBJECTS = ("model", "evaluation", "label", "slice", "set")


class Measures:
    def __init__(self, grid: Grid, around: Surroundings) -> None:
        rows = [row for row in grid.rows if any(cell.is_value for cell in row.cells)]
        self._fractional = {
            column
            for row in rows
            for column, cell in enumerate(row.cells)
            if cell.is_value and not cell.is_whole
        }
        columns = rows[0].headers if rows else []
        over = tokens_of(cell for column in self._fractional for cell in columns[column])
        corner = tokens_of(columns[0]) if columns and 0 not in self._fractional else []
        beside = tokens_of(cell for row in rows for cell in row.cells[:2] if not cell.figures)
        self._has_metrics = has([*over, *beside], "metric")
        self._has_subject_columns = has(over, *_SUBJECTS)
        self._is_headed_by_measure = has(corner, "measure_header")
        has_model_rows = has(corner, "model_header") or has(beside, "model")
        has_model_columns = has(over, "model") and not has_model_rows
        self._is_by_row = not has(over, "metric") and (
            has(beside, "metric") or self._is_headed_by_measure or has_model_columns
        )
        titles = [token for scope in around.scopes[:3] for token in scope.words]
        is_set_up = has(titles, "set_up_title") or has(corner, "set_up_title")
        is_announced = has(titles, "results_title") or around.metric is not None
        is_compared = has_model_rows or has_model_columns or self._is_headed_by_measure
        self._holds_results = self._has_metrics or (
            (is_announced or is_compared) and (not is_set_up or around.metric_is_near)
        )

    def takes_title(self, headers: list[Cell], beside: list[Cell]) -> bool:
        """Whether a value may be of the metric that the table's title names."""
        if self._is_by_row:
            is_own = self._has_metrics or self._is_headed_by_measure or _has_unit(beside[:1])
            return not (is_own and _is_unknown(beside[:1]))
        is_own = self._has_metrics or _has_unit(headers) or not self._has_subject_columns
        return not (is_own and _is_unknown(headers))

    def name(self, column: int, cell: Cell, headers: list[Cell], beside: list[Cell]) -> Cell | None:
        """The label that names a result, or None if the value is no result."""
        labels = beside if self._is_by_row or not headers else headers
        # Whole numbers alone are counts and settings far more often than scores.
        is_whole = cell.is_whole if labels is beside else column not in self._fractional
        if not self._holds_results or not labels or is_whole:
            return None
        is_excluded = names_no_result(labels[0].tokens) or names_no_result(tokens_of(headers[:1]))
        return None if is_excluded else labels[0]


def _is_unknown(labels: list[Cell]) -> bool:
    tokens = tokens_of(labels)
    is_strange = any(token.is_unknown and not token.is_("score_header") for token in tokens)
    return is_strange and not has(tokens, *_SUBJECTS)


def _has_unit(labels: Iterable[Cell]) -> bool:
    """A unit, or an arrow that tells which way is better, follows only the name of a measure."""
    tokens = tokens_of(labels)
    return has_key(tokens, "↑", "↓") or (has(tokens, "unit") and has_key(tokens, "(", "["))
