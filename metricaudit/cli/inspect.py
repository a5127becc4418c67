"""Commands that print what the predictions give, and what the rules are."""

from enum import StrEnum
from typing import Annotated

from typer import Argument, Option

from metricaudit.checks.pages import FAMILIES, page
from metricaudit.cli.console import say, say_json, with_clear_errors, write_document
from metricaudit.core.errors import AuditError, suggest
from metricaudit.core.resources import rule_names
from metricaudit.core.source import Source
from metricaudit.discover.targets import find_manifest
from metricaudit.manifest.model import TRIVIAL_BASELINES
from metricaudit.manifest.schema import schema_text
from metricaudit.metrics.results import Results, load_results
from metricaudit.output.comparing import comparison_fields, comparison_sentence, comparison_tests
from metricaudit.output.escaping import for_terminal
from metricaudit.output.listing import all_rows, csv_text, grids_of
from metricaudit.output.result import SCHEMA_VERSION

ManifestPath = Annotated[
    str, Argument(metavar="[PATH]", help="A manifest, or a folder. Default: the nearest manifest.")
]


class TableFormat(StrEnum):
    text = "text"
    json = "json"
    markdown = "markdown"
    latex = "latex"
    csv = "csv"


class Format(StrEnum):
    text = "text"
    json = "json"


def load_evaluations(path: str) -> list[Results]:
    manifest, notices = find_manifest(Source.at(path)), list[str]()
    found = [load_results(manifest.folder, own, notices) for own in manifest.evaluations]
    if notices:
        say((f"info: {for_terminal(notice)}" for notice in notices), is_error=True)
    if not any(results.sets for results in found):
        place = manifest.evaluations[0].where("predictions")
        raise AuditError(
            "the manifest names no predictions", place, "Add `predictions: [{file: ...}]`."
        )
    return [results for results in found if results.sets]


@with_clear_errors
def metrics(
    path: ManifestPath = ".",
    format: Annotated[TableFormat, Option(help="How to print the numbers.")] = TableFormat.text,
    intervals: Annotated[bool, Option("--intervals", help="Add 95% confidence intervals.")] = False,
) -> None:
    """Print the numbers that the predictions give."""
    by_evaluation = {results: all_rows(results, intervals) for results in load_evaluations(path)}
    rows = [row for own in by_evaluation.values() for row in own]
    if format == TableFormat.json:
        return say_json(
            {"schema_version": SCHEMA_VERSION, "metrics": [row.fields() for row in rows]}
        )
    if format == TableFormat.csv:
        return write_document(csv_text(rows))
    tables = [
        "\n".join(grid.lines(format))
        for results, own in by_evaluation.items()
        for grid in grids_of(results, own)
        if grid.rows
    ]
    if format != TableFormat.text:
        return write_document("\n\n".join(tables) + "\n")
    undefined = {
        for_terminal(
            f"{results.title(row.reading)} of {row.reading.model} is undefined: {row.reason}"
        ): None
        for results, own in by_evaluation.items()
        for row in own
        if row.reason and row.reading.model in results.models
    }
    return say(["\n\n".join(tables), *[""] * bool(undefined), *undefined])


@with_clear_errors
def compare(
    a: Annotated[str, Argument(help="A declared model.")],
    b: Annotated[str, Argument(help="Another, or `majority`, `mean` or `median`.")],
    manifest: Annotated[str, Option(metavar="PATH", help="Default: the nearest manifest.")] = ".",
    format: Annotated[Format, Option(help="How to print the tests.")] = Format.text,
) -> None:
    """Test whether two models really differ, on the same examples."""
    evaluations = load_evaluations(manifest)
    known = {name.lower(): name for name in TRIVIAL_BASELINES}
    for results in evaluations:
        known |= {
            alias.lower(): entry.model
            for entry in results.evaluation.entries
            for alias in entry.aliases
            if entry.model
        }
        known |= {name.lower(): name for name in results.models}
    for name in (a, b):
        if name.lower() not in known:
            raise AuditError(
                f"`{name}` is not a declared model", help=suggest(name, known.values())
            )
    first, second = known[a.lower()], known[b.lower()]
    if first == second:
        raise AuditError(
            "a model cannot be compared with itself", help="Name two different models."
        )
    holding = [own for own in evaluations if {first, second} <= {*own.models, *TRIVIAL_BASELINES}]
    tests = [
        (own, test)
        for own in holding or evaluations
        for test in comparison_tests(own, first, second)
    ]
    if format == Format.json:
        say_json(
            {"schema_version": SCHEMA_VERSION, "tests": [comparison_fields(*own) for own in tests]}
        )
    else:
        say(for_terminal(comparison_sentence(*own)) for own in tests)


@with_clear_errors
def rule(
    name: Annotated[
        str | None, Argument(help="The rule to explain. Default: list them all.")
    ] = None,
) -> None:
    """List the rules, or explain one."""
    if name:
        own = page(name)
        defaults = [f"Default `{option}`: {value}" for option, value in own.options.items()]
        return say(
            [
                own.body,
                "",
                *defaults,
                f"Default severity: {own.severity}",
                f"An examiner would ask: {own.question}",
            ]
        )
    pages, lines = [page(own) for own in rule_names()], []
    for family, heading in FAMILIES.items():
        lines += [
            heading,
            *(
                f"  {own.name:<30} {own.severity:<8} {own.summary}"
                for own in pages
                if own.family == family
            ),
            "",
        ]
    return say([*lines, "`metricaudit rule NAME` explains one."])


def schema() -> None:
    """Print the manifest's JSON Schema."""
    write_document(schema_text())
