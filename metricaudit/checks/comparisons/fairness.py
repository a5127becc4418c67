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
from metricaudit.metrics.baselines import ALWAYS_POSITIVE
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.tallies import NoValue
from metricaudit.metrics.uncertainty.alignment import Unpaired, aligned
from metricaudit.metrics.uncertainty.paired import rival


def no_better_than_baseline(case: Case) -> Iterator[Finding]:
    results = case.predictions()
    for reading, against in _hurdles(case):
        gap = gap_between(results, reading, against)
        test = gap.test
        is_sure = test.low > 0 or test.high < 0
        if is_sure and test.advantage > 0:
            continue
        name = "always answering positive" if against == ALWAYS_POSITIVE else None
        scores = both_scores(results, reading, against, *test.fold_means)
        message = (
            f"{case.model_title(reading.model)} is {'worse' if is_sure else 'not clearly better'} "
            f"than {name or case.model_title(against)}: {scores}"
        )
        if not gap.is_sampled:
            message += f" (95% CI of the difference {figure(test.low)} to {figure(test.high)})"
        is_declared = case.evaluation and case.evaluation.baseline
        place = case.where("baseline") if is_declared else Location(case.headline().data.path)
        advice = "Say so in the report" if is_sure else "Report this interval"
        help = f"{advice}, and claim no gain over the baseline."
        if _is_won_by_a_constant(case, reading, against):
            help = "A constant answer is perfect on this metric. Choose one that sees both errors."
        yield Finding(message, place, help)
        return


def _is_won_by_a_constant(case: Case, reading: Reading, against: str) -> bool:
    results = case.predictions()
    if reading.metric not in ("recall", "specificity", "fpr", "fnr") or against in results.models:
        return False
    perfect = float(METRICS[reading.metric].higher_is_better)
    return results.value_or_none(rival(results, reading, against)) == perfect


def _hurdles(case: Case) -> Iterator[tuple[Reading, str]]:
    results, reading = case.predictions(), case.leading
    baseline = case.evaluation and case.evaluation.baseline
    if baseline and baseline.published:
        raise NotChecked("the baseline has no predictions")
    against = baseline.name if baseline else results.trivial_baseline
    if against == reading.model:
        if len(results.models) == 1:
            raise NotChecked("the only model is the baseline")
        reading = rival(results, reading, results.models[1])
    yield reading, against
    if reading.metric == "recall" and case.task == "binary" and reading.label == results.positive:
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
        pairs = ((a, b) for a in first for b in runs if a.data.run == b.data.run)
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
    named = {own.reading.model for own in case.reported if own.reading.split == split}
    named |= {model for own in case.statements.comparisons for model in (own.winner, own.loser)}
    if case.evaluation and case.evaluation.baseline:
        named |= {results.headline.model, case.evaluation.baseline.name}
    return [model for model in results.models if model in named and split in results.splits(model)]


def best_run_reported(case: Case) -> Iterator[Finding]:
    results = case.predictions()
    case.place_of_results()
    for verdict in case.reported:
        claim, reading = verdict.claim, verdict.reading
        # The value chose this fold or run, since the words named none.
        is_unsaid = _repeat(reading) != (None, None) == _repeat(claim.reading)
        if not (is_unsaid and verdict.is_accepted and verdict.results is results):
            continue
        repeats = results.repeats(reading.but(fold=None).with_params(run=None))
        values = [own for own in map(results.value_or_none, repeats) if own is not None]
        if "best" in claim.cues or len(values) < max(case.options["min_runs"], 2):
            continue
        if verdict.recomputed == (max if METRICS[reading.metric].higher_is_better else min)(values):
            what = "folds" if reading.fold else "runs"
            message = (
                f"{case.title(reading)} {claim.number.text} is the best of {len(values)} {what}; "
                f"their mean is {claim.number.like(fmean(values) * verdict.scale)}"
            )
            help = f"Report the mean and its spread, or say that it is the best of the {what}."
            yield about(verdict, message, help, cause=(results, reading.model))


def _repeat(reading: Reading) -> tuple[object, object]:
    return reading.fold, reading.param("run")
