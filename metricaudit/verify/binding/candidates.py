"""The readings that a claim's words leave open, as readings of predictions that we hold."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from metricaudit.claims.context.scope import BASELINE, HELD_OUT, OURS
from metricaudit.claims.lexing.lexicon import bare_model_key, phrase_key
from metricaudit.claims.statements import Claim, Doubt, Grade, gravest
from metricaudit.core.printed import Printed
from metricaudit.core.reading import Reading
from metricaudit.core.resources import vocabulary
from metricaudit.manifest.model import TRIVIAL_BASELINES
from metricaudit.metrics.baselines import ALWAYS_POSITIVE
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.results import Results
from metricaudit.verify.binding.variants import SURE, shapes


@dataclass(frozen=True)
class Candidate:
    results: Results
    reading: Reading
    doubt: Doubt = SURE
    is_extra: bool = False  # a match may use it, and its absence casts no doubt
    is_unnamed: bool = False  # a model, run or fold that the words neither name nor default to


def candidates(claim: Claim, evaluations: Sequence[Results]) -> list[Candidate]:
    found = bind(claim.readings, claim.cues, evaluations)
    # A claim in the manifest has no words that we could have missed.
    return [own for own in found if claim.spot or not own.is_unnamed]


def bind(
    readings: Sequence[Reading], cues: frozenset[str], evaluations: Sequence[Results]
) -> list[Candidate]:
    found: dict[Reading, Candidate] = {}
    for stated in readings:
        for results in _evaluations(stated, evaluations):
            for candidate in _bound(stated, cues, results):
                found.setdefault(candidate.reading, candidate)
    # A reading that the task cannot have is no reason to doubt one that it can.
    fitting = [own for own in found.values() if _is_of_task(own.reading, own.results)]
    return fitting or list(found.values())


def displayed(stated: Reading, results: Results | None) -> Reading:
    """A reading that could not be bound, with the defaults that are still true of it."""
    headline = results.headline if results else Reading(split="test")
    metric = METRICS.get(stated.metric)
    variant = "binary" if stated.label is not None else stated.variant
    return stated.but(
        model=headline.model if stated.model in (None, OURS) else stated.model,
        split="test" if stated.split == HELD_OUT else stated.split or headline.split,
        variant=variant if metric and metric.has_variants else None,
    )


def models_named(name: str | None, results: Results) -> list[tuple[str, Doubt]]:
    baseline = results.evaluation.baseline
    if name in results.models:
        return [(str(name), SURE)]
    if name is None or name == OURS:
        rival = baseline.name if baseline and name else None
        own = [model for model in results.models if model != rival]
        return [(model, SURE) for model in own or results.models or [""]]
    if name == BASELINE:
        if baseline is None:
            doubt = Doubt(Grade.OPEN, "no baseline with predictions is declared")
            return [(model, doubt) for model in (results.trivial_baseline, *results.models[1:])]
        name = baseline.name
    if name == "majority":
        return [(name, SURE), *[(ALWAYS_POSITIVE, SURE)] * (results.task == "binary")]
    if name in TRIVIAL_BASELINES:
        doubt = Doubt(Grade.OPEN, f"the training {name} is not known")
        return [(name, doubt if results.training_values is None else SURE)]
    key = bare_model_key(name)
    if same := [model for model in results.models if bare_model_key(model) == key]:
        return [(same[0], SURE)]
    doubt = Doubt(Grade.UNSURE, f"`{name}` is not a declared model")
    alike = [(model, doubt) for model in results.models if _may_be(key, model, results)]
    return alike or [(name, SURE)]


def _evaluations(stated: Reading, evaluations: Sequence[Results]) -> Sequence[Results]:
    named = [own for own in evaluations if stated.evaluation in (None, own.evaluation.name)]
    fitting = [own for own in named if _is_of_task(stated, own)]
    modelled = [own for own in fitting if stated.model in own.models]
    return modelled or fitting or named[:1]


def _is_of_task(reading: Reading, results: Results) -> bool:
    return reading.metric not in METRICS or results.traits.has_metric(reading.metric)


def _bound(stated: Reading, cues: frozenset[str], results: Results) -> Iterator[Candidate]:
    if stated.metric == "pr_auc" and results.task == "detection":
        stated = stated.but(metric="map")
    models = models_named(stated.model, results)
    forms = shapes(stated.with_params(iou_type=None), cues, results)
    options = product(models, _splits(stated.split, results), forms)
    for (model, by_model), (split, by_split), (shape, by_shape) in options:
        reading = shape.but(model=model, split=split, evaluation=results.evaluation.name)
        doubt = gravest(_set_up_doubt(stated, model, cues, results), by_model, by_split, by_shape)
        is_unnamed = stated.model in (None, OURS) and model != models[0][0]
        is_other_area = "bare" in cues and shape.metric != stated.metric
        is_extra = is_unnamed or is_other_area or model == ALWAYS_POSITIVE
        yield Candidate(results, results.complete(reading), doubt, is_extra, is_unnamed)
        for near in _near_readings(reading, results):
            yield Candidate(results, results.complete(near), doubt, True, is_unnamed)


def _set_up_doubt(stated: Reading, model: str, cues: frozenset[str], results: Results) -> Doubt:
    """Whether the number comes from another set-up than the one that we hold."""
    baseline, declared = results.evaluation.baseline, results.evaluation.iou_type
    if (iou_type := stated.param("iou_type")) not in (None, declared):
        reason = f"it is a `{iou_type}` result, and the manifest declares `{declared}`"
        return Doubt(Grade.FOREIGN, reason)
    if stated.metric == "error_rate" and stated.param("k"):
        return Doubt(Grade.FOREIGN, "a top-k error is not recomputed")
    is_headline = stated.model == results.headline.model
    if "baseline" in cues and is_headline and (not baseline or baseline.name != model):
        return Doubt(Grade.OPEN, f"it may be a baseline version of {model}")
    if model == "majority" and stated.metric in ("log_loss", "brier", "ece"):
        return Doubt(Grade.OPEN, "the probabilities that the baseline gives are not known")
    return SURE


def _may_be(key: str, model: str, results: Results) -> bool:
    """An undeclared name may extend a declared one, or be that of a headline called `model`."""
    own = bare_model_key(model)
    if own and (own in key or key in own):
        return True
    kinds = vocabulary("models")
    names = (name for family in (*kinds["families"], kinds["others"]) for name in family)
    is_described = any(phrase_key(name) in own for name in names if len(name) > 2)
    return model == results.headline.model and not is_described


def _splits(split: str | None, results: Results) -> list[tuple[str, Doubt]]:
    held, headline = results.splits(), str(results.headline.split)
    if split is None or (split == HELD_OUT and "test" not in held and headline != "train"):
        return [(headline, SURE)]
    if split == HELD_OUT:
        return [("test", SURE), *[("validation", SURE)] * ("validation" in held)]
    if split in (*held, "train"):
        return [(split, SURE)]
    if split == "cv" and any(own.fold is not None for own in results.sets if own.split == headline):
        return [(headline, SURE)]
    # Out-of-fold rows and a benchmark's validation set go by several names.
    if headline == "cv" or results.evaluation.split.method == "official":
        return [(headline, Doubt(Grade.OPEN, f"there are no {split} predictions"))]
    return [(split, SURE)]


def _near_readings(reading: Reading, results: Results) -> Iterator[Reading]:
    """What the same words may also mean: a rounded threshold, or folds counted from 1."""
    declared, cut = results.threshold(reading), reading.threshold
    if cut is not None:
        printed = Printed.parse(f"{cut:.2f}" if round(cut, 2) == cut else repr(cut))
        if declared is None or (printed and printed.rounds_from(declared)):
            yield reading.but(threshold=None)
    elif results.task in ("binary", "multilabel") and all(
        data.prediction is None and data.threshold is None for data in results.sets
    ):
        yield reading.but(threshold=0.5)
    starts_at_0 = any(data.fold is not None and "0" in data.fold.names for data in results.sets)
    if starts_at_0 and reading.fold is not None and reading.fold.isdecimal():
        yield reading.but(fold=str(int(reading.fold) - 1))
