"""Whatever may hold answers or references: files of lines, and columns of texts or of tags."""

from __future__ import annotations

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from statistics import fmean

from metricaudit.core.source import Source
from metricaudit.discover.inference.sheets import Field, Sheet
from metricaudit.discover.names import Words, is_listed, says, words_of
from metricaudit.discover.project_files import path_words
from metricaudit.predictions.columns import as_labels, objects
from metricaudit.predictions.labels.tags import OUTSIDE, marks_span, tags_in
from metricaudit.predictions.labels.texts import texts_in
from metricaudit.predictions.readers.conll import is_a_sentence_a_line, read_conll, sentences_in
from metricaudit.predictions.readers.lines import by_utterance, is_plain_text, lines_of

ANSWER, REFERENCE, EITHER, INPUT = "answer", "reference", "either", "input"

_HEAD_BYTES = 4096
_PRINTED_VALUE = re.compile(r"\S+\s+(?:\S+\s+)?\d+\.\d+\s*")  # such as `map  all  0.38`
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 60, 1000
_FEWEST_ROWS = 3
_MOST_CELLS = 1000
_SENTENCE_CHARACTERS, _SENTENCE_JOINTS = 25, 3
_FEWEST_SHORT_ANSWERS = 20


@dataclass(frozen=True, eq=False)
class TextColumn:
    source: Source
    words: Words  # of its path
    role: str | None  # that its name suggests
    texts: Mapping[Hashable, str]  # by line, row or id
    has_tags: bool = False
    field: Field | None = None

    @cached_property
    def stem(self) -> str:
        """Its name, less the number that tells one reference from the next."""
        name = self.field.name if self.field else self.source.path.name
        return re.sub(r"\d{1,2}(?=(?:\.\w+)?$)", "*", name)

    def agreement(self, truth: TextColumn) -> float:
        """How alike the two are row by row, or 0 if they are as alike with their rows shifted."""
        keys = list(islice((key for key in self.texts if key in truth.texts), _SAMPLE_ROWS))
        if self.has_tags != truth.has_tags or len(keys) < min(len(self.texts), _SAMPLE_ROWS):
            return 0
        given, true = ([column._pieces(key) for key in keys] for column in (self, truth))
        shift = len(true) // 7 + 1  # past a document, and not onto the next model's rows
        aligned, shifted = (_overlap(given, side) for side in (true, true[shift:] + true[:shift]))
        return aligned if aligned > min(1.25 * shifted, shifted + 0.05) or len(keys) == 1 else 0

    def _pieces(self, key: Hashable) -> set[object]:
        text = self.texts[key]
        if self.has_tags:
            return {pair for pair in enumerate(tags_in(text)) if pair[1] != OUTSIDE}
        text = text[:_SAMPLE_CHARACTERS].lower()
        size = 4 if text.isascii() or " " in text else 2
        return {text[start : start + size] for start in range(len(text))}


def _overlap(first: list[set[object]], second: list[set[object]]) -> float:
    shared = sum(len(one & other) for one, other in zip(first, second, strict=True))
    return 2 * shared / (sum(map(len, (*first, *second))) or 1)


def role_of(words: Words) -> str | None:
    words = (*words, *(word.rstrip("0123456789") for word in words))
    if says(words, "prediction") or says(words, ANSWER, section="texts"):
        return ANSWER
    if says(words, "truth", "outcome") or says(words, REFERENCE, section="texts"):
        return REFERENCE
    return next((role for role in (INPUT, EITHER) if says(words, role, section="texts")), None)


def file_role(source: Source) -> str | None:
    """A file's own name outweighs its folder's. A folder of outputs holds their references too."""
    of_folder = role_of(words_of(source.path.parent.name))
    own = role_of(words_of(source.path.name))
    return own or (EITHER if of_folder == ANSWER else of_folder)


def head_tags(source: Source) -> int:
    """How many of a file's last columns hold tags of spans, by its first lines."""
    lines = _first_lines(source)
    if is_a_sentence_a_line(lines):
        return int(_are_tags([tag for line in lines for tag in tags_in(line)], share=1))
    rows = [cells for sentence in sentences_in(lines) for _, cells in sentence]
    for width in (2, 1):
        ends = [tag for cells in rows for tag in cells[-width:]]
        is_wide = all(len(cells) >= width for cells in rows)
        if is_wide and _are_tags(ends, share=0.9):
            return width
    return 0


def file_columns(source: Source, folder: Source) -> list[TextColumn]:
    """One column, or the truth and the prediction of a CoNLL file that holds both."""
    words = (*path_words(source, folder), *words_of(source.path.suffix.removesuffix(".txt")))
    role = file_role(source)
    if width := head_tags(source):
        roles = ["truth", "prediction"][-width:]
        table = read_conll(source, roles)
        cells = (as_labels(table.column(name)) for name in roles)
        found = [
            TextColumn(source, words, role, dict(enumerate(one.lookup(one.names, object))), True)
            for one in cells
        ]
        # A data set has its chunks before its entities.
        return found if found[-1].agreement(found[0]) else found[-1:]
    if not is_plain_text(source):
        return []
    lines = lines_of(source)
    while lines and not lines[-1]:
        lines.pop()
    if 2 * sum(bool(_PRINTED_VALUE.fullmatch(line)) for line in lines[:100]) > len(lines[:100]):
        return []
    keyed = by_utterance(lines)
    texts: dict[Hashable, str] = dict(keyed.items() if keyed else enumerate(lines))
    return [TextColumn(source, words, role, texts)] if _is_free_text(list(texts.values())) else []


def _first_lines(source: Source) -> list[str]:
    lines = source.head(_HEAD_BYTES).decode("utf-8-sig", "replace").splitlines()
    return [line.strip() for line in lines[: -1 if source.size() > _HEAD_BYTES else None]]


def sheet_columns(sheet: Sheet) -> list[TextColumn]:
    """Only in a table in which some name suggests an answer or a reference."""
    roles = {field: role_of(field.words) for field in sheet.fields}
    named = [field for field, role in roles.items() if role not in (None, INPUT)]
    sheet.read(named)
    if sheet.table.is_bare or not any(map(_holds_texts, named)):
        return []
    fields = sheet.fields if sheet.is_cheap else named
    sheet.read(fields)
    truths = [field for field in named if roles[field] == REFERENCE]
    if truths and not any(map(_holds_texts, truths)):
        return []  # the truth is a class or an amount, so the texts are what the model was given
    # Answers may all be one word, or empty.
    has_truth = any(map(_holds_texts, truths)) or any(map(_holds_lists, named))
    return [
        _column(field, roles[field])
        for field in fields
        if _holds_texts(field) or (has_truth and roles[field] == ANSWER and field.numbers is None)
    ]


def _sample(field: Field) -> list[str]:
    if field.numbers is not None:
        return []
    labels = as_labels(field.sheet.table.column(field.name, numeric=True))
    return [labels.at(row) for row in range(min(len(labels), _MOST_CELLS))]


def _holds_texts(field: Field) -> bool:
    return _holds_tags(field) or _is_free_text(_sample(field)) or _holds_lists(field)


def _holds_tags(field: Field) -> bool:
    return _are_tags([tag for cell in _sample(field) for tag in tags_in(cell)], share=0.98)


def _holds_lists(field: Field) -> bool:
    """As the references of questions are, beside answers that are no lists."""

    def are_lists(cells: list[str]) -> bool:
        return any(cells) and all(texts_in(cell) != (cell,) for cell in filter(None, cells))

    answers = (_sample(one) for one in field.sheet.fields if role_of(one.words) == ANSWER)
    return are_lists(_sample(field)) and any(one and not are_lists(one) for one in answers)


def _column(field: Field, role: str | None) -> TextColumn:
    sheet, has_tags = field.sheet, _holds_tags(field)
    labels = as_labels(sheet.table.column(field.name, numeric=True))
    cells = labels.lookup(objects(labels.names), object)
    texts = cells if has_tags else (texts_in(cell)[0] for cell in cells)
    return TextColumn(sheet.source, sheet.words, role, dict(enumerate(texts)), has_tags, field)


def _are_tags(tags: list[str], share: float) -> bool:
    """Single letters are classes or grades far more often."""
    if OUTSIDE not in tags:
        return False
    if any(len(tag) > 2 and marks_span(tag) for tag in set(tags)):
        return fmean(map(marks_span, tags)) >= share
    types = set(tags) - {OUTSIDE}  # with no marks, as in the IO scheme
    are_types = bool(types) and all(len(tag) > 2 and tag.isupper() for tag in types)
    return are_types and 2 * tags.count(OUTSIDE) > len(tags)


def _is_free_text(cells: list[str]) -> bool:
    """Classes, and sets of them, are made of a few words that come again and again."""
    cells = cells[:_MOST_CELLS]
    distinct = {cell[:_SAMPLE_CHARACTERS] for cell in cells if cell}
    if len(distinct) < _FEWEST_ROWS or all(" " not in cell and cell.isascii() for cell in distinct):
        return False
    share = len(distinct) / len(cells)
    # Words with nothing but a space between them, where labels would have a comma.
    joints = fmean(len(re.findall(r"[^\W\d] [^\W\d]", cell)) for cell in distinct)
    if joints >= _SENTENCE_JOINTS and share > 0.5:
        return True
    words = {word for cell in distinct for word in re.findall(r"[^\W\d]+", cell)}
    is_long = fmean(map(len, distinct)) >= _SENTENCE_CHARACTERS and share > 0.1
    is_varied = len(distinct) >= _FEWEST_SHORT_ANSWERS and share > 0.5
    return 3 * len(words) >= len(distinct) and (is_long or is_varied)


def may_be_lines(source: Source) -> bool:
    name = source.path.name
    return not (
        is_listed(source.suffix[1:], "other_suffixes")
        or says(words_of(name), "not_report", "printout", section="files")
    )
