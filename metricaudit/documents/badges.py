"""A README's badge spells out its text in its address: `badge/F1--score-0.89-green`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from urllib.parse import unquote

from metricaudit.documents.model import Paragraph
from metricaudit.documents.text import Text

_PART = r"((?:[^-\s/?\"')]|--){1,80})"
_BADGE = re.compile(rf"shields\.io/badge/{_PART}-{_PART}-\w")
_PIECE = re.compile(r"(?:%[0-9A-Fa-f]{2})+|--|_|[^%_-]+|%")
_ESCAPES = {"--": "-", "_": " "}


def badges_in(source: Text) -> Iterator[Paragraph]:
    for badge in _BADGE.finditer(source.value):
        label, message = (_unescaped(source.slice(*badge.span(part))) for part in (1, 2))
        if any(map(str.isdigit, message.value)):
            yield Paragraph(Text.join([label, message], ": "), "item", 1)


def _unescaped(text: Text) -> Text:
    return Text.join(
        text.slice(*piece.span()).reading(_ESCAPES.get(piece[0]) or unquote(piece[0]))
        for piece in _PIECE.finditer(text.value)
    )
