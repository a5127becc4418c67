"""Cells that hold a text, or a list of texts."""

from __future__ import annotations

import ast
import json
import re
import warnings
from contextlib import suppress

from metricaudit.predictions.columns import cell_text

_STRING = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_NUMPY_LIST = re.compile(rf"\[(?:(?:{_STRING})\s*+)++\]")
_OPENS_LIST = re.compile(r"""\[\s*(?:['"{\[\]]|-?\d)|\{['"]""")
TEXT_KEY = "text"  # of SQuAD's answers, beside `answer_start`


def texts_in(cell: str) -> tuple[str, ...]:
    """The items of a list as JSON, Python or NumPy prints it. Any other cell is one text."""
    if not (_OPENS_LIST.match(cell) and cell.endswith(("]", "}"))):
        return (cell,)
    # Python would join the strings of NumPy's list, which has no commas.
    source = f"[{','.join(re.findall(_STRING, cell))}]" if _NUMPY_LIST.fullmatch(cell) else cell
    for parse in (json.loads, ast.literal_eval):
        with (
            suppress(ValueError, TypeError, KeyError, SyntaxError, RecursionError, MemoryError),
            warnings.catch_warnings(action="ignore"),
        ):
            return tuple(_flat(parse(source))) or ("",)
    return (cell,)


def _flat(value: object) -> list[str]:
    if isinstance(value, dict):
        return _flat(value[TEXT_KEY])
    if isinstance(value, list):
        return [text for item in value for text in _flat(item)]
    return [cell_text(value).strip()]
