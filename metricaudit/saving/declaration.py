"""The first line of a saved file, which says what the file holds. It is a stored format."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from dataclasses import dataclass
from urllib.parse import parse_qs, urlencode

from metricaudit.core.errors import AuditError
from metricaudit.core.location import Location
from metricaudit.predictions.roles import header_words
from metricaudit.tasks import TASKS

MARK = "# metricaudit.save "
VERSION = "1"
_PLAIN_NAME = re.compile(r"[a-z0-9]+(?:[-_][a-z0-9]+)*")
_LONGEST_NAME = 50


@dataclass(frozen=True)
class Declaration:
    model: str
    split: str
    run: str | None
    evaluation: str | None
    task: str
    positive: str | None
    classes: dict[str, str]  # each label, with its name

    def line(self) -> str:
        """Written as a URL's query, it has no comma or quotation mark to upset a CSV reader."""
        fields = {name: value for name, value in vars(self).items() if isinstance(value, str)}
        names = [] if all(map(str.__eq__, self.classes, self.classes.values())) else self.classes
        classes = {"label": list(self.classes), "name": [self.classes[label] for label in names]}
        return MARK + urlencode({"version": VERSION, **fields, **classes}, doseq=True)

    @classmethod
    def parse(cls, line: str, place: Location) -> Declaration:
        lists = parse_qs(line.removeprefix(MARK).strip().rstrip(","))  # a spreadsheet adds commas
        fields = {name: values[0] for name, values in lists.items()}
        labels = lists.get("label", [])
        names = lists.get("name", labels)
        if fields.get("version", VERSION) != VERSION:
            raise AuditError("a newer metricaudit saved this file", place, "Upgrade metricaudit.")
        is_known = fields.get("task") in TASKS and fields.get("split") in header_words()["splits"]
        if not is_known or "model" not in fields or len(names) != len(labels):
            raise AuditError("the line that `save` wrote is damaged", place, "Save the file again.")
        return cls(
            fields["model"],
            fields["split"],
            fields.get("run"),
            fields.get("evaluation"),
            fields["task"],
            fields.get("positive"),
            dict(zip(labels, names, strict=True)),
        )

    def file_name(self, any_run: bool = False) -> str:
        """`any_run` gives the pattern of all the runs, as a manifest writes it."""
        parts = [_safe(name) for name in (self.evaluation, self.model, self.split) if name]
        if self.run is not None:
            parts.append("run-" + ("{run}" if any_run else _safe(self.run)))
        return "--".join(parts) + ".csv"


def _safe(name: str) -> str:
    """Different for different names, even on a disk that ignores case and accents."""
    if len(name) <= _LONGEST_NAME and _PLAIN_NAME.fullmatch(name):
        return name
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    readable = "-".join(re.findall("[a-z0-9]+", letters))[:_LONGEST_NAME].rstrip("-")
    return f"{readable or 'name'}+{hashlib.sha256(name.encode()).hexdigest()[:8]}"
