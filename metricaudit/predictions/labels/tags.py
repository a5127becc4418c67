"""Tags that mark spans, such as `B-PER`, and cells that list them."""

from __future__ import annotations

import re
from functools import lru_cache

Tags = tuple[str, ...]

OUTSIDE = "O"

# BILOU and BMES spell the marks of IOBES with other letters.
_MARKS = {"B": "B", "I": "I", "M": "I", "E": "E", "L": "E", "S": "S", "U": "S"}
_PREFIXED = re.compile(r"([BIMELSU])(?:[-_](.+))?")
_SUFFIXED = re.compile(r"(.+)[-_]([BIES])")
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")


@lru_cache(maxsize=4096)
def split_tag(tag: str) -> tuple[str, str]:
    """Its mark in IOBES, and its type. A tag with no mark continues a span of its own name."""
    if tag == OUTSIDE:
        return OUTSIDE, ""
    if found := _PREFIXED.fullmatch(tag):
        return _MARKS[found[1]], found[2] or "_"
    if found := _SUFFIXED.fullmatch(tag):
        return found[2], found[1]
    return "I", tag


def marks_span(tag: str) -> bool:
    return tag == OUTSIDE or split_tag(tag)[1] != tag


def tags_in(cell: str) -> list[str]:
    """From a list as JSON, Python or NumPy prints it, or with spaces or commas between."""
    if cell.startswith(("[", "(")) and cell.endswith(("]", ")")):
        cell = cell[1:-1]
        if quoted := _QUOTED.findall(cell):
            return [first or second for first, second in quoted]
        return cell.replace(",", " ").split()
    tags = cell.split()
    # A comma is also a part of speech.
    has_commas = cell.count(",") >= max(len(tags) - 1, 1) and "," not in tags
    return cell.replace(",", " ").split() if has_commas else tags
