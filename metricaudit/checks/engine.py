"""Run every rule on every evaluation, and keep each rule's status."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from metricaudit.checks import (
    benchmarks,
    checklist,
    choice,
    comparisons,
    leakage,
    numbers,
    presentation,
)
from metricaudit.checks.case import Case
from metricaudit.checks.findings import (
    SEVERITIES,
    DoesNotApply,
    Finding,
    Outcome,
    Related,
    RuleStatus,
)
from metricaudit.checks.pages import page
from metricaudit.checks.settings import OFF, Choices, Setting, allows_waivers, is_milder, setting_of
from metricaudit.checks.waivers import FORBIDDEN, Waivers
from metricaudit.core.grouping import grouped
from metricaudit.core.phrasing import listed
from metricaudit.history.git import NoHistory
from metricaudit.manifest.model import Manifest, Waiver
from metricaudit.metrics.tallies import NoValue

Rule = Callable[[Case], Iterator[Finding]]

UNUSED_WAIVER = "unused-waiver"  # it looks at what all the others found, so it runs last
_ADVICE = ("checklist", "choice", "presentation")
_ABSENCES = ("missing-", "incomplete-", "required-", "one-sided-", "unexplained-")
# A rule may stay quiet about what an earlier one has named, so the order matters.
_FAMILIES = (checklist, benchmarks, numbers, choice, comparisons, leakage, presentation)
RULES: dict[str, Rule] = {
    rule.__name__.replace("_", "-"): rule for family in _FAMILIES for rule in family.RULES
}


def run_rules(
    cases: Sequence[Case], manifest: Manifest | None, declared: Sequence[Waiver], choices: Choices
) -> tuple[list[Finding], list[RuleStatus]]:
    waivers = Waivers(declared, allows_waivers(manifest, choices))
    is_guessed = manifest is not None and manifest.guessed
    path = manifest.source.name if manifest and not is_guessed else None
    runners = {
        rule: _Runner(rule, setting_of(rule, manifest, choices), waivers)
        for rule in (*RULES, UNUSED_WAIVER)
    }
    statuses = []
    for case in cases:
        for rule, check in RULES.items():
            runner = replace(runners[rule], doubt=_doubt(case))
            case.options, case.severity = runner.setting.options, runner.severity
            findings, status = runner.run(check(case))
            case.findings += (_with_caveat(finding, case) for finding in findings)
            statuses.append(replace(status, manifest=path, evaluation=_name(case)))
    has_run = {done.rule for done in statuses if done.status not in (OFF, "not-checked")}
    unused, status = runners[UNUSED_WAIVER].run(waivers.unused(has_run))
    statuses.append(replace(status, manifest=path))
    findings = list(_one_per_cause([*_across_evaluations(cases), *unused]))
    return sorted(findings, key=_gravest_first), statuses


def _gravest_first(finding: Finding) -> tuple[object, ...]:
    """What the report gets wrong comes before what it might add, and notes come last."""
    family, severity = page(finding.rule).family, finding.severity
    is_advice = family in _ADVICE and not finding.is_misstatement
    rank = severity == "note", is_advice, SEVERITIES.index(severity), family != "numbers"
    return *rank, finding.location.order


@dataclass(frozen=True)
class _Runner:
    rule: str
    setting: Setting
    waivers: Waivers
    doubt: str | None = None  # why the guess at the predictions may be wrong

    def run(self, findings: Iterator[Finding]) -> tuple[list[Finding], RuleStatus]:
        """A rule does nothing until iterated."""
        if self.setting.severity == OFF:
            return [], RuleStatus(self.rule, OFF, self.setting.off_because)
        found: list[Finding] = []
        status = RuleStatus(self.rule, "passed")
        try:
            for finding in findings:
                found.append(self._completed(finding))
        except Outcome as outcome:
            applies = not isinstance(outcome, DoesNotApply)
            status = RuleStatus(self.rule, outcome.status, str(outcome), applies=applies)
        except (NoValue, NoHistory) as why:
            status = RuleStatus(self.rule, "not-checked", str(why))
        if any(not finding.waived for finding in found):
            return found, RuleStatus(self.rule, "failed")
        if found:
            return found, RuleStatus(self.rule, "declared", f"waived: {found[0].waived}")
        return [], status

    @property
    def severity(self) -> str:
        """Of a finding that rests on the predictions."""
        is_lowered = self.doubt and self.setting.severity == "error"
        return "warning" if is_lowered else self.setting.severity

    def _completed(self, finding: Finding) -> Finding:
        severity = self.setting.severity if finding.rests_on_words else self.severity
        if self.setting.is_advice and not finding.is_misstatement:
            severity = "warning"
        if finding.at_most and is_milder(finding.at_most, severity):
            severity = finding.at_most
        finding = replace(finding, rule=self.rule, severity=severity)
        if self.setting.is_overruled:
            finding = finding.with_note("not turned down", FORBIDDEN)
        return self.waivers.applied(finding)


def _with_caveat(finding: Finding, case: Case) -> Finding:
    """What a report seems to lack may be in a part of it that could not be read."""
    unread = [gap.location for document in case.documents for gap in document.gaps]
    is_in_report = any(document.source.name == finding.location.path for document in case.documents)
    if unread and is_in_report and finding.rule.startswith(_ABSENCES):
        why = f"it may be in a part that could not be read, such as {unread[0]}"
        return finding.with_note("not sure", why)
    return finding


def _doubt(case: Case) -> str | None:
    return case.results.evaluation.doubt if case.results else None


def _name(case: Case) -> str | None:
    return case.results.evaluation.name if case.results else None


def _across_evaluations(cases: Sequence[Case]) -> Iterator[Finding]:
    """A finding that several evaluations share is given once, and says which they are."""
    alike: dict[object, tuple[Finding, list[str]]] = {}
    for case in cases:
        for finding in case.findings:
            key = (finding.rule, finding.message, finding.location, finding.verdicts)
            _, names = alike.setdefault(key, (finding, []))
            if name := _name(case):
                names.append(name)
    for finding, names in alike.values():
        if len(cases) > 1 and names and page(finding.rule).family != "numbers":
            finding = replace(finding, notes=(("evaluation", listed(names)), *finding.notes))
        yield finding


def _one_per_cause(findings: Sequence[Finding]) -> Iterator[Finding]:
    for first, *others in grouped(findings, _cause).values():
        related = [Related(other.location, other.message) for other in others]
        verdicts = [verdict for other in others for verdict in other.verdicts]
        yield replace(
            first, related=(*first.related, *related), verdicts=(*first.verdicts, *verdicts)
        )


def _cause(finding: Finding) -> Hashable:
    if finding.cause is None:
        return object()  # equal to no other
    return finding.rule, finding.severity, finding.waived, finding.cause
