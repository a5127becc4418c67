"""What the headline model's results mean, for a reader who knows no metric."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from metricaudit.core.phrasing import figure
from metricaudit.core.reading import Reading
from metricaudit.metrics.mistakes import weakest_class
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import NoValue


def plain_words(results: Results) -> list[str]:
    """As many sentences as the predictions allow."""
    describe = {
        "binary": _binary,
        "multiclass": _multiclass,
        "multilabel": _multilabel,
        "regression": _regression,
        "ranking": _ranking,
        "detection": _detection,
    }[results.task]
    sentences: list[str] = []
    with suppress(NoValue):
        sentences.extend(describe(results))
    return sentences


def out_of(share: float, scale: int = 10) -> str:
    """Such as `about 6 of 10`, on a finer scale where that would round to none or all."""
    if share in (0, 1):
        return "all" if share else "none"
    while min(share, 1 - share) * scale <= 0.5 and scale < 10**9:
        scale *= 10
    count = round(share * scale)
    return f"{'about ' * (abs(count - share * scale) > 1e-9)}{count:,} of {scale:,}"


def model_name(results: Results) -> str:
    return "The model" if results.headline.model == "model" else str(results.headline.model)


def _value(results: Results, metric: str, **parts: object) -> float:
    return results.value(results.complete(Reading(metric).but(**parts)))


def _some(share: float, things: str) -> str:
    return f"{out_of(share)}{' of the' * (share in (0, 1))} {things}"


def _cases(results: Results, label: str) -> str:
    name = results.class_name(label)
    return f"cases of class {name}" if name.lstrip("-").isdigit() else f"“{name}” cases"


def _against_majority(results: Results) -> str:
    scored = results.scored(results.headline)
    largest = results.class_name(scored.data.classes[int(scored.support.argmax())])
    own, trivial = (out_of(_value(results, "accuracy", model=m), 100) for m in (None, "majority"))
    return f"It gets {own} right; always answering “{largest}” gets {trivial}."


def _binary(results: Results) -> Iterator[str]:
    cases = _cases(results, str(results.positive))
    if results.value_or_none(results.complete(Reading("recall"))) is None:
        yield (
            f"{model_name(results)} gives the positive case the higher score in "
            f"{_some(_value(results, 'roc_auc'), 'pairs')} of a positive and a negative one."
        )
        return
    caught = f"{model_name(results)} catches {_some(_value(results, 'recall'), cases)}"
    precision = results.value_or_none(results.complete(Reading("precision")))
    real = "it raises no alarm" if precision is None else f"{_some(precision, 'alarms')} are real"
    yield f"{caught}; {real}."
    yield _against_majority(results)


def _weakest(results: Results) -> str:
    label = str(weakest_class(results, results.headline).label)
    found = out_of(_value(results, "recall", label=label))
    return f"It does worst on {_cases(results, label)}, and finds {found} of them."


def _multiclass(results: Results) -> Iterator[str]:
    yield f"{model_name(results)} chooses among {len(results.classes):,} classes."
    yield _against_majority(results)
    yield _weakest(results)


def _multilabel(results: Results) -> Iterator[str]:
    found = _some(_value(results, "recall", variant="micro"), "true labels")
    yield f"{model_name(results)} finds {found}."
    given = _some(_value(results, "precision", variant="micro"), "labels")
    yield f"Of what it assigns, {given} are right."
    yield f"It gets every label right in {_some(_value(results, 'accuracy'), 'cases')}."
    yield _weakest(results)


def _regression(results: Results) -> Iterator[str]:
    trivial = results.trivial_baseline
    yield (
        f"{model_name(results)} is typically off by {figure(_value(results, 'mae'))}, in the "
        f"target's own units; always answering the {trivial} is off by "
        f"{figure(_value(results, 'mae', model=trivial))}."
    )


def _ranking(results: Results) -> Iterator[str]:
    data = results.scored(results.headline).data
    k = results.evaluation.review_capacity or (5 if data.query is not None else 10)
    at_k = {"params": (("k", k),)}
    where = "of a list, on average" if data.query is not None else "of the list"
    yield (
        f"{model_name(results)} puts items in order. In the first {k:,} places {where}, "
        f"{_some(_value(results, 'precision_at_k', **at_k), 'items')} are relevant; a random "
        f"order gives {out_of(_value(results, 'precision_at_k', model='majority', **at_k))}."
    )
    yield f"Those places hold {_some(_value(results, 'recall_at_k', **at_k), 'relevant items')}."


def _detection(results: Results) -> Iterator[str]:
    loose, tight = (_value(results, "mar", params=(("iou", iou),)) for iou in (0.5, 0.75))
    yield (
        f"In a typical class, and counting even its least sure boxes, {model_name(results)} finds "
        f"{_some(loose, 'objects')} with a loose box, and {out_of(tight)} with a tight one."
    )
