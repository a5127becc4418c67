"""The command line, put together."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from metricaudit.cli.console import say
from metricaudit.core.version import __version__

_COMMANDS = ("check", "init", "lock", "metrics", "compare", "review", "writeup", "rule", "schema")
_MODULES = {"rule": "reference", "schema": "reference"}  # the others have one of their own name


def command_line(arguments: Sequence[str] = ()) -> typer.Typer:
    """Where the arguments name a command, the others are not imported."""
    app = typer.Typer(
        help="A linter for machine-learning results.",
        epilog="Exit status: 0 passed, 1 findings, 2 could not audit.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        callback=_options,
    )
    for name in [name for name in arguments[:1] if name in _COMMANDS] or _COMMANDS:
        app.command()(getattr(import_module(f"metricaudit.cli.{_MODULES.get(name, name)}"), name))
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        say([f"metricaudit {__version__}"])
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option("--version", help="Print the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    pass
