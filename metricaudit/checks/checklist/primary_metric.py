"""The one number that decides, and how sure it is."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress

from metricaudit.checks import from_report
from metricaudit.checks.case import Case
from metricaudit.checks.findings import Declared, DoesNotApply, Finding, NotChecked, about
from metricaudit.checks.help_text import with_uncertainty
from metricaudit.checks.leakage.history import was_declared_first
from metricaudit.claims.statements import Grade
from metricaudit.core.phrasing import listed, plural
from metricaudit.history.git import NoHistory
from metricaudit.manifest.model import Primary
from metricaudit.metrics.registry import METRICS
from metricaudit.verify.verdicts import Verdict

_FEWEST_REPEATS = 3  # values per fold or run that show a spread by themselves


def missing_primary_metric(case: Case) -> Iterator[Finding]:
    if case.evaluation is None:
        yield from _from_the_words(case)
        return
    primary, place = case.evaluation.primary, case.where("primary")
    if primary is None:
        help = "Add `primary: {metric: ..., reason: ...}` for the one number that decides."
        yield Finding("the manifest declares no primary metric", place, help)
        return
    if lacks := list(_lacks(primary, case.evaluation.task)):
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
    raise Declared("that it was chosen before the results rests on the manifest")


def _from_the_words(case: Case) -> Iterator[Finding]:
    place = case.report()
    if case.states("primary_metric"):
        raise Declared("the report names its primary metric")
    names = sorted({METRICS[own.reading.metric].title for own in case.reported}, key=str.lower)
    if len(names) < 2:
        raise Declared("the report uses one metric") if names else NotChecked("no result was found")
    message = f"the report gives {listed(names)}, and does not say which one decides"
    yield Finding(message, place, "Name one primary metric, and say why.")


def _lacks(primary: Primary, task: str) -> Iterator[str]:
    stated, metric = primary.reading, METRICS.get(primary.reading.metric)
    has_choices = task in ("multiclass", "multilabel") or stated.metric in ("f1", "fbeta")
    if metric and metric.has_variants and has_choices and not (stated.variant or stated.label):
        yield "variant"
    if not (primary.reason or "").strip():
        yield "reason"


def _of_primary(case: Case, verdicts: Iterable[Verdict]) -> list[Verdict]:
    """The values that may be of the primary metric, the one most like a headline first."""
    own = [v for v in verdicts if _may_be_primary(case, v) and not case.is_baselines(v)]
    return sorted(own, key=case.distance_from_headline)


def _may_be_primary(case: Case, verdict: Verdict) -> bool:
    primary, stated = case.primary, verdict.claim.reading
    if primary is None:
        return True
    is_same_variant = stated.variant in (None, primary.variant) and (
        stated.label is None or verdict.reading.label == primary.label
    )
    return (
        verdict.reading.metric == primary.metric
        and (is_same_variant or primary.variant is None or _leaves_variant_open(case))
        and all(stated.param(name) in (None, value) for name, value in primary.params)
    )


def _leaves_variant_open(case: Case) -> bool:
    evaluation = case.declared()
    return bool(evaluation.primary and "variant" in _lacks(evaluation.primary, evaluation.task))


def missing_spread(case: Case) -> Iterator[Finding]:
    place, values = case.place_of_results(), _of_primary(case, case.reported)
    if _has_spread(case, values):
        return
    size, noun = case.size() if case.held else (_stated_size(case), "example")
    if size >= case.options["min_examples"]:
        raise DoesNotApply(f"the test set has {plural(size, noun)}")
    if not values and (case.has_fired("missing-primary-metric") or not case.reported):
        raise NotChecked("no report gives the primary metric")
    reading = case.primary or (values[0].reading if values else None)
    why = METRICS[reading.metric].no_interval if reading else None
    if why and case.held and not case.held.repeats(case.held.headline):
        raise NotChecked(f"there is one run, and no interval can be given: {why}")
    lack = f"{case.title(case.primary)} has no" if case.primary else "no result has a"
    message = f"{lack} spread or interval, on only {plural(size, noun)}"
    shown = with_uncertainty(case, reading) if reading else None
    help = (
        f"Report {shown}." if shown else "Give a 95% interval, or the spread over folds or seeds."
    )
    yield about(values[0], message, help) if values else Finding(message, place, help)


def _has_spread(case: Case, values: list[Verdict]) -> bool:
    repeats = {(own.claim.reading.fold, own.claim.reading.param("run")) for own in values}
    return (
        bool(_of_primary(case, case.with_spread))
        or len(repeats) >= _FEWEST_REPEATS
        or any(
            not case.primary or not named or case.primary.metric in named
            for fact in case.statements.stating("spread_given")
            for named in [{own.metric for own in fact.metrics}]
        )
    )


def _stated_size(case: Case) -> int:
    def of_the_test_set(metric: str) -> list[Verdict]:
        firm = (own for own in case.counts(metric) if own.claim.doubt.grade == Grade.FIRM)
        return [own for own in firm if own.reading.split in ("test", "held-out")]

    sizes = {int(own.claim.number.value) for own in of_the_test_set("examples")}
    if not sizes and (
        supports := from_report.supports(v.claim for v in of_the_test_set("support"))
    ):
        sizes = {int(sum(supports.values()))}
    if len(sizes) != 1:
        raise NotChecked("the size of the test set is not known")
    return sizes.pop()
