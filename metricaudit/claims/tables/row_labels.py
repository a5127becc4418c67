"""What each row of a table is about: a model, a class, a threshold, a fold."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from decimal import Decimal
from itertools import islice, pairwise

from metricaudit.claims import doubts
from metricaudit.claims.context.labels import label_scope, label_words
from metricaudit.claims.context.narrowing import qualifier_doubt
from metricaudit.claims.context.ownership import weakened
from metricaudit.claims.context.scope import Scope
from metricaudit.claims.doubts import SURE, Grade
from metricaudit.claims.lexing.parameters import setting_value
from metricaudit.claims.lexing.tokens import CARRYING, Token, has, has_key
from metricaudit.claims.prose.counts import names_examples
from metricaudit.claims.tables.grid import Cell, Grid, Row, tokens_of
from metricaudit.core.printed import Printed
from metricaudit.metrics.estimators.detection import ALL_IOUS

_LONGEST_LABEL = 14
_MOST_LABELS = 8


class RowLabels:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self._headers = grid.rows[0].headers if grid.rows else [[] for _ in range(grid.width)]
        self._model_columns = {
            column
            for column, headers in enumerate(self._headers)
            if has(tokens_of(headers[:1]), "model_header") or _lists_models(grid, column)
        }
        settings = ((column, self._setting_of(column)) for column in range(grid.width))
        self._settings = dict(
            islice(((column, name) for column, name in settings if name), _MOST_LABELS)
        )
        tokens = [token for headers in self._headers for token in tokens_of(headers)]
        named = {token.value.metric for token in tokens if token.kind == "metric"}
        self._class_column = self._find_class_column(tokens, "recall" in named)
        self.is_per_class = self._class_column is not None
        self.columns = {
            column for column in (*self._settings, self._class_column) if column is not None
        }
        self.cues = self._table_cues("map" in named and has_key(tokens, "instances", "labels"))
        self._filled = self._fill_down()
        self._labelled = {
            index: [
                column
                for column, cell in enumerate(cells)
                if not cell.is_value and not cell.is_blank
            ]
            for index, cells in self._filled.items()
        }
        self._identities = Counter(map(self._identity, grid.rows))
        self._is_log = self._counts_steps()
        self._corner = _corner_scope(self._headers[0] if self._headers else [])

    def _table_cues(self, is_ultralytics: bool) -> set[str]:
        cues = {"partial"} if self.grid.has_ellipsis else set()
        if is_ultralytics or self.is_per_class:
            cues.add("ultralytics" if is_ultralytics else "per_class")
        return cues

    def cells(self, row: Row, column: int) -> list[Cell]:
        """The labels to the left of a value, the nearest first."""
        labels = [self._filled[row.index][left] for left in reversed(self._left_of(row, column))]
        metrics = [cell for cell in dict.fromkeys(labels) if cell.metrics]
        # In `Accuracy | 0.9 | Recall | 0.8`, each name is for the next value alone.
        return [cell for cell in dict.fromkeys(labels) if cell not in metrics[1:]]

    def is_sum(self, row: Row, column: int) -> bool:
        """Whether a `Total` row adds up the values above it, which no metric does."""
        if row is not self.grid.rows[-1] or not has_key(row.cells[0].tokens, "total", "sum"):
            return False
        numbers = self._numbers(column)
        *parts, total = (number.value for number in numbers)
        slack = Decimal(len(self.grid.rows)).scaleb(-numbers[-1].decimals) / 2
        return len(parts) > 1 and max(parts) < total and abs(sum(parts) - total) <= slack

    def _numbers(self, column: int) -> list[Printed]:
        cells = (row.cells[column] for row in self.grid.rows)
        return [cell.figures[0].printed for cell in cells if cell.is_value]

    def _left_of(self, row: Row, column: int) -> list[int]:
        labelled = self._labelled[row.index]
        end = bisect_left(labelled, column)
        return labelled[: min(end, 1)] + labelled[max(end - _MOST_LABELS, 1) : end]

    def _setting_of(self, column: int) -> str | None:
        """What a column sets, such as the threshold, if its header and its values agree on it."""
        tokens = tokens_of(self._headers[column][:1])
        if has(tokens, "metric", "count", "example"):
            return None
        name = next((str(token.value) for token in tokens if token.kind == "setting"), None)
        if name in (None, "label", "iou"):
            return name
        fits = all(setting_value(str(name), number) is not None for number in self._numbers(column))
        return name if fits else None

    def _find_class_column(self, headers: list[Token], has_recall: bool) -> int | None:
        for column, name in self._settings.items():
            if name == "label":
                return column
        has_support = any(token.kind == "count" and token.value == "support" for token in headers)
        has_support |= has_recall and any(
            token.kind == "split" and names_examples(token) for token in headers
        )
        has_averages = any(has(tokens_of(row.cells[:2]), "variant") for row in self.grid.rows)
        metrics = (
            column for column, cells in enumerate(self._headers) if has(tokens_of(cells), "metric")
        )
        column = next(metrics, 0) - 1
        if column > 0 and any(header.sentence.has("count") for header in self._headers[column]):
            column -= 1  # the support stands before the metrics
        is_free = column >= 0 and column not in self._model_columns and column not in self._settings
        may_name_classes = is_free and all(number.is_whole for number in self._numbers(column))
        is_per_class = has_support or (has_averages and has_recall)
        return column if may_name_classes and is_per_class else None

    def _counts_steps(self) -> bool:
        """A column of epochs makes a log only if they rise and nothing else names the rows."""
        column = next((column for column, name in self._settings.items() if name == "step"), None)
        if column is None or self._model_columns:
            return False
        return all(
            earlier.value < later.value for earlier, later in pairwise(self._numbers(column))
        )

    def subject(self, row: Row, column: int) -> tuple[str, ...]:
        """The words that tell this row's subject from others', apart from its metric and class."""
        named = None if self._class_column is None else self._filled[row.index][self._class_column]
        words = tokens_of(cell for cell in self.cells(row, column) if cell is not named)
        return tuple(word.text for word in words if word.is_unknown or word.is_("model", "name"))

    def scopes(self, row: Row, column: int, is_error: bool = False) -> list[Scope]:
        scope, others = Scope(), []
        labels = self.cells(row, column)
        for index in sorted({*self._left_of(row, column), *self.columns}):
            cell = self._filled[row.index][index]
            if cell.is_blank:
                continue
            if index == self._class_column:
                others.append(_class_scope(cell))
            elif index in self._settings and cell.is_value:
                _set(scope, self._settings[index], cell, self._is_log)
                scope.words = [*scope.words, self._setting_token(index, cell)]
            elif cell in labels and len(cell.tokens) <= _LONGEST_LABEL:
                others.append(self._label_scope(row, cell, index, is_error))
        for other in others:
            self._merge(scope, other)
        above = [label_scope(row.above.tokens, is_error)] if row.above else []
        return [scope, *above, self._corner]

    def _setting_token(self, column: int, cell: Cell) -> Token:
        """A header and its cell as one token, as if the row said `epoch 3`."""
        header = self._headers[column][0].sentence.of_kind("setting")[0]
        return header._replace(
            kind="set", value=(header.value, float(cell.figures[0].printed.value))
        )

    def _merge(self, scope: Scope, other: Scope) -> None:
        scope.words = [*scope.words, *other.words]
        for part, values in other.parts.items():
            scope.parts.setdefault(part, values)
        scope.variants += other.variants
        scope.cues |= other.cues
        scope.context |= other.context
        # A row that states its threshold may call it what it likes.
        is_policy = "threshold" in scope.parts and not self._model_columns
        scope.suspect(SURE if is_policy and other.doubt.grade == Grade.LIKELY else other.doubt)
        if is_policy:
            scope.cues.add("own_threshold")

    def _label_scope(self, row: Row, cell: Cell, column: int, is_error: bool) -> Scope:
        scope = label_scope(cell.tokens, is_error)
        if _names_nothing_held(scope, cell):
            scope.suspect(qualifier_doubt(cell.tokens))
        if column in self._model_columns or "model" in scope.parts:
            name_model(scope, cell)
        elif self._only_describes(row, cell, column):
            is_source = scope.doubt.id != doubts.QUALIFIER.id
            is_cited = is_source and not cell.sentence.has("citation")
            doubt = weakened(scope.doubt) if is_cited else SURE
            return Scope(scope.parts, scope.soft, scope.variants, doubt=doubt, words=cell.tokens)
        return scope

    def _only_describes(self, row: Row, cell: Cell, column: int) -> bool:
        """Whether the row's model or metric already tells it from every other row."""
        identity = self._identity(row)
        is_named = any(kind in ("declared", "metric") for kind, _ in identity)
        is_of_data = any(header.sentence.has("data", "example") for header in self._headers[column])
        return is_named and self._identities[identity] == 1 and not (cell.metrics or is_of_data)

    def _identity(self, row: Row) -> frozenset[tuple[str, object]]:
        """What the known words of a row's labels say. A note after its last value is no label."""
        last = max((column for column, cell in enumerate(row.cells) if cell.is_value), default=0)
        cells = (self._filled[row.index][column] for column in self._left_of(row, last))
        return frozenset(
            ("declared" if token.is_("declared", "ours") else token.kind, token.value)
            for cell in cells
            if len(cell.tokens) <= _LONGEST_LABEL
            for token in cell.tokens
            if token.is_("model", "metric", "split", "variant", "evaluation", "label", "slice")
        )

    def _fill_down(self) -> dict[int, list[Cell]]:
        """A label that is left blank under another belongs to both rows."""
        filled: dict[int, list[Cell]] = {}
        previous: list[Cell] = []
        for row in self.grid.rows:
            cells = list(row.cells)
            first = next((column for column, cell in enumerate(cells) if not cell.is_blank), 0)
            is_labelled = not cells[first].is_value or any(cell.metrics for cell in cells[first:])
            if previous and (is_labelled or first in self.columns):
                cells[:first] = [
                    old if not old.is_value else new
                    for old, new in zip(previous, cells[:first], strict=False)
                ]
            filled[row.index] = previous = cells
        return filled


def _names_nothing_held(scope: Scope, cell: Cell) -> bool:
    """As `Peak hours` does, though each of its words is known."""
    if scope.parts or scope.variants or scope.cues - {"best"} or cell.metrics or scope.doubt.grade:
        return False
    return not all(token.is_("best", "mean", "mark", *CARRYING) for token in cell.tokens)


def name_model(scope: Scope, cell: Cell) -> None:
    """Where models are listed, a label that we don't know is the name of one."""
    is_known = cell.sentence.has("declared", "ours", "trivial", "baseline", "rival")
    is_unknown = scope.doubt.id == doubts.QUALIFIER.id and not (scope.parts or cell.metrics)
    if not is_known and ("model" in scope.parts or is_unknown):
        scope.parts["model"] = [cell.sentence.words]
        scope.doubt = SURE if scope.doubt.id == doubts.QUALIFIER.id else scope.doubt


def _lists_models(grid: Grid, column: int) -> bool:
    return any(
        cell.sentence.has("declared") and len(cell.tokens) < _MOST_LABELS and not cell.metrics
        for cell in (row.cells[column] for row in grid.rows)
    )


def _corner_scope(headers: list[Cell]) -> Scope:
    """A corner cell such as `Model (test set)` gives the split of the whole table."""
    tokens = [token for cell in headers if not cell.metrics for token in cell.tokens]
    splits = [token.value for token in tokens if token.kind == "split"]
    is_aside = len(splits) == 1 and any(token.opens for token in tokens)
    return Scope({"split": splits}, {"split"}) if is_aside else Scope()


def _class_scope(cell: Cell) -> Scope:
    scope = label_scope(cell.tokens)
    is_overall = all(token.is_("overall", "mean", "mark", *CARRYING) for token in cell.tokens)
    if scope.variants or cell.metrics or (is_overall and scope.cues):
        return scope
    labels = [token for token in cell.tokens if token.kind == "label"]
    is_exact = len(cell.tokens) == 1 and labels
    named = scope.parts.get("label", []) if not scope.doubt.grade or is_exact else []
    return Scope(
        {"label": named[:1] if len(named) == 1 else [label_words(cell.tokens)]}, words=cell.tokens
    )


def _set(scope: Scope, name: str, cell: Cell, is_log: bool) -> None:
    if name == "step" and is_log:
        scope.suspect(doubts.TRAINING_LOG)
        scope.cues.add("log")
    elif name == "step":
        scope.context.add(f"{name} {cell.sentence.words}")
    elif name == "iou":
        figure, *others = cell.figures
        scope.name(name, ALL_IOUS if figure.upper or others else float(figure.number.value.value))
    elif (value := setting_value(name, cell.figures[0].number.value)) is not None:
        scope.name(name, value)
