"""Hugging Face Trainer: `trainer_state.json`, its `log_history` alone, and `*_results.json`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any

from metricaudit.core.source import Source
from metricaudit.evidence.logs.model import Entry, Log
from metricaudit.evidence.logs.place import Place, number_in
from metricaudit.evidence.logs.records import at_time, clock_of, described
from metricaudit.evidence.logs.syntax import mapping, optional_settings

_FORMAT = "Hugging Face Trainer"
_BOOKKEEPING = ("_runtime", "_per_second", "total_flos", "learning_rate", "grad_norm")
_SPLITS = {"loss": "train", "train": "train", "test": "test", "predict": "test"}


def read_trainer(source: Source, tree: Any) -> Log | None:
    state = tree if isinstance(tree, dict) else {"log_history": tree}
    history = state.get("log_history")
    records = list(map(mapping, history)) if isinstance(history, list) else []
    if ("global_step" in state and records) or any(map(_is_trainers, records)):
        entries = [entry for record in records for entry in _history_entries(record)]
        entries += _best(state, entries)
        names = _names(source, state)
        return Log(source, _FORMAT, entries, names, is_complete=_has_ended(state, records))
    if _is_trainers(state):
        return Log(source, _FORMAT, list(_entries(state, Place())), _names(source, state))
    return None


def _is_trainers(record: Mapping[str, Any]) -> bool:
    is_flat = not any(isinstance(value, dict | list) for value in record.values())
    is_plain = not any(isinstance(v, str) and v and number_in(v) is None for v in record.values())
    return is_flat and is_plain and any(field.endswith("_samples_per_second") for field in record)


def _history_entries(record: Mapping[str, Any]) -> Iterator[Entry]:
    clock = clock_of(record)
    place = Place(described((), clock))
    # The closing record's `train_loss` averages the whole run.
    return _entries(record, place if record.get("train_runtime") else at_time(place, clock))


def _entries(record: Mapping[str, Any], place: Place) -> Iterator[Entry]:
    for field, stored in record.items():
        if (
            isinstance(stored, str)
            and field not in ("", "epoch", "step")
            and not field.endswith(_BOOKKEEPING)
        ):
            split = _SPLITS.get(field.partition("_")[0])
            for entry in place.under(field, ", ").entries(stored):
                yield entry._replace(split=split)


def _best(state: Mapping[str, Any], entries: list[Entry]) -> list[Entry]:
    """`best_metric` has no name, so it takes that of the one metric that had its value."""
    best = number_in(state.get("best_metric"))
    alike = {entry.names: entry for entry in entries if entry.value == best}
    named = [Entry("best_metric", ("best", *names), e.text, e.value) for names, e in alike.items()]
    return named if len(named) == 1 else []


def _has_ended(state: Mapping[str, Any], records: list[dict[str, Any]]) -> bool:
    step, last = (number_in(state.get(field)) or 0 for field in ("global_step", "max_steps"))
    return step >= last or any("train_runtime" in record for record in records)


def _names(source: Source, state: Mapping[str, Any]) -> tuple[str, ...]:
    config = optional_settings(source.parent.child("config.json"))
    checkpoint = str(state.get("best_model_checkpoint") or "").replace("\\", "/")
    names = (
        PurePosixPath(checkpoint).parent.name,
        config.get("_name_or_path"),
        config.get("model_type"),
    )
    return tuple(name for name in names if name and isinstance(name, str))
