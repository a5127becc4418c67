"""Run every rule on every evaluation, and keep each rule's status."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from metricaudit.checks import checklist, choice, comparisons, leakage, numbers, presentation
from metricaudit.checks.case import Case
from metricaudit.checks.findings import SEVERITIES, Finding, Outcome, Related, RuleStatus
from metricaudit.checks.pages import page
from metricaudit.checks.settings import OFF, Choices, Setting, allows_waivers, setting_of
from metricaudit.checks.waivers import FORBIDDEN, Waivers
from metricaudit.core.phrasing import listed
from metricaudit.history.git import NoHistory
from metricaudit.manifest.model import Manifest, Waiver
from metricaudit.metrics.tallies import NoValue

Rule = Callable[[Case], Iterator[Finding]]

UNUSED_WAIVER = "unused-waiver"  # it looks at what all the others found, so it runs last
_ABSENCES = ("missing-", "incomplete-", "required-", "one-sided-", "unexplained-")
# A rule may stay quiet about what an earlier one has named, so the order matters.
_FAMILIES = (checklist, numbers, choice, comparisons, leakage, presentation)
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
        rule: _Runner(
            rule,
            setting_of(rule, manifest, choices),
            waivers,
            distrusts=is_guessed and choices.distrust_guesses,
        )
        for rule in (*RULES, UNUSED_WAIVER)
    }
    statuses = []
    for case in cases:
        for rule, check in RULES.items():
            setting = runners[rule].setting
            case.options, case.severity = setting.options, runners[rule].severity()
            found, status, reason = runners[rule].run(check(case))
            case.findings += (_with_caveat(own, case) for own in found)
            statuses.append(RuleStatus(rule, status, reason, path, _name(case)))
    has_run = {own.rule for own in statuses if own.status not in (OFF, "not-checked")}
    unused, status, reason = runners[UNUSED_WAIVER].run(waivers.unused(has_run))
    statuses.append(RuleStatus(UNUSED_WAIVER, status, reason, path, None))
    return _in_order(_one_per_cause([*_across_evaluations(cases), *unused])), statuses


def _in_order(findings: Iterable[Finding]) -> list[Finding]:
    def order(finding: Finding) -> tuple[object, ...]:
        return (
            SEVERITIES.index(finding.severity),
            page(finding.rule).family != "numbers",
            finding.location.order,
        )

    return sorted(findings, key=order)


@dataclass(frozen=True)
class _Runner:
    rule: str
    setting: Setting
    waivers: Waivers
    distrusts: bool

    def run(self, findings: Iterator[Finding]) -> tuple[list[Finding], str, str | None]:
        """A rule's findings, its status and the reason. A rule does nothing until iterated."""
        if self.setting.severity == OFF:
            return [], OFF, self.setting.off_because
        found: list[Finding] = []
        status, reason = "passed", None
        try:
            for finding in findings:
                found.append(self._completed(finding))
        except Outcome as outcome:
            status, reason = outcome.status, str(outcome)
        except (NoValue, NoHistory) as why:
            status, reason = "not-checked", str(why)
        if any(not finding.waived for finding in found):
            return found, "failed", None
        return (found, "declared", f"waived: {found[0].waived}") if found else ([], status, reason)

    def severity(self, rests_on_words: bool = False) -> str:
        is_lowered = self.distrusts and not rests_on_words and self.setting.severity == "error"
        return "warning" if is_lowered else self.setting.severity

    def _completed(self, finding: Finding) -> Finding:
        notes = finding.notes + (("not turned down", FORBIDDEN),) * self.setting.is_overruled
        severity = self.severity(finding.rests_on_words)
        return self.waivers.applied(
            replace(finding, rule=self.rule, severity=severity, notes=notes)
        )


def _with_caveat(finding: Finding, case: Case) -> Finding:
    """What a report seems to lack may stand in a part of it that could not be read."""
    unread = [gap.location for document in case.documents for gap in document.gaps]
    is_in_report = any(own.source.name == finding.location.path for own in case.documents)
    if unread and is_in_report and finding.rule.startswith(_ABSENCES):
        note = ("not sure", f"it may stand in a part that could not be read, such as {unread[0]}")
        return replace(finding, notes=(*finding.notes, note))
    return finding


def _name(case: Case) -> str | None:
    return case.results.evaluation.name if case.results else None


def _across_evaluations(cases: Sequence[Case]) -> Iterator[Finding]:
    """A finding that several evaluations share stands once, and says which they are."""
    alike: dict[object, tuple[Finding, list[str]]] = {}
    for case in cases:
        for own in case.findings:
            key = (own.rule, own.message, own.location, own.verdicts)
            _, names = alike.setdefault(key, (own, []))
            names += filter(None, [_name(case)])
    for finding, names in alike.values():
        is_needed = len(cases) > 1 and names and page(finding.rule).family != "numbers"
        notes = (("evaluation", listed(names)),) if is_needed else ()
        yield replace(finding, notes=notes + finding.notes)


def _one_per_cause(findings: Sequence[Finding]) -> Iterator[Finding]:
    alike: dict[object, list[Finding]] = {}
    for index, own in enumerate(findings):
        key = index if own.cause is None else (own.rule, own.severity, own.waived, own.cause)
        alike.setdefault(key, []).append(own)
    for first, *others in alike.values():
        yield replace(
            first,
            related=(*first.related, *(Related(own.location, own.message) for own in others)),
            verdicts=tuple(verdict for own in (first, *others) for verdict in own.verdicts),
        )
