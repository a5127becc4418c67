"""Lists, arrays, frames and tensors as NumPy arrays, without importing their libraries."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from metricaudit.core.errors import AuditError
from metricaudit.predictions.columns import Array


class SaveError(AuditError, ValueError):
    """What `save` was given cannot be scored."""


def as_array(name: str, given: object) -> Array:
    """One row per example, by position: an index is ignored. It holds numbers, or else text."""
    values = _plain(given)
    if not isinstance(values, list | np.ndarray):
        raise SaveError(f"{name} must hold one value per example, and is a {type(given).__name__}")
    if not len(values):
        raise SaveError(f"{name} is empty")
    array = values if isinstance(values, np.ndarray) else _from_lists(name, values)
    if array.ndim > 1 and array.size == len(array):
        array = array.ravel()
    if array.ndim > 2 or not array.size:
        help = "Give one value or one row per example. Concatenate batches first."
        raise SaveError(f"{name} has the shape {array.shape}", help=help)
    if is_numeric(array):
        _refuse(name, ~np.isfinite(array), "is NaN or infinite")
    return array.astype(np.uint8) if array.dtype == bool else array


def is_numeric(array: Array) -> bool:
    return array.dtype.kind in "biuf"


def has_fractions(array: Array) -> bool:
    return array.dtype.kind == "f" and bool((array % 1).any())


def are_flags(array: Array) -> bool:
    return is_numeric(array) and bool(np.isin(array, (0, 1)).all())


def label_text(value: object) -> str:
    """`1`, `1.0` and `True` are one label. Text stays as it is."""
    if isinstance(value, bool) or (isinstance(value, float) and value.is_integer()):
        return str(int(value))
    return (value.decode(errors="replace") if isinstance(value, bytes) else str(value)).strip()


def label_texts(array: Array) -> list[str]:
    return list(map(label_text, array.tolist()))


def _plain(value: Any) -> Any:
    """Nested lists of Python values, or a whole array of numbers."""
    if isinstance(value, str | bytes | int | float):
        return value
    for method in ("detach", "cpu", "toarray", "to_numpy"):
        if hasattr(value, method):
            value = getattr(value, method)()
    if isinstance(value, np.ndarray) and value.ndim and is_numeric(value):
        # A masked value is missing, whatever lies under the mask.
        return value.tolist() if np.ma.is_masked(value) else np.asarray(value)
    # `tolist` comes first, since NumPy has no type for a bfloat16 tensor.
    for method in ("tolist", "numpy", "__array__"):
        if hasattr(value, method):
            return _plain(getattr(value, method)())
    is_ordered = isinstance(value, Iterable) and not isinstance(value, Mapping | Set)
    return list(map(_plain, value)) if is_ordered else value


def _from_lists(name: str, values: list[Any]) -> Array:
    uneven = SaveError(
        f"the rows of {name} are not single values or equally long lists",
        help="Concatenate batches first. For several labels per example, give a 0/1 matrix.",
    )
    try:
        cells = np.array(values, dtype=object)
    except ValueError:
        raise uneven from None
    kinds = set(map(type, cells.flat))
    if any(issubclass(kind, list | np.ndarray | Mapping | Set) for kind in kinds):
        raise uneven
    if all(issubclass(kind, Real | Decimal) for kind in kinds):
        numbers = np.array(values, dtype=None if kinds <= {int, bool} else float)
        if is_numeric(numbers):  # an id may be too long for any integer type
            return numbers
    _refuse(name, np.vectorize(_is_missing, [bool])(cells), "is missing")
    return np.asarray(np.vectorize(label_text, [object])(cells))


def _is_missing(cell: object) -> bool:
    if isinstance(cell, str | bytes):
        return not cell.strip()
    return str(cell) in ("None", "nan", "<NA>", "NaT")


def _refuse(name: str, faulty: Array, problem: str) -> None:
    if faulty.any():
        raise SaveError(f"{name}[{np.argwhere(faulty)[0, 0]}] {problem}")
