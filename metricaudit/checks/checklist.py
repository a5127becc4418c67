"""The seven things that every report of results needs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from statistics import fmean, stdev

from metricaudit.checks.case import Case
from metricaudit.checks.findings import Declared, DoesNotApply, Finding, NotChecked, about
from metricaudit.checks.history import distinct_predictions, primary_changes
from metricaudit.claims.lexicon import phrase_key
from metricaudit.claims.scope import BASELINE
from metricaudit.claims.statements import Grade
from metricaudit.core.phrasing import figure, listed
from metricaudit.core.reading import AVERAGES, Reading
from metricaudit.history.git import NoHistory
from metricaudit.manifest.model import CLASSIFICATION, TRIVIAL_BASELINES
from metricaudit.metrics.intervals import interval
from metricaudit.metrics.registry import METRICS
from metricaudit.metrics.tallies import NoValue
from metricaudit.verify.binding import bind
from metricaudit.verify.matching import match_claim
from metricaudit.verify.verdicts import Verdict

_SEEN = ("train", "validation")
_SCORE_ONCE = "Score the final model once on rows that played no part in training or tuning."


def not_test_set(case: Case) -> Iterator[Finding]:
    evaluation = case.evaluation
    if evaluation:
        split = evaluation.split
        if split.name == "train" or (split.name == "validation" and split.method != "official"):
            yield Finding(
                f"the headline numbers come from the {split.name} split",
                case.where("split"),
                _SCORE_ONCE,
            )
            return
        if (split.uses or 1) > 1:
            help = (
                "Iterate on validation data, and say in the report how often the test set was "
                "scored."
            )
            yield Finding(f"the test set was scored {split.uses} times", case.where("split"), help)
    for verdict in case.verdicts:
        if seen := _seen_split(verdict):
            number, name = verdict.claim.number.text, case.title(verdict.reading)
            test = (
                f"; on the test set it is {verdict.shown()}" if verdict.status == "mismatch" else ""
            )
            message = (
                f"{name} {number} stands as a test result, but matches the {seen} predictions{test}"
            )
            yield about(
                verdict,
                message,
                f"Give the test value, or say that this is the {seen} one.",
                cause=seen,
            )
    if evaluation:
        with suppress(NoHistory):
            if case.history and all(len(own) == 1 for own in distinct_predictions(case).values()):
                return
        raise Declared(
            f"the manifest says that the numbers are from the {evaluation.split.name} split"
        )
    case.report()
    splits = {verdict.claim.reading.split for verdict in case.reported}
    if (
        splits
        and splits <= set(_SEEN)
        and case.task != "detection"
        and not case.states("official_split")
    ):
        message = f"every result is from {listed(sorted(map(str, splits)))} data"
        yield about(case.reported[0], message, _SCORE_ONCE)
    if splits & {"test", "cv", "held-out"}:
        raise Declared("the report says that its numbers are from held-out data")
    raise NotChecked("the results do not say which data they are from")


def _seen_split(verdict: Verdict) -> str | None:
    claim, results = verdict.claim, verdict.results
    if (
        claim.kind != "metric"
        or verdict.is_accepted
        or claim.doubt.grade != Grade.FIRM
        or not results
    ):
        return None
    is_headline = verdict.status == "mismatch" and verdict.reading.split == "test"
    if claim.relation != "=" or not (
        is_headline or (claim.reading.split == "test" and "test" not in results.splits())
    ):
        return None
    # An unnamed split and two digits are too little to tell a validation figure from a slip.
    if claim.reading.split is None and claim.number.digits < 3:
        return None
    for split in _SEEN if results.evaluation.split.method != "official" else _SEEN[:1]:
        for candidate in bind([claim.reading.but(split=split)], claim.cues, [results]):
            value = results.value_or_none(candidate.reading)
            if (
                value is not None
                and candidate.reading.split == split
                and (found := match_claim(claim, value, claim.reading.metric))
                and found[0].status == "verified"
            ):
                return split
    return None


def unnamed_variant(case: Case) -> Iterator[Finding]:
    case.place_of_results()
    for verdict in case.verdicts:
        if verdict in case.reported and (choices := _open_variants(case, verdict)):
            claim = verdict.claim
            name = claim.name.words if claim.name else METRICS[claim.reading.metric].title
            fits = [case.title(reading) for reading in verdict.fits]
            help = (
                f"{claim.number.text} matches the {listed(fits, 'and the')}: name it."
                if fits
                else f"Say whether it is {choices}."
            )
            yield about(
                verdict,
                f"`{name}` does not say which variant it is",
                help,
                cause=claim.reading.metric,
            )


def _open_variants(case: Case, verdict: Verdict) -> str | None:
    """The choices that a claim's words leave open, if they leave any."""
    claim = verdict.claim
    metric, (document, block, _) = claim.reading.metric, claim.position
    if (
        claim.spot and (claim.name is None and claim.reading.evaluation)
    ) or "in_words" in claim.cues:
        return None
    defined = [
        own.reading
        for own in case.statements.definitions
        if own.reading.metric == metric
        and own.position.document is document
        and own.position.block <= block + 1
    ]
    defined += (
        [case.primary]
        if document is None and case.primary and case.primary.metric == metric
        else []
    )
    if metric == "map":
        return (
            None
            if claim.reading.param("iou") or any(own.param("iou") for own in defined)
            else "mAP@0.5 or mAP@0.5:0.95"
        )
    if "bare" in claim.cues:
        is_roc = any(fact.position.document is document for fact in case.statements.stating("roc"))
        return None if is_roc and verdict.reading.metric == "roc_auc" else "ROC-AUC or PR-AUC"
    if (
        metric not in ("f1", "fbeta", "precision", "recall")
        or claim.reading.variant
        or claim.reading.label
    ):
        return None
    variants = {own.variant for own in defined}
    if variants and (not verdict.fits or variants & {own.variant for own in verdict.fits}):
        return None
    if metric in ("precision", "recall"):
        is_averaged = (
            all(own.variant in AVERAGES for own in verdict.fits)
            if verdict.fits
            else case.task in CLASSIFICATION[1:] and case.results
        )
        if not is_averaged:
            return None
    return None if case.task == "detection" else "macro, weighted, micro or of one class"


def missing_baseline(case: Case) -> Iterator[Finding]:
    baseline = case.evaluation and case.evaluation.baseline
    help = "Give the score of a trivial answer, or of a simple model, beside yours."
    if case.held:
        trivial = (
            case.held.trivial_baseline if not baseline or baseline.published else baseline.name
        )
        others = ("mae", "rmse") if case.task == "regression" else ("accuracy",)
        readings = dict.fromkeys(
            case.held.complete(own.but(model=trivial))
            for own in (case.leading, *map(Reading, others))
        )
        if scores := case.scores(*readings):
            help = (
                f"Report it beside your result: {case.model_title(trivial)} scores "
                f"{listed(scores)}."
            )
    if case.evaluation and not baseline:
        example = (
            "mean"
            if case.task == "regression"
            else "{name: ..., source: ...}"
            if case.task == "detection"
            else "majority"
        )
        yield Finding(
            "the manifest declares no baseline",
            case.where("baseline"),
            f"Add `baseline: {example}`. {help}",
        )
        return
    place = case.place_of_results()
    values = [verdict for verdict in case.shared if verdict.claim.kind == "metric"]
    names = {str(verdict.claim.reading.model) for verdict in values if verdict.claim.reading.model}
    if (
        case.states("baseline")
        or BASELINE in names
        or any("baseline" in verdict.claim.cues for verdict in values)
    ):
        return
    if baseline:
        bound = {str(verdict.reading.model) for verdict in values if verdict.is_accepted}
        is_given = any(phrase_key(baseline.name) in phrase_key(name) for name in names | bound)
    else:
        rows = {(v.claim.reading.model, v.claim.doubt.reason) for v in values}
        is_given = (
            len(rows) > 1 and (bool(names) or len({v.claim.group for v in values}) > 1)
        ) or bool(names & set(TRIVIAL_BASELINES))
    if not is_given:
        yield Finding(
            "no report gives the score of "
            f"{f'the baseline, {baseline.name}' if baseline else 'a baseline'}",
            place,
            help,
        )


def missing_class_distribution(case: Case) -> Iterator[Finding]:
    place = case.report()
    case.require_task(*CLASSIFICATION)
    if not case.states("class_distribution") and not case.counts(
        "support", "share", "confusion", "tn"
    ):
        help = "Give the number of test examples in each class."
        if case.held:
            sizes = listed(
                f"{size:,.0f} {'of class ' * name.lstrip('-').isdigit()}{name}"
                for name, size in case.supports.items()
            )
            help = f"Say that the {case.held.headline.split} set has {sizes}."
        yield Finding("no report gives the class distribution", place, help)


def missing_threshold(case: Case) -> Iterator[Finding]:
    is_stated = case.states("threshold") or any(
        v.claim.reading.threshold is not None for v in case.reported
    )
    if case.task == "classification" and is_stated:
        return
    if not case.results:
        case.report()
    case.require_task("binary", "multilabel")
    evaluation = case.evaluation
    own = (
        [entry.threshold for entry in evaluation.entries] or [evaluation.threshold]
        if evaluation
        else []
    )
    if own and all(threshold.no_scores for threshold in own):
        raise DoesNotApply("the model has no scores")
    cut = [
        v
        for v in case.reported
        if METRICS[v.reading.metric].uses_threshold and v.claim.reading.threshold is None
    ]
    uncut = [
        data
        for data in (case.held.sets if case.held else ())
        if data.prediction is None and data.threshold is None
    ]
    if (
        evaluation
        and uncut
        and (cut or (case.primary and METRICS[case.primary.metric].uses_threshold))
    ):
        message = (
            f"{uncut[0].path} holds scores, and the manifest declares no threshold to cut them at"
        )
        yield Finding(
            message, case.where("threshold"), "Add `threshold: 0.5`, or the value that you used."
        )
        return
    case.report()
    affected = [
        verdict
        for verdict in cut
        if verdict.reading.metric in ("precision", "recall", "f1", "fbeta")
    ]
    if not affected and not is_stated:
        raise DoesNotApply("no precision, recall or F1 is reported")
    if not is_stated:
        value = case.held.threshold(case.held.headline) if case.held else None
        help = (
            f"Say that it is {value:g}."
            if value is not None
            else "State it. For a model with no scores, set `threshold: none`."
        )
        names = listed(METRICS[verdict.reading.metric].title for verdict in affected)
        yield about(affected[0], f"no report states the threshold behind its {names}", help)


def missing_primary_metric(case: Case) -> Iterator[Finding]:
    if case.evaluation is None:
        place, metrics = case.report(), {verdict.reading.metric for verdict in case.reported}
        if len(metrics) > 1 and not case.states("primary_metric"):
            names = listed(sorted(METRICS[metric].title for metric in metrics))
            yield Finding(
                f"the report gives {names}, and does not say which one decides",
                place,
                "Name one primary metric, and say why.",
            )
        raise Declared(
            "the report names its primary metric"
            if len(metrics) > 1
            else "the report uses one metric"
        )
    primary, place = case.evaluation.primary, case.where("primary")
    if primary is None:
        yield Finding(
            "the manifest declares no primary metric",
            place,
            "Add `primary: {metric: ..., reason: ...}` for the one number that decides.",
        )
        return
    stated, metric = primary.reading, METRICS.get(primary.reading.metric)
    needs_variant = (
        metric
        and metric.has_variants
        and (case.task in CLASSIFICATION[1:] or stated.metric in ("f1", "fbeta"))
    )
    lacks = ["variant"] * bool(needs_variant and not stated.variant and not stated.label) + [
        "reason"
    ] * (not primary.reason)
    if lacks:
        yield Finding(
            f"the primary metric has no {listed(lacks, 'or')}",
            place,
            f"Add {listed(f'`{key}:`' for key in lacks)} under `primary`.",
        )
    if primary.decided == "after_results":
        yield Finding(
            "the primary metric was chosen after the results were known",
            place,
            "Say so in the report, and give the metric that was planned as well.",
        )
    if (
        case.primary
        and (case.documents or case.reported)
        and not _primary_claims(case, case.reported)
    ):
        scores = case.scores(case.primary)
        yield Finding(
            f"no report gives the primary metric, {case.title(case.primary)}",
            case.place_of_results(),
            f"Report {scores[0] if scores else 'it'}.",
        )
    with suppress(NoHistory):
        if case.history and not primary_changes(case) and _was_declared_first(case):
            return
    raise Declared("that it was chosen before the results rests on the manifest")


def _was_declared_first(case: Case) -> bool:
    assert case.history is not None
    return any(
        state.declared and state.declared.primary and not state.blobs
        for state in case.history.states()
    )


def _primary_claims(case: Case, verdicts: list[Verdict]) -> list[Verdict]:
    primary = case.primary
    return [
        verdict
        for verdict in verdicts
        for stated in [verdict.claim.reading]
        if primary is None
        or (
            verdict.reading.metric == primary.metric
            and (stated.variant in (None, primary.variant) or primary.variant is None)
            and (
                stated.label is None
                or verdict.reading.label == primary.label
                or primary.variant is None
            )
            and all(stated.param(name) in (None, value) for name, value in primary.params)
            and stated.model not in (BASELINE, *TRIVIAL_BASELINES)
        )
    ]


def missing_spread(case: Case) -> Iterator[Finding]:
    place = case.place_of_results()
    primary = case.primary
    given = [
        f
        for f in case.statements.stating("spread_given")
        if not primary or not f.metrics or primary.metric in (own.metric for own in f.metrics)
    ]
    per_fold = {
        (v.claim.reading.fold, v.claim.reading.param("run"))
        for v in _primary_claims(case, case.reported)
    }
    if _primary_claims(case, case.with_spread) or given or len(per_fold) > 2:
        return
    stated = {
        v.claim.number.value
        for v in case.counts("examples")
        if v.claim.doubt.grade == Grade.FIRM and v.reading.split == "test"
    }
    if not case.held and len(stated) != 1:
        raise NotChecked("the size of the test set is not known")
    size = case.headline().data.size if case.held else int(stated.pop())
    if size >= case.options["min_examples"]:
        raise DoesNotApply(f"the test set has {size:,} examples")
    name = case.title(primary) if primary else "the result"
    own = _primary_claims(case, case.reported)
    message, help = (
        f"{name} has no spread or interval, on only {size:,} examples",
        _spread_help(case),
    )
    yield about(own[0], message, help) if own else Finding(message, place, help)


def _spread_help(case: Case) -> str:
    with suppress(NoValue, NotChecked):
        results, reading = case.predictions(), case.leading
        name, value = case.title(reading), figure(results.value(reading))
        if repeats := results.repeats(reading):
            values = list(map(results.value, repeats))
            return (
                f"Report {name} {figure(fmean(values))} ± {figure(stdev(values))} (mean ± "
                f"standard deviation of {len(values)})."
            )
        found = interval(results, reading)
        return (
            f"Report {name} {value} (95% CI {figure(found.low)} to {figure(found.high)}, "
            f"{found.method})."
        )
    return "Give a 95% confidence interval, or the spread over folds or seeds."


RULES = (
    not_test_set,
    unnamed_variant,
    missing_baseline,
    missing_class_distribution,
    missing_threshold,
    missing_primary_metric,
    missing_spread,
)
