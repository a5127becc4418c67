"""What every format needs once it is read: aligned tables lifted out, captions attached."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from metricaudit.documents.aligned.lines import Line
from metricaudit.documents.aligned.tables import find_tables
from metricaudit.documents.model import (
    Block,
    Comment,
    Gap,
    Heading,
    Paragraph,
    Picture,
    Table,
    texts_of,
)
from metricaudit.documents.patterns import CAPTION, LONE_VALUE
from metricaudit.documents.text import Text

# Colour codes, and the progress bar that Ultralytics prints on its header line.
_TERMINAL_NOISE = re.compile(
    r"\x1b\[[0-9;]{0,20}[A-Za-z]|\x08+|:\s{1,3}\d{1,3}%\s?(?:[|━█]|\d{1,9}/\d{1,9} \[)[^\r\n]*"
)
# trec_eval prints a measure padded to 22 places, then a query or `all`, and then the value.
_OF_ONE_QUERY = re.compile(r"(?m)^(?=[\w. ]{22}\t)[\w.]+ *\t(?!all\t)\S+\t *\S+\r?$\n?")
_OF_ALL_QUERIES = re.compile(r"(?m)^[ \t]{0,8}([\w.]{1,40})[ \t]{1,40}all[ \t]{1,9}(\S+)[ \r]*$")
_REACH = 9  # blocks


def printout(text: Text) -> Paragraph:
    text = text.without(_TERMINAL_NOISE).without(_OF_ONE_QUERY)
    parts, done = [], 0
    for line in _OF_ALL_QUERIES.finditer(text.value):
        parts += [
            text.slice(done, line.end(1)),
            text.slice(line.end(1), line.start(2)).reading(": "),
        ]
        done = line.start(2)
    return Paragraph(Text.join([*parts, text.slice(done)]) if parts else text, "printed")


def postprocess(blocks: list[Block], find_aligned: bool) -> list[Block]:
    blocks = [block for block in blocks if not _is_empty(block)]
    if find_aligned:
        blocks = list(_with_aligned_tables(blocks))
    return _with_captions(_with_wrapped_values(blocks))


def _is_empty(block: Block) -> bool:
    if isinstance(block, Table):
        return not block.rows
    return isinstance(block, Heading | Paragraph) and not block.text


def _with_aligned_tables(blocks: list[Block]) -> Iterator[Block]:
    """A table's lines may be spread over several paragraphs in a row."""
    paragraphs: list[Paragraph] = []
    for block in blocks:
        if isinstance(block, Paragraph) and block.role in ("prose", "printed"):
            paragraphs.append(block)
        else:
            yield from _lift_tables(paragraphs)
            yield block
            paragraphs = []
    yield from _lift_tables(paragraphs)


def _lift_tables(paragraphs: list[Paragraph]) -> Iterator[Block]:
    lines = [(paragraph, text) for paragraph in paragraphs for text in paragraph.text.lines()]
    done = 0
    for start, end, table in find_tables([Line.of(text) for _, text in lines]):
        yield from _rejoined(lines[done:start])
        yield table
        done = end
    yield from _rejoined(lines[done:]) if done else paragraphs


def _rejoined(lines: list[tuple[Paragraph, Text]]) -> Iterator[Paragraph]:
    for paragraph, pairs in groupby(lines, lambda pair: pair[0]):
        if text := Text.join((line for _, line in pairs), "\n"):
            yield replace(paragraph, text=text)


def _with_wrapped_values(blocks: list[Block]) -> list[Block]:
    """Join `Accuracy:` to a value that stands alone in the next paragraph."""
    joined: list[Block] = []
    for block in blocks:
        label = joined[-1] if joined else None
        if (
            isinstance(label, Paragraph)
            and isinstance(block, Paragraph)
            and label.text.value.rstrip().endswith((":", "="))
            and LONE_VALUE.fullmatch(block.text.value)
        ):
            text = Text.join([label.text.strip(), block.text.strip()], " ")
            joined[-1] = replace(label, text=text)
        else:
            joined.append(block)
    return joined


def _with_captions(blocks: list[Block]) -> list[Block]:
    """A table's caption moves into the table beside it."""
    shown = [block for block in blocks if not isinstance(block, Comment)]
    replaced: dict[Block, list[Block]] = {}
    for index, block in enumerate(shown):
        if not isinstance(block, Paragraph) or block.role == "printed":
            continue
        numbered = CAPTION.match(block.text.value)
        if not numbered and block.role != "caption":
            continue
        replaced[block] = [replace(block, role="caption")]
        if numbered and not numbered["table"]:
            continue
        # Earlier captions have taken their tables, so a bare table just above must be this one's.
        neighbours = [_beside(shown, index, step) for step in (-1, 1)]
        tables = [near for near in neighbours if isinstance(near, Table) and near not in replaced]
        if bare := next((table for table in tables if not table.caption), None):
            replaced[bare], replaced[block] = [replace(bare, caption=block.text)], []
        elif numbered and any(_is_its_picture(shown, index, step) for step in (-1, 1)):
            reason = f"{numbered[0].strip(' .-')} is a picture, so its numbers cannot be checked"
            replaced[block].append(Gap(reason, block.text.locate(*numbered.span())))
    return [new for block in blocks for new in replaced.get(block, [block])]


def _beside(shown: Sequence[Block], index: int, step: int) -> Block | None:
    """The block before or after. On a page, a figure at the side may come between."""
    for place in range(index + step, index + step * _REACH, step):
        block = shown[place] if 0 <= place < len(shown) else None
        if not isinstance(block, Picture) or _page(block) is None:
            return block
    return None


def _is_its_picture(shown: Sequence[Block], index: int, step: int) -> bool:
    """Whether a picture on the caption's page stands beside it, with no figure's caption below."""
    picture = shown[index + step] if 0 <= index + step < len(shown) else None
    if not isinstance(picture, Picture) or _page(picture) != _page(shown[index]):
        return False
    other = shown[index - step] if 0 <= index - step < len(shown) else None
    is_fragment = isinstance(other, Paragraph) and other.text.value[-1] not in ".:?!"
    if other and is_fragment and _page(picture) and _page(other) == _page(picture):
        return False  # that may be a row of a table of words
    below = next(
        (block for block in shown[index + step :][:_REACH] if not isinstance(block, Picture)), None
    )
    caption = CAPTION.match(below.text.value) if isinstance(below, Paragraph) else None
    return not caption or bool(caption["table"])


def _page(block: Block) -> int | None:
    return texts_of(block)[0].locate(0, 0).page
