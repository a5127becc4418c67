"""Text in which every character knows where it came from."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from metricaudit.core.location import Location
from metricaudit.core.source import Source

LINE_BREAK = re.compile(r"\r\n|\r|\n")

_START = attrgetter("start")
_MARKUP_PER_CHARACTER = 16
_MATHEMATICAL = re.compile("[\U0001d400-\U0001d7ff\u210e]")
_SUPERSCRIPTS = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")


def upright(typed: str) -> str:
    """An equation's italic letters are characters of their own, which match no metric's name."""
    return _MATHEMATICAL.sub(lambda found: unicodedata.normalize("NFKC", found[0]), typed)


def superscript(typed: str) -> str:
    return typed.translate(_SUPERSCRIPTS) if re.fullmatch(r"[-−]?[0-9, ]+", typed) else typed


@dataclass(frozen=True, eq=False)
class Origin:
    """A file, or one page, paragraph or cell of it. Only an origin with `content` has lines."""

    source: Source
    content: str | None = None
    page: int | None = None
    paragraph: int | None = None
    cell: int | None = None

    @cached_property
    def path(self) -> str:
        return self.source.name

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(found.end() for found in LINE_BREAK.finditer(self.content or ""))]

    def text(self, start: int = 0, end: int | None = None) -> Text:
        return Text.at((self.content or "")[start:end], self, start)

    def locate(self, start: int, end: int) -> Location:
        if self.content is None:
            return Location(self.path, page=self.page, paragraph=self.paragraph, cell=self.cell)
        return Location(self.path, *self._position(start), *self._position(end), cell=self.cell)

    def _position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1


class Run(NamedTuple):
    start: int
    origin: Origin
    offset: int
    is_bold: bool = False
    is_plain: bool = False  # the reader knows that it is only words, so more can be put in

    def moved(self, characters: int) -> Run:
        return Run(self.start + characters, self.origin, self.offset, self.is_bold, self.is_plain)


@dataclass(frozen=True, eq=False)
class Text:
    value: str = ""
    runs: list[Run] = field(default_factory=list)

    @classmethod
    def at(cls, value: str, origin: Origin, offset: int = 0) -> Text:
        return cls(value, [Run(0, origin, offset)])

    @classmethod
    def join(cls, parts: Iterable[Text], separator: str = "") -> Text:
        values, runs, length = [], [], 0
        for part in parts:
            runs += [run.moved(length) for run in part.runs]
            values.append(part.value)
            length += len(part.value) + len(separator)
        return cls(separator.join(values), runs)

    def __bool__(self) -> bool:
        return bool(self.value) and not self.value.isspace()

    def spot(self, index: int) -> tuple[Origin, int]:
        run = self.runs[self._run_at(index)]
        return run.origin, run.offset + index - run.start

    def is_bold_at(self, index: int) -> bool:
        return bool(self.runs) and self.runs[self._run_at(index)].is_bold

    def in_bold(self) -> Text:
        return Text(self.value, [run._replace(is_bold=True) for run in self.runs])

    def is_plain_at(self, index: int) -> bool:
        return bool(self.runs) and self.runs[self._run_at(index)].is_plain

    def as_plain(self, is_plain: bool = True) -> Text:
        return Text(self.value, [run._replace(is_plain=is_plain) for run in self.runs])

    def locate(self, start: int = 0, end: int | None = None) -> Location:
        origin, first = self.spot(start)
        end = max(len(self.value) if end is None else end, start + 1)
        # Characters that a macro brought from elsewhere, such as the % of `\acc\%`, are left out.
        for run in reversed(self.runs[self._run_at(start) + 1 : self._run_at(end - 1) + 1]):
            reach = _MARKUP_PER_CHARACTER * (run.start - start)
            if run.origin is origin and 0 <= run.offset - first <= reach:
                return origin.locate(first, run.offset + end - run.start)
            end = min(end, run.start)
        return origin.locate(first, first + max(end - start, 1))

    def slice(self, start: int, end: int | None = None) -> Text:
        end = len(self.value) if end is None else end
        if not self.runs:
            return self
        later = self.runs[self._run_at(start) + 1 : self._run_at(max(end - 1, start)) + 1]
        runs = [
            Run(0, *self.spot(start), self.is_bold_at(start), self.is_plain_at(start)),
            *(run.moved(-start) for run in later),
        ]
        return Text(self.value[start:end], runs)

    def strip(self) -> Text:
        start = len(self.value) - len(self.value.lstrip())
        return self.slice(start, max(len(self.value.rstrip()), start))

    def lines(self) -> Iterator[Text]:
        start = 0
        for found in LINE_BREAK.finditer(self.value):
            yield self.slice(start, found.start())
            start = found.end()
        yield self.slice(start)

    def without(self, pattern: re.Pattern[str]) -> Text:
        edges = [0, *(edge for found in pattern.finditer(self.value) for edge in found.span())]
        if len(edges) == 1:
            return self
        return Text.join(map(self.slice, edges[::2], [*edges[1::2], len(self.value)]))

    def reading(self, value: str) -> Text:
        """Other characters in this text's place."""
        return Text(value, self.runs[:1] if len(value) != len(self.value) else self.runs)

    def raised(self) -> Text:
        """As a superscript, so that a footnote mark cannot fuse with the number before it."""
        return self.reading(superscript(self.value))

    def lowered(self, before: str) -> Text:
        """As a subscript: part of a name such as F1, but apart from a number before it."""
        fuses = before[-1:].isdigit() and self.value.lstrip(".")[:1].isdigit()
        return Text.join([self.slice(0, 1).reading(" "), self]) if fuses else self

    def _run_at(self, index: int) -> int:
        return max(bisect_right(self.runs, index, key=_START) - 1, 0)
