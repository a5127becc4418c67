"""An evaluation's split, positive class, threshold and baseline, from its predictions."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from metricaudit.core.phrasing import figure
from metricaudit.core.source import Source
from metricaudit.discover.draft import Ask, EntryDraft, EvaluationDraft
from metricaudit.discover.drafting.evaluations import headline_split
from metricaudit.discover.drafting.reports import Reports
from metricaudit.discover.inference.class_names import listed_class_names
from metricaudit.discover.inference.reported_threshold import reported_cut
from metricaudit.discover.inference.threshold_range import Gap
from metricaudit.predictions.sets import PredictionSet

_WIDE_GAP = 0.02
_OFFICIAL_TRUTH = re.compile(r"instances_val20[0-9]{2}")


def settle(
    evaluation: EvaluationDraft, files: Sequence[Source], reports: Reports, ask: Ask
) -> None:
    _settle_split(evaluation, ask)
    entries = evaluation.entries
    evaluation.class_names = next((own.class_names for own in entries if own.class_names), {})
    evaluation.class_names = evaluation.class_names or listed_class_names(
        evaluation.sets[0].classes, files
    )
    baselines = [own.model for own in entries if own.is_baseline]
    if len(set(baselines)) == 1 and not all(own.is_baseline for own in entries):
        evaluation.baseline = baselines[0]
    if evaluation.task == "binary":
        _settle_positive(evaluation, ask)
    if evaluation.task in ("binary", "multilabel"):
        _settle_threshold(evaluation, reports, ask)


def _settle_split(evaluation: EvaluationDraft, ask: Ask) -> None:
    evaluation.split = headline_split(evaluation.entries)
    first = evaluation.entries[0]
    evaluation.is_official = bool(_OFFICIAL_TRUTH.search(first.truth_file or ""))
    if evaluation.split != "validation" or evaluation.is_official:
        return
    question = f"{first.file} is named like validation data. Which split is it?"
    answer = ask(question, ["validation", "test"], "validation")
    if answer is None:
        evaluation.doubts["split"] = (
            "are the reported numbers from validation data? No test predictions were found"
        )
    elif answer == "test":
        evaluation.split = answer
        for entry in evaluation.entries:
            entry.split = answer if entry.split == "validation" else entry.split


def _settle_positive(evaluation: EvaluationDraft, ask: Ask) -> None:
    data = max(evaluation.sets, key=lambda own: own.score is not None)
    evaluation.positive = data.classes[data.positive]
    if not data.positive_is_guessed:
        return
    basis = "the rarer class" if data.score is None else "the class with the higher scores"
    default = evaluation.positive
    evaluation.positive = ask("Which class is the positive one?", data.classes, default)
    if evaluation.positive is None:
        # Left undeclared, a bare "recall" may be either class's, and so accuses nobody.
        evaluation.doubts["positive"] = f"is `{default}` the positive class? It is {basis}"
        evaluation.reasons["positive"] = default


def _settle_threshold(evaluation: EvaluationDraft, reports: Reports, ask: Ask) -> None:
    gaps = {own: _gaps(own) for own in evaluation.entries}
    stored = {entry: own for entry, own in gaps.items() if own}
    if not stored:
        _ask_threshold(evaluation, reports, ask)
        return
    data = next(iter(stored)).sets[0]
    shared = [Gap.shared(column) for column in zip(*stored.values(), strict=False)]
    evaluation.threshold = _threshold(shared, data)
    if evaluation.threshold is not None:
        evaluation.reasons["threshold"] = "it turns the stored scores into the stored labels"
        gap = shared[0]
        if evaluation.threshold not in ("0.5", "0") and gap.high - gap.low > _WIDE_GAP:
            evaluation.doubts["threshold"] = (
                f"which threshold was used? Any above {figure(gap.low)} and up to "
                f"{figure(gap.high)} gives the stored labels"
            )
        return
    for entry, own in stored.items():
        entry.threshold = _threshold(own, entry.sets[0])
        if entry.threshold is None:
            name = entry.model or entry.file
            entry.doubts.append(f"do the scores belong to {name}? No threshold gives its labels")


def _ask_threshold(evaluation: EvaluationDraft, reports: Reports, ask: Ask) -> None:
    scored = [data for data in evaluation.sets if data.score is not None]
    if not scored:
        return
    reported = [data for data in scored if data.split == evaluation.split] or scored
    claims, stated = reports.claims, reports.thresholds
    guess = reported_cut(reported, claims, stated) if claims else None
    default = f"{guess[0]:g}" if guess else "0.5"
    answer = ask("At what score does a case count as positive?", default=default)
    if answer and re.fullmatch(r"-?[0-9]{0,9}[.,]?[0-9]{1,17}", answer):
        evaluation.threshold = answer.replace(",", ".")
        return
    if guess and answer is None:
        evaluation.threshold, evaluation.reasons["threshold"] = default, guess[1]
    if evaluation.threshold is None or float(default) not in stated:
        evaluation.doubts["threshold"] = "which threshold was used? The files hold scores alone"


def _gaps(entry: EntryDraft) -> list[Gap]:
    """One gap for a binary model, and one per label for a multilabel one."""
    per_set = []
    for data in entry.sets:
        if data.score is not None and data.prediction is not None:
            said = (
                data.prediction if data.task == "multilabel" else data.prediction == data.positive
            )
            scores, flags = (np.reshape(own, (data.rows, -1)).T for own in (data.score, said))
            per_set.append(list(map(Gap.between, scores, flags)))
    return [Gap.shared(own) for own in zip(*per_set, strict=False)]


def _threshold(gaps: list[Gap], data: PredictionSet) -> str | dict[str, str] | None:
    usual = 0.5 if data.score_kind == "probability" else 0
    if single := Gap.shared(gaps).plainest(usual):
        return single
    cuts = [cut for gap in gaps if (cut := gap.plainest(usual))]
    is_per_label = data.task == "multilabel" and len(cuts) == len(data.classes)
    return dict(zip(data.classes, cuts, strict=True)) if is_per_label else None
