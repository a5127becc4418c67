"""Questions for the viva, each with the figures that answer it."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass

from metricaudit.checks.audit import Audit
from metricaudit.checks.findings import Finding
from metricaudit.checks.pages import page
from metricaudit.core.phrasing import figure, listed, plural
from metricaudit.core.reading import Reading
from metricaudit.metrics.listing import leading_reading
from metricaudit.metrics.mistakes import weakest_class
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import NoValue
from metricaudit.metrics.uncertainty.intervals import interval
from metricaudit.metrics.uncertainty.paired import rival
from metricaudit.output.tables.mistakes import mistakes_grid

_FEWEST, _MOST, _ANSWERS = 3, 8, 3


@dataclass(frozen=True)
class Question:
    text: str
    answers: list[str]


def questions(audit: Audit) -> list[Question]:
    """One for each rule that fired, gravest first. A clean report still gets the usual ones."""
    results = next((case.held for case in audit.cases if case.held), None)
    figures = _figures(results) if results else {}
    by_rule: dict[str, list[Finding]] = {}
    for finding in audit.findings:
        if not finding.waived and (finding.severity != "note" or finding.rule in figures):
            by_rule.setdefault(finding.rule, []).append(finding)
    answers = {
        rule: [figures[rule]] if rule in figures else list(map(_answer, findings[:_ANSWERS]))
        for rule, findings in by_rule.items()
    }
    for rule, answer in figures.items():
        if len(answers) < _FEWEST:
            answers.setdefault(rule, [answer])
    return [Question(page(rule).question, texts) for rule, texts in answers.items()][:_MOST]


def _answer(finding: Finding) -> str:
    where = f" ({finding.location})" if finding.verdicts else ""
    causes = [f"Likely cause: {text}." for name, text in finding.notes if name == "likely cause"]
    figures = [finding.help] if finding.help and re.search(r"\d\.\d", finding.help) else []
    return " ".join([f"{finding.message}{where}.", *causes, *figures])


def _figures(results: Results) -> dict[str, str]:
    """For the rules that find something missing, that thing."""
    found = {}
    for rule, answer in {
        "missing-baseline": _baseline,
        "missing-spread": _spread,
        "missing-per-class-table": _weakest_class,
        "missing-error-analysis": _worst_mistakes,
        "missing-confusion-matrix": _confusions,
        "missing-class-distribution": _class_sizes,
        "missing-test-setup": _size,
        "roc-auc-on-imbalanced": _alarms,
    }.items():
        with suppress(NoValue):
            found[rule] = answer(results)
    return found


def _size(results: Results) -> str:
    return f"It has {plural(*results.scored(results.headline).data.extent)}."


def _baseline(results: Results) -> str:
    leading, name = leading_reading(results), results.trivial_baseline
    model = figure(results.value(leading))
    trivial = figure(results.value(rival(results, leading, name)))
    return f"The {name} baseline's {results.title(leading)} is {trivial}; the model's is {model}."


def _spread(results: Results) -> str:
    leading = leading_reading(results)
    ends = interval(results, leading)
    low, high = figure(ends.low), figure(ends.high)
    return f"The 95% interval of {results.title(leading)} is {low} to {high}."


def _alarms(results: Results) -> str:
    area = figure(results.value(results.complete(Reading("pr_auc"))))
    precision = results.value_or_none(results.complete(Reading("precision")))
    if precision is None:
        return f"PR-AUC is {area}."
    return f"PR-AUC is {area}, and precision {figure(precision)}."


def _worst_mistakes(results: Results) -> str:
    if not (grid := mistakes_grid(results, _ANSWERS)):
        raise NoValue("there are no mistakes to show")
    header = [name.lower() for name in grid.header[1:3]]
    cells = ((name, map(": ".join, zip(header, rest, strict=False))) for name, *rest in grid.rows)
    each = (f"{name} ({'; '.join(said)})" for name, said in cells)
    return f"For instance, {listed(each)}."


def _classified(results: Results) -> tuple[Scored, list[str]]:
    if not results.traits.has_classes:
        raise NoValue("there are no classes")
    scored = results.scored(results.headline)
    return scored, [f"“{results.class_name(label)}”" for label in scored.data.classes]


def _weakest_class(results: Results) -> str:
    _classified(results)
    weakest = weakest_class(results, results.headline)
    return f"The lowest is {results.title(weakest)}, at {figure(results.value(weakest))}."


def _class_sizes(results: Results) -> str:
    scored, names = _classified(results)
    sizes = sorted(zip(scored.support.tolist(), names, strict=True), reverse=True)
    return f"There are {listed(f'{size:,.0f} of {name}' for size, name in sizes if size)}."


def _confusions(results: Results) -> str:
    if not results.traits.is_single_label:
        raise NoValue("there is no confusion matrix")
    scored, names = _classified(results)
    matrix = scored.confusion()
    cells = zip(matrix.tally.weights.tolist(), matrix.true, matrix.predicted, strict=True)
    mistakes = [
        f"{count:,.0f} of {names[true]} taken for {names[predicted]}"
        for count, true, predicted in sorted(cells, reverse=True)
        if true != predicted
    ]
    return f"Most often, {listed(mistakes[:_ANSWERS])}." if mistakes else "None are."
