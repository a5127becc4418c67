"""Rules on evaluating language models, where the files can prove the fault."""

from __future__ import annotations

from collections.abc import Iterator

from metricaudit.checks.case import Case
from metricaudit.checks.findings import Declared, DoesNotApply, Finding, NotChecked, Related, about
from metricaudit.core.location import Location
from metricaudit.core.phrasing import plural
from metricaudit.core.reading import SCORING, Reading
from metricaudit.evidence.recomputed.evidence import predictions_of
from metricaudit.metrics.estimators import stored
from metricaudit.metrics.results import Results
from metricaudit.predictions.scores.tries import Coverage
from metricaudit.predictions.sets import PredictionSet
from metricaudit.verify.verdicts import Verdict


def missing_rows(case: Case) -> Iterator[Finding]:
    for data, sizes in _logged(case):
        if sizes.held >= sizes.scored:
            continue
        message = (
            f"the samples of {case.model_title(data.model)} hold {sizes.held:,} of the "
            f"{plural(sizes.scored, 'example')} that {sizes.path} states"
        )
        differing = [
            one for one in case.verdicts if one.differs and one.reading.model == data.model
        ]
        related = [
            Related(one.claim.location, f"{one.claim.number.text} is {one.shown()} on these rows")
            for one in differing
        ]
        help = "Save or copy the samples again, in full. Until then a wrong number cannot be told."
        place = Location(data.place(0).path)
        yield Finding(message, place, help, related=tuple(related), verdicts=tuple(differing))


def subset_as_benchmark(case: Case) -> Iterator[Finding]:
    partial = [(data, sizes) for data, sizes in _logged(case) if sizes.scored < sizes.in_benchmark]
    case.place_of_results()
    counted = {count.claim.number.value for count in case.counts("examples", "support")}
    if partial and case.states("subset"):
        raise Declared("the report speaks of a subset")
    for data, sizes in partial:
        given = [one for one in _given(case) if one.reading.model == data.model]
        if given and sizes.scored not in counted:
            message = (
                f"{given[0].claim.number.text} is measured on {sizes.scored:,} of the benchmark's "
                f"{plural(sizes.in_benchmark, 'example')}, and the report does not say so"
            )
            help = "Run the whole benchmark, or say how many examples were used."
            yield about(given[0], message, help, label=f"by {sizes.path}", cause=case.results)


def unanswered_questions(case: Case) -> Iterator[Finding]:
    results = case.predictions()
    if results.traits.unanswered is None:
        raise DoesNotApply(f"this is a {results.task} task")
    for subject in case.candidates:
        given = [one.reading for one in _given(case) if one.reading.model == subject.model]
        reading = given[0].but(slice=None, fold=None) if given else case.leading
        data = results.scored(subject).data
        for what, count, total in results.traits.unanswered(data, reading):
            if count < max(case.options["max_share"] * total, case.options["min_count"]):
                continue
            if case.states("unanswered"):
                raise Declared("the report speaks of such answers")
            whose = case.model_title(subject.model)
            message = f"{count:,} of the {total:,} answers of {whose} {what}"
            help = "Check the token limit, the parser and failed calls, and report how many."
            yield Finding(message, Location(data.place(0).path), help, cause=results)


def unnamed_selection(case: Case) -> Iterator[Finding]:
    case.require_task(has_stored_scores=True)
    results = case.predictions()
    case.place_of_results()
    for verdict in _given(case):
        reading, number = verdict.reading, verdict.claim.number
        if not verdict.is_accepted or verdict.is_over_evaluations or verdict.claim.reading.label:
            continue
        if reading.param(SCORING) == stored.BEST_OF_N and not case.states("best_of_n"):
            usual = results.value(reading.with_params(**{SCORING: None})) * verdict.scale
            message = (
                f"{number.text} counts the best of each question's tries; "
                f"their mean is {number.like(usual)}"
            )
            help = "Report the mean, or say that it is the best of n."
            yield about(verdict, message, help, cause=stored.BEST_OF_N)
        elif not case.states("answer_filter"):
            yield from _better_filter(case, results, verdict)


def _better_filter(case: Case, results: Results, verdict: Verdict) -> Iterator[Finding]:
    reading, number = verdict.reading, verdict.claim.number
    data = results.scored(reading).data
    used = stored.scored_columns(data, reading)[0].filter
    values = {
        tries.filter: value
        for key, tries in data.stored.items()
        if tries.is_repeat and (value := results.value_or_none(_under(reading, key))) is not None
    }
    is_named = any(one.claim.reading.label for one in _given(case))
    if used not in values or is_named:
        return
    worst = min(values, key=values.__getitem__)
    if values[used] - values[worst] >= case.options["min_gap"]:
        other = number.like(values[worst] * verdict.scale)
        message = (
            f"{number.text} is by the filter {used}, which is not named; {worst} gives {other}"
        )
        yield about(verdict, message, "Name the filter, or give both.", cause=results)


def _under(reading: Reading, key: Reading) -> Reading:
    return reading.but(label=key.label).with_params(**{SCORING: None})


def _logged(case: Case) -> list[tuple[PredictionSet, Coverage]]:
    case.require_task(has_stored_scores=True)
    found = [(data, data.coverage) for data in case.predictions().sets if data.coverage]
    if not found:
        raise NotChecked("no log of a harness states the number of examples")
    return found


def _given(case: Case) -> list[Verdict]:
    """The reported values that were compared with these predictions."""
    return [
        verdict
        for verdict in case.verdicts
        if verdict.claim.kind == "metric" and verdict.recomputed is not None
        if predictions_of(verdict.evidence) is case.results
    ]


RULES = (missing_rows, subset_as_benchmark, unanswered_questions, unnamed_selection)
