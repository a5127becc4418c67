"""The public result: what `metricaudit.audit()` returns and `--format json` prints."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from metricaudit.checks.audit import Audit
from metricaudit.checks.findings import SEVERITIES, RuleStatus
from metricaudit.checks.findings import Finding as RuleFinding
from metricaudit.core.location import Location
from metricaudit.core.reading import Param, Reading
from metricaudit.verify.describe import describe
from metricaudit.verify.verdicts import VERDICTS, Verdict

SCHEMA_VERSION = 1


@dataclass(frozen=True)
class Evidence:
    kind: str  # predictions, lock, log or report
    path: str
    key: str | None


@dataclass(frozen=True)
class Claim:
    id: int
    kind: str
    text: str
    relation: str
    of: int | None
    against: str | None
    metric: str | None
    variant: str | None
    class_: str | None
    params: dict[str, Param]
    evaluation: str | None
    model: str | None
    split: str | None
    threshold: float | None
    slice: str | None
    fold: str | None
    verdict: str
    recomputed: float | None
    causes: list[str]
    reason: str | None
    location: Location
    basis: str | None
    doubt: str | None
    evidence: Evidence | None
    name: str | None


@dataclass(frozen=True)
class RelatedLocation(Location):
    message: str = ""


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: str
    message: str
    help: str | None
    location: Location
    related: list[RelatedLocation]
    waived: str | None
    claims: list[int]
    notes: dict[str, str]


@dataclass(frozen=True)
class Summary:
    claims: dict[str, int]
    findings: dict[str, int]  # without the waived ones


@dataclass(frozen=True)
class Result:
    schema_version: int
    claims: list[Claim]
    findings: list[Finding]
    rules: list[RuleStatus]
    summary: Summary
    notices: list[str]

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        from metricaudit.output.notebook import summary_html

        return summary_html(self)

    def to_dict(self) -> dict[str, Any]:
        return asdict(
            self, dict_factory=lambda fields: {name.rstrip("_"): value for name, value in fields}
        )


def reading_fields(reading: Reading) -> dict[str, Any]:
    return {
        "metric": reading.metric or None,
        "variant": reading.variant,
        "class": reading.label,
        "params": dict(reading.params),
        **{
            part: getattr(reading, part)
            for part in ("evaluation", "model", "split", "threshold", "slice", "fold")
        },
    }


def summary_of(audits: Sequence[Audit], as_shown: bool = False) -> Summary:
    """`as_shown` counts the findings under one diagnosis as one, as a person sees them."""
    statuses = Counter(verdict.status for audit in audits for verdict in audit.verdicts)
    findings = (
        finding for audit in audits for finding in (audit.diagnosed if as_shown else audit.findings)
    )
    severities = Counter(finding.severity for finding in findings if not finding.waived)
    return Summary(
        {name: statuses[name] for name in VERDICTS}, {name: severities[name] for name in SEVERITIES}
    )


def result_of(audits: Sequence[Audit]) -> Result:
    verdicts = [verdict for audit in audits for verdict in audit.verdicts]
    ids: dict[object, int] = {verdict.claim: number for number, verdict in enumerate(verdicts, 1)}
    findings = [
        Finding(
            finding.rule,
            finding.severity,
            finding.message,
            finding.help,
            finding.location,
            [RelatedLocation(**asdict(place), message=text) for place, text in finding.related],
            finding.waived,
            [ids[verdict.claim] for verdict in finding.verdicts],
            _notes(finding),
        )
        for audit in audits
        for finding in audit.findings
    ]
    return Result(
        SCHEMA_VERSION,
        [_claim(verdict, ids) for verdict in verdicts],
        findings,
        [status for audit in audits for status in audit.statuses],
        summary_of(audits),
        [notice for audit in audits for notice in audit.notices],
    )


def _notes(finding: RuleFinding) -> dict[str, str]:
    notes = dict(finding.notes)
    return notes | {"diagnosis": finding.diagnosis.message} if finding.diagnosis else notes


def _claim(verdict: Verdict, ids: dict[object, int]) -> Claim:
    claim, fields = verdict.claim, reading_fields(verdict.reading)
    return Claim(
        id=ids[claim],
        kind=claim.kind,
        text=claim.number.text,
        relation=claim.relation,
        of=ids.get(claim.of),
        against=verdict.against,
        class_=fields.pop("class"),
        **fields,
        verdict=verdict.status,
        recomputed=verdict.recomputed,
        causes=[cause.name for cause in verdict.causes],
        reason=verdict.reason,
        location=claim.location,
        basis=verdict.basis,
        doubt=verdict.doubt.id if verdict.status == "unchecked" else None,
        evidence=evidence_of(verdict),
        name=claim.name.words if claim.name else None,
    )


def evidence_of(verdict: Verdict) -> Evidence | None:
    """What a claim was held against."""
    if verdict.status == "impossible" or (verdict.slip and not verdict.is_accepted):
        return Evidence("report", verdict.claim.location.path, None)
    if verdict.logged:
        return Evidence("log", verdict.logged.path, verdict.logged.key)
    if verdict.evidence is None or verdict.recomputed is None:
        return None
    kind = verdict.evidence.kind
    key = describe(verdict) if kind == "lock" else None
    return Evidence(kind, verdict.evidence.path(verdict.reading), key)
