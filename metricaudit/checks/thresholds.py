"""Rules on how the threshold was chosen and applied."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from metricaudit.checks.case import Case
from metricaudit.checks.findings import Declared, DoesNotApply, Finding, NotChecked
from metricaudit.core.phrasing import figure
from metricaudit.core.printed import Printed
from metricaudit.core.reading import Reading
from metricaudit.manifest.model import Evaluation
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.sweep import sweep
from metricaudit.predictions.columns import Array

_GRID = np.arange(1, 100) / 100


def tuned_on_test(case: Case) -> Iterator[Finding]:
    evaluation = case.declared()
    case.require_task("binary", "multilabel")
    own = [evaluation.threshold, *(entry.threshold for entry in evaluation.entries)]
    chosen_on = {threshold.chosen_on for threshold in own} - {None}
    if evaluation.split.name in chosen_on:
        message = (
            f"the threshold was chosen on the {evaluation.split.name} split, which the results "
            "come from"
        )
        yield Finding(
            message, case.where("threshold"), "Choose it on other data, then apply it unchanged."
        )
    if chosen_on:
        raise Declared(
            f"the manifest says that it was chosen on: {', '.join(sorted(map(str, chosen_on)))}"
        )
    if all(threshold.no_scores for threshold in own):
        raise DoesNotApply("the model has no scores")
    raise NotChecked("the manifest has no `threshold.chosen_on`")


def suspicious_threshold(case: Case) -> Iterator[Finding]:
    case.require_task("binary")
    results = case.predictions()
    cut = results.threshold(results.headline)
    if cut in (None, 0.5) or case.has_fired("tuned-on-test"):
        raise DoesNotApply(
            "the threshold is not a tuned one"
            if cut in (None, 0.5)
            else "it is declared as chosen on the test set"
        )
    if results.headline.split == "validation" or "validation" not in results.splits(
        results.headline.model
    ):
        raise NotChecked("there are no validation predictions")
    is_two_sided = case.leading.metric in (
        "f1",
        "fbeta",
        "accuracy",
        "balanced_accuracy",
        "mcc",
        "kappa",
    )
    reading = case.leading if is_two_sided else results.complete(Reading("f1"))
    grid = np.append(_GRID, cut)
    test, validation = (
        np.nan_to_num(sweep(results, reading.but(split=own), grid), nan=-1)
        for own in (reading.split, "validation")
    )
    optima = grid[validation >= validation.max() - 1e-12]
    if (
        test[-1] >= test.max() - 1e-12
        and np.abs(optima - cut).min() >= case.options["min_distance"]
    ):
        message = (
            f"threshold {cut:g} gives the best {METRICS[reading.metric].title} on the test set "
            f"({figure(test[-1])}), while the validation optimum is {optima[0]:g} (test: "
            f"{figure(test[validation.argmax()])})"
        )
        yield Finding(
            message,
            case.where("threshold"),
            "Use the validation optimum, or say how this one was chosen.",
        )


def threshold_disagrees(case: Case) -> Iterator[Finding]:
    case.require_task("binary", "multilabel")
    evaluation = case.declared()
    both = [
        data
        for data in case.predictions().sets
        if data.prediction is not None and data.score is not None and data.threshold is not None
    ]
    if not both:
        raise NotChecked("no file holds both labels and scores under a declared threshold")
    for data in both:
        assert data.prediction is not None
        scores = Scored(data).comparable_scores(data.threshold).reshape(data.rows, -1)
        flagged = (
            data.prediction
            if data.task == "multilabel"
            else (data.prediction == data.positive)[:, None]
        )
        for column, cut in enumerate(
            np.broadcast_to(np.asarray(data.threshold), scores.shape[1]).tolist()
        ):
            low, high = _fitting_range(scores[:, column], flagged[:, column])
            leeway = _leeway(evaluation, cut)
            if low > high or low > cut + leeway or high < cut - leeway:
                differing = int(((scores[:, column] >= cut) != flagged[:, column]).sum())
                fits = (
                    "no threshold gives them"
                    if low > high
                    else (
                        f"they fit a threshold from {max(low, 0):.4g} to "
                        f"{min(high, 1) if data.score_kind != 'raw' else high:.4g}"
                    )
                )
                whose = f"{data.model}" + f" for {data.classes[column]}" * (
                    data.task == "multilabel"
                )
                message = (
                    f"{differing:,} stored labels of {whose} do not follow from its scores at "
                    f"threshold {cut:g}; {fits}"
                )
                yield Finding(
                    message,
                    case.where("threshold"),
                    "Declare the threshold that was used, in that model's entry, or save "
                    "the labels again.",
                    cause="labels",
                )


def _fitting_range(scores: Array, flagged: Array) -> tuple[float, float]:
    return float(scores.max(where=~flagged, initial=-np.inf)), float(
        scores.min(where=flagged, initial=np.inf)
    )


def _leeway(evaluation: Evaluation, cut: float) -> float:
    """Half a unit of the last digit that the threshold was declared with."""
    typed = (
        entry.threshold.printed for entry in evaluation.entries if entry.threshold.value == cut
    )
    printed = next(typed, None) or Printed.parse(repr(cut))
    return min(float(printed.unit), 0.1) / 2 if printed else 0


RULES = (tuned_on_test, suspicious_threshold, threshold_disagrees)
