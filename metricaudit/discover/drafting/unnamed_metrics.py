"""A table that gives one number per data set, and leaves its metric to a note or to custom."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from metricaudit.claims.statements import Claim
from metricaudit.core.reading import OTHER, Reading
from metricaudit.discover.draft import EvaluationDraft
from metricaudit.discover.inference.headers import fitting_headers, header_of
from metricaudit.discover.inference.reproduced_numbers import reproduced_by, results_for

_MOST_ENTRIES = 12


def name_by_numbers(evaluations: Sequence[EvaluationDraft], claims: Sequence[Claim]) -> bool:
    """Give a test set the header, and the metric, under which its files give the numbers."""
    unnamed = list(filter(header_of, claims))
    is_named = False
    for evaluation in evaluations if unnamed else ():
        if found := _best_header(evaluation, unnamed):
            evaluation.name, evaluation.primary = found[0], {"metric": found[1]}
            unnamed = [claim for claim in unnamed if header_of(claim) != found[0]]
            is_named = True
    return is_named


def _best_header(evaluation: EvaluationDraft, claims: Sequence[Claim]) -> tuple[str, str] | None:
    fitting = evaluation.traits.fitting_metrics
    for metric in fitting(results_for(evaluation.entries[0])) if fitting else ():
        read = [replace(claim, reading=Reading(metric)) for claim in claims]
        entries = evaluation.entries[:_MOST_ENTRIES]
        given = (one.claim for entry in entries for one in reproduced_by(entry, read, None, False))
        if headers := fitting_headers(replace(claim, reading=Reading(OTHER)) for claim in given):
            return next(iter(headers)), metric
    return None
