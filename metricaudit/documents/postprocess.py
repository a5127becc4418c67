"""What every format needs once it is read: aligned tables lifted out, captions attached."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from metricaudit.documents.aligned.headers import CAPTION
from metricaudit.documents.aligned.lines import Line
from metricaudit.documents.aligned.tables import find_tables
from metricaudit.documents.model import Block, Comment, Gap, Heading, Paragraph, Picture, Table
from metricaudit.documents.text import Text

LONE_VALUE = re.compile(r"\s{0,9}[~≈$]?-?\d[\d.,]{0,30}\s?%?\s{0,9}")
BULLET = re.compile(
    r"\s{0,12}(?:[-*–]\s|o\s(?=[A-Z])|[•◦▪●○■‣➢➔➤❖✓\uf0b7\uf0a7\uf0d8]|\d{1,2}[.)]\s)\s{0,8}"
)
NUMBERED_TITLE = re.compile(
    r"([1-9]\d?(?:\.\d{1,2}){0,3}|[IVX]{1,4}|[A-H](?=\.))\.? {1,9}[A-Z][^.:=%]{2,70}"
)

# Colour codes, and the progress bar that Ultralytics prints on its header line.
_TERMINAL_NOISE = re.compile(
    r"\x1b\[[0-9;]{0,20}[A-Za-z]|\x08+|:\s{1,3}\d{1,3}%\s?(?:[|━█]|\d{1,9}/\d{1,9} \[)[^\r\n]*"
)


def printout(text: Text) -> Paragraph:
    return Paragraph(text.without(_TERMINAL_NOISE), "printed")


def tidy(blocks: list[Block], find_aligned: bool = True) -> list[Block]:
    blocks = [b for b in blocks if not isinstance(b, Heading | Paragraph) or b.text]
    blocks = [b for b in blocks if not isinstance(b, Table) or b.rows]
    if find_aligned:
        runs = groupby(
            blocks, lambda b: isinstance(b, Paragraph) and b.role in ("prose", "printed")
        )
        blocks = [
            b for is_lines, run in runs for b in (_lift_tables(list(run)) if is_lines else run)
        ]
    return _attach_captions(list(_with_wrapped_values(blocks)))


def _lift_tables(blocks: list[Block]) -> Iterator[Block]:
    owned = [
        (b, Line.of(text)) for b in blocks if isinstance(b, Paragraph) for text in b.text.lines()
    ]
    done = 0
    tables = list(find_tables([line for _, line in owned]))
    if not tables:
        yield from blocks
        return
    for start, end, table in (*tables, (len(owned), len(owned), None)):
        for owner, lines in groupby(owned[done:start], lambda pair: pair[0]):
            if text := Text.join((line.text for _, line in lines), "\n"):
                yield replace(owner, text=text)
        if table:
            yield table
        done = end


def _with_wrapped_values(blocks: list[Block]) -> Iterator[Block]:
    """Join `Accuracy:` to a value that stands alone in the next paragraph."""
    held = None
    for block in blocks:
        if held and isinstance(block, Paragraph) and LONE_VALUE.fullmatch(block.text.value):
            block, held = (
                replace(held, text=Text.join([held.text.strip(), block.text.strip()], " ")),
                None,
            )
        if held:
            yield held
        is_label = isinstance(block, Paragraph) and block.text.value.rstrip().endswith((":", "="))
        held = block if is_label and isinstance(block, Paragraph) else None
        if not held:
            yield block
    if held:
        yield held


def _attach_captions(blocks: list[Block]) -> list[Block]:
    order = [index for index, block in enumerate(blocks) if not isinstance(block, Comment)]
    result: list[list[Block]] = [[block] for block in blocks]
    for position, index in enumerate(order):
        block = blocks[index]
        if not isinstance(block, Paragraph) or block.role == "printed":
            continue
        numbered = CAPTION.match(block.text.value)
        if not numbered and block.role != "caption":
            continue
        result[index] = [replace(block, role="caption")]
        if numbered and not numbered[1]:
            continue
        # Earlier captions have taken their tables, so a bare table just above must be this one's.
        neighbours = [order[at] for at in (position - 1, position + 1) if 0 <= at < len(order)]
        bare = [
            at for at in neighbours for b in result[at] if isinstance(b, Table) and not b.caption
        ]
        if bare and isinstance(table := result[bare[0]][0], Table):
            result[bare[0]], result[index] = [replace(table, caption=block.text)], []
        elif numbered and any(isinstance(blocks[at], Picture) for at in neighbours):
            reason = f"{numbered[0].strip(' .-')} is a picture, so its numbers cannot be checked"
            result[index].append(Gap(reason, block.text.locate(*numbered.span())))
    return [block for own in result for block in own]
