"""What the manifest contributes to this stage: its own claims, and the names to look for."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from metricaudit.claims.lexing.lexicon import Lexicon, MetricTraits
from metricaudit.claims.statements import Claim
from metricaudit.manifest.model import Evaluation, Manifest

# An evaluation, with the models, classes and slice values that its predictions hold.
Named = tuple[Evaluation, Sequence[str], Sequence[str], Mapping[str, Sequence[str]]]


def declared_claims(evaluation: Evaluation) -> list[Claim]:
    return [
        Claim(
            "metric",
            own.number,
            own.reading,
            own.location,
            group=evaluation.name or "manifest",
            cues=frozenset({"tight"}),
        )
        for own in evaluation.claims
    ]


def lexicon_of(
    metrics: Mapping[str, MetricTraits], manifest: Manifest | None, named: Sequence[Named]
) -> Lexicon:
    models: dict[str, list[str]] = {}
    classes: dict[str, list[str]] = {}
    slices: dict[str, list[str]] = {}
    for evaluation, own_models, labels, own_slices in named:
        models |= {model: models.get(model, []) for model in own_models}
        for entry in evaluation.entries:
            if entry.model or (entry.aliases and len(own_models) == 1):
                models.setdefault(entry.model or own_models[0], []).extend(entry.aliases)
        if evaluation.baseline and evaluation.baseline.published:
            models.setdefault(evaluation.baseline.name, [])
        for label in labels:
            # Two evaluations may use one label for different classes, so each name stands for
            # itself.
            spellings = [label, *evaluation.classes.get(label, ())]
            classes |= {name: [name] for name in spellings} if named[1:] else {label: spellings}
        for column, values in own_slices.items():
            for value in values:
                is_shared = sum(value in others for others in own_slices.values()) > 1
                spellings = [
                    f"{column} {value}",
                    f"{column}={value}",
                    f"{column}: {value}",
                    f"{value} {column}",
                ]
                name = f"{column}={value}" if is_shared or not value[0].isalpha() else value
                slices[name] = spellings + [value] * (
                    not is_shared and value.lower() not in ("true", "false", "yes", "no")
                )
    evaluations = [evaluation for evaluation, *_ in named]
    return Lexicon(
        metrics,
        manifest.metric_aliases if manifest else {},
        models,
        classes,
        slices,
        {own.name: own.aliases for own in evaluations if own.name},
        {
            own.name: own.primary.reading
            for own in evaluations
            if own.primary and own.primary.reading.metric in metrics
        },
        any(own.task == "detection" for own in evaluations),
        [column for *_, own_slices in named for column in own_slices],
    )
