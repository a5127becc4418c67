"""The claims of one row of a table: each value, read with its labels and its column's headers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from metricaudit.claims import doubts
from metricaudit.claims.context.labels import label_scope
from metricaudit.claims.context.other_metrics import other_claims
from metricaudit.claims.context.scope import Scope
from metricaudit.claims.context.surroundings import Surroundings, claim_of, with_belongings
from metricaudit.claims.doubts import SURE, Doubt
from metricaudit.claims.lexing.figures import Figure
from metricaudit.claims.lexing.metric_parts import crossed, has_parts
from metricaudit.claims.lexing.tokens import CARRYING, Token, has, has_key
from metricaudit.claims.pairing.plausible_values import in_range
from metricaudit.claims.prose.counts import sentence_counts
from metricaudit.claims.prose.values import sentence_claims
from metricaudit.claims.statements import Claim, Spot
from metricaudit.claims.tables.counts import cell_counts, counts_examples
from metricaudit.claims.tables.differences import cell_difference, is_signed, names_difference
from metricaudit.claims.tables.grid import Cell, Row, tokens_of
from metricaudit.claims.tables.measures import Measures
from metricaudit.claims.tables.row_labels import RowLabels, name_model
from metricaudit.core.printed import Printed
from metricaudit.core.reading import OTHER, Reading
from metricaudit.documents.text import Text
from metricaudit.metrics.registry import Metric, metric_of

_LOOKS_BACK = 40  # claims of its row that a spread or a difference may be about


class _Name(NamedTuple):
    reading: Reading
    spot: Spot | None = None
    cues: frozenset[str] = frozenset()
    doubt: Doubt = SURE


class RowReader:
    def __init__(
        self,
        row: Row,
        labels: RowLabels,
        measures: Measures,
        around: Surroundings,
        above: dict[int, list[Claim]],
    ) -> None:
        self.row, self.labels, self.measures, self.around = row, labels, measures, around
        self.above = above  # the last results of each column
        self.found: list[Claim] = []

    def claims(self, taken: set[Text]) -> list[Claim]:
        cells = self.row.cells
        for column, cell in enumerate(cells):
            is_read = cell.sentence.text in taken or (column and cell is cells[column - 1])
            if is_read or not cell.figures or column in self.labels.columns:
                continue
            if not cell.is_value:
                self.found += self._sentence(column, cell)
                continue
            claims = list(self._value(column, cell))
            self.found += claims
            if results := [claim for claim in claims if _is_known_result(claim)]:
                self.above[column] = results
        return self.found

    def _sentence(self, column: int, cell: Cell) -> Iterable[Claim]:
        """A cell that names what it holds, such as `TP: 40` or `recall 0.8`."""
        if not cell.sentence.has("count", "metric"):
            return []
        scopes = [*self.labels.scopes(self.row, column), *self.around.scopes]
        if not cell.metrics:
            return sentence_counts(
                cell.sentence, (), replace(self._around(column, False), scopes=scopes)
            )
        group = self.around.group, self.row.index, column
        around = replace(self.around, scopes=scopes, group=group, metric=None)
        return sentence_claims(cell.sentence, around)[0]

    def _value(self, column: int, cell: Cell) -> Iterator[Claim]:
        headers, beside = self.row.headers[column], self.labels.cells(self.row, column)
        named, first = self._metric_label(headers, beside), cell.figures[0]
        remarks = cell.sentence.of_kind("count") if cell.is_whole else []
        measure = remarks[0] if remarks else _other_measure(headers, named)
        if measure is None and named is None:
            measure = _other_measure(beside, None)
        counted = measure.value if measure and measure.kind == "count" else None
        is_target = any(map(_names_target, headers))
        if counted or counts_examples(cell, headers, beside, self.labels.is_per_class):
            scopes = self._scopes(column, cell)
            around = self._around(column, bool(counted) and not _other_measure(headers, None))
            for claim in cell_counts(cell, [*headers, *beside], counted, scopes, around):
                yield replace(claim, cues=claim.cues | self.labels.cues)
        elif any(map(names_difference, headers)):
            results = list(filter(_is_known_result, self.found[-_LOOKS_BACK:]))
            yield from cell_difference(cell, first, headers, named, results, self.around)
        elif any(map(names_difference, beside)) and (named not in headers or is_signed(first)):
            results = self.above.get(column, [])
            yield from cell_difference(cell, first, beside, named, results, self.around)
        elif not is_target and not self.labels.is_sum(self.row, column):
            results = [] if measure else list(self._results(column, cell, named))
            yield from results or (() if named and not measure else self._other(column, cell))
            for figure in filter(is_signed, cell.figures[1:]):  # as in `85.4 (-3.7)`
                yield from cell_difference(cell, figure, [], None, results[:1], self.around)

    def _other(self, column: int, cell: Cell) -> Iterator[Claim]:
        headers, beside = self.row.headers[column], self.labels.cells(self.row, column)
        name, figure = self.measures.name(column, cell, headers, beside), cell.figures[0]
        if name and figure.printed.text[0] != "+":
            scopes, around = self._scopes(column, cell), self._around(column, name not in headers)
            yield from other_claims(cell.sentence.text, figure, name.sentence, scopes, around)

    def _metric_label(self, headers: list[Cell], beside: list[Cell]) -> Cell | None:
        in_row = next((label for label in beside if label.metrics), None)
        # scikit-learn prints the accuracy under `f1-score`.
        is_short = in_row and len(in_row.tokens) < 5
        if is_short and self.labels.is_per_class and not has(tokens_of(headers), "count"):
            return in_row
        return next((header for header in headers if header.metrics), in_row)

    def _scopes(self, column: int, cell: Cell, is_error: bool = False) -> list[Scope]:
        remark = [token for token in cell.tokens if token.kind != "figure"]
        headers = [self._header_scope(header, is_error) for header in self.row.headers[column]]
        beside = self.labels.scopes(self.row, column, is_error)
        nearest = label_scope(remark)
        labels = self.labels.cells(self.row, column)
        marks = "".join(label.sentence.text.value for label in (cell, *labels))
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
        words = tuple(
            token.text.lower()
            for token in tokens_of(self.row.headers[column])
            if token.is_("name", "figure")
            or (token.kind == "word" and not token.is_(*CARRYING, "link", "matrix", "example"))
        )
        is_per_class = self.labels.is_per_class
        place = "classes" if is_per_class else column if by_column else self.row.index
        subject = self.labels.subject(self.row, column) if by_column or is_per_class else ()
        return replace(
            self.around, group=(self.around.group, place, words, subject, self.row.above)
        )

    def _results(self, column: int, cell: Cell, named: Cell | None) -> Iterator[Claim]:
        headers = self.row.headers[column]
        if named is None and self.row.above and len(self.row.above.metrics) == 1:
            named = self.row.above
        names = self._names(column, cell, named)
        is_zipped = len(names) == len(cell.figures)
        if not names or (len({name.reading for name in names}) > 1 and not is_zipped):
            return
        says_percent = any(label.says_percent for label in (*headers, named) if label)
        for position, figure in enumerate(cell.figures):
            name, number = names[position if is_zipped else 0], figure.number.value
            metric = metric_of(name.reading)
            is_remark = position and not is_zipped and (number.is_whole or is_signed(figure))
            if (
                is_remark
                or number.text[0] == "+"
                or not self._could_be(number, metric, bool(named))
            ):
                continue
            scopes = self._scopes(column, cell, not metric.is_share)
            _keep_own_part(scopes, position, len(cell.figures))
            scopes[0].suspect(name.doubt)
            around = self._around(column, named is not None and named not in headers)
            claim = claim_of(
                "metric", cell.sentence.text, figure.number, name.reading, scopes, around
            )
            claim = replace(claim, name=name.spot, cues=claim.cues | name.cues | self.labels.cues)
            if self._holds_spread(figure, headers):
                yield from self._as_spread(claim)
            else:
                is_percent = says_percent and metric.is_share and number.value > 1
                yield from with_belongings(claim, figure, is_percent)

    def _names(self, column: int, cell: Cell, named: Cell | None) -> list[_Name]:
        """A cell's metrics: its label's, or the caption's, or the primary one of its data set."""
        headers, around = self.row.headers[column], self.around
        if named:
            labels = tokens_of([*headers, *self.labels.cells(self.row, column)])
            labels += [around.metric[1]] if around.metric and has_parts(around.metric[1]) else []
            metrics = (
                crossed(token, labels) if not named.metrics[1:] else token
                for token in named.metrics
            )
            return [_name(named.sentence.text, token, SURE, "tight") for token in metrics]
        if self._is_spread_column(headers) and self.found and self.found[-1].kind == "metric":
            return [_Name(self.found[-1].reading.of(self.found[-1].reading.metric))]
        takes_title = around.metric_is_pinned or self.measures.takes_title(
            headers, self.labels.cells(self.row, column)
        )
        labels = tokens_of([*headers, *self.labels.cells(self.row, column)])
        evaluations = [token.value for token in labels if token.kind == "evaluation"]
        primary = around.lexicon.primaries.get(evaluations[0]) if evaluations else None
        is_score = all(token.is_("score_header", "mark") for token in tokens_of(headers[:1]))
        if not (has(tokens_of(headers), "evaluation", "model") or (headers and is_score)):
            primary = None  # beside a data set's name, a column may hold anything
        if around.metric and (column or headers) and not cell.is_whole and takes_title:
            is_sure = around.metric_is_near or around.metric[1].value == primary
            return [_name(*around.metric, SURE if is_sure else doubts.FAR_METRIC)]
        return [_Name(primary)] if primary else []

    def _is_spread_column(self, headers: list[Cell]) -> bool:
        """Headed only `Std Error` or `SD`, it is about the value before it."""
        words = [token for token in tokens_of(headers[:1]) if token.kind == "word"]
        return bool(words) and all(word.is_("deviation", "standard_error") for word in words)

    def _could_be(self, number: Printed, metric: Metric, is_labelled: bool) -> bool:
        """Under its own label, a value out of range may be a slip that is worth reporting."""
        if in_range(number, metric) or not is_labelled:
            return in_range(number, metric)
        # scikit-learn negates the errors that it scores by.
        is_negated = number.value < 0 and (not metric.is_share or metric.high > 1)
        # Signs throughout a row are changes, and a lone one is a slip.
        is_lone_sign = -1 <= number.value < 0 and self._has_one_sign()
        return number.percent or 1 < number.value < 2 or is_negated or is_lone_sign

    def _has_one_sign(self) -> bool:
        signed = [is_signed(cell.figures[0]) for cell in self.row.cells if cell.is_value]
        return signed.count(True) == 1 < len(signed)

    def _holds_spread(self, figure: Figure, headers: list[Cell]) -> bool:
        """A column or row headed `SD` holds the spread of another's values."""
        labels = [*headers, *self.labels.cells(self.row, len(self.row.cells))[:2]]
        spreads = (label for label in labels if not label.sentence.has("mean"))
        is_named = has(tokens_of(spreads), "deviation", "standard_error", "interval")
        is_beside_value = has_key(tokens_of(label for label in labels if label.metrics), "±", "(")
        return is_named and not (figure.spread or figure.interval or is_beside_value)

    def _as_spread(self, claim: Claim) -> list[Claim]:
        results = [other for other in self.found[-_LOOKS_BACK:] if other.kind == "metric"]
        owners = [other for other in results if other.reading.metric == claim.reading.metric]
        if not owners or "interval" in claim.cues:
            return []
        of = owners[-1]
        return [
            replace(claim, kind="spread", of=of, reading=of.reading, alternatives=of.alternatives)
        ]


def _name(text: Text, metric: Token, doubt: Doubt, *cues: str) -> _Name:
    spot = Spot(text, metric.start, metric.end) if text else None
    doubt = doubts.NO_METRIC if metric.is_("loosely_named") else doubt
    return _Name(metric.value, spot, (metric.tags & {"bare", "exact"}).union(cues), doubt)


def _is_known_result(claim: Claim) -> bool:
    return claim.kind == "metric" and claim.reading.metric != OTHER


def _names_target(header: Cell) -> bool:
    return (
        header.sentence.has("target")
        and not header.sentence.has("label")
        and len(header.tokens) < 3
    )


def _other_measure(labels: list[Cell], named: Cell | None) -> Token | None:
    """The name of something else that the values are, such as a cost or a count."""
    for cell in labels:
        if cell is named:
            break
        for token in cell.tokens:
            is_filler = token.is_("overall") or token.value in ("label", "fold", "run", "step")
            is_filler |= bool(named) and token.key == "loss"  # the one that a model was trained by
            if token.is_("count", "quantity", "setting") and not is_filler and not cell.metrics:
                return token
    return None


def _keep_own_part(scopes: list[Scope], position: int, figures: int) -> None:
    """Under `train / test`, the second of two figures in a cell is the test's."""
    for scope in scopes if figures > 1 else ():
        for part, values in scope.parts.items():
            scope.parts[part] = [values[position]] if len(values) == figures else values
        if len(scope.variants) == figures:
            scope.variants = [scope.variants[position]]
