"""What a report says once for all its later numbers: which variant, and which split."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from metricaudit.claims.context.qualifiers import named_in
from metricaudit.claims.context.scope import Scope
from metricaudit.claims.lexing.sentences import Sentence
from metricaudit.claims.statements import Claim, Definition, Position
from metricaudit.core.reading import AVERAGES, Reading
from metricaudit.metrics.registry import metric_of


class Conventions:
    """Each is only one possible reading, since a later number may depart from it in silence."""

    def __init__(self) -> None:
        self._variants: dict[str, set[str]] = {}
        self._splits: list[str] = []

    @property
    def scopes(self) -> list[Scope]:
        scope = Scope({"split": list(self._splits)})
        scope.variants += [
            (name, min(variants)) for name, variants in self._variants.items() if len(variants) == 1
        ]
        scope.soften()
        return [scope]

    def see(self, claims: Sequence[Claim]) -> None:
        """Once a report turns to the test set, an earlier word on the split no longer holds."""
        results = (claim for claim in claims if claim.kind == "metric" and not claim.alternatives)
        if any(claim.reading.split == "test" for claim in results):
            self._splits = []

    def hear(self, sentence: Sentence, definitions: list[Definition]) -> None:
        """Take in a sentence of prose that gives no result."""
        for definition in definitions:
            reading = definition.reading
            is_averaged = metric_of(reading).has_variants
            if definition.is_sure and is_averaged and reading.variant in AVERAGES:
                self._variants.setdefault(reading.metric, set()).add(reading.variant)
        is_statement = sentence.tokens[-1].key == "."  # and no item of a list of settings
        if is_statement and sentence.has("throughout") and sentence.has("scoring", "states"):
            splits = named_in(sentence.tokens).parts.get("split", [])
            if splits:
                is_general = len(splits) == 1 and splits != ["train"] and not sentence.has("tuning")
                self._splits = splits if is_general else []


def definitions_in(sentences: Sequence[Sentence], position: Position) -> Iterator[Definition]:
    for sentence in sentences:
        if sentence.has("metric"):
            yield from _definitions(sentence, position)


def _definitions(sentence: Sentence, position: Position) -> Iterator[Definition]:
    metrics = sentence.of_kind("metric")
    scope = named_in(sentence.tokens)
    has_values = sentence.has("figure")
    mentions = Counter(token.value.metric for token in metrics)
    weak = [] if has_values else [token.value for token in sentence.of_kind("variant")]
    labels = [] if has_values or "label" in scope.soft else scope.parts.get("label", [])
    for token in metrics:
        reading: Reading = token.value
        variants = [
            variant for metric, variant in scope.variants if metric in (None, reading.metric)
        ]
        variants += token.tags.intersection(AVERAGES)
        is_once = mentions[reading.metric] == 1
        for variant in dict.fromkeys(variants or weak or (["binary"] if labels else [])):
            yield Definition(reading.but(variant=variant), position, bool(variants) and is_once)
        ious = scope.parts.get("iou", []) if reading.metric == "map" else []
        if iou := reading.param("iou") or next(iter(ious), None):
            yield Definition(reading.with_params(iou=iou), position)


def class_means(
    sentence: Sentence, before: Sentence | None, position: Position
) -> list[Definition]:
    """`we compute these for each class and take the mean` defines macro averages."""
    if sentence.has("variant"):
        return []
    metrics = sentence.of_kind("metric") or (before.of_kind("metric") if before else [])
    return [Definition(token.value.but(variant="macro"), position, True) for token in metrics]
