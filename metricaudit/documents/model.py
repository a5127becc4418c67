"""What every reader gives: a report as a list of blocks."""

from __future__ import annotations

from dataclasses import dataclass, field

from metricaudit.core.location import Location
from metricaudit.core.source import Source
from metricaudit.documents.text import Text


@dataclass(frozen=True, eq=False)
class Heading:
    text: Text
    level: int


@dataclass(frozen=True, eq=False)
class Paragraph:
    text: Text
    role: str = "prose"  # or "item", "caption", or "printed" for a program's output
    depth: int = 0


@dataclass(frozen=True, eq=False)
class Table:
    """A cell that spans columns or rows is the same Text object in each of them."""

    rows: list[list[Text]]
    header_rows: int | None = None  # None where the format does not mark them
    caption: Text | None = None
    is_printed: bool = False
    ruled: frozenset[int] = frozenset()  # the rows that have a rule above them


@dataclass(frozen=True, eq=False)
class Comment:
    text: Text


@dataclass(frozen=True, eq=False)
class Picture:
    text: Text  # its description or file name, which may be empty
    count: int = 1  # of those that stand side by side


@dataclass(frozen=True, eq=False)
class Gap:
    """A part of the report that could not be read."""

    reason: str
    location: Location


Block = Heading | Paragraph | Table | Comment | Picture | Gap


@dataclass(frozen=True, eq=False)
class Document:
    source: Source
    blocks: list[Block]
    included: list[Source] = field(default_factory=list)

    @property
    def gaps(self) -> list[Gap]:
        return [block for block in self.blocks if isinstance(block, Gap)]

    @property
    def pictures(self) -> int:
        return sum(block.count for block in self.blocks if isinstance(block, Picture))


def texts_of(block: Block) -> list[Text]:
    if isinstance(block, Table):
        cells = dict.fromkeys(cell for row in block.rows for cell in row if cell)
        return [block.caption, *cells] if block.caption else list(cells)
    return [] if isinstance(block, Gap) else [block.text]
