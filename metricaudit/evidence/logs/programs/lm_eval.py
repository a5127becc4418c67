"""The results of lm-evaluation-harness."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from metricaudit.core.source import Source
from metricaudit.evidence.logs.model import Entry, Log
from metricaudit.evidence.logs.place import Place, number_in
from metricaudit.evidence.logs.records import model_names
from metricaudit.evidence.logs.syntax import mapping

_MODEL_ARGUMENT = re.compile(r"\b(?:pretrained|model|peft)=([^,]+)")


def read_lm_eval(source: Source, tree: Any) -> Log | None:
    if not (mapping(mapping(tree).get("results")) and "versions" in tree):
        return None
    config = {**mapping(tree.get("config_general")), **mapping(tree.get("config"))}
    arguments = config.get("model_args")
    given = (
        _MODEL_ARGUMENT.findall(arguments) if isinstance(arguments, str) else model_names(arguments)
    )
    names = (*model_names(tree), *given) or model_names(config)
    entries = list(_entries(tree, config))
    is_complete = not config.get("limit")
    return Log(source, "lm-evaluation-harness", entries, (*dict.fromkeys(names),), 1, is_complete)


def _entries(tree: Mapping[str, Any], config: Mapping[str, Any]) -> Iterator[Entry]:
    for task, scores in tree["results"].items():
        shots = number_in(mapping(tree.get("n-shot")).get(task, config.get("num_fewshot")))
        for field, stored in mapping(scores).items():
            if field in ("sample_len", "samples"):
                continue
            measure, _, answer_filter = field.partition(",")
            metric = measure.removesuffix("_stderr")
            names = (
                task,
                "" if answer_filter == "none" else answer_filter,
                metric,
                measure[len(metric) + 1 :],
            )
            place = Place(f"results.{task}.{field}", tuple(filter(None, names)))
            for entry in place.entries(stored) if isinstance(stored, str) else ():
                yield entry._replace(shots=None if shots is None else int(shots))
