"""What the reports state, and the evidence that each claim may be held against."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from metricaudit.auditing.evaluations import Loaded
from metricaudit.claims.declared import declared_claims, lexicon_of
from metricaudit.claims.extract import read_statements
from metricaudit.claims.statements import Claim, Statements
from metricaudit.discover.targets.paths import Target, report_files
from metricaudit.documents.model import Document
from metricaudit.documents.read import read_document
from metricaudit.evidence.interface import Evidence
from metricaudit.manifest.model import Manifest


@dataclass(frozen=True)
class Stated:
    """By a report, or else by the manifest's `claims`."""

    document: Document | None
    statements: Statements
    evidence: Sequence[Evidence]

    def with_claims(self, changed: Mapping[Claim, Claim]) -> Stated:
        claims = [changed[claim] for claim in self.statements.claims]
        return replace(self, statements=replace(self.statements, claims=claims))


def read_reports(target: Target, evaluations: Sequence[Loaded], every_epoch: bool) -> list[Stated]:
    manifest = target.manifest
    listed = manifest.evaluations if manifest else ()
    sources = [*target.reports]
    sources += (file for one in listed if manifest for file in report_files(manifest, one))
    documents = [read_document(source) for source in dict.fromkeys(sources)]
    return [
        *(_read(document, manifest, evaluations, every_epoch) for document in documents),
        *(Stated(None, loaded.declared, [loaded.evidence]) for loaded in evaluations),
        *(Stated(None, Statements(declared_claims(one)), []) for one in listed if not one.task),
    ]


def merged(parts: Iterable[Stated]) -> Statements:
    statements = Statements()
    for part in parts:
        statements.extend(part.statements)
    return statements


def _read(
    document: Document, manifest: Manifest | None, evaluations: Sequence[Loaded], every_epoch: bool
) -> Stated:
    evidence = [loaded.evidence for loaded in evaluations if document.source in loaded.reports]
    names = [(one.evaluation, one.models, one.classes, one.slices) for one in evidence]
    lexicon, pins = lexicon_of(manifest, names), manifest.pins if manifest else ()
    return Stated(document, read_statements(document, lexicon, pins, every_epoch), evidence)
