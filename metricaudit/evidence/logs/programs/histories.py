"""The CSV logs of Lightning and Keras, and what a history's unprefixed names mean."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from metricaudit.core.source import Source
from metricaudit.evidence.logs.model import Entry, Log, first_epoch
from metricaudit.evidence.logs.records import model_names
from metricaudit.evidence.logs.syntax import optional_settings
from metricaudit.evidence.logs.tables import Row, table_entries
from metricaudit.evidence.logs.words import is_one_of


def read_lightning(source: Source, rows: Sequence[Row]) -> Log | None:
    is_sparse = any("" in row.values() for row in rows) or source.path.parent.name.startswith(
        "version_"
    )
    if not (rows and is_sparse and "step" in rows[0] and source.path.stem == "metrics"):
        return None
    entries = with_splits(map(_without_suffix, table_entries(rows)))
    names = model_names(optional_settings(source.parent.child("hparams.yaml")))
    return Log(source, "Lightning", entries, names, first_epoch=0)


def read_keras(source: Source, rows: Sequence[Row]) -> Log | None:
    first, *columns = rows[0] if rows else [""]
    own = [
        column
        for column in columns
        if not column.startswith("val_") and not is_one_of(column, "learning_rates")
    ]
    if first != "epoch" or rows[0][first] != "0" or "loss" not in own or own != sorted(own):
        return None
    if any(column.startswith(("train", "test", "val", "eval")) for column in own):
        return None
    entries = [
        entry._replace(split="validation" if entry.names[-1].startswith("val_") else "train")
        for entry in table_entries(rows)
        if entry.names
    ]
    return Log(source, "Keras", entries, first_epoch=first_epoch(entries))


def with_splits(found: Iterable[Entry]) -> list[Entry]:
    """In a history, `accuracy` beside `val_accuracy` or `eval_accuracy` is that of training."""
    entries = list(found)
    trained = {
        (*entry.names[:-1], entry.names[-1].partition("_")[2])
        for entry in entries
        if entry.names and entry.names[-1].startswith(("val_", "eval_"))
    }
    return [
        entry._replace(split="train")
        if entry.epoch is not None and entry.names in trained
        else entry
        for entry in entries
    ]


def _without_suffix(entry: Entry) -> Entry:
    """`loss_step` is one batch's, so it stands for no epoch."""
    name = "".join(entry.names[-1:])
    bare = name.removesuffix("_epoch").removesuffix("_step")
    epoch = None if name.endswith("_step") else entry.epoch
    return entry._replace(names=(*entry.names[:-1], bare), epoch=epoch)
