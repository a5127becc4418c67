"""Find retrieval runs and their judgements: TREC files, or tables with the same columns."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.discover.draft import EntryDraft
from metricaudit.discover.names import folded, is_listed, says, split_in, subject_of, words_of
from metricaudit.discover.project_files import path_words, relative_name, shared_depth
from metricaudit.predictions.numerals import is_number
from metricaudit.predictions.readers.formats import open_table
from metricaudit.predictions.readers.streams import Stream
from metricaudit.predictions.readers.table import LoadedTable, Table
from metricaudit.predictions.readers.trec import JUDGEMENTS, RUN, fields_in, open_retrieval
from metricaudit.predictions.roles import run_column, usual_column
from metricaudit.predictions.rows import Rows
from metricaudit.tasks import task_with

_TEXT = ("", ".txt", ".tsv", ".csv")
_HEAD_BYTES = 2**12
_MOST_TRIED = 4


class _Judgements(NamedTuple):
    queries: frozenset[str]
    size: int


class Runs:
    NO_TRUTH = "found no judgements (qrels) for this run"

    def __init__(self, folder: Source, files: Sequence[Source]) -> None:
        self._folder = folder
        named = [file for file in files if file.suffix in _TEXT or _is_named_so(file)]
        named.sort(key=lambda file: not _is_named_so(file))  # a collection may fill the limit
        self._heads = {file: _head(file) for file in named[: limits.GUESSED_RUNS]}
        self.results = [file for file in self._heads if self._is_trec_run(file)]
        tables = [file for file in self._heads if self._is_table_of_scores(file)]
        self.results += tables if tables and self._judgements else []
        self.files = {*self.results, *(self._judgements if self.results else ())}

    def options(self, run: Source) -> Iterator[EntryDraft]:
        """The run with each file that could hold its judgements, the likeliest first."""
        words = path_words(run, self._folder)
        first_fields = set(re.findall(r"[^\s,;]+", "\n".join(self._heads[run].splitlines()[:2])))

        def likeness(truth: Source) -> tuple[bool, int, int, bool]:
            truth_words = path_words(truth, self._folder)
            return (
                (split_in(truth_words) == "train") == (split_in(words) == "train"),
                len(folded(truth_words) & folded(words)),
                shared_depth([truth.path.parts, run.path.parts]),
                not first_fields.isdisjoint(self._judgements[truth].queries),
            )

        truths = sorted(self._judgements, key=likeness, reverse=True)[:_MOST_TRIED]
        for truth in truths:
            judged = self._judgements[truth]
            rivals = [
                relative_name(other, self._folder)
                for other in truths
                if self._judgements[other] != judged and likeness(other)[:2] >= likeness(truth)[:2]
                if 2 * len(self._judgements[other].queries & judged.queries) > len(judged.queries)
            ]
            yield EntryDraft(
                task=task_with(has_queries=True).name,
                file=relative_name(run, self._folder),
                columns={},
                path_words=tuple(dict.fromkeys(subject_of(words))),
                truth_file=relative_name(truth, self._folder),
                split=split_in(path_words(truth, self._folder)),
                test_set=judged,
                doubts=[f"are the judgements those in {name}?" for name in rivals[:1]],
            )

    @cached_property
    def _judgements(self) -> dict[Source, _Judgements]:
        found = {}
        for file in filter(self._is_judgements, self._heads):
            with suppress(AuditError):
                table = open_retrieval(file, is_truth=True) or open_table(file)
                queries = Rows([table]).labels(run_column(table, "query") or "query")
                found[file] = _Judgements(frozenset(queries.present()), len(queries))
        return found

    def _is_trec_run(self, file: Source) -> bool:
        """Six numbers on a line could be anything, so some field must be a word."""
        head = self._heads[file]
        if fields_in(head, is_truth=False) is not RUN:
            return False
        return not all(map(is_number, re.findall(r"[^\s,;]+", head.splitlines()[-1])))

    def _is_judgements(self, file: Source) -> bool:
        head = self._heads[file]
        is_named = says(words_of(relative_name(file, self._folder)), "judgements", section="files")
        if fields := fields_in(head, is_truth=True):
            return (is_named or fields is JUDGEMENTS) and _ends_in_grades(head.splitlines())
        header = _header(file, head)
        if not header or header.has("rank") or not run_column(header, "truth"):
            return False
        has_both = usual_column(header, "truth", []) and usual_column(header, "score", [])
        return not has_both and (is_named or _ends_in_grades(head.splitlines()[1:]))

    def _is_table_of_scores(self, file: Source) -> bool:
        header = _header(file, self._heads[file])
        if not header or usual_column(header, "truth", []) or self._is_trec_run(file):
            return False
        has_scores = usual_column(header, "score", []) or run_column(header, "score")
        return bool(has_scores) and not self._is_judgements(file)


def _is_named_so(file: Source) -> bool:
    words = re.findall("[a-z]+", file.path.name.lower()[:100])
    is_data = file.suffix == ".gz" or not is_listed(file.suffix[1:], "files", "not_run")
    return is_data and says(words, "run", "predictions", "judgements", "trec", section="files")


def _head(file: Source) -> str:
    """The first whole lines."""
    with suppress(AuditError, OSError, EOFError), Stream(file).open() as opened:
        head = opened.read(_HEAD_BYTES)
        encoding = "utf-16" if head[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        text = head.decode(encoding, "replace")
        return (text if len(head) < _HEAD_BYTES else text.rpartition("\n")[0]).strip()
    return ""


def _header(file: Source, head: str) -> Table | None:
    """The header alone, if it names a query and a document."""
    names = [name.strip('" ') for name in re.split("[\t,;]", head.partition("\n")[0].strip())]
    if not any(is_listed(name, "others", "query") for name in names):
        return None
    header = LoadedTable(file, names, lambda *_: NotImplemented)
    return header if run_column(header, "id") not in (None, "id") else None


def _ends_in_grades(lines: list[str]) -> bool:
    last = [re.split(r"[\s,;]", line.strip())[-1] for line in lines if line.strip()]
    return all(re.fullmatch(r"-?\d(?:\.0)?", cell) for cell in last)
