"""Whether a model's score can be set against the others', and clears its baseline."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import fmean

from metricaudit.checks.case import Case
from metricaudit.checks.comparisons.gaps import both_scores, gap_between
from metricaudit.checks.findings import DoesNotApply, Finding, NotChecked, about
from metricaudit.core.location import Location
from metricaudit.core.phrasing import figure
from metricaudit.core.reading import Reading
from metricaudit.evidence.recomputed.evidence import predictions_of
from metricaudit.metrics.baselines import ALWAYS_POSITIVE
from metricaudit.metrics.chance import is_like_chance
from metricaudit.metrics.registry import metric_of
from metricaudit.metrics.tallies import NoValue
from metricaudit.metrics.uncertainty.alignment import Unpaired, aligned
from metricaudit.metrics.uncertainty.paired import rival


def no_better_than_baseline(case: Case) -> Iterator[Finding]:
    results = case.predictions()
    for reading, against in _baselines_to_beat(case):
        gap = gap_between(results, reading, against)
        test = gap.test
        is_sure = test.low > 0 or test.high < 0
        if is_sure and test.advantage > 0:
            continue
        is_positive = against == ALWAYS_POSITIVE
        baseline = "always answering positive" if is_positive else case.model_title(against)
        standing = "worse" if is_sure else "not clearly better"
        scores = both_scores(results, reading, against, *test.fold_means)
        message = f"{case.model_title(reading.model)} is {standing} than {baseline}: {scores}"
        if not gap.is_sampled:
            message += f" (95% CI of the difference {figure(test.low)} to {figure(test.high)})"
        place = case.where("baseline") if case.baseline else Location(case.headline().data.path)
        advice = "Say so in the report" if is_sure else "Report this interval"
        help = f"{advice}, and claim no gain over the baseline."
        if _is_won_by_a_constant(case, reading, against):
            help = (
                "A constant answer is perfect on this metric. Choose one that counts both errors."
            )
        yield Finding(message, place, help)
        return
    yield from _like_guessing(case)


def _like_guessing(case: Case) -> Iterator[Finding]:
    """Guessing each class as often as it is true beats the majority on macro-F1, and others."""
    scored = case.headline()
    is_of_labels = metric_of(case.leading).uses_threshold and scored.data.traits.has_classes
    if is_of_labels and is_like_chance(scored):
        message = (
            f"{case.model_title(case.leading.model)} is not clearly better than guessing: "
            "its predictions would do as well in a shuffled order"
        )
        help = "Check that the rows were saved in the order of their truth."
        yield Finding(message, Location(scored.data.path), help)


def _is_won_by_a_constant(case: Case, reading: Reading, against: str) -> bool:
    results, metric = case.predictions(), metric_of(reading)
    if not (metric.punishes and metric.uses_threshold) or against in results.models:
        return False
    perfect = metric.high if metric.higher_is_better else metric.low
    return results.value_or_none(rival(results, reading, against)) == perfect


def _baselines_to_beat(case: Case) -> Iterator[tuple[Reading, str]]:
    """Each with the metric to beat it on. High recall is easy, so its F1 is tested too."""
    results, reading, baseline = case.predictions(), case.leading, case.baseline
    if baseline and baseline.published:
        raise NotChecked("the baseline has no predictions")
    against = baseline.name if baseline else results.trivial_baseline
    if against == reading.model:
        if len(results.models) == 1:
            raise NotChecked("the only model is the baseline")
        reading = rival(results, reading, results.models[1])
    yield reading, against
    is_of_positive = results.traits.has_positive_class and reading.label == results.positive
    if reading.metric == "recall" and is_of_positive:
        yield results.complete(reading.of("f1")), ALWAYS_POSITIVE


def unpaired_comparison(case: Case) -> Iterator[Finding]:
    results = case.predictions()
    models = _compared_models(case)
    if len(models) < 2:
        raise DoesNotApply("no two declared models are compared")
    first, *others = (results.runs(results.headline.but(model=model)) for model in models)
    reason = None
    for runs in others:
        # Runs may each have a split of their own, so they are paired by name.
        pairs = ((one, other) for one in first for other in runs if one.data.run == other.data.run)
        try:
            aligned(*next(pairs, (first[0], runs[0])))
        except Unpaired as why:
            help = "Score both models on the same rows."
            yield Finding(str(why), case.where("predictions"), help, cause=results)
        except NoValue as why:
            reason = str(why)
    if reason:
        raise NotChecked(reason)


def _compared_models(case: Case) -> list[str]:
    results = case.predictions()
    split = results.headline.split
    named = {verdict.reading.model for verdict in case.reported if verdict.reading.split == split}
    named |= {model for said in case.statements.comparisons for model in (said.winner, said.loser)}
    if case.baseline:
        named |= {results.headline.model, case.baseline.name}
    return [model for model in results.models if model in named and split in results.splits(model)]


def best_run_reported(case: Case) -> Iterator[Finding]:
    results = case.predictions()
    case.place_of_results()
    for verdict in case.reported:
        claim, reading = verdict.claim, verdict.reading
        # The value chose this fold or run, since the words named none.
        is_unsaid = _is_of_one_repeat(reading) and not _is_of_one_repeat(claim.reading)
        if not (is_unsaid and verdict.is_accepted and predictions_of(verdict.evidence) is results):
            continue
        repeats = results.repeats(reading.but(fold=None).with_params(run=None))
        values = [value for value in map(results.value_or_none, repeats) if value is not None]
        if "best" in claim.cues or len(values) < max(case.options["min_runs"], 2):
            continue
        best = max(values) if metric_of(reading).higher_is_better else min(values)
        if verdict.recomputed == best:
            what = "folds" if reading.fold else "runs"
            message = (
                f"{case.title(reading)} {claim.number.text} is the best of {len(values)} {what}; "
                f"their mean is {claim.number.like(fmean(values) * verdict.scale)}"
            )
            help = f"Report the mean and its spread, or say that it is the best of the {what}."
            yield about(verdict, message, help, cause=(results, reading.model))


def _is_of_one_repeat(reading: Reading) -> bool:
    return reading.fold is not None or reading.param("run") is not None
