"""What a score means nothing without: a baseline, the class mix and the threshold."""

from __future__ import annotations

from collections.abc import Iterator

from metricaudit.checks import from_report
from metricaudit.checks.case import Case
from metricaudit.checks.findings import DoesNotApply, Finding, NotChecked, about
from metricaudit.checks.leakage.thresholds import require_scores
from metricaudit.claims.doubts import Grade
from metricaudit.claims.lexing.lexicon import phrase_key
from metricaudit.claims.statements import Claim
from metricaudit.core.phrasing import listed
from metricaudit.core.reading import Reading
from metricaudit.manifest.model import Baseline
from metricaudit.metrics.registry import metric_of, metrics_with


def missing_baseline(case: Case) -> Iterator[Finding]:
    baseline = case.baseline
    if case.evaluation and case.task and not baseline and not case.documents:
        usual = case.task.baselines[0] if case.task.baselines else "{name: ..., source: ...}"
        help = f"Add `baseline: {usual}`. {_baseline_help(case, None)}"
        yield Finding("the manifest declares no baseline", case.where("baseline"), help)
        return
    place = case.place_of_results()
    if not _gives_baseline(case, baseline):
        case.require_understood()
        if case.statements.unread_tables and not case.results:
            raise NotChecked("it may be in a table that could not be read")
        name = f"the baseline, {baseline.name}" if baseline else "a baseline"
        yield Finding(f"no report gives the score of {name}", place, _baseline_help(case, baseline))


def _gives_baseline(case: Case, baseline: Baseline | None) -> bool:
    claims = [verdict.claim for verdict in case.values]
    if case.states("baseline") or any(map(from_report.is_of_baseline, claims)):
        return True
    names = {claim.reading.model for claim in claims if claim.reading.model}
    if baseline is None:
        subjects = {(claim.reading.model, claim.doubt.reason) for claim in claims}
        if len(subjects) < 2 or not (names or len({claim.group for claim in claims}) > 1):
            return False
        if any(map(from_report.is_trivial, names)):
            return True
        raise NotChecked("the report seems to score several models, but calls none a baseline")
    if baseline.published and any(claim.doubt.grade == Grade.FOREIGN for claim in claims):
        return True
    names |= {str(verdict.reading.model) for verdict in case.values if verdict.is_accepted}
    return any(phrase_key(baseline.name) in phrase_key(name) for name in names)


def _baseline_help(case: Case, baseline: Baseline | None) -> str:
    if results := case.held:
        model = baseline.name if baseline and not baseline.published else results.trivial_baseline
        readings = [
            case.leading.but(threshold=None),
            *map(Reading, results.traits.baseline_metrics),
        ]
        readings = [results.complete(reading.but(model=model)) for reading in readings]
        if scores := case.scores(*readings):
            return f"Report it beside your result: {case.model_title(model)} gets {listed(scores)}."
    return "Give the score of a trivial answer, or of a simple model, beside yours."


def missing_class_distribution(case: Case) -> Iterator[Finding]:
    place = case.report()
    case.require_task(has_classes=True)
    counts = [verdict.claim for verdict in case.counts("support", "share", "confusion", "tn")]
    is_of_training = _is_of_training_alone(case, counts)
    if (counts or case.states("class_distribution")) and not is_of_training:
        return
    if case.states("pictured_matrix"):
        raise NotChecked("it may be in a picture of the confusion matrix")
    case.require_own_protocol()
    help = "Give the number of test examples in each class."
    if case.held:
        sizes = listed(f"{size:,.0f} of '{name}'" for name, size in case.supports.items())
        help = f"Say that the {case.held.headline.split} set has {sizes}."
    but = " of the test set, only that of the training set" if is_of_training else ""
    yield Finding(f"no report gives the class distribution{but}", place, help)


def _is_of_training_alone(case: Case, counts: list[Claim]) -> bool:
    """A stratified split gives the test set the training set's mix, and so may an unknown one."""
    split = case.evaluation.split if case.evaluation else None
    if split is None or split.method in (None, "stratified") or split.name != "test":
        return False
    blocks = {claim.position for claim in counts}
    facts = case.statements.stating("class_distribution")
    return (
        {claim.reading.split for claim in counts} == {"train"}
        and len(facts) <= len(blocks)
        and all(fact.position in blocks for fact in facts)
    )


def missing_threshold(case: Case) -> Iterator[Finding]:
    is_stated = case.states("threshold") or any(
        verdict.claim.reading.threshold is not None for verdict in case.reported
    )
    if case.results is None:
        case.report()
        if is_stated:
            return
    case.require_task(has_threshold=True)
    if case.evaluation:
        require_scores(case.evaluation)
        path = _file_that_needs_threshold(case)
        if path and (len(set(case.statements.thresholds)) == 1 or not case.documents):
            message = f"{path} holds scores, and the manifest declares no threshold to cut them at"
            help = "Add `threshold: 0.5`, or the value that you used."
            yield Finding(message, case.where("threshold"), help)
            return
    case.report()
    if is_stated:
        return
    affected = case.giving(*metrics_with(is_often_averaged=True))
    if not affected and _file_that_needs_threshold(case) and case.evaluation:
        affected = case.giving(*metrics_with(uses_threshold=True))
    if not affected:
        raise DoesNotApply("no precision, recall or F1 is reported")
    case.require_own_protocol()
    names = listed(metric_of(verdict.reading).title for verdict in affected)
    message = f"no report states the threshold behind its {names}"
    yield about(affected[0], message, _threshold_help(case))


def _file_that_needs_threshold(case: Case) -> str | None:
    """A file of scores alone, where some metric needs labels."""
    needed = [
        verdict.reading for verdict in case.reported if verdict.claim.reading.threshold is None
    ]
    if case.primary:
        needed.append(case.primary)
    if case.held and any(metric_of(reading).uses_threshold for reading in needed):
        for data in case.held.sets:
            if data.prediction is None and data.threshold is None:
                return data.path
    return None


def _threshold_help(case: Case) -> str:
    if case.evaluation is None:
        return "State it. The `predict` method of most libraries cuts at 0.5."
    if case.held and (value := case.held.threshold(case.held.headline)) is not None:
        return f"Say that it is {value:g}."
    if _file_that_needs_threshold(case):
        return "State it, and declare it as in `threshold: 0.5`, so that these can be recomputed."
    return "State it. For a model with no scores, set `threshold: none`."
