"""An evaluation's split, classes, baseline, threshold, slices and headline model."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from metricaudit.claims.context.scope import BASELINE, OURS
from metricaudit.core.phrasing import figure
from metricaudit.core.source import Source
from metricaudit.discover.draft import Ask, EntryDraft, EvaluationDraft, Threshold
from metricaudit.discover.drafting.evaluations import headline_split
from metricaudit.discover.drafting.report_names import (
    name_classes,
    name_models,
    name_positive_class,
    name_split,
)
from metricaudit.discover.drafting.reports import Reports
from metricaudit.discover.inference.class_names import listed_class_names
from metricaudit.discover.inference.detections import protocol_doubt
from metricaudit.discover.inference.reported_threshold import reported_threshold
from metricaudit.discover.inference.reproduced_numbers import distinct
from metricaudit.discover.inference.threshold_range import USUAL_THRESHOLD, ThresholdRange
from metricaudit.predictions.roles import column_names
from metricaudit.predictions.sets import PredictionSet

_WIDE_RANGE = 0.02
_OFFICIAL_TRUTH = re.compile(r"instances_val20[0-9]{2}")
_TYPED_NUMBER = re.compile(r"-?[0-9]{0,9}[.,]?[0-9]{1,17}")


def fill_in_settings(
    evaluation: EvaluationDraft, files: Sequence[Source], reports: Reports, ask: Ask
) -> None:
    entries = evaluation.entries
    name_split(evaluation, reports)
    _set_split(evaluation, ask)
    name_models(evaluation, reports)
    names = next((entry.class_names for entry in entries if entry.class_names), None)
    evaluation.class_names = names or listed_class_names(evaluation.sets[0].classes, files)
    name_classes(evaluation, reports)
    evaluation.baseline = _baseline(evaluation, reports)
    if evaluation.traits.has_positive_class:
        name_positive_class(evaluation, reports)
        _set_positive(evaluation, ask)
    if evaluation.traits.has_threshold:
        _set_threshold(evaluation, reports, ask)
    if evaluation.traits.has_boxes:
        _settle_protocol(evaluation, reports)
    _add_slices(evaluation, reports)
    _put_headline_first(evaluation, reports, ask)


def _baseline(evaluation: EvaluationDraft, reports: Reports) -> str | None:
    """A file of that name, or the trivial one unless the report's baseline may be another."""
    entries, task = evaluation.entries, evaluation.traits
    if files := {entry.model for entry in entries if entry.is_baseline}:
        has_rival = not all(entry.is_baseline for entry in entries)
        return files.pop() if len(files) == 1 and has_rival else None
    named = {claim.reading.model for claim in reports.claims}
    if trivial := [name for name in task.baselines if name in named]:
        return trivial[0] if BASELINE not in named else None
    has_other = reports.stating("baseline") or len(named) > 1 or BASELINE in named
    if has_other or task.has_queries or any("baseline" in claim.cues for claim in reports.claims):
        return None
    return next(iter(task.baselines), None)


def _set_split(evaluation: EvaluationDraft, ask: Ask) -> None:
    evaluation.split = headline_split(evaluation.entries)
    first = evaluation.entries[0]
    evaluation.is_official = bool(_OFFICIAL_TRUTH.search(first.truth_file or ""))
    if evaluation.split != "validation" or evaluation.is_official or evaluation.is_saved:
        return
    question = f"{first.file} is named like validation data. Which split is it?"
    reply = ask(question, ["validation", "test"], "validation")
    if reply is None:
        evaluation.doubts["split"] = (
            "are the reported numbers from validation data? No test predictions were found"
        )
    elif reply == "test":
        evaluation.split = reply
        for entry in evaluation.entries:
            if entry.split == "validation":
                entry.split = reply


def _set_positive(evaluation: EvaluationDraft, ask: Ask) -> None:
    data = max(evaluation.sets, key=lambda data: data.score is not None)
    likely = data.classes[data.positive]
    if not data.positive_is_guessed:
        evaluation.positive = likely
        return
    evaluation.positive = ask("Which class is the positive one?", data.classes, likely)
    if evaluation.positive is None:
        # Left undeclared, a bare "recall" may be either class's, and so cannot be called wrong.
        basis = "the rarer class" if data.score is None else "the class with the higher scores"
        evaluation.doubts["positive"] = f"is `{likely}` the positive class? It is {basis}"
        evaluation.likely_positive = likely


def _set_threshold(evaluation: EvaluationDraft, reports: Reports, ask: Ask) -> None:
    """From files that hold both scores and labels: one for all the models, or one for each."""
    by_entry = {entry: _threshold_ranges(entry) for entry in evaluation.entries}
    by_entry = {entry: ranges for entry, ranges in by_entry.items() if ranges}
    if not by_entry:
        _ask_threshold(evaluation, reports, ask)
        return
    shared = _shared_per_label(list(by_entry.values()))
    evaluation.threshold = _plainest(shared, next(iter(by_entry)).sets[0])
    if evaluation.threshold is not None:
        evaluation.threshold_reason = "it turns the stored scores into the stored labels"
        low, high = shared[0]
        if evaluation.threshold not in ("0.5", "0") and high - low > _WIDE_RANGE:
            evaluation.doubts["threshold"] = (
                f"which threshold was used? Any above {figure(low)} and up to {figure(high)} "
                "gives the stored labels"
            )
        return
    for entry, ranges in by_entry.items():
        entry.threshold = _plainest(ranges, entry.sets[0])
        if entry.threshold is None:
            name = entry.model or entry.file
            entry.doubts.append(f"do the scores belong to {name}? No threshold gives its labels")


def _ask_threshold(evaluation: EvaluationDraft, reports: Reports, ask: Ask) -> None:
    scored = [data for data in evaluation.sets if data.score is not None]
    if not scored:
        return
    reported = [data for data in scored if data.split == evaluation.split] or scored
    claims, stated = reports.claims, reports.thresholds
    guess = reported_threshold(reported, claims, stated) if claims else None
    default = f"{guess[0] if guess else USUAL_THRESHOLD:g}"
    reply = ask("At what score does a case count as positive?", default=default)
    if reply and _TYPED_NUMBER.fullmatch(reply):
        evaluation.threshold = reply.replace(",", ".")
        return
    if guess and reply is None:
        evaluation.threshold, evaluation.threshold_reason = default, guess[1]
    if evaluation.threshold is None or float(default) not in stated:
        evaluation.doubts["threshold"] = "which threshold was used? The files hold scores alone"


def _threshold_ranges(entry: EntryDraft) -> list[ThresholdRange]:
    """One for each column of scores."""
    per_set = []
    for data in entry.sets:
        if data.score is not None and data.prediction is not None:
            has_flags = data.traits.has_label_sets
            flags = data.prediction if has_flags else data.prediction == data.positive
            columns = (np.reshape(values, (data.rows, -1)).T for values in (data.score, flags))
            per_set.append(list(map(ThresholdRange.between, *columns)))
    return _shared_per_label(per_set)


def _shared_per_label(lists: list[list[ThresholdRange]]) -> list[ThresholdRange]:
    return [ThresholdRange.shared(of_label) for of_label in zip(*lists, strict=False)]


def _plainest(ranges: list[ThresholdRange], data: PredictionSet) -> Threshold | None:
    usual = USUAL_THRESHOLD if data.score_kind == "probability" else 0
    if single := ThresholdRange.shared(ranges).plainest(usual):
        return single
    per_label = list(filter(None, (of_label.plainest(usual) for of_label in ranges)))
    if data.traits.has_label_sets and len(per_label) == len(data.classes):
        return dict(zip(data.classes, per_label, strict=True))
    return None


def _settle_protocol(evaluation: EvaluationDraft, reports: Reports) -> None:
    """Only COCO's tool breaks its results down by the size of the object."""
    if any(claim.reading.param("area") for claim in reports.claims):
        for entry in evaluation.entries:
            entry.doubts = [doubt for doubt in entry.doubts if doubt != protocol_doubt("coco")]


def _add_slices(evaluation: EvaluationDraft, reports: Reports) -> None:
    """Declare a column if two or more of its values stand beside reported numbers."""
    if not any(entry.possible_slices for entry in evaluation.entries):
        return  # and spare reading the reports
    words = {word.casefold() for claim in reports.claims for word in claim.context}
    for entry in evaluation.entries:
        slices = [name for name, values in entry.possible_slices.items() if len(values & words) > 1]
        if slices:
            declared = column_names(entry.columns, "slices")
            entry.columns["slices"] = list(dict.fromkeys([*declared, *slices]))


def _put_headline_first(evaluation: EvaluationDraft, reports: Reports, ask: Ask) -> None:
    names = [entry.model for entry in evaluation.entries if entry.model]
    if len(set(names)) < 2:
        return
    called_best = Counter(said.winner for said in reports.comparisons if said.loser is None)
    cited = Counter(claim.reading.model for claim in reports.claims)
    meant: Counter[str | None] = Counter()
    for entry in evaluation.entries:
        given = reports.given_by(entry) if cited[None] or cited[OURS] else []
        meant[entry.model] += distinct(c for c in given if c.reading.model in (None, OURS))
        if entry.alias:
            cited[entry.model] = cited[entry.alias]
    # Of `epoch1` and `epoch2`, or of two dates, the later is the likelier.
    if len({re.sub("[0-9]", "", name) for name in names}) == 1 and names[0][0].isalpha():
        names.reverse()
    ranked = sorted(
        dict.fromkeys(names),
        key=lambda name: (
            name == evaluation.baseline,
            -meant[name],
            -called_best[name],
            -cited[name],
        ),
    )
    reply = ask("Which model are the headline numbers about?", ranked, ranked[0])
    headline = reply or ranked[0]
    evaluation.entries.sort(key=lambda entry: entry.model != headline)
    if reply is None and meant[headline] <= meant[ranked[1]]:
        evaluation.doubts["predictions"] = (
            f"is `{headline}` the headline model? A number that names no model is compared with it"
        )
