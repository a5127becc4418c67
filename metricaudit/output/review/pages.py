"""What goes on a submission's page, and on the index of many."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from metricaudit.checks.audit import Audit
from metricaudit.checks.pages import page
from metricaudit.core.errors import Problem
from metricaudit.core.grouping import grouped
from metricaudit.metrics.results import Results
from metricaudit.output.plots.by_task import plots_of
from metricaudit.output.plots.canvas import Plot
from metricaudit.output.review.answers import MISTAKES
from metricaudit.output.review.checklist import STATUSES, checklist
from metricaudit.output.review.marked_text import MarkedText, spanned_rows
from metricaudit.output.review.overview import OUTCOMES, Overview
from metricaudit.output.review.rendering import render
from metricaudit.output.review.viva import questions
from metricaudit.output.tables import summary as tables
from metricaudit.output.tables.grid import Grid
from metricaudit.output.tables.mistakes import mistakes_grid
from metricaudit.predictions.sets import UNNAMED_MODEL
from metricaudit.tasks.plain_words import plain_words

INDEX, SUMMARY = "index.html", "summary.csv"


@dataclass(frozen=True)
class _Evaluation:
    name: str | None
    words: list[str]
    key_results: Grid | None
    tables: list[Grid]
    plots: list[tuple[Markup, Plot]]
    plotted: str
    mistakes: Grid | None


def submission_page(audit: Audit, overview: Overview, copies: Mapping[str, str]) -> bytes:
    """`copies` maps each Word report to the file of its commented copy."""
    unchecked = [verdict for verdict in audit.verdicts if verdict.status == "unchecked"]
    return render(
        "submission.html",
        audit=audit,
        overview=overview,
        outcomes=OUTCOMES,
        rule_page=page,
        copies=copies,
        checklist=list(checklist(audit)),
        statuses=STATUSES,
        unchecked=Counter(verdict.reason or "" for verdict in unchecked).most_common(),
        not_checked=_rules_by_reason(audit, "not-checked"),
        turned_off=_rules_by_reason(audit, "off"),
        turned_down=list(_turned_down(audit)),
        evaluations=[_evaluation(case.held) for case in audit.cases if case.held],
        text=MarkedText(audit),
        spanned_rows=spanned_rows,
        questions=questions(audit),
    )


def broken_page(overview: Overview, problems: Sequence[Problem]) -> bytes:
    return render("broken.html", overview=overview, outcomes=OUTCOMES, problems=problems)


def index_page(overviews: Sequence[Overview], strays: Sequence[str]) -> bytes:
    counts = Counter(overview.outcome for overview in overviews)
    return render(
        "index.html",
        overviews=overviews,
        outcomes=OUTCOMES,
        counts=counts,
        csv=SUMMARY,
        strays=strays,
    )


def _evaluation(results: Results) -> _Evaluation:
    grids = (tables.class_results, tables.spread_over_repeats, tables.slice_results)
    model, run = results.headline.model, results.scored(results.headline).data.run
    name = "the model" if model == UNNAMED_MODEL else str(model)
    return _Evaluation(
        results.evaluation.name,
        plain_words(results),
        tables.key_results(results),
        list(filter(None, (make(results) for make in grids))),
        [(Markup(plot.inline_svg()), plot) for plot in plots_of(results)],
        f"{name}, run {run}" if run else name,
        mistakes_grid(results, MISTAKES),
    )


def _rules_by_reason(audit: Audit, status: str) -> dict[str, list[str]]:
    rules = [rule for rule in audit.statuses if rule.status == status]
    if status == "off":  # nobody has turned an optional rule off
        rules = [rule for rule in rules if not page(rule.rule).is_optional]
    return {
        reason: list(dict.fromkeys(rule.rule for rule in alike))
        for reason, alike in grouped(rules, lambda rule: rule.reason or "").items()
    }


def _turned_down(audit: Audit) -> Iterable[tuple[str, str]]:
    """Severities and options that the author changed, short of turning the rule off."""
    if audit.manifest is None:
        return
    for rule, setting in {**audit.manifest.extends.rules, **audit.manifest.rules}.items():
        changes = [f"`{name}: {value}`" for name, value in setting.options.items()]
        if setting.severity not in (None, "off", page(rule).severity):
            changes.insert(0, f"{setting.severity} in place of {page(rule).severity}")
        if changes:
            yield rule, ", ".join(changes)
