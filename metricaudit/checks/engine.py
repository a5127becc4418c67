"""Run every rule on every evaluation, and keep each rule's status."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from metricaudit.checks import (
    behaviour,
    checklist,
    choice,
    comparisons,
    history,
    leakage,
    numbers,
    presentation,
    thresholds,
)
from metricaudit.checks.case import Case
from metricaudit.checks.findings import SEVERITIES, Finding, Outcome, Related, RuleStatus
from metricaudit.checks.pages import page
from metricaudit.checks.settings import Choices, Setting, allows_waivers, setting_of
from metricaudit.checks.waivers import Waivers
from metricaudit.history.git import NoHistory
from metricaudit.manifest.model import Manifest, Waiver
from metricaudit.metrics.tallies import NoValue

Rule = Callable[[Case], Iterator[Finding]]

UNUSED_WAIVER = "unused-waiver"
# A rule may stay quiet about what an earlier one has named, so the order matters.
_FAMILIES = (
    checklist,
    numbers,
    choice,
    behaviour,
    comparisons,
    thresholds,
    leakage,
    history,
    presentation,
)
RULES: dict[str, Rule] = {
    rule.__name__.replace("_", "-"): rule for family in _FAMILIES for rule in family.RULES
}
_FROM_TEXT_ALONE = ("impossible-number", "contradictory-numbers", "unnamed-variant")


def run_rules(
    cases: Sequence[Case], manifest: Manifest | None, declared: Sequence[Waiver], choices: Choices
) -> tuple[list[Finding], list[RuleStatus]]:
    waivers = Waivers(declared, allows_waivers(manifest, choices))
    settings = {name: setting_of(name, manifest, choices) for name in (*RULES, UNUSED_WAIVER)}
    is_guessed = manifest is not None and manifest.guessed
    name = manifest.source.name if manifest and not is_guessed else None
    statuses = []
    for case in cases:
        evaluation = case.results.evaluation.name if case.results else None
        for rule, check in RULES.items():
            setting = settings[rule]
            if (
                is_guessed
                and choices.distrust_guesses
                and setting.severity == "error"
                and rule not in _FROM_TEXT_ALONE
            ):
                setting = replace(setting, severity="warning")
            statuses.append(
                RuleStatus(rule, *_run(rule, check, case, setting, waivers), name, evaluation)
            )
    findings = [finding for case in cases for finding in case.findings]
    has_run = {status.rule for status in statuses if status.status not in ("off", "not-checked")}
    unused = list(_unused(waivers, has_run, settings[UNUSED_WAIVER]))
    status = (
        "off"
        if settings[UNUSED_WAIVER].severity == "off"
        else "failed"
        if any(not own.waived for own in unused)
        else "passed"
    )
    statuses.append(
        RuleStatus(UNUSED_WAIVER, status, settings[UNUSED_WAIVER].off_because, name, None)
    )
    return in_order(_one_per_cause(findings + unused)), statuses


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    def order(finding: Finding) -> tuple[object, ...]:
        return (
            SEVERITIES.index(finding.severity),
            page(finding.rule).family != "numbers",
            finding.location.order,
        )

    return sorted(findings, key=order)


def _run(
    name: str, rule: Rule, case: Case, setting: Setting, waivers: Waivers
) -> tuple[str, str | None]:
    if setting.severity == "off":
        return "off", setting.off_because
    case.options, found = setting.options, []
    status, reason = "passed", None
    try:
        for finding in rule(case):
            found.append(waivers.applied(replace(finding, rule=name, severity=setting.severity)))
    except Outcome as outcome:
        status, reason = outcome.status, str(outcome)
    except (NoValue, NoHistory) as why:
        status, reason = "not-checked", str(why)
    case.findings += found
    if any(not finding.waived for finding in found):
        return "failed", None
    return ("declared", f"waived: {found[0].waived}") if found else (status, reason)


def _unused(waivers: Waivers, has_run: set[str], setting: Setting) -> Iterator[Finding]:
    for waiver in waivers.all if setting.severity != "off" else ():
        if waiver not in waivers.used and waiver.rule in has_run:
            message = f"this waiver of `{waiver.rule}` waives nothing"
            yield waivers.applied(
                Finding(
                    message,
                    waiver.location,
                    "Delete it.",
                    rule=UNUSED_WAIVER,
                    severity=setting.severity,
                )
            )


def _one_per_cause(findings: list[Finding]) -> Iterator[Finding]:
    alike: dict[object, list[Finding]] = {}
    for finding in {
        (own.rule, own.message, own.location, own.verdicts): own for own in findings
    }.values():
        key = (
            (finding.rule, finding.waived, finding.cause)
            if finding.cause is not None
            else len(alike)
        )
        alike.setdefault(key, []).append(finding)
    for first, *others in alike.values():
        yield replace(
            first,
            related=(*first.related, *(Related(own.location, own.message) for own in others)),
            verdicts=tuple(verdict for own in (first, *others) for verdict in own.verdicts),
        )
