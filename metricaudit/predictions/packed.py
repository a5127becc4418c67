"""Millions of distinct values, such as ids, kept in one array instead of a string each."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

WORTH_PACKING = 10_000
WIDEST = 128  # bytes

_BLOCK = 2**16
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Packed(Sequence[str]):
    """Numbers, or UTF-8 text with no spaces around it, that read as strings."""

    def __init__(self, values: Array) -> None:
        self.values = values

    def __len__(self) -> int:
        return len(self.values)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        values = self.values[index].tolist()
        return list(map(cell_text, values)) if isinstance(index, slice) else cell_text(values)

    def __iter__(self) -> Iterator[str]:
        for start in range(0, len(self), _BLOCK):
            yield from self[start : start + _BLOCK]

    def __contains__(self, text: object) -> bool:
        if self.values.dtype.kind == "S":
            return bool((self.values == str(text).encode()).any())
        if text == "":
            return bool(np.isnan(self.values).any())
        return super().__contains__(text)


def cell_text(value: object) -> str:
    """A typed cell from Excel, JSON, Parquet or NumPy, as a CSV file would hold it."""
    if isinstance(value, float):
        return "" if math.isnan(value) else repr(value + 0.0).removesuffix(".0")
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return "" if value is None else str(value)


def code_type(count: int) -> type[np.signedinteger[Any]]:
    if count < 2**7:
        return np.int8
    return np.int16 if count < 2**15 else np.int32


def distinct(values: Array) -> tuple[Array, Sequence[str]]:
    """Each value's position among the distinct ones, and those as text."""
    is_text = values.dtype.kind == "S"
    keys = _hashes(values) if is_text else values.copy()
    keys.sort()
    if (keys[1:] > keys[:-1]).all():
        codes, found = np.arange(len(values), dtype=code_type(len(values))), values
    else:
        keys = _hashes(values) if is_text else values
        found, codes = np.unique(keys, return_inverse=True)
        if is_text:
            found = np.empty(len(found), values.dtype)
            found[codes] = values
            if (found[codes] != values).any():  # two texts share a hash
                found, codes = np.unique(values, return_inverse=True)
    names = Packed(found)
    codes = codes.astype(code_type(len(names)), copy=False)
    return codes, names if len(names) >= WORTH_PACKING else list(names)


def joined(lists: Sequence[Sequence[str]]) -> Array | None:
    """The lists end to end as one array, if any is packed and the others fit beside it."""
    arrays = [names.values for names in lists if isinstance(names, Packed)]
    if not arrays:
        return None
    if len(arrays) == len(lists) and len({array.dtype.kind for array in arrays}) == 1:
        return np.concatenate(arrays)
    texts = [text for text in map(as_bytes, lists) if text is not None]
    return np.concatenate(texts) if len(texts) == len(lists) else None


def as_bytes(names: Sequence[str]) -> Array | None:
    if isinstance(names, Packed) and names.values.dtype.kind != "f":
        return names.values.astype("S", copy=False)
    texts = [name.encode(errors="backslashreplace") for name in names]
    fits = all(len(text) <= WIDEST and text == text.strip() for text in texts)
    return np.array(texts, "S") if fits else None


def _hashes(texts: Array) -> Array:
    words = -(-texts.itemsize // 8)
    hashes = np.zeros(len(texts), np.uint64)
    for start in range(0, len(texts), _BLOCK):
        block = texts[start : start + _BLOCK].astype(f"S{8 * words}")
        mixed = hashes[start : start + _BLOCK]
        for word in block.view(np.uint64).reshape(-1, words).T:
            mixed ^= word
            mixed *= _MIXER
            mixed ^= mixed >> np.uint64(32)
    return hashes
