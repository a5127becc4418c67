"""Changes to a few characters of a text file, shown as a diff or written in place."""

from __future__ import annotations

import codecs
import difflib
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from metricaudit.core import limits
from metricaudit.core.atomic import edit_file
from metricaudit.core.errors import AuditError
from metricaudit.core.grouping import grouped
from metricaudit.core.source import Source, decode
from metricaudit.documents.text import Origin


@dataclass(frozen=True)
class Edit:
    origin: Origin
    start: int
    end: int
    replacement: str


@dataclass(frozen=True)
class Rewrite:
    source: Source
    before: str
    after: str

    def diff(self) -> Iterator[str]:
        before, after = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (self.before, self.after))
        for line in difflib.unified_diff(before, after, self.source.name, self.source.name):
            yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"

    def write(self) -> None:
        """The file keeps its encoding, its byte order mark and its line ends."""
        source = self.source
        data = source.read_bytes(limits.REPORT_BYTES)
        codec = decode(data, source.name).encoding
        if codec == "utf_16":  # which would write a second mark, in this machine's byte order
            codec += "_be" if data.startswith(codecs.BOM_UTF16_BE) else "_le"
        mark = data.removesuffix(self.before.encode(codec, "replace"))
        if mark not in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE):
            raise AuditError("this file changed during the audit", source.location, "Run it again.")
        if not os.access(source.path, os.W_OK):
            raise AuditError("this file is read-only", source.location, "Use --diff to look only.")
        edit_file(source.path, mark + self.after.encode(codec))


def rewrites(edits: Iterable[Edit]) -> Iterator[Rewrite]:
    for source, in_file in grouped(edits, lambda edit: edit.origin.source).items():
        before, parts, done = in_file[0].origin.content or "", [], 0
        for start, edit in sorted({edit.start: edit for edit in in_file}.items()):
            parts += [before[done:start], edit.replacement]
            done = edit.end
        yield Rewrite(source, before, "".join([*parts, before[done:]]))
