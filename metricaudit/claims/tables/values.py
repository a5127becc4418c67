"""The claims of a table: each value, read with its row and column headers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from metricaudit.claims import doubts
from metricaudit.claims.context.labels import label_scope
from metricaudit.claims.context.scope import Scope
from metricaudit.claims.context.surroundings import Surroundings, claim_of, with_belongings
from metricaudit.claims.doubts import SURE
from metricaudit.claims.lexing.figures import Figure
from metricaudit.claims.lexing.tokens import CARRYING, Token, at
from metricaudit.claims.prose.counts import sentence_counts
from metricaudit.claims.prose.plausible_values import in_range
from metricaudit.claims.prose.values import sentence_claims
from metricaudit.claims.statements import Claim, Spot
from metricaudit.claims.tables.counts import cell_count, counts_examples
from metricaudit.claims.tables.differences import cell_difference
from metricaudit.claims.tables.grid import Cell, Grid, Row
from metricaudit.claims.tables.matrices import matrix_claims
from metricaudit.claims.tables.row_labels import RowLabels, name_model
from metricaudit.core.reading import Reading
from metricaudit.documents.text import Text

_LOOKS_BACK = 40  # claims of its row that a spread or a difference may be about


def table_claims(grid: Grid, around: Surroundings) -> list[Claim]:
    claims = matrix_claims(grid, around)
    taken = {claim.spot.text for claim in claims if claim.spot}
    labels = RowLabels(grid, around.lexicon)
    if around.metric and not around.metric_is_near and not _names_results(grid):
        around = replace(around, metric=None)
    above: dict[int, list[Claim]] = {}
    for row in grid.rows:
        claims += _Reader(row, labels, around, above).claims(taken)
    return _also_at(claims, _thresholds(grid))


def _names_results(grid: Grid) -> bool:
    """Whether a table that names no metric still looks like one of results."""
    if grid.rows and any(own.sentence.has("actual", "predicted") for own in grid.cells[0]):
        return False
    return grid.has(
        "model",
        "model_header",
        "split",
        "variant",
        "label",
        "slice",
        "evaluation",
        "overall",
        "kinds",
    ) or any(
        token.key in ("score", "scores", "fold", "class")
        for cell in grid.cells[0]
        for token in cell.tokens
    )


def _thresholds(grid: Grid) -> list[float]:
    rows = [
        row
        for row in grid.rows
        if row.cells[-1].is_value
        and not row.cells[0].metrics
        and any(token.value == "threshold" for token in row.cells[0].sentence.of_kind("setting"))
    ]
    return sorted({float(row.cells[-1].figures[0].printed.value) for row in rows})[:3]


def _also_at(claims: list[Claim], thresholds: list[float]) -> list[Claim]:
    """A threshold in one row of a table may be what the other rows were measured at."""
    changed: dict[Claim | None, Claim] = {}
    for claim in claims:
        is_open = claim.reading.threshold is None
        more = [claim.reading.but(threshold=own) for own in thresholds if is_open]
        alternatives = (*claim.alternatives, *more)
        changed[claim] = replace(claim, alternatives=alternatives, of=changed.get(claim.of))
    return list(changed.values())


class _Reader:
    def __init__(
        self, row: Row, labels: RowLabels, around: Surroundings, above: dict[int, list[Claim]]
    ) -> None:
        self.row, self.labels, self.around = row, labels, around
        self.above = above  # the last results of each column
        self.found: list[Claim] = []

    def claims(self, taken: set[Text]) -> Iterator[Claim]:
        cells = self.row.cells
        for column, cell in enumerate(cells):
            if (
                cell.sentence.text in taken
                or not cell.figures
                or (column and cell is cells[column - 1])
                or column in self.labels.columns
            ):
                continue
            if cell.is_value:
                claims = list(self._value(column, cell))
                self.found += claims
                if results := [claim for claim in claims if claim.kind == "metric"]:
                    self.above[column] = results
            elif cell.sentence.has("count") and not cell.metrics:
                scopes = [*self.labels.scopes(self.row, column), *self.around.scopes]
                around = replace(self._around(column, False), scopes=scopes)
                self.found += sentence_counts(cell.sentence, (), around)
            elif cell.metrics:
                scopes = [*self.labels.scopes(self.row, column), *self.around.scopes]
                around = replace(
                    self.around,
                    scopes=scopes,
                    group=(self.around.group, self.row.index, column),
                    metric=None,
                )
                self.found += sentence_claims(cell.sentence, around)[0]
        return iter(self.found)

    def _value(self, column: int, cell: Cell) -> Iterator[Claim]:
        headers, beside = self.row.headers[column], self.labels.cells(self.row, column)
        row_metric = next((own for own in beside if own.metrics), None)
        named = next((own for own in headers if own.metrics), row_metric)
        # scikit-learn prints the accuracy under `f1-score`.
        if (
            row_metric
            and len(row_metric.tokens) < 5
            and not any(h.sentence.has("count") for h in headers)
        ):
            named = row_metric if self.labels.is_per_class or named is None else named
        remark = next(iter(cell.sentence.of_kind("count")), None) if cell.is_whole else None
        measure = (
            remark
            or _other_measure(headers, named)
            or (None if named else _other_measure(beside, None))
        )
        counted = measure.value if measure and measure.kind == "count" else None
        if counted or counts_examples(cell, headers, beside, self.labels.is_per_class):
            scopes, around = (
                self._scopes(column, cell),
                self._around(column, bool(counted) and not _other_measure(headers, None)),
            )
            for figure, name in _counted(cell, [*headers, *beside], counted):
                for claim in cell_count(cell, figure, name, scopes, around):
                    yield replace(claim, cues=claim.cues | self.labels.cues)
        elif any(map(_names_difference, headers)):
            results = self.found[-_LOOKS_BACK:]
            yield from cell_difference(cell, cell.figures[0], headers, named, results, self.around)
        elif any(
            _names_difference(label) and (named not in headers or _is_signed(cell.figures[0]))
            for label in beside
        ):
            results = self.above.get(column, [])
            yield from cell_difference(cell, cell.figures[0], beside, named, results, self.around)
        elif measure is None and not any(
            own.sentence.has("target") and not own.sentence.has("label") and len(own.tokens) < 3
            for own in headers
        ):
            results = list(self._metric(column, cell, named))
            yield from results
            for figure in filter(_is_signed, cell.figures[1:]):  # as in `85.4 (-3.7)`
                yield from cell_difference(cell, figure, [], None, results[:1], self.around)

    def _scopes(self, column: int, cell: Cell, is_error: bool = False) -> list[Scope]:
        remark = [token for token in cell.tokens if token.kind != "figure"]
        headers = [self._header_scope(header, is_error) for header in self.row.headers[column]]
        beside = self.labels.scopes(self.row, column, is_error)
        nearest = label_scope(remark)
        marked = (
            label.sentence.text.value for label in (cell, *self.labels.cells(self.row, column))
        )
        marks = "".join(marked)
        for mark, doubt in self.around.footnotes.items():
            nearest.suspect(doubt if mark in marks else SURE)
        return [nearest, *beside[:1], *headers, *beside[1:]]

    def _header_scope(self, header: Cell, is_error: bool) -> Scope:
        scope = label_scope(header.tokens, is_error)
        others = [
            headers[0]
            for cell, headers in zip(self.row.cells, self.row.headers, strict=True)
            if cell.is_value and headers and header not in headers
        ][:_LOOKS_BACK]
        is_plain = not header.metrics and not header.sentence.has("restricts")
        is_beside_models = any(other.sentence.has("declared") for other in others)
        # The only column of values may be called anything, if the rows name the metrics.
        is_only_one = not others and any(cell.metrics for cell in self.row.cells)
        if is_plain and ("model" in scope.parts or is_beside_models):
            name_model(scope, header)
        elif is_plain and is_only_one and scope.doubt.id == doubts.QUALIFIER.id:
            scope.doubt = SURE
        if "mean" in scope.cues and is_plain and others and not scope.parts:
            is_known = all(other.sentence.has("evaluation", "change") for other in others)
            scope.cues.add("over_data_sets" if is_known else "over_unknown_columns")
        return scope

    def _around(self, column: int, by_column: bool) -> Surroundings:
        headers = self.row.headers[column]
        words = tuple(
            t.text.lower()
            for own in headers
            for t in own.tokens
            if (t.kind == "word" and not t.is_(*CARRYING, "link", "matrix", "example"))
            or t.kind in ("name", "figure")
        )
        place = "classes" if self.labels.is_per_class else column if by_column else self.row.index
        extra = (
            self.labels.subject(self.row, column) if by_column or self.labels.is_per_class else ()
        )
        return replace(self.around, group=(self.around.group, place, words, extra, self.row.above))

    def _metric(self, column: int, cell: Cell, named: Cell | None) -> Iterator[Claim]:
        headers = self.row.headers[column]
        if self.labels.is_sum(self.row, column):
            return
        if named is None and self.row.above and len(self.row.above.metrics) == 1:
            named = self.row.above
        metrics = [(named.sentence.text, token) for token in named.metrics] if named else []
        is_own = bool(metrics)
        if not metrics and self.around.metric and (column or headers) and not cell.is_whole:
            metrics = [self.around.metric]
        is_zipped = len(metrics) == len(cell.figures)
        if len({token.value for _, token in metrics}) > 1 and not is_zipped:
            return
        for position, figure in enumerate(cell.figures):
            text, token = metrics[position if is_zipped else 0] if metrics else (None, None)
            reading = token.value if token else self._primary(headers)
            if reading is None:
                return
            traits = self.around.lexicon.metrics[reading.metric]
            is_percent = (
                any(own.says_percent for own in (*headers, *([named] if named else [])))
                and traits.is_share
            )
            number = figure.number.value
            is_tight = is_own and (number.percent or 1 < number.value < 2)
            # scikit-learn negates the errors that it scores by.
            is_negated = is_own and number.value < 0 and (not traits.is_share or traits.high > 1)
            # Signs throughout a row are changes, and a lone one is a slip.
            is_lone_sign = is_own and -1 <= number.value < 0 and self._has_one_sign()
            if not (in_range(number, traits) or is_tight or is_negated or is_lone_sign):
                continue
            if (
                position and not is_zipped and (number.is_whole or number.text[0] in "+-−")
            ) or number.text[0] == "+":
                continue
            scopes = self._scopes(column, cell, not traits.is_share)
            _keep_own_part(scopes, position, len(cell.figures))
            if token and token.is_("loosely_named"):
                scopes[0].suspect(doubts.NO_METRIC)
            if not is_own and not self.around.metric_is_near and token:
                scopes[0].suspect(doubts.FAR_METRIC)
            around = self._around(column, named is not None and named not in headers)
            claim = claim_of("metric", cell.sentence.text, figure.number, reading, scopes, around)
            name = Spot(text, token.start, token.end) if text and token else None
            cues = (
                (token.tags & {"bare", "exact"} if token else set())
                | ({"tight"} if is_own else set())
                | self.labels.cues
            )
            yield from self._as_spread(
                replace(claim, name=name, cues=claim.cues | cues), figure, is_percent, headers
            )

    def _has_one_sign(self) -> bool:
        signed = [_is_signed(cell.figures[0]) for cell in self.row.cells if cell.is_value]
        return signed.count(True) == 1 < len(signed)

    def _as_spread(
        self, claim: Claim, figure: Figure, is_percent: bool, headers: list[Cell]
    ) -> Iterator[Claim]:
        """A column or row headed `SD` holds the spread of another's values."""
        labels = [*headers, *self.labels.cells(self.row, len(self.row.cells))[:2]]
        is_spread = any(
            own.sentence.has("deviation", "standard_error", "interval")
            and not own.sentence.has("mean")
            for own in labels
        )
        if (
            is_spread
            and not (figure.spread or figure.interval)
            and not any(t.key in ("±", "(") for own in labels if own.metrics for t in own.tokens)
        ):
            owners = [
                c
                for c in self.found[-_LOOKS_BACK:]
                if c.kind == "metric" and c.reading.metric == claim.reading.metric
            ]
            if owners and "interval" not in claim.cues:
                yield replace(
                    claim,
                    kind="spread",
                    of=owners[-1],
                    reading=owners[-1].reading,
                    alternatives=owners[-1].alternatives,
                )
        else:
            yield from with_belongings(claim, figure, is_percent and figure.number.value.value > 1)

    def _primary(self, headers: list[Cell]) -> Reading | None:
        names = [token.value for own in headers for token in own.sentence.of_kind("evaluation")]
        return self.around.lexicon.primaries.get(names[0]) if names else None


def _other_measure(labels: list[Cell], named: Cell | None) -> Token | None:
    """The name of something else that the values are, such as a cost or a count."""
    for cell in labels:
        if cell is named:
            break
        for token in cell.tokens:
            is_filler = token.is_("overall") or token.value in ("label", "fold", "run", "step")
            if (
                token.kind in ("count", "quantity", "setting")
                and not is_filler
                and not cell.metrics
            ):
                return token
    return None


def _names_difference(cell: Cell) -> bool:
    return cell.sentence.has("change") or at(cell.tokens, 0).key in ("vs", "versus")


def _is_signed(figure: Figure) -> bool:
    return figure.printed.text[0] in "+-−"


def _counted(cell: Cell, labels: list[Cell], first: str | None) -> list[tuple[Figure, str | None]]:
    """Under `TP/FP/FN/TN`, each figure of a cell is another count."""
    label = next((label for label in labels if label.sentence.has("count")), cell)
    names = list(dict.fromkeys(token.value for token in label.sentence.of_kind("count")))
    if len(names) == len(cell.figures):
        pairs = list(zip(cell.figures, names, strict=True))
    else:
        pairs = [] if names[1:] else [(cell.figures[0], first)]
    return [] if "$" in cell.sentence.text.value else pairs


def _keep_own_part(scopes: list[Scope], position: int, figures: int) -> None:
    """Under `train / test`, the second of two figures in a cell is the test's."""
    for scope in scopes if figures > 1 else ():
        for part, values in scope.parts.items():
            scope.parts[part] = [values[position]] if len(values) == figures else values
        scope.variants = (
            [scope.variants[position]] if len(scope.variants) == figures else scope.variants
        )
