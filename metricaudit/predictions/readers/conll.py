"""CoNLL files: one token a line, and an empty line between sentences."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from metricaudit.core.errors import AuditError
from metricaudit.core.location import Location
from metricaudit.core.source import Source
from metricaudit.predictions.columns import Labels
from metricaudit.predictions.labels.tags import marks_span, tags_in
from metricaudit.predictions.readers.lines import is_plain_text, lines_of
from metricaudit.predictions.readers.streams import Stream
from metricaudit.predictions.readers.table import LoadedTable, Table, by_position, empty_file

WORDS = "tokens"  # the name of the first column, if it holds no tags

_BOUNDARIES = ("-DOCSTART-", "-X-")

Sentence = list[tuple[int, list[str]]]  # each token's line, and its cells


class _Sentences(LoadedTable):
    row_noun = "sentence"


def is_conll(source: Source, declared: Collection[str]) -> bool:
    """A file named .tsv is one too, if it has no header and has empty lines between its rows."""
    if source.suffix != ".tsv" or not source.size():
        return is_plain_text(source, declared)
    lines = [line.strip() for line in Stream(source).start.strip().splitlines()]
    return "" in lines and marks_span(lines[0].split()[-1])


def read_conll(source: Source, roles: Sequence[str]) -> Table:
    """A row is a sentence. The columns are named by position, and the last ones also by `roles`."""
    lines = lines_of(source)
    if is_a_sentence_a_line(lines):
        if len(roles) > 1:
            help = "Name the true tags under `truth_file`."
            raise AuditError("this file holds one list of tags a line", source.location, help)
        numbers = [number for number, line in enumerate(lines, 1) if line]
        lists = Labels.of(filter(None, lines))
        return _Sentences(source, roles, lambda *_: lists, numbers.__getitem__)
    sentences = list(sentences_in(lines))
    if not sentences:
        raise empty_file(source)
    width = _width(sentences, roles, source)
    # Columns are counted from the right, since a token may be a space or hold one.
    places = [*range(-width, 0), *range(-len(roles), 0), *([0] if width > len(roles) else [])]

    def column_at(position: int, numeric: bool) -> Labels:
        place = places[position]
        return Labels.of(
            json.dumps([cells[max(place, -len(cells))] for _, cells in one], ensure_ascii=False)
            for one in sentences
        )

    header = [*by_position(width), *roles, WORDS][: len(places)]
    return _Sentences(source, header, column_at, lambda row: sentences[row][0][0])


def _width(sentences: list[Sentence], roles: Sequence[str], source: Source) -> int:
    """How many cells a line has. One with fewer may lack its token, and not a tag."""
    tokens = list(chain(*sentences))
    width = Counter(len(cells) for _, cells in tokens).most_common(1)[0][0]
    tags = {tag for _, cells in tokens if len(cells) == width for tag in cells[-len(roles) :]}
    for number, cells in tokens:
        lacks_tag = len(cells) < width and not tags.issuperset(cells[-len(roles) :])
        if lacks_tag or len(cells) < len(roles):
            message = f"this line does not end with the tag of the {' and of the '.join(roles)}"
            help = "Write one token a line, with its tags last."
            raise AuditError(message, Location(source.name, number), help)
    return width


def is_a_sentence_a_line(lines: Sequence[str]) -> bool:
    rows = [tags_in(line) for line in lines[:200] if line]
    are_tags = all(marks_span(tag) or tag.lstrip("-").isdecimal() for row in rows for tag in row)
    return are_tags and (len(set(map(len, rows))) > 1 or max(map(len, rows), default=0) > 2)


def sentences_in(lines: Sequence[str]) -> Iterator[Sentence]:
    sentence: Sentence = []
    for number, line in enumerate([*lines, ""], 1):
        cells = line.split()
        if not cells or cells[0] in _BOUNDARIES:
            if sentence:
                yield sentence
            sentence = []
        elif sentence or not line.startswith("# ") or marks_span(cells[-1]):  # else a comment
            sentence.append((number, cells))
