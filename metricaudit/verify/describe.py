"""A verdict's reading in words."""

from __future__ import annotations

from metricaudit.core.reading import Reading
from metricaudit.metrics.registry import METRICS, title
from metricaudit.metrics.results import Results
from metricaudit.verify.verdicts import Verdict

_CELLS = {
    "tp": "true positives",
    "fp": "false positives",
    "fn": "false negatives",
    "tn": "true negatives",
    "correct": "right answers",
    "errors": "wrong answers",
}


def describe(verdict: Verdict) -> str:
    """Such as `macro-F1 of SVM on the validation split`. What is the default goes unsaid."""
    claim, reading, results = verdict.claim, verdict.reading, verdict.results
    if claim.kind == "count":
        is_of_model = reading.metric in (*_CELLS, "confusion")
        subject = _subject(reading if is_of_model else reading.but(model=None), results)
        return _count(reading, results) + subject
    kind, name = (claim.of or claim).kind, _metric(verdict)
    if kind in ("difference", "p_value"):
        name = f"the {'difference in' if kind == 'difference' else 'p-value for'} {name}"
        if reading.model and verdict.against:
            name += f" between {reading.model} and {verdict.against}"
        reading = reading.but(model=None)
    end = "lower" if "low" in claim.cues else "upper"
    part = {"spread": "the spread of ", "interval": f"the {end} end of the interval of "}
    return part.get(claim.kind, "") + name + _subject(reading, results)


def describe_reading(reading: Reading, results: Results) -> str:
    if reading.metric not in METRICS:
        return _count(reading, results) + _subject(reading, results)
    return f"the {results.title(reading)}{_subject(reading, results)}"


def _metric(verdict: Verdict) -> str:
    reading, results = verdict.reading, verdict.results
    if results is None:
        return title(reading) or "the result"
    # Precision or recall is of the positive class unless it says otherwise. F1 is not.
    is_default = reading.label == results.positive and not verdict.claim.reading.label
    if is_default and reading.metric != "f1":
        reading = reading.but(label=None)
    return results.title(reading) or "the result"


def _count(reading: Reading, results: Results | None) -> str:
    def name(label: object) -> str:
        text = str(label)
        if text.startswith("#"):
            return f"class no. {int(text[1:]) + 1}"
        text = results.class_name(text) if results else text
        return f"class {text}" if text.lstrip("-").isdigit() else text

    if reading.metric == "confusion":
        return (
            f"the count of {name(reading.param('true'))} predicted as "
            f"{name(reading.param('predicted'))}"
        )
    if reading.metric in _CELLS:
        return f"the number of {_CELLS[reading.metric]}" + (
            f" for {name(reading.label)}" if reading.label else ""
        )
    if reading.label is None or reading.metric == "examples":
        return "the number of examples"
    return f"the {'share' if reading.metric == 'share' else 'support'} of {name(reading.label)}"


def _subject(reading: Reading, results: Results | None) -> str:
    headline = results.headline if results else Reading(split="test")
    is_only_model = results is not None and results.models == [reading.model]
    own_cut = results and (results.threshold(reading) or results.threshold(headline))
    parts = [
        reading.model and not is_only_model and f"of {reading.model}",
        reading.evaluation and f"on {reading.evaluation}",
        reading.split not in (None, headline.split) and f"on the {reading.split} split",
        reading.slice and f"for {reading.slice}",
        reading.fold and f"in fold {reading.fold}",
        reading.param("run") and f"in run {reading.param('run')}",
        reading.threshold not in (None, own_cut) and f"at threshold {reading.threshold:g}",
    ]
    return "".join(f" {part}" for part in parts if part)
