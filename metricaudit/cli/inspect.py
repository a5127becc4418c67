"""Commands that print what the predictions give, and what the rules are."""

from enum import StrEnum
from typing import Annotated

from typer import Argument, Option

from metricaudit.checks.pages import FAMILIES, page
from metricaudit.cli.console import say, say_json, with_clear_errors, write_document
from metricaudit.core.errors import AuditError, suggest
from metricaudit.core.resources import rule_names
from metricaudit.core.source import Source
from metricaudit.discover.targets.paths import find_manifest
from metricaudit.manifest.schema import schema_text
from metricaudit.metrics.listing import leading_reading, primary_reading
from metricaudit.metrics.results import Results
from metricaudit.metrics.uncertainty.alignment import Unpaired
from metricaudit.output.escaping import for_terminal
from metricaudit.output.paired_tests import comparison_fields, comparison_sentence, comparison_tests
from metricaudit.output.result import SCHEMA_VERSION
from metricaudit.output.tables.all_metrics import all_rows, csv_text, tables_text
from metricaudit.tasks.load import load_results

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
    _inform(notices)
    if not any(results.sets for results in found):
        place = manifest.evaluations[0].where("predictions")
        raise AuditError(
            "the manifest names no predictions", place, "Add `predictions: [{file: ...}]`."
        )
    return [results for results in found if results.sets]


def _inform(notices: list[str]) -> None:
    if notices:
        say((f"info: {for_terminal(own)}" for own in dict.fromkeys(notices)), is_error=True)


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
    text = tables_text(by_evaluation, format)
    return say([text]) if format == TableFormat.text else write_document(text + "\n")


@with_clear_errors
def compare(
    a: Annotated[str, Argument(help="A declared model.")],
    b: Annotated[str, Argument(help="Another, or `majority`, `mean` or `median`.")],
    manifest: Annotated[str, Option(metavar="PATH", help="Default: the nearest manifest.")] = ".",
    format: Annotated[Format, Option(help="How to print the tests.")] = Format.text,
) -> None:
    """Test whether two models really differ, on the same examples."""
    evaluations = load_evaluations(manifest)
    first, second = (_model_named(name, evaluations) for name in (a, b))
    if first == second:
        raise AuditError("a model cannot be compared with itself", help="Name two models.")
    holding = [own for own in evaluations if {first, second} <= {*own.models, *_trivial(own)}]
    if not holding:
        raise AuditError(f"no evaluation has predictions for both {first} and {second}")
    tests, notices = [], []
    for own in holding:
        if own.headline.split not in own.splits():
            message = f"there are no {own.headline.split} predictions"
            help = f"To compare on another split, write `split: {own.splits()[0]}`."
            raise AuditError(message, own.evaluation.where("split"), help)
        if primary_reading(own) is None:
            stand_in = own.title(leading_reading(own))
            notices.append(
                f"no primary metric is declared that can be recomputed; using {stand_in}"
            )
        try:
            tests += [(own, test) for test in comparison_tests(own, first, second, notices)]
        except Unpaired as why:
            help = "A paired test needs both models scored on the same examples."
            raise AuditError(str(why), own.evaluation.where("predictions"), help) from None
    _inform(notices)
    if format == Format.json:
        say_json(
            {"schema_version": SCHEMA_VERSION, "tests": [comparison_fields(*own) for own in tests]}
        )
    else:
        say(for_terminal(comparison_sentence(*own)) for own in tests)


def _trivial(results: Results) -> tuple[str, ...]:
    return {"regression": ("mean", "median"), "detection": ()}.get(results.task, ("majority",))


def _model_named(name: str, evaluations: list[Results]) -> str:
    """A declared name, else an alias, else a trivial baseline. Case counts only to break a tie."""
    known = {model: model for own in evaluations for model in own.models}
    for own in evaluations:
        aliases = {alias: e.model for e in own.evaluation.entries for alias in e.aliases if e.model}
        for spelling, model in (*aliases.items(), *((name, name) for name in _trivial(own))):
            known.setdefault(spelling, model)
    for spelling in (name, *(own for own in known if own.casefold() == name.casefold())):
        if spelling in known:
            return known[spelling]
    raise AuditError(f"`{name}` is not a declared model", help=suggest(name, known))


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
