"""Runs and judgements in the forms of retrieval, which have no header to name their columns."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from metricaudit.core.errors import AuditError
from metricaudit.core.location import Location
from metricaudit.core.source import Source
from metricaudit.predictions.columns import Labels, cell_text
from metricaudit.predictions.numerals import is_number
from metricaudit.predictions.readers.json_tables import parse_json
from metricaudit.predictions.readers.streams import Stream
from metricaudit.predictions.readers.table import LoadedTable, Table

Fields = Sequence[str | None]  # each column's name, or None for one that says nothing

RUN: Fields = ("query", None, "id", "rank", "score")  # and then a tag, which may hold spaces
JUDGEMENTS: Fields = ("query", None, "id", "relevance")
_SHORT_JUDGEMENTS: Fields = ("query", "id", "relevance")
_RANKS: Fields = ("query", "id", "rank")  # as MS MARCO has it
_SCORES: Fields = ("query", "id", "score")

_SAMPLE_LINES = 20
_BINARY_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".parquet", ".pq", ".npy", ".npz", ".pkl", ".pt")
_NESTED_JSON = re.compile(r'\s*\{\s*"[^"]*"\s*:\s*\{\s*(?:"[^"]*"\s*:\s*-?\d|\})')
_ITERATION = re.compile(r"Q?0|ITER|[0-5](?:\.5)?", re.IGNORECASE)


class RetrievalTable(LoadedTable):
    """Its form says that it is a run, or the judgements of one."""


def open_retrieval(source: Source, is_truth: bool) -> Table | None:
    """None for a file in none of these forms, such as a table with a header."""
    if source.suffix in _BINARY_SUFFIXES:
        return None
    stream = Stream(source)
    if _NESTED_JSON.match(stream.start):
        return _from_json(stream, "relevance" if is_truth else "score")
    fields = fields_in(stream.start, is_truth)
    return _from_lines(stream, fields) if fields else None


def fields_in(start: str, is_truth: bool) -> Fields | None:
    """The form of a text, by its first lines."""
    rows = [cells for _, cells in islice(_rows(start.splitlines()), _SAMPLE_LINES)]
    if rows[1:] and len(rows[0]) > len(JUDGEMENTS) and _is_header(rows[0]):
        return RUN if not is_truth and all(row[1:2] == ["Q0"] for row in rows[1:3]) else None
    rows = rows[:3]
    for fields in (JUDGEMENTS, _SHORT_JUDGEMENTS) if is_truth else (RUN, _SCORES):
        if rows and all(_fits(row, fields) for row in rows):
            counts_up = [row[2] for row in rows] in (["1", "2", "3"], ["0", "1", "2"])
            return _RANKS if fields is _SCORES and counts_up else fields
    return None


def _rows(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(lines, 1):
        # A spreadsheet puts commas or semicolons in place of the spaces.
        cells = line.split()
        if len(cells) < len(_SCORES):
            cells = [cell.strip(' "\r\n') for cell in line.split(";" if ";" in line else ",")]
        if any(map(str.isalnum, line)) and not cells[0].startswith("#"):  # not a rule or comment
            yield number, cells


def _is_header(cells: list[str]) -> bool:
    return not any(map(is_number, cells))


def _fits(cells: list[str], fields: Fields) -> bool:
    is_wide_enough = len(cells) >= len(fields) if fields is RUN else len(cells) == len(fields)
    has_iteration = is_wide_enough and (None not in fields or _ITERATION.fullmatch(cells[1]))
    return bool(has_iteration) and is_number(cells[len(fields) - 1])


def _from_lines(stream: Stream, fields: Fields) -> Table:
    kept = [(place, name) for place, name in enumerate(fields) if name]
    names: list[dict[str, int]] = [{} for _ in kept]
    codes, lines = [array("q") for _ in kept], array("q")
    with stream.lines() as text:
        for number, cells in _rows(text):
            if len(cells) != len(fields) and (fields is not RUN or len(cells) < len(fields)):
                raise _misfit(cells, fields, Location(stream.source.name, number))
            if lines or not _is_header(cells):
                lines.append(number)
                for (place, _), known, column in zip(kept, names, codes, strict=True):
                    column.append(known.setdefault(cells[place], len(known)))

    def column_at(position: int, _: bool) -> Labels:
        return Labels(np.array(codes[position]), list(names[position]))

    return RetrievalTable(stream.source, [name for _, name in kept], column_at, lines.__getitem__)


def _misfit(cells: list[str], fields: Fields, place: Location) -> AuditError:
    form = ", ".join({None: "0", "id": "document"}.get(name, str(name)) for name in fields)
    message = f"this line has {len(cells)} fields, where {len(fields)} are needed"
    return AuditError(message, place, f"A line holds {form}. An id cannot hold a space.")


def _from_json(stream: Stream, value: str) -> Table | None:
    """`{query: {document: value}}`, as pytrec_eval, BEIR and ranx have it."""
    queries = parse_json(stream.text(), stream.source.name)
    is_nested = isinstance(queries, dict) and all(isinstance(v, dict) for v in queries.values())
    if not is_nested or value in queries or "query" in queries:  # pandas nests columns so
        return None
    rows = [(query, *item) for query, items in queries.items() for item in items.items()]

    def column_at(position: int, _: bool) -> Labels:
        return Labels.of(cell_text(row[position]) for row in rows)

    return RetrievalTable(stream.source, ["query", "id", value], column_at)
