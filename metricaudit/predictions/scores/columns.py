"""Which columns hold scores, where the manifest does not say, and where the declared ones are."""

from __future__ import annotations

import re
from collections.abc import Iterator

from metricaudit.core.reading import MEAN_SCORE
from metricaudit.core.resources import vocabulary
from metricaudit.manifest.score_names import score_reading
from metricaudit.predictions.numerals import list_items
from metricaudit.predictions.readers.inspect_logs import InspectLog
from metricaudit.predictions.readers.table import Table, header_key
from metricaudit.predictions.rows import Rows
from metricaudit.predictions.scores import lm_eval

_INSPECT_SCORE = re.compile(r"scores\.(.+?)\.value(?:\.(.+))?")


def usual_scores(rows: Rows) -> dict[str, str]:
    """Each score's name and column."""
    table = rows.tables[0]
    if isinstance(table, InspectLog):
        return dict(_of_inspect(table))
    if lm_eval.is_samples(table):
        return {name: name for name in _of_lm_eval(rows)}
    headers = vocabulary("scores")["headers"]
    names = {header_key(header): name for name, of in headers.items() for header in of}
    found: dict[str, str] = {}
    for header in table.header:
        if name := names.get(header_key(header)):
            found.setdefault(header if name in found else name, header)
        elif "." not in header and score_reading(header).metric != MEAN_SCORE:
            found[header] = header
    return found


def usual_column(table: Table, role: str) -> str | None:
    """`role` is `id`, `question`, `target` or `answer`."""
    return next(filter(table.has, vocabulary("scores")[role]), None)


def located(column: str, table: Table) -> str:
    """A scorer of Inspect may be named by itself, or by its whole path in the log."""
    if table.has(column) or not isinstance(table, InspectLog):
        return column
    short = re.sub(r"^samples(?:\[\])?\.", "", column)
    return next(filter(table.has, (short, f"{short}.value", f"scores.{short}.value")), column)


def _of_inspect(log: InspectLog) -> Iterator[tuple[str, str]]:
    """Named as Inspect prints them: by the first of a scorer's metrics."""
    metrics = {}
    for score in log.says("results", "scores") or ():
        match score:
            case {"name": str(name), "metrics": dict(of_score)}:
                metrics[name] = next(iter(of_score), "")
    found = list(filter(None, map(_INSPECT_SCORE.fullmatch, log.header)))
    for column in found:
        name = column[2] or column[1]
        if metrics.get(name, "accuracy") == "accuracy" and not column[2]:
            name = f"{name} accuracy" if column is not found[0] else "accuracy"
        yield name, column[0]


def _of_lm_eval(rows: Rows) -> Iterator[str]:
    """Its metrics that are means. A pair of texts or numbers is for one over the corpus."""
    table = rows.tables[0]
    if table.has("metrics"):
        names = [name.strip("'\"") for name in list_items(rows.labels("metrics").at(0))]
    else:  # older releases put them last
        last = max(map(table.header.index, filter(table.header.__contains__, _BEFORE_METRICS)))
        names = table.header[last + 1 :]
    names = list(filter(table.has, names))
    rows.prefetch(dict.fromkeys(names, False))
    for name in names:
        first = rows.labels(name).at(0)
        is_mean = not first.startswith("[") or set(list_items(first)) <= {"True", "False"}
        if is_mean and name not in ("perplexity", "bypass"):
            yield name


_BEFORE_METRICS = (lm_eval.DOCUMENT, "resps", "filtered_resps", lm_eval.FILTER, "target_hash")
