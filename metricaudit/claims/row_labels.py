"""What each row of a table is about: a model, a class, a threshold, a fold."""

from __future__ import annotations

from metricaudit.claims.cells import Cell, Grid, Row
from metricaudit.claims.lexicon import Lexicon
from metricaudit.claims.scope import LOG, Scope, label_scope, label_words
from metricaudit.claims.settings import setting_value
from metricaudit.claims.statements import Doubt, Grade

_MODEL_HEADERS = (
    "model",
    "models",
    "method",
    "methods",
    "classifier",
    "algorithm",
    "approach",
    "system",
)
_LONGEST_LABEL = 14


class RowLabels:
    def __init__(self, grid: Grid, lexicon: Lexicon) -> None:
        self.grid, self.lexicon = grid, lexicon
        headers = grid.rows[0].headers if grid.rows else [[] for _ in range(grid.width)]
        self._keys = [{token.key for cell in own[:1] for token in cell.tokens} for own in headers]
        self._settings = {c: name for c, own in enumerate(headers) if (name := _setting_named(own))}
        named = {token.value.metric for own in headers for cell in own for token in cell.metrics}
        has_support = any(
            t.value == "support"
            for own in headers
            for c in own
            for t in c.sentence.of_kind("count")
        )
        has_averages = any(
            cell.sentence.has("variant") for row in grid.rows for cell in row.cells[:2]
        )
        self._class_column = next(
            (c for c, name in self._settings.items() if name == "label"), None
        )
        if self._class_column is None and (has_support or (has_averages and "recall" in named)):
            first_value = next(
                (c for c, own in enumerate(headers) if any(cell.metrics for cell in own)), 0
            )
            is_model = self._keys[first_value - 1] & set(_MODEL_HEADERS)
            self._class_column = (
                first_value - 1
                if first_value and not is_model and first_value - 1 not in self._settings
                else None
            )
        self.is_per_class = self._class_column is not None
        self.columns = {
            *self._settings,
            *([self._class_column] if self._class_column is not None else []),
        }
        is_ultralytics = "map" in named and any(
            "instances" in keys or "labels" in keys for keys in self._keys
        )
        self.cues = (
            {"ultralytics"} if is_ultralytics else {"per_class"} if self.is_per_class else set()
        )
        self._filled = self._fill_down()

    def cells(self, row: Row, column: int) -> list[Cell]:
        """The labels to the left of a value, the nearest first."""
        cells = self._filled[row.index][:column]
        labels = [cell for cell in reversed(cells) if not cell.is_value and not cell.is_blank]
        metrics = [cell for cell in labels if cell.metrics]
        # In `Accuracy | 0.9 | Recall | 0.8`, each name is for the next value alone.
        return [cell for cell in dict.fromkeys(labels) if cell not in metrics[1:]]

    def subject(self, row: Row, column: int) -> tuple[str, ...]:
        """The words that tell this row's subject from others', apart from its metric and class."""
        own = (
            self._filled[row.index][self._class_column] if self._class_column is not None else None
        )
        cells = [cell for cell in self.cells(row, column) if cell is not own]
        return tuple(
            t.text
            for cell in cells
            for t in cell.tokens
            if t.is_unknown or t.kind in ("model", "name")
        )

    def scopes(self, row: Row, column: int, is_error: bool = False) -> list[Scope]:
        scope, others = Scope(), []
        labels = self.cells(row, column)
        for index, cell in enumerate(self._filled[row.index]):
            if cell.is_blank:
                continue
            if index == self._class_column:
                others.append(_class_scope(cell))
            elif index in self._settings and cell.is_value:
                _set(scope, self._settings[index], cell)
            elif cell in labels and len(cell.tokens) <= _LONGEST_LABEL:
                others.append(self._label_scope(cell, index, is_error))
        for other in others:
            for part, values in other.parts.items():
                scope.parts.setdefault(part, values)
            scope.variants += other.variants
            scope.cues |= other.cues
            scope.context |= other.context
            # A row that states its threshold may call it what it likes.
            is_policy = "threshold" in scope.parts and not self._names_models()
            scope.suspect(
                Doubt() if is_policy and other.doubt.grade == Grade.UNSURE else other.doubt
            )
            if is_policy:
                scope.cues.add("own_threshold")
        return [scope, *([label_scope(row.above.tokens, is_error)] if row.above else [])]

    def _names_models(self) -> bool:
        return any(keys & set(_MODEL_HEADERS) for keys in self._keys)

    def _label_scope(self, cell: Cell, column: int, is_error: bool) -> Scope:
        scope = label_scope(cell.tokens, is_error)
        is_model = self._keys[column] & set(_MODEL_HEADERS) and not cell.metrics
        is_undeclared = not cell.sentence.has("declared", "ours", "trivial", "baseline")
        if is_undeclared and ("model" in scope.parts or (is_model and not scope.parts)):
            if scope.doubt.grade or not is_model or "model" in scope.parts:
                scope.parts["model"] = [cell.sentence.words]
            elif not scope.cues:
                scope.context.add(cell.sentence.words)
        return scope

    def _fill_down(self) -> dict[int, list[Cell]]:
        """A label that is left blank under another belongs to both rows."""
        filled: dict[int, list[Cell]] = {}
        previous: list[Cell] = []
        for row in self.grid.rows:
            cells = list(row.cells)
            first = next((c for c, cell in enumerate(cells) if not cell.is_blank), 0)
            if previous and (not cells[first].is_value or first in self.columns):
                cells[:first] = [
                    old if not old.is_value else new
                    for old, new in zip(previous, cells[:first], strict=False)
                ]
            filled[row.index] = previous = cells
        return filled


def _setting_named(header: list[Cell]) -> str | None:
    tokens = header[0].tokens if header else []
    if any(token.kind in ("metric", "count") or token.is_("example") for token in tokens):
        return None
    return next((str(token.value) for token in tokens if token.kind == "setting"), None)


def _class_scope(cell: Cell) -> Scope:
    scope = label_scope(cell.tokens)
    is_summary = (
        scope.variants
        or cell.metrics
        or (all(t.is_("overall", "mean", "mark", "neutral") for t in cell.tokens) and scope.cues)
    )
    if is_summary:
        return scope
    labels = [token for token in cell.tokens if token.kind == "label"]
    is_exact = len(cell.tokens) == 1 and labels
    named = scope.parts.get("label", []) if not scope.doubt.grade or is_exact else []
    return Scope({"label": named[:1] if len(named) == 1 else [label_words(cell.tokens)]})


def _set(scope: Scope, name: str, cell: Cell) -> None:
    if name == "step":
        scope.suspect(LOG)
        scope.cues.add("log")
    elif name == "iou":
        figure = cell.figures[0]
        scope.name(
            name,
            "0.5:0.95" if figure.upper or cell.figures[1:] else float(figure.number.value.value),
        )
    elif (value := setting_value(name, cell.figures[0].number.value)) is not None:
        scope.name(name, value)
