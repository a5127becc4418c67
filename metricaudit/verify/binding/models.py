"""The declared models that a name in a report may stand for."""

from __future__ import annotations

from metricaudit.claims import doubts
from metricaudit.claims.context.scope import BASELINE, OURS, RIVAL
from metricaudit.claims.doubts import SURE, Doubt
from metricaudit.claims.lexing.lexicon import bare_model_key, family_of
from metricaudit.evidence.interface import Evidence
from metricaudit.manifest.model import TRIVIAL_BASELINES
from metricaudit.metrics.baselines import ALWAYS_POSITIVE
from metricaudit.verify.binding.overview import Overview


def models_named(
    name: str | None, evidence: Evidence, report: Overview | None = None
) -> list[tuple[str, Doubt]]:
    """The likeliest comes first. A name that no predictions have is given back as it is."""
    baseline = evidence.evaluation.baseline
    if name in evidence.models:
        return [(str(name), SURE)]
    if name is None or name == OURS:
        rival = baseline.name if baseline and name else None
        authors = [model for model in evidence.models if model != rival]
        return [(model, SURE) for model in authors or evidence.models or [""]]
    if name == RIVAL:
        rivals = evidence.models[1:] or ([baseline.name] if baseline else [])
        found = [(model, doubts.STARTING_VALUE) for model in (*rivals, *evidence.models[:1])]
        return found if rivals else [("the model that it is compared with", SURE)]
    if name == BASELINE and baseline is None:
        models = [*evidence.models[1:], evidence.trivial_baseline]
        models = [model for model in evidence.models if BASELINE in model.lower()] or models
        return [(model, doubts.UNDECLARED_MODEL.about(name)) for model in models]
    if name == BASELINE and baseline:
        name = baseline.name
    if name == "majority":
        others = [(ALWAYS_POSITIVE, SURE)] if evidence.traits.has_positive_class else []
        return [(name, SURE), *others]
    if name in TRIVIAL_BASELINES:
        return [(name, SURE)]
    return _undeclared(name, evidence, report or Overview())


def _undeclared(name: str, evidence: Evidence, report: Overview) -> list[tuple[str, Doubt]]:
    key = bare_model_key(name)
    if same := [model for model in evidence.models if bare_model_key(model) == key]:
        return [(same[0], SURE)]
    # A declared model that the report never names must go by another name there.
    unnamed = [model for model in evidence.models if model not in report.versions]
    family = family_of(name)
    alike = [model for model in evidence.models if _overlap(key, bare_model_key(model))]
    alike += [model for model in unnamed if family is None or family_of(model) in (None, family)]
    is_only_one = len(evidence.models) == 1 and list(report.versions) == [name] and unnamed
    doubt = SURE if is_only_one and family else doubts.UNDECLARED_MODEL.about(name)
    return [(model, doubt) for model in dict.fromkeys(alike)] or [(name, SURE)]


def _overlap(key: str, other: str) -> bool:
    return bool(key and other) and (key in other or other in key)
