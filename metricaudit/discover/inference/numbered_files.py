"""Files that differ only in the number of a seed, a fold or a part, as one pattern."""

from __future__ import annotations

import re
from collections.abc import Hashable
from dataclasses import replace

from metricaudit.core.grouping import grouped
from metricaudit.discover.draft import EntryDraft
from metricaudit.discover.names import listed_words, subject_of, words_of

_PLACEHOLDERS = {"run": "{run}", "fold": "{fold}", "part": "*"}


def merge_numbered_files(entries: list[EntryDraft]) -> list[EntryDraft]:
    return [_merged(group) for group in grouped(entries, _all_but_numbers).values()]


def _all_but_numbers(entry: EntryDraft) -> Hashable:
    return _pattern(entry.file), _pattern(entry.truth_file or ""), str(entry.columns), entry.sheet


def _merged(entries: list[EntryDraft]) -> EntryDraft:
    first = entries[0]
    if len(entries) == 1:
        return first
    file = _pattern(first.file)
    is_truth_shared = all(entry.truth_file == first.truth_file for entry in entries)
    unnumbered = re.sub(_numbered(*_PLACEHOLDERS), " ", first.file.rsplit(".", 1)[0])
    return replace(
        first,
        file=file,
        truth_file=first.truth_file if is_truth_shared else _pattern(first.truth_file or ""),
        path_words=subject_of(words_of(unnumbered)),
        split="cv" if "{fold}" in file and first.split != "train" else first.split,
    )


def _pattern(name: str) -> str:
    for kind, placeholder in _PLACEHOLDERS.items():
        name = re.sub(_numbered(kind), rf"\g<1>{placeholder}", name, count=1)
    return name


def _numbered(*kinds: str) -> str:
    """A regex for such as `seed_3`, whose group is all but the number."""
    words = "|".join(sorted(listed_words("files", *kinds)))
    return rf"(?i)(?<![a-z])((?:{words})[-_= ]?)[0-9]+"
