from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches

from metricaudit.core.location import Location


@dataclass(frozen=True)
class Problem:
    message: str
    location: Location | None = None
    help: str | None = None

    def __str__(self) -> str:
        text = f"{self.location}: {self.message}" if self.location else self.message
        return f"{text} ({self.help})" if self.help else text


class AuditError(Exception):
    """The input could not be audited. `problems` says what is wrong, where, and what to do."""

    def __init__(
        self, message: str, location: Location | None = None, help: str | None = None
    ) -> None:
        super().__init__(message, location, help)
        self.problems = [Problem(message, location, help)]

    @classmethod
    def listing(cls, problems: Iterable[Problem]) -> AuditError:
        error = cls("")
        error.problems = list(dict.fromkeys(problems))
        return error

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class MissingFileError(AuditError):
    """A declared file is not there."""


@contextmanager
def reading_as(kind: str, path: str, help: str = "Save or export it again.") -> Iterator[None]:
    """Blame the file for whatever a third-party parser raises on it."""
    try:
        yield
    except (AuditError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # a panic in a Rust library is not an Exception
        message = f"not a readable {kind}: {in_plain_words(error)}"
        raise AuditError(message, Location(path), help) from error


def in_plain_words(error: BaseException) -> str:
    """What went wrong, without Python's error numbers and its spelling of objects."""
    if isinstance(error, OSError) and error.strerror:
        name = os.fsdecode(error.filename) if isinstance(error.filename, str | os.PathLike) else ""
        return f"{name}: {error.strerror}" if name else error.strerror
    text = re.sub(r"\[(?:Errno|WinError) -?\d+\] ?", "", str(error).strip().split("\n")[0])
    return re.sub(r"\b\w*Path\((['\"])(.*?)\1\)", r"\2", text)[:160] or type(error).__name__


def missing_extra(what: str, extra: str, package: str, path: str) -> AuditError:
    return AuditError(
        f"{what} needs the `{extra}` extra",
        Location(path),
        f"Run `pip install {package}`. In a pre-commit hook, add "
        f"`additional_dependencies: [{package}]`.",
    )


def suggest(word: str, choices: Iterable[str]) -> str:
    by_lower = {choice.lower(): choice for choice in choices}
    if nearest := get_close_matches(word.lower()[:100], by_lower, n=1):
        return f"Did you mean `{by_lower[nearest[0]]}`?"
    names = list(by_lower.values())
    if not names:
        return "There are none to choose from."
    return f"Choose from: {', '.join(names[:24])}{', ...' if len(names) > 24 else '.'}"
