"""What every file format is read into: a header, and columns on request."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cache

from metricaudit.core.errors import AuditError, suggest
from metricaudit.core.location import Location
from metricaudit.core.resources import vocabulary
from metricaudit.core.source import Source
from metricaudit.predictions.columns import Column, Labels

# Position of a column, and whether it should hold numbers.
Wanted = Mapping[int, bool]


class Table:
    decimal_comma = False
    is_bare = False  # the file has no header, so columns are named by position

    def __init__(self, source: Source, header: Sequence[str]) -> None:
        self.source = source
        self.header = list(header)
        self._cache: dict[tuple[int, bool], Column] = {}
        self._positions: dict[str, list[int]] = {}
        for position, name in enumerate(header):
            self._positions.setdefault(header_key(name), []).append(position)

    def has(self, name: str) -> bool:
        return header_key(name) in self._positions

    def position(self, name: str) -> int:
        alike = self._positions.get(header_key(name), [])
        found = [position for position in alike if self.header[position] == name] or alike
        if len(found) == 1:
            return found[0]
        if found:
            raise AuditError(f"two columns are named `{name}`", self.header_place(), "Rename one.")
        help = suggest(name, filter(None, self.header))
        raise AuditError(f"there is no column `{name}`", self.header_place(), help)

    def prefetch(self, names: Mapping[str, bool]) -> None:
        """Read these columns in one pass over the file."""
        wanted = {self.position(name): numeric for name, numeric in names.items()}
        if absent := {
            p: numeric for p, numeric in wanted.items() if (p, numeric) not in self._cache
        }:
            for position, column in self.read(absent).items():
                if not len(column):
                    raise empty_file(self.source)
                self._cache[position, absent[position]] = column

    def column(self, name: str, numeric: bool = False) -> Column:
        self.prefetch({name: numeric})
        return self._cache[self.position(name), numeric]

    def forget(self) -> None:
        self._cache.clear()

    def read(self, wanted: Wanted) -> dict[int, Column]:
        raise NotImplementedError

    def place(self, row: int) -> Location:
        """Where a data row is. A format without lines counts its rows from 1."""
        return Location(self.source.name, row + 1)

    def header_place(self) -> Location:
        return self.source.location


class LoadedTable(Table):
    """A table whose format has to be read whole."""

    def __init__(
        self,
        source: Source,
        header: Sequence[str],
        columns: Sequence[Column],
        lines: Sequence[int] | None = None,
    ) -> None:
        super().__init__(source, header)
        self._columns, self._lines = columns, lines

    def read(self, wanted: Wanted) -> dict[int, Column]:
        if len({len(self._columns[position]) for position in wanted}) > 1:
            sizes = ", ".join(f"`{self.header[p]}` has {len(self._columns[p]):,}" for p in wanted)
            help = "Save one value per example in each."
            raise AuditError(f"the columns differ in length: {sizes}", self.source.location, help)
        return {position: self._columns[position] for position in wanted}

    def place(self, row: int) -> Location:
        return Location(self.source.name, self._lines[row]) if self._lines else super().place(row)


def table_from_grid(
    source: Source, grid: Sequence[Sequence[str]], declared: Collection[str]
) -> Table:
    start, header = find_header(grid[:200], declared, source)
    lines = [number for number in range(start, len(grid)) if "".join(grid[number]).strip()]
    width = len(header or grid[start])
    columns = [Labels.of(grid[line][position] for line in lines) for position in range(width)]
    table = LoadedTable(source, header or by_position(width), columns, [n + 1 for n in lines])
    table.is_bare = header is None
    return table


def find_header(
    rows: Sequence[Sequence[str]], declared: Collection[str], source: Source
) -> tuple[int, list[str] | None]:
    """The index of the first data row, and the header if there is one. Titles are passed over."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if not any(filled):
        raise empty_file(source)
    names = {header_key(name) for name in declared if not _is_number(name)} or _usual_headers()
    hits = [len(names.intersection(map(header_key, row))) for row in rows[:30]]
    usual = Counter(count for count in reversed(filled) if count).most_common(1)[0][0]
    first = next(i for i, count in enumerate(filled) if _fills(rows[i], count, usual))
    if declared and max(hits):
        first = hits.index(max(hits))
    elif first >= len(hits) or not hits[first]:
        body = [row for row in rows[first + 1 :] if "".join(row).strip()]
        if not _looks_like_header(rows[first], body, source.suffix == ".txt"):
            return first, None
    return first + 1, [cell.strip().removeprefix("# ") for cell in rows[first]]


def header_key(name: str) -> str:
    return re.sub(r"[\s_\-\ufeff\u200b]|^#", "", name.casefold())


def by_position(width: int) -> list[str]:
    return [str(position) for position in range(width)]


def empty_file(source: Source) -> AuditError:
    return AuditError(
        "the file has no rows", Location(source.name, 1), "Save the predictions again."
    )


@cache
def _usual_headers() -> set[str]:
    certain = vocabulary("columns")["certain"]
    return {header_key(name) for names in certain.values() for name in names} - {"true", "y"}


def _fills(row: Sequence[str], count: int, usual: int) -> bool:
    unnamed_index = len(row) > 1 and not row[0].strip()
    return count > 0 and count + unnamed_index >= min(usual, max(2, (usual + 2) // 2))


def _looks_like_header(row: Sequence[str], body: Sequence[Sequence[str]], plain: bool) -> bool:
    cells = [cell.strip() for cell in row]
    if not body or (len(cells) > 1 and not cells[0]):
        return True
    below = [[other[i].strip() for other in body if i < len(other)] for i in range(len(cells))]
    if cells == by_position(len(cells)):
        # pandas numbers unnamed columns, which only shows above values that are not whole.
        return not plain and all(re.search(r"[.,]", "".join(column[:5])) for column in below)
    if plain and len(cells) == 1:
        return not _is_number(cells[0]) and all(map(_is_number, below[0]))
    texts = [i for i, cell in enumerate(cells) if cell and not _is_number(cell)]
    if any(all(map(_is_number, below[i])) for i in texts):
        return True
    return len(texts) == sum(map(bool, cells)) and not any(cells[i] in below[i] for i in texts)


def _is_number(text: str) -> bool:
    return len(text) < 40 and bool(re.fullmatch(r"[+-]?[\d.,]+(?:[eE][+-]?\d+)?%?", text.strip()))
