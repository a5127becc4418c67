"""The runs in a folder such as `mlruns` or `wandb`."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from metricaudit.core.file_names import natural_order
from metricaudit.core.source import Source
from metricaudit.evidence.logs.programs.wandb import SUMMARY

_STORES = ("mlruns", "wandb")
_RUN_PARTS = ("metrics", "params", "tags")
# Copies of other runs' values, and what a run saved.
_SKIPPED = (
    "latest-run",
    "models",
    "artifacts",
    "media",
    "code",
    "traces",
    "datasets",
    "inputs",
    "outputs",
)


def is_run_store(folder_name: str) -> bool:
    return folder_name in _STORES


def runs_in(folder: Source) -> dict[Source, list[Source]]:
    """Each W&B summary, and each MLflow run's folder, with the files that it is read from."""
    paths = sorted(_paths(folder), key=lambda path: natural_order(path.as_posix()))
    described = {path.parent for path in paths if path.name == "meta.yaml"}
    runs: dict[Path, list[Path]] = {}
    for path in paths:
        if path.name == SUMMARY:
            runs[path] = [path]
        elif part := next(
            (p for p in path.parents if p.name in _RUN_PARTS and p.parent in described), None
        ):
            runs.setdefault(part.parent, [part.parent / "meta.yaml"]).append(path)
    return {
        replace(folder, path=run): [replace(folder, path=path) for path in files]
        for run, files in runs.items()
    }


def _paths(folder: Source) -> Iterator[Path]:
    if folder.snapshot is not None:
        for path in folder.snapshot:
            if folder.path in path.parents and _is_wanted(path.relative_to(folder.path).parts):
                yield path
        return
    for parent, folders, files in os.walk(folder.path):
        above = Path(parent).relative_to(folder.path).parts
        folders[:] = [name for name in folders if _is_wanted((*above, name))]
        yield from (Path(parent, name) for name in files if _is_wanted((*above, name)))


def _is_wanted(parts: Sequence[str]) -> bool:
    """A metric may have any name, so only what stands above `metrics` is judged by its name."""
    above = takewhile(lambda name: name not in _RUN_PARTS, parts)
    return not any(name.startswith(".") for name in parts) and not any(
        name in _SKIPPED for name in above
    )
