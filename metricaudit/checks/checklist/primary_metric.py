"""The one number that decides, and how sure it is."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress

from metricaudit.checks import from_report
from metricaudit.checks.case import Case
from metricaudit.checks.findings import Declared, DoesNotApply, Finding, NotChecked, about
from metricaudit.checks.help_text import with_uncertainty
from metricaudit.checks.leakage.history import was_declared_first
from metricaudit.claims.doubts import Grade
from metricaudit.claims.statements import Claim
from metricaudit.core.phrasing import listed, plural
from metricaudit.history.git import NoHistory
from metricaudit.metrics.registry import metric_of, plain_title
from metricaudit.verify.verdicts import Verdict

_FEWEST_REPEATS = 3  # values per fold or run that show a spread by themselves


def missing_primary_metric(case: Case) -> Iterator[Finding]:
    if case.evaluation is None or (case.evaluation.primary is None and case.documents):
        yield from _by_the_report_alone(case)
        return
    primary, place = case.evaluation.primary, case.where("primary")
    if primary is None:
        help = "Add `primary: {metric: ..., reason: ...}` for the one number that decides."
        yield Finding("the manifest declares no primary metric", place, help)
        return
    if lacks := list(_missing_keys(case)):
        help = f"Add {listed(f'`{key}:`' for key in lacks)} under `primary`."
        yield Finding(f"the primary metric has no {listed(lacks, 'or')}", place, help)
    if primary.decided == "after_results":
        help = "Say so in the report, and give the metric that was planned as well."
        yield Finding("the primary metric was chosen after the results were known", place, help)
    if case.primary and (case.documents or case.reported) and not _of_primary(case, case.reported):
        message = f"no report gives the primary metric, {case.title(case.primary)}"
        help = f"Report {listed(case.scores(case.primary)) or 'it'}."
        yield Finding(message, case.place_of_results(), help)
    with suppress(NoHistory, NotChecked):
        if was_declared_first(case):
            return
    raise Declared("only the manifest says that it was chosen before the results")


def _by_the_report_alone(case: Case) -> Iterator[Finding]:
    place = case.report()
    if case.states("primary_metric"):
        raise Declared("the report names its primary metric")
    names = sorted({plain_title(verdict.reading) for verdict in case.reported}, key=str.lower)
    if not names:
        raise NotChecked("no result was found")
    if len(names) == 1:
        raise Declared("the report uses one metric")
    case.require_understood()
    case.require_own_protocol()
    message = f"the report gives {listed(names)}, and does not say which one decides"
    yield Finding(message, place, "Name one primary metric, and say why.")


def _missing_keys(case: Case) -> Iterator[str]:
    """What the manifest's `primary` should say, and does not."""
    primary = case.declared().primary
    if primary is None:
        return
    stated, metric = primary.reading, metric_of(primary.reading)
    has_choices = metric.is_f_score or (case.task and case.task.has_many_classes)
    has_choices = has_choices and (case.task is None or bool(case.task.averages))
    if metric.has_variants and has_choices and not (stated.variant or stated.label):
        yield "variant"
    if not (primary.reason or "").strip() and not case.states("metric_reason"):
        yield "reason"


def _of_primary(case: Case, verdicts: Iterable[Verdict]) -> list[Verdict]:
    """The values that may be of the primary metric, the one most like a headline first."""
    values = [
        verdict
        for verdict in verdicts
        if _may_be_primary(case, verdict) and not case.is_of_baseline(verdict)
    ]
    return sorted(values, key=case.distance_from_headline)


def _may_be_primary(case: Case, verdict: Verdict) -> bool:
    primary, stated = case.primary, verdict.claim.reading
    if primary is None:
        return True
    is_same_class = stated.label is None or verdict.reading.label == primary.label
    is_same_variant = is_same_class and stated.variant in (None, primary.variant)
    return (
        verdict.reading.metric == primary.metric
        and (is_same_variant or primary.variant is None or "variant" in _missing_keys(case))
        and all(stated.param(name) in (None, value) for name, value in primary.params)
    )


def missing_spread(case: Case) -> Iterator[Finding]:
    place, values = case.place_of_results(), _of_primary(case, case.reported)
    if _has_spread(case, values):
        return
    case.require_understood()
    case.require_own_protocol()
    size, noun = case.size() if case.held else (_stated_size(case), "example")
    if size >= case.options["min_examples"]:
        raise DoesNotApply(f"the test set has {plural(size, noun)}")
    if not values and (case.has_fired("missing-primary-metric") or not case.reported):
        raise NotChecked("no report gives the primary metric")
    reading = case.primary or (values[0].reading if values else None)
    why = metric_of(reading).no_interval if reading else None
    if why and case.results and not (case.held and case.held.repeats(case.held.headline)):
        raise NotChecked(f"there is one run at most, and no interval can be given: {why}")
    lack = f"{case.title(case.primary)} has no" if case.primary else "no result has a"
    message = f"{lack} spread or interval, on only {plural(size, noun)}"
    shown = with_uncertainty(case, reading) if reading else None
    help = (
        f"Report {shown}." if shown else "Give a 95% interval, or the spread over folds or seeds."
    )
    yield about(values[0], message, help) if values else Finding(message, place, help)


def _has_spread(case: Case, values: list[Verdict]) -> bool:
    repeats = {(value.claim.reading.fold, value.claim.reading.param("run")) for value in values}
    if _of_primary(case, case.with_spread) or len(repeats) >= _FEWEST_REPEATS:
        return True
    for fact in case.statements.stating("spread_given"):
        named = {name.metric for name in fact.metrics}
        if not case.primary or not named or case.primary.metric in named:
            return True
    return False


def _stated_size(case: Case) -> int:
    sizes = {int(claim.number.value) for claim in _test_counts(case, "examples")}
    if not sizes and (supports := from_report.supports(_test_counts(case, "support"))):
        return int(sum(supports.values()))
    if len(sizes) != 1:
        raise NotChecked("the size of the test set is not known")
    return sizes.pop()


def _test_counts(case: Case, metric: str) -> list[Claim]:
    return [
        verdict.claim
        for verdict in case.counts(metric)
        if verdict.claim.doubt.grade == Grade.FIRM and verdict.reading.split in ("test", "held-out")
    ]
