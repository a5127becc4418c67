"""The table that papers have: models by data sets, with an average and the best in bold."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from metricaudit.core.errors import AuditError, suggest
from metricaudit.core.grouping import grouped
from metricaudit.core.phrasing import listed
from metricaudit.core.reading import Reading
from metricaudit.metrics.listing import leading_reading, overall_readings
from metricaudit.metrics.registry import metric_of, title
from metricaudit.metrics.results import Results
from metricaudit.metrics.uncertainty.paired import rival
from metricaudit.output.escaping import for_file_name
from metricaudit.output.tables.grid import Grid
from metricaudit.output.tables.rows import SPLIT_NAMES, model_heading, shown
from metricaudit.output.tables.summary import key_readings

AVERAGE = "Avg."
_ABSENT = "–"


@dataclass(frozen=True)
class Score:
    mean: float
    spread: float | None = None
    repeats: int = 1
    over: str = ""  # runs or folds


@dataclass(frozen=True)
class Column:
    """One metric on one data set, or its average over them."""

    reading: Reading
    metric: str  # as a report names it
    data_set: str | None
    models: Sequence[str]
    scores: dict[str, Score]  # of those that have one
    digits: int | None

    @property
    def is_percent(self) -> bool:
        metric = metric_of(self.reading)
        return metric.is_share and metric.low == 0

    @property
    def heading(self) -> str:
        return self.metric + (" (%)" if self.is_percent else "")

    def written(self, value: float) -> str:
        """The decimals are the same down a column, and show the smallest of its values."""
        if self.is_percent:
            return f"{value * 100:.{1 if self.digits is None else self.digits}f}"
        smallest = min((abs(score.mean) for score in self.scores.values() if score.mean), default=0)
        needed = _decimals(shown(self.reading, smallest))
        text = f"{value:.{needed if self.digits is None else self.digits}f}"
        return text.replace("-", "−" if float(text) else "")

    def cell(self, model: str) -> str:
        if (score := self.scores.get(model)) is None:
            return _ABSENT
        spread = "" if score.spread is None else f" ± {self.written(score.spread)}"
        return self.written(score.mean) + spread

    def is_best(self, model: str) -> bool:
        """So are all that print as the best does."""
        if model not in self.scores or len(self.scores) < 2:
            return False
        choose = max if metric_of(self.reading).higher_is_better else min
        best = choose(score.mean for score in self.scores.values())
        return self.written(self.scores[model].mean) == self.written(best)


def paper_columns(
    evaluations: Sequence[Results], metrics: Sequence[str], digits: int | None
) -> list[list[Column]]:
    """For one data set, a table of its metrics. For several, a table for each metric."""
    columns = [
        column
        for results, reading in dict.fromkeys(_chosen(evaluations, metrics))
        if (column := _column(results, reading, digits, len(evaluations) > 1)).scores
    ]
    if not columns:
        help = "`metricaudit metrics` says why. Choose another with --metric."
        raise AuditError("no model has a value of this metric on the declared split", help=help)
    if len(evaluations) == 1:
        return [columns]
    tables = grouped(columns, lambda column: (column.metric, column.reading.split))
    return [[*table, *_average(table)] for table in tables.values()]


def paper_text(tables: Sequence[Sequence[Column]], format: str) -> str:
    blocks = []
    for columns in tables:
        grid, first = _grid(columns, has_bold=format != "text"), columns[0]
        name = "results" if first.data_set is None else for_file_name(first.metric).lower()
        lines = grid.booktabs(f"tab:{name}") if format == "latex" else grid.lines(format)
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def _chosen(
    evaluations: Sequence[Results], metrics: Sequence[str]
) -> Iterator[tuple[Results, Reading]]:
    scored = [results for results in evaluations if _models(results)]
    if not metrics:
        for results in scored:
            subject = results.headline.but(model=_models(results)[0])
            usual = key_readings(results, subject, ()) if len(evaluations) == 1 else []
            yield from ((results, reading) for reading in usual or [leading_reading(results)])
    offered = {results: _by_name(results) for results in scored if metrics}
    for name in metrics:
        found = [(own, names[_key(name)]) for own, names in offered.items() if _key(name) in names]
        if scored and not found:
            known = (_metric_name(own, r) for own, names in offered.items() for r in names.values())
            raise AuditError(f"the predictions give no `{name}`", help=suggest(name, set(known)))
        yield from found


def _models(results: Results) -> list[str]:
    return [model for model in results.models if results.headline.split in results.splits(model)]


def _by_name(results: Results) -> dict[str, Reading]:
    """By its full name, and the first of each metric also by its key, such as `f1`."""
    names: dict[str, Reading] = {}
    for model in _models(results):
        for reading in overall_readings(results, results.headline.but(model=model)):
            for name in (_metric_name(results, reading), reading.metric):
                names.setdefault(_key(name), reading)
    return names


def _key(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.casefold())


def _metric_name(results: Results, reading: Reading) -> str:
    """Data sets call their positive classes differently, and still share a table."""
    if reading.label is not None and reading.label == results.positive:
        return f"positive-class {title(reading.but(label=None, variant=None))}"
    return results.title(reading)


def _column(results: Results, reading: Reading, digits: int | None, is_named: bool) -> Column:
    readings = [rival(results, reading, model) for model in _models(results)]
    found = {model_heading(results, own): _score(results, own) for own in readings}
    scores = {model: score for model, score in found.items() if score}
    name = results.evaluation.name if is_named else None
    return Column(reading, _metric_name(results, reading), name, list(found), scores, digits)


def _score(results: Results, reading: Reading) -> Score | None:
    if (value := results.value_or_none(reading)) is None:
        return None
    repeats = results.repeats(reading)
    values = [found for found in map(results.value_or_none, repeats) if found is not None]
    if not repeats or len(values) < len(repeats):
        return Score(value)
    over = "runs" if results.each_run(reading) else "folds"
    return Score(fmean(values), stdev(values), len(values), over)


def _average(columns: Sequence[Column]) -> Iterator[Column]:
    """Of the models that have every data set. Errors in different units have none."""
    first = columns[0]
    scores = {
        model: Score(fmean(column.scores[model].mean for column in columns))
        for model in first.scores
        if all(model in column.scores for column in columns)
    }
    if len(columns) > 1 and scores and not metric_of(first.reading).unit_power:
        yield Column(first.reading, first.metric, AVERAGE, first.models, scores, first.digits)


def _grid(columns: Sequence[Column], has_bold: bool) -> Grid:
    headline, *others = dict.fromkeys(model for column in columns for model in column.models)
    models = [*others, headline]
    bold = {
        (row, place)
        for row, model in enumerate(models)
        for place, column in enumerate(columns, 1)
        if has_bold and column.is_best(model)
    }
    header = ["Model", *(column.data_set or column.heading for column in columns)]
    rows = [[model, *(column.cell(model) for column in columns)] for model in models]
    return Grid(_caption(columns, bool(bold)), header, rows, frozenset(bold))


def _caption(columns: Sequence[Column], has_bold: bool) -> str:
    first = columns[0]
    what = first.heading if first.data_set else "Results"
    if what.split()[0].replace("-F", "").islower():  # but not `mAP` or `nDCG`
        what = what[0].upper() + what[1:]
    text = f"{what} on the {SPLIT_NAMES[str(first.reading.split)]}"
    scores = [score for column in columns for score in column.scores.values() if score.over]
    if scores:
        counts = {score.repeats for score in scores}
        number = f"{counts.pop()} " if len(counts) == 1 else ""
        over = listed((score.over for score in scores), "or")
        text += f", as mean ± standard deviation over {number}{over}"
    return text + (", with the best in bold" if has_bold else "")


def _decimals(figure: str) -> int:
    digits, _, exponent = figure.partition("e")
    return len(digits.partition(".")[2]) - int(exponent or 0)
