"""A table's cells as values and labels, and each value's headers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from metricaudit.claims.lexing.ambiguous_names import is_letter, is_symbol
from metricaudit.claims.lexing.figures import Figure
from metricaudit.claims.lexing.lexicon import Lexicon
from metricaudit.claims.lexing.sentences import Sentence, read_label
from metricaudit.claims.lexing.set_up_names import (
    as_set_up,
    is_usual_threshold,
    names_boxes,
    names_loss,
    names_overlap,
)
from metricaudit.claims.lexing.tokens import Token, at, has_key
from metricaudit.core.resources import vocabulary
from metricaudit.documents.model import Table
from metricaudit.documents.text import Text

_BLANKS = ("", "n", "a", "na", "nan", "none", "null")
_NEEDS = {"p": {"recall", "recall_at_k"}, "r": {"precision", "precision_at_k"}, "f": {"recall"}}
_ELLIPSES = ("...", "…", "⋮", "⋯", "..", r"\vdots", r"$\vdots$", r"\dots", "etc.")
_MOST_HEADER_ROWS = 6


@dataclass(eq=False)
class Cell:
    sentence: Sentence

    @property
    def tokens(self) -> list[Token]:
        return self.sentence.tokens

    @cached_property
    def figures(self) -> list[Figure]:
        return [token.value for token in self.sentence.of_kind("figure")]

    @cached_property
    def is_blank(self) -> bool:
        keys = [token.key for token in self.tokens if token.kind != "mark"]
        return (
            not self.figures
            and all(key in _BLANKS for key in keys)
            and keys not in (["n"], ["a"])
            and not self.sentence.has("p_value")
            and not self.says_percent
        )

    @cached_property
    def is_value(self) -> bool:
        """It starts with a number, and has at most a short remark after it."""
        words = [
            index for index, token in enumerate(self.tokens) if not token.is_("mark", "citation")
        ]
        if not words or self.tokens[words[0]].kind != "figure" or self.sentence.has("metric"):
            return False
        rest = [token for token in self.tokens[words[0] + 1 :] if token.kind != "figure"]
        is_unit = len(rest) < 4 and all(
            token.is_unknown and token.text == token.text.lower() for token in rest
        )
        return (
            all(token.kind == "mark" for token in rest)
            or (rest[0].kind == "mark" and rest[0].key != "-")
            or rest[0].is_("points", "change", "comparative", "suffix", "example")
            or (not self.figures[0].printed.is_whole and (rest[0].is_("preposition") or is_unit))
        )

    @property
    def is_whole(self) -> bool:
        return self.is_value and self.figures[0].printed.is_whole

    @property
    def may_be_count(self) -> bool:
        """`855 ± 50` was measured."""
        return self.is_whole and not self.figures[0].spread

    @property
    def says_percent(self) -> bool:
        return has_key(self.tokens, "%", "percent", "pct")

    @property
    def metrics(self) -> list[Token]:
        return self.sentence.of_kind("metric")


def tokens_of(cells: Iterable[Cell]) -> list[Token]:
    return [token for cell in cells for token in cell.tokens]


@dataclass(frozen=True)
class Row:
    index: int
    cells: list[Cell]
    headers: list[list[Cell]]  # per column, the lowest first
    above: Cell | None  # a label that fills a row of its own higher up


class Grid:
    def __init__(self, table: Table, lexicon: Lexicon) -> None:
        width = max(map(len, table.rows))
        blank = Cell(Sentence(Text(), []))
        cells = {
            text: Cell(read_label(text, lexicon)) for row in table.rows for text in row if text
        }
        self.cells = [
            [cells.get(text, blank) for text in row] + [blank] * (width - len(row))
            for row in table.rows
        ]
        self.width, self._marked = width, table.header_rows
        _settle_abbreviations(self.cells)
        self.titles: list[Cell] = []
        _settle_set_up(self.cells)
        self.rows = list(self._rows())

    @property
    def has_ellipsis(self) -> bool:
        return any(
            cell.sentence.text.value.strip() in _ELLIPSES for row in self.cells for cell in row
        )

    @property
    def lacks_header(self) -> bool:
        decimals = sum(cell.is_value and not cell.is_whole for row in self.cells for cell in row)
        return decimals > 3 and not any(any(row.headers) for row in self.rows)

    def has(self, *roles: str) -> bool:
        return any(cell.sentence.has(*roles) for row in self.cells for cell in row)

    def _rows(self) -> Iterator[Row]:
        header: list[list[Cell]] = []
        columns: list[list[Cell]] = [[] for _ in range(self.width)]
        above, in_body = None, False
        for index, cells in enumerate(self.cells):
            filled = _filled(cells)
            has_values = any(
                cell.is_value or (cell.figures and cell.metrics and in_body) for cell in filled
            )
            if not filled:
                continue
            is_alone = len(filled) == 1 < self.width and (cells[0] is filled[0] or in_body)
            if is_alone and not has_values:
                if header:
                    above = filled[0]
                else:
                    self.titles.append(filled[0])
            elif self._is_header(index, filled, has_values, in_body, bool(header)):
                header = [] if in_body else header[-_MOST_HEADER_ROWS:]
                header, in_body = [*header, _spread(cells, header)], False
                columns = [_filled(column) for column in zip(*reversed(header), strict=True)]
            else:
                if not in_body and self._corner_names_metric(columns):
                    columns = [[], *([*column, *columns[0]] for column in columns[1:])]
                in_body = True
                yield Row(index, cells, columns, above)

    def _corner_names_metric(self, columns: list[list[Cell]]) -> bool:
        """Above the rows' labels, the table's only metric stands over every column."""
        naming = [cell for row in self.cells for cell in row if cell.metrics]
        is_only = len(naming) == 1 == len(naming[0].metrics) and naming == columns[0]
        return is_only and not any(row[0].figures for row in self.cells)

    def _is_header(
        self, index: int, filled: list[Cell], has_values: bool, in_body: bool, has_header: bool
    ) -> bool:
        names = sum(bool(cell.metrics) and not cell.figures for cell in filled)
        if in_body:
            return not has_values and names > 1
        is_result = any(
            cell.metrics and cell.figures and len(cell.tokens) < 8 * len(cell.figures)
            for cell in filled
        )
        if is_result and (has_header or not self._marked):
            return False
        if not has_values:
            return index < (self._marked or 4) or names > 0
        if filled[0].metrics and not any(cell.is_whole for cell in filled[1:]):
            return False
        is_marked = index < (self._marked or 0)
        return is_marked or (
            not has_header and index == 0 and self.cells[0][0].is_blank and len(self.cells) > 1
        )


def _filled(cells: Iterable[Cell]) -> list[Cell]:
    """A cell that spans several places counts once."""
    return list(dict.fromkeys(cell for cell in cells if not cell.is_blank))


def _spread(cells: list[Cell], header: list[list[Cell]]) -> list[Cell]:
    """A format without spans leaves a group's name over its first column: fill it rightward."""
    if header:
        upper = header[-1]
        names = [cell.sentence.words for cell in cells if not cell.is_blank]
        for column in range(2, len(upper)) if len(set(names)) < len(names) else ():
            if upper[column].is_blank and not cells[column].is_blank:
                upper[column] = upper[column - 1]
    return list(cells)


def _settle_abbreviations(rows: list[list[Cell]]) -> None:
    """`P` or `Se` is a metric only as a whole label among others, and `AP` goes by its company."""
    labels = [cell for row in rows for cell in row if not cell.figures]
    has_symbols = any(is_symbol(cell.tokens[0]) for cell in labels if len(cell.tokens) == 1)
    cells = [cell for row in rows for cell in row if cell.metrics]
    for cell in cells:
        tokens = cell.tokens
        kept = [_as_named(tokens, index, has_symbols) for index in range(len(tokens))]
        cell.sentence = Sentence(cell.sentence.text, kept)
    _settle_cited_methods(rows)
    named = {token.value.metric for cell in cells for token in cell.metrics}
    vouching = {key for key, names in vocabulary("metrics").items() if names.get("vouches")}
    for cell in cells:
        tokens = list(cell.tokens)
        for index, token in enumerate(tokens):
            if token.kind == "metric" and token.key == "ap" and "map" in named:
                tokens[index] = token._replace(value=token.value.but(metric="map"))
            elif token.kind == "metric" and "label_only" in token.tags:
                company = _NEEDS.get(token.key, vouching) & named - {token.value.metric}
                # `Map` with a capital and no threshold may be the everyday word.
                is_plain = token.key in ("map", "roc") and (
                    token.text != "Map" or token.value.params
                )
                if not (company or is_plain):
                    tokens[index] = token.as_word()
        cell.sentence = Sentence(cell.sentence.text, tokens)


def _settle_cited_methods(rows: list[list[Cell]]) -> None:
    """Among other cited methods, `MAE (He et al., 2022)` is a method too."""
    cited = [row[0] for row in rows if row[0].sentence.has("citation")]
    for cell in cited if not all(cell.metrics for cell in cited) else ():
        tokens = [token.as_word() if token.kind == "metric" else token for token in cell.tokens]
        cell.sentence = Sentence(cell.sentence.text, tokens)


def _as_named(label: list[Token], index: int, has_symbols: bool) -> Token:
    """A metric's name may be only a part of another's: `s+p`, `F1-Thresh`, `κ` beside `η`."""
    token = label[index]
    if token.kind != "metric":
        return token
    rest = [other for other in label[index + 1 :] if other.key != "-" and other.kind != "name"]
    if len(rest) == 1 and rest[0].names_setting("threshold"):
        return token.as_word()
    if index == len(label) - 2 and label[-1].key == "-" and not label[-1].gap:
        return token.as_word()  # `F1−` is of the negative class, or of something else
    if index > 1 and label[index - 1].key == "+" and label[index - 2].key != "(":
        return token.as_word()  # a term of a loss, as in `BCE + MAE`
    is_part = any(other.is_unknown or other.key in ("+", "→") for other in label)
    is_part |= at(label, index - 1).key == "." and not token.gap  # as in `n.r.`
    is_other = (is_part and token.is_("label_only")) or (has_symbols and is_letter(token))
    return token.as_word() if is_other else token


def _settle_set_up(rows: list[list[Cell]]) -> None:
    """A label with `loss` or `IoU` in it names no result where it crosses another metric."""
    named: dict[bool, list[tuple[int, Cell]]] = {True: [], False: []}  # by whether it labels a row
    for row in rows:
        labels = [pair for pair in enumerate(row) if pair[1].metrics and not pair[1].figures]
        named[bool(labels) and any(cell.is_value for cell in row)] += labels
    for in_row, labels in named.items():
        is_crossed = any(not _may_set_up(cell) for _, cell in named[not in_row])
        has_boxes = any(names_boxes(token) for _, cell in labels for token in cell.metrics)
        for column, cell in (pair for pair in labels if _may_set_up(pair[1])):
            below = [row[column].figures[0].printed for row in rows if row[column].is_value]
            are_thresholds = names_overlap(cell.metrics[0]) and all(map(is_usual_threshold, below))
            if is_crossed or (not in_row and (not below or (are_thresholds and has_boxes))):
                cell.sentence = Sentence(cell.sentence.text, list(map(as_set_up, cell.tokens)))


def _may_set_up(cell: Cell) -> bool:
    return {names_loss(token) or names_overlap(token) for token in cell.metrics} == {True}
