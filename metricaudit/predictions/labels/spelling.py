"""When two labels are the same class."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping

import numpy as np

from metricaudit.predictions.columns import Labels
from metricaudit.predictions.roles import header_words
from metricaudit.predictions.sets import Notify

_WRAPPED = re.compile(
    r"(?:tensor|array|np\.\w{1,12}|tf\.tensor)\(\[?([^,\[\]]{1,60}?)\]?(?:, .{1,60})?\)"
    r"|\[([^,\s]{1,60})\]|b('[^']{1,60}')"
)
_DECIMAL = re.compile(r"[+-]?[0-9]{0,18}[.,][0-9]{0,30}(?:e[+-]?[0-9]{1,2})?|\+[0-9]{1,18}")


def label_key(text: str) -> str:
    """The same for `1`, `1.0` and `True`, and for spellings that differ in case or spaces."""
    key = unwrapped(" ".join(unicodedata.normalize("NFKC", text).replace("−", "-").split()))
    key = key.casefold().strip("\ufeff\u200b\0")
    if _DECIMAL.fullmatch(key) and any(map(str.isdigit, key.partition("e")[0])):
        number = float(key.replace(",", "."))
        # Other fractions stay as they are: 250.1 and 250.10 are different diagnosis codes.
        return str(int(number)) if number.is_integer() else key.replace(",", ".")
    return {"true": "1", "false": "0"}.get(key, key)


def unwrapped(text: str) -> str:
    """A label without what `str` puts around it, as in `tensor(1)`, `['cat']` or `b'cat'`."""
    wrapped = _WRAPPED.fullmatch(text.replace("tf.Tensor", "tf.tensor"))
    if wrapped is None:
        return text
    return (wrapped[1] or wrapped[2] or wrapped[3]).strip("'\"") or text


def as_integer(key: str) -> int | None:
    return int(key) if re.fullmatch(r"-?[0-9]{1,18}", key) else None


def are_positions(labels: Iterable[str], width: int) -> bool:
    """Whether the labels are all whole numbers that could each name one of `width` columns."""
    numbers = (as_integer(label_key(label)) for label in labels)
    return all(number is not None and 0 <= number < width for number in numbers)


def is_fraction(key: str) -> bool:
    return bool(re.fullmatch(r"-?[0-9]*[.,][0-9]+(?:e[+-]?[0-9]+)?|-?[0-9]e-[0-9]+", key[:60]))


def polarity(key: str) -> bool | None:
    """Whether a label such as `yes` or `-1` means the positive class, if it means either."""
    words = header_words()
    if key in words["positive"]:
        return True
    return False if key in words["negative"] else None


def in_class_order(labels: Iterable[str]) -> list[str]:
    """Sorted as scikit-learn sorts `classes_`, which is the order of its score columns."""
    numbers = {label: as_integer(label_key(label)) for label in labels}
    if None in numbers.values():
        return sorted(numbers)
    return sorted(numbers, key=lambda label: numbers[label] or 0)


class Spellings:
    """Every way in which a class is written, to the one label that stands for it."""

    def __init__(
        self,
        declared: Mapping[str, tuple[str, ...]],
        notify: Notify = lambda _: None,
        is_yes_or_no: bool = False,
    ) -> None:
        self.declared, self.notify, self._is_yes_or_no = declared, notify, is_yes_or_no
        self._labels = {label_key(label): label for label in reversed([*self.declared])}
        self._aliases = {
            label_key(name): label for label, names in self.declared.items() for name in names
        }
        self._met: dict[str, str] = {}

    def find(self, text: str) -> str | None:
        if text in self.declared:  # `a` and `A` stay apart where the manifest lists both
            return text
        key = label_key(text)
        return self._labels.get(key) or self._aliases.get(key)

    def add(self, text: str) -> str:
        key = label_key(text)
        # Beside `mostly true`, `true` is a word and not the number 1.
        is_number = as_integer(key) is not None and (self._is_yes_or_no or not text.isalpha())
        label = self.find(text) or (key if is_number else unwrapped(text.strip()))
        first = self._met.setdefault(key, text)
        if first != text and as_integer(key) is None and self.find(first) == label:
            self.notify(f"read `{first}` and `{text}` as one class")
        self._labels.setdefault(key, label)
        return label

    def respell(self, labels: Labels) -> Labels:
        present = set(labels.present())
        # The commonest spelling names its class, and so decides where the class sorts.
        counts = np.bincount(labels.codes[:100_000], minlength=len(labels.names))
        ranked = (labels.names[code] for code in np.argsort(-counts, kind="stable").tolist())
        spelled = {name: self.add(name) for name in ranked if name in present}
        return labels.renamed(spelled.get(name, "") for name in labels.names)

    def by_position(self, width: int) -> list[str]:
        """The classes of columns that have no names."""
        numbers = [str(position) for position in range(width)]
        is_numbered = all(map(self.find, numbers))
        return list(self.declared) if len(self.declared) == width and not is_numbered else numbers

    def number_classes(self, labels: list[str]) -> None:
        """Take labels 0, 1, 2 as positions in `classes: [cat, dog, fox]`."""
        names = {str(position): label for position, label in enumerate(self.declared)}
        are_words = all(as_integer(label_key(label)) is None for label in self.declared)
        are_numbers = all(label_key(text) in names and not self.find(text) for text in labels)
        if are_words and are_numbers and len(names) > 1:
            self._aliases |= names
            self.notify(f"read labels as positions in `classes`, so 0 is `{names['0']}`")
