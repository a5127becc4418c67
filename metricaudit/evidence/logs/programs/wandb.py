"""The summary of a Weights & Biases run, which holds each key's last value."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

from metricaudit.core.source import Source
from metricaudit.evidence.logs.model import Log
from metricaudit.evidence.logs.place import Place, number_in
from metricaudit.evidence.logs.records import model_names
from metricaudit.evidence.logs.syntax import mapping, optional_settings
from metricaudit.evidence.logs.trees import tree_entries

SUMMARY = "wandb-summary.json"


def read_wandb(source: Source, tree: Any) -> Log | None:
    if source.path.name != SUMMARY:
        return None
    # Images, tables and histograms have a `_type`.
    summary = {
        field: value
        for field, value in mapping(tree).items()
        if not field.startswith("_") and "_type" not in mapping(value)
    }
    settings = _settings(source.parent)
    planned = number_in(settings.get("epochs", settings.get("num_train_epochs")))
    reached = number_in(summary.get("epoch", summary.get("train/epoch")))
    is_complete = planned is None or reached is None or reached + 1 >= planned
    entries = list(tree_entries(summary, Place()))
    names = model_names(settings)
    return Log(source, "Weights & Biases", entries, names, 1, is_complete, is_summary=True)


def _settings(folder: Source) -> dict[str, Any]:
    arguments = optional_settings(folder.child("wandb-metadata.json")).get("args")
    words = (
        [w for argument in arguments for w in str(argument).split("=")]
        if isinstance(arguments, list)
        else []
    )
    flags = {
        flag.lstrip("-"): value for flag, value in pairwise(words) if not value.startswith("-")
    }
    config = optional_settings(folder.child("config.yaml"))
    return flags | {field: mapping(setting).get("value") for field, setting in config.items()}
