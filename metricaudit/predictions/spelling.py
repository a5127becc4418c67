"""When two labels are the same class."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

from metricaudit.predictions.roles import header_words

_WRAPPED = re.compile(r"(?:tensor|np\.\w{1,12})\((.{1,40})\)|\[([^,\s]{1,40})\]")
_WHOLE = re.compile(r"\+?(-?[0-9]{1,18})[.,]0{0,30}|\+([0-9]{1,18})")
_SCIENTIFIC = re.compile(r"-?[0-9]\.[0-9]{1,30}e[+-][0-9]{2}")


def label_key(text: str) -> str:
    """The same for `1`, `1.0` and `True`, and for spellings that differ in case or spaces."""
    key = " ".join(unicodedata.normalize("NFKC", text).casefold().replace("−", "-").split())
    if wrapped := _WRAPPED.fullmatch(key):
        key = (wrapped[1] or wrapped[2]).strip("'\"")
    if whole := _WHOLE.fullmatch(key):
        return str(int(whole[1] or whole[2]))
    if _SCIENTIFIC.fullmatch(key) and float(key).is_integer():  # as numpy.savetxt writes labels
        return str(int(float(key)))
    return {"true": "1", "false": "0"}.get(key, key)


def as_integer(key: str) -> int | None:
    return int(key) if re.fullmatch(r"-?[0-9]{1,18}", key) else None


def is_fraction(key: str) -> bool:
    return bool(re.fullmatch(r"-?[0-9]*[.,][0-9]+(?:e[+-]?[0-9]+)?|[0-9]e-[0-9]+", key[:60]))


def polarity(key: str) -> bool | None:
    """Whether a label such as `yes` or `-1` means the positive class, if it means either."""
    words = header_words()
    return True if key in words["positive"] else False if key in words["negative"] else None


def in_class_order(labels: Iterable[str]) -> list[str]:
    """Sorted as scikit-learn sorts `classes_`, which is the order of its score columns."""
    numbers = {label: as_integer(label_key(label)) for label in labels}
    if None in numbers.values():
        return sorted(numbers)
    return sorted(numbers, key=lambda label: numbers[label] or 0)
