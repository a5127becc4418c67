"""What tells one record or row from the others: its labels, its epoch and its step."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PureWindowsPath
from typing import Any

from metricaudit.core import limits
from metricaudit.evidence.logs.place import Place, number_in
from metricaudit.evidence.logs.words import is_one_of, names_metric
from metricaudit.predictions.numerals import MISSING_WORDS, SPREADSHEET_ERRORS

_NO_LABELS = MISSING_WORDS | SPREADSHEET_ERRORS | {"true", "false", "null"}
_LONGEST_LABEL = 100
_FEWEST_EXAMPLES = 4
_DATE_OR_LIST = re.compile(r"\d{4}-?\d\d-?\d\d|\d+:\d\d|[\[{(]|[+-]?inf(?:inity)?$", re.I)
_OUT_OF = re.compile(r"/\s*\d+$")  # epoch `3/10`


def labels_of(record: Mapping[str, Any], is_row: bool) -> dict[str, str]:
    """By field. Any text labels a row, but elsewhere only a field such as `model` does."""
    labels = {}
    for field, stored in record.items():
        if not isinstance(stored, str) or not 0 < len(stored) <= _LONGEST_LABEL:
            continue
        if is_one_of(field, "epochs", "steps") and stored[0].isdigit():
            continue
        is_subject = is_one_of(field, "models", "chosen_models", "subjects")
        if number_in(stored) is not None:
            is_setting = is_one_of(field, "row_settings") and not clock_of(record)
            if is_one_of(field, "counters") or (is_row and (is_subject or is_setting)):
                labels[field] = f"{field} {stored}"
        elif is_subject or (
            is_row and is_label(stored) and not (is_one_of(field, "remarks") or names_metric(field))
        ):
            labels[field] = stored
    return labels


def clock_of(record: Mapping[str, Any]) -> dict[str, float]:
    """The fields that hold an epoch or a step, with their values."""
    readings = {
        field: number_in(_OUT_OF.sub("", stored))
        for field, stored in record.items()
        if isinstance(stored, str) and is_one_of(field, "epochs", "steps")
    }
    return {field: reading for field, reading in readings.items() if reading is not None}


def at_time(place: Place, clock: Mapping[str, float]) -> Place:
    for field, reading in clock.items():
        if is_one_of(field, "epochs"):
            place = place._replace(epoch=reading)
        else:
            place = place._replace(step=int(reading))
    return place


def described(labels: Iterable[str], clock: Mapping[str, float]) -> str:
    return ", ".join(
        [*labels, *(f"{field} {round(reading, 2):.10g}" for field, reading in clock.items())]
    )


def are_examples(records: Sequence[Any]) -> bool:
    """Whether each record is one example of a data set, and not one result."""
    first = records[0] if len(records) > _FEWEST_EXAMPLES else None
    if not isinstance(first, dict) or any(is_one_of(field, "epochs", "steps") for field in first):
        return False
    is_long = len(records) > limits.LOG_ROWS
    return is_long or any(is_one_of(field, "example_fields") for field in first)


def model_names(settings: Any) -> tuple[str, ...]:
    """What the settings of a run call its model."""
    names = []
    for field, value in settings.items() if isinstance(settings, dict) else ():
        if isinstance(value, dict) and is_one_of(field, "models"):
            names += [
                name for key, name in value.items() if is_one_of(key, "models", "name_fields")
            ]
        elif is_one_of(field, "models"):
            names.append(value)
        elif isinstance(value, str) and is_one_of(field, "settings_files"):
            names.append(PureWindowsPath(value).stem)
    return tuple(
        name
        for name in names
        if isinstance(name, str) and is_label(name) and number_in(name) is None
    )


def is_label(text: str) -> bool:
    is_missing = text.lower() in _NO_LABELS
    return 0 < len(text) <= _LONGEST_LABEL and not is_missing and not _DATE_OR_LIST.match(text)
