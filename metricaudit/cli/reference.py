"""The commands that print the rules and the manifest's schema."""

from collections.abc import Iterator
from typing import Annotated

from typer import Argument

from metricaudit.checks.pages import FAMILIES, page
from metricaudit.cli.console import say, with_clear_errors, write_document
from metricaudit.core.resources import rule_names
from metricaudit.manifest.schema import schema_text


@with_clear_errors
def rule(
    name: Annotated[
        str | None, Argument(help="The rule to explain. Default: list them all.")
    ] = None,
) -> None:
    """List the rules, or explain one."""
    say(_explanation(name) if name else _listing())


def schema() -> None:
    """Print the manifest's JSON Schema."""
    write_document(schema_text())


def _explanation(name: str) -> Iterator[str]:
    rule = page(name)
    yield f"{rule.body}\n"
    yield from (f"Default `{option}`: {value}" for option, value in rule.options.items())
    yield f"Default severity: {rule.severity}"
    yield f"An examiner would ask: {rule.question}"


def _listing() -> Iterator[str]:
    for family, heading in FAMILIES.items():
        yield heading
        for rule in map(page, rule_names()):
            if rule.family == family:
                yield f"  {rule.name:<30} {rule.severity:<8} {rule.summary}"
        yield ""
    yield "`metricaudit rule NAME` explains one."
