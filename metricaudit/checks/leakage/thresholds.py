"""How the threshold was chosen and applied."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from metricaudit.checks.case import Case
from metricaudit.checks.findings import Declared, DoesNotApply, Finding, NotChecked
from metricaudit.core.location import Location
from metricaudit.core.phrasing import figure, listed, plural
from metricaudit.core.printed import Printed
from metricaudit.core.reading import Reading
from metricaudit.manifest.model import Evaluation
from metricaudit.metrics.registry import metrics_with
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.sweep import sweep
from metricaudit.predictions.columns import Array
from metricaudit.predictions.sets import BLANK, PredictionSet

_STEPS = np.arange(1, 100) / 100
_TWO_SIDED = metrics_with(uses_threshold=True, higher_is_better=True, punishes=None)
_TIE = 1e-12


def tuned_on_test(case: Case) -> Iterator[Finding]:
    evaluation = case.declared()
    case.require_task(has_threshold=True)
    split = evaluation.split.name
    places = {entry.threshold.chosen_on: entry.location for entry in reversed(evaluation.entries)}
    places[evaluation.threshold.chosen_on] = case.where("threshold")
    if split in places:
        message = f"the threshold was chosen on the {split} split, which the results come from"
        yield Finding(message, places[split], "Choose it on other data, then apply it unchanged.")
    if chosen_on := sorted(filter(None, places)):
        raise Declared(f"the manifest has `chosen_on: {listed(chosen_on)}`")
    require_scores(evaluation)
    raise NotChecked("the manifest has no `threshold.chosen_on`")


def require_scores(evaluation: Evaluation) -> None:
    thresholds = [entry.threshold for entry in evaluation.entries] or [evaluation.threshold]
    if all(threshold.no_scores for threshold in thresholds):
        raise DoesNotApply("the model has no scores")


def suspicious_threshold(case: Case) -> Iterator[Finding]:
    case.require_task(has_positive_class=True)
    results = case.predictions()
    cut, headline = results.threshold(results.headline), results.headline
    if cut is None or cut == 0.5:
        raise DoesNotApply("the threshold is not a tuned one")
    if case.has_fired("tuned-on-test"):
        raise DoesNotApply("it is declared as chosen on the test set")
    if headline.split == "validation" or "validation" not in results.splits(headline.model):
        raise NotChecked("there are no validation predictions")
    if message := _sign_of_tuning_on_test(case, cut):
        help = "Use the validation optimum, or say how this one was chosen."
        yield Finding(message, _place_of_threshold(case), help)


def _sign_of_tuning_on_test(case: Case, cut: float) -> str | None:
    """A threshold that is best on the test set, and far from any validation optimum."""
    results, scored = case.predictions(), case.headline()
    is_raw = scored.data.score_kind == "raw" or not 0 < cut < 1
    grid = np.append(np.quantile(scored.scores(), _STEPS) if is_raw else _STEPS, cut)
    message = None
    for reading in dict.fromkeys([case.leading, results.complete(Reading("f1"))]):
        if reading.metric not in _TWO_SIDED:
            continue
        test = np.nan_to_num(sweep(results, reading, grid), nan=-1)
        validation = np.nan_to_num(sweep(results, reading.but(split="validation"), grid), nan=-1)
        is_optimum = validation >= validation.max() - _TIE
        if np.abs(grid[is_optimum] - cut).min() < case.options["min_distance"]:
            return None
        at_cut, honest = test[-1], int(np.where(is_optimum, test, -np.inf).argmax())
        if message is None and at_cut >= test.max() - _TIE and at_cut > test[honest] + _TIE:
            message = (
                f"threshold {cut:g} gives the best {case.title(reading)} on the test set "
                f"({figure(at_cut)}), while the validation optimum is {grid[honest]:.3g} "
                f"(test: {figure(test[honest])})"
            )
    return message


def threshold_disagrees(case: Case) -> Iterator[Finding]:
    case.require_task(has_threshold=True)
    evaluation, results = case.declared(), case.predictions()
    both = [
        data
        for data in results.sets
        if data.prediction is not None and data.score is not None and data.threshold is not None
    ]
    if not both:
        raise NotChecked("no file holds both labels and scores under a declared threshold")
    for data in both:
        for label, scores, flagged, cut in _decisions(data):
            low = float(scores.max(where=~flagged, initial=-np.inf))
            high = float(scores.min(where=flagged, initial=np.inf))
            leeway = _leeway(evaluation, cut)
            if low <= high and low <= cut + leeway and high >= cut - leeway:
                continue
            differing = int(np.count_nonzero((scores >= cut) != flagged))
            whose = case.model_title(data.model) + (f" for '{label}'" if label else "")
            message = (
                f"{plural(differing, 'stored label')} of {whose} "
                f"{'does' if differing == 1 else 'do'} not follow from its scores at threshold "
                f"{cut:g}; {_fitting(low, high)}"
            )
            help = "Declare the threshold that was used, or save the labels again."
            yield Finding(message, _place_of_threshold(case), help, cause=results)


def _place_of_threshold(case: Case) -> Location:
    """With none at the top of the manifest, the entries declare their own."""
    is_at_top = case.evaluation and "threshold" in case.evaluation.places
    return case.where("threshold" if is_at_top else "predictions")


def _decisions(data: PredictionSet) -> Iterator[tuple[str | None, Array, Array, float]]:
    """Each label's name if there are several, its scores, its stored answers and its threshold."""
    assert data.prediction is not None
    scores, cuts = Scored(data).comparable_scores(data.threshold), np.asarray(data.threshold)
    if data.traits.has_label_sets:
        for column, cut in enumerate(np.broadcast_to(cuts, scores.shape[1]).tolist()):
            yield data.classes[column], scores[:, column], data.prediction[:, column], cut
        return
    answered = data.prediction != data.classes.index(BLANK) if BLANK in data.classes else ...
    yield None, scores[answered], data.prediction[answered] == data.positive, float(cuts)


def _fitting(low: float, high: float) -> str:
    if low > high:
        return "no threshold gives them"
    if np.isinf(low):
        return f"they fit a threshold up to {high:.4g}"
    if np.isinf(high):
        return f"they fit a threshold over {low:.4g}"
    return f"they fit a threshold over {low:.4g}, up to {high:.4g}"


def _leeway(evaluation: Evaluation, cut: float) -> float:
    """Half a unit of the last digit that the threshold was declared with."""
    thresholds = (entry.threshold for entry in evaluation.entries)
    typed = (threshold.printed for threshold in thresholds if threshold.value == cut)
    printed = next(typed, None) or Printed.parse(repr(cut))
    return min(float(printed.unit), 0.1) / 2 if printed else 0
