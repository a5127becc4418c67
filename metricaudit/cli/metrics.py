from typing import Annotated, Literal

from typer import Option

from metricaudit.cli.console import say, say_json, with_clear_errors, write_document
from metricaudit.cli.inputs import ManifestPath, load_evaluations
from metricaudit.output.result import SCHEMA_VERSION
from metricaudit.output.tables.all_metrics import all_rows, csv_text, tables_text

Format = Literal["text", "json", "markdown", "latex", "csv"]


@with_clear_errors
def metrics(
    path: ManifestPath = ".",
    format: Annotated[Format, Option(help="How to print the numbers.")] = "text",
    intervals: Annotated[bool, Option("--intervals", help="Add 95% confidence intervals.")] = False,
) -> None:
    """Print the numbers that the predictions give."""
    by_evaluation = {results: all_rows(results, intervals) for results in load_evaluations(path)}
    rows = [row for listed in by_evaluation.values() for row in listed]
    if format == "json":
        say_json({"schema_version": SCHEMA_VERSION, "metrics": [row.fields() for row in rows]})
    elif format == "csv":
        write_document(csv_text(rows))
    elif format == "text":
        say([tables_text(by_evaluation, format)])
    else:
        write_document(tables_text(by_evaluation, format) + "\n")
