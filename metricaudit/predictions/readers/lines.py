"""Plain text with one example a line, and no header or quoting."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Mapping, Sequence
from itertools import chain

from metricaudit.core.errors import AuditError
from metricaudit.core.phrasing import plural
from metricaudit.core.source import Source
from metricaudit.predictions.columns import Labels
from metricaudit.predictions.readers.formats import SUFFIXES, refuse_unreadable
from metricaudit.predictions.readers.header import expected_keys
from metricaudit.predictions.readers.streams import Stream
from metricaudit.predictions.readers.table import (
    BARE,
    LoadedTable,
    Table,
    empty_file,
    header_key,
)
from metricaudit.predictions.sets import Notify

_TABLE_SUFFIXES = frozenset(SUFFIXES) - {".txt", ".gz"}
_UTTERANCE_ID = re.compile(r"(?=\S*\d)[\w.:-]{5,}")
_AT_END = re.compile(r"\(([^\s()]+)\)")


def is_plain_text(source: Source, declared: Collection[str] = ()) -> bool:
    """Whether neither its name nor its first line makes it a table."""
    if source.suffix in _TABLE_SUFFIXES or not source.size():
        return False
    refuse_unreadable(source)
    stream = Stream(source)
    if stream.suffix in _TABLE_SUFFIXES:
        return False
    first = next(iter(stream.start.strip().splitlines()), "")
    cells = {header_key(cell.strip('"')) for cell in re.split("[\t,;|]", first)}
    names = expected_keys([name for name in declared if not name.isdecimal()])
    has_header = len(cells & names) > 1
    return not (has_header or re.match(r'(?:\[\s*)?\{\s*"[^"]*"\s*:|[\[{]$', first))


def lines_of(source: Source) -> list[str]:
    """Only a line feed ends a line, unless the file has none: `splitlines` also cuts at U+2028."""
    text = Stream(source).text().removeprefix("\ufeff").rstrip("\x1a")
    if not text:
        raise empty_file(source)
    end = "\n" if "\n" in text else "\r"
    return [line.strip() for line in text.removesuffix(end).split(end)]


def bare_table(source: Source, cells: Sequence[str]) -> Table:
    table = LoadedTable(source, [BARE], lambda *_: Labels.of(cells), lambda row: row + 1)
    table.is_bare = True
    return table


def aligned_tables(
    answers: Sequence[Source], references: Sequence[Source], notify: Notify
) -> tuple[Table, Table]:
    """Several files of references are parts of one set if they add up to the answers' length."""
    given = list(chain(*map(lines_of, answers)))
    streams = list(map(lines_of, references))
    if sum(map(len, streams)) == len(given):
        streams = [list(chain(*streams))]
    if (keyed := by_utterance(given)) and all(truths := [*map(by_utterance, streams)]):
        cells = {key: json.dumps([one.get(key, "") for one in truths]) for key in truths[0]}
        return keyed_table(answers[0], keyed), keyed_table(references[0], cells)
    size = len(given)
    # An editor may have added empty lines at the end of any file.
    if not any(line for lines in (given, *streams) for line in lines[min(map(len, streams)) :]):
        size = min(size, *map(len, streams))
    streams = [
        _fitted(lines, source, size, answers[0], notify)
        for lines, source in zip(streams, references, strict=False)
    ]
    lists = [json.dumps(row) for row in zip(*streams, strict=True)]
    return bare_table(answers[0], given[:size]), bare_table(references[0], lists)


def keyed_table(source: Source, texts: Mapping[str, str]) -> Table:
    return LoadedTable(
        source, ["id", "text"], lambda at, _: Labels.of(texts.values() if at else texts)
    )


def _fitted(
    lines: list[str], source: Source, size: int, answers: Source, notify: Notify
) -> list[str]:
    if len(lines) >= size and not any(lines[size:]):
        return lines[:size]
    filled = list(filter(None, lines))
    if len(filled) == size:
        notify(f"left out the {plural(len(lines) - size, 'empty line')} of {source.name}")
        return filled
    raise AuditError(
        f"{answers.name} has {plural(size, 'line')}, but {source.name} has {len(lines):,}",
        answers.location,
        "Write one line per example: an empty one for no answer, and no line break within one.",
    )


def by_utterance(lines: Sequence[str]) -> dict[str, str]:
    """Kaldi puts an id before each transcript, and sclite puts it in brackets after."""
    filled = list(filter(None, lines))
    for split in (_id_first, _id_last):
        texts = dict(map(split, filled))
        if "" not in texts and 1 < len(texts) == len(filled) and any(texts.values()):
            return texts
    return {}


def _id_first(line: str) -> tuple[str, str]:
    key, *text = line.split(maxsplit=1)
    is_id = _UTTERANCE_ID.fullmatch(key) or (key.isdecimal() and line.startswith(f"{key}\t"))
    return key if is_id else "", "".join(text)


def _id_last(line: str) -> tuple[str, str]:
    *text, last = line.rsplit(maxsplit=1)
    found = _AT_END.fullmatch(last)
    return found[1] if found else "", "".join(text)
