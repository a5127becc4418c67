"""Find a locked number again by its words. They are the report's own, not what we make of them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace

from metricaudit.claims import doubts
from metricaudit.claims.doubts import SURE
from metricaudit.claims.statements import Binding, Claim, Spot
from metricaudit.core.grouping import grouped
from metricaudit.core.reading import Reading
from metricaudit.core.source import Source
from metricaudit.documents.model import Document, Heading, Paragraph, Table
from metricaudit.documents.text import Text
from metricaudit.evidence.lock.digests import path_from
from metricaudit.evidence.lock.model import DOUBTFUL, Anchor, Lock, LockedNumber

# A word with any digits in it, as `F1` and `ResNet-50` have, or else a number.
_WORD = re.compile(r"[^\W\d_](?:[^\W_]|[-@](?=\d)|(?<=\d)\.(?=\d))*|(?P<number>\d(?:[\d.,]*\d)?)")
_SENTENCE_END, _LINE_END = re.compile(r"[.!?。](?=\s)"), re.compile(r"\n")
_NOT_OURS = (doubts.CITED.id, doubts.SUPPOSED.id)
_BEFORE, _AFTER, _LABEL = 8, 3, 12  # words
_REACH = 400  # characters, which hold those words

# What two must share to be the same number, the surest way first. The last is for a sentence
# that was itself reworded.
_ALIKE = (
    ("kind", "words", "title", "report", "text"),
    ("kind", "words", "title", "report"),
    ("kind", "words", "text"),
    ("kind", "words"),
    ("kind", "metric", "report", "text"),
)


def anchors_of(claims: Sequence[Claim], folder: Source) -> dict[Claim, Anchor]:
    anchors, turns = {}, Counter[Anchor]()
    for document, own in grouped(claims, lambda claim: claim.position.document).items():
        report = path_from(folder, document.source) if document else ""
        titles, labels = _titles(document), _labels(document)
        for claim in own:
            if claim.spot:
                words = f"{labels.get(claim.spot.text, '')} {_around(claim, claim.spot)}".strip()
            else:
                words = " ".join(str(part) for part in vars(claim.reading).values() if part)
            first = Anchor(claim.kind, words, titles.get(claim.position.block, ""), report, 0)
            anchors[claim] = first._replace(turn=turns[first])
            turns[first] += 1
    return anchors


def find_again(claims: Sequence[Claim], lock: Lock) -> dict[Claim, LockedNumber]:
    anchors = anchors_of(claims, lock.source.parent)
    found: dict[Claim, LockedNumber] = {}
    # A merge may have left a record twice.
    left = list({number.anchor: number for number in lock.numbers}.values())
    left.sort(key=lambda number: number.anchor.turn)
    held = _held_names(lock)
    claims = [claim for claim in claims if claim.doubt.id not in _NOT_OURS]
    for parts in _ALIKE:
        waiting: dict[Hashable, list[LockedNumber]] = defaultdict(list)
        for one in left:
            waiting[_key(parts, one.anchor, one.text, one.reading)].append(one)
        for claim in (claim for claim in claims if claim not in found):
            alike = waiting[_key(parts, anchors[claim], claim.number.text, claim.reading)]
            if number := next((one for one in alike if _allows(claim, one.reading, held)), None):
                alike.remove(number)
                found[claim] = number
        left = [number for alike in waiting.values() for number in alike]
    return found


def made_firm(claims: Sequence[Claim], found: Mapping[Claim, LockedNumber]) -> dict[Claim, Claim]:
    """Each claim as it is under the lock. A spread follows the number that it belongs to."""
    firm: dict[Claim, Claim] = {}
    for claim in claims:
        changed = replace(claim, of=firm.get(claim.of, claim.of)) if claim.of else claim
        if (number := found.get(claim)) and number.state != DOUBTFUL:
            earlier = number.value if claim.number.text != number.text else None
            binding = Binding(number.reading, number.basis, number.against, earlier)
            changed = replace(changed, doubt=SURE, locked=binding)
        firm[claim] = changed
    return firm


def _key(parts: Sequence[str], anchor: Anchor, text: str | None, reading: Reading) -> Hashable:
    known = anchor._asdict() | {"text": text, "metric": reading.metric}
    return tuple(known[part] for part in parts)


def _allows(claim: Claim, locked: Reading, held: Mapping[str, set[object]]) -> bool:
    """A title above the number may now give it to another model, split or data set."""

    def differs(stated: Reading, part: str) -> bool:
        value, kept = getattr(stated, part), getattr(locked, part)
        return value in held[part] and kept in held[part] and value != kept

    return any(not any(differs(stated, part) for part in held) for stated in claim.readings)


def _held_names(lock: Lock) -> dict[str, set[object]]:
    parts = ("evaluation", "model", "split", "slice", "variant")
    return {part: {getattr(reading, part) for reading in lock.values} - {None} for part in parts}


def _around(claim: Claim, spot: Spot) -> str:
    """Its sentence near it, with `_` for the number and `#` for any other."""
    document, text = claim.position.document, spot.text.value
    block = document.blocks[claim.position.block] if document else None
    end = _LINE_END if isinstance(block, Paragraph) and block.role == "printed" else _SENTENCE_END
    before = end.split(text[max(spot.start - _REACH, 0) : spot.start])[-1]
    after = end.split(text[spot.end : spot.end + _REACH] + " ")[0]
    return " ".join([*_words(before)[-_BEFORE:], "_", *_words(after)[:_AFTER]])


def _words(text: str) -> list[str]:
    return ["#" if found["number"] else found[0].casefold() for found in _WORD.finditer(text)]


def _titles(document: Document | None) -> dict[int, str]:
    titles, heading = {}, Text()
    for index, block in enumerate(document.blocks if document else ()):
        heading = block.text if isinstance(block, Heading) else heading
        title = block.caption if isinstance(block, Table) and block.caption else heading
        words = (word for word in _words(title.value[:_REACH]) if word != "#")
        titles[index] = " ".join(list(words)[:_LABEL])
    return titles


def _labels(document: Document | None) -> dict[Text, str]:
    tables = (block for block in (document.blocks if document else ()) if isinstance(block, Table))
    return {cell: label for table in tables for cell, label in _cell_labels(table)}


def _cell_labels(table: Table) -> Iterator[tuple[Text, str]]:
    """Each cell's row and column, by their words, so that either may be added or moved."""
    headers = table.rows[: table.header_rows or 1]
    for row in table.rows:
        names = [cell.value for cell in dict.fromkeys(row[:2]) if not cell.value[:1].isdigit()]
        # A class or a threshold may be all that names a row.
        label = _named(names) or (row[0].value[:_LABEL].strip() if row else "")
        for column, cell in enumerate(row):
            above = [header[column].value for header in headers if column < len(header)]
            yield cell, f"{label if column else ''} | {_named(above)} |"


def _named(cells: Sequence[str]) -> str:
    words = [word for cell in cells for word in _words(cell[:_REACH]) if word != "#"]
    return " ".join(words[:_LABEL])
