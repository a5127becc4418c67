"""What every file format is read into: a header, and columns on request."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping, Sequence

from metricaudit.core import limits
from metricaudit.core.errors import AuditError, suggest
from metricaudit.core.location import Location
from metricaudit.core.source import Source
from metricaudit.predictions.columns import Column

# Position of a column, and whether it should hold numbers.
Wanted = Mapping[int, bool]

BARE = "0"  # the name of a column that stands alone, with no header


class Table:
    decimal_comma = False
    is_bare = False  # the file has no header, so columns are named by position
    is_ragged = False  # the columns are separate lists, whose lengths may differ
    is_one_of_many = False  # so much is to be read in all that a fast start does not matter
    is_spare_part = False  # a part with no rows, as Spark writes for an empty partition
    row_noun = "row"  # what a person who opens the file would count

    def __init__(self, source: Source, header: Sequence[str]) -> None:
        limits.enforce(len(header), limits.COLUMNS, "columns", source.name)
        self.source = source
        self.header = list(header)
        self._cache: dict[tuple[int, bool], Column] = {}
        self._positions: dict[str, list[int]] = {}
        for position, name in enumerate(header):
            self._positions.setdefault(header_key(name), []).append(position)
        for position, name in enumerate(header):
            if not name:  # pandas shows its users such a column as `Unnamed: 0`
                self._positions.setdefault(f"unnamed:{position}", [position])

    def has(self, name: str) -> bool:
        return header_key(name) in self._positions

    def add_name(self, name: str, column: str) -> None:
        """Let a column also go by the name that another file gives it."""
        self._positions.setdefault(header_key(name), [self.position(column)])

    def position(self, name: str) -> int:
        alike = self._positions.get(header_key(name), [])
        found = [position for position in alike if self.header[position] == name] or alike
        if len(found) == 1:
            return found[0]
        if found:
            raise AuditError(f"two columns are named `{name}`", self.header_place(), "Rename one.")
        help = suggest(name, filter(None, self.header[:1000]))
        if self.is_bare:
            help = "The file has no header, so its columns are named 0, 1 and so on."
        raise AuditError(f"there is no column `{name}`", self.header_place(), help)

    def fetch(self, names: Mapping[str, bool]) -> dict[str, Column]:
        """Read these columns in one pass over the file, and keep none."""
        positions = {name: self.position(name) for name in names}
        found = self.read({positions[name]: numeric for name, numeric in names.items()})
        if len({len(column) for column in found.values()}) > 1:
            sizes = {len(column): self.header[p] for p, column in reversed(found.items())}
            raise self.unequal_lengths(sizes)
        if not all(map(len, found.values())):
            raise empty_file(self.source)
        return {name: found[position] for name, position in positions.items()}

    def prefetch(self, names: Mapping[str, bool]) -> None:
        """Read these columns in one pass over the file, for `column` to give."""
        absent = {n: k for n, k in names.items() if (self.position(n), k) not in self._cache}
        for name, column in self.fetch(absent).items() if absent else ():
            self._cache[self.position(name), absent[name]] = column

    def column(self, name: str, numeric: bool = False) -> Column:
        self.prefetch({name: numeric})
        return self._cache[self.position(name), numeric]

    def read(self, wanted: Wanted) -> dict[int, Column]:
        raise NotImplementedError

    def line(self, row: int) -> int | None:
        """The line of a data row, in a format that has lines."""
        return None

    def place(self, row: int) -> Location:
        return Location(self.source.name, self.line(row))

    def header_place(self) -> Location:
        return self.source.location

    def unequal_lengths(self, names: Mapping[int, str]) -> AuditError:
        sizes = ", ".join(f"`{name}` has {size:,}" for size, name in names.items())
        help = "Save one value per example in each."
        return AuditError(f"the columns differ in length: {sizes}", self.source.location, help)


class LoadedTable(Table):
    """A table whose format is read whole. A column is converted when it is asked for."""

    def __init__(
        self,
        source: Source,
        header: Sequence[str],
        column_at: Callable[[int, bool], Column],
        line_of: Callable[[int], int | None] = lambda _: None,
    ) -> None:
        super().__init__(source, header)
        self._column_at, self._line_of = column_at, line_of

    def read(self, wanted: Wanted) -> dict[int, Column]:
        return {position: self._column_at(position, kind) for position, kind in wanted.items()}

    def line(self, row: int) -> int | None:
        return self._line_of(row)


def header_key(name: str) -> str:
    return re.sub(r"[\s_\-\ufeff\u200b]|^#", "", name.casefold())


def by_position(width: int) -> list[str]:
    return [str(position) for position in range(width)]


def names_later_position(declared: Collection[str]) -> bool:
    """Whether the manifest names a column by a number above 0, so that there must be several."""
    return any(name.isdecimal() and name != BARE for name in declared)


def empty_file(source: Source) -> AuditError:
    return AuditError(
        "the file has no rows", Location(source.name, 1), "Save the predictions again."
    )
