"""The claims of a table: each value, read with its row and column headers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from metricaudit.claims.building import Surroundings, claim_of, with_belongings
from metricaudit.claims.cells import Cell, Grid, Row
from metricaudit.claims.figures import Figure
from metricaudit.claims.matrices import matrix_claims
from metricaudit.claims.pairing import in_range
from metricaudit.claims.prose import sentence_claims
from metricaudit.claims.row_labels import RowLabels
from metricaudit.claims.scope import BASELINE, Scope, label_scope, named_in
from metricaudit.claims.statements import Claim, Doubt, Grade, Spot, gravest
from metricaudit.claims.tokens import Token
from metricaudit.core.reading import Reading
from metricaudit.documents.text import Text

_UNNAMED_RIVAL = Doubt(Grade.OPEN, "the table does not say which two results it is between")


def table_claims(grid: Grid, around: Surroundings) -> list[Claim]:
    matrix = matrix_claims(grid, around)
    taken = {claim.spot.text for claim in matrix if claim.spot}
    labels = RowLabels(grid, around.lexicon)
    rows = [list(_Reader(row, labels, around).claims(taken)) for row in grid.rows]
    logs = [own for own in rows if own and "log" in own[0].cues]
    # Of a log by epoch, only the last line can be a result.
    return (
        matrix + [claim for own in rows if own not in logs[:-1] for claim in own]
        if logs
        else matrix + [c for own in rows for c in own]
    )


class _Reader:
    def __init__(self, row: Row, labels: RowLabels, around: Surroundings) -> None:
        self.row, self.labels, self.around = row, labels, around
        self.found: list[Claim] = []

    def claims(self, taken: set[Text]) -> Iterator[Claim]:
        cells = self.row.cells
        for column, cell in enumerate(cells):
            if (
                cell.sentence.text in taken
                or not cell.figures
                or cell in cells[:column]
                or column in self.labels.columns
            ):
                continue
            if cell.is_value:
                self.found += self._value(column, cell)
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
        measure = _other_measure(headers, named) or (
            None if named else _other_measure(beside, None)
        )
        if (measure and measure.kind == "count") or self._counts_examples(headers, beside, cell):
            yield from self._count(column, cell, measure)
        elif any(
            own.sentence.has("change") or _opens_with_contrast(own)
            for own in (*headers, *([] if named in headers else beside))
        ):
            yield from self._difference(column, cell, named)
        elif measure is None and not any(
            own.sentence.has("target") and not own.sentence.has("label") and len(own.tokens) < 3
            for own in headers
        ):
            yield from self._metric(column, cell, named)

    def _scopes(self, column: int, cell: Cell, is_error: bool = False) -> list[Scope]:
        remark = [token for token in cell.tokens if token.kind != "figure"]
        headers = [label_scope(own.tokens, is_error) for own in self.row.headers[column]]
        beside = self.labels.scopes(self.row, column, is_error)
        return [label_scope(remark), *beside[:1], *headers, *beside[1:]]

    def _around(self, column: int, by_column: bool) -> Surroundings:
        headers = self.row.headers[column]
        words = tuple(
            t.text.lower()
            for own in headers
            for t in own.tokens
            if (t.kind == "word" and not t.is_("neutral", "link")) or t.kind in ("name", "figure")
        )
        place = "classes" if self.labels.is_per_class else column if by_column else self.row.index
        extra = (
            self.labels.subject(self.row, column) if by_column or self.labels.is_per_class else ()
        )
        return replace(self.around, group=(self.around.group, place, words, extra, self.row.above))

    def _metric(self, column: int, cell: Cell, named: Cell | None) -> Iterator[Claim]:
        headers = self.row.headers[column]
        if named is None and self.row.above and len(self.row.above.metrics) == 1:
            named = self.row.above
        metrics = [(named.sentence.text, token) for token in named.metrics] if named else []
        is_own = bool(metrics)
        if not metrics and self.around.metric and not cell.is_whole:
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
            if (
                not in_range(number, traits)
                and not is_tight
                and not (is_own and number.value < 0 and not traits.is_share)
            ):
                continue
            if (
                position and not is_zipped and (number.is_whole or number.text[0] in "+-−")
            ) or number.text[0] == "+":
                continue
            scopes = self._scopes(column, cell, not traits.is_share)
            _keep_own_part(scopes, position, len(cell.figures))
            if not is_own and not self.around.metric_is_near and token:
                scopes[0].suspect(Doubt(Grade.LOOSE, "its metric is named only in a heading"))
            around = self._around(column, named is not None and named not in headers)
            claim = claim_of("metric", cell.sentence.text, figure.number, reading, scopes, around)
            name = Spot(text, token.start, token.end) if text and token else None
            cues = (
                (token.tags & {"bare"} if token else set())
                | ({"tight"} if is_own else set())
                | self.labels.cues
            )
            yield from self._as_spread(
                replace(claim, name=name, cues=claim.cues | cues), figure, is_percent, headers
            )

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
                for c in self.found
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

    def _counts_examples(self, headers: list[Cell], beside: list[Cell], cell: Cell) -> bool:
        labels = [*headers[:1], *beside[:1]]
        if (
            not cell.is_whole
            or any(own.metrics for own in labels[:1])
            or any(t.is_unknown for own in headers[:1] for t in own.tokens)
        ):
            return False
        is_counted = any(
            t.is_("example") or t.key in ("n", "count", "size", "testsamples", "testimages")
            for own in labels
            for t in own.tokens
        )
        has_class = self.labels.is_per_class or any(own.sentence.has("label") for own in labels)
        has_split = any(own.sentence.has("split") for own in labels)
        return (is_counted and (has_class or has_split)) or (has_class and has_split)

    def _count(self, column: int, cell: Cell, measure: Token | None) -> Iterator[Claim]:
        number = cell.figures[0].number
        if number.value.value != int(number.value.value) or number.value.percent:
            return
        scopes = self._scopes(column, cell)
        claim = claim_of(
            "count",
            cell.sentence.text,
            number,
            Reading("support"),
            scopes,
            self._around(column, False),
        )
        metric = measure.value if measure and measure.kind == "count" else "support"
        if metric == "support" and claim.reading.label is None:
            metric = "examples"
        doubt = claim.doubt
        if (measure is None or measure.kind != "count") and claim.reading.split is None:
            doubt = gravest(
                doubt, Doubt(Grade.OPEN, "the table does not say that it counts the test set")
            )
        readings = [reading.but(metric=metric, variant=None) for reading in claim.readings]
        yield replace(
            claim,
            reading=readings[0],
            alternatives=tuple(readings[1:]),
            doubt=doubt,
            cues=claim.cues | self.labels.cues,
        )

    def _difference(self, column: int, cell: Cell, named: Cell | None) -> Iterator[Claim]:
        header = [token for own in self.row.headers[column] for token in own.tokens]
        rivals = named_in(header, is_label=True).parts.get("model", [])
        results = [claim for claim in self.found if claim.kind == "metric"]
        if named:
            results = [
                claim for claim in results if claim.reading.metric == named.metrics[0].value.metric
            ]
        if not results:
            return
        models = list(dict.fromkeys(claim.reading.model for claim in results))
        if not rivals and len(models) == len(results) == 2:
            rivals = [BASELINE if BASELINE in models else models[0]]
        owners = [claim for claim in results if claim.reading.model not in rivals] or results
        readings = tuple(dict.fromkeys(reading for claim in owners for reading in claim.readings))
        figure = cell.figures[0]
        claim = claim_of(
            "difference", cell.sentence.text, figure.number, Reading(), [], self.around
        )
        doubt = gravest(
            min(own.doubt for own in owners),
            Doubt() if len(rivals) == 1 and rivals[0] else _UNNAMED_RIVAL,
        )
        claim = replace(
            claim,
            reading=readings[0],
            alternatives=readings[1:],
            against=next(iter(rivals), None),
            doubt=doubt,
            group=owners[0].group,
            context=owners[0].context,
        )
        yield from with_belongings(claim, figure, any(token.key == "%" for token in header))


def _other_measure(labels: list[Cell], named: Cell | None) -> Token | None:
    """The name of something else that the values are, such as a cost or a count."""
    for cell in labels:
        if cell is named:
            break
        for token in cell.tokens:
            is_filler = token.is_("overall") or token.key in (
                "class",
                "label",
                "fold",
                "run",
                "seed",
            )
            if (
                token.kind in ("count", "quantity", "setting")
                and not is_filler
                and not cell.metrics
            ):
                return token
    return None


def _opens_with_contrast(cell: Cell) -> bool:
    return bool(cell.tokens) and cell.tokens[0].key in ("vs", "versus")


def _keep_own_part(scopes: list[Scope], position: int, figures: int) -> None:
    """Under `train / test`, the second of two figures in a cell is the test's."""
    for scope in scopes if figures > 1 else ():
        for part, values in scope.parts.items():
            scope.parts[part] = [values[position]] if len(values) == figures else values
        scope.variants = (
            [scope.variants[position]] if len(scope.variants) == figures else scope.variants
        )
