from typing import Annotated, Literal

from typer import Option

from metricaudit.cli.console import say, say_json, with_clear_errors, write_document
from metricaudit.cli.inputs import ManifestPath, load_evaluations
from metricaudit.core.errors import AuditError
from metricaudit.output.result import SCHEMA_VERSION
from metricaudit.output.tables.all_metrics import all_rows, csv_text, tables_text
from metricaudit.output.tables.macros import macros_text
from metricaudit.output.tables.paper import paper_columns, paper_text

Format = Literal["text", "json", "markdown", "latex", "csv", "macros"]


@with_clear_errors
def metrics(
    path: ManifestPath = ".",
    format: Annotated[Format, Option(help="How to print the numbers.")] = "text",
    intervals: Annotated[bool, Option("--intervals", help="Add 95% confidence intervals.")] = False,
    paper: Annotated[
        bool, Option("--paper", help="Only a paper's table: models by data sets, the best in bold.")
    ] = False,
    metric: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A metric for that table, such as macro-F1. Repeat for more."),
    ] = None,
    digits: Annotated[
        int | None, Option(metavar="N", min=0, max=9, help="The decimals in that table.")
    ] = None,
) -> None:
    """Print the numbers that the predictions give."""
    if not (paper or metric or digits is not None or format == "macros"):
        _print_all(path, format, intervals)
        return
    if intervals or format in ("json", "csv"):
        help = "Leave out --paper, --metric and --digits to get every number."
        what = "--intervals" if intervals else f"--format {format}"
        raise AuditError(f"a paper's table or macros cannot have {what}", help=help)
    tables = paper_columns(load_evaluations(path), metric or (), digits)
    _print(macros_text(tables) if format == "macros" else paper_text(tables, format), format)


def _print(text: str, format: Format) -> None:
    if format == "text":
        say([text])
    else:
        write_document(text + "\n")


def _print_all(path: str, format: Format, intervals: bool) -> None:
    by_evaluation = {results: all_rows(results, intervals) for results in load_evaluations(path)}
    rows = [row for listed in by_evaluation.values() for row in listed]
    if format == "json":
        say_json({"schema_version": SCHEMA_VERSION, "metrics": [row.fields() for row in rows]})
    elif format == "csv":
        write_document(csv_text(rows))
    else:
        _print(tables_text(by_evaluation, format), format)
