"""Where a report can be changed without harm to how it is set."""

from __future__ import annotations

import re
from collections.abc import Iterable

from metricaudit.claims.statements import Spot
from metricaudit.documents.model import Document, Table
from metricaudit.documents.read import LATEX, MARKDOWN, PLAIN
from metricaudit.documents.text import Text

_EDITABLE = (*MARKDOWN, *LATEX, *PLAIN)
_COLUMN_GAP = re.compile(r"[^\s.:!?] {2,}\S|\S {3,}\S|\S *\t|[|│]")
_WORD_START = re.compile(r"[\s—]\(?\Z")
_WORD_END = re.compile(r"\)?[.,:;!?]?(?:$|[\s—])")
_AFTER_KEY = re.compile(r" ?[:=]")


class Places:
    def __init__(self, documents: Iterable[Document]) -> None:
        self._is_aligned: dict[Text, bool] = {}  # for each cell, whether spaces hold it in place
        for document in documents:
            has_markup = document.source.suffix not in PLAIN
            for table in (block for block in document.blocks if isinstance(block, Table)):
                cells = (cell for row in table.rows for cell in row)
                self._is_aligned |= dict.fromkeys(cells, table.is_printed or not has_markup)

    def is_aligned(self, spot: Spot) -> bool:
        """Whether a change of width would move a column, in a table that was recognised or not."""
        if spot.text in self._is_aligned:
            return self._is_aligned[spot.text]
        origin, offset = spot.text.spot(spot.start)
        content = origin.content or ""
        line = content[content.rfind("\n", 0, offset) + 1 :].partition("\n")[0]
        return origin.source.suffix not in LATEX and bool(_COLUMN_GAP.search(line))

    def is_plain_word(self, spot: Spot) -> bool:
        """Not `test_auc`, `"f1"` or `auc: 0.9`, which are a program's names even in a sentence."""
        value, start, end = spot.text.value, spot.start, spot.end
        before = " " + value[max(start - 2, 0) : start]
        is_whole = _WORD_START.search(before) and _WORD_END.match(value, end)
        is_key = "_" in spot.words or (spot.words.islower() and _AFTER_KEY.match(value, end))
        is_plain = spot.text.is_plain_at(start) and not self.is_aligned(spot)
        return bool(is_plain and is_whole and not is_key)


def is_editable(spot: Spot) -> bool:
    origin, _ = spot.text.spot(spot.start)
    return origin.content is not None and origin.source.suffix in _EDITABLE
