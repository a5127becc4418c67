"""What the manifest contributes to this stage: its own claims, and the names to look for."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from metricaudit.claims.lexing.lexicon import Lexicon, Names
from metricaudit.claims.statements import Claim
from metricaudit.core.reading import MEAN_SCORE, Reading
from metricaudit.core.resources import vocabulary
from metricaudit.manifest.model import Evaluation, Manifest
from metricaudit.manifest.score_names import label_spellings, score_reading, sole_metric
from metricaudit.metrics.registry import METRICS
from metricaudit.tasks import task_of

# An evaluation, with the models, classes and slice values that its predictions hold.
Named = tuple[Evaluation, Sequence[str], Sequence[str], Mapping[str, Sequence[str]]]


def declared_claims(evaluation: Evaluation) -> list[Claim]:
    group, cues = evaluation.name or "manifest", frozenset({"tight"})
    return [
        Claim("metric", claim.number, claim.reading, claim.location, group=group, cues=cues)
        for claim in evaluation.claims
    ]


def lexicon_of(manifest: Manifest | None, named: Sequence[Named]) -> Lexicon:
    evaluations = [evaluation for evaluation, *_ in named]
    tasks = {evaluation.task for evaluation in evaluations}
    return Lexicon(
        manifest.metric_aliases if manifest else {},
        _model_names(named),
        _class_names(named),
        _slice_names(named),
        {evaluation.name: evaluation.aliases for evaluation in evaluations if evaluation.name},
        {
            evaluation.name: reading
            for evaluation in evaluations
            for reading in _primary(evaluation)
        },
        any(task_of(evaluation).has_boxes for evaluation in evaluations if evaluation.task),
        [column for *_, slices in named for column in slices],
        {name: score_reading(name) for one in evaluations for name in _score_names(one)},
        tasks.pop() if len(tasks) == 1 else None,
    )


def _score_names(evaluation: Evaluation) -> list[str]:
    is_undeclared = evaluation.task and task_of(evaluation).has_stored_scores
    return evaluation.score_names or (vocabulary("scores")["usual"] if is_undeclared else [])


def _primary(evaluation: Evaluation) -> list[Reading]:
    """What a number is that stands under the data set's name alone."""
    if evaluation.primary:
        reading = evaluation.primary.reading
        return [reading] if reading.metric in METRICS else []
    is_undeclared = _score_names(evaluation) and not evaluation.score_names
    return [Reading(MEAN_SCORE)] if is_undeclared else sole_metric(evaluation.score_names)


def _model_names(named: Sequence[Named]) -> Names:
    names: dict[str, list[str]] = {}
    for evaluation, models, *_ in named:
        names |= {model: names.get(model, []) for model in models}
        for entry in evaluation.entries:
            if entry.model or (entry.aliases and len(models) == 1):
                names.setdefault(entry.model or models[0], []).extend(entry.aliases)
        if evaluation.baseline and evaluation.baseline.published:
            names.setdefault(evaluation.baseline.name, [])
    return names


def _class_names(named: Sequence[Named]) -> Names:
    """Two evaluations may use one label for different classes, so there each name stands alone."""
    names: dict[str, list[str]] = {}
    for evaluation, _, labels, _ in named:
        for label in labels:
            if evaluation.task and task_of(evaluation).has_stored_scores:
                names[label] = [*label_spellings(label), *evaluation.classes.get(label, ())]
                continue
            spellings = [label, *evaluation.classes.get(label, ())]
            names |= {name: [name] for name in spellings} if named[1:] else {label: spellings}
    return names


def _slice_names(named: Sequence[Named]) -> Names:
    names = {}
    for *_, slices in named:
        for column, values in slices.items():
            for value in values:
                is_shared = sum(value in others for others in slices.values()) > 1
                name = f"{column}={value}" if is_shared or not value[0].isalpha() else value
                names[name] = [f"{column}{sign}{value}" for sign in (" ", "=", ": ")]
                names[name].append(f"{value} {column}")
                if not is_shared and value.lower() not in vocabulary("qualifiers")["yes_or_no"]:
                    names[name].append(value)
    return names
