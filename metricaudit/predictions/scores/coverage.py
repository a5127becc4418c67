"""What a harness's log says about the samples: how many there are, and their subtasks."""

from __future__ import annotations

import numpy as np

from metricaudit.predictions.columns import Labels
from metricaudit.predictions.readers.inspect_logs import InspectLog
from metricaudit.predictions.rows import Rows
from metricaudit.predictions.scores import lm_eval
from metricaudit.predictions.scores.tries import Coverage

SUBTASK, GROUP = "subtask", "group"


def logged_parts(rows: Rows) -> tuple[dict[str, Labels], Coverage | None]:
    """Each row's subtask and group, where there are several, and the sizes that the log states."""
    first = rows.tables[0]
    if isinstance(first, InspectLog):
        return {}, None if rows.tables[1:] else _of_inspect(first)
    if not lm_eval.is_samples(first):
        return {}, None
    named = [lm_eval.task_and_date(table.source) for table in rows.tables]
    tasks = [task for task, _ in named]
    sources = {date: table.source for (_, date), table in zip(named, rows.tables, strict=True)}
    logs = {date: lm_eval.run_log(source) for date, source in sources.items()}
    log = next(iter(logs.values()))
    groups = log.groups() if log else {}
    slices = _slices(rows, tasks, groups) if len(set(tasks)) > 1 else {}
    sizes = {task: of_run.sizes(task) if (of_run := logs[date]) else None for task, date in named}
    if log is None or None in sizes.values():
        return slices, None
    whole = rows.whole()
    documents = whole.labels(lm_eval.DOCUMENT).codes
    held = np.unique([whole.per_file(tasks).codes, documents], axis=1).shape[1]
    scored, in_benchmark = np.sum(list(filter(None, sizes.values())), axis=0).tolist()
    around = next((members for members in groups.values() if members >= set(tasks)), ())
    absent = max(len(around) - len(set(tasks)), 0) if slices else 0
    return slices, Coverage(log.source.name, held, scored, in_benchmark, absent)


def _slices(rows: Rows, tasks: list[str], groups: dict[str, frozenset[str]]) -> dict[str, Labels]:
    slices = {SUBTASK: rows.per_file(lm_eval.short_names(tasks))}
    inner = [name for name, members in groups.items() if members < set(tasks)]
    of_task = [next((name for name in inner if task in groups[name]), "") for task in tasks]
    if all(of_task):
        slices[GROUP] = rows.per_file(lm_eval.short_names(of_task))
    return slices


def _of_inspect(log: InspectLog) -> Coverage | None:
    in_benchmark, ids = (log.says("eval", "dataset", key) for key in ("samples", "sample_ids"))
    if not (isinstance(in_benchmark, int) and log.has("id")):
        return None
    held = len(Rows([log]).labels("id").names)
    scored = len(ids) if isinstance(ids, list) else held
    return Coverage(log.source.name, held, scored, in_benchmark)
