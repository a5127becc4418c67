"""Split a line of printed or positioned words into the cells of a table row."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from metricaudit.documents.text import Text

_NUMBER = r"[-+−~≈<>]?(?:[A-Z]{0,2}[$€£])?\.?\d[\d.,]{0,40}(?:[eE][-+]?\d{1,3})?%?"
_BARE_NUMBER = re.compile(_NUMBER)
_VALUE_AND_REMARK = re.compile(rf"{_NUMBER}(?: ?%| ?[(\[±].*)")
_VALUE = re.compile(
    rf"\**{_NUMBER}(?:[±/–(]{_NUMBER}\)?)?[*∗†‡⁰¹²³⁴⁵⁶⁷⁸⁹]*[kKMB]?|[-–—✓✗×]{{1,3}}|(?i:n/?a|nan)"
)
_RULE = re.compile(r"[-=_+|:─━═┼╪│┃┡┩└┘┌┐├┤┬┴╇╒╕╞╡╘╛╤╧┏┓┳\s]*")
_WORD = re.compile(r"[^\s│┃]+")
_WORD_BETWEEN_BARS = re.compile(r"[^\s|│┃]+")
_TRAILS_A_VALUE = re.compile(r"%|±|\+/?-|[(\[±].*|[↑↓*†]+")
_LONG_WORD = re.compile("[a-z]{4}")
_LONGEST_ROW = 600


def is_number(typed: str) -> bool:
    return bool(_BARE_NUMBER.fullmatch(typed))


class Piece(NamedTuple):
    """A word or a cell: its characters in the line, and its extent on the page."""

    start: int
    end: int
    left: float
    right: float
    after_gap: bool = False
    is_value: bool = False

    def through(self, other: Piece, is_value: bool = False) -> Piece:
        return Piece(self.start, other.end, self.left, other.right, self.after_gap, is_value)

    def overlap(self, other: Piece) -> float:
        """Negative when the two are apart."""
        return min(self.right, other.right) - max(self.left, other.left)


@dataclass(frozen=True, eq=False)
class Line:
    text: Text
    words: list[Piece]
    is_positioned: bool = False  # extents were measured on a page, not counted in characters
    space_above: float | None = 0  # in text heights; None at the top of a page

    @classmethod
    def of(cls, text: Text) -> Line:
        value, end = text.value, 0
        words: list[Piece] = []
        word = _WORD_BETWEEN_BARS if value.count("|") > 1 or " |" in value else _WORD
        for found in word.finditer(value) if len(value) <= _LONGEST_ROW else ():
            # R prefixes its output with ##, and pandas ends a wrapped header with a backslash.
            if found[0] != "\\" and (words or found[0] not in ("##", "#>")):
                after_gap = bool(words) and value[end : found.start()] not in (
                    " ",
                    "\xa0",
                    "\u2009",
                )
                words.append(Piece(*found.span(), *found.span(), after_gap))
            end = found.end()
        return cls(text, words)

    def value(self, piece: Piece) -> str:
        return self.text.value[piece.start : piece.end]

    def cell_text(self, piece: Piece) -> Text:
        return self.text.slice(piece.start, piece.end)

    @cached_property
    def is_empty(self) -> bool:
        return bool(_RULE.fullmatch(self.text.value.removeprefix("##")))

    @cached_property
    def has_gaps(self) -> bool:
        return any(word.after_gap for word in self.words[1:])

    @cached_property
    def segments(self) -> list[Piece]:
        """The words, joined wherever no gap parts them."""
        joined: list[Piece] = []
        for word in self.words:
            joined.append(joined.pop().through(word) if joined and not word.after_gap else word)
        return joined

    @cached_property
    def cells(self) -> list[Piece]:
        cells: list[Piece] = []
        is_open = False  # inside brackets, or after a plus-minus sign
        for index, word in enumerate(self.words):
            typed, last = self.value(word), cells[-1] if cells else None
            is_value = bool(_VALUE.fullmatch(typed) or _VALUE_AND_REMARK.fullmatch(typed))
            if typed in "-–—" and last and not word.after_gap and not self._is_all_values(last):
                is_value = False  # `Accuracy - 0.91`
            if last is None:
                cells.append(word.through(word, is_value))
            elif last.is_value and (is_open or self._trails(word)):
                cells[-1] = last.through(word, True)
            elif word.after_gap or self._starts_cell(last, index, is_value):
                cells.append(word.through(word, is_value))
            else:
                cells[-1] = last.through(word, last.is_value and self.has_gaps and len(typed) < 4)
            whole = self.value(cells[-1])
            unclosed = whole.count("(") + whole.count("[") > whole.count(")") + whole.count("]")
            is_open = unclosed or whole.endswith(("±", "+/-", "+-"))
        return cells

    @cached_property
    def values(self) -> int:
        return sum(cell.is_value for cell in self.cells)

    @cached_property
    def is_data(self) -> bool:
        """Whether this could be a row of values, as opposed to prose, a header or `name: value`."""
        if not self._may_hold_values() or self.is_empty or len(self.cells) < 2:
            return False
        texts = [self.value(cell) for cell in self.cells if not cell.is_value]
        is_set_apart = self.has_gaps and (self.is_positioned or self.values > 1)
        labelled = [
            text
            for text in texts
            if text.endswith((":", "=")) or (re.search(r"[:=] ?\d", text) and not is_set_apart)
        ]
        if labelled and (self.values < 2 or labelled != texts[:1] or texts[1:]):
            return False
        is_item = self.text.value.lstrip().startswith(("[", "- ", *"•●○"))
        if is_item and texts and not self.value(self.segments[0]).endswith("]"):
            return False
        if self.is_positioned and any(
            self.value(c)[-1] in ",." for c in self.cells[1:] if c.is_value
        ):
            return False
        if self._is_axis() or not any(cell.is_value for cell in self.cells[1:]):
            return False
        if self.has_gaps:
            return len(texts) <= max(4, self.values)
        is_label_then_values = all(cell.is_value for cell in self.cells[1:])
        is_list = any(self.value(cell).endswith((",", ".")) for cell in self.cells)
        return (
            self.values >= 2 and is_label_then_values and not is_list and len("".join(texts)) < 45
        )

    def _may_hold_values(self) -> bool:
        """A quick test that spares nearly every line of prose the split into cells."""
        value = self.text.value
        is_likely = self.has_gaps or not _LONG_WORD.search(value, min(50, len(value) - 4))
        return is_likely and len(value) <= _LONGEST_ROW and bool(re.search(r"\d", value))

    def _is_all_values(self, last: Piece) -> bool:
        return last.is_value and not self.has_gaps

    def _trails(self, word: Piece) -> bool:
        typed = self.value(word)
        return bool(_TRAILS_A_VALUE.fullmatch(typed)) and (not word.after_gap or typed[0] in "±%")

    def _starts_cell(self, last: Piece, index: int, is_value: bool) -> bool:
        if last.is_value:
            return is_value or not self.has_gaps
        label, typed = self.value(last), self.value(self.words[index])
        if not is_value or label.count("(") != label.count(")"):
            return False
        if not self.has_gaps:
            return True
        # `Class 1` is one label, and `weighted avg 0.91` a label and a value.
        if typed.isdigit() or not any(map(str.isdigit, typed)) or last.start > self.words[0].start:
            return False
        if not self.is_positioned:
            return len(label) > 11
        touching = [self.value(w) for w in self.words[index + 1 : index + 2] if not w.after_gap]
        return any(word == "±" or is_number(word) for word in touching)

    def _is_axis(self) -> bool:
        """The ticks of a plot come out of a PDF as a row of evenly spaced numbers."""
        try:
            ticks = [float(self.value(cell).rstrip("%")) for cell in self.cells]
        except ValueError:
            return False
        steps = {round(later - earlier, 6) for earlier, later in pairwise(ticks)}
        return self.is_positioned and len(ticks) > 3 and len(steps) == 1 and steps != {0}
