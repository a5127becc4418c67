"""A verdict's reading in words."""

from __future__ import annotations

from metricaudit.core.reading import Reading
from metricaudit.evidence.interface import Evidence
from metricaudit.metrics.registry import METRICS, title
from metricaudit.verify.verdicts import Verdict

_COUNTED = {
    "tp": "true positives",
    "fp": "false positives",
    "fn": "false negatives",
    "tn": "true negatives",
    "correct": "right answers",
    "errors": "wrong answers",
}


def describe(verdict: Verdict) -> str:
    """Such as `macro-F1 of SVM on the validation split`. What is the default goes unsaid."""
    claim, reading, evidence = verdict.claim, verdict.reading, verdict.evidence
    if claim.kind == "count":
        is_of_model = reading.metric in (*_COUNTED, "confusion")
        subject = _subject(reading if is_of_model else reading.but(model=None), evidence)
        return _count(reading, evidence) + subject
    kind, name = (claim.of or claim).kind, _metric(verdict)
    if kind in ("difference", "p_value"):
        name = f"the {'difference in' if kind == 'difference' else 'p-value for'} {name}"
        if reading.model and verdict.against:
            name += f" between {reading.model} and {verdict.against}"
        reading = reading.but(model=None)
    end = "lower" if "low" in claim.cues else "upper"
    part = {"spread": "the spread of ", "interval": f"the {end} end of the interval of "}
    return part.get(claim.kind, "") + name + _subject(reading, evidence)


def describe_reading(reading: Reading, evidence: Evidence) -> str:
    if reading.metric not in METRICS:
        return _count(reading, evidence) + _subject(reading, evidence)
    return f"the {evidence.title(reading)}{_subject(reading, evidence)}"


def _metric(verdict: Verdict) -> str:
    reading, evidence = verdict.reading, verdict.evidence
    if reading.metric == "other" and verdict.claim.name:
        return verdict.claim.name.words
    if evidence is None:
        return title(reading) or "the result"
    # Precision or recall is of the positive class unless it says otherwise. F1 is not.
    is_default = reading.label == evidence.positive and not verdict.claim.reading.label
    if is_default and reading.metric != "f1":
        reading = reading.but(label=None)
    return evidence.title(reading) or "the result"


def _count(reading: Reading, evidence: Evidence | None) -> str:
    def name(label: object) -> str:
        text = str(label)
        if text.startswith("#"):
            return f"class no. {int(text[1:]) + 1}"
        text = evidence.class_name(text) if evidence else text
        return f"class {text}" if text.lstrip("-").isdigit() else text

    if reading.metric == "confusion":
        return (
            f"the count of {name(reading.param('true'))} predicted as "
            f"{name(reading.param('predicted'))}"
        )
    if reading.metric in _COUNTED:
        return f"the number of {_COUNTED[reading.metric]}" + (
            f" for {name(reading.label)}" if reading.label else ""
        )
    if reading.label is None or reading.metric == "examples":
        return "the number of examples"
    return f"the {'share' if reading.metric == 'share' else 'support'} of {name(reading.label)}"


def _subject(reading: Reading, evidence: Evidence | None) -> str:
    headline = evidence.headline if evidence else Reading(split="test")
    is_only_model = evidence is not None and evidence.models == [reading.model]
    usual_cut = evidence and (evidence.threshold(reading) or evidence.threshold(headline))
    parts = [
        reading.model and not is_only_model and f"of {reading.model}",
        reading.evaluation and f"on {reading.evaluation}",
        reading.split not in (None, headline.split) and f"on the {reading.split} split",
        reading.slice and f"for {reading.slice}",
        reading.fold and f"in fold {reading.fold}",
        reading.param("run") and f"in run {reading.param('run')}",
        reading.threshold not in (None, usual_cut) and f"at threshold {reading.threshold:g}",
    ]
    return "".join(f" {part}" for part in parts if part)
