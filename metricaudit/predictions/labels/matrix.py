from __future__ import annotations

from dataclasses import dataclass

from metricaudit.predictions.columns import Array


@dataclass(frozen=True)
class Matrix:
    """Numbers with one column per class, or a single column. Bare columns have no `names`."""

    values: Array
    names: list[str] | None = None
    lists_members: bool = False  # from cells that name the labels that apply, so some may be absent

    @property
    def width(self) -> int:
        return 1 if self.values.ndim == 1 else int(self.values.shape[1])
