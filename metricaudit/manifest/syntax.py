"""Text to YAML nodes, with the parser's complaints worded for people."""

from __future__ import annotations

import re

import yaml
from yaml.reader import ReaderError

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.location import Location

WINDOWS_PATH_HELP = "Write a Windows path in single quotes or none, or with forward slashes."

# Text copied from a web page holds these. Between two words they may be part of a file's name.
_ODD_SPACE = re.compile(r"(?<!\w)[\u00a0\u202f\u2009]|[\u00a0\u202f\u2009](?!\w)")
_INVISIBLE = re.compile(r"[\u200b\ufeff]|\x1a\s{0,2}\Z")
_HELP = {
    "'\\t'": "Use spaces, not tabs.",
    "escape": WINDOWS_PATH_HELP,
    "alias": "Put quotes around a pattern that starts with `*`.",
    "alphabetic or numeric": "Put quotes around text that starts with `*` or `&`.",
    "another document": "Remove the `---` line.",
}
_USUAL_HELP = "Check the indentation, and put quotes around text that holds `: `, `{` or `#`."


def compose(text: str, path: str) -> yaml.Node | None:
    try:
        _refuse_huge_tree(text, path)
        root: yaml.Node | None = yaml.compose(text, yaml.SafeLoader)
    except ReaderError as error:
        before = text[: error.position].split("\n")
        place = Location(path, len(before), len(before[-1]) + 1)
        raise AuditError("this is a control character", place, "Delete it.") from error
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, path) from error
    except (ValueError, OverflowError) as error:  # PyYAML hands `"\Uffffffff"` straight to chr()
        raise AuditError(f"not valid YAML: {error}", Location(path), WINDOWS_PATH_HELP) from error
    return root


def tidied(text: str) -> str:
    """Without what copying and pasting adds: odd spaces, trailing tabs and a code fence."""
    lines = re.split(r"\r\n|\r|\n", _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text)))
    return "\n".join("" if line.startswith("```") else line.rstrip(" \t") for line in lines)


def _refuse_huge_tree(text: str, path: str) -> None:
    """Composing recurses, so the size is measured on the flat stream of events first."""
    depth = 0
    for count, event in enumerate(yaml.parse(text, yaml.SafeLoader)):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        limits.enforce(depth, limits.NESTING, "levels of nesting", path)
        limits.enforce(count, limits.YAML_NODES, "values", path)


def _syntax_error(error: yaml.MarkedYAMLError, path: str) -> AuditError:
    problem, mark = error.problem or "", error.problem_mark
    # The parser stumbles only after an unclosed quote or a missing colon: point at its start.
    if error.context_mark and ("stream" in problem or "expected ':'" in problem):
        mark = error.context_mark
    help = next((help for sign, help in _HELP.items() if sign in problem), _USUAL_HELP)
    if "stream" in problem:
        problem, help = "this quote or bracket is never closed", "Close it."
    elif "expected ':'" in problem:
        problem, help = "this line has no key", "Write `key: value`, with a space after the colon."
    elif "another document" in problem:
        problem = "a second document starts here"
    place = Location(path, mark.line + 1, mark.column + 1) if mark else Location(path)
    return AuditError(f"not valid YAML: {problem}", place, help)
