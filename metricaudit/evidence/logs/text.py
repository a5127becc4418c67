"""The entries of printed text: classification reports, and lines of `name: value`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from metricaudit.evidence.logs.model import Entry
from metricaudit.evidence.logs.place import Place, number_in
from metricaudit.evidence.logs.words import is_one_of, names_metric

_LONGEST_LINE = 2_000
_LONGEST_TITLE = 100
_DECORATION = " \t=-*#_~:|[]<>─━═•"
_NUMBER = r"[+-]?\d*\.?\d+(?:[eE][+-]?\d+)?"
_PAIR = re.compile(
    rf"(?:[:=]|\t| {{2}})\s*(?:np\.\w+\(|tensor\()?(?P<value>{_NUMBER}(?:,\d+(?:\.\d+)?)? ?%?"
    rf"(?: ?\(?(?:±|\+/?-) ?{_NUMBER} ?%?\)?)?)(?![\w/:-]|\.\d)"
)
_CLOCK = re.compile(r"([^\W\d]+)[ :=\[]{0,3}(\d{1,9}(?:\.\d+)?)(?: ?/ ?\d+)?\]?")
_FIELD = re.compile(r"([^:=]+)[:=](.+)")


def text_entries(text: str, outer: Place) -> Iterator[Entry]:
    """Each number stands under the last title, and under the last `Model: name` line."""
    subjects: dict[str, str] = {}
    title, columns, epoch = "", [""], None
    for number, line in enumerate(text.splitlines(), 1):
        line = line[:_LONGEST_LINE].strip()
        bare = line.strip(_DECORATION)
        names = filter(None, (*outer.names, *subjects.values(), title))
        place = outer._replace(key=outer.key or f"line {number}", names=tuple(names))
        if not bare:
            continue
        if header := _report_header(line):
            columns = header
        elif cells := list(_report_row(line, columns, place)):
            yield from cells
        else:
            columns = [""]
            line, own_epoch = _without_epoch(line)
            epoch = epoch if own_epoch is None else own_epoch
            pairs = list(
                _pairs(line, place._replace(epoch=outer.epoch if epoch is None else epoch))
            )
            yield from pairs
            field = _FIELD.fullmatch(bare)
            if pairs and own_epoch is not None:
                epoch = None
            elif field and not pairs and is_one_of(field[1], "models", "subjects"):
                subjects[field[1].strip()], title = field[2].strip(), ""
            elif not pairs and own_epoch is None and _is_title(bare):
                title, epoch = bare, None


def _is_title(line: str) -> bool:
    is_wordy = len(line) <= _LONGEST_TITLE and any(map(str.isalpha, line))
    return is_wordy and not is_one_of(line, "plain_titles")


def _report_header(line: str) -> list[str]:
    words = line.rpartition(":")[2].split()
    is_header = len(words) > 2 and all(is_one_of(word, "report_columns") for word in words)
    return words if is_header else []


def _report_row(line: str, columns: Sequence[str], place: Place) -> Iterator[Entry]:
    words = line.split()
    if len(columns) == 1:
        return
    if len(words) == 3 and is_one_of(words[0], "report_totals"):
        row = place.under(words[0], ", ")
        yield from row.entries(words[1])
        yield from place.under(columns[-1], ", ").entries(words[2])
        return
    label, cells = " ".join(words[: -len(columns)]), words[-len(columns) :]
    if label and all(number_in(cell) is not None for cell in cells):
        for column, cell in zip(columns, cells, strict=True):
            yield from place.under(label, ", ").under(column, ", ").entries(cell)


def _without_epoch(line: str) -> tuple[str, float | None]:
    for found in _CLOCK.finditer(line):
        if is_one_of(found[1], "epochs"):
            return line[: found.start()] + line[found.end() :], float(found[2])
    return line, None


def _pairs(line: str, place: Place) -> Iterator[Entry]:
    start = 0
    for found in _PAIR.finditer(line):
        lead = line[start : found.start()].strip(_DECORATION + ",;{}'\"")
        *labels, name = (
            part.strip(_DECORATION + "'\"") for part in re.split(r": | - |\||->", lead)
        )
        # `SVM: accuracy=0.9, f1=0.8` gives both to the SVM.
        if not start:
            place = place._replace(names=(*place.names, *filter(None, labels)))
        start = found.end()
        if any(map(str.isalpha, name)) and (found[0][0] in ":=" or names_metric(name)):
            yield from place.under(name, ", ").entries(found["value"])
