"""A lock as YAML with one sorted line per record, so that it diffs and merges as text."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.location import Location
from metricaudit.core.reading import Reading
from metricaudit.core.source import Source
from metricaudit.evidence.interface import Layout
from metricaudit.evidence.lock.model import (
    LOCK_NAME,
    Anchor,
    Lock,
    LockedEvaluation,
    LockedNumber,
)

VERSION = 1

Record = dict[str, Any]

_HEADER = "# Written by `metricaudit lock`. Commit it, and do not edit it."
_END = "# end"  # without it, a file that was cut between two lines would look whole
_SECTIONS = ("files", "evaluations", "numbers", "values")
_VERSION_LINE = re.compile(r"(?m)^version: *(\d{1,9})\s*$")
_RELOCK = "Run `metricaudit lock` where the predictions are, or restore the file from git."


class DamagedLock(AuditError):
    """A new lock may take its place."""


def read_lock(folder: Source) -> Lock | None:
    source = folder.child(LOCK_NAME)
    if not source.is_file():
        return None
    text = source.read_text(limits.LOCK_BYTES).removeprefix("\ufeff")
    version = _VERSION_LINE.search(text)
    if version and int(version[1]) > VERSION:
        message = f"this lock has version {version[1]}, and this release reads up to {VERSION}"
        raise AuditError(message, source.location, "Upgrade metricaudit.")
    if not version or int(version[1]) < 1:
        raise DamagedLock("this lock is damaged: it has no `version`", source.location, _RELOCK)
    records: dict[str, list[Record]] = {section: [] for section in _SECTIONS}
    for section, record in _records(text, source):
        records[section].append(record)
    return Lock(
        source,
        {record["path"]: record["sha256"] for record in records["files"]},
        [LockedEvaluation(**_with_layout(record)) for record in records["evaluations"]],
        {_reading(record): record["value"] for record in records["values"]},
        list(map(_number, records["numbers"])),
    )


def lock_text(lock: Lock) -> str:
    records: dict[str, list[Record]] = {
        "files": [{"path": path, "sha256": digest} for path, digest in lock.files.items()],
        "evaluations": [
            asdict(evaluation) | {"layout": evaluation.layout._asdict()}
            for evaluation in lock.evaluations
        ],
        "numbers": list(map(_number_record, lock.numbers)),
        "values": [
            _reading_record(reading) | {"value": _rounded(value)}
            for reading, value in lock.values.items()
        ],
    }
    lines = [_HEADER, f"version: {VERSION}"]
    for section in _SECTIONS:
        # Git takes changes to neighbouring lines for a conflict, so a blank line parts them.
        gap = "\n" if section in ("files", "numbers") else ""
        lines += [f"{section}:", *sorted(f"- {_line(record)}{gap}" for record in records[section])]
    return "\n".join([*lines, _END, ""])


def _line(record: Record) -> str:
    text = json.dumps(record, ensure_ascii=False)
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in text)


def _rounded(value: float) -> float:
    """The last bits of a sum differ between machines, and would fill the diff."""
    return float(f"{value:.13g}")


def _records(text: str, source: Source) -> Iterator[tuple[str, Record]]:
    def damaged(why: str, line: int | None = None) -> DamagedLock:
        return DamagedLock(f"this lock is damaged: {why}", Location(source.name, line), _RELOCK)

    section, lines = None, [line.strip() for line in text.strip().split("\n")]
    for number, line in enumerate(lines, 1):
        if line.startswith(("<<<<<<<", "=======", ">>>>>>>")):
            raise damaged("it holds the marks of a merge conflict", number)
        if line.removesuffix(":") in _SECTIONS:
            section = line.removesuffix(":")
        elif line and not line.startswith(("#", "version:")):
            record = _parsed(line.removeprefix("- "))
            if section is None or not _is_valid(section, record):
                raise damaged("this line cannot be read", number)
            yield section, record
    if lines[-1] != _END:
        raise damaged("its end is missing")


def _parsed(text: str) -> Any:
    try:
        return json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return None


def _is_valid(section: str, record: Any) -> bool:
    is_valid = _validator(section).is_valid(record)
    return is_valid and all(math.isfinite(record.get(key, 0)) for key in ("value", "scale"))


@cache
def _validator(section: str) -> Draft202012Validator:
    schema = json.loads(Path(__file__).with_name("schema.json").read_text(encoding="utf-8"))
    return Draft202012Validator(schema | schema["$defs"][section])


def _with_layout(record: Record) -> Record:
    return record | {"layout": Layout(**record["layout"])}


_READING_PARTS = ("evaluation", "model", "split", "slice", "fold", "metric", "variant", "threshold")


def _reading_record(reading: Reading) -> Record:
    parts = {part: getattr(reading, part) for part in _READING_PARTS}
    return _filled(parts | {"class": reading.label, "params": dict(reading.params) or None})


def _reading(record: Mapping[str, Any]) -> Reading:
    parts = {part: record[part] for part in _READING_PARTS if part in record}
    return Reading(label=record.get("class"), **parts).with_params(**record.get("params", {}))


def _number_record(number: LockedNumber) -> Record:
    anchor = number.anchor
    place = {"report": anchor.report, "title": anchor.title, "words": anchor.words}
    return _filled(
        place
        | {"kind": anchor.kind, "turn": anchor.turn, "state": number.state, "text": number.text}
        | {"reading": _reading_record(number.reading), "value": _rounded(number.value)}
        | {"scale": number.scale, "basis": number.basis, "against": number.against}
        | {"doubt": number.doubt}
    )


def _number(record: Record) -> LockedNumber:
    return LockedNumber(
        Anchor(*(record[part] for part in Anchor._fields)),
        record["state"],
        record.get("text"),
        _reading(record["reading"]),
        record["value"],
        record["scale"],
        *map(record.get, ("basis", "against", "doubt")),
    )


def _filled(record: Record) -> Record:
    return {key: value for key, value in record.items() if value is not None}
