"""A PDF page to lines of positioned words, in the order in which the file draws them.

That order keeps the columns of a page apart, and the lines of one table cell together.
"""

from __future__ import annotations

import ctypes
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high
from typing import Any, NamedTuple

from pypdfium2 import raw

from metricaudit.documents.aligned.lines import Line, Piece
from metricaudit.documents.pdf.hyphens import LINE_END_HYPHENS
from metricaudit.documents.text import Origin, Text, superscript, upright

_WORD = re.compile(rf"[^\s{LINE_END_HYPHENS}]+[{LINE_END_HYPHENS}]?")
_TYPEWRITER = re.compile(rb"(?i)mono(?!type)|courier|consol|menlo|cmtt|sftt")
_BOLD = re.compile(
    rb"(?i:bold|black|demi|heavy|-medi|cmbx|sfbx|cmssbx|cmb\d|cmmib|txb|-bd)|Lin[A-Za-z]+[TO]B|\.B$"
)
_DIGIT = re.compile(r"\d")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:\u2009\d{3})* \d{3}(?!\d)")
_SURROGATES = re.compile("[\ud800-\udbff][\udc00-\udfff]|[\ud800-\udfff]")
_PADDING = "\u2060"
_COLUMN_GAP = 0.62  # in text heights: wider than a stretched space, narrower than a column gap
_STROKES_IN_A_PLOT = 10
_MOST_STROKES = 1000


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, boxes: list[Box]) -> Box:
        lefts, bottoms, rights, tops = zip(*boxes, strict=True)
        return cls(min(lefts), min(bottoms), max(rights), max(tops))

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def stands_over(self, other: Box) -> bool:
        shared = min(self.right, other.right) - max(self.left, other.left)
        narrower = min(self.right - self.left, other.right - other.left)
        return self.bottom >= other.top and shared > narrower / 2

    def is_level_with(self, other: Box) -> bool:
        shared = min(self.top, other.top) - max(self.bottom, other.bottom)
        return shared > 0.6 * min(self.top - self.bottom, other.top - other.bottom)


class _Word(NamedTuple):
    value: str
    box: Box
    offset: int


@dataclass(frozen=True, eq=False)
class PageLine:
    line: Line
    box: Box
    font: bytes = b""  # empty where the line ends in another font than it starts in

    @property
    def value(self) -> str:
        return self.line.text.value

    @property
    def is_bold(self) -> bool:
        return bool(_BOLD.search(self.font))

    @property
    def is_typewritten(self) -> bool:
        return bool(_TYPEWRITER.search(self.font))


@dataclass(frozen=True)
class Page:
    origin: Origin
    lines: list[PageLine]
    pictures: list[Box]
    is_blank: bool
    rules: list[Box]


def read_page(page: Any, text_page: Any, origin: Origin) -> Page:
    characters = _Characters(text_page)
    lines = {words[0].offset: _line(words, origin, characters) for words in _lines(characters)}
    objects = [raw.FPDFPage_GetObject(page, i) for i in range(raw.FPDFPage_CountObjects(page))]
    pictures = [_bounds(image) for image in _of_type(objects, raw.FPDF_PAGEOBJ_IMAGE)]
    figures = _of_type(objects, raw.FPDF_PAGEOBJ_FORM)
    line_drawn_by = {characters.drawn_by(offset): offset for offset in lines} if figures else {}
    for figure in figures:
        parts, box = list(_parts(figure)), _bounds(figure)
        labels = [line_drawn_by[at] for at in map(_address, parts) if at in line_drawn_by]
        is_drawn = len(_of_type(parts, raw.FPDF_PAGEOBJ_PATH)) >= _STROKES_IN_A_PLOT
        is_small = box.height * (box.right - box.left) < math.prod(page.get_size()) / 2
        if is_drawn and is_small and all(len(lines[offset].value) < 80 for offset in labels):
            # The ticks and legend of an included plot are part of a picture.
            pictures.append(box)
            for offset in labels:
                del lines[offset]
        elif _of_type(parts, raw.FPDF_PAGEOBJ_IMAGE):
            pictures.append(box)
    is_blank = not pictures and len(objects) < 5 * _STROKES_IN_A_PLOT
    return Page(origin, list(lines.values()), pictures[:100], is_blank, _rules(objects))


def _rules(objects: list[Any]) -> list[Box]:
    strokes = map(_bounds, _of_type(objects, raw.FPDF_PAGEOBJ_PATH)[:_MOST_STROKES])
    return [box for box in strokes if box.height < 2.5 and box.right - box.left > 60]


def _of_type(objects: list[Any], kind: int) -> list[Any]:
    return [handle for handle in objects if raw.FPDFPageObj_GetType(handle) == kind]


def _parts(form: Any, depth: int = 0) -> Iterator[Any]:
    for index in range(raw.FPDFFormObj_CountObjects(form)):
        part = raw.FPDFFormObj_GetObject(form, index)
        yield part
        if depth < 3 and raw.FPDFPageObj_GetType(part) == raw.FPDF_PAGEOBJ_FORM:
            yield from _parts(part, depth + 1)


def _address(handle: Any) -> int | None:
    return ctypes.cast(handle, ctypes.c_void_p).value


def _bounds(handle: Any) -> Box:
    sides = [ctypes.c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(handle, *sides)
    return Box(*(side.value for side in sides))


class _Characters:
    def __init__(self, text_page: Any) -> None:
        self._handle, self._rectangle = text_page.raw, raw.FS_RECTF()
        self._font = ctypes.create_string_buffer(128)
        count = max(text_page.count_chars(), 0)
        self.content: str = text_page.get_text_range(0, count) if count else ""
        if len(self.content) != count:
            codes = (raw.FPDFText_GetUnicode(self._handle, index) for index in range(count))
            units = "".join(chr(code) if 0 < code < 0x110000 else "?" for code in codes)
            self.content = _SURROGATES.sub(_combined, units)
        self.content = upright(self.content)

    def box(self, index: int) -> Box:
        sides = self._rectangle
        raw.FPDFText_GetLooseCharBox(self._handle, index, sides)
        return Box(sides.left, sides.bottom, sides.right, sides.top)

    def quarter_turns(self, index: int) -> int:
        angle: float = raw.FPDFText_GetCharAngle(self._handle, index)
        return round(angle / (math.pi / 2)) % 4 if angle > 0 else 0

    def font(self, index: int) -> bytes:
        self._font.value = b""
        raw.FPDFText_GetFontInfo(self._handle, index, self._font, len(self._font), None)
        return self._font.value

    def drawn_by(self, index: int) -> int | None:
        return _address(raw.FPDFText_GetTextObject(self._handle, index))


def _combined(found: re.Match[str]) -> str:
    """pdfium counts an emoji or a maths letter as two characters, so it is padded to two."""
    whole = found[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return whole.ljust(len(found[0]), _PADDING)


def _words(characters: _Characters) -> Iterator[_Word]:
    spans = [found.span() for found in _WORD.finditer(characters.content)]
    sample = [characters.quarter_turns(start) for start, _ in spans[:: len(spans) // 15 + 1]]
    turns = max(range(4), key=sample.count)

    def turned_box(index: int) -> Box:
        box = characters.box(index)
        for _ in range(turns):  # a page of sideways text is read as if it stood upright
            box = Box(-box.top, box.left, -box.bottom, box.right)
        return box

    box_of = turned_box if turns else characters.box
    for start, end in spans:
        yield _word(characters.content[start:end], start, box_of)


def _word(value: str, offset: int, box_of: Callable[[int], Box]) -> _Word:
    """A word in which raised digits, at its end or its start, have become superscripts."""
    indices = range(len(value))
    first = base = box_of(offset)
    last = box_of(offset + len(value) - 1) if len(value) > 1 else first
    end = len(value) - 1 if value[-1] in ".,;:)" else len(value)
    if end > 1 and value[end - 1].isdigit() and _is_raised(box_of(offset + end - 1), first):
        start = next(index for index in indices if _is_raised(box_of(offset + index), first))
        value = value[:start] + superscript(value[start:end]) + value[end:]
    if value[0].isdigit() and _is_raised(first, last):  # a footnote starts with its mark
        end = next(index for index in indices if not _is_raised(box_of(offset + index), last))
        value, base = superscript(value[:end]) + value[end:], last
    box = Box(first.left, base.bottom, max(last.right, first.right), base.top)
    return _Word(value.replace(_PADDING, "") or "?", box, offset)


def _lines(characters: _Characters) -> list[list[_Word]]:
    lines: list[list[_Word]] = []
    for word in _words(characters):
        if not lines or _starts_line(word.box, lines[-1][-1].box):
            lines.append([word])
        elif _is_attached(word, lines[-1][-1].box):
            lines[-1][-1] = _joined(lines[-1][-1], word)
        else:
            lines[-1].append(word)
    return list(map(_with_thousands, lines))


def _starts_line(box: Box, last: Box) -> bool:
    is_level = box.is_level_with(last) or _is_superscript(box, last)
    return not is_level or box.left - last.right < -0.5 * last.height


def _is_attached(word: _Word, last: Box) -> bool:
    """An exponent, a footnote mark, a subscript or a comma belongs to the word before it."""
    touches = word.box.left - last.right < (0.1 if word.value.isalpha() else 0.2) * last.height
    return touches and (word.box.height < 0.85 * last.height or word.value[0] in ",.;:)")


def _with_thousands(words: list[_Word]) -> list[_Word]:
    """`31 166.13` is one number if its space is thin, or far narrower than those between cells."""
    kept = words[:1]
    for word in words[1:]:
        last = kept[-1]
        if last.value[-1].isdigit() and _THOUSANDS.match(f"{last.value} {word.value}"):
            widest = max(later.box.left - earlier.box.right for earlier, later in pairwise(words))
            space = 0.4 if widest > 2 * _COLUMN_GAP * last.box.height else 0.25
            if word.box.left - last.box.right < space * last.box.height:
                whole = last.box._replace(right=word.box.right)
                kept[-1] = _Word(f"{last.value}\u2009{word.value}", whole, last.offset)
                continue
        kept.append(word)
    return kept


def _joined(word: _Word, ending: _Word) -> _Word:
    value = superscript(ending.value) if _is_superscript(ending.box, word.box) else ending.value
    if word.value[-1].isdigit() and value[0] in "0123456789":
        value = " " + value
    return _Word(word.value + value, word.box._replace(right=ending.box.right), word.offset)


def _is_superscript(box: Box, base: Box) -> bool:
    return _is_raised(box, base) and box.bottom < base.top


def _is_raised(box: Box, base: Box) -> bool:
    return box.height < 0.85 * base.height and box.bottom > base.bottom + 0.22 * base.height


def _with_bold_numbers(
    text: Text, words: list[_Word], pieces: list[Piece], characters: _Characters
) -> Text:
    """Asking for a font is slow, so only numbers in what may be a table's row are asked."""
    digits = (_DIGIT.search(word.value) for word in words)
    are_bold = [
        bool(digit and _BOLD.search(characters.font(word.offset + digit.start())))
        for word, digit in zip(words, digits, strict=True)
    ]
    if not any(are_bold):
        return text
    parts = (text.slice(piece.start, piece.end) for piece in pieces)
    pairs = zip(parts, are_bold, strict=True)
    return Text.join((part.in_bold() if is_bold else part for part, is_bold in pairs), " ")


def _line(words: list[_Word], origin: Origin, characters: _Characters) -> PageLine:
    height = max(median_high(word.box.height for word in words), 0.1)
    bottom = median_high(word.box.bottom for word in words)
    gaps = [later.box.left - earlier.box.right for earlier, later in pairwise(words)]
    # Justified text stretches every space of a line alike.
    is_justified = (
        len(gaps) > 4
        and max(gaps) < 1.6 * min(gaps) < 1.9 * height
        and sum(word.value[0] in "0123456789±" for word in words) < len(words) // 2
    )
    font = characters.font(words[0].offset)
    if font != characters.font(words[-1].offset):
        font = b""
    widest_space = _COLUMN_GAP * height
    if _TYPEWRITER.search(font):
        widest_space = 1.5 * (words[0].box.right - words[0].box.left) / len(words[0].value)
    pieces, start = [], 0
    for (value, box, _), gap in zip(words, [0, *gaps], strict=True):
        after_gap = gap > widest_space and not is_justified
        pieces.append(Piece(start, start + len(value), box.left, box.right, after_gap))
        start += len(value) + 1
    text = Text.at(" ".join(word.value for word in words), origin, words[0].offset)
    if any(piece.after_gap for piece in pieces) or 2 * len(_DIGIT.findall(text.value)) > len(words):
        text = _with_bold_numbers(text, words, pieces, characters)
    box = Box(words[0].box.left, bottom, words[-1].box.right, bottom + height)
    return PageLine(Line(text, pieces, is_positioned=True), box, font)
