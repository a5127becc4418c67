"""Thin commands over the stages."""

from __future__ import annotations

import gc
import io
import sys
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


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A Windows console cannot show every character that a report can hold.
            stream.reconfigure(errors="backslashreplace")
    # A run is short and makes few cycles, so searching for them is mostly wasted time.
    gc.freeze()
    gc.set_threshold(200_000, 50, 50)
    app(prog_name="metricaudit")
