"""What each logged number is, as far as its keys and its file's name say."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from statistics import fmean, median_low
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from metricaudit.claims.context.qualifiers import named_in
from metricaudit.claims.context.scope import resolve
from metricaudit.claims.lexing.tokens import Token, has
from metricaudit.core.grouping import grouped
from metricaudit.core.reading import Reading
from metricaudit.evidence.logs.model import Entry, Log
from metricaudit.evidence.logs.words import any_mentions
from metricaudit.manifest.model import LogEntry
from metricaudit.verify.logs.names import Name, lexed, name_of

_SAMPLE = 50
_FOLDERS = 3  # those nearest a log may name its run


class Meaning(NamedTuple):
    kind: str  # metric, spread or count; or `aside`, for a neighbour such as `f1_threshold`
    reading: Reading  # its metric is empty where the keys name none that we know
    names: tuple[Name, ...]


@dataclass(frozen=True, eq=False)
class Series:
    """The numbers that one log holds under the same keys: one, or one for each epoch."""

    log: Log
    entries: Sequence[Entry]
    kind: str
    reading: Reading
    names: tuple[Name, ...]  # of what it is about, such as a model or a class
    run_names: tuple[Name, ...]  # from its file, its folders and the manifest
    evaluation: str | None
    decimals: int  # that the log keeps. Beside 0.9553, a logged 0.96 is 0.9600.

    @cached_property
    def is_history(self) -> bool:
        first = self.entries[0]
        return len(self.entries) > 1 and (first.epoch is not None or first.step is not None)

    @cached_property
    def folders(self) -> frozenset[Path]:
        """A report in one of these is likelier to be about it."""
        return _folders_above(self.log.source.path)

    @cached_property
    def values(self) -> NDArray[np.float64]:
        return np.array([entry.value for entry in self.entries])

    @cached_property
    def by_time(self) -> dict[tuple[float | None, int | None], list[Entry]]:
        return grouped(self.entries, lambda entry: (entry.epoch, entry.step))

    @cached_property
    def pieces(self) -> frozenset[str]:
        return frozenset(piece for name in (*self.names, *self.run_names) for piece in name)

    @cached_property
    def own_name(self) -> Name:
        """What its innermost key says, beside `best` and the like."""
        return name_of(
            token for token in lexed(self.entries[0].names[-1]) if not token.is_("best", "mean")
        )

    @cached_property
    def is_per_class(self) -> bool:
        names = (self.log.source.path.stem, *self.entries[0].names)
        return not self.reading.variant and any_mentions(names, "per_class")

    def is_sibling(self, other: Series) -> bool:
        """Whether the two fill the same place, in two rows or in two runs."""
        keys, others = self.entries[0].names, other.entries[0].names
        if len(keys) != len(others):
            return False
        differences = sum(key != another for key, another in zip(keys, others, strict=True))
        return differences <= (self.log is other.log)


def series_of(log: Log, declared: LogEntry, path: Sequence[str]) -> list[Series]:
    """`path` holds the parts of the log's path below the manifest's folder."""
    *folders, file = path
    stem = file.rpartition(".")[0] or file
    titles = [
        *folders[-_FOLDERS:],
        stem,
        *log.names,
        declared.model or "",
        declared.evaluation or "",
    ]
    run_names = tuple(filter(None, (name_of(lexed(title)) for title in titles)))
    found, kept = [], _decimals_kept(log)
    for (keys, split), entries in grouped(log.entries, lambda e: (e.names, e.split)).items():
        kind, reading, names = _meaning(keys)
        if not reading.metric:  # as in `accuracy.json`
            reading = reading.over(_meaning((stem,)).reading.but(split=None))
        split = split or reading.split or _held_out_split(stem)
        reading = reading.but(split=split if split == "train" else declared.split or split)
        if kind != "aside":
            decimals = max(kept.get(keys[:-1], 0), *map(_decimals, entries[:_SAMPLE]))
            found.append(
                Series(log, entries, kind, reading, names, run_names, declared.evaluation, decimals)
            )
    found = _with_training_histories(found)
    return [*found, *_fold_means(found)]


@lru_cache(maxsize=2**10)
def _folders_above(path: Path) -> frozenset[Path]:
    return frozenset(path.parents)


def _decimals_kept(log: Log) -> dict[tuple[str, ...], int]:
    """By most of the fractions under each parent key."""
    fractions = (entry for entry in log.entries if entry.value % 1)
    return {
        parent: median_low(map(_decimals, entries[:_SAMPLE]))
        for parent, entries in grouped(fractions, lambda entry: entry.names[:-1]).items()
    }


def _decimals(entry: Entry) -> int:
    return len(entry.text.partition(".")[2])


@lru_cache(maxsize=2**16)
def _meaning(keys: tuple[str, ...]) -> Meaning:
    """The innermost key that names a metric decides."""
    layers = [lexed(key) for key in reversed(keys)]
    tokens = [token for layer in layers for token in layer]
    names = tuple(filter(None, map(name_of, reversed(layers))))
    metric = next((token for token in tokens if token.kind == "metric"), None)
    scopes = [named_in(layer, is_label=True) for layer in layers]
    for scope, layer in zip(scopes[1:], layers[1:], strict=True):
        if any(token.key == "training" for token in layer):
            scope.parts.pop("split", None)  # it is said of the process, not of the data
    reading = resolve(metric.value if metric else Reading(), scopes).readings[0]
    reading = reading.but(model=None, label=None, threshold=None)
    own = layers[0] if layers else []
    count = next((token for token in own if token.kind == "count"), None)
    if count and metric not in own:
        return Meaning("count", reading.but(metric=count.value), names)
    if has(own, "deviation", "standard_error"):
        return Meaning("spread", reading, names)
    is_aside = has(tokens, "interval", "target") and not has(own, "metric")
    is_aside = is_aside or has(own, "interval") or bool(metric and own and _ends_otherwise(own))
    return Meaning("aside" if is_aside else "metric", reading, names)


def _ends_otherwise(own: Sequence[Token]) -> bool:
    """As `f1_threshold`, `best_loss_epoch` and `accuracy.n_samples` do."""
    last = own[-1]
    is_name = not has(own, "metric") and any(token.is_unknown for token in own)
    if is_name or last.is_("overall") or last.names_setting("label", "fold", "run"):
        return False
    return last.is_("setting", "quantity", "example", "change")


def _held_out_split(stem: str) -> str | None:
    """`train` in a file's name is mostly that of the script that wrote it."""
    splits = {token.value for token in lexed(stem) if token.kind == "split"}
    return splits.pop() if len(splits) == 1 and splits != {"train"} else None


def _with_training_histories(found: list[Series]) -> list[Series]:
    """Beside `val_accuracy`, a history of plain `accuracy` is the training set's."""
    validated = {
        (series.reading.but(split=None), series.names)
        for series in found
        if series.reading.split == "validation"
    }
    return [
        replace(series, reading=series.reading.but(split="train"))
        if series.is_history and (series.reading, series.names) in validated
        else series
        for series in found
    ]


def _fold_means(found: Sequence[Series]) -> Iterator[Series]:
    repeats = [
        series
        for series in found
        if series.kind == "metric" and len(series.entries) == 1 and _repeat(series.reading)
    ]

    def without_repeat(series: Series) -> tuple[Reading, tuple[Name, ...]]:
        own = (str(_repeat(series.reading)),)
        names = tuple(name for name in series.names if name != own)
        return series.reading.but(fold=None).with_params(run=None), names

    for (reading, names), alike in grouped(repeats, without_repeat).items():
        if len(alike) > 1:
            first, last = alike[0].entries[0], alike[-1].entries[0]
            mean = fmean(series.entries[0].value for series in alike)
            key = f"the mean of {first.key} to {last.key}"
            entry = first._replace(key=key, names=(*first.names, ""), text=repr(mean), value=mean)
            yield replace(alike[0], entries=[entry], reading=reading, names=names)


def _repeat(reading: Reading) -> object:
    return reading.fold or reading.param("run")
