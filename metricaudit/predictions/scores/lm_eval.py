"""What lm-evaluation-harness says about its samples: in their names, and in the results beside."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.predictions.readers.formats import read_json
from metricaudit.predictions.readers.table import Table

DOCUMENT, FILTER, NO_FILTER = "doc_id", "filter", "none"

_NAME = re.compile(r"(?:samples_)?(.+?)(?:_(\d{4}-\d\d-\d\dT[\d.:-]+))?\.[a-z]+(?:\.gz)?")


def is_samples(table: Table) -> bool:
    return table.has(DOCUMENT) and any(map(table.has, (FILTER, "filtered_resps", "resps")))


def task_and_date(source: Source) -> tuple[str, str | None]:
    found = _NAME.fullmatch(source.path.name)
    return (found[1], found[2]) if found else (source.path.stem, None)


def short_names(tasks: Sequence[str]) -> list[str]:
    """Without the benchmark's name, as the harness prints `mmlu_anatomy` under `mmlu`."""
    words = [task.split("_") for task in tasks]
    while all(name[1:] and name[0] == words[0][0] for name in words):
        words = [name[1:] for name in words]
    return ["_".join(name) for name in words]


@dataclass(frozen=True)
class RunLog:
    source: Source
    tree: Mapping[str, Any]

    def section(self, name: str) -> Mapping[str, Any]:
        found = self.tree.get(name)
        return found if isinstance(found, dict) else {}

    def sizes(self, task: str) -> tuple[int, int] | None:
        """How many documents were scored, and how many the task has."""
        match self.section("n-samples").get(task):
            case {"effective": int(scored), "original": int(whole)}:
                return min(scored, whole), whole
        return None

    def groups(self) -> dict[str, frozenset[str]]:
        """Each group's tasks, through any groups inside it. The smallest comes first."""
        listed = self.section("group_subtasks").items()
        parts = {name: list(map(str, of)) for name, of in listed if isinstance(of, list) and of}

        def tasks(group: str) -> frozenset[str]:
            seen, waiting = set(), [group]
            while waiting:
                if (name := waiting.pop()) not in seen:
                    seen.add(name)
                    waiting += parts.get(name, ())
            return frozenset(seen - parts.keys())

        return dict(sorted(((name, tasks(name)) for name in parts), key=lambda pair: len(pair[1])))

    def scored_groups(self) -> dict[str, frozenset[str]]:
        """Those that have a score of their own, and are no mere list of tasks."""
        results = self.section("results")
        return {
            name: tasks
            for name, tasks in self.groups().items()
            if isinstance(results.get(name), dict) and any("," in key for key in results[name])
        }


def run_log(samples: Source) -> RunLog | None:
    """The results file of the same run."""
    _, date = task_and_date(samples)
    source = samples.parent.child(f"results_{date}.json" if date else "results.json")
    with suppress(AuditError):
        if source.is_file() and isinstance(tree := read_json(source), dict):
            return RunLog(source, tree)
    return None
