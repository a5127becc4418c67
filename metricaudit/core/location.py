from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Location:
    """A place in a user's file. Notebook cells count from 0, everything else from 1."""

    path: str
    line: int | None = None
    column: int | None = None
    end_line: int | None = None
    end_column: int | None = None
    page: int | None = None
    paragraph: int | None = None
    cell: int | None = None

    def __str__(self) -> str:
        for part in ("cell", "page", "paragraph"):
            if (number := getattr(self, part)) is not None:
                return f"{self.path}, {part} {number}"
        return ":".join(str(part) for part in (self.path, self.line, self.column) if part)

    @property
    def order(self) -> tuple[str | int, ...]:
        parts = (self.cell, self.page, self.paragraph, self.line, self.column)
        return (self.path, *(part or 0 for part in parts))
