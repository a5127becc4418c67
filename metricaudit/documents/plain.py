"""Plain text, result tables in CSV, and notebooks."""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from metricaudit.core import limits
from metricaudit.core.errors import reading_as
from metricaudit.core.source import Source
from metricaudit.documents.html import read_html
from metricaudit.documents.markdown import read_markdown
from metricaudit.documents.model import Block, Comment, Heading, Paragraph, Picture, Table
from metricaudit.documents.text import Origin, Text
from metricaudit.documents.tidy import BULLET, printout

_UNDERLINE = re.compile(r"={3,}|-{3,}")
_DIRECTIVE = re.compile(r"\W{0,8}metricaudit:")


def read_plain(origin: Origin) -> Iterator[Block]:
    for is_filled, group in groupby(origin.text().lines(), bool):
        lines = list(group)
        yield from (Comment(line) for line in lines if _DIRECTIVE.match(line.value))
        lines = [line for line in lines if not _DIRECTIVE.match(line.value)]
        if len(lines) > 1 and _UNDERLINE.fullmatch(lines[1].value) and "  " not in lines[0].value:
            yield Heading(lines[0].strip(), 1 if lines[1].value[0] == "=" else 2)
            lines = lines[2:]
        if is_filled and lines:
            yield from _paragraphs(lines)


def _paragraphs(lines: list[Text]) -> Iterator[Block]:
    words = [len(re.findall(r"(?<!\S)[^\W\d_]{2,}[,.]?(?!\S)", line.value)) for line in lines]
    is_spaced = any("  " in line.value.strip().replace(".  ", "") for line in lines)
    if not BULLET.match(lines[0].value) and (is_spaced or max(words) < 6):
        yield printout(Text.join(lines, "\n"))
        return
    starts = [0, *(index for index in range(1, len(lines)) if BULLET.match(lines[index].value))]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        text = Text.join(lines[start:end], "\n")
        if bullet := BULLET.match(text.value):
            indent = len(bullet[0]) - len(bullet[0].lstrip())
            yield Paragraph(text.slice(bullet.end()), "item", 1 + indent // 2)
        else:
            yield Paragraph(text)


def read_result_table(origin: Origin) -> Iterator[Block]:
    content = origin.content or ""
    lines = content.splitlines(keepends=True)
    delimiter = max("\t;,", key=lambda mark: sum(mark in line for line in lines[:50]))
    rows: list[list[Text]] = []
    cursor = 0
    with reading_as("table", origin.path):
        for cells in csv.reader(lines, delimiter=delimiter, skipinitialspace=True):
            row = []
            for cell in cells:
                typed = cell.replace('"', '""')
                found = content.find(typed, cursor, cursor + len(typed) + 1000)
                row.append(Text.at(cell, origin, max(found, cursor)).strip())
                cursor = found + len(typed) if found >= 0 else cursor
            rows.append(row)
    rows = [row for row in rows if any(row)]
    while rows[1:] and sum(map(bool, rows[0])) == 1 < len(rows[1]) and rows[0][0]:
        title = rows.pop(0)[0]
        yield Comment(title) if _DIRECTIVE.match(title.value) else Paragraph(title)
    yield Table(rows)


def read_notebook(source: Source) -> Iterator[Block]:
    with reading_as("notebook", source.name):
        notebook = json.loads(source.read_text(limits.REPORT_BYTES))
        cells = notebook["cells"] if "cells" in notebook else notebook["worksheets"][0]["cells"]
        size = 0
        for index, cell in enumerate(cells):
            parts = [_output(output) for output in cell.get("outputs", [])]
            if cell["cell_type"] == "markdown":
                parts = [("markdown", cell["source"])]
            for kind, content in _joined_streams(parts):
                size += len(content)
                limits.enforce(size, limits.REPORT_CHARACTERS, "characters", source.name)
                origin = Origin(source, content, cell=index)
                if kind == "markdown":
                    yield from read_markdown(origin)
                elif kind == "html":
                    yield from read_html(origin.text())
                else:
                    yield Picture(origin.text()) if kind == "image" else printout(origin.text())


def _output(output: dict[str, Any]) -> tuple[str, Any]:
    data = output.get("data", {})
    if "<table" in "".join(data.get("text/html", "")):
        return "html", data["text/html"]
    if "text/markdown" in data:
        return "markdown", data["text/markdown"]
    if any(kind.startswith("image/") for kind in data):
        return "image", ""
    return "text", output.get("text") or data.get("text/plain", "")


def _joined_streams(parts: list[tuple[str, Any]]) -> Iterator[tuple[str, str]]:
    """One `print` can be stored as several outputs."""
    for kind, group in groupby(parts, lambda part: part[0]):
        texts = ["".join(content) for _, content in group]
        yield kind, "".join(text if text.endswith(("\n", " ")) else text + "\n" for text in texts)
