"""The declared models that a name in a report may stand for."""

from __future__ import annotations

from functools import cache

from metricaudit.claims import doubts
from metricaudit.claims.context.scope import BASELINE, OURS, RIVAL
from metricaudit.claims.doubts import SURE, Doubt
from metricaudit.claims.lexing.lexicon import bare_model_key, phrase_key
from metricaudit.core.resources import vocabulary
from metricaudit.manifest.model import TRIVIAL_BASELINES
from metricaudit.metrics.baselines import ALWAYS_POSITIVE
from metricaudit.metrics.results import Results
from metricaudit.verify.binding.overview import Overview


def models_named(
    name: str | None, results: Results, report: Overview | None = None
) -> list[tuple[str, Doubt]]:
    """The likeliest comes first. A name that no predictions have is given back as it is."""
    baseline = results.evaluation.baseline
    if name in results.models:
        return [(str(name), SURE)]
    if name is None or name == OURS:
        rival = baseline.name if baseline and name else None
        authors = [model for model in results.models if model != rival]
        return [(model, SURE) for model in authors or results.models or [""]]
    if name == RIVAL:
        rivals = results.models[1:] or ([baseline.name] if baseline else [])
        found = [(model, doubts.STARTING_VALUE) for model in (*rivals, *results.models[:1])]
        return found if rivals else [("the model that it is compared with", SURE)]
    if name == BASELINE and baseline is None:
        models = [*results.models[1:], results.trivial_baseline]
        models = [model for model in results.models if BASELINE in model.lower()] or models
        return [(model, doubts.UNDECLARED_MODEL.about(name)) for model in models]
    if name == BASELINE and baseline:
        name = baseline.name
    if name == "majority":
        others = [(ALWAYS_POSITIVE, SURE)] if results.task == "binary" else []
        return [(name, SURE), *others]
    if name in TRIVIAL_BASELINES:
        is_known = results.training_values is not None
        unknown = doubts.OTHER_DEFINITION.about(f"the training {name} is not known")
        return [(name, SURE if is_known else unknown)]
    return _undeclared(name, results, report or Overview())


def family_of(name: str) -> str | None:
    """The kind of model that a name holds, such as a random forest."""
    key = phrase_key(name)
    return next((family for known, family in _families() if known in key), None)


def _undeclared(name: str, results: Results, report: Overview) -> list[tuple[str, Doubt]]:
    key = bare_model_key(name)
    if same := [model for model in results.models if bare_model_key(model) == key]:
        return [(same[0], SURE)]
    # A declared model that the report never names must go by another name there.
    unnamed = [model for model in results.models if model not in report.versions]
    family = family_of(name)
    alike = [model for model in results.models if _overlap(key, bare_model_key(model))]
    alike += [model for model in unnamed if family is None or family_of(model) in (None, family)]
    is_only_one = len(results.models) == 1 and list(report.versions) == [name] and unnamed
    doubt = SURE if is_only_one and family else doubts.UNDECLARED_MODEL.about(name)
    return [(model, doubt) for model in dict.fromkeys(alike)] or [(name, SURE)]


def _overlap(key: str, other: str) -> bool:
    return bool(key and other) and (key in other or other in key)


@cache
def _families() -> list[tuple[str, str]]:
    """Each known name with its family, the longest first."""
    kinds = vocabulary("models")
    families = [*kinds["families"], *([name] for name in kinds["others"])]
    names = [(phrase_key(name), family[0]) for family in families for name in family if name[2:]]
    return sorted(names, key=lambda pair: -len(pair[0]))
