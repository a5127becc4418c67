"""The entries of printed text: tables such as a classification report, and `name: value`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from metricaudit.evidence.logs.model import Entry
from metricaudit.evidence.logs.place import Place
from metricaudit.evidence.logs.printed_tables import is_header, row_entries
from metricaudit.evidence.logs.words import any_mentions, is_one_of, mentions, names_metric

_LONGEST_LINE = 2_000
_LONGEST_TITLE = 100
_DECORATION = " \t=-+*#_~:|[]<>─━═•'\"\ufeff\x1a"
# A logger's time, name and level, and a terminal's colours.
_NOISE = re.compile(
    r"^.{0,80}?\b(?:INFO|DEBUG|WARNING)\b(?::\w+:|[\s\]|:-]*)"
    r"|^\[?\d{4}-\d\d-\d\d[ T][\d:.,]+\]?|\x1b\[[\d;]*m"
)
_NUMBER = r"[+\-−]?[$€£₹]?(?:\d+(?:,\d{3}(?!\d))*(?:\.\d+)?|\.\d+)(?:[eE][+-]?\d+)?"
_PAIR = re.compile(
    rf"(?:[:=]\s{{0,60}}+|\t|  |(?<=[\w)]) (?=\d+\.\d))(?:np\.\w+\(|tensor\()?"
    rf"(?P<value>(?>{_NUMBER}(?:,\d+(?![.\d]*[.,]\d))?)(?: ?%)?"
    rf"(?: ?\(?(?:±|\+/?-) ?{_NUMBER} ?%?\)?)?)(?![\w/:-]|[.,]\d)"
)
_CLOCK = re.compile(r"\b([^\W\d]+)['\" :=\[]{0,4}(\d{1,9}(?:\.\d+)?)(?: ?/ ?\d+)?\]?")
_FIELD = re.compile(r"([^:=]+)[:=](.+)")
_NAME_BREAK = re.compile(r"['\"]?: | - |\||->")


@dataclass
class _Headings:
    """What the lines above say of those below."""

    subjects: dict[str, str] = field(default_factory=dict)  # as `Model: name` does
    title: str = ""
    epoch: float | None = None

    def place(self, outer: Place, line_number: int) -> Place:
        names = filter(None, (*outer.names, *self.subjects.values(), self.title))
        epoch = outer.epoch if self.epoch is None else self.epoch
        return Place(outer.key or f"line {line_number}", tuple(names), epoch, outer.step)

    def note(self, line: str) -> None:
        named = _FIELD.fullmatch(line)
        if named and is_one_of(named[1], "chosen_models"):  # the other models may follow
            self.subjects, self.title, self.epoch = {}, named[2].strip(), None
        elif named and is_one_of(named[1], "models", "subjects"):
            kind = "" if is_one_of(named[1], "models") else named[1].strip()
            self.subjects[kind], self.title, self.epoch = named[2].strip(), "", None
        elif len(line) <= _LONGEST_TITLE and any(map(str.isalpha, line)):
            # `Optimizer: Adam` is a setting, and `Results: SVM` is a title.
            is_setting = named and not mentions(named[1], "log_files", "likely_paths")
            if not is_setting and not is_one_of(line, "plain_titles"):
                self.title, self.epoch = line, None


def text_entries(text: str, outer: Place) -> Iterator[Entry]:
    headings, header = _Headings(), ""
    for number, typed in enumerate(text.splitlines(), 1):
        line = _NOISE.sub("", typed[:_LONGEST_LINE]).rstrip().lstrip("\ufeff")
        bare = line.strip(_DECORATION)
        # pandas prints the name of its index on a line below the header.
        if not bare or (header and is_one_of(bare, "models", "subjects")):
            continue
        place = headings.place(outer, number)
        if cells := list(row_entries(line, header, place)):
            yield from cells
            continue
        rest, epoch = _without_epoch(line)
        pairs = list(_pairs(rest, place if epoch is None else place._replace(epoch=epoch)))
        if epoch is None and any(any_mentions(pair.names[-1:], "after_training") for pair in pairs):
            headings.epoch = None
            pairs = [pair._replace(epoch=outer.epoch) for pair in pairs]
        yield from pairs
        header = line if not pairs and is_header(line) else ""
        if header and mentions(header, "models"):  # each row names its own
            headings = _Headings(title=headings.title if mentions(headings.title, "splits") else "")
        if epoch is not None:
            headings.epoch = None if pairs else epoch
        elif not (pairs or header):
            headings.note(bare)


def _without_epoch(line: str) -> tuple[str, float | None]:
    for found in _CLOCK.finditer(line):
        before = line[: found.start()].split()[-1:]
        is_other = before and is_one_of(before[0], "other_epochs")
        if is_one_of(found[1], "epochs") and not is_other:
            return line[: found.start()] + line[found.end() :], float(found[2])
    return line, None


def _pairs(line: str, place: Place) -> Iterator[Entry]:
    start = 0
    for found in _PAIR.finditer(line):
        lead = line[start : found.start()].strip(_DECORATION + ",;{}").lstrip(") ,")
        *labels, name = (part.strip(_DECORATION + "{") for part in _NAME_BREAK.split(lead))
        is_named = found[0][0] in ":=" or (len(name.split()) < 4 and names_metric(name))
        if not (is_named and any(map(str.isalpha, name))):
            continue
        # `SVM: accuracy=0.9, f1=0.8` gives both to the SVM.
        if not start:
            wordy = (label for label in labels if not label[:1].isdigit())
            place = place._replace(names=(*place.names, *filter(None, wordy)))
        start = found.end()
        yield from place.under(name, ", ").entries(found["value"])
