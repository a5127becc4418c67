"""Numbers as people, spreadsheets and `print` write them in a cell."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable

import numpy as np

from metricaudit.core.phrasing import shortened
from metricaudit.core.resources import vocabulary
from metricaudit.predictions.packed import Array

MISSING_WORDS = frozenset(vocabulary("cells")["missing"])
SPREADSHEET_ERRORS = frozenset(vocabulary("cells")["spreadsheet_errors"])

_OPENERS = ("[", "tensor(", "array(", "np.float", "np.int", "tf.Tensor(")
_WRAPPER = re.compile(
    r"(?:np\.\w{1,12}|tensor|array|tf\.Tensor)\("
    r"|,\s{0,20}(?:shape=\([^)]{0,30}\)|(?:dtype|device|grad_fn)=[^,)]{1,40})"
)
_LOOKALIKES = str.maketrans("−–－．", "---.")
_PUNCTUATION = str.maketrans("()[],", "     ")
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(?:\{mark}\d{{2,3}})*\{mark}\d{{3}}") for mark in ",."
}


class CellError(Exception):
    def __init__(self, row: int, message: str, help: str) -> None:
        self.row, self.message, self.help = row, message, help


def parse_numbers(texts: list[str], decimal_comma: bool) -> Array:
    """One number per text, or one row of numbers where the texts are lists. NaN is a blank."""
    return _vectors(texts) if any(map(is_list, texts)) else _scalars(texts, decimal_comma)


def shows_decimal_comma(cells: Iterable[str], is_likely: bool) -> bool:
    """Whether a table's numbers have decimal commas. `1,200` alone says so only if it is likely."""
    numbers = (cell.strip() for cell in cells if "," in cell and is_number(cell))
    return any(
        re.fullmatch(r"[^,]*,[^,.]*", text) and (is_likely or not _GROUPED[","].fullmatch(text))
        for text in numbers
    )


def is_number(text: str) -> bool:
    pattern = r"[+-]?[.,]?\d[\d.,]*(?:[eE][+-]?\d+)? ?%?"
    return len(text) < 40 and bool(re.fullmatch(pattern, text.strip()))


def is_list(text: str) -> bool:
    return text.lstrip().startswith(_OPENERS) or bool(re.match(r"\([^,]{1,40}, ", text))


def list_items(text: str) -> list[str]:
    return (_WRAPPER.sub(" ", text) if "(" in text else text).translate(_PUNCTUATION).split()


def _vectors(texts: list[str]) -> Array:
    rows = [_vector(text, index) for index, text in enumerate(texts)]
    width = next((len(row) for row in rows if len(row)), 1)
    for index, row in enumerate(rows):
        if len(row) not in (0, width):
            message = f"holds {len(row)} values where other rows hold {width}"
            raise CellError(index, message, "Save one value per class in every row.")
    values = np.array([row if len(row) else np.full(width, math.nan) for row in rows])
    return values[:, 0] if width == 1 else values


def _vector(text: str, index: int) -> Array:
    items = [] if text.lower() in MISSING_WORDS else list_items(text)
    if "..." in items:
        help = "NumPy shortens a long array when it is printed. Save `row.tolist()` instead."
        raise CellError(index, "holds a list with `...` in place of some values", help)
    try:
        return np.array(items, float)
    except ValueError:
        return np.array([_number(item, index, item) for item in items])


def _scalars(texts: list[str], decimal_comma: bool) -> Array:
    bare = [re.sub(r"[\s%$€£¥₹'’]", "", text).translate(_LOOKALIKES) for text in texts]
    # Accountants put a negative number in brackets.
    bare = [f"-{text[1:-1]}" if text[:1] + text[-1:] == "()" else text for text in bare]
    thousands = "." if _uses_decimal_comma(bare, decimal_comma) else ","
    values = np.empty(len(texts))
    for index, text in enumerate(bare):
        whole = text.split("," if thousands == "." else ".")[0]
        if _GROUPED[thousands].fullmatch(whole[:60]):
            text = text.replace(thousands, "")
        text = text.replace(",", ".") if thousands == "." else text
        if "%" in texts[index] and text:
            digits, _, exponent = text.lower().partition("e")
            # Shifting the point keeps 7% equal to 0.07, where dividing by 100 would not.
            text = f"{digits}e{_number(exponent or '0', index, texts[index]) - 2:.0f}"
        values[index] = _number(text, index, texts[index])
    return values


def _uses_decimal_comma(texts: list[str], likely: bool) -> bool:
    with_comma = [index for index, text in enumerate(texts) if "," in text]
    for text in (texts[index] for index in with_comma):
        if "." in text or text.count(",") > 1:
            return text.count(",") == 1 and text.rfind(",") > text.rfind(".")
        if not _GROUPED[","].fullmatch(text[:60]):
            return True
    with_point = [text for text in texts if "." in text]
    if likely and all(_GROUPED["."].fullmatch(text[:60]) for text in with_point):
        return True
    if with_point or not with_comma:
        return False
    message = f"holds `{texts[with_comma[0]]}`, whose comma may mark decimals or thousands"
    raise CellError(with_comma[0], message, "Save the numbers with a point and no separators.")


def _number(text: str, index: int, typed: str) -> float:
    try:
        return float(text)
    except ValueError:
        word = text.lower()
        if not word or word in MISSING_WORDS or word in SPREADSHEET_ERRORS:
            return math.nan
        if word in ("true", "false"):
            return float(word == "true")
        message = f"holds `{shortened(typed)}`, which is not a number"
        raise CellError(index, message, "Correct the cell, or name another column.") from None
