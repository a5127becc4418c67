"""Which characters of Markdown or plain text are only words, and no key, formula or code."""

from __future__ import annotations

import re
from collections.abc import Iterator

from metricaudit.documents.text import Text

_CLOSERS = {"[": "]", "{": "}", "\\(": "\\)", "\\[": "\\]", "$": "$", "$$": "$$"}
_NESTING = ("[", "{")
_MARK = re.compile(
    r"(?P<emphasis></?(?:b|strong|i|em|br|sub|sup) ?/?>)|(?P<unknown><[A-Za-z]|\\begin\b)"
    r"|\\.|`+|\$\$?|[][{}]"
)


def with_plain_marked(source: Text) -> Text:
    """`source` is one paragraph or cell, as it was typed."""
    parts, done = [], 0
    for start, end in _unenclosed(source.value):
        parts += [source.slice(done, start)] if start > done else []
        parts.append(source.slice(start, end).as_plain())
        done = end
    return Text.join([*parts, source.slice(done)])


def _unenclosed(typed: str) -> Iterator[tuple[int, int]]:
    """Nothing is plain after markup whose end we cannot tell, or that is never closed."""
    awaited: list[str] = []
    start = 0
    for found in _MARK.finditer(typed):
        mark = found[0]
        if not awaited and start < found.start():
            yield start, found.start()
        start = found.end()
        if awaited and mark == awaited[-1]:
            awaited.pop()
        elif awaited and awaited[-1] not in map(_CLOSERS.get, _NESTING):
            continue
        elif found["unknown"]:
            return
        elif mark in _CLOSERS or mark[0] == "`":
            awaited.append(_CLOSERS.get(mark, mark))
    if not awaited and start < len(typed):
        yield start, len(typed)
