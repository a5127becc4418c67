"""Which label of a value says what it measures, where none names a metric that we know."""

from __future__ import annotations

from collections import Counter

from metricaudit.claims.context.other_metrics import names_no_result
from metricaudit.claims.context.surroundings import Surroundings
from metricaudit.claims.lexing.tokens import Token, has, has_key
from metricaudit.claims.tables.grid import Cell, Grid, tokens_of

_SUBJECTS = ("model", "evaluation", "label", "slice")
_NEAREST_TITLES = 2
_OPENING = 12  # a title says within so many tokens what a table holds


class Measures:
    def __init__(self, grid: Grid, around: Surroundings, caption: list[Token]) -> None:
        rows = [row for row in grid.rows if any(cell.is_value for cell in row.cells)]
        values = [pair for row in rows for pair in enumerate(row.cells) if pair[1].is_value]
        self._whole = Counter(column for column, cell in values if cell.may_be_count)
        self._decimal = Counter(column for column, cell in values if not cell.may_be_count)
        columns = rows[0].headers if rows else [[]]
        headers = [cell for column in self._decimal for cell in columns[column]]
        over = tokens_of(headers)
        corner = [] if 0 in self._decimal else tokens_of(columns[0])
        beside = tokens_of(cell for row in rows for cell in row.cells[:2] if not cell.figures)

        has_metrics = has([*over, *beside], "metric")
        lists_measures = has(corner, "measure_header") or has(beside, "metric")
        has_model_rows = has(corner, "model_header") or has(beside, "model")
        has_model_columns = has(over, "model") and not has_model_rows
        self._is_by_row = not has(over, "metric") and (lists_measures or has_model_columns)
        # Only the values of one metric are pooled or averaged.
        is_pooled = any(
            len(cell.tokens) == 1 and cell.sentence.has("overall", "mean") for cell in headers
        )
        has_subject_columns = is_pooled or has(over, "split", *_SUBJECTS)
        self._names_own_measures = (
            lists_measures if self._is_by_row else has_metrics or not has_subject_columns
        )
        has_sizes = any(has(tokens_of(columns[column]), "size_header") for column in self._whole)
        # A table with a caption floats, so the heading above it may be another's.
        title = caption[:_OPENING] or _title(around)
        # In a paper, a block of decimals is results unless its caption says otherwise.
        is_block = len(rows) > 1 and self._decimal.total() >= max(self._whole.total(), 4)
        is_announced = (has(title, "results_title") and not has_sizes) or (caption and is_block)
        is_compared = has_model_rows or has_model_columns or lists_measures
        self._holds_results = (
            has_metrics
            or around.metric_is_near
            or ((is_announced or is_compared) and not has([*title, *corner], "set_up_title"))
        )

    def takes_title(self, headers: list[Cell], beside: list[Cell]) -> bool:
        """Whether a value may be of the metric that the table's title names."""
        label = tokens_of(beside[:1] if self._is_by_row else headers)
        is_unknown = any(map(_is_own_name, label))
        is_own = self._names_own_measures or _has_unit(label)
        return not (is_own and is_unknown) or has(label, *_SUBJECTS)

    def name(self, column: int, cell: Cell, headers: list[Cell], beside: list[Cell]) -> Cell | None:
        """The label that names a result, or None if the value is no result."""
        is_by_row = self._is_by_row or not headers
        labels = beside if is_by_row else headers
        # Whole numbers are counts and settings far more often than scores.
        is_among_decimals = not is_by_row and self._decimal[column] > self._whole[column]
        if not self._holds_results or not labels or (cell.may_be_count and not is_among_decimals):
            return None
        names = (_without_spread(label.tokens) for label in (labels[0], *headers[:1]))
        is_excluded = any(map(names_no_result, names))
        return None if is_excluded else labels[0]


def _title(around: Surroundings) -> list[Token]:
    titles = [scope.words for scope in around.scopes if scope.words]
    return [token for words in titles[:_NEAREST_TITLES] for token in words[:_OPENING]]


def _without_spread(label: list[Token]) -> list[Token]:
    """`MRE (SD)` and `mean ± std` name a result first."""
    signs = (place for place, token in enumerate(label) if place and token.key in ("(", "±"))
    end = next(signs, len(label))
    return label[:end] if has(label[end:], "deviation", "standard_error", "interval") else label


def _is_own_name(token: Token) -> bool:
    """A letter is a name too, and so is a common word in capitals, such as `AS` or `ReCORD`."""
    is_spelt_as_name = len(token.text) == 1 or not token.text[1:].islower()
    is_name = token.is_unknown or (token.kind == "word" and is_spelt_as_name)
    return is_name and not token.is_("score_header", "overall", "mean", "total", "results")


def _has_unit(label: list[Token]) -> bool:
    """A unit, or an arrow that tells which way is better, follows only the name of a measure."""
    return has_key(label, "↑", "↓") or (has(label, "unit") and has_key(label, "(", "["))
