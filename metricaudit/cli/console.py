"""Results go to standard output, and errors to standard error."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import ParamSpec

import typer

from metricaudit.cli import COULD_NOT_AUDIT, INTERRUPTED
from metricaudit.core.errors import AuditError, Problem, in_plain_words
from metricaudit.metrics.tallies import NoValue
from metricaudit.output.escaping import for_terminal
from metricaudit.output.terminal import problem_lines

P = ParamSpec("P")


def say(lines: Iterable[str], is_error: bool = False) -> None:
    typer.echo("\n".join(lines), err=is_error, color=False if os.environ.get("NO_COLOR") else None)


def inform(notices: list[str]) -> None:
    for notice in dict.fromkeys(notices):
        say([f"info: {for_terminal(notice)}"], is_error=True)


def say_json(value: object) -> None:
    say([json.dumps(value, indent=2, allow_nan=False)])


def write_document(text: str, is_users_text: bool = False) -> None:
    """Text that is meant for a file is UTF-8, whatever the console's own encoding."""
    if is_users_text and sys.stdout.isatty():
        say(map(for_terminal, text.splitlines()))
    else:
        typer.echo(text.encode(errors="backslashreplace"), nl=False)


@contextmanager
def collecting(problems: list[Problem]) -> Iterator[None]:
    """Whatever stops the work, and is no fault of ours, is added to `problems`."""
    try:
        yield
    except AuditError as error:
        problems += error.problems
    except NoValue as why:
        problems.append(Problem(str(why)))
    except MemoryError:
        help = "Reduce the rows to a file with a `count` column."
        problems.append(Problem("out of memory", help=help))
    except BrokenPipeError:
        raise
    except OSError as error:
        problems.append(Problem(in_plain_words(error)))


def with_clear_errors(command: Callable[P, None]) -> Callable[P, None]:
    @wraps(command)
    def run(*args: P.args, **kwargs: P.kwargs) -> None:
        problems: list[Problem] = []
        try:
            with collecting(problems):
                return command(*args, **kwargs)
        except KeyboardInterrupt:
            say(["Stopped."], is_error=True)
            raise typer.Exit(INTERRUPTED) from None
        say(problem_lines(problems), is_error=True)
        raise typer.Exit(COULD_NOT_AUDIT)

    return run
