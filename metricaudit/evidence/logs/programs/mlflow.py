"""MLflow's runs, in its file store or in its SQLite database."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from typing import NamedTuple

from metricaudit.core import limits
from metricaudit.core.errors import reading_as
from metricaudit.core.source import Source
from metricaudit.evidence.logs.model import Entry, Log, first_epoch
from metricaudit.evidence.logs.place import Place
from metricaudit.evidence.logs.programs.histories import with_splits
from metricaudit.evidence.logs.records import is_label
from metricaudit.evidence.logs.syntax import read_settings, text_in
from metricaudit.evidence.logs.words import is_one_of

_RUN_NAME = "mlflow.runName"
_FINISHED = ("3", "FINISHED")
_MOST_INSTRUCTIONS = 200_000_000  # a view in place of a table could run for ever
# Two bytes of the header say that there is a write-ahead log, which a copy in memory cannot have.
_JOURNAL_MODE = slice(18, 20)


class Point(NamedTuple):
    """In MLflow's order: the greatest is the current one."""

    step: int
    timestamp: float
    value: float
    text: str


def read_run_folder(run: Source, files: Iterable[Source]) -> list[Log]:
    meta = read_settings(run.child("meta.yaml"))
    if meta.get("lifecycle_stage") == "deleted":
        return []
    series: dict[str, list[Point]] = {}
    settings = {_RUN_NAME: text_in(meta, "run_name")}
    for file in files:
        kind, _, key = file.path.relative_to(run.path).as_posix().partition("/")
        if kind == "metrics":
            series[key] = _points(file)
        elif key == _RUN_NAME or is_one_of(key, "models", "chosen_models"):
            settings[key] = file.read_text(limits.LOG_BYTES).strip()
    return _logs(run, "", series, settings, text_in(meta, "status"))


def read_database(source: Source) -> list[Log]:
    """From a copy in memory, since even a read-only connection may write beside the file."""
    data = bytearray(source.read_bytes(limits.LOG_DATABASE_BYTES))
    if not data:
        return []
    data[_JOURNAL_MODE] = b"\1\1"
    series: dict[str, dict[str, list[Point]]] = defaultdict(lambda: defaultdict(list))
    settings: dict[str, dict[str, str]] = defaultdict(dict)
    with reading_as("MLflow database", source.name), closing(sqlite3.connect(":memory:")) as db:
        db.deserialize(data)
        db.set_progress_handler(lambda: 1, _MOST_INSTRUCTIONS)
        points = db.execute(
            "SELECT run_uuid, key, step, timestamp, value FROM metrics WHERE NOT is_nan"
        ).fetchmany(limits.LOG_ENTRIES + 1)
        limits.enforce(len(points), limits.LOG_ENTRIES, "numbers", source.name)
        for run, key, step, timestamp, value in points:
            series[run][str(key)].append(
                Point(int(step), float(timestamp or 0), float(value), repr(value))
            )
        for run, key, value in db.execute(
            "SELECT run_uuid, key, value FROM tags "
            "UNION ALL SELECT run_uuid, key, value FROM params"
        ):
            settings[run][str(key)] = str(value)
        runs = db.execute(
            "SELECT run_uuid, runs.name, status FROM runs JOIN experiments USING (experiment_id) "
            "WHERE 'deleted' NOT IN (runs.lifecycle_stage, experiments.lifecycle_stage) "
            "ORDER BY start_time, run_uuid"
        ).fetchall()
    return [
        log
        for run, name, status in runs
        for log in _logs(
            source,
            f"run {name or run}",
            series[run],
            {_RUN_NAME: str(name or "")} | settings[run],
            status,
        )
    ]


def _points(file: Source) -> list[Point]:
    """Each line is `timestamp value step`. Old files have no step, and new ones a data set."""
    lines = filter(None, map(str.split, file.read_text(limits.LOG_BYTES).splitlines()))
    with reading_as("MLflow metric", file.name):
        return [
            Point(int(rest[0]) if rest else 0, float(timestamp), float(text), text)
            for timestamp, text, *rest in lines
            if text != "nan"
        ]


def _logs(
    source: Source,
    run_key: str,
    series: Mapping[str, Sequence[Point]],
    settings: Mapping[str, str],
    status: str,
) -> list[Log]:
    epochs = {point.step: point.value for point in series.get("epoch", ())}
    entries = with_splits(
        entry
        for key, points in series.items()
        if key != "epoch" and not key.startswith("system/")
        for entry in _entries(Place(run_key).under(key, ", "), sorted(points), epochs)
    )
    models = (name for key, name in settings.items() if is_one_of(key, "models", "chosen_models"))
    names = tuple(dict.fromkeys(filter(is_label, (settings[_RUN_NAME], *models))))
    log = Log(source, "MLflow", entries, names, first_epoch(entries), status in _FINISHED)
    return [log] if entries else []


def _entries(place: Place, points: Sequence[Point], epochs: Mapping[int, float]) -> Iterator[Entry]:
    steps = {point.step for point in points}
    if len(steps) < 2:  # no history, so each value replaces the one before
        yield from place.entries(points[-1].text) if points else ()
        return
    # Steps that count up one by one are epochs, unless the run logs its epochs too.
    are_epochs = not epochs and min(steps) <= 1 and max(steps) - min(steps) < len(steps)
    for point in points:
        epoch = point.step if are_epochs else epochs.get(point.step)
        key = f"{place.key}, step {point.step}"
        yield from Place(key, place.names, epoch, point.step).entries(point.text)
