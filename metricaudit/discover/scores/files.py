"""Which files hold per-example scores: those of a known harness, and tables with a row per case."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from metricaudit.core.errors import AuditError
from metricaudit.core.grouping import grouped
from metricaudit.core.resources import vocabulary
from metricaudit.core.source import Source
from metricaudit.discover.draft import ColumnNames, EntryDraft
from metricaudit.discover.inference.sheets import Field, Sheet
from metricaudit.discover.names import folded, split_in
from metricaudit.discover.project_files import path_words, relative_name, shared_depth, stem_words
from metricaudit.manifest.model import SCORES
from metricaudit.predictions.readers import inspect_logs
from metricaudit.predictions.readers.formats import open_table
from metricaudit.predictions.readers.table import header_key
from metricaudit.predictions.rows import Rows
from metricaudit.predictions.scores import lm_eval
from metricaudit.predictions.scores.columns import usual_column, usual_scores
from metricaudit.tasks import task_with

_HEAD_BYTES = 2**16
_FEWEST_CASES = 5
_MOST_PARTS = 50
# Keys that only one harness writes together.
_SIGNATURES = [
    [re.compile(rf'"{key}"\s*:'.encode()) for key in keys]
    for keys in (
        ("doc_id", "doc"),
        ("doc_id", "filter"),
        ("eval", "task_version"),
        ("follow_instruction_list",),
        ("task_id", "passed"),
        ("output_2", "preference"),
    )
]


@dataclass(eq=False)
class ScoreFile:
    entry: EntryDraft
    sources: list[Source]
    benchmark: str | None = None  # these two as its harness names them
    model: str | None = None
    is_evident: bool = True  # its format or its name says that each row is an example


def is_of_a_harness(file: Source) -> bool:
    if file.suffix not in (".json", ".jsonl"):
        return file.suffix == inspect_logs.EVAL
    with suppress(AuditError):
        head = file.head(_HEAD_BYTES).removeprefix(b"\xef\xbb\xbf")
        return any(all(key.search(head) for key in keys) for keys in _SIGNATURES)
    return False


def harness_runs(files: Sequence[Source]) -> list[tuple[str | None, list[Source]]]:
    """The files that make up each test set, with its name if lm-evaluation-harness wrote them."""
    runs: list[tuple[str | None, list[Source]]] = []
    for of_run in grouped(
        files, lambda file: (file.parent, lm_eval.task_and_date(file)[1])
    ).values():
        samples = [file for file in of_run if _is_named_as_samples(file)]
        runs += [(None, [file]) for file in of_run if file not in samples]
        log = lm_eval.run_log(samples[0]) if samples else None
        groups = log.scored_groups() if log else {}
        names = {file: lm_eval.task_and_date(file)[0] for file in samples}
        for file, task in names.items():
            names[file] = next((name for name in reversed(groups) if task in groups[name]), task)
        runs += grouped(samples, names.__getitem__).items()
    return runs


def of_a_harness(benchmark: str | None, sources: list[Source], folder: Source) -> ScoreFile | None:
    table, model = open_table(sources[0]), None
    if not (scores := usual_scores(Rows([table]))):
        return None
    if isinstance(table, inspect_logs.InspectLog):
        benchmark, model = (table.says("eval", key) for key in ("task", "model"))
    elif benchmark and (log := lm_eval.run_log(sources[0])):
        model = log.tree.get("model_name")
    entry = _entry(sources[0], folder, {SCORES: scores})
    if sources[1:]:
        entry.file, entry.files = _as_pattern(sources, folder)
    return ScoreFile(entry, sources, _last_part(benchmark), _last_part(model))


def of_a_table(sheet: Sheet, folder: Source) -> ScoreFile | None:
    """A row for each case, and columns that are named like metrics."""
    words, table = vocabulary("scores"), sheet.table
    fields = {field.name: field for field in sheet.fields}
    if table.is_bare or lm_eval.is_samples(table) or any(map(table.has, words["steps"])):
        return None
    scores = {
        name: column
        for name, column in usual_scores(Rows([table])).items()
        if column in fields and fields[column].numbers is not None
    }
    case = usual_column(table, "id") or usual_column(table, "case")
    case = next(
        (name for name in table.header if case and header_key(name) == header_key(case)), None
    )
    if not scores or not case or len(table.column(case)) < _FEWEST_CASES:
        return None
    columns: ColumnNames = {"id": case, SCORES: scores}
    roles = ("model", "split", "run", "fold")
    columns |= {role: sheet.roles[role].name for role in roles if role in sheet.roles}
    for field in _dividers(sheet, Field(sheet, case), set(map(str, columns.values()))):
        is_part = header_key(field.name) in map(header_key, words["parts"]) or "model" in columns
        columns.setdefault("slices" if is_part else "model", field.name)
    entry = _entry(sheet.source, folder, columns)
    entry.sheet, entry.split = sheet.name, "cv" if "fold" in columns else entry.split
    is_evident = not folded(stem_words(sheet.source)).isdisjoint(words["per_example"])
    return ScoreFile(entry, [sheet.source], is_evident=is_evident)


def _dividers(sheet: Sheet, case: Field, taken: set[str]) -> Iterator[Field]:
    """Columns of names under each of which the same cases come round again."""
    cases = case.labels.codes.tolist()
    for field in sheet.fields if len(set(cases)) < len(cases) else ():
        if field.name not in taken and field.numbers is None and len(field) == len(cases):
            pairs = set(zip(cases, field.labels.codes.tolist(), strict=True))
            names = len(field.labels.names)
            if 1 < names <= _MOST_PARTS and len(pairs) > 0.8 * names * len(set(cases)):
                yield field


def _entry(file: Source, folder: Source, columns: ColumnNames) -> EntryDraft:
    words, task = path_words(file, folder), task_with(has_stored_scores=True).name
    split = "train" if split_in(stem_words(file)) == "train" else None
    return EntryDraft(task, relative_name(file, folder), columns, words, split=split)


def _is_named_as_samples(file: Source) -> bool:
    with suppress(AuditError):
        return b'"doc_id"' in file.head(_HEAD_BYTES)
    return False


def _as_pattern(sources: list[Source], folder: Source) -> tuple[str, list[str]]:
    """A glob, and the files themselves if it would take in others."""
    names = [source.path.name for source in sources]
    start = names[0][: shared_depth([tuple(name) for name in names])]
    end = names[0][len(names[0]) - shared_depth([tuple(reversed(name)) for name in names]) :]
    pattern = f"{start}*{end}"
    is_exact = set(sources[0].parent.glob(pattern)) == set(sources)
    files = [relative_name(source, folder) for source in sources]
    return files[0].removesuffix(names[0]) + pattern, [] if is_exact else files


def _last_part(name: object) -> str | None:
    """Of `meta-llama/Llama-3-8B`."""
    return name.rstrip("/").rpartition("/")[2] or None if isinstance(name, str) else None
