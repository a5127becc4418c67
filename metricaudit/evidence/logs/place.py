"""Where a value stands in a log, and the entries that its text gives."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import normalize

from metricaudit.evidence.logs.model import Entry
from metricaudit.evidence.logs.words import is_one_of

_DIGITS = r"[+-]?(?:\d{1,30}(?:[.,]\d{0,40})?|\.\d{1,40})(?:[eE][+-]?\d{1,3})?"
_VALUE = re.compile(
    rf"(?:(?:np\.\w+|tensor|array)\(|[$€£₹] ?)?(?P<digits>{_DIGITS})\)? ?(?P<percent>%)?"
    rf"(?: ?\(?(?:±|\+/?-|\$?\\pm\$?) ?(?P<spread>{_DIGITS}) ?(?P<spread_percent>%)?\)?)?"
    r"(?: ?[(\[][^()\[\]]{0,60}[)\]])?",  # an interval or a remark
    re.ASCII,
)
_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?![\d,])")
_SPACED_THOUSANDS = re.compile(r"(?<=\d) (?=\d{3})")


class Place(NamedTuple):
    key: str = ""
    names: tuple[str, ...] = ()
    epoch: float | None = None
    step: int | None = None

    def under(self, name: str, joiner: str = ".", shown: str | None = None) -> Place:
        """The place of a key or a column. `shown` is how the key spells it, if not as it is."""
        key = joiner.join(filter(None, (self.key, name if shown is None else shown)))
        is_telling = name and not is_one_of(name, "plain_values")
        return Place(key, (*self.names, name) if is_telling else self.names, self.epoch, self.step)

    def entries(self, stored: str) -> Iterator[Entry]:
        """None for text that is no number, and two for `0.91 ± 0.02`."""
        found = _match(stored)
        if found is None:
            return
        is_percent = bool(found["percent"] or found["spread_percent"])
        for digits, names in (found["digits"], self.names), (found["spread"], (*self.names, "std")):
            text = (digits or "nan").replace(",", ".")
            if math.isfinite(value := float(text)):
                yield Entry(self.key, names, text, value, None, self.epoch, self.step, is_percent)


def number_in(stored: object) -> float | None:
    found = _match(stored) if isinstance(stored, str) else None
    value = float(found["digits"].replace(",", ".")) if found else math.nan
    return value if math.isfinite(value) else None


def _match(stored: str) -> re.Match[str] | None:
    if not stored.isascii():
        stored = _SPACED_THOUSANDS.sub("", normalize("NFKC", stored)).replace("−", "-")
    if "," in stored:
        stored = _GROUPED.sub(lambda number: number[0].replace(",", ""), stored)
    return _VALUE.fullmatch(stored.strip())
