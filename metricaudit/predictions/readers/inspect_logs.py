"""A log of Inspect, as JSON or as its own zip: a row for each sample in each epoch."""

from __future__ import annotations

import json
import re
import struct
import zipfile
from collections.abc import Iterable
from typing import IO, Any

from metricaudit.core import limits
from metricaudit.core.errors import AuditError, reading_as
from metricaudit.core.file_names import natural_order
from metricaudit.core.source import Source, checked_zip
from metricaudit.predictions.columns import Column, Labels, cell_text
from metricaudit.predictions.readers.json_layouts import flat_keys, value_at
from metricaudit.predictions.readers.table import Table, Wanted

EVAL = ".eval"

_KEPT = ("id", "epoch", "input", "target", "scores", "metadata")
_ZSTANDARD = 93
_LOCAL_HEADER = struct.Struct("<26xHH")  # ends with the lengths of a name and of an extra field


class InspectLog(Table):
    def __init__(self, source: Source, about: Any, samples: Iterable[Any]) -> None:
        self.about = about
        self._rows = [_row(sample) for sample in samples if isinstance(sample, dict)]
        if not self._rows:
            help = "Run the evaluation again, without --no-log-samples."
            raise AuditError("this Inspect log holds no samples", source.location, help)
        self._keys = flat_keys(self._rows, source.name)
        super().__init__(source, [".".join(keys) for keys in self._keys])

    def says(self, *keys: str) -> Any:
        return value_at(self.about, keys)

    def read(self, wanted: Wanted) -> dict[int, Column]:
        return {
            position: Labels.of(
                cell_text(value_at(row, self._keys[position])) for row in self._rows
            )
            for position in wanted
        }


def as_log(source: Source, data: Any) -> InspectLog | None:
    match data:
        case {"eval": {"task": _}, "status": _}:
            samples = data.pop("samples", None)
            return InspectLog(source, data, samples if isinstance(samples, list) else ())
    return None


def read_zipped_log(source: Source) -> InspectLog:
    with source.open() as file, reading_as("log of Inspect", source.name):
        archive = checked_zip(file, source.name)
        # A sample that was tried again is appended under the same name.
        members = {member.filename: member for member in archive.infolist()}

        def content(name: str) -> Any:
            return json.loads(_unzipped(archive, file, members[name], source.name))

        # A run that was cut short has no header, only what it wrote at its start.
        header = next(filter(members.get, ("header.json", "_journal/start.json")), None)
        names = sorted(
            filter(re.compile(r"samples/.*\.json").fullmatch, members), key=natural_order
        )
        return InspectLog(source, header and content(header), map(content, names))


def _unzipped(
    archive: zipfile.ZipFile, file: IO[bytes], member: zipfile.ZipInfo, path: str
) -> bytes:
    limits.enforce(member.file_size, limits.WHOLE_FILE_BYTES, "bytes in a sample", path)
    if member.compress_type != _ZSTANDARD:
        return archive.read(member)
    import pyarrow  # zipfile knows Zstandard only from Python 3.14

    file.seek(member.header_offset)
    file.seek(sum(_LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size))), 1)
    packed = file.read(member.compress_size)
    return bytes(pyarrow.decompress(packed, member.file_size, "zstd", asbytes=True))


def _row(sample: dict[str, Any]) -> dict[str, Any]:
    """Without the transcript, which is most of a log."""
    row = {key: sample[key] for key in _KEPT if sample.get(key) is not None}
    if not isinstance(row.get("input"), str):
        row["input"] = _text(row.get("input"))
    row["output"] = _text(sample.get("output"))
    return row


def _text(part: Any) -> str:
    """Of a model's output, or of the last of some messages."""
    match part:
        case {"completion": str(text)} | {"text": str(text)} | str(text):
            return text
        case {"choices": [inner, *_]} | {"message": inner} | {"content": inner} | [*_, inner]:
            return _text(inner)
    return ""
