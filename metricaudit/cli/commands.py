"""The command line, put together."""

from __future__ import annotations

from typing import Annotated

import typer

from metricaudit.cli import check, compare, init, lock, metrics, reference, review, writeup
from metricaudit.cli.console import say
from metricaudit.core.version import __version__

app = typer.Typer(
    help="A linter for machine-learning results.",
    epilog="Exit status: 0 passed, 1 findings, 2 could not audit.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    check.check,
    init.init,
    lock.lock,
    metrics.metrics,
    compare.compare,
    review.review,
    writeup.writeup,
    reference.rule,
    reference.schema,
):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        say([f"metricaudit {__version__}"])
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", help="Print the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    pass
