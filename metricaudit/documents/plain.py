"""Plain text, and result tables in CSV."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from metricaudit.documents.model import Block, Comment, Heading, Paragraph, Table
from metricaudit.documents.patterns import BULLET, numbered_title_level
from metricaudit.documents.plain_words import with_plain_marked
from metricaudit.documents.postprocess import printout
from metricaudit.documents.text import Origin, Text

_UNDERLINE = re.compile(r"={3,}|-{3,}")
_COLUMN_RULES = re.compile(r"(?: *+[=-]{2,}+){2,50}+ *+")
_DIRECTIVE = re.compile(r"\W{0,8}metricaudit:")


def read_plain(origin: Origin) -> Iterator[Block]:
    for is_filled, group in groupby(origin.text().lines(), bool):
        lines = list(group)
        yield from (Comment(line) for line in lines if _DIRECTIVE.match(line.value))
        lines = [line for line in lines if not _DIRECTIVE.match(line.value)]
        if len(lines) > 1 and _UNDERLINE.fullmatch(lines[1].value) and "  " not in lines[0].value:
            yield Heading(lines[0].strip(), 1 if lines[1].value[0] == "=" else 2)
            lines = lines[2:]
        level = numbered_title_level(lines[0].value) if len(lines) == 1 else None
        if level and "  " not in lines[0].value.rstrip():
            yield Heading(lines[0].strip(), level)
        elif table := _ruled_table(lines):
            yield table
        elif is_filled and lines:
            yield from _paragraphs(lines)


def _ruled_table(lines: list[Text]) -> Table | None:
    """reStructuredText and pandoc mark each column with a rule, and may leave one space between."""
    rules = [line for line in lines if _COLUMN_RULES.fullmatch(line.value)]
    rows = [line for line in lines if not _COLUMN_RULES.fullmatch(line.value)]
    if not rules or len(rows) < 2 or lines[lines.index(rows[0]) + 1] not in rules[:2]:
        return None
    edges = [found.start() for found in re.finditer(r"\S+", rules[0].value)][1:]
    if any(row.value[edge - 1 : edge].strip() for row in rows for edge in edges):
        return None
    spans = list(pairwise([0, *edges, max(len(row.value) for row in rows)]))
    cells = [[row.slice(start, max(start, end)).strip() for start, end in spans] for row in rows]
    return Table(cells, 1)


def _paragraphs(lines: list[Text]) -> Iterator[Block]:
    """Pasted text may have no blank line around a table."""
    for is_table, run in groupby(lines, lambda line: line.value.lstrip().startswith(("|", "+-"))):
        if is_table:
            yield printout(Text.join(run, "\n"))
        else:
            yield from _prose_and_lists(list(run))


def _prose_and_lists(lines: list[Text]) -> Iterator[Block]:
    words = [len(re.findall(r"(?<!\S)[^\W\d_]{2,}[,.]?(?!\S)", line.value)) for line in lines]
    is_spaced = any("  " in line.value.strip().replace(".  ", "") for line in lines)
    if not BULLET.match(lines[0].value) and (is_spaced or max(words) < 6):
        yield printout(Text.join(lines, "\n"))
        return
    starts = [0, *(index for index in range(1, len(lines)) if BULLET.match(lines[index].value))]
    for start, end in pairwise([*starts, len(lines)]):
        text = Text.join(lines[start:end], "\n")
        if _is_written_prose(text):
            text = with_plain_marked(text)
        if bullet := BULLET.match(text.value):
            indent = len(bullet[0]) - len(bullet[0].lstrip())
            yield Paragraph(text.slice(bullet.end()), "item", 1 + indent // 2)
        else:
            yield Paragraph(text)


def _is_written_prose(text: Text) -> bool:
    """Not a log, and in reStructuredText no directive or indented block of code or mathematics."""
    is_log = text.spot(0)[0].source.suffix in (".log", ".out")
    return not is_log and bool(text.value[:1].isalnum() or BULLET.match(text.value[:4]))


def read_result_table(origin: Origin) -> Iterator[Block]:
    content = origin.content or ""
    edges = [*origin.line_starts, len(content)]
    lines = [content[start:end] for start, end in pairwise(edges)]
    delimiter = max("\t;,|", key=lambda mark: sum(mark in line for line in lines[:50]))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows, start = [], 0
    for cells in reader:
        end = edges[reader.line_num]
        rows.append(list(_located(cells, content[start:end], origin, start)))
        start = end
    rows = [row for row in rows if any(row)]
    titles = _count_titles(rows)
    for title, *_ in rows[:titles]:
        yield Comment(title) if _DIRECTIVE.match(title.value) else Paragraph(title)
    yield Table(rows[titles:])


def _count_titles(rows: list[list[Text]]) -> int:
    """The rows above the table, which fill only their first cell."""
    for index, row in enumerate(rows):
        if any(row[1:]):
            return index if sum(map(bool, row)) > 1 else 0
    return 0


def _located(cells: list[str], line: str, origin: Origin, offset: int) -> Iterator[Text]:
    start, is_quoted = 0, '"' in line
    for cell in cells:
        parts = []
        # Quotation marks are doubled or dropped, and all else stands in the line as it is.
        for piece in re.findall(r'[^"\s]+|["\s]', cell) if is_quoted else [cell]:
            start = max(line.find(piece, start, start + 2 * len(piece) + 1000), start)
            parts.append(Text.at(piece, origin, offset + start))
            start += len(piece)
        yield Text.join(parts).strip()
