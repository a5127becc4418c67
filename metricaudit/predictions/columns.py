"""A column as a file gave it, and its conversion to labels or numbers."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from metricaudit.core.phrasing import shortened

Array = NDArray[Any]

_WRAPPER = re.compile(
    r"(?:np\.\w{1,12}|tensor|array)\(|,\s{0,3}(?:dtype|device)=[^,)]{1,30}|[()\[\]]"
)
_GROUPED = {mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(?:\{mark}\d{{3}})+") for mark in ",."}
_BLANK_NUMBERS = ("", "na", "n/a", "#n/a", "none", "null")


@dataclass(frozen=True)
class Labels:
    """Text, stored once per distinct value."""

    codes: Array
    names: Sequence[str]

    @classmethod
    def of(cls, texts: Iterable[str]) -> Labels:
        index: dict[str, int] = {}
        codes = np.fromiter((index.setdefault(text, len(index)) for text in texts), np.int64)
        return cls(codes.astype(code_type(len(index))), list(index))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Array | slice) -> Labels:
        return Labels(self.codes[rows], self.names)

    def at(self, row: int) -> str:
        return self.names[int(self.codes[row])]

    def present(self) -> list[str]:
        seen = np.zeros(len(self.names), bool)
        seen[self.codes] = True
        return [self.names[code] for code in np.flatnonzero(seen).tolist()]

    def is_(self, name: str) -> Array:
        return self.lookup([own == name for own in self.names], bool)

    def lookup(self, per_name: Sequence[Any] | Array, dtype: Any) -> Array:
        return np.asarray(per_name, dtype)[self.codes]

    def renamed(self, names: Iterable[str]) -> Labels:
        """These labels under new names, merged where two names become one."""
        merged = Labels.of(names)
        return Labels(merged.codes[self.codes], merged.names)


# Numbers are one per row, or one row of a matrix per row. NaN is a blank.
Column = Labels | Array


class CellError(Exception):
    def __init__(self, row: int, message: str, help: str) -> None:
        self.row, self.message, self.help = row, message, help


def code_type(count: int) -> type[np.signedinteger[Any]]:
    return np.int8 if count < 2**7 else np.int16 if count < 2**15 else np.int32


def cell_text(value: object) -> str:
    """A typed cell from Excel, JSON, Parquet or NumPy, as a CSV file would hold it."""
    if isinstance(value, float):
        return "" if math.isnan(value) else repr(value + 0.0).removesuffix(".0")
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return "" if value is None else str(value)


def concatenate(parts: Sequence[Column]) -> Column:
    if len(parts) == 1:
        return parts[0]
    arrays = [part for part in parts if not isinstance(part, Labels)]
    if len(arrays) == len(parts) and len({array.shape[1:] for array in arrays}) == 1:
        return np.concatenate(arrays)
    labels = [as_labels(part) for part in parts]
    merged = Labels.of(name for part in labels for name in part.names)
    starts = np.cumsum([0, *(len(part.names) for part in labels)])
    codes = [merged.codes[start:][part.codes] for start, part in zip(starts, labels, strict=False)]
    return Labels(np.concatenate(codes), merged.names)


def as_labels(column: Column) -> Labels:
    if isinstance(column, Labels):
        return column
    if column.ndim > 1:
        return Labels.of(map(str, column.tolist()))
    if column.dtype.kind in "iub" and len(column):
        low, high = int(column.min()), int(column.max())
        if high - low < 100 and abs(low) < 100:  # spares a sort of a huge column
            names = [str(value) for value in range(low, high + 1)]
            return Labels(column.astype(np.int16) - np.int16(low), names)
    values, codes = np.unique(column, return_inverse=True)
    return Labels(codes.astype(code_type(len(values))), [cell_text(v) for v in values.tolist()])


def as_numbers(column: Column, decimal_comma: bool = False) -> Array:
    if not isinstance(column, Labels):
        return column.astype(float, copy=False)
    try:
        return column.lookup(column.names, float)
    except ValueError:
        pass
    used, codes = np.unique(column.codes, return_inverse=True)
    texts = [column.names[code].strip() for code in used]
    try:
        values = _vectors(texts) if any(map(is_list, texts)) else _scalars(texts, decimal_comma)
    except CellError as error:
        error.row = int(np.argmax(codes == error.row))
        raise
    return values[codes]


def is_list(text: str) -> bool:
    return text.lstrip().startswith(("[", "tensor(", "array(", "np."))


def list_items(text: str) -> list[str]:
    return _WRAPPER.sub(" ", text).replace(",", " ").split()


def _vectors(texts: list[str]) -> Array:
    rows = [[_number(item, index) for item in list_items(t)] for index, t in enumerate(texts)]
    width = next((len(row) for row in rows if row), 1)
    for index, row in enumerate(rows):
        if len(row) not in (0, width):
            message = f"holds {len(row)} values where other rows hold {width}"
            raise CellError(index, message, "Save one value per class in every row.")
    values = np.array([row or [math.nan] * width for row in rows])
    return values[:, 0] if width == 1 else values


def _scalars(texts: list[str], decimal_comma: bool) -> Array:
    bare = [re.sub(r"[\s%$€£]", "", text).replace("−", "-") for text in texts]
    bare = [f"-{text[1:-1]}" if text[:1] + text[-1:] == "()" else text for text in bare]
    thousands = "." if _uses_decimal_comma(bare, decimal_comma) else ","
    values = np.empty(len(texts))
    for index, text in enumerate(bare):
        whole = text.split("," if thousands == "." else ".")[0]
        if _GROUPED[thousands].fullmatch(whole):
            text = text.replace(thousands, "")
        text = text.replace(",", ".") if thousands == "." else text
        values[index] = _number(text + "e-2" if "%" in texts[index] else text, index, texts[index])
    return values


def _uses_decimal_comma(texts: list[str], likely: bool) -> bool:
    with_comma = [index for index, text in enumerate(texts) if "," in text]
    for text in (texts[index] for index in with_comma):
        if "." in text or text.count(",") > 1:
            return text.count(",") == 1 and text.rfind(",") > text.rfind(".")
        if not _GROUPED[","].fullmatch(text):
            return True
    if not with_comma or any("." in text for text in texts):
        return False
    if likely:
        return True
    message = f"holds `{texts[with_comma[0]]}`, whose comma may mark decimals or thousands"
    raise CellError(with_comma[0], message, "Save the numbers with a point and no separators.")


def _number(text: str, index: int, typed: str | None = None) -> float:
    try:
        return math.nan if text.lower() in _BLANK_NUMBERS else float(text)
    except ValueError:
        if text.lower() in ("true", "false"):
            return float(text.lower() == "true")
        message = f"holds `{shortened(typed or text)}`, which is not a number"
        raise CellError(index, message, "Correct the cell, or name another column.") from None
