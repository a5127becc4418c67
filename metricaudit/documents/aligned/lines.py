"""Split a line of printed or positioned words into the cells of a table row."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from metricaudit.documents.patterns import any_word
from metricaudit.documents.text import Text

_NUMBER = r"[-+−~≈<>]?(?:[A-Z]{0,2}[$€£])?\.?\d[\d.,\u2009]{0,40}(?:[eE][-+]?\d{1,3})?%?"
_BARE_NUMBER = re.compile(_NUMBER)
_VALUE_AND_REMARK = re.compile(rf"{_NUMBER}(?: ?%| ?[(\[±].*)")
_VALUE = re.compile(
    rf"\**{_NUMBER}(?:[±/–(]{_NUMBER}\)?){{0,4}}[*∗†‡⁰¹²³⁴⁵⁶⁷⁸⁹]*[kKMB]?"
    rf"|[-–—✓✗×]{{1,3}}|(?i:{any_word('missing_values')})"
)
_RULE = re.compile(r"[-=_+|:─━═┼╪│┃┡┩└┘┌┐├┤┬┴╇╒╕╞╡╘╛╤╧┏┓┳\s]*")
_WORD = re.compile(r"[^\s│┃]+")
_WORD_BETWEEN_BARS = re.compile(r"[^\s|│┃]+")
_TRAILS_A_VALUE = re.compile(r"[%±/]|\+/?-|[(\[±].*|[↑↓*†]+")
_POWER_OF_TEN = re.compile(r"[×x·] ?10[⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹^]")
_LONG_WORD = re.compile("[a-z]{4}")
_ONE_SPACE = (" ", "\xa0", "\u2009")
_LONGEST_ROW = 600


def is_number(typed: str) -> bool:
    return bool(_BARE_NUMBER.fullmatch(typed))


def _is_unfinished(value: str) -> bool:
    """Whether a value goes on: inside brackets, or after a sign that joins two numbers."""
    is_unclosed = value.count("(") + value.count("[") > value.count(")") + value.count("]")
    return is_unclosed or value.endswith(("±", "+/-", "+-", " /"))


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
    is_under_rule: bool = False

    @classmethod
    def of(cls, text: Text) -> Line:
        value, end = text.value, 0
        if len(value) > _LONGEST_ROW:
            return cls(text, [])
        words: list[Piece] = []
        word = _WORD_BETWEEN_BARS if value.count("|") > 1 or " |" in value else _WORD
        for found in word.finditer(value):
            # R prefixes its output with ##, and pandas ends a wrapped header with a backslash.
            if found[0] != "\\" and (words or found[0] not in ("##", "#>")):
                after_gap = bool(words) and value[end : found.start()] not in _ONE_SPACE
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
            if joined and not word.after_gap:
                joined[-1] = joined[-1].through(word)
            else:
                joined.append(word)
        return joined

    @cached_property
    def cells(self) -> list[Piece]:
        """The words, joined into labels and into values such as `0.91 ± 0.02`."""
        cells: list[Piece] = []
        for index, word in enumerate(self.words):
            typed, last = self.value(word), cells[-1] if cells else None
            is_value = self._is_value(word, last)
            if last and last.is_value and self._goes_on(last, word):
                cells[-1] = last.through(word, is_value=True)
            elif not last or word.after_gap or self._starts_cell(last, index, is_value):
                cells.append(word._replace(is_value=is_value))
            else:
                is_unit = last.is_value and self.has_gaps and len(typed) < 4
                cells[-1] = last.through(word, is_value=is_unit)
        return cells

    @cached_property
    def values(self) -> int:
        return sum(cell.is_value for cell in self.cells)

    @cached_property
    def is_data(self) -> bool:
        """Whether this could be a row of values, as opposed to prose, a header or `name: value`."""
        if not self._may_hold_values() or self.is_empty:
            return False
        labels = [self.value(cell) for cell in self.cells if not cell.is_value]
        values = [self.value(cell) for cell in self.cells[1:] if cell.is_value]
        if not values or self._is_name_and_value(labels) or self._is_axis():
            return False
        if labels and self._is_list_item():
            return False
        if self.is_positioned and any(value.endswith((",", ".")) for value in values):
            return False
        if self.has_gaps:
            return len(labels) <= max(4, self.values)
        is_label_then_values = len(values) == len(self.cells) - 1 and len("".join(labels)) < 45
        is_sentence = any(self.value(cell).endswith((",", ".")) for cell in self.cells)
        return self.values >= 2 and is_label_then_values and not is_sentence

    def _is_name_and_value(self, labels: list[str]) -> bool:
        """`Accuracy: 0.91` is prose, but `Fold 1:  0.91  0.88` is a row."""
        if len(labels) == 1 and self.values > 1:
            return False
        if any(label.endswith((":", "=")) for label in labels):
            return True
        is_set_apart = self.has_gaps and (self.is_positioned or self.values > 1)
        return not is_set_apart and any(re.search(r"[:=] ?\d", label) for label in labels)

    def _is_list_item(self) -> bool:
        has_bullet = self.text.value.lstrip().startswith(("[", "- ", "•", "●", "○"))
        return has_bullet and not self.value(self.segments[0]).endswith("]")

    def _is_value(self, word: Piece, last: Piece | None) -> bool:
        typed = self.value(word)
        if typed in "-–—" and last and not word.after_gap:
            # A dash is a missing value in `0.91 - 0.88`, but not in `Accuracy - 0.91`.
            return last.is_value and not self.has_gaps
        return bool(_VALUE.fullmatch(typed) or _VALUE_AND_REMARK.fullmatch(typed))

    def _may_hold_values(self) -> bool:
        """A quick test that spares nearly every line of prose the split into cells."""
        value = self.text.value
        is_likely = self.has_gaps or not _LONG_WORD.search(value, min(50, len(value) - 4))
        return is_likely and len(value) <= _LONGEST_ROW and bool(re.search(r"\d", value))

    def _goes_on(self, value: Piece, word: Piece) -> bool:
        text, typed = self.text.value, self.value(word)
        is_power = any(_POWER_OF_TEN.match(text, start) for start in (word.start, value.end - 1))
        if is_power or _is_unfinished(self.value(value)):
            return True
        if not _TRAILS_A_VALUE.fullmatch(typed):
            return False
        # A bold space, or a double one, is wider than a space but narrower than two digits.
        digit = (value.right - value.left) / (value.end - value.start)
        is_near = not word.after_gap or (self.is_positioned and word.left - value.right < 2 * digit)
        return is_near or typed[0] in "±%"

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
        following = self.words[index + 1 : index + 2]
        touching = [self.value(word) for word in following if not word.after_gap]
        return any(word == "±" or is_number(word) for word in touching)

    def _is_axis(self) -> bool:
        """The ticks of a plot come out of a PDF as a row of evenly spaced numbers."""
        try:
            ticks = [float(self.value(cell).rstrip("%")) for cell in self.cells]
        except ValueError:
            return False
        steps = {round(later - earlier, 6) for earlier, later in pairwise(ticks)}
        return self.is_positioned and len(ticks) > 3 and len(steps) == 1 and steps != {0}
