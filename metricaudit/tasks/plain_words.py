"""What the headline model's results mean, for a reader who knows no metric."""

from __future__ import annotations

from contextlib import suppress

from metricaudit.core.reading import Reading
from metricaudit.metrics.mistakes import weakest_class
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import NoValue
from metricaudit.predictions.sets import UNNAMED_MODEL


def plain_words(results: Results) -> list[str]:
    """As many sentences as the predictions allow."""
    sentences: list[str] = []
    with suppress(NoValue):
        sentences.extend(results.traits.plain_words(results))
    return sentences


def out_of(share: float, scale: int = 10) -> str:
    """Such as `about 6 of 10`, on a finer scale where that would round to none or all."""
    if share in (0, 1):
        return "all" if share else "none"
    while min(share, 1 - share) * scale <= 0.5 and scale < 10**9:
        scale *= 10
    count = round(share * scale)
    about = "about " if abs(count - share * scale) > 1e-9 else ""
    return f"{about}{count:,} of {scale:,}"


def some(share: float, things: str) -> str:
    """Such as `6 of 10 alarms`, or `all of the alarms`."""
    return f"{out_of(share)} of the {things}" if share in (0, 1) else f"{out_of(share)} {things}"


def model_name(results: Results) -> str:
    model = str(results.headline.model)
    return "The model" if model == UNNAMED_MODEL else model


def value_of(results: Results, metric: str, **parts: object) -> float:
    return results.value(results.complete(Reading(metric).but(**parts)))


def cases_of(results: Results, label: str) -> str:
    name = results.class_name(label)
    return f"cases of class {name}" if name.lstrip("-").isdigit() else f"“{name}” cases"


def against_majority(results: Results) -> str:
    scored = results.scored(results.headline)
    largest = results.class_name(scored.data.classes[int(scored.support.argmax())])
    right = out_of(value_of(results, "accuracy"), 100)
    trivially_right = out_of(value_of(results, "accuracy", model="majority"), 100)
    return f"It gets {right} right; always answering “{largest}” gets {trivially_right}."


def on_the_weakest_class(results: Results) -> str:
    label = str(weakest_class(results, results.headline).label)
    found = out_of(value_of(results, "recall", label=label))
    return f"It does worst on {cases_of(results, label)}, and finds {found} of them."
