"""Arrow's columns as ours. Parquet files and large CSV files are both read through Arrow."""

from __future__ import annotations

from typing import Any

import numpy as np
import pyarrow as pa

from metricaudit.predictions.columns import Array, Column, Labels, as_labels, widened
from metricaudit.predictions.packed import WIDEST, WORTH_PACKING, Packed, cell_text


def from_arrow(values: Any, numeric: bool) -> Column:
    kind = values.type
    if _is_number(kind) and (numeric or not values.null_count):
        return _numbers(values) if numeric else as_labels(_numbers(values))
    if pa.types.is_struct(kind) and kind.get_field_index("values") >= 0:  # a vector from Spark ML
        return from_arrow(values.field("values"), numeric)
    if pa.types.is_nested(kind):
        matrix = _matrix(values)
        return Labels.of(map(cell_text, values.to_pylist())) if matrix is None else matrix
    if pa.types.is_dictionary(kind):
        values = values.dictionary_decode()
    if (characters := _single_characters(values)) is not None:
        return characters
    encoded = values.dictionary_encode(null_encoding="encode")
    codes = _numbers(encoded.indices)
    if (texts := _packed(encoded.dictionary)) is not None:
        return Labels(codes, Packed(texts))
    names = [cell_text(value) for value in encoded.dictionary.to_pylist()]
    return Labels(codes, names).renamed(names)


def _is_number(kind: Any) -> bool:
    return bool(pa.types.is_floating(kind) or pa.types.is_integer(kind))


def _numbers(values: Any) -> Array:
    # Unlike `to_numpy`, DLPack does not import pandas.
    array = values.to_numpy(zero_copy_only=False) if values.null_count else np.from_dlpack(values)
    return widened(np.array(array))


def _single_characters(texts: Any) -> Labels | None:
    """Labels such as 0 and 1, whose bytes can serve as codes. Hashing them takes far longer."""
    if not pa.types.is_string(texts.type) or texts.null_count or not len(texts):
        return None
    _, offsets, data = texts.buffers()
    starts = np.frombuffer(offsets, np.int32)[texts.offset :][: len(texts) + 1]
    if (np.diff(starts) != 1).any():
        return None
    cells = bytearray(data[starts[0] : starts[-1]])
    values = np.frombuffer(cells, np.uint8)
    possible = range(int(values.min()), int(values.max()) + 1)
    found = bytes(sorted(filter(cells.__contains__, possible), key=cells.find))
    codes = cells.translate(bytes.maketrans(found, bytes(range(len(found)))))
    return Labels(np.frombuffer(codes, np.int8), list(found.decode("ascii")))


def _matrix(lists: Any) -> Array | None:
    """Lists of numbers that all have one length."""
    if lists.null_count or not _is_number(getattr(lists.type, "value_type", lists.type)):
        return None
    lengths = _numbers(lists.value_lengths())
    if not 0 < lengths.min() == lengths.max():
        return None
    values = _numbers(lists.flatten())
    return values if lengths[0] == 1 else values.reshape(len(lists), -1)


def _packed(texts: Any) -> Array | None:
    """Many short strings as an array of bytes, with no Python string made for any."""
    is_text = pa.types.is_string(texts.type) or pa.types.is_large_string(texts.type)
    if not is_text or len(texts) < WORTH_PACKING or texts.null_count:
        return None
    from pyarrow import compute

    width = compute.max(compute.binary_length(texts)).as_py()
    if width > WIDEST:
        return None
    padded = compute.ascii_rpad(texts, width, "\0")
    packed = np.frombuffer(padded.buffers()[-1], f"S{width}", len(texts)).copy()
    return packed if (np.strings.strip(packed) == packed).all() else None
