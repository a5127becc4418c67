"""Rules on whether one model is really better than another."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from metricaudit.checks.case import Case
from metricaudit.checks.findings import DoesNotApply, Finding, NotChecked, about
from metricaudit.claims.statements import Comparison, Grade
from metricaudit.core.phrasing import figure, p_value
from metricaudit.core.reading import Reading
from metricaudit.metrics.alignment import Unpaired, aligned
from metricaudit.metrics.baselines import ALWAYS_POSITIVE
from metricaudit.metrics.paired import TEST_TITLES, PairedTest, holm, paired_test, rival
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import NoValue
from metricaudit.verify.binding import bind, models_named
from metricaudit.verify.differences import named_test

# A gap that is clear on a sample of this many rows needs no test on all of them.
_SAMPLE_SIZES = (4_000, 60_000)
_DECISIVE = 0.003


@dataclass(frozen=True)
class _Contest:
    """A sentence that compares, bound to two models. The words may leave several readings open."""

    comparison: Comparison
    readings: list[Reading]
    loser: str

    def finding(self, message: str, help: str) -> Finding:
        return Finding(
            message,
            self.comparison.location,
            help,
            position=self.comparison.position,
            cause=(self.readings[0].model, self.loser),
        )


def no_better_than_baseline(case: Case) -> Iterator[Finding]:
    results = case.predictions()
    baseline = case.evaluation and case.evaluation.baseline
    if baseline and baseline.published:
        raise NotChecked("the baseline has no predictions")
    against, reading = baseline.name if baseline else results.trivial_baseline, case.leading
    if against == reading.model:
        others = [model for model in results.models if model != against]
        if not others:
            raise NotChecked("the only model is the baseline")
        reading = rival(results, reading, others[0])
    contests = [(reading, against)]
    if reading.metric == "recall" and case.task == "binary":
        contests.append((results.complete(reading.of("f1")), ALWAYS_POSITIVE))
    for own, other in contests:
        test = _test(results, own, other)
        low, high = sorted(
            end * (1 if METRICS[own.metric].higher_is_better else -1)
            for end in (test.low, test.high)
        )
        if low <= 0:
            values = [figure(results.value(each)) for each in (own, rival(results, own, other))]
            name = (
                "always answering positive" if other == ALWAYS_POSITIVE else case.model_title(other)
            )
            verdict = "is worse than" if high < 0 else "is not clearly better than"
            message = (
                f"{case.model_title(own.model)} {verdict} {name}: {case.title(own)} "
                f"{values[0]} against {values[1]} (95% CI of the difference {figure(test.low)} "
                f"to {figure(test.high)})"
            )
            yield Finding(
                message,
                case.where("baseline"),
                "Report this interval and temper the claim, or test on more data.",
            )
            return


def unpaired_comparison(case: Case) -> Iterator[Finding]:
    results = case.predictions()
    named = [v.reading.model for v in case.reported if v.reading.split == results.headline.split]
    named += [model for own in case.statements.comparisons for model in (own.winner, own.loser)]
    baseline = case.evaluation and case.evaluation.baseline
    named += [results.headline.model, baseline.name] if baseline else []
    models = [
        model
        for model in results.models
        if model in named and results.headline.split in results.splits(model)
    ]
    if len(models) < 2:
        raise DoesNotApply("no two declared models are compared")
    first, *others = (results.runs(results.headline.but(model=model)) for model in models)
    for own in others:
        # Runs may each have a split of their own, so they are paired by name.
        pairs = [(a, b) for a in first for b in own if a.data.run == b.data.run] or [
            (first[0], own[0])
        ]
        try:
            aligned(*pairs[0])
        except Unpaired as why:
            yield Finding(
                str(why),
                case.where("predictions"),
                "Score both models on the same rows.",
                cause="rows",
            )


def false_significance(case: Case) -> Iterator[Finding]:
    results = case.predictions()
    for contest in _contests(case):
        cues, reading = contest.comparison.cues, contest.readings[0]
        if "negation" not in cues and (behind := _is_behind(case, contest)):
            values = [
                figure(results.value(own))
                for own in (behind, rival(results, behind, contest.loser))
            ]
            message = (
                f"{reading.model} is said to beat {contest.loser}, but its "
                f"{case.title(behind)} is {values[0]} against {values[1]}"
            )
            yield contest.finding(
                message, "Correct the sentence, or name the metric and data on which it holds."
            )
        elif "significant" in cues and (name := named_test(cues)) and "adjusted" not in cues:
            with suppress(NoValue):
                tests = [paired_test(results, own, contest.loser, name) for own in contest.readings]
                values_p = [p for test in tests for p in (test.p_value, *test.other_p_values)]
                # A bootstrap with another seed may land on the other side of the line.
                margin = 2 if name == "bootstrap" else 1
                is_wrong = (
                    max(values_p) < case.options["alpha"] / margin
                    if "negation" in cues
                    else min(values_p) >= case.options["alpha"] * margin
                )
                if is_wrong:
                    said = "not significant" if "negation" in cues else "significant"
                    message = (
                        f"the difference between {reading.model} and {contest.loser} is called "
                        f"{said}, but {TEST_TITLES[name]} gives {p_value(tests[0].p_value)}"
                    )
                    yield contest.finding(
                        message, "Report what the test finds. `metricaudit compare` words it."
                    )


def unsupported_comparison(case: Case) -> Iterator[Finding]:
    results = case.predictions()
    named = {finding.location for finding in case.findings if finding.rule == "false-significance"}
    tested: list[tuple[_Contest, PairedTest]] = []
    reasons = []
    for contest in _contests(case):
        cues = contest.comparison.cues
        if (
            cues & {"hedge", "negation"}
            or contest.comparison.location in named
            or ("significant" in cues and named_test(cues))
        ):
            continue
        try:
            tested.append(
                (
                    contest,
                    min(
                        (_test(results, own, contest.loser) for own in contest.readings),
                        key=lambda test: test.p_value,
                    ),
                )
            )
        except NoValue as why:
            reasons.append(str(why))
    distinct = list(dict.fromkeys(test for _, test in tested))
    adjusted = dict(zip(distinct, holm([test.p_value for test in distinct]), strict=True))
    for contest, test in tested:
        if adjusted[test] >= case.options["alpha"]:
            values = [
                figure(results.value(own))
                for own in (test.reading, rival(results, test.reading, test.against))
            ]
            after = (
                f", {adjusted[test]:.3f} after Holm's adjustment"
                if test.p_value < case.options["alpha"]
                else ""
            )
            message = (
                f"the data do not show that {test.reading.model} beats {test.against}: "
                f"{case.title(test.reading)} {values[0]} against {values[1]} "
                f"({TEST_TITLES[test.test]}, {p_value(test.p_value)}{after})"
            )
            yield contest.finding(
                message,
                "Say that they are comparable, or give the difference with its interval "
                "from `metricaudit compare`.",
            )
    if reasons:
        raise NotChecked(reasons[0])


def best_run_reported(case: Case) -> Iterator[Finding]:
    results = case.predictions()
    case.place_of_results()
    for verdict in case.reported:
        claim, reading = verdict.claim, verdict.reading
        is_one_of_many = (reading.fold, reading.param("run")) != (
            claim.reading.fold,
            claim.reading.param("run"),
        )
        if (
            verdict.results is not results
            or not verdict.is_accepted
            or not is_one_of_many
            or "best" in claim.cues
            or claim.reading.fold
        ):
            continue
        whole = reading.but(fold=None).with_params(run=None)
        values = [
            value
            for own in results.repeats(whole)
            if (value := results.value_or_none(own)) is not None
        ]
        best = (max if METRICS[reading.metric].higher_is_better else min)(values)
        if len(values) >= case.options["min_runs"] and verdict.recomputed == best:
            what = "folds" if reading.fold else "runs"
            mean = claim.number.like(float(np.mean(values)) * verdict.scale)
            message = (
                f"{case.title(reading)} {claim.number.text} is the best of {len(values)} "
                f"{what}; their mean is {mean}"
            )
            yield about(
                verdict,
                message,
                "Report the mean and standard deviation, or say that it is the best of "
                f"the {what}.",
                cause=reading.model,
            )


def _contests(case: Case) -> Iterator[_Contest]:
    results = case.predictions()
    case.report()
    for comparison in case.statements.comparisons:
        if comparison.doubt.grade != Grade.FIRM or comparison.reading.evaluation not in (
            None,
            results.evaluation.name,
        ):
            continue
        if comparison.reading.evaluation is None and results.evaluation.name and case.has_siblings:
            continue
        stated = comparison.reading
        test = {"mcnemar": "accuracy", "delong": "roc_auc"}.get(named_test(comparison.cues) or "")
        leading = case.leading
        stated = (
            stated
            if stated.metric
            else stated.but(metric=test)
            if test
            else stated.over(leading.but(model=None, threshold=None))
        )
        winner, loser = comparison.winner, comparison.loser
        if (
            comparison.cues & {"higher", "lower"}
            and ("higher" in comparison.cues) != METRICS[stated.metric].higher_is_better
        ):
            if loser is None:
                continue
            winner, loser = loser, winner
        options = [
            own
            for own in bind([stated.but(model=winner)], frozenset(), [results])
            if not own.doubt.grade and not own.is_extra
        ]
        readings = [
            own.reading for own in options if results.value_or_none(own.reading) is not None
        ]
        if not readings:
            continue
        rivals = [name for name, doubt in models_named(loser, results) if not doubt.grade][
            : None if loser is None else 1
        ]
        scores = {
            name: results.value_or_none(rival(results, readings[0], name))
            for name in rivals
            if name != readings[0].model
        }
        sign = 1 if METRICS[stated.metric].higher_is_better else -1
        if held := {name: value * sign for name, value in scores.items() if value is not None}:
            yield _Contest(comparison, readings, max(held, key=held.__getitem__))


def _is_behind(case: Case, contest: _Contest) -> Reading | None:
    """The reading on which the other model is ahead, if it is ahead on every one that may be meant."""
    results, readings = case.predictions(), list(contest.readings)
    if not contest.comparison.reading.metric:
        model = readings[0].model
        readings += [v.reading for v in case.reported if v.is_accepted and v.reading.model == model]
        if contest.comparison.loser is None:
            return None
    for reading in readings:
        own, other = (
            results.value_or_none(each)
            for each in (reading, rival(results, reading, contest.loser))
        )
        if (
            own is None
            or other is None
            or (own - other) * (1 if METRICS[reading.metric].higher_is_better else -1) >= 0
        ):
            return None
    return readings[0]


@lru_cache(maxsize=256)
def _test(results: Results, reading: Reading, against: str) -> PairedTest:
    first = results.scored(reading)
    data = first.data
    is_plain = not results.repeats(reading) and all(
        own is None
        for own in (data.group, data.query, data.count, data.boxes, reading.slice, reading.fold)
    )
    for size in _SAMPLE_SIZES if is_plain and not isinstance(reading.param("k"), int) else ():
        if data.rows > 2 * size:
            rows = np.sort(np.random.default_rng(0).choice(data.rows, size, replace=False))
            sets = [
                data,
                *(
                    [aligned(first, results.scored(rival(results, reading, against))).data]
                    if against in results.models
                    else []
                ),
            ]
            with suppress(NoValue):
                test = paired_test(
                    Results(
                        results.evaluation, [own.subset(rows) for own in sets], results.training
                    ),
                    reading,
                    against,
                )
                if test.p_value < _DECISIVE and test.advantage > 0:
                    return test
    return paired_test(results, reading, against)


RULES = (
    unpaired_comparison,
    no_better_than_baseline,
    false_significance,
    unsupported_comparison,
    best_run_reported,
)
